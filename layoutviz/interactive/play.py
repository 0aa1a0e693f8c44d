"""What the playground does with its two texts. It needs no widgets, so the site runs it too."""

from functools import partial
from textwrap import wrap

from ..core.addressing import address_of, indices_at, span_of
from ..core.layout import Layout
from ..core.strides import position
from ..core.typed import Ints, plain_text
from ..draw import Buffer, Picture, Reading, show
from .operations import Array, apply
from .start import read_start

LAYOUTS = (
    "3x4",
    "(3,4):(1,3)",
    "sizes() = [2, 3, 1, 2], strides() = [6, 1, 6, 3]",
    "real :: t(0:4,3); t(0:4:2,:)",
    "integer, parameter :: pcols=4, pver=3; real :: q(pcols,pver+1)",
)
OPERATIONS = (
    ".T[::2]",
    "",
    "[:, ::-1]",
    ".T.reshape(-1)",
    ".T.contiguous()",
    ".reshape(-1, order='F')",
    "[None, 0]",
    ".flip(0).unsqueeze(1)",
)
MAX_EXAMPLE = 10**6


def play(layout: str, operations: str) -> tuple[str, Picture]:
    """The Python that reproduces the result, and its picture. Nothing typed is executed."""
    start, code, remarks = read_start(plain_text(layout, "The layout"))
    result, notes = apply(start, operations)
    stages = [result]  # the last view of each buffer
    while stages[0].source:
        stages.insert(0, stages[0].source)
    lines = [f"# {line}" for note in remarks + notes for line in wrap(note, 86)]
    lines += ["import layoutviz as lv", f"start = {code}", *_with_layouts(stages)]
    return "\n".join(lines + _with_numpy(stages)), _picture(start, stages, bool(operations.strip()))


def _with_layouts(stages: list[Array]) -> list[str]:
    lines, name = [], "start"
    for stage in stages[:-1]:
        lines += [f"view = {name}{stage.code}", "copy = lv.Layout.row_major(view.shape)"]
        name = "copy"
    orders = {"C": "row-major", "F": "column-major"}
    packing = " and ".join(orders[key] for key in orders if stages[-1].layout.is_contiguous(key))
    return [*lines, f"result = {name}{stages[-1].code}  # {packing or 'not contiguous'}"]


def _with_numpy(stages: list[Array]) -> list[str]:
    """The same on a real buffer, if that is small. Each value is the address that it began at."""
    layouts = [stage.layout for stage in stages]
    span = span_of(layouts[0])
    numbers = [span.stop, *(copied.size for copied in layouts[:-1])]
    is_huge = any(8 * max(map(abs, (x.size, *x.strides))) > 2**31 - 1 for x in layouts)
    if not layouts[-1].size or span.start < 0 or max(numbers) > MAX_EXAMPLE or is_huge:
        return []
    lines = ["", "import numpy as np  # The same view of a real buffer. NumPy counts bytes."]
    for n, x in enumerate(layouts):
        lines += [
            "memory = x.copy()" if n else f"memory = np.arange({span.stop}, dtype=np.int64)",
            f"x = np.ndarray({x.shape}, np.int64, memory, "
            f"offset={8 * x.offset}, strides={tuple(8 * stride for stride in x.strides)})",
        ]
    return lines


def _picture(start: Layout, stages: list[Array], has_operations: bool) -> Picture:
    result = stages[-1].layout
    if len(stages) == 1:
        return show(start, result, titles=["start", "result"]) if has_operations else show(start)
    before = Reading(start, "start", origin=partial(position, start.shape))
    after = Reading(result, "result", origin=partial(_origin, start, stages))
    return Picture([Buffer([before]), Buffer([after], title="new memory", is_copy=True)])


def _origin(start: Layout, stages: list[Array], index: Ints) -> int | None:
    """Follow an element of the result back through each copy, to its place in `start`."""
    address = address_of(stages[-1].layout, index)
    for stage in reversed(stages[:-1]):
        [index] = indices_at(Layout.row_major(stage.shape), address, 1) or [index]
        address = address_of(stage.layout, index)
    found = indices_at(start, address, 1)
    return position(start.shape, found[0]) if found else None
