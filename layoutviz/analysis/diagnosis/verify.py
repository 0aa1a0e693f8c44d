"""Try the repairs that the landmarks allow on every value, and learn from those that fail."""

from collections.abc import Callable
from functools import lru_cache, reduce
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.reading import Ints
from .landmarks import Landmarks
from .repair import Repair, effort
from .search import Search
from .values import Pair, Tolerance

MAX_FAILURES = 16
PROBES = 512


class Outcome(NamedTuple):
    repairs: list[Repair]  # verified, and each moving the elements differently; the shortest first
    complete: bool


@lru_cache(maxsize=4)
def _probes(shape: Ints) -> tuple[np.ndarray, ...]:
    size = prod(shape)
    spots = (
        np.arange(size) if size <= PROBES else np.random.default_rng(0).integers(size, size=PROBES)
    )
    return np.unravel_index(spots, shape)


def effect(repair: Repair) -> bytes:
    """Equal for repairs that move the elements alike, however they are spelt."""
    return repair.destinations(_probes(repair.got)).tobytes()


def verified_repairs(
    pair: Pair, tolerance: Tolerance, label: Callable[[np.ndarray], np.ndarray] = np.asarray
) -> Outcome | None:
    """Up to two repairs, or None if the values differ. Values that match must share a `label`."""
    landmarks = Landmarks(label(pair.expected), label(pair.got))
    if not landmarks.balanced:
        return None
    good: dict[bytes, Repair] = {}
    bad: set[bytes] = set()
    while True:
        search = Search(*landmarks.marks(), pair.expected.shape, pair.got.shape)
        learnt = False
        for repair in sorted(search.repairs, key=lambda repair: effort(repair.steps)):
            moves = effect(repair)
            if moves in good or moves in bad:
                continue
            result = reduce(lambda array, step: step.apply(array), repair.steps, pair.got)
            wrong = tolerance.differ(result, pair.expected)
            if len(wrong):
                bad.add(moves)
                some = np.unravel_index(wrong[:: len(wrong) // PROBES + 1], result.shape)
                learnt = landmarks.learn(label(pair.expected[some]), label(result[some]))
            else:
                good[moves] = repair
            if learnt or len(good) == 2 or len(bad) == MAX_FAILURES:
                break
        if not learnt or len(bad) == MAX_FAILURES:
            repairs = sorted(good.values(), key=lambda repair: effort(repair.steps))
            return Outcome(repairs, search.complete and len(bad) < MAX_FAILURES)
