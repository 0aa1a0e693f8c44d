"""A reordering: transpose, reshape, transpose with flips, reshape. And its shortest spelling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import prod

import numpy as np

from ...core.strides import inverse, packed, take
from ...core.strides import runs as merged
from ...core.typed import Ints
from .steps import Step, effort, flip, reshape, transpose

PROBES = 512
Runs = tuple[tuple[int, int], ...]  # (extent, stride), slowest first; a flip has a negative stride


class Reordering:
    """Transpose `got` by `order` and flatten it. Read through `runs`, that is `expected`, flat."""

    def __init__(self, order: Ints, runs: Sequence[tuple[int, int]], got: Ints, want: Ints) -> None:
        self.order, self.runs, self.got, self.want = order, tuple(runs), got, want

    def destinations(self, index: Sequence[np.ndarray]) -> np.ndarray:
        """The flat positions in `expected` to which these elements of `got` go."""
        return positions_after(flat_positions(index, self.got, self.order), self.runs)

    @cached_property
    def effect(self) -> bytes:
        """Equal for reorderings that move the elements alike, however they are spelt."""
        return self.destinations(probes(self.got)).tobytes()

    @cached_property
    def steps(self) -> list[Step]:
        spellings = (
            self._steps(order, runs) for order in self._full_orders() for runs in self._cuts(order)
        )
        return min(spellings, key=effort)

    def _full_orders(self) -> Iterator[Ints]:
        """Size-1 axes may go anywhere: where they are, reversed, or where `want` has them."""
        yield self.order
        long = [axis for axis in self.order if self.got[axis] != 1]
        if long == sorted(long, reverse=True):
            yield tuple(reversed(range(len(self.got))))
        if sorted(self.got) == sorted(self.want):
            ones = [axis for axis in self.order if self.got[axis] == 1]
            yield tuple((ones if extent == 1 else long).pop(0) for extent in self.want)

    def _cuts(self, order: Ints) -> Iterator[Runs]:
        """Cutting the runs where the axes of either array end can save a reshape."""
        yield self.runs
        for shape, in_got in ((self.want, False), (take(self.got, order), True)):
            ends = [prod(shape[axis:]) for axis in range(len(shape))][::-1]
            cut, place = [], 1
            for extent, stride in reversed(self.runs):
                for end in ends:
                    piece, rest = divmod(end, abs(stride) if in_got else place)
                    if not rest and 1 < piece < extent and extent % piece == 0:
                        cut.append((piece, stride))
                        extent, stride, place = extent // piece, stride * piece, place * piece
                cut.append((extent, stride))
                place *= extent
            cut.reverse()
            yield tuple(cut)
            if [extent for extent, _ in cut] == [extent for extent in self.want if extent != 1]:
                yield tuple((1, 0) if extent == 1 else cut.pop(0) for extent in self.want)

    def _steps(self, order: Ints, runs: Runs) -> list[Step]:
        by_stride = sorted(
            (k for k in range(len(runs)) if runs[k][1]), key=lambda k: abs(runs[k][1])
        )
        slowest_first = [by_stride.pop() if stride else k for k, (_, stride) in enumerate(runs)]
        extents = tuple(extent for extent, _ in runs)
        flips = tuple(k for k, (_, stride) in enumerate(runs) if stride < 0)
        steps, shape = transpose(order), take(self.got, order)
        if middle := transpose(inverse(slowest_first)) + flip(flips):
            steps += reshape(shape, take(extents, slowest_first)) + middle
            shape = extents
        return steps + reshape(shape, self.want)


@lru_cache(maxsize=4)
def probes(shape: Ints) -> tuple[np.ndarray, ...]:
    """Some indices, in no pattern."""
    size = prod(shape)
    spots = np.random.default_rng(0).choice(size, min(size, PROBES), replace=False)
    return np.unravel_index(spots, shape)


def reading(order: Ints, memory: Ints, got: Ints, want: Ints, flips: Ints = ()) -> Reordering:
    """Transposed by `order`, got holds the axes of expected as `memory` lists them."""
    strides = packed(want, reversed(memory))
    signed = [-stride if axis in flips else stride for axis, stride in enumerate(strides)]
    return Reordering(order, merged(want, signed), got, want)


def flat_positions(index: Sequence[np.ndarray], shape: Ints, order: Sequence[int]) -> np.ndarray:
    """Where these elements are after ``array.transpose(order).ravel()``."""
    strides = packed(shape, reversed(order))
    return np.asarray(sum(i.astype(np.int64) * stride for i, stride in zip(index, strides)))


def positions_after(positions: np.ndarray, runs: Sequence[tuple[int, int]]) -> np.ndarray:
    """Take each run's digit out of these positions, and put the digits together in order."""
    result = np.zeros_like(positions)
    for extent, stride in runs:
        digit = positions // abs(stride)
        digit -= digit // extent * extent
        result = result * extent + (digit if stride > 0 else extent - 1 - digit)
    return result
