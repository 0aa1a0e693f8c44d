"""One way to read the bytes: as an array, and as the line of NumPy that gives the same."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ...core.typed import Ints
from .element import Element
from .layout import ByteLayout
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
    def layout(self) -> ByteLayout:
        view = self._view()
        element = Element(self._dtype)
        return ByteLayout(self._source, element, self._runs.start, view.shape, view.strides)

    @property
    def code(self) -> str:
        if np.may_share_memory(self._view(), self._source.data):
            return self.layout.code
        rows = replace(self, _extents=self._values().shape, _axes=(0, 1)).code
        return f"{rows}.reshape({self._extents}).transpose({self._axes})"

    def _is_as_given(self) -> bool:
        return self.layout.is_as_given

    def __repr__(self) -> str:
        return f"<{type_name(self._dtype)} {self._shape}: {self.code}>"


def type_name(dtype: np.dtype) -> str:
    return {"<": "little-endian ", ">": "big-endian ", "|": ""}[dtype.str[0]] + dtype.name
