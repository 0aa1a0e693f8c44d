"""What the running kernel remembers of a learner's work, so that practice goes well.

`progress` reads the outputs of saved notebooks. A learner who tries a variant in the cell that
solved an exercise replaces that output, so the variant must bring the fact along.
"""

import os
import sys
from pathlib import Path
from typing import Any

from ..draw import page
from .saved import Work, read_work

_solved_here: set[str] = set()
_told_in: dict[str, str] = {}  # for each exercise, the run of a cell that last said it was solved
_saved: dict[tuple[Path, int], Work] = {}  # by a notebook's path and the time when it was saved


def note_solved(name: str) -> None:
    """Remember that a cell has answered this exercise."""
    if _running_cell():
        _solved_here.add(name)


def keep_progress(name: str) -> None:
    """If the exercise was solved before, say so once in the output of the cell that is running.

    This comes first, so it stays even if the rest of the cell fails.
    """
    run = _running_cell()
    if not run or _told_in.get(name) == run or name not in _solved_here | _solved_when_saved():
        return
    from IPython.display import display

    _solved_here.add(name)
    _told_in[name] = run
    line = f"Solved `{name}` before. Practice does not undo that."
    display(page.Text(f"<div>{page.prose(line)}</div>", line))


def _running_cell() -> str:
    """The id of the request that a kernel is executing. Empty outside a notebook's cell."""
    ipython: Any = sys.modules.get("IPython")
    request = getattr(ipython and ipython.get_ipython(), "parent_header", {})
    return request["msg_id"] if request.get("msg_type") == "execute_request" else ""


def _solved_when_saved() -> set[str]:
    """What this notebook held when it was last saved, or else what its folder holds."""
    own = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    solved: set[str] = set()
    for path in [own] if own.is_file() else filter(Path.is_file, Path().glob("*.ipynb")):
        key = path.resolve(), path.stat().st_mtime_ns
        if key not in _saved:
            _saved[key] = read_work([path])
        solved |= _saved[key].solved
    return solved
