import nbformat
import pytest

from layoutviz import cli
from tests.support import LESSONS


def test_it_copies_the_lessons_and_never_overwrites(tmp_path, capsys):
    folder = tmp_path / "my course"
    assert cli.main(["lab", str(folder), "--no-launch"]) == 0
    assert [p.read_bytes() for p in sorted(folder.iterdir())] == [p.read_bytes() for p in LESSONS]
    mine, lost = folder / LESSONS[1].name, folder / LESSONS[2].name
    mine.write_text("my work")
    lost.unlink()
    capsys.readouterr()
    assert cli.main(["lab", str(folder), "--no-launch"]) == 0
    assert mine.read_text() == "my work" and lost.exists()
    said = capsys.readouterr().out
    assert f"Kept your {mine.name}" in said and lost.name not in said


def test_without_the_extra_it_says_what_to_install(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(cli, "find_spec", lambda name: None)
    assert cli.main(["lab", str(tmp_path)]) == 1
    assert "pip install jupyterlab torch" in capsys.readouterr().err


def test_a_folder_that_cannot_be_made(tmp_path, capsys):
    (tmp_path / "file").touch()
    assert cli.main(["lab", str(tmp_path / "file")]) == 1
    assert "Choose another" in capsys.readouterr().err


def test_the_home_of_no_user(capsys):
    assert cli.main(["lab", "~nosuchuser/course"]) == 1
    assert "Cannot copy the lessons to ~nosuchuser/course" in capsys.readouterr().err


def lab(folder, capsys, *options):
    assert cli.main(["lab", str(folder), "--no-launch", *options]) == 0
    return capsys.readouterr().out


def test_answers_and_notes_do_not_make_a_copy_old(tmp_path, capsys):
    lab(tmp_path, capsys)
    notebook = nbformat.read(mine := tmp_path / LESSONS[1].name, 4)
    for cell in notebook.cells:
        cell.source = (
            cell.source.replace("check(...)", "check(7)") if "outputs" in cell else cell.source
        )
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell("My note"))
    nbformat.write(notebook, mine)
    assert "changed" not in lab(tmp_path, capsys)
    lab(tmp_path, capsys, "--update")
    assert len(list(tmp_path.iterdir())) == len(LESSONS)


def test_an_older_copy_is_reported_and_gets_the_new_lesson_beside_it_once(tmp_path, capsys):
    lesson = LESSONS[1]
    notebook = nbformat.read(lesson, 4)
    notebook.cells[0].source = "# An older opening"
    older = [tmp_path / lesson.name, tmp_path / f"{lesson.stem}-2.ipynb"]
    for path in older:
        nbformat.write(notebook, path)
    work = older[0].read_bytes()
    said = lab(tmp_path, capsys)
    assert "edited: 1." in said and "--update" in said
    new = tmp_path / f"{lesson.stem}-3.ipynb"
    assert not new.exists() and new.name in lab(tmp_path, capsys, "--update")
    assert new.read_bytes() == lesson.read_bytes() and all(p.read_bytes() == work for p in older)
    assert "changed" not in lab(tmp_path, capsys, "--update")
    assert len(list(tmp_path.iterdir())) == len(LESSONS) + 2


def test_a_failed_write_leaves_no_half_lesson(tmp_path, capsys):
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        status = cli.main(["lab", str(tmp_path), "--no-launch"])
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert status == 1 and "File too large" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "words, passed",
    [
        ("mine --port 8899", ["--port", "8899"]),
        ("--port 8899 mine --update", ["--port", "8899"]),
        ("--no-browser mine --ip=127.0.0.1", ["--no-browser", "--ip=127.0.0.1"]),
        ("--upd mine", []),
    ],
)
def test_other_flags_go_to_jupyterlab(words, passed, tmp_path, monkeypatch):
    """The real launch, of a package that has JupyterLab's name and only notes its arguments."""
    (tmp_path / "jupyterlab.py").write_text("import sys; open('argv', 'w').write(repr(sys.argv))")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    assert cli.main(["lab", *words.split()]) == 0
    _, first, _, *flags = eval((tmp_path / "mine" / "argv").read_text())
    assert first == LESSONS[0].name and [f for f in flags if f != "--allow-root"] == passed


def test_a_flag_that_would_be_dropped_is_refused(tmp_path, capsys):
    assert cli.main(["lab", str(tmp_path), "--no-launch", "--updat3"]) == 1
    assert "--updat3" in capsys.readouterr().err and not list(tmp_path.iterdir())
