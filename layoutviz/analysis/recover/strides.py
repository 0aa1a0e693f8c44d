"""What are the extents, and in which order do they lie in memory?"""

from functools import cache, partial
from itertools import permutations
from math import isqrt, prod
from typing import NamedTuple

import numpy as np

from ...core.reading import Ints
from .evidence import weigh

ENOUGH = 0.25  # the evidence that it takes to end an axis
CLEAR = 0.15  # how far the evidence must be from that, or from a rival's, to be sure
MAX_PERMUTED = 6  # With more axes than this, only row-major and column-major are tried.


class Found(NamedTuple):
    extents: Ints  # slowest first
    rivals: list[Ints]  # the next best
    is_clear: bool


def divisors(n: int) -> list[int]:
    """Those that split n in two."""
    small = [d for d in range(2, isqrt(n) + 1) if n % d == 0]
    return sorted({*small, *(n // d for d in small)})


def find_extents(values: np.ndarray) -> Found:
    """Split off the fastest axis, again and again. A run ends an axis in any case."""
    extents: Ints = ()
    rivals, is_clear, stride = [], True, 1
    for block in (values.shape[1], values.size):
        while stride < block:
            extent, rival, margin = _fastest(values, stride, block // stride)
            if rival:
                rest = (values.size // block, block // stride // rival, rival, *extents)
                rivals.append((margin, tuple(n for n in rest if n > 1)))
            extents, stride = (extent, *extents), stride * extent
            is_clear &= margin > CLEAR
    return Found(extents or (1,), [rival for _, rival in sorted(rivals)], is_clear)


def _fastest(values: np.ndarray, stride: int, count: int) -> tuple[int, int | None, float]:
    """The extent of the axis with this stride, its nearest rival, and the margin between them.

    The best place to split may be the end of a plane, so look for rows inside it in turn.
    """
    rival, margin = None, 1.0
    while scores := {n: weigh(values, stride, n, count).strength for n in divisors(count)}:
        best = max(scores, key=scores.__getitem__)
        if scores[best] < ENOUGH:
            if ENOUGH - scores[best] < margin:
                rival, margin = best, ENOUGH - scores[best] + 0.05
            break
        others = {n: score for n, score in scores.items() if n % best and best % n}
        others[count] = ENOUGH
        rival = max(others, key=others.__getitem__)
        count, margin = best, scores[best] - others[rival]
    return count, rival, margin


def find_order(values: np.ndarray, shape: Ints, usual: list[Ints]) -> Found:
    """The order of known extents in which every axis ends where the values say that one does."""
    evidence = cache(partial(weigh, values))
    extents = tuple(n for n in shape if n > 1) or (1,)
    usual = [tuple(n for n in order if n > 1) or (1,) for order in usual]
    orders = [*usual, *permutations(extents)] if len(extents) <= MAX_PERMUTED else usual

    def score(order: Ints) -> float:
        ends = [(prod(order[k + 1 :]), order[k]) for k in range(1, len(order))]
        total = sum(evidence(step, n, values.size // step).strength for step, n in ends)
        return total + 0.05 if order in usual else total

    best, *rivals = sorted(dict.fromkeys(orders), key=score, reverse=True)
    is_clear = score(best) - max([ENOUGH, *map(score, rivals[:1])]) > CLEAR
    return Found(best, rivals[:2], is_clear or len(extents) == 1)
