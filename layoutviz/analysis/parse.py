"""`parse`: the layouts in a pasted log."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import normalised, read_ints

MAX_LOG = 2_000_000
NEAR = 100  # how many characters may lie between the parts of one layout

_ITEMS = r"(?:[-+\d ,;x×_]|(?:np|numpy)\.int\d+\(-?\d+\)){0,800}+"
_BRACKETED = rf"(?:\(/|[(\[{{]){_ITEMS}(?:/\)|[)\]}}])"
_LIST = rf"(?:torch\.size ?\( ?{_BRACKETED} ?\)|{_BRACKETED})"
_BARE = r"-?\d++(?:(?: ?[x×,] ?| )-?\d++){0,64}+"
_IS = r"""(?: ?\( ?\))?['"]? ?(?:[=:]|is|of)? ?"""
_FORMS = [
    # assert_size_stride(x, (..), (..)); empty_strided_cpu((..), (..)); reinterpret_tensor(..)
    r"(?:_strided?[\w.]{0,12}|[._]tensor|layout) ?\( ?(?:[%\w.\[\]]{1,80} ?, ?)?"
    rf"(?P<shape>{_LIST}) ?, ?(?P<strides>{_LIST})"
    r"(?: ?, ?(?:\w*offset ?= ?)?(?P<offset>(?:-?\d|s\d)[^,)]{0,40}))?",
    # f32[3, 2][1, 3]cpu
    rf"\b(?:b?f\d+\w{{0,10}}|[iucb]\d+) ?(?P<shape>\[{_ITEMS}\]) ?(?P<strides>\[{_ITEMS}\])",
    # Float(3, 2, strides=[1, 3], ...)
    rf"\w ?\( ?(?P<shape>{_BARE}) ?, ?strides ?= ?(?P<strides>{_LIST})",
    # (2,3):(3,1)
    rf"(?P<shape>{_LIST}) ?: ?(?P<strides>{_LIST})",
    # What print(x.shape, x.stride()) gives
    rf"(?=torch)(?P<shape>{_LIST}) ?,? ?(?P<strides>\({_ITEMS}\))",
]
# One labelled list: sizes() = [..], or stride: (..). Two of them make a layout.
_FIELD = (
    r"(?<!\w)(?P<owner>\w{1,60}[._]|bytes? )?(?P<word>sizes?|shape|lens|lengths|dims|strides?)"
    rf"{_IS}(?P<list>{_LIST}|{_BARE}(?![=.*]\S))(?P<bytes> ?\(?(?:in )?bytes)?"
)


class _Found(NamedTuple):
    start: int
    end: int
    shape: str
    strides: str
    offset: str | None
    itemsize: int | None = 1  # None if the strides count bytes, and the text gives no size


def parse(text: str) -> list[Layout]:
    """The layouts in pasted text, in order. Any with symbolic or unusable numbers are passed over.

    Strides count elements, unless the text says bytes or gives an ``itemsize``.

    >>> parse("buf0: f32[3, 2][1, 3]cpu, from sizes [3], strides [3], storage offset 2")
    [Layout(shape=(3, 2), strides=(1, 3), offset=0), Layout(shape=(3,), strides=(3,), offset=2)]
    """
    if not isinstance(text, str) or len(text) > MAX_LOG:
        raise LayoutError(
            f"parse takes text of up to {MAX_LOG:,} characters, not {quoted(text)}. "
            "Paste the lines that give sizes and strides."
        )
    text = " ".join(normalised(re.sub(r"\x1b\[[\d;]*m", "", text)).lower().split())
    unlabelled = [
        _Found(m.start("shape"), m.end(), m["shape"], m["strides"], m.groupdict().get("offset"))
        for form in _FORMS
        for m in re.finditer(form, text)
    ]
    layouts, faults = [], []
    for found in sorted([*unlabelled, *_labelled(text, unlabelled)], key=lambda found: found.end):
        try:
            layouts.append(_layout(found))
        except LayoutError as error:
            faults.append(f" In {quoted(text[found.start : found.end])}: {error}")
    if not layouts:
        raise LayoutError(
            f"Found no layout in {quoted(text)}.{''.join(faults[:1])} Paste text that gives both "
            "sizes and strides as numbers, such as 'sizes [2, 3], strides [3, 1]' or "
            "'(2,3):(3,1)'. In torch, print(x.shape, x.stride()) gives one."
        )
    return layouts


def _labelled(text: str, unlabelled: list[_Found]) -> Iterator[_Found]:
    """Pair each list with the nearest earlier one of the other kind, by owner if they have one."""
    taken = {at for found in unlabelled for at in range(found.start, found.end)}
    fields = [field for field in re.finditer(_FIELD, text) if field.end() - 1 not in taken]
    waiting: list[re.Match[str]] = []
    for field, limit in zip(fields, [*(f.start() for f in fields[1:]), len(text)]):
        waiting = [w for w in waiting if field.start() - w.end() <= NEAR]
        others = [w for w in waiting if _is_strides(w) != _is_strides(field)]
        partners = [w for w in others if w["owner"] == field["owner"]] or others
        if not partners:
            waiting.append(field)
            continue
        first = partners[-1]
        waiting.remove(first)
        shape, strides = sorted((first, field), key=_is_strides)
        if shape["owner"] in ("kernel_", "pool_", "window_"):  # a layer's settings
            continue
        after = text[field.end() : min(limit, field.end() + NEAR // 2)].split("(", 1)[0]
        tail = text[field.end() : field.end() + len(after) + NEAR // 2]
        offset = re.search(rf"offset{_IS}([-\w*+]+)", tail) if "offset" in after else None
        size = re.search(r"itemsize\W{1,4}([1-9]\d{0,3})", text[first.end() : field.end() + 30])
        # Torch has the method stride(). The attribute .strides is NumPy's, in bytes.
        in_bytes = strides["bytes"] or re.match(r"byte|\w+\.strides(?! ?\( ?\))", strides[0])
        itemsize = int(size[1]) if size else None if in_bytes else 1
        lists = shape["list"], strides["list"]
        yield _Found(first.start(), field.end(), *lists, offset[1] if offset else None, itemsize)


def _is_strides(field: re.Match[str]) -> bool:
    return field["word"].startswith("stride")


def _layout(found: _Found) -> Layout:
    # CuTe writes a constant as _2.
    shape, strides = (re.sub(r"\b_(?=\d)", "", part) for part in (found.shape, found.strides))
    steps = read_ints(strides, "strides")
    if found.itemsize is None or any(step % found.itemsize for step in steps):
        raise LayoutError(
            "These strides count bytes. Follow them with an element size that divides them, "
            "as in 'itemsize=8'."
        )
    return Layout(shape, [step // found.itemsize for step in steps], found.offset or 0)
