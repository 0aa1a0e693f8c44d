"""`progress`: which exercises are done, as the learner's saved notebooks show."""

import re
from dataclasses import dataclass
from os import PathLike
from pathlib import Path

from ..core.errors import LayoutError, quoted
from ..draw import Code, Report, table
from .exercises import LESSONS, RETIRED
from .saved import Cell, cells_of

_SOLVED = re.compile(r"(?m)^Solved `([\w-]+)`")
_NAMED = re.compile(r"""(?m)^[^#\n]*\bexercise\(\s*(?:name\s*=\s*)?["']([\w-]+)["']""")


@dataclass(frozen=True, repr=False)
class Progress(Report):
    """What `progress` found."""

    done: tuple[str, ...]  #: The names of the exercises that are done, in the course's order.
    left: tuple[str, ...]  #: The names of the rest.
    _asked: dict[str, list[str]]  # for each lesson
    _note: str

    def _parts(self) -> list[str | Code]:
        if len(self._asked) == 1:
            [names] = self._asked.values()
            rows = [[name, "done" if name in self.done else "to do"] for name in names]
        else:
            rows = [self._row(lesson, names) for lesson, names in self._asked.items()]
        return [f"Done: {len(self.done)} of {len(self.done + self.left)}.", table(rows), self._note]

    def _row(self, lesson: str, names: list[str]) -> list[str]:
        left = [name for name in names if name in self.left]
        count = f"{len(names) - len(left)} of {len(names)}"
        return [lesson, count, f"next: {left[0]}" if left else "done"]


def progress(where: str | PathLike[str] = ".") -> Progress:
    """Which exercises are done, going by the outputs of your saved notebooks. It writes nothing.

    :param where: The folder of your notebooks, for the whole course. Or one lesson in that folder,
        as in ``"01_strides"`` or ``"01"``.

    >>> import layoutviz as lv
    >>> lesson = lv.progress("02_fortran_column_major")
    >>> sorted(lesson.done + lesson.left)
    ['fortran-address', 'fortran-file', 'fortran-section']
    """
    folder, lessons = _place(where)
    notebooks = {path.name: cells_of(path) for path in sorted(folder.glob("*.ipynb"))}
    solved = {name for cells in notebooks.values() for name in _solved_in(cells)}
    unasked = RETIRED - solved
    asked = {lesson: [n for n in LESSONS[lesson] if n not in unasked] for lesson in lessons}
    names = [name for lesson in lessons for name in asked[lesson]]
    note = "This reads the notebooks saved in this folder, so save first (Ctrl+S or ⌘S)."
    if not notebooks and folder != Path():
        note = f"There are no notebooks in {folder}. Pass the folder that holds yours."
    elif unread := [name for name, cells in notebooks.items() if not cells]:
        note += f" No cells could be read from {', '.join(unread)}."
    done = tuple(name for name in names if name in solved)
    return Progress(done, tuple(name for name in names if name not in solved), asked, note)


def _place(where: object) -> tuple[Path, tuple[str, ...]]:
    """The folder to read, and the lessons to report on."""
    try:
        path = Path(str(where)).expanduser()
        if path.is_dir():
            return path, tuple(LESSONS)
        stem = path.stem.lower().zfill(2)
        lessons = [name for name in LESSONS if name.startswith(stem) or stem.startswith(name)]
        if len(lessons) == 1 and path.parent.is_dir():
            return path.parent, tuple(lessons)
    except (OSError, RuntimeError):  # a name that is too long, or the home of no user
        pass
    raise LayoutError(
        f"{quoted(where)} is neither a folder nor a lesson with exercises. "
        'Give the folder of your notebooks, or a lesson in it, as in "01_strides".'
    )


def _solved_in(cells: list[Cell]) -> set[str]:
    """Feedback names the exercise that it is for. In notebooks that an older release ran,
    it says only "Correct.", and is for the exercise that the code named last."""
    solved: set[str] = set()
    last_named: list[str] = []
    for cell in cells:
        if cell.kind == "code":
            last_named = _NAMED.findall(cell.source)[-1:] or last_named
        for text in cell.outputs:
            if names := _SOLVED.findall(text):
                solved.update(names)
            elif text.startswith("Correct.\n"):
                solved.update(last_named)
    return solved
