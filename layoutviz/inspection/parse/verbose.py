"""The lines that oneDNN prints with ONEDNN_VERBOSE=1.

A line is a list with commas. One item describes the format of each operand, and the third after
it, the problem, gives the sizes from which each operand's dims follow.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...core.addressing import is_blocked
from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.typed import Ints, read_ints
from ...systems.onednn import Format, from_tag

LINE = r"(?i)\b(?:onednn|dnnl|mkldnn)_verbose\s?,[^\n]*+"

# src:f32:p:blocked:aBcd16b::f0. Older releases write src_f32, and have no place for strides.
_DTYPE = r"(?:b?f\d+\w*?|[su]\d+|e8m0|undef)"
_OPERAND = (
    rf"(?P<name>\w+?)[:_]{_DTYPE}:(?P<properties>\w*):(?P<kind>\w+):(?P<tag>\w*)"
    r"(?::(?P<strides>[\dx*]*)(?=:))?(?::\S*)?"
)
_DIMS = r"\d+(?:x\d+)*"


class Operand(NamedTuple):
    source: str  # its text in the log
    layout: Layout | Format | None
    why_not: str = ""  # if it has no layout


def operands_of(line: str) -> Iterator[Operand]:
    """Each operand of one verbose line, in order. A line of information has none.

    >>> line = "onednn_verbose,exec,cpu,reorder,jit,undef,{} {},,,1x20x5,0.07".format(
    ...     "src:f32::blocked:acb::f0", "dst:f32:p:blocked:aBc16b::f0"
    ... )
    >>> [operand.layout for operand in operands_of(line)]
    [Layout(shape=(1, 20, 5), strides=(100, 1, 20), offset=0), from_tag((1, 20, 5), 'aBc16b')]
    """
    items = [item.strip() for item in line.split(",")]
    at = next((n for n, item in enumerate(items) if re.match(_OPERAND, item)), None)
    if at is None:
        if "exec" in items:
            yield Operand(line, None, "It does not give its formats as oneDNN's primitives do.")
        return
    if at < 3 or len(items) < at + 5:  # The time comes last, so the sizes are whole.
        yield Operand(line, None, "The line is cut short. Paste it whole, with its sizes.")
        return
    primitive, problem = items[at - 3], items[at + 3]
    texts = [text for text in items[at].split() if ":undef:" not in text]  # An absent bias is so.
    for number, text in enumerate(texts):
        try:
            if not (operand := re.fullmatch(_OPERAND, text)):
                raise LayoutError("It is not a name, a dtype and a format.")
            name = operand["name"].removeprefix("diff_")
            if re.fullmatch(rf"{_DIMS}(?:[: ]{_DIMS})*", problem):
                dims = _listed_dims(primitive, problem, name, number, len(texts))
            else:
                dims = _named_dims(problem, name)
            if dims is None:
                raise LayoutError(f"Its dims cannot be told from {primitive}'s {problem!r}.")
            yield Operand(text, _layout(operand, dims))
        except LayoutError as error:
            yield Operand(text, None, str(error))


def _listed_dims(primitive: str, problem: str, name: str, number: int, count: int) -> Ints | None:
    """The dims of operand `number` of `count`, from a problem such as ``64x70:70x64``."""
    listed = [read_ints(dims, "dims") for dims in re.split("[: ]", problem)]
    if primitive == "matmul" and len(listed) > 1:
        left, right = listed[:2]
        product = (*map(max, left[:-2], right[:-2]), *left[-2:-1], right[-1])
        return {"src": left, "wei": right, "dst": product}.get(name)
    if primitive == "binary" and name == "dst":
        return tuple(map(max, zip(*listed)))
    if len(listed) == 1:  # A layer norm's statistics are one to a row.
        return listed[0][:-1] if name == "stats" else listed[0]
    has_one_each = len(listed) == count or (primitive == "binary" and number < len(listed))
    return listed[number] if has_one_each else None


def _named_dims(problem: str, name: str) -> Ints | None:
    """An operand's dims, from a problem that names its sizes: batch, channels, space and kernel.

    >>> _named_dims("g2mb5_ic20oc24_ih12oh10kh3_iw14ow13kw2", "wei")
    (2, 12, 10, 3, 2)
    """
    sizes = {word: int(size) for word, size in re.findall(r"([a-z]+)(\d{1,18})", problem)}
    if "mb" not in sizes or "ic" not in sizes or "*" in problem:
        return None
    batch, inputs, outputs = sizes["mb"], sizes["ic"], sizes.get("oc", sizes["ic"])
    before, after, window = (
        tuple(sizes[side + axis] for axis in "dhw" if side + axis in sizes) for side in "iok"
    )
    source = (batch, inputs, *before)
    # A norm keeps its input's shape, and an inner product's window is the whole input.
    result = (batch, outputs, *after) if after or "oc" in sizes else source
    weights = (outputs, inputs, *(window or before))
    if groups := sizes.get("g"):
        weights = (groups, outputs // groups, inputs // groups, *window)
    by_name = {"src": source, "data": source, "diff": source, "dst": result, "ws": result}
    return (by_name | {"wei": weights, "bia": (outputs,)}).get(name)


def _layout(operand: re.Match[str], dims: Ints) -> Layout | Format:
    """A Layout for a plain format, and a Format for one with blocks."""
    if operand["kind"] != "blocked":  # oneDNN's word for plain formats too
        raise LayoutError(f"Its format is {operand['kind']!r}, which gives no addresses.")
    if set(operand["properties"]) & set("o0"):
        raise LayoutError("It starts at an offset, which the line does not give.")
    tagged = from_tag(dims, operand["tag"])
    if is_blocked(tagged):
        if operand["strides"]:
            raise LayoutError("It has both blocks and strides of its own, which is not modelled.")
        return tagged
    if operand["strides"]:
        return Layout(dims, read_ints(operand["strides"], "strides"))
    if "p" in operand["properties"]:
        raise LayoutError("It is padded, and the line does not say by how much.")
    return tagged.layout
