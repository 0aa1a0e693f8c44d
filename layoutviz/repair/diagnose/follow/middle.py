"""Describe where the values went as two reorderings, with an unknown array in the middle.

Both arrays are then a reordering of the middle one, so each has a stride for every digit of a
position in it. The search walks along the middle from its first element. Whenever it has passed
all that one array's digits cover, it gives that array one more digit: any that leads to the same
values as the other array's digits do.
"""

from __future__ import annotations

from collections.abc import Iterator
from math import prod

import numpy as np

from ...sizes import divisors
from ..budget import Budget
from ..given import Side
from ..values import Tolerance
from .digits import prime_factors
from .reordering import Digits, fewest, is_free

PROBES = 24  # for each new digit, and as many again from the far end

Middle = dict[Side, Digits]  #: Read through its digits, either flat array is the middle one.


class MiddleSearch:
    """The search, on two flat arrays of one size.

    Here 12 values were split as (3, 4) for one array and as (2, 6) for the other:

    >>> from layoutviz.repair.diagnose.budget import WORK
    >>> x = np.arange(12)
    >>> flat = {Side.EXPECTED: x.reshape(3, 4).T.ravel(), Side.GOT: x.reshape(2, 6).T.ravel()}
    >>> list(next(MiddleSearch(flat, Tolerance(), Budget(WORK)).middles()).values())
    [((3, 1), (4, 3)), ((2, 1), (6, 2))]
    """

    def __init__(self, flat: dict[Side, np.ndarray], tolerance: Tolerance, budget: Budget) -> None:
        self._flat, self._tolerance, self._budget = flat, tolerance, budget
        self._size = flat[Side.GOT].size
        self._primes = prime_factors(self._size)
        self._seen: set[tuple[Digits, ...]] = set()
        self._rng = np.random.default_rng(0)

    def middles(self) -> Iterator[Middle]:
        """The middles that fit every probe."""
        return self._extended(dict.fromkeys(Side, ()), gap=0)

    def _extended(self, middle: Middle, gap: int) -> Iterator[Middle]:
        """Every way to finish this middle.

        Where both sides cover the same, a stretch of the middle is complete. Such stretches could
        come in any order, so each must fill the `gap`: expected's least stride that was not taken.
        """
        behind = min(Side, key=lambda side: covered(middle[side]))
        if covered(middle[behind]) == self._size:
            yield middle
            return
        if covered(middle[behind]) == covered(middle[behind.other]):
            taken = tuple(fewest(sorted(middle[side], key=lambda d: -d[1])) for side in Side)
            if _least_free_stride(middle[Side.EXPECTED]) == gap or taken in self._seen:
                return
            gap = _least_free_stride(middle[Side.EXPECTED])
            self._seen.add(taken)
        for digit in self._next_digits(middle, behind):
            if self._budget.allows_more():
                longer = middle | {behind: fewest([digit, *middle[behind]])}
                yield from self._extended(longer, gap)

    def _next_digits(self, middle: Middle, side: Side) -> list[tuple[int, int]]:
        """The digits that this side may take next. One that carries on from the last is first."""
        digits, known = middle[side], covered(middle[side])
        ahead, strides = covered(middle[side.other]), list(divisors(self._size)[:-1])
        if ahead > known:
            strides = self._fitting(middle, side, strides, np.array([known]))
        options = []
        for prime in (prime for prime in self._primes if self._size // known % prime == 0):
            free = [
                s for s in strides if self._size % (s * prime) == 0 and is_free(prime, s, digits)
            ]
            if free and ahead > known:
                stop = min(known * prime, ahead)
                places = np.append(self._rng.integers(known, stop, PROBES), stop - 1)
                free = self._fitting(middle, side, free, places)
            options += [(prime, stride) for stride in free]
        carries_on = prod(digits[0]) if digits else 1
        return sorted(options, key=lambda digit: (digit[1] != carries_on, digit[1], -digit[0]))

    def _fitting(
        self, middle: Middle, side: Side, strides: list[int], places: np.ndarray
    ) -> list[int]:
        """Those strides for a new digit that give the other side's values at these places."""
        self._budget.spend(0, calls=100)
        theirs = _positions(places, middle[side.other])
        digit = places // covered(middle[side])
        ours = _positions(places, middle[side]) + np.outer(strides, digit)
        fits = np.ones(len(strides), bool)
        for way in (1, -1):  # A reordering treats the array read backwards in the same way.
            values = {side: self._flat[side][::way][ours.clip(max=self._size - 1)]}
            values[side.other] = self._flat[side.other][::way][theirs]
            fits &= self._tolerance.same(values[Side.GOT], values[Side.EXPECTED]).all(axis=1)
        return [stride for stride, is_fit in zip(strides, fits) if is_fit]


def _least_free_stride(digits: Digits) -> int:
    """The stride of the fastest digit of a flat position that is not among these."""
    least = 1
    for extent, stride in sorted(digits, key=lambda digit: digit[1]):
        if stride == least:
            least *= extent
    return least


def covered(digits: Digits) -> int:
    """How many elements of the middle array these digits reach."""
    return prod(extent for extent, _ in digits)


def _positions(places: np.ndarray, digits: Digits) -> np.ndarray:
    """Where these elements of the middle array lie in the array that has these digits."""
    positions = np.zeros_like(places)
    for extent, stride in reversed(digits):
        places, digit = np.divmod(places, extent)
        positions += digit * stride
    return positions
