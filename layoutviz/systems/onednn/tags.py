"""The grammar of oneDNN's format tags."""

import re
from typing import NamedTuple

from ...core.errors import LayoutError, quoted
from ...core.typed import plain_text

_GENERIC = "abcdefghijkl"
# The order in which each kind of named tag lists its dims.
_NAMED = [
    *(kind + space for kind in ("nc", "oi", "goi") for space in ("", "w", "hw", "dhw")),
    *("x", "tn", "tnc", "ldnc", "ldio", "ldgo", "ldigo"),
]
# Names in oneDNN's header that stand for another format than they spell. We follow the header.
_IRREGULAR = {
    "OhwI24o": "Acdb24a",
    "OhwI32o": "Acdb32a",
    "gOhwI24o": "aBdec24b",
    "gOhwI32o": "aBdec32b",
    "gIOhw2i8o16i2o": "aBCde2c8b16c2b",
    "gIOdhw2i8o16i2o": "aBCdef2c8b16c2b",
}

_PREFIX_OR_BLANK = r"^.*(::|dnnl_)|\s"  # as in memory::format_tag::nhwc, or dnnl_nhwc
_BLOCK = r"[1-9][0-9]{0,8}[a-zA-Z]"  # a size of up to nine digits, and the letter of its axis
_AXES_AND_BLOCKS = rf"([a-zA-Z]+)((?:{_BLOCK})*)"


class Tag(NamedTuple):
    """A format tag, with its letters turned into the numbers of logical axes."""

    text: str
    outer: list[int]  # the axes, from the slowest
    blocks: list[tuple[int, int]]  # (axis, size), from the slowest


def read_tag(text: str) -> Tag:
    """The order of the axes and the blocks that a tag spells.

    >>> read_tag("nChw8c")
    Tag(text='nChw8c', outer=[0, 1, 2, 3], blocks=[(1, 8)])
    """
    tag = re.sub(_PREFIX_OR_BLANK, "", plain_text(text, "The tag"))
    if tag in _IRREGULAR:
        return read_tag(_IRREGULAR[tag])._replace(text=tag)
    if tag.removeprefix("format_tag_") in ("any", "undef"):
        raise LayoutError(
            f"The tag {tag!r} names no format: oneDNN has yet to choose one. "
            "Run with ONEDNN_VERBOSE=1, and give the tag that it prints."
        )
    found = re.fullmatch(_AXES_AND_BLOCKS, tag)
    if not found:
        raise LayoutError(
            f"Cannot read the tag {quoted(text)}. A tag is one letter for each axis, slowest "
            "first, and then a size and a letter for each block: 'acdb', 'nhwc' or 'nChw8c'."
        )
    letters, inner = found[1].lower(), found[2].lower()
    orders = [_GENERIC[: len(letters)], *_NAMED]
    order = next((order for order in orders if sorted(order) == sorted(letters)), None)
    if order is None:
        raise LayoutError(
            f"The tag {quoted(tag)} does not name each axis once. Use the first letters of "
            "a, b, c…, or those of nc[d][h][w] (activations), or of [g]oi[d][h][w] (weights)."
        )
    blocks = re.findall(r"(\d+)(\D)", inner)
    if stray := sorted({letter for _, letter in blocks} - set(letters)):
        raise LayoutError(
            f"The tag {tag!r} has a block of {stray[0]!r}, which is none of its axes. "
            f"Use one of {', '.join(order)}."
        )
    spelt = "".join(letter.upper() if letter in inner else letter for letter in letters) + inner
    if tag != spelt:
        raise LayoutError(
            f"The tag {tag!r} has the wrong capitals. A capital marks exactly the axes that have "
            f"a block, and the blocks follow in lower case: try {spelt!r}."
        )
    axis_of = order.index
    return Tag(tag, [*map(axis_of, letters)], [(axis_of(letter), int(n)) for n, letter in blocks])
