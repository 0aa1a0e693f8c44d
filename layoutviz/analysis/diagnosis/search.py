"""Read the strides of a repair off the places where the landmarks landed.

Write a flat position in mixed radix, with one prime to a digit. Reshapes and transposes only
shuffle those digits, and a flip counts one backwards. So the weighted sum of one digit, over all
landmarks, is a fingerprint that finds that digit again in the other array. The search matches
digits from the fastest, and branches only where repeated values make fingerprints coincide.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import chain, islice, permutations
from math import isqrt, prod

import numpy as np

from ...core.reading import Ints
from ...core.strides import packed
from ...core.strides import runs as merged
from .landmarks import Marks, mix
from .repair import Repair, Runs, flat_positions, positions_after

MAX_ORDERS = 5040  # every first transpose, up to rank 7
MAX_FOR_ONE_ORDER = 3
FIRST_TRY = 120  # branches
# Work counts landmarks visited, with each pass costing at least OVERHEAD.
OVERHEAD, WORK_TO_FIND, WORK_TO_IMPROVE = 1500, 2 * 10**9, 4 * 10**7


class Search:
    """`repairs` are those that put every landmark right. `complete` says that none was missed
    for lack of time."""

    def __init__(self, expected: Marks, got: Marks, want: Ints, shape: Ints) -> None:
        self.size, self.weights, self.expected_weights = prod(shape), got.weights, expected.weights
        self.targets = flat_positions(expected.at, want, range(len(want)))
        small = [n for n in range(1, isqrt(self.size) + 1) if self.size % n == 0]
        self.divisors = sorted({*small, *(self.size // n for n in small)})
        self.primes: list[int] = []
        for n in self.divisors[1:]:
            self.primes += [n] * all(n % p for p in self.primes)
        self.work_left = WORK_TO_FIND
        self.target_sums = self._sums(self.targets, expected.weights)
        self.target_signature = cache(self._target_signature)
        self.repairs: list[Repair] = []
        self.got, self.shape, self.want = got, shape, want
        # Patterned values can leave many dead ends, so every order first gets a short try.
        orders = list(islice(_orders(shape), MAX_ORDERS + 1))
        unfinished = [order for order in orders[:MAX_ORDERS] if not self._try(order, FIRST_TRY)]
        for branches in (20 * FIRST_TRY, 10**9):
            unfinished = [o for o in unfinished if self.repairs or not self._try(o, branches)]
        self.complete = not unfinished and len(orders) <= MAX_ORDERS

    def _try(self, order: Ints, branches: int) -> bool:
        """Look for repairs that start with this transpose. False if it had to give up."""
        if self.work_left < 0:
            return False
        positions = flat_positions(self.got.at, self.shape, order)
        self.branches_left = branches
        found = list(islice(self._readings(positions), MAX_FOR_ONE_ORDER))
        finished = self.branches_left >= 0 and self.work_left >= 0
        if not finished:  # The commonest mistake of all deserves a direct guess.
            columns = tuple(merged(self.want, packed(self.want, range(len(self.want)))))
            found += [columns] * self._fits(positions, columns)
        for runs in found:
            self.repairs.append(Repair(order, runs, self.shape, self.want))
            self.work_left = min(self.work_left, WORK_TO_IMPROVE) - 200 * OVERHEAD
        return finished

    def _spend(self, passes: int) -> None:
        self.work_left -= passes * (len(self.weights) + OVERHEAD)

    def _sums(self, positions: np.ndarray, weights: np.ndarray) -> dict[int, int]:
        """For each divisor t, the sum of ``weight * (position // t)``, modulo 2**64."""
        if len(positions) * len(self.divisors) < 12 * self.size:
            self._spend(len(self.divisors))
            return {t: int((positions // t) @ weights) for t in self.divisors}
        # With many landmarks it is cheaper to add up the weight from each multiple of t onwards.
        onwards = np.zeros(self.size, np.int64)
        onwards[positions] = weights
        np.cumsum(onwards[::-1], out=onwards[::-1])
        self.work_left -= 6 * self.size + 2 * OVERHEAD * len(self.divisors)
        return {t: int(onwards[t::t].sum()) for t in self.divisors}

    def _target_signature(self, place: int) -> int:
        return _signature(self.targets // place, self.targets % place, self.expected_weights)

    def _fits(self, positions: np.ndarray, runs: Runs) -> bool:
        """Whether these runs cut `got` into the same pieces as `expected` has, in any order."""
        self._spend(8 * len(runs) + 16)
        place = prod(extent for extent, _ in runs)
        pieces = np.zeros_like(positions)
        if place < self.size:
            pieces = positions - sum(positions // abs(s) % n * abs(s) for n, s in runs)
        signature = _signature(pieces, positions_after(positions, runs), self.weights)
        return signature == self.target_signature(place)

    def _readings(self, positions: np.ndarray) -> Iterator[Runs]:
        sums, total = self._sums(positions, self.weights), int(self.weights.sum())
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
                yield from [runs] * self._fits(positions, runs)
                return
            options = []
            for p in (p for p in self.primes if place * p in sums):
                fingerprint = self.target_sums[place] - p * self.target_sums[place * p]
                free = [s for s in strides[p, fingerprint % 2**64] if _is_free(abs(s), p, runs)]
                options += [(p, stride, len(free) > 1) for stride in free]
            carries_on = runs[0][0] * runs[0][1] if runs else 1
            self.work_left -= 8 * OVERHEAD
            for p, stride, doubtful in sorted(
                options, key=lambda o: (o[1] != carries_on, -o[0], o[1] < 0)
            ):
                longer = tuple(merged(*zip((p, stride), *runs)))
                if longer not in seen and min(self.work_left, self.branches_left) >= 0:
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


def _orders(shape: Ints) -> Iterator[Ints]:
    """Every first transpose, the likely ones first. Size-1 axes stay where they are."""
    long = tuple(axis for axis, extent in enumerate(shape) if extent != 1)
    likely = list(dict.fromkeys([long, long[::-1]]))
    for order in chain(likely, (order for order in permutations(long) if order not in likely)):
        moved = iter(order)
        yield tuple(axis if extent == 1 else next(moved) for axis, extent in enumerate(shape))
