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
