"""Is this a Fortran sequential file? Each `write` then has its length before it and after it."""

from collections import Counter
from struct import calcsize, unpack_from
from typing import NamedTuple

import numpy as np

from ...core.errors import LayoutError
from .evidence import places
from .floats import FLOATS, is_float
from .runs import Runs

MARKERS = ("<i", ">i", "<q", ">q")  # as `struct` spells 4 and 8 bytes in each byte order
MAX_WALK = 5000  # Past this many records, the pattern so far is checked on a sample.


class Records(NamedTuple):
    marker: str
    main: Runs  # the records that hold the array
    others: list[Runs]
    end: int  # where the last record ends


def find_records(data: np.ndarray, name: str) -> Records | None:
    walks = {marker: _walk(data, marker) for marker in MARKERS}
    marker = max(walks, key=lambda marker: sum(record.length for record in walks[marker]))
    found, width = walks[marker], calcsize(marker)
    if not any(record.length for record in found):
        _refuse_split(data, name)
        return None
    main, end = _main(found), found[-1].end + width
    if _is_luck(data, marker, found):
        return None
    if len(found) == MAX_WALK:
        main = _extended(main, data, marker, name)
        end = max(end, main.end + width)
    if length := _next_length(data[end:], marker):
        raise _truncated(name, end, length, data.size - end - width, width)
    taken = range(main.start, main.end, main.pitch)
    return Records(marker, main, [record for record in found if record.start not in taken], end)


def _walk(data: np.ndarray, marker: str) -> list[Runs]:
    """The records from the start, for as long as each closes with the length that opened it."""
    found: list[Runs] = []
    width, at = calcsize(marker), 0
    while at + 2 * width <= data.size and len(found) < MAX_WALK:
        [length] = unpack_from(marker, data.data, at)
        close = at + width + length
        if length < 0 or close + width > data.size:
            break
        if unpack_from(marker, data.data, close) != (length,):
            break
        found.append(Runs(at + width, length))
        at = close + width
    return found


def _is_luck(data: np.ndarray, marker: str, found: list[Runs]) -> bool:
    """Plain values can pass for a record, as 8, 7, 9, 8 or a fill value do. A marker stands out."""
    longest = max(found, key=lambda record: record.length)
    inside = longest.view(data, np.dtype(marker))[0]
    words = inside[places(inside.size)] / longest.length
    repeats, rest = np.count_nonzero(words == 1), data[found[-1].end + calcsize(marker) :]
    if not rest.size:
        return bool(repeats > max(words.size / 4, 1))
    is_alike = np.count_nonzero((words > 1 / 4) & (words < 4)) > words.size / 4
    is_stray = rest.size > 0.9 * data.size and _next_length(rest, marker) < rest.size - 16
    return bool(not found[0].length or is_stray or (len(found) < 3 and (repeats or is_alike)))


def _main(found: list[Runs]) -> Runs:
    """The length that holds most of the bytes, for as long as its records are evenly spaced."""
    totals: Counter[int] = Counter()
    for record in found:
        totals[record.length] += record.length
    [(length, _)] = totals.most_common(1)
    starts = [record.start for record in found if record.length == length]
    pitch = starts[1] - starts[0] if len(starts) > 1 else length
    number = sum(start == starts[0] + n * pitch for n, start in enumerate(starts))
    return Runs(starts[0], length, number, pitch - length)


def _extended(main: Runs, data: np.ndarray, marker: str, name: str) -> Runs:
    width = calcsize(marker)
    number = (data.size - width - main.start + main.gap) // main.pitch
    markers = Runs(main.start - width, width, number, main.pitch - width)
    if (markers.view(data, np.dtype(marker))[places(number)] != main.length).any():
        raise LayoutError(
            f"{name} has over {MAX_WALK:,} Fortran records, and their lengths vary. "
            "Read them one by one with scipy.io.FortranFile."
        )
    return main._replace(number=number)


def _next_length(rest: np.ndarray, marker: str) -> int:
    """What follows the last whole record may open another. If it does not, this is 0."""
    length = unpack_from(marker, rest.data)[0] if rest.size >= calcsize(marker) else 0
    return length if 0 < length < 2**29 else 0  # Text reads as more than that.


def _truncated(name: str, at: int, length: int, left: int, width: int) -> LayoutError:
    cause = f"only {left} follow" if left < length + width else "another marker closes it"
    return LayoutError(
        f"{name} has a truncated or damaged Fortran record. The marker at byte {at} promises "
        f"{length} bytes and a closing marker of {width}, but {cause}. Write or copy the file "
        f"again, or pass only the bytes {f'before byte {at}' if at else 'after the marker'}."
    )


def refuse_cut_first(data: np.ndarray, name: str) -> None:
    """A first word that could be a length, and is quite unlike the words after it, is a marker."""
    for marker in MARKERS[::-1] if data.size > 1100 else ():
        [length], width = unpack_from(marker, data.data), calcsize(marker)
        after = data[None, width : width + 1024]
        words = abs(after.view(f"{marker[0]}i4").astype(float))
        is_length = data.size - 2 * width < length < min(100 * data.size, 2**29) and length % 4 == 0
        is_alike = ((length / 8 < words) & (words < length * 8)).mean() > 0.01 or length in words
        has_floats = any(is_float(after, dtype) for dtype in FLOATS if dtype.str[0] == marker[0])
        has_integers = words.max() < length / 8 and words[0, :8].all()
        if is_length and (has_floats or has_integers) and not is_alike:
            raise _truncated(name, 0, length, data.size - width, width)


def _refuse_split(data: np.ndarray, name: str) -> None:
    """A negative marker says that the record goes on in the next."""
    for marker in MARKERS[:2]:
        length = -unpack_from(marker, data.data)[0] if data.size > 8 else 0
        if 256 <= length < data.size - 8 and unpack_from(marker, data.data, length + 4) == (
            length,
        ):
            raise LayoutError(
                f"{name} has a Fortran record split into parts of {length} bytes, as one over "
                "2 GiB is. Write it with access='stream', or one slice to a record."
            )
