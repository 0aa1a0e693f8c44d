"""`playground`: type or paste a layout, apply operations, and copy out the Python."""

import re

from ..analysis.parse import parse
from ..core.layout import Layout, span_of
from ..core.reading import plain_text
from ..draw.picture import Picture, show
from ..systems import fortran
from .controls import presets
from .explorer import Explorer, explore
from .operations import apply

MAX_EXAMPLE = 10**6
_FORTRAN = re.compile(r"(?im)^\s*(real|integer|logical|complex|character|double|type|dimension)|::")
_SECTION = re.compile(r"(?is)(.*)[;\n]\s*(?!(?:real|integer)\b)(\w+ *\([^\n;&]*\))\s*(?:![^\n]*)?")


def playground() -> Explorer:
    """An explorer for any shape, pasted layout or Fortran declaration. It reads what is typed,
    and never executes it."""
    starts = presets(
        "3x4",
        "(3,4):(1,3)",
        "sizes() = [2, 3, 1, 2], strides() = [6, 1, 6, 3]",
        "real :: t(0:4,3); t(0:4:2,:)",
        "integer, parameter :: pcols=4, pver=3; real :: q(pcols,pver+1)",
        lines=3,
    )
    chains = presets(
        ".T[::2]", "", "[:, ::-1]", ".T.reshape(-1)", "[None, 0]", ".flip(0).unsqueeze(1)"
    )
    return explore(play, layout=starts, operations=chains)


def play(layout: str, operations: str) -> tuple[str, Picture]:
    start, code, remark = _start(plain_text(layout, "The layout"))
    lines, result = ["import layoutviz as lv", f"start = {code}{remark}"], start
    steps = list(apply(start, operations))
    chain = "".join(spelt for spelt, _ in steps)
    result = steps[-1][1] if steps else start
    lines.append(f"result = start{chain}")
    span = span_of(result)
    if span and span.start >= 0 and span.stop <= MAX_EXAMPLE:
        lines += [
            "",
            "import numpy as np  # The same view of a real buffer. NumPy counts bytes.",
            f"x = np.ndarray({result.shape}, np.int64, np.arange({span.stop}, dtype=np.int64), "
            f"offset={8 * result.offset}, strides={tuple(8 * s for s in result.strides)})",
        ]
    picture = show(start, result, titles=["start", f"start{chain}"]) if steps else show(start)
    packing = [
        name for name, o in (("row-major", "C"), ("column-major", "F")) if result.is_contiguous(o)
    ]
    lines.insert(3, f"# result is {' and '.join(packing) or 'not contiguous'}")
    return "\n".join(lines), picture


def _start(text: str) -> tuple[Layout, str, str]:
    """The layout, the Python that makes it, and any remark on it."""
    if _FORTRAN.search(text) and not re.search(r"(?i)strides?\b", text):
        parts = (
            found.groups()
            if (found := _SECTION.fullmatch(text)) and "&" not in found[1][-3:]
            else (text,)
        )
        return fortran.section(*parts), f"lv.fortran.section({', '.join(map(repr, parts))})", ""
    if re.search(r"(?i)stride|tensor\(\w+,|[)\]] *:? *[(\[]", text):
        first, *others = parse(text)
        return first, f"lv.{first!r}", f"  # the first of {len(others) + 1} found" * bool(others)
    layout = Layout.row_major(text)
    return layout, f"lv.Layout.row_major({layout.shape})", ""
