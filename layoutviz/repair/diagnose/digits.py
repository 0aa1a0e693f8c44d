"""Read the strides of a reordering off the places where the landmarks landed.

Write a flat position in mixed radix, with one prime to a digit. Reshapes and transposes only
shuffle those digits, and a flip counts one backwards. So the weighted sum of one digit, over all
landmarks, is a fingerprint that finds that digit again in the other array. The search matches
digits from the fastest, and branches only where repeated values make fingerprints coincide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain, islice, permutations
from math import isqrt, prod

import numpy as np

from ...core.strides import runs as merged
from ...core.typed import Ints
from .landmarks import Marks, mix
from .reordering import Reordering, Runs, flat_positions, positions_after

MAX_ORDERS = 5040  # every first transpose, up to rank 7
MAX_FOR_ONE_ORDER = 3
FIRST_TRY = 120  # branches
# Work counts landmarks visited, with each pass costing at least OVERHEAD.
OVERHEAD, WORK_TO_FIND, WORK_TO_IMPROVE = 1500, 2 * 10**9, 4 * 10**7


@dataclass
class Budget:
    """The work that one call of `diagnose` may still do. A unit takes about a nanosecond."""

    left: int
    was_enough: bool = True


@lru_cache(maxsize=256)
def divisors(size: int) -> Ints:
    small = [n for n in range(1, isqrt(size) + 1) if size % n == 0]
    return tuple(sorted({*small, *(size // n for n in small)}))


class Search:
    """`found` holds reorderings that put every landmark right. `is_complete` says that none was
    missed for lack of time."""

    def __init__(self, marks: dict[str, Marks], budget: Budget, work: int) -> None:
        expected, got = marks["expected"], marks["got"]
        self.expected, self.got, self.size = expected, got, prod(got.shape)
        self.divisors = divisors(self.size)
        self.primes = [n for n in self.divisors if len(divisors(n)) == 2]
        self.budget, self.stop_at = budget, max(budget.left - work, 0)
        self.targets = flat_positions(expected.at, expected.shape, range(len(expected.shape)))
        self.target_signature = cache(self._target_signature)
        self.found: list[Reordering] = []
        # Patterned values can leave many dead ends, so every order first gets a short try.
        orders = list(islice(first_transposes(got.shape), MAX_ORDERS + 1))
        unfinished = [order for order in orders[:MAX_ORDERS] if not self._try(order, FIRST_TRY)]
        for branches in (20 * FIRST_TRY, 10**9):
            unfinished = [o for o in unfinished if self.found or not self._try(o, branches)]
        self.is_complete = not unfinished and len(orders) <= MAX_ORDERS

    @cached_property
    def target_sums(self) -> dict[int, int]:
        return self._sums(self.targets, self.expected.weights)

    def _may_go_on(self) -> bool:
        return self.branches_left >= 0 and self.budget.left >= self.stop_at

    def _try(self, order: Ints, branches: int) -> bool:
        """Look for reorderings that start with this transpose. False if it had to give up."""
        self.branches_left = branches
        if not self._may_go_on():
            return False
        positions = flat_positions(self.got.at, self.got.shape, order)
        for runs in list(islice(self._readings(positions), MAX_FOR_ONE_ORDER)):
            self.found.append(Reordering(order, runs, self.got.shape, self.expected.shape))
            self.stop_at = max(self.stop_at, self.budget.left - WORK_TO_IMPROVE) + 200 * OVERHEAD
        return self._may_go_on()

    def _spend(self, passes: int) -> None:
        self.budget.left -= passes * (len(self.got.weights) + OVERHEAD)

    def _sums(self, positions: np.ndarray, weights: np.ndarray) -> dict[int, int]:
        """For each divisor t, the sum of ``weight * (position // t)``, modulo 2**64."""
        if len(positions) * len(self.divisors) < 12 * self.size:
            self._spend(len(self.divisors))
            return {t: int((positions // t) @ weights) for t in self.divisors}
        # With many landmarks it is cheaper to add up the weight from each multiple of t onwards.
        onwards = np.zeros(self.size, np.int64)
        onwards[positions] = weights
        np.cumsum(onwards[::-1], out=onwards[::-1])
        self.budget.left -= 6 * self.size + 2 * OVERHEAD * len(self.divisors)
        return {t: int(onwards[t::t].sum()) for t in self.divisors}

    def _target_signature(self, place: int) -> int:
        return _signature(self.targets // place, self.targets % place, self.expected.weights)

    def _fits(self, positions: np.ndarray, runs: Runs) -> bool:
        """Whether these runs cut `got` into the same pieces as `expected` has, in any order."""
        self._spend(8 * len(runs) + 16)
        place = prod(extent for extent, _ in runs)
        pieces = np.zeros_like(positions)
        if place < self.size:
            pieces = positions - sum(positions // abs(s) % n * abs(s) for n, s in runs)
        signature = _signature(pieces, positions_after(positions, runs), self.got.weights)
        return signature == self.target_signature(place)

    def _readings(self, positions: np.ndarray) -> Iterator[Runs]:
        sums, total = self._sums(positions, self.got.weights), int(self.got.weights.sum())
        strides: dict[tuple[int, int], list[int]] = defaultdict(list)
        for p in self.primes:
            for stride in self.divisors:
                if stride * p in sums:
                    forwards = sums[stride] - p * sums[stride * p]
                    strides[p, forwards % 2**64].append(stride)
                    strides[p, ((p - 1) * total - forwards) % 2**64].append(-stride)
        seen: set[Runs] = set()

        def extend(runs: Runs, place: int) -> Iterator[Runs]:
            if place == self.size:
                if self._fits(positions, runs):
                    yield runs
                return
            options = []
            for p in (p for p in self.primes if place * p in sums):
                fingerprint = self.target_sums[place] - p * self.target_sums[place * p]
                free = [s for s in strides[p, fingerprint % 2**64] if _is_free(abs(s), p, runs)]
                options += [(p, stride, len(free) > 1) for stride in free]
            carries_on = runs[0][0] * runs[0][1] if runs else 1
            self.budget.left -= 8 * OVERHEAD
            for p, stride, doubtful in sorted(
                options, key=lambda o: (o[1] != carries_on, -o[0], o[1] < 0)
            ):
                longer = tuple(merged(*zip((p, stride), *runs)))
                if longer not in seen and self._may_go_on():
                    self.branches_left -= 1
                    seen.add(longer)
                    if not doubtful or self._fits(positions, longer):
                        yield from extend(longer, place * p)

        return extend((), 1)


def _signature(pieces: np.ndarray, within: np.ndarray, weights: np.ndarray) -> int:
    """A hash of what each piece holds and where, which ignores the order of the pieces."""
    hashes = mix(within + weights)
    if not pieces.any():
        return int(mix(hashes.sum(keepdims=True)).sum())
    order = np.argsort(pieces)
    starts = np.flatnonzero(np.diff(pieces[order], prepend=-1))
    return int(mix(np.add.reduceat(hashes[order], starts)).sum())


def _is_free(stride: int, extent: int, runs: Runs) -> bool:
    """Whether this digit lies wholly below or wholly above each that is already taken."""
    return all(abs(s) % (stride * extent) == 0 or stride % (abs(s) * n) == 0 for n, s in runs)


def first_transposes(shape: Ints) -> Iterator[Ints]:
    """Every first transpose, the likely ones first. Size-1 axes stay where they are."""
    long = tuple(axis for axis, extent in enumerate(shape) if extent != 1)
    likely = list(dict.fromkeys([long, long[::-1]]))
    for order in chain(likely, (order for order in permutations(long) if order not in likely)):
        moved = iter(order)
        yield tuple(axis if extent == 1 else next(moved) for axis, extent in enumerate(shape))
