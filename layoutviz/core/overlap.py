"""Do two indices of a layout reach the same slot?"""

from contextlib import suppress
from math import gcd, prod

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .errors import LayoutError
from .solve import OutOfWork, solutions
from .typed import Ints

MAX_WORK = 200_000  # candidates that NumPy's solver may try, so that a refusal comes quickly
MAX_PYTHON_WORK = MAX_WORK // 10  # for our own search, whose steps are slower


def overlaps(shape: Ints, strides: Ints) -> bool:
    """Whether two indices share a slot. The answer is exact, or past a limit it is refused.

    Ordinary layouts are settled from the strides, and the rest by a search. With strides (2, 3),
    three steps down equal two steps right, so it takes 4 rows and 3 columns to collide:

    >>> overlaps((3, 3), (2, 3)), overlaps((4, 3), (2, 3))
    (False, True)
    """
    if 0 in shape:
        return False
    axes = sorted((abs(stride), extent) for extent, stride in zip(shape, strides) if extent > 1)
    if any(stride == 0 for stride, _ in axes):
        return True
    # An axis that steps over all the faster ones together takes part in no collision.
    while axes and axes[-1][0] > _span(axes[:-1]):
        axes.pop()
    if not axes:
        return False
    slots = _span(axes) // gcd(*(stride for stride, _ in axes)) + 1
    if prod(extent for _, extent in axes) > slots:
        return True
    with suppress(np.exceptions.TooHardError, OverflowError, ValueError):
        return _numpy_finds_overlap(axes)
    try:  # NumPy's solver is quicker, but its sums must fit a pointer: 32 bits, in a browser.
        return any(_collides(axes[k], axes[:k]) for k in range(1, len(axes)))
    except OutOfWork:
        raise LayoutError(
            f"Cannot settle whether shape {shape} with strides {strides} overlaps: the axes "
            f"interleave, and the search passed its limit of {MAX_WORK:,} candidates. "
            "Ask about a smaller slice."
        ) from None


def _span(axes: list[tuple[int, int]]) -> int:
    """The distance from the lowest address to the highest, for these (stride, extent) pairs."""
    return sum(stride * (extent - 1) for stride, extent in axes)


def _numpy_finds_overlap(axes: list[tuple[int, int]]) -> bool:
    """Whether these (stride, extent) pairs overlap, by NumPy's solver.

    Two colliding indices first differ on some axis, so it asks about each axis in turn.
    """
    if _span(axes) > np.iinfo(np.intp).max // 2:
        raise OverflowError
    strides, shape = zip(*axes)
    # These views reach far past their one byte. shares_memory never reads them.
    view = as_strided(np.empty(1, np.uint8), shape, strides, writeable=False)
    for _ in axes:
        if np.shares_memory(view[:1], view[1:], max_work=MAX_WORK):  # type: ignore[arg-type]
            return True
        view = view[0, ...]
    return False


def _collides(axis: tuple[int, int], faster: list[tuple[int, int]]) -> bool:
    """Whether steps along the faster axes, forwards or back, can undo some steps along `axis`."""
    stride, extent = axis
    # The search counts from 0, so count from one step on `axis`, and from furthest back elsewhere.
    terms = [(extent - 1, stride), *((2 * n - 1, s) for s, n in faster)]
    return next(solutions(_span(faster) - stride, terms, MAX_PYTHON_WORK), None) is not None
