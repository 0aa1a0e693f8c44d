"""What `recover` says: the cause, the line of NumPy, and how far to trust them."""

from collections.abc import Iterator
from struct import calcsize

import numpy as np

from ...core.layout import Layout
from ...draw import Buffer, Code, Picture, Reading, Report
from .reading import Candidate, type_name
from .search import Finding

ORDERS = {"C": "row-major", "F": "column-major"}
MAX_LISTED = 3  # other records


class Recovery(Report):
    """The best reading of some bytes. `recover` makes one."""

    def __init__(self, _finding: Finding) -> None:
        self._best, rivals, self._records, self._doubts = _finding
        self.code: str = self._best.code
        self.sure: bool = not self._doubts
        self.runners_up: tuple[Candidate, ...] = tuple(rivals)

    @property
    def array(self) -> np.ndarray:
        """The recovered values, in memory of their own. They are read on first use."""
        return self._best.array

    def _parts(self) -> list[str | Code]:
        verdict = self._verdict()
        if self._doubts:
            verdict = f"Not sure: {'; and '.join(self._doubts)}. My best guess: {verdict}"
        parts: list[str | Code] = [verdict, Code(self.code), *self._causes(), *self._skipped()]
        if sum(n > 1 for n in self._best._shape) > 1:
            parts.append(
                "The bytes cannot tell an array from its transpose: `.T` of this, with shape "
                f"{self._best._shape[::-1]}, fits them as well."
            )
        if self._doubts and self.runners_up:
            parts += ["Runners-up:", Code("\n".join(other.code for other in self.runners_up))]
        return parts

    def _verdict(self) -> str:
        best, what = self._best, type_name(self._best._dtype)
        if self._records:
            number = self._records.main.number
            start = "One Fortran record" if number == 1 else f"{number} Fortran records, stacked,"
            what = f"{start} of {what}"
        order = f"{_order_name(best)}, " if len(best._shape) > 1 else ""
        return f"{what[0].upper()}{what[1:]}, {order}shape {best._shape}."

    def _causes(self) -> Iterator[str]:
        """What was wrong with the array that the user had, or would get from `np.fromfile`."""
        best, given = self._best, self._best._source.given
        if given is None:
            if not best._dtype.isnative:
                yield "Read in this machine's own byte order, the values are nonsense."
        elif given.dtype != best._dtype:
            is_swapped = given.dtype == best._dtype.newbyteorder()
            fault = "byte order" if is_swapped else "type"
            yield f"The {fault} was wrong: it was read as {type_name(given.dtype)}."
        if given is None or given.ndim < 2 or given.size != np.prod(best._shape):
            return
        read = tuple(n for axis in best._source.axes if (n := given.shape[axis]) > 1)
        true = tuple(n for n in best._extents if n > 1)
        if read == true:
            yield "I found no better arrangement than the one that the array has."
        elif read == true[::-1]:
            yield f"The extents were reversed: slowest first, they are {true}, not {read}."
        else:
            yield f"Slowest first, the extents are {true}, and they were read as {read}."

    def _skipped(self) -> Iterator[str]:
        """Every byte that is not in the array."""
        runs, data, records = self._best._runs, self._best._source.data, self._records
        start, end = (records.main.start, records.main.end) if records else (0, data.size)
        if records:
            width = calcsize(records.marker)
            yield f"Each record has a marker of {width} bytes at each end. The markers are skipped."
            for other in records.others[:MAX_LISTED]:
                shown = _shown(data[other.start : other.end], records.marker[0])
                yield f"A record of {other.length} bytes at byte {other.start} is skipped: {shown}."
            if len(records.others) > MAX_LISTED:
                yield "Further records are left out too. scipy.io.FortranFile reads each in turn."
            if records.end < data.size:
                yield f"The last {data.size - records.end} bytes are no record, and are skipped."
        if runs.start > start:
            shown = _shown(data[start : runs.start], self._best._dtype.str[0])
            yield f"A header of {runs.start - start} bytes is skipped: {shown}."
        if runs.gap and runs.number > (records.main.number if records else 1):
            yield f"Rows of {runs.length} bytes are padded to a pitch of {runs.pitch}, and cropped."
        if runs.end + runs.gap < end:
            yield f"The {end - runs.end - runs.gap} bytes after the last whole row are left out."

    def _picture(self) -> Picture:
        best, given = self._best, self._best._source.given
        panels = [("best" if self.sure else "best guess", best._view(), _order_name(best))]
        if given is not None and given.ndim > 1:
            panels.append(("as given", given, type_name(given.dtype)))
        panels += [
            (_title(other, best), other._view(), _order_name(other)) for other in self.runners_up
        ]
        readings = [
            Reading(
                Layout.row_major(a.shape), title, [f"shape {a.shape}", note], array=a, as_image=True
            )
            for title, a, note in panels[:4]
        ]
        return Picture([Buffer([reading], has_strip=False) for reading in readings])


def _order_name(reading: Candidate) -> str:
    extents, shape = reading._extents, reading._shape
    if len(shape) == 3 and shape[2] <= 4 and extents == (shape[2], *shape[:2]):
        return "planar"
    if len(shape) == 3 and shape[0] <= 4 and extents == (*shape[1:], shape[0]):
        return "interleaved"
    return ORDERS.get(reading._order, f"stored as {extents}")


def _title(other: Candidate, best: Candidate) -> str:
    """What sets a runner-up apart from the best reading."""
    if other._dtype != best._dtype:
        is_swapped = other._dtype == best._dtype.newbyteorder()
        return "other byte order" if is_swapped else f"as {other._dtype.name}"
    if other._runs != best._runs:
        return "padding kept"
    if other._shape == best._shape:
        return _order_name(other)
    return " × ".join(map(str, other._shape))


def _shown(data: np.ndarray, order: str) -> str:
    """The start of some bytes, as text or as the numbers that they could be."""
    head = data[:32].tobytes()
    more = ", …" if data.size > 32 else ""
    text = head.rstrip(b"\0").decode("latin-1")
    if text and text.isascii() and text.replace("\n", " ").isprintable():
        return f"as text, {text!r}{more}"
    if not head or len(head) % 4:
        return f"in hexadecimal, {head.hex(' ') or 'nothing'}{more}"
    words = np.frombuffer(head, f"{order}i4")
    if abs(words.astype(float)).max() < 2**24:
        return f"as int32, {', '.join(map(str, words))}{more}"
    floats = ", ".join(f"{x:g}" for x in words.view(f"{order}f4").tolist())
    return f"as int32, {', '.join(map(str, words))}{more}; as float32, {floats}{more}"
