"""What `recover` says: the cause, the line of NumPy, and how far to trust them."""

from collections.abc import Iterator
from struct import calcsize

import numpy as np

from ...core.layout import Layout
from ...draw import Buffer, Code, Picture, Reading, Report
from .reading import Candidate, type_name
from .runs import Runs
from .search import Finding

ORDERS = {"C": "row-major", "F": "column-major"}
MAX_LISTED = 2  # other records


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
        parts: list[str | Code] = [self._verdict(), Code(self.code)]
        if self._doubts:
            doubts = f"Not sure: {'; and '.join(self._doubts)}."
            parts = [doubts, f"Best guess, on which the rest depends: {parts[0]}", parts[1]]
        parts += [*self._causes(), *self._records_skipped(), *self._margins_skipped()]
        if sum(n > 1 for n in self._best._shape) > 1:
            parts.append(
                "The bytes cannot tell an array from its transpose: `.T` of this, with shape "
                f"{self._best._shape[::-1]}, fits them as well."
            )
        if self._doubts and self.runners_up:
            parts += ["Runners-up:", Code("\n".join(other.code for other in self.runners_up))]
        return parts

    def _verdict(self) -> str:
        best, start = self._best, "Values"
        if self._records:
            number = self._records.main.number
            start = "One Fortran record" if number == 1 else f"{number} Fortran records, stacked,"
        order = f"{_order_name(best)}, " if len(best._shape) > 1 else ""
        return f"{start} of {type_name(best._dtype)}, {order}shape {best._shape}."

    def _causes(self) -> Iterator[str]:
        """What was wrong with the array that the user had, or would get from `np.fromfile`."""
        best, given = self._best, self._best._source.given
        if given is not None and given.dtype != best._dtype:
            fault = "byte order" if given.dtype == best._dtype.newbyteorder() else "type"
            yield f"The {fault} was wrong: it was read as {type_name(given.dtype)}."
        if not best._dtype.isnative:
            native = f'.astype("{best._dtype.name}")'
            yield f"The byte order is not this machine's. For torch, add `{native}`."
        if given is None or given.ndim < 2 or given.size != np.prod(best._shape):
            return
        read = tuple(n for axis in best._source.axes if (n := given.shape[axis]) > 1)
        true = tuple(n for n in best._extents if n > 1)
        if read == true:
            yield "I found no better arrangement than the one that the array has."
        elif read == true[::-1]:
            yield (
                "The extents were reversed, as when columns are read as rows. "
                f"Slowest first, they are {true}, not {read}."
            )
        else:
            yield f"Slowest first, the extents are {true}, and they were read as {read}."

    def _records_skipped(self) -> Iterator[str]:
        if not (records := self._records):
            return
        data, width = self._best._source.data, calcsize(records.marker)
        yield f"Each record has a marker of {width} bytes at each end. The markers are skipped."
        for other in records.others[:MAX_LISTED]:
            shown = _shown(data[other.start : other.end], records.marker[0])
            yield f"A record of {other.length} bytes at byte {other.start} is skipped: {shown}."
        if len(records.others) > MAX_LISTED:
            yield "Further records are skipped too. scipy.io.FortranFile reads each in turn."
        if records.end < data.size:
            yield f"The last {data.size - records.end} bytes are not a record, and are skipped."

    def _margins_skipped(self) -> Iterator[str]:
        runs, data = self._best._runs, self._best._source.data
        whole = self._records.main if self._records else Runs(0, data.size)
        where, end = " in each record" if whole.number > 1 else "", runs.end
        if runs.start > whole.start:
            shown = _shown(data[whole.start : runs.start], self._best._dtype.str[0])
            yield f"A header of {runs.start - whole.start} bytes{where} is skipped: {shown}."
        if runs.number > whole.number:
            end += runs.gap
            yield f"Rows of {runs.length} bytes are padded to a pitch of {runs.pitch}, and cropped."
        if end < whole.end:
            yield f"The {whole.end - end} bytes after the last row{where} are skipped."

    def _picture(self) -> Picture:
        best, given = self._best, self._best._source.given
        panels = [("best" if self.sure else "best guess", best._view())]
        if given is not None and given.ndim > 1 and not best._is_as_given():
            panels.append(("as given", given))
        others = [other for other in self.runners_up if not other._is_as_given()]
        panels += [(_title(other, best), other._view()) for other in others]
        buffers = []
        for title, array in panels[:4]:
            layout, caption = Layout.row_major(array.shape), [f"{array.dtype.name} {array.shape}"]
            reading = Reading(layout, title, caption, array=array, as_image=True)
            buffers.append(Buffer([reading], has_strip=False))
        return Picture(buffers)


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
    return " × ".join(map(str, other._shape)) if len(other._shape) > 1 else "one series"


def _shown(data: np.ndarray, order: str) -> str:
    """The start of some bytes, as text or as the numbers that they could be."""
    head = data[:32].tobytes()
    more = " and more" if data.size > 32 else ""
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
