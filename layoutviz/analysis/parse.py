"""`parse`: the layouts in a pasted log."""

import re

from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import normalised

MAX_LOG = 2_000_000

_ITEMS = r"(?:[-+\d\s,;x×_]|(?:np|numpy)\.int\d+\(-?\d+\)){0,800}+"
_LIST = rf"(?:torch\.size\s*\(\s*)?(?:\(/|[(\[{{]){_ITEMS}(?:/\)|[)\]}}])"
_BARE = r"-?\d++(?: ?[x×, ] ?-?\d++){0,64}"
_IS = r"""(?:\s*\(\s*\))?['"]?\s*(?:[=:]|is|of)?\s*"""
_SIZE_WORD = r"(?:sizes?|shape|lens|lengths|dims)"
_FORMS = [
    # sizes() = [..], strides() = [..]; sizes [..], strides [..], storage offset 0
    rf"{_SIZE_WORD}{_IS}(?P<shape>{_LIST}|{_BARE})(?:(?!{_SIZE_WORD})[^()\[\]{{}}]|\)){{0,60}}?"
    rf"strides?{_IS}(?P<strides>{_LIST}|{_BARE})(?P<bytes> *\(?(?:in )?bytes)?"
    rf"(?:[\s,;'\"]*(?:and )?(?:\w+\.)?(?:storage[ _])?offset{_IS}(?P<offset>-?\d+))?",
    # assert_size_stride(x, (..), (..)); empty_strided_cpu((..), (..)); reinterpret_tensor(..)
    r"(?:_strided?\w{0,12}|reinterpret_tensor|layout)\s*\(\s*(?:[\w.\[\]]{1,80}\s*,\s*)?"
    rf"(?P<shape>{_LIST})\s*,\s*(?P<strides>{_LIST})(?:\s*,\s*(?P<offset>-?\d+)\s*[,)])?",
    # f32[3, 2][1, 3]cpu
    rf"\b(?:b?f\d+\w{{0,10}}|[iucb]\d+)\s*(?P<shape>\[{_ITEMS}\])\s*(?P<strides>\[{_ITEMS}\])",
    # Float(3, 2, strides=[1, 3], ...)
    rf"\w\(\s*(?P<shape>{_BARE})\s*,\s*strides\s*=\s*(?P<strides>{_LIST})",
    # (2,3):(3,1)
    rf"(?P<shape>{_LIST})\s*:\s*(?P<strides>{_LIST})",
    # What print(x.shape, x.stride()) gives
    rf"(?P<shape>torch\.size\({_LIST}\)),? *(?P<strides>\({_ITEMS}\))",
]
_PATTERNS = [re.compile(form, re.IGNORECASE) for form in _FORMS]


def parse(text: str) -> list[Layout]:
    """The layouts in pasted text, in order. Strides count elements; symbolic sizes are passed over.

    >>> parse("buf0: f32[3, 2][1, 3]cpu, from sizes [3, 3], strides [3, 1], storage offset 2")
    [Layout(shape=(3, 2), strides=(1, 3), offset=0), Layout(shape=(3, 3), strides=(3, 1), offset=2)]
    """
    if not isinstance(text, str) or len(text) > MAX_LOG:
        raise LayoutError(
            f"parse takes text of up to {MAX_LOG:,} characters, not {quoted(text)}. "
            "Paste the lines that give sizes and strides."
        )
    text = normalised(re.sub(r"\x1b\[[\d;]*m", "", text))  # Logs carry colour codes.
    text = re.sub(r"\s+", " ", text)
    matches = [match for pattern in _PATTERNS for match in pattern.finditer(text)]
    layouts, read_to = [], 0
    for match in sorted(matches, key=lambda match: (match.start("shape"), -match.end())):
        if match.start("shape") >= read_to:
            layouts.append(_layout(match))
            read_to = match.end()
    if not layouts:
        raise LayoutError(
            f"Found no layout in {quoted(text)}. Paste text that gives both sizes and strides as "
            "numbers, such as 'sizes [2, 3], strides [3, 1]' or '(2,3):(3,1)'. "
            "In torch, print(x.shape, x.stride()) gives one."
        )
    return layouts


def _layout(match: re.Match[str]) -> Layout:
    found = match.groupdict()
    try:
        if found.get("bytes"):
            raise LayoutError("These strides count bytes. Divide them by the size of an element.")
        lists = (
            re.sub(r"(?i)^torch\.size ?\( ?(.*?[\])])\)?$|\b_(?=\d)", r"\1", found[part])
            for part in ("shape", "strides")
        )
        return Layout(next(lists), next(lists), found.get("offset") or 0)
    except LayoutError as error:
        raise LayoutError(f"In {quoted(match[0])}: {error}") from None
