"""Where the values lie among the bytes."""

from typing import NamedTuple

import numpy as np


class Runs(NamedTuple):
    """Evenly spaced runs of bytes, such as records or padded rows. A bare array is one run."""

    start: int
    length: int
    number: int = 1
    gap: int = 0  # between one run and the next

    @property
    def pitch(self) -> int:
        return self.length + self.gap

    @property
    def end(self) -> int:
        return self.start + self.number * self.pitch - self.gap

    def view(self, data: np.ndarray, dtype: np.dtype) -> np.ndarray:
        """One row for each run. Nothing is read until it is indexed."""
        shape = (self.number, self.length // dtype.itemsize)
        return np.ndarray(shape, dtype, data, self.start, (self.pitch, dtype.itemsize))

    def part(self, start: int, stop: int) -> "Runs":
        """These bytes of each run."""
        gap = self.pitch - (stop - start) if self.number > 1 else 0
        return Runs(self.start + start, stop - start, self.number, gap)

    def aligned(self, itemsize: int) -> "Runs":
        """Without the odd bytes at the front, which can only be a header."""
        return self.part(self.length % itemsize, self.length)

    def rows(self, pitch: int, gap: int) -> "Runs":
        """One run, cut into padded rows."""
        return Runs(self.start, pitch - gap, self.length // pitch, gap)
