"""One way to read the bytes: as an array, and as the line of NumPy that gives the same."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...core.typed import Ints
from .runs import Runs
from .source import Source


@dataclass(frozen=True, eq=False, repr=False)
class Candidate:
    _source: Source
    _dtype: np.dtype
    _runs: Runs
    _extents: Ints  # slowest first
    _axes: Ints  # for each axis of the result, its place in `_extents`

    @property
    def _shape(self) -> Ints:
        return tuple(self._extents[axis] for axis in self._axes)

    @property
    def _order(self) -> str:
        """``"C"``, ``"F"``, or nothing if it is neither."""
        axes = [axis for axis in self._axes if self._extents[axis] > 1]
        return "C" if axes == sorted(axes) else "F" if axes == sorted(axes)[::-1] else ""

    def _values(self) -> np.ndarray:
        return self._runs.view(self._source.data, self._dtype)

    def _view(self) -> np.ndarray:
        return self._values().reshape(self._extents).transpose(self._axes)

    @cached_property
    def array(self) -> np.ndarray:
        """The values, in memory of their own."""
        return self._view().copy(order="K")

    @property
    def code(self) -> str:
        """An expression in `source` and `np` that gives `array`."""
        if self._is_as_given():
            return self._source.spelling
        values, is_flat = self._values_code(), self._runs.number == 1
        if is_flat and len(self._shape) == 1:
            return values
        if self._order == "C":
            return f"{values}.reshape({self._shape})"
        if self._order == "F" and is_flat:
            return f'{values}.reshape({self._shape}, order="F")'
        turn = "T" if self._axes == tuple(sorted(self._axes))[::-1] else f"transpose{self._axes}"
        return f"{values}.reshape{self._extents}.{turn}"

    def _is_as_given(self) -> bool:
        given, axes = self._source.given, self._source.axes
        if given is None or (given.dtype, given.shape) != (self._dtype, self._shape):
            return False
        return tuple(self._axes[axis] for axis in axes) == tuple(range(given.ndim))

    def _values_code(self) -> str:
        runs, dtype, total = self._runs, self._dtype, self._source.data.size
        if runs.number == 1:
            return self._read_code(dtype, runs.start, runs.length)
        lead = max(runs.end + runs.gap - total, 0)  # The last run may have no gap after it.
        if lead > runs.start:
            buffer = self._read_code(np.dtype("u1"), 0, total)
            shape = (runs.number, runs.length // dtype.itemsize)
            strides = (runs.pitch, dtype.itemsize)
            return f"np.ndarray({shape}, {_spelt(dtype)}, {buffer}, {runs.start}, {strides})"
        unit = np.dtype("u1") if runs.pitch % dtype.itemsize or lead % dtype.itemsize else dtype
        rows = self._read_code(unit, runs.start - lead, runs.number * runs.pitch)
        first, last, pitch = (n // unit.itemsize for n in (lead, lead + runs.length, runs.pitch))
        crop = f"{rows}.reshape({runs.number}, {pitch})[:, {first or ''}:{last}]"
        return crop if unit == dtype else f"{crop}.view({_spelt(dtype)})"

    def _read_code(self, dtype: np.dtype, start: int, length: int) -> str:
        """The code for one stretch of the source, as a flat array."""
        source, is_all = self._source, length == self._source.data.size
        part = "" if is_all else f", offset={start}, count={length // dtype.itemsize}"
        if source.given is None:
            return f"{source.spelling}(source, {_spelt(dtype)}{part})"
        if source.axes == tuple(sorted(source.axes)):
            flat = f"{source.spelling}.ravel()"
        elif source.axes == tuple(sorted(source.axes))[::-1]:
            flat = f'{source.spelling}.ravel(order="F")'
        else:
            flat = f"{source.spelling}.transpose{source.axes}.ravel()"
        if not is_all:
            return f"np.frombuffer({flat}, {_spelt(dtype)}{part})"
        return flat if dtype == source.given.dtype else f"{flat}.view({_spelt(dtype)})"

    def __repr__(self) -> str:
        return f"<{type_name(self._dtype)} {self._shape}: {self.code}>"


def _spelt(dtype: np.dtype) -> str:
    return f'"{dtype.str.lstrip("|")}"'


def type_name(dtype: np.dtype) -> str:
    return {"<": "little-endian ", ">": "big-endian ", "|": ""}[dtype.str[0]] + dtype.name
