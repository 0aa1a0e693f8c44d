"""What are the extents, and in which order do they lie in memory?"""

from functools import cache, partial
from itertools import permutations
from math import isqrt, prod
from typing import NamedTuple

import numpy as np

from ...core.typed import Ints
from .evidence import roughness, weigh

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
    while evidence := {n: weigh(values, stride, n, count) for n in divisors(count)}:
        scores = {n: each.strength for n, each in evidence.items()}
        best = max(scores, key=scores.__getitem__)
        if scores[best] < ENOUGH:
            if scores[best] > ENOUGH / 2:
                rival, margin = best, 0.0
            break
        others = {n: score for n, score in scores.items() if n % best and best % n}
        rival = max(others, key=others.__getitem__, default=count)
        lead = scores[best] - max(others.get(rival, 0), ENOUGH)
        # Sound can be aligned with itself by chance, so alignment alone is never clear.
        margin = min(lead, evidence[best].echo + evidence[best].seam)
        count = best
    return count, rival, margin


def find_order(values: np.ndarray, shape: Ints, usual: Ints, seen: Ints) -> Found:
    """The order of known extents in which each axis ends where the values say that one does.

    `usual` is the order of axes to expect, and `seen` is what `find_extents` made of the values.
    """
    evidence, rough = cache(partial(weigh, values)), cache(partial(roughness, values))
    extents = tuple(shape[axis] for axis in usual if shape[axis] > 1) or (1,)
    priors = {extents[::-1]: 0.05, extents: 0.1}
    orders = [*priors, *permutations(extents)] if len(extents) <= MAX_PERMUTED else [*priors]

    def strengths(order: Ints) -> list[float]:
        axes = list(zip(_strides(order), order))[1:]
        return [evidence(stride, n, values.size // stride).strength for stride, n in axes]

    def score(order: Ints) -> float:
        shared = len(set(_strides(order)) & set(_strides(seen)))
        # A short fast axis would show plainly if it were there, so that one needs evidence.
        prior = priors.get(order, 0) - (0.2 if order[-1] <= 4 else 0)
        smoothness = -sum(map(rough, _strides(order))) / 3 if len(order) > 2 else 0
        return sum(strengths(order)) + shared + prior + smoothness

    best, *rivals = sorted(dict.fromkeys(orders), key=score, reverse=True)
    is_shown = min(strengths(best), default=1) > ENOUGH
    is_ahead = all(score(best) - score(rival) > 2 * CLEAR for rival in rivals[:1])
    return Found(best, rivals[:2], is_shown and is_ahead)


def _strides(extents: Ints) -> list[int]:
    return [prod(extents[k + 1 :]) for k in range(len(extents))]


def axes_for(shape: Ints, extents: Ints, likely: Ints) -> tuple[Ints, Ints]:
    """The extents with the shape's 1s put back, and the axes that turn them into the shape.

    Axes of equal length could go either way. They keep the order of `likely`, slowest first.
    """
    rows = tuple(range(len(shape)))
    long = [n for n in extents if n > 1]
    for order in (likely, rows, rows[::-1]):
        if [shape[axis] for axis in order if shape[axis] > 1] == long:
            break
    else:
        left = list(likely)
        order = tuple(left.pop([shape[axis] for axis in left].index(n)) for n in long)
        order = (*left, *order)
    return tuple(shape[axis] for axis in order), tuple(map(order.index, rows))
