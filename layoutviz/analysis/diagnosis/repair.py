"""A repair: transpose, reshape, transpose with flips, reshape. And its shortest spelling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cached_property
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.reading import Ints
from ...core.strides import inverse, packed, take

Runs = tuple[tuple[int, int], ...]  # (extent, stride), slowest first; a flip has a negative stride


class Step(NamedTuple):
    verb: str  # "transpose", "reshape" or "flip"
    numbers: Ints

    def apply(self, array: np.ndarray) -> np.ndarray:
        return getattr(np, self.verb)(array, self.numbers)

    def spelt(self, torch: bool) -> str:
        numbers, axes = self.numbers, range(len(self.numbers))
        listed = ", ".join(map(str, numbers)) or "()"
        if self.verb == "flip" and not torch:
            slices = ["::-1" if axis in numbers else ":" for axis in range(max(numbers) + 1)]
            return f"[{', '.join(slices)}]"
        if self.verb != "transpose":
            return f".{self.verb}({listed})"
        if numbers == tuple(reversed(axes)) and (len(axes) == 2 or not torch):
            return ".T"
        moved = [axis for axis in axes if numbers[axis] != axis]
        if torch and len(moved) == 2:
            return f".transpose({moved[0]}, {moved[1]})"
        return f".{'permute' if torch else 'transpose'}({listed})"


class Repair:
    """Transpose `got` by `order` and flatten it. Read through `runs`, that is `expected`, flat."""

    def __init__(self, order: Ints, runs: Sequence[tuple[int, int]], got: Ints, want: Ints) -> None:
        self.order, self.runs, self.got, self.want = order, tuple(runs), got, want

    def destinations(self, index: Sequence[np.ndarray]) -> np.ndarray:
        """The flat positions in `expected` to which these elements of `got` go."""
        return positions_after(flat_positions(index, self.got, self.order), self.runs)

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
        steps, shape = _transpose(order), take(self.got, order)
        if middle := _transpose(inverse(slowest_first)) + [Step("flip", flips)] * bool(flips):
            steps += _reshape(shape, take(extents, slowest_first)) + middle
            shape = extents
        return steps + _reshape(shape, self.want)


def effort(steps: Sequence[Step]) -> tuple[int, int, int]:
    """Shorter is better, and a flip is a last resort."""
    flips = sum(step.verb == "flip" for step in steps)
    return len(steps) + flips, flips, sum(len(step.numbers) for step in steps)


def _transpose(axes: Ints) -> list[Step]:
    return [Step("transpose", axes)] * (list(axes) != sorted(axes))


def _reshape(shape: Ints, target: Ints) -> list[Step]:
    return [Step("reshape", target)] * (shape != target)


def flat_positions(index: Sequence[np.ndarray], shape: Ints, order: Sequence[int]) -> np.ndarray:
    """Where these elements are after ``array.transpose(order).ravel()``."""
    strides = packed(shape, reversed(order))
    return np.asarray(sum(i * stride for i, stride in zip(index, strides)))


def positions_after(positions: np.ndarray, runs: Sequence[tuple[int, int]]) -> np.ndarray:
    """Take each run's digit out of these positions, and put the digits together in order."""
    result = np.zeros_like(positions)
    for extent, stride in runs:
        digit = positions // abs(stride)
        digit -= digit // extent * extent
        result = result * extent + (digit if stride > 0 else extent - 1 - digit)
    return result
