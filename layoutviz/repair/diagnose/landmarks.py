"""A few rare values, and every place that they hold in both arrays."""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...core.strides import inverse, take
from ...core.typed import Ints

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


WEIGHTS = mix(np.arange(BUCKETS, dtype=np.int64))  # one for each bucket, as good as random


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

    shape: Ints
    at: tuple[np.ndarray, ...]
    weights: np.ndarray

    def flipped(self, axes: Ints) -> Marks:
        at = (self.shape[a] - 1 - i if a in axes else i for a, i in enumerate(self.at))
        return self._replace(at=tuple(at))

    def only(self, weights: np.ndarray) -> Marks:
        kept = np.isin(self.weights, weights)
        return Marks(self.shape, tuple(i[kept] for i in self.at), self.weights[kept])


class Census:
    """One array's values, hashed into buckets. It is read in the order of its memory."""

    def __init__(self, array: np.ndarray) -> None:
        order = sorted(range(array.ndim), key=lambda axis: -abs(array.strides[axis]))
        self._shape, self._back = take(array.shape, order), inverse(order)
        self._values = array.transpose(order).reshape(-1)
        self._flat = np.empty(array.size, np.uint16)
        self.buckets = self._flat.reshape(self._shape).transpose(self._back)
        self.counts = np.zeros(BUCKETS, np.int64)
        for start in range(0, array.size, _CHUNK):
            bits = _bits(self._values[start : start + _CHUNK])
            bits *= _ODD
            bits >>= np.uint64(48)
            self._flat[start : start + _CHUNK] = bits
            self.counts += np.bincount(bits.astype(np.intp), minlength=BUCKETS)

    def marks(self, chosen: np.ndarray) -> Marks:
        starts = range(0, len(self._flat), _CHUNK)
        found = [np.flatnonzero(chosen.take(self._flat[s : s + _CHUNK])) + s for s in starts]
        at = np.concatenate(found)
        index = take(np.unravel_index(at, self._shape), self._back)
        return Marks(self.buckets.shape, index, mix(_bits(self._values[at])))


class Landmarks:
    """The rarest buckets are chosen first, and more are added if those prove too few.

    A value that one array holds more often than the other has been changed somewhere, or is in
    the padding, so it is no landmark.
    """

    def __init__(self, expected: np.ndarray, got: np.ndarray) -> None:
        self.expected, self.got = Census(expected), Census(got)
        self.counts = self.expected.counts
        self._agree = self.counts == self.got.counts
        self.are_balanced = bool(self._agree.all())  # False proves that the values differ.
        self.are_alike = np.maximum(self.counts - self.got.counts, 0).sum() <= max(
            expected.size / 8, 1
        )
        usable = self._agree & (self.counts > 0) & self.are_alike
        usable[self.counts.argmax()] = False  # It is wherever the others are not.
        self._chosen = np.zeros(BUCKETS, bool)
        self._choose(np.flatnonzero(usable), ENOUGH, 4 * ENOUGH)

    @property
    def are_all_held(self) -> bool:
        """Whether got seems to hold every expected value exactly, with or without padding."""
        is_covered = (self.got.counts >= self.counts).all()  # Any far larger array may be.
        return bool(is_covered and self._agree[self.counts > 0].mean() > 0.5)

    def _choose(self, buckets: np.ndarray, enough: int, largest: float = np.inf) -> None:
        rarest = buckets[np.argsort(self.counts[buckets], kind="stable")]
        before = np.cumsum(self.counts[rarest]) - self.counts[rarest]
        wanted = (before < enough) & (self.counts[rarest] <= largest) | (before == 0)
        self._chosen[rarest[wanted]] = True
        ours, theirs = self.expected.marks(self._chosen), self.got.marks(self._chosen)
        if not self.are_balanced:  # A bucket may have lost one value and gained another.
            tallies = (zip(*np.unique(m.weights, return_counts=True)) for m in (ours, theirs))
            common = np.array([weight for weight, _ in set(next(tallies)) & set(next(tallies))])
            self.are_alike &= 4 * np.isin(ours.weights, theirs.weights).sum() >= len(ours.weights)
            ours, theirs = ours.only(common), theirs.only(common)
        self.marks = {"expected": ours, "got": theirs}

    def learn(self, wanted: np.ndarray, found: np.ndarray) -> bool:
        """Add landmarks that rule out a repair which put `found` where `wanted` belongs."""
        a, b = Census(wanted).buckets, Census(found).buckets
        rarer = np.unique(np.where(self.counts[a] <= self.counts[b], a, b))
        new = rarer[self._agree[rarer] & ~self._chosen[rarer]]
        if len(new):
            self._choose(new, 16 * ENOUGH)
        return len(new) > 0

    @cached_property
    def weights(self) -> dict[str, np.ndarray]:
        """Each array, with a random weight in place of every value that could be a landmark."""
        table = np.where(self._agree, WEIGHTS, 0).astype(np.int32)
        return {"expected": table[self.expected.buckets], "got": table[self.got.buckets]}
