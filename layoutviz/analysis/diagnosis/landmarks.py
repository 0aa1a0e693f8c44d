"""A few rare values, and every place that they hold in both arrays."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from ...core.strides import inverse, take

BUCKETS = 2**16
ENOUGH = 256
_CHUNK = 2**17
_ODD = np.uint64(0x9E3779B97F4A7C15)


def mix(numbers: np.ndarray) -> np.ndarray:
    """A hash of 64-bit integers."""
    mixed = (numbers.view(np.uint64) + np.uint64(1)) * _ODD
    for _ in range(2):
        mixed ^= mixed >> np.uint64(31)
        mixed *= _ODD
    return mixed.view(np.int64)


def _bits(values: np.ndarray) -> np.ndarray:
    """64 bits that are equal for equal values."""
    if values.dtype.kind == "c":
        return _bits(values.real) ^ mix(_bits(values.imag)).view(np.uint64)
    if values.dtype.kind != "f":
        return values.astype(np.uint64)
    with np.errstate(over="ignore", invalid="ignore"):
        wide = np.add(values, 0.0, dtype=np.float64, casting="unsafe")  # turns -0.0 into 0.0
    wide[wide != wide] = np.nan
    bits = wide.view(np.uint64)
    bits ^= bits >> np.uint64(32)
    return bits


class Marks(NamedTuple):
    """Where the landmarks are in one array, and a weight that stands for each one's value."""

    at: tuple[np.ndarray, ...]
    weights: np.ndarray


class _Census:
    """One array's values, hashed into buckets. It is read in the order of its memory."""

    def __init__(self, array: np.ndarray) -> None:
        self.order = sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis]))
        self.shape = take(array.shape, self.order)
        self.values = array.transpose(self.order).reshape(-1)
        self.buckets = np.empty(array.size, np.uint16)
        self.counts = np.zeros(BUCKETS, np.int64)
        for start in range(0, array.size, _CHUNK):
            bits = _bits(self.values[start : start + _CHUNK])
            bits *= _ODD
            bits >>= np.uint64(48)
            self.buckets[start : start + _CHUNK] = bits
            self.counts += np.bincount(bits.view(np.int64), minlength=BUCKETS)

    def marks(self, chosen: np.ndarray) -> Marks:
        starts = range(0, len(self.buckets), _CHUNK)
        found = [np.flatnonzero(chosen.take(self.buckets[s : s + _CHUNK])) + s for s in starts]
        at = np.concatenate(found)
        index = take(np.unravel_index(at, self.shape), inverse(self.order))
        return Marks(index, mix(_bits(self.values[at])))


class Landmarks:
    """The rarest buckets are chosen first, and more are added if those prove too few."""

    def __init__(self, expected: np.ndarray, got: np.ndarray) -> None:
        self._sides = _Census(expected), _Census(got)
        self.counts = self._sides[0].counts
        #: False proves that the two arrays hold different values.
        self.balanced = np.array_equal(self.counts, self._sides[1].counts)
        used = np.flatnonzero(self.counts)
        # The commonest bucket is wherever the others are not, so it tells nothing more.
        rarest = used[np.argsort(self.counts[used], kind="stable")][:-1]
        before = np.cumsum(self.counts[rarest]) - self.counts[rarest]
        wanted = (before < ENOUGH) & (self.counts[rarest] <= 4 * ENOUGH) | (before == 0)
        self._chosen = np.zeros(BUCKETS, bool)
        self._chosen[rarest[wanted]] = True

    def marks(self) -> tuple[Marks, Marks]:
        return self._sides[0].marks(self._chosen), self._sides[1].marks(self._chosen)

    def learn(self, wanted: np.ndarray, found: np.ndarray) -> bool:
        """Add landmarks that rule out a repair which put `found` where `wanted` belongs."""
        a, b = (_Census(values).buckets for values in (wanted, found))
        rarer = np.unique(np.where(self.counts[a] <= self.counts[b], a, b))
        new = rarer[~self._chosen[rarer]]
        new = new[np.argsort(self.counts[new], kind="stable")]
        affordable = np.cumsum(self.counts[new]) - self.counts[new] < 16 * ENOUGH
        self._chosen[new[affordable]] = True
        return len(new) > 0
