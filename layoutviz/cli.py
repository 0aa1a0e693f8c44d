"""``layoutviz lab``: copy the lessons to a folder, and open them in JupyterLab."""

import argparse
import os
import subprocess
import sys
from collections.abc import Sequence
from importlib.util import find_spec
from itertools import count
from pathlib import Path

from .course.saved import cells_of


def main(argv: Sequence[str] | None = None) -> int:
    options = _parser().parse_args(argv)
    try:
        folder = Path(options.folder).expanduser()  # RuntimeError if there is no such user
        _copy_lessons(folder, options.update)
    except (OSError, RuntimeError) as error:
        cause = str(error).rstrip(".")
        print(
            f"Cannot copy the lessons to {options.folder}: {cause}. Choose another folder.",
            file=sys.stderr,
        )
        return 1
    missing = [name for name in ("jupyterlab", "torch") if find_spec(name) is None]
    if missing:
        print(
            f"The lessons need the 'course' extra, and {' and '.join(missing)} cannot be found. "
            f"Install with:\n  {Path(sys.executable)} -m pip install {' '.join(missing)}",
            file=sys.stderr,
        )
    if options.no_launch:
        return 0
    return 1 if "jupyterlab" in missing else _launch(folder)


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser("layoutviz", description="A course on tensor memory layouts.")
    lab = parser.add_subparsers(dest="command", required=True).add_parser(
        "lab",
        help="copy the lessons to a folder, and open them in JupyterLab",
        description="Copy the lessons to DIR, and open the first. No file is ever overwritten.",
    )
    lab.add_argument(
        "folder", nargs="?", default="layoutviz-course", metavar="DIR", help="default: %(default)s"
    )
    lab.add_argument("--no-launch", action="store_true", help="only copy")
    lab.add_argument(
        "--update", action="store_true", help="put lessons that have changed beside your copies"
    )
    return parser


def _lessons() -> list[Path]:
    # A wheel carries the lessons inside the package. In a clone they are beside it.
    package = Path(__file__).parent
    source = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(source.glob("*.ipynb"))


def _copy_lessons(folder: Path, update: bool) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    copied, changed = 0, 0
    for lesson in _lessons():
        if _copy(lesson, folder / lesson.name):
            copied += 1
        elif current := _current_copy(lesson, folder):
            beside = "" if current.name == lesson.name else f"; the new one is {current.name}"
            print(f"Kept your {lesson.name}{beside}")
        elif update:
            names = (f"{lesson.stem}-{number}.ipynb" for number in count(2))
            name = next(name for name in names if _copy(lesson, folder / name))
            print(f"Kept your {lesson.name}, and put the new one beside it as {name}")
            copied += 1
        else:
            print(f"Kept your {lesson.name}, whose text is not the current lesson's")
            changed += 1
    print(f"Lessons copied to {folder}: {copied}", flush=True)
    if changed:
        print(
            f"Lessons that have changed since you copied them, or that you edited: {changed}.\n"
            "To put the new ones beside yours, run `layoutviz lab` on this folder with --update.",
            flush=True,
        )


def _copy(lesson: Path, target: Path) -> bool:
    """Copy all of a lesson or none of it. False if the name is taken."""
    try:
        file = target.open("xb")
    except FileExistsError:
        return False
    try:
        with file:
            file.write(lesson.read_bytes())
    except BaseException:
        target.unlink()
        raise
    return True


def _current_copy(lesson: Path, folder: Path) -> Path | None:
    copies = sorted(folder.glob(f"{lesson.stem}*.ipynb"), key=lambda path: len(path.name))
    return next((copy for copy in copies if _is_current(copy, lesson)), None)


def _is_current(copy: Path, lesson: Path) -> bool:
    """Whether the copy has all the lesson's prose. A learner may change code, and add notes."""
    return _prose(lesson) <= _prose(copy)


def _prose(notebook: Path) -> set[str]:
    cells = [cell for cell in cells_of(notebook) if cell.kind == "markdown"]
    return {line.strip() for cell in cells for line in cell.source.splitlines()}


def _launch(folder: Path) -> int:
    lesson = _lessons()[0]
    first = (_current_copy(lesson, folder) or lesson).name
    command = [sys.executable, "-m", "jupyterlab", first]
    command.append(f"--LabApp.default_url=/lab/tree/{first}")
    if hasattr(os, "geteuid") and os.geteuid() == 0:  # as in most containers
        command.append("--allow-root")
    with subprocess.Popen(command, cwd=folder) as server:
        while True:
            try:
                return server.wait()
            except KeyboardInterrupt:  # JupyterLab gets it too, and asks before it stops.
                continue
