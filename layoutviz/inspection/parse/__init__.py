"""`parse`: the layouts in a pasted log."""

import re
import warnings
from typing import NamedTuple

from ...core.addressing import span_of
from ...core.errors import LayoutError, quoted
from ...core.layout import Layout
from ...core.typed import Ints, normalised, read_int, read_ints
from .forms import IS, NEAR, Found, find
from .units import SIZE, Refused, itemsize_of

MAX_LOG = 2_000_000  # characters
MAX_LAYOUTS = 50_000

_OFFSET = (
    rf"(?i)(?P<byte>bytes?[_ ])?offset{IS}"
    r"(?P<value>(?:\(?-?\d|[a-z]\d*\b|\?|(?<=[=:])\w|(?<=[=:] )\w)"
    r"(?:\w|[.,]\d| ?[-+*] ?\w)*)( bytes)?"
)
_SWIZZLE = r"(?i)swizzle|\bsw? ?< ?_?\d+\s?,\s?_?\d+\s?,"


class Log(NamedTuple):
    layouts: list[Layout]
    remarks: list[str]  # on what was passed over or assumed
    unused: str  # the text around the layouts


def parse(text: str) -> list[Layout]:
    """The layouts in pasted text, in order and in elements.

    It knows the forms that torch, NumPy, MIOpen, cuDNN, CuTe and MLIR print. NumPy's strides count
    bytes, so give their dtype or ``itemsize`` too. Otherwise it warns of what it assumed, or
    refuses. It refuses a swizzle, and passes over symbolic or unusable numbers with a warning.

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
    text = normalised(re.sub(r"\x1b\[[\d;]*m|Out\[\d+\]:", "", text))
    text = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text)
    found = find(text)
    if len(found) > MAX_LAYOUTS:
        raise LayoutError(
            f"The text holds {len(found):,} layouts, and the limit is {MAX_LAYOUTS:,}. "
            "Paste the lines that matter."
        )
    edges = [0, *(at for layout in found for at in (layout.start, layout.end)), len(text)]
    gaps = [text[start:end] for start, end in zip(edges[::2], edges[1::2])]
    layouts, remarks = [], []
    for n, (one, units, offsets) in enumerate(
        zip(found, _beside(gaps, SIZE), _beside(gaps, _OFFSET))
    ):
        source = text[one.start : one.end]
        try:
            _require_whole(gaps[n], gaps[n + 1], one)
            layout, doubt = _layout(one, f"{source} {units}", f"{source} {offsets}")
        except Refused as error:
            raise LayoutError(f"Cannot read {quoted(source)}. {error}") from None
        except LayoutError as error:
            remarks.append(f"Passed over {quoted(source)}: {error}")
        else:
            layouts.append(layout)
            remarks += [f"In {quoted(source)}, {doubt}"] if doubt else []
    unused = re.sub(f"{_OFFSET}|{SIZE[4:]}", "", " ".join(gaps))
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
    # CuTe composes with o. A pointer before it only says where the buffer is.
    before = re.sub(r"(?i)\w*ptr(?:(?!\so\s)[^∘]){0,60}\s[o∘]\s?$", "", before)
    line = before.rpartition("\n")[2] + " " + after.partition("\n")[0]
    is_composed = re.search(r"(?i)(?:\bo|∘)\s?$", before) or re.match(r"(?i)\s?(?:o\s|∘)", after)
    if is_composed or re.search(_SWIZZLE, line) or re.match(r" ?[@*^] ?[\d(]", after):
        raise Refused(
            "It is composed with a swizzle or another function, which changes its addresses and "
            "is not modelled here. To see the layout before that, paste only its (shape):(strides)."
        )
    if found.unit != "unsaid" and re.match(r",? -?\d+\)? ?(?:\n|$)", after):
        raise Refused("A number follows it. Say what that is, as in 'itemsize=8' or 'offset=8'.")


def _layout(found: Found, units: str, offsets: str) -> tuple[Layout, str]:
    """The layout in elements, and any doubt about it."""
    shape = _numbers(found.shape, "sizes")
    if found.strides is None:
        return Layout.row_major(shape), ""
    layout = Layout(shape, _numbers(found.strides, "strides"))
    itemsize, doubt = itemsize_of(found, layout, units)
    if any(stride % itemsize for stride in layout.strides):
        raise Refused(f"Its strides count bytes, but are not whole elements of {itemsize} bytes.")
    layout = Layout(shape, [stride // itemsize for stride in layout.strides])
    given = {(m["value"], bool(m["byte"] or m[3])) for m in re.finditer(_OFFSET, offsets)}
    given = {(found.offset.replace("+ ", ""), False)} if found.offset else given
    if len(given) > 1:
        raise Refused("There are two offsets beside it. Give each layout a line of its own.")
    if not given:  # NumPy prints none, and a reversed array does not start at its lowest address.
        lowest = 0 if found.unit in ("elements", "unsaid") else span_of(layout).start
        return Layout(shape, layout.strides, -lowest), doubt
    [(value, says_bytes)] = given
    offset = read_int(value, "offset")
    if offset % itemsize or (offset and says_bytes and itemsize == 1):
        raise Refused(f"Its offset of {offset} bytes is no known number of elements. Remove it.")
    return Layout(shape, layout.strides, offset // itemsize), doubt


def _numbers(text: str, what: str) -> Ints:
    return read_ints(re.sub(r"\b_(?=-?\d)", "", text), what)  # CuTe writes a constant as _2.
