"""Read what a learner has stored: notebooks, and the file of answers that the site exports."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

EXPORT_FORMAT = "layoutviz answers"  # as docs/_static/js/exercises.js writes it
MAX_EXPORT = 1_000_000  # bytes searched for that name, which comes last if the keys were sorted

_SOLVED = re.compile(r"(?m)^Solved `([\w-]+)`")
_BEFORE_ANY_COMMENT = r"(?m)^[^#\n]*"
_NAME_ARGUMENT = r"""\(\s*(?:name\s*=\s*)?["']([\w -]+)["']"""
_ASKED = re.compile(rf"{_BEFORE_ANY_COMMENT}\bexercise{_NAME_ARGUMENT}")
_DEFINED = re.compile(rf"{_BEFORE_ANY_COMMENT}\bdefine_exercise{_NAME_ARGUMENT}")
_NOT_OUR_JSON = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)


class Cell(NamedTuple):
    kind: str
    source: str
    outputs: list[str]  # each as plain text


@dataclass
class Work:
    """What some of a learner's files show."""

    solved: set[str] = field(default_factory=set)
    defined: set[str] = field(default_factory=set)  # a teacher's own exercises, solved or not
    unread: list[Path] = field(default_factory=list)


def standard_name(name: object) -> str:
    """An exercise's name as it is stored: in lower case, with hyphens between its words."""
    return re.sub(r"[\s_]+", "-", str(name).strip().lower())


def files_in(folder: Path) -> list[Path]:
    """The notebooks that lie directly in a folder, and the site's exports, whole or damaged."""
    # As well as .json, this takes .JSON and .json.txt, which mail programs make of it.
    exports = [path for path in folder.glob("*.[jJ][sS][oO][nN]*") if _names_our_format(path)]
    paths = [*folder.glob("*.ipynb"), *exports]
    return sorted(path for path in paths if not path.name.startswith("."))


def read_work(paths: Iterable[Path]) -> Work:
    """What these notebooks and exports show, taken together."""
    work = Work()
    for path in paths:
        if cells := cells_of(path):
            work.solved |= _solved_in(cells)
            code = "\n".join(cell.source for cell in cells if cell.kind == "code")
            work.defined |= set(map(standard_name, _DEFINED.findall(code)))
        elif (solved := _solved_on_the_site(path)) is not None:
            work.solved |= solved
        else:
            work.unread.append(path)
    return work


def cells_of(path: Path) -> list[Cell]:
    """The cells of a notebook, or none if the file cannot be read as one."""
    try:
        return [_cell(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except _NOT_OUR_JSON:
        return []


def _cell(cell: dict[str, Any]) -> Cell:
    # Text is stored whole or as a list of lines. Joining suits both.
    outputs = [
        "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        for output in cell.get("outputs", [])
    ]
    return Cell(cell["cell_type"], "".join(cell["source"]), outputs)


def _solved_in(cells: list[Cell]) -> set[str]:
    """The exercises whose feedback in these cells is for a right answer.

    Feedback names its exercise. In a notebook that release 0.1 ran it says only "Correct.", and
    is for the exercise that the code named last.
    """
    solved: set[str] = set()
    last_named: list[str] = []
    for cell in cells:
        if cell.kind == "code":
            last_named = _ASKED.findall(cell.source)[-1:] or last_named
        for text in cell.outputs:
            if names := _SOLVED.findall(text):
                solved.update(names)
            elif text.startswith("Correct.\n"):
                solved.update(map(standard_name, last_named))
    return solved


def _names_our_format(path: Path) -> bool:
    """Whether a JSON file is meant as an export. A folder may hold any other JSON."""
    try:
        with path.open("rb") as file:
            return EXPORT_FORMAT.encode() in file.read(MAX_EXPORT)
    except OSError:
        return False


def _solved_on_the_site(path: Path) -> set[str] | None:
    """The exercises that an export marks as done, or None if the file is no export."""
    try:
        export = json.loads(path.read_bytes())
        if export["format"] != EXPORT_FORMAT:
            return None
        return {name for name, kept in export["answers"].items() if kept.get("isDone") is True}
    except _NOT_OUR_JSON:
        return None
