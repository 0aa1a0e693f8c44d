"""`parse`: the layouts in a pasted log."""

import re
import warnings
from math import gcd
from typing import NamedTuple

from ...core.addressing import span_of
from ...core.errors import LayoutError, quoted
from ...core.layout import Layout
from ...core.reading import Ints, normalised, read_int, read_ints
from .forms import IS, NEAR, Found, find

MAX_LOG = 2_000_000

_OFFSET = (
    rf"(?i)(?P<byte>bytes?[_ ])?offset{IS}(?P<value>(?:-?\d|[su]\d|\?)[-\w*+]*(?:\.\d+)?)( bytes)?"
)
_SIZE = (
    r"(?i)(?:item|element)[_ ]?size(?:\(\))?\W{1,4}(?P<bytes>[1-9]\d{0,3})"
    r"|(?<![\w.])(?:np\.|numpy\.)?(?:float|u?int|complex)(?P<bits>8|16|32|64|128|256)\b(?!\()"
    r"|(?<!\w)[<>|](?P<kind>[biufcmsv])(?P<count>[1-9]\d{0,3})"
)
_ELEMENTS = r"(?i)(?<!\d )\belements\b"
# CuTe composes with o. A pointer before it only says where the buffer is.
_COMPOSED = r"(?i)\b(?:sw|s|swizzle\w*)\s?[<(]\s?_?\d+\s?,\s?_?\d+\s?,\s?_?-?\d+\s?[>)]"


class Log(NamedTuple):
    layouts: list[Layout]
    remarks: list[str]  # on what was passed over or assumed
    unused: str  # the text around the layouts


class _Refused(LayoutError):
    """The numbers can be read, but taking them as they stand would give a wrong layout."""


def parse(text: str) -> list[Layout]:
    """The layouts in pasted text, in order and in elements.

    It knows the forms that torch, NumPy, MIOpen, cuDNN, CuTe and MLIR print. NumPy's strides count
    bytes, so their text must give the dtype or ``itemsize``, unless only one size is possible. It
    refuses a swizzle. A layout with symbolic or unusable numbers is passed over, with a warning.

    >>> lv.parse("buf0: f32[3, 2][1, 3]cpu, from sizes [3], strides [3], storage offset 2")
    [Layout(shape=(3, 2), strides=(1, 3), offset=0), Layout(shape=(3,), strides=(3,), offset=2)]
    >>> lv.parse("(3, 4) (8, 24) float64")
    [Layout(shape=(3, 4), strides=(1, 3), offset=0)]
    """
    layouts, remarks, _ = read_log(text)
    if not layouts:
        raise LayoutError(
            f"Found no layout in {quoted(text)}. {''.join(f'{r} ' for r in remarks[:1])}Paste text "
            "that gives both sizes and strides as numbers, such as 'sizes [2, 3], strides [3, 1]'. "
            "So do print(x.shape, x.stride()) in torch, and print(a.shape, a.strides, a.dtype)."
        )
    if remarks:
        more = f" There are {len(remarks)} such remarks in all." if len(remarks) > 3 else ""
        warnings.warn(" ".join(remarks[:3]) + more, stacklevel=2)
    return layouts


def read_log(text: str) -> Log:
    if not isinstance(text, str) or len(text) > MAX_LOG:
        raise LayoutError(
            f"parse takes text of up to {MAX_LOG:,} characters, not {quoted(text)}. "
            "Paste the lines that give sizes and strides."
        )
    text = normalised(re.sub(r"\x1b\[[\d;]*m", "", text))
    text = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text)
    found = find(text)
    edges = [0, *(at for layout in found for at in (layout.start, layout.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2])]
    layouts, remarks = [], []
    for n, (one, units, offsets) in enumerate(
        zip(found, _beside(gaps, _SIZE), _beside(gaps, _OFFSET))
    ):
        source = text[one.start : one.end]
        try:
            _require_whole(gaps[n], gaps[n + 1], one)
            layout, doubt = _layout(one, f"{source} {units}", f"{source} {offsets}")
        except _Refused as error:
            raise LayoutError(f"Cannot read {quoted(source)}. {error}") from None
        except LayoutError as error:
            remarks.append(f"Passed over {quoted(source)}: {error}")
        else:
            layouts.append(layout)
            remarks += [f"In {quoted(source)}, {doubt}"] if doubt else []
    unused = re.sub(f"{_OFFSET}|{_SIZE[4:]}", "", " ".join(gaps))
    return Log(layouts, remarks, " ".join(unused.split()) if re.search(r"\w|\[", unused) else "")


def _beside(gaps: list[str], detail: str) -> list[str]:
    """For each layout, the text around it in which a detail such as an offset would be its own.

    That is the rest of its line. Any other text between two layouts goes with the first of them,
    unless this log gives the detail before its layouts.
    """
    leads = re.search(detail, gaps[0][-NEAR:]) and not re.search(detail, gaps[-1][:NEAR])
    around = []
    for n, (before, after) in enumerate(zip(gaps, gaps[1:])):
        before = before.partition("\n")[2] if n and "\n" in before else before
        before = before if "\n" in gaps[n] or leads or not n else ""
        is_last = n == len(gaps) - 2
        after = after.rpartition("\n")[0] if "\n" in after and not is_last else after
        after = after if "\n" in gaps[n + 1] or not leads or is_last else ""
        before, after = before[-NEAR:], after[:NEAR]
        line = before.rpartition("\n")[2] + " ~ " + after.partition("\n")[0]
        around.append(line if re.search(detail, line) else f"{line} ~ {before if leads else after}")
    return around


def _require_whole(before: str, after: str, found: Found) -> None:
    """Refuse a layout that is only a part of what the text says."""
    before, after = before[-NEAR:], after[:NEAR]
    is_pointer = re.search(r"(?i)ptr\S*\s[o∘]\s?$", before)
    is_inner = re.search(r"(?i)(?:\bo|∘)\s?$", before) and not is_pointer
    line = before if is_pointer else before.rpartition("\n")[2]
    if is_inner or re.search(_COMPOSED, line) or re.match(r"(?i)\s?(?:o\s|∘)", after):
        raise _Refused(
            "It is composed with a swizzle or another function, which changes its addresses and "
            "is not modelled here. To see the layout before that, paste only its (shape):(strides)."
        )
    if found.unit != "unsaid" and re.match(r",? -?\d+\)? ?(?:\n|$)", after):
        raise _Refused("A number follows it. Say what that is, as in 'itemsize=8' or 'offset=8'.")


def _layout(found: Found, units: str, offsets: str) -> tuple[Layout, str]:
    """The layout in elements, and any doubt about it."""
    shape = _numbers(found.shape, "sizes")
    if found.strides is None:
        return Layout.row_major(shape), ""
    layout = Layout(shape, _numbers(found.strides, "strides"))
    itemsize, doubt = _itemsize(found, layout, units)
    if any(stride % itemsize for stride in layout.strides):
        raise _Refused(f"Its strides count bytes, but are not whole elements of {itemsize} bytes.")
    layout = Layout(shape, [stride // itemsize for stride in layout.strides])
    given = {(m["value"], bool(m["byte"] or m[3])) for m in re.finditer(_OFFSET, offsets)}
    given = {(found.offset.replace("+ ", ""), False)} if found.offset else given
    if len(given) > 1:
        raise _Refused("There are two offsets beside it. Give each layout a line of its own.")
    if not given:  # NumPy prints none, and a reversed array does not start at its lowest address.
        lowest = 0 if found.unit in ("elements", "unsaid") else span_of(layout).start
        return Layout(shape, layout.strides, -lowest), doubt
    [(value, says_bytes)] = given
    offset = read_int(value, "offset")
    if offset % itemsize or (offset and says_bytes and itemsize == 1):
        raise _Refused(f"Its offset of {offset} bytes is no known number of elements. Remove it.")
    return Layout(shape, layout.strides, offset // itemsize), doubt


def _numbers(text: str, what: str) -> Ints:
    return read_ints(re.sub(r"\b_(?=-?\d)", "", text), what)  # CuTe writes a constant as _2.


def _itemsize(found: Found, layout: Layout, text: str) -> tuple[int, str]:
    """What to divide the strides by, and any doubt about it."""
    is_torch = found.unit != "bytes" and re.search(r"(?i)torch\.|storage.offset", text)
    if found.unit == "elements" or is_torch or re.search(_ELEMENTS, text):
        return 1, ""
    stated = [*re.finditer(_SIZE, text)]
    sizes = {_bytes(m) for m in stated if m["bytes"] or found.unit != "unsaid"}
    common = gcd(*layout.strides)
    is_certain = found.unit == "bytes" or any(m["bytes"] or m["kind"] for m in stated)
    if len(sizes) == 1 and (is_certain or common % min(sizes) == 0):
        return min(sizes), ""
    # The size of a number is a power of two, so an odd stride reads alike in either unit.
    if found.unit == "unsaid" or common % 2 or not common:
        return 1, ""
    fix = "If they count bytes, add the dtype, as in 'float64'. If not, add the word 'elements'."
    if not is_certain and common % 4 and "stride" in text.lower():
        return 1, f"the strides were taken to count elements. {fix}"
    raise _Refused(f"NumPy's strides count bytes, and the text gives no one element size. {fix}")


def _bytes(stated: re.Match[str]) -> int:
    if stated["kind"]:  # a typestr such as <f8, in which U counts characters of 4 bytes
        return int(stated["count"]) * (4 if stated["kind"] == "U" else 1)
    return int(stated["bytes"] or int(stated["bits"]) // 8)
