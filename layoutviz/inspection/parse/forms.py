"""Where a log holds a shape and strides. Nothing here reads the numbers."""

import re
from collections.abc import Iterator
from typing import NamedTuple

NEAR = 100  # how many characters may lie between the parts of one layout

# A list is taken whatever it holds, so that one that cannot be read is noticed and not skipped.
_ROUND = r"\([^()\[\]{}]{0,800}+\)"
for _ in range(3):
    _ROUND = rf"\((?:[^()\[\]]|{_ROUND}){{0,800}}+\)"
_SQUARE = r"\[[^\[\]]{0,800}+\]"
_CURLY = r"\{[-\w\s,;*?]{0,800}+\}"
_LIST = rf"(?:torch\.size\s?\(\s?{_SQUARE}\s?\)|{_ROUND}|{_SQUARE}|{_CURLY}|<[\w\s,]{{1,800}}+>)"
_TUPLE = r"\((?:\s?-?\d++\s?,){1,64}+(?:\s?-?\d++)?\s?\)"
_BARE = (
    r"-?\d++(?:(?:\s?,\s?| ?[x×] ?| )-?\d++|(?:, ?| ?[x×] ?)[a-z]\d*+(?![\w.=:])"
    r"|[*.]\w++|[a-z]\w*+){0,64}+"
)
_COMMA = r"\s?,\s?"
IS = r"""(?:\(\))?+['"]?\s?(?:[=:]|is|of)?\s?"""

# Each form, with what its strides count
_FORMS = {
    # as_strided(a, (..), (..)) is NumPy's or torch's
    rf"(?<![\w.])(?:[\w.]{{0,20}}stride_tricks\.)?as_strided\s?\(\s?[\w.]{{1,80}}{_COMMA}"
    rf"(?P<shape>{_LIST}){_COMMA}(?P<strides>{_LIST})(?!{_COMMA}(?:-?\d|storage))": "either",
    # assert_size_stride(x, (..), (..)); empty_strided_cpu((..), (..)); reinterpret_tensor(..)
    r"(?:_strided?[\w.]{0,12}|[._]tensor|layout)\s?\(\s?"
    rf"(?:[%\w.\[\]]{{1,80}}{_COMMA})?(?P<shape>{_LIST}){_COMMA}(?P<strides>{_LIST})"
    rf"(?:{_COMMA}(?P<offset>(?:-?\d|[su]\d)[^,)]{{0,40}}))?": "elements",
    # f32[3, 2][1, 3]cpu
    rf"\b(?:b?f\d+\w{{0,10}}|[iucb]\d+)"
    rf"\s?(?P<shape>{_SQUARE})\s?(?P<strides>{_SQUARE})(?:cpu|cuda(?::\d+)?)?": "elements",
    # Float(3, 2, strides=[1, 3], ...)
    rf"\w\s?\(\s?(?P<shape>{_BARE}){_COMMA}strides\s?=\s?(?P<strides>{_SQUARE})": "elements",
    # MLIR's memref<3x2xf32, strided<[1, 3]>>
    rf"memref<(?P<shape>[\d?x]{{1,800}})x\w+{_COMMA}strided<(?P<strides>{_SQUARE})": "elements",
    # CuTe's (2,3):(3,1)
    rf"(?P<shape>{_ROUND}|{_CURLY}|(?<!\w){_SQUARE}(?=\s?:\s?\[))\s?:\s?(?P<strides>{_LIST})"
    r"(?: ?(?P<offset>\+ ?\w++|-\d++))?": "elements",
    # MIOpen's {2, 3}, {3, 1}
    rf"(?P<shape>{_CURLY})(?:{_COMMA}| )?(?P<strides>{_CURLY})": "elements",
    # What print(x.shape, x.stride()) gives
    rf"(?=torch)(?P<shape>{_LIST})\s?,?\s?(?P<strides>{_ROUND})": "elements",
    # What print(a.shape, a.strides) gives: a line with two tuples, and no other brackets
    r"^(?:(?!shapes|sizes)[^\n()\[{]|\[[\w:]++\]){0,80}+(?:(?<![\w)])\((?=\())?"
    rf"(?P<shape>{_TUPLE})\s?,?\s?(?P<strides>{_TUPLE})"
    rf"(?=(?:dtype\(|\[[a-z]+\]|[^\n(\[{{]){{0,80}}+$)": "either",
}
# One labelled list: sizes() = [..], stride: (..) or cuDNN's dimA. Two of them make a layout.
_FIELD = (
    r"(?<!\w)(?:(?P<owner>\w{1,60})[._]|(?P<byte>bytes? ))?"
    r"(?P<word>sizes?|shape|lens|lengths|extents|dim(?:s|a|ensions)?|stride[sa]?)"
    rf"(?!\(-?\d\))(?:\.values|\[\d*\](?=\s?=))?{IS}(?:type=int;\sval=|\((?=[{{\[]))?"
    rf"(?P<list>{_LIST}|{_BARE}(?!=))(?P<bytes>\s?\(?(?:in )?bytes)?"
)
# A layer's settings, which look like layouts: a window with its stride, in several dialects
_SETTINGS = (
    rf"(?:kernel|pool|window)[_ ](?:size|shape){IS}(?:{_LIST}|{_BARE}){_COMMA}strides?"
    rf"|miopenpadding\w+(?:{_COMMA}{_CURLY})+"
    rf"|(?<!\}},\s)(?<!\}},){_CURLY}(?:{_COMMA}{_CURLY}){{2}}(?!{_COMMA}\{{)"
    rf"|\bpad(?:a|ding)\b[^\n]{{0,60}}\n[^\n]{{0,9}}?stridea?\b"
)


class Found(NamedTuple):
    start: int
    end: int
    shape: str
    strides: str | None  # None: packed in row-major order
    unit: str  # "elements", "bytes", "either", or "unsaid" where elements are usual
    offset: str | None = None


def find(text: str) -> list[Found]:
    """In order. In `text`, each run of white space must be one space or one new line."""
    text = re.sub(_SETTINGS, lambda m: "~" * len(m[0]), text, flags=re.I)
    found = [*_interfaces(text)]
    for form, unit in _FORMS.items():
        text = _without(found, text)
        for m in re.finditer(form, text, re.I | re.M):
            start = m.start("shape") if form.startswith("^") else m.start()
            counts = "bytes" if "stride_tricks" in m[0] else unit
            offset = m.groupdict().get("offset")
            found.append(Found(start, m.end(), m["shape"], m["strides"], counts, offset))
    return sorted([*found, *_labelled(_without(found, text))], key=lambda layout: layout.end)


def _without(found: list[Found], text: str) -> str:
    """Blank out what is taken, so that no list belongs to two layouts."""
    letters = list(text)
    for layout in found:
        letters[layout.start : layout.end] = "~" * (layout.end - layout.start)
    return "".join(letters)


def _interfaces(text: str) -> Iterator[Found]:
    """``__array_interface__``, whose strides count bytes, and are None for packed rows."""
    for braces in re.finditer(r"\{[^{}]{0,4000}+\}", text):
        shape = re.search(rf"shape{IS}({_LIST})", braces[0], re.I)
        if shape and "typestr" in braces[0].lower():
            strides = re.search(rf"strides{IS}({_LIST})", braces[0], re.I)
            yield Found(*braces.span(), shape[1], strides[1] if strides else None, "bytes")


def _labelled(text: str) -> Iterator[Found]:
    """Pair each list with the nearest earlier one of the other kind, by owner if they have one."""
    fields = [field for field in re.finditer(_FIELD, text, re.I) if _is_list(field)]
    waiting: list[re.Match[str]] = []
    for field, following in zip(fields, [*fields[1:], None]):
        waiting = [w for w in waiting if field.start() - w.end() <= NEAR]
        others = [w for w in waiting if _is_strides(w) != _is_strides(field)]
        partners = [w for w in others if _owner(w) == _owner(field)]
        partners = partners or [w for w in others if not (_owner(w) and _owner(field))]
        if not partners:
            waiting.append(field)
            continue
        # Two shapes and then two lists of strides pair up in order.
        first = partners[0 if following and _is_strides(following) == _is_strides(field) else -1]
        waiting.remove(first)
        shape, strides = sorted((first, field), key=_is_strides)
        if _owner(shape) not in ("kernel", "pool", "window"):
            unit = _unit(shape, strides, text)
            yield Found(first.start(), field.end(), shape["list"], strides["list"], unit)


def _is_list(field: re.Match[str]) -> bool:
    """Not ``dim=0``, nor ``size (in words)``."""
    if field["word"].lower() == "dim" and field["list"][0].isdigit():
        return False
    return bool(re.search(r"[\d,]|^.\s?.$", field["list"]))


def _is_strides(field: re.Match[str]) -> bool:
    return field["word"].lower().startswith("stride")


def _owner(field: re.Match[str]) -> str:
    owner = (field["owner"] or "").lower()
    return "" if owner in ("byte", "bytes", "torch") else owner


def _unit(shape: re.Match[str], strides: re.Match[str], text: str) -> str:
    """Torch has the method ``stride()``. The attribute ``.strides`` is NumPy's."""
    if strides["bytes"] or re.match(r"(?i)byte|\w+\.strides(?!\(\))", strides[0]):
        return "bytes"
    is_ours = text[max(shape.start() - 7, 0) : shape.start()].lower() == "layout("
    if is_ours or strides["word"].lower() != "strides" or "()" in strides[0]:
        return "elements"
    is_numpy_style = shape["word"].lower() == "shape" and shape["list"].startswith("(")
    return "either" if is_numpy_style else "unsaid"
