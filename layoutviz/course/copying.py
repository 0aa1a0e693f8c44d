"""Copy the lessons to a learner's folder. No file is ever overwritten."""

from itertools import count
from pathlib import Path

from .saved import cells_of


def lessons() -> list[Path]:
    """The notebooks. A wheel carries them inside the package, and a clone beside it."""
    package = Path(__file__).parent.parent
    source = package / "lessons" if (package / "lessons").is_dir() else package.parent / "notebooks"
    return sorted(source.glob("*.ipynb"))


def copy_lessons(folder: Path, update: bool) -> None:
    """Copy each lesson that is missing, and print what was done.

    With `update`, a lesson that has changed goes beside the learner's copy, under a new name.
    """
    folder.mkdir(parents=True, exist_ok=True)
    copied, changed = 0, 0
    for lesson in lessons():
        if _copy(lesson, folder / lesson.name):
            copied += 1
        elif current := current_copy(lesson, folder):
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


def current_copy(lesson: Path, folder: Path) -> Path | None:
    """The learner's copy that has the lesson's present text, if any has."""
    copies = sorted(folder.glob(f"{lesson.stem}*.ipynb"), key=lambda path: len(path.name))
    return next((copy for copy in copies if _is_current(copy, lesson)), None)


def _is_current(copy: Path, lesson: Path) -> bool:
    """Whether the copy has all the lesson's prose. A learner may change code, and add notes."""
    return _prose(lesson) <= _prose(copy)


def _prose(notebook: Path) -> set[str]:
    cells = [cell for cell in cells_of(notebook) if cell.kind == "markdown"]
    return {line.strip() for cell in cells for line in cell.source.splitlines()}
