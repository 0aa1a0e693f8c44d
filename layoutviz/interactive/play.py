"""What the playground does with its two texts. It needs no widgets, so the site runs it too."""

import re

from ..analysis.parse import parse
from ..core.addressing import span_of
from ..core.layout import Layout
from ..core.reading import plain_text
from ..draw import Picture, show
from ..systems import fortran
from .operations import apply

LAYOUTS = (
    "3x4",
    "(3,4):(1,3)",
    "sizes() = [2, 3, 1, 2], strides() = [6, 1, 6, 3]",
    "real :: t(0:4,3); t(0:4:2,:)",
    "integer, parameter :: pcols=4, pver=3; real :: q(pcols,pver+1)",
)
OPERATIONS = (".T[::2]", "", "[:, ::-1]", ".T.reshape(-1)", "[None, 0]", ".flip(0).unsqueeze(1)")
MAX_EXAMPLE = 10**6
_FORTRAN = re.compile(
    r"(?im)^\s*(real|integer|logical|complex|character|double *precision|dimension)\b|^[^(\[]*::"
    r"|\)\s*(,[\w ,()]*)?::|\A(?!array|tensor)[a-z]\w* *\([^=()\[]*\)\s*(;|\Z)"
)
# A last statement that is only a name with subscripts
_SECTION = re.compile(
    r"(?is)(.*[^&\s])\s*[;\n]\s*(?!(?:real|integer|allocate|parameter)\b)"
    r"(\w+ *\([^\n;&]*\))[\s;]*(?:![^\n]*)?"
)


def play(layout: str, operations: str) -> tuple[str, Picture]:
    """The Python that reproduces the result, and its picture. Nothing typed is executed."""
    start, code = _start(plain_text(layout, "The layout"))
    steps = list(apply(start, operations))
    chain, result = "".join(spelt for spelt, _ in steps), steps[-1][1] if steps else start
    orders = {"C": "row-major", "F": "column-major"}
    packing = " and ".join(orders[order] for order in orders if result.is_contiguous(order))
    lines = [
        "import layoutviz as lv",
        f"start = {code}",
        f"result = start{chain}  # {packing or 'not contiguous'}",
    ]
    span = span_of(result)
    if span and span.start >= 0 and span.stop <= MAX_EXAMPLE:
        strides = tuple(8 * stride for stride in result.strides)
        lines += [
            "",
            "import numpy as np  # The same view of a real buffer. NumPy counts bytes.",
            f"memory = np.arange({span.stop}, dtype=np.int64)",
            f"x = np.ndarray({result.shape}, np.int64, memory, "
            f"offset={8 * result.offset}, strides={strides})",
        ]
    picture = show(start, result, titles=["start", "result"]) if steps else show(start)
    return "\n".join(lines), picture


def _start(text: str) -> tuple[Layout, str]:
    """The layout, and the Python that makes it."""
    if _FORTRAN.search(text):
        parts = found.groups() if (found := _SECTION.fullmatch(text)) else (text,)
        return fortran.section(*parts), f"lv.fortran.section({', '.join(map(repr, parts))})"
    if re.search(r"(?i)stride|[)\]] *[:,]? *[(\[]|\d\[", text):
        first, *others = parse(text)
        return first, f"lv.{first!r}" + f"  # the first of {len(others) + 1} found" * bool(others)
    layout = Layout.row_major(text)
    return layout, f"lv.Layout.row_major({layout.shape})"
