"""Run the notebooks that are named, and write their slides and hand-outs in build/."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from . import has_deck, write

BUILD = Path(__file__).parents[2] / "build"


def executed(paths: list[Path]) -> Iterator[tuple[str, nbformat.NotebookNode]]:
    """Each is run as for the site, so that its explorers work out their states. It is not saved."""
    for path in paths:
        print(f"Running {path.name}", flush=True)
        notebook = nbformat.read(path, as_version=4)
        client = NotebookClient(notebook, coalesce_streams=True, store_widget_state=False)
        client.execute(cwd=str(path.parent), env=os.environ | {"LAYOUTVIZ_STATIC": "1"})
        yield path.stem, notebook


write(executed([path for path in map(Path, sys.argv[1:]) if has_deck(path.stem)]), BUILD)
print(f"Open {BUILD / 'slides' / 'index.html'}")
