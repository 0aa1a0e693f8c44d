"""Print the table of docs/speed.md. The exit status is 1 if a target is missed."""

from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from . import drawing, fitting, latency, recovering, scaling

print("| Work | Ratio | Target |\n|---|---|---|")
missed = False
with TemporaryDirectory() as folder:
    pictures = chain(drawing.rows(Path(folder)), latency.rows(Path(folder)))
    for row in chain(pictures, scaling.rows(), fitting.rows(), recovering.rows()):
        print(row, flush=True)
        missed |= not row.holds
raise SystemExit(missed)
