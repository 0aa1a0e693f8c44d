"""Read a learner's saved notebook, which is JSON."""

import json
from pathlib import Path
from typing import Any, NamedTuple


class Cell(NamedTuple):
    kind: str
    source: str
    outputs: list[str]  # each as plain text


def cells_of(path: Path) -> list[Cell]:
    """The cells of a notebook, or none if the file cannot be read as one."""
    try:
        return [_cell(cell) for cell in json.loads(path.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []


def _cell(cell: dict[str, Any]) -> Cell:
    # Text is stored whole or as a list of lines. Joining suits both.
    outputs = [
        "".join(output.get("text") or output.get("data", {}).get("text/plain", ""))
        for output in cell.get("outputs", [])
    ]
    return Cell(cell["cell_type"], "".join(cell["source"]), outputs)
