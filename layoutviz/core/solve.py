"""Addressing, backwards: which indices add up to a given address?"""

from collections.abc import Iterator, Sequence
from itertools import count
from math import gcd

from .typed import Ints


class OutOfWork(Exception):
    """The search passed its limit. In general the question is as hard as subset sum."""


def solutions(total: int, terms: Sequence[tuple[int, int]], work: int) -> Iterator[Ints]:
    """Each way to pick an index for every (extent, stride) so that Σ index·stride is `total`.

    It settles the longest stride first, and tries only indices that the rest can make up for.
    After `work` steps it raises `OutOfWork`. Here 6 is 0×3 + 3×2, and also 2×3 + 0×2:

    >>> list(solutions(6, [(3, 3), (4, 2)], work=100))
    [(0, 3), (2, 0)]
    """
    order = [k for k, (extent, _) in enumerate(terms) if extent != 1]
    order.sort(key=lambda k: -abs(terms[k][1]))
    # For each axis: the least and the most that the shorter strides can add, and their gcd.
    rests, low, high, step = {}, 0, 0, 0
    for k in reversed(order):
        rests[k] = low, high, step
        extent, stride = terms[k]
        furthest = (extent - 1) * stride
        low, high, step = low + min(furthest, 0), high + max(furthest, 0), gcd(step, stride)
    chosen, steps_taken = [0] * len(terms), count()

    def search(depth: int, left: int) -> Iterator[Ints]:
        if next(steps_taken) > work:
            raise OutOfWork
        if depth < len(order):
            k = order[depth]
            for index in _fitting(left, *terms[k], *rests[k]):
                chosen[k] = index
                yield from search(depth + 1, left - index * terms[k][1])
        elif left == 0:
            yield tuple(chosen)

    return search(0, total)


def _fitting(left: int, extent: int, stride: int, low: int, high: int, step: int) -> range:
    """The indices on one axis after which the other axes can still make up the rest of `left`.

    Those axes can add only a multiple of `step`, between `low` and `high`. Of 11, indices 1 and 3
    of stride 3 leave the even numbers 8 and 2:

    >>> list(_fitting(11, extent=9, stride=3, low=0, high=8, step=2))
    [1, 3]
    """
    if stride == 0:
        return range(extent if low <= left <= high else 0)
    if stride < 0:
        left, stride, low, high = -left, -stride, -high, -low
    common = gcd(stride, step)
    if left % common:
        return range(0)
    first, last = max(0, -((high - left) // stride)), min(extent - 1, (left - low) // stride)
    period = step // common or 1
    one_that_fits = left // common * pow(stride // common, -1, period)
    return range(first + (one_that_fits - first) % period, last + 1, period)
