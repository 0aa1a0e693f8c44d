"""Pictures, against tensor-layouts and against larger layouts; and the import."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import matplotlib
import tensor_layouts
from tensor_layouts.viz import draw_layout

import layoutviz as lv

from .measure import Row, memory_ratio, time_ratio


def rows(folder: Path) -> Iterator[Row]:
    matplotlib.use("agg")
    ours, theirs = lv.Layout((16, 16), (1, 16)), tensor_layouts.Layout((16, 16), (1, 16))
    # Each save gets a new name, since overwriting a file can wait for the disk.
    pngs, svgs = (map(str(folder / f"{{}}.{kind}").format, count()) for kind in ("png", "svg"))
    ratio = time_ratio(
        lambda: draw_layout(theirs, next(pngs), dpi=100),
        lambda: lv.plot(ours).savefig(next(pngs), dpi=100),
    )
    yield Row("Peer ÷ `plot`, 16×16 to PNG", ratio, at_least=8)
    ratio = time_ratio(
        lambda: draw_layout(theirs, next(svgs)), lambda: lv.show(ours).save(next(svgs))
    )
    yield Row("Peer ÷ `show`, 16×16 to SVG", ratio, at_least=60)

    def draw(shape: tuple[int, ...]) -> str:
        return lv.show(lv.Layout.row_major(shape)).to_svg()

    for large, small in [((10**4, 10**5), (1000, 1000)), ((1000,) * 3, (100,) * 3)]:
        pair = partial(draw, large), partial(draw, small)
        work = f"`show`, 10⁹ ÷ 10⁶ elements, rank {len(large)}"
        yield Row(f"{work}: time", time_ratio(*pair), at_most=1.5)
        yield Row(f"{work}: memory", memory_ratio(*pair), at_most=1.5)

    ratio = median(_import_seconds("layoutviz") / _import_seconds("numpy") for _ in range(21))
    yield Row("`import layoutviz` ÷ `import numpy`", ratio, at_most=1.5)


def _import_seconds(module: str) -> float:
    """In a new interpreter, leaving out its start-up."""
    code = f"from time import perf_counter as now; t = now(); import {module}; print(now() - t)"
    return float(subprocess.check_output([sys.executable, "-c", code]))
