"""Do two indices of a layout reach the same slot?"""

from math import gcd, prod

import numpy as np
from numpy.lib.stride_tricks import as_strided

from .errors import LayoutError
from .reading import Ints

MAX_WORK = 200_000


def overlaps(shape: Ints, strides: Ints) -> bool:
    """Exact. Ordinary layouts are settled from the strides, and the rest by a bounded search."""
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
    answer = _search(axes)
    if answer is None:
        raise LayoutError(
            f"Cannot settle whether shape {shape} with strides {strides} overlaps: the axes "
            f"interleave, and the search passed its limit of {MAX_WORK:,} candidates. "
            "Ask about a smaller slice."
        )
    return answer


def _span(axes: list[tuple[int, int]]) -> int:
    return sum(stride * (extent - 1) for stride, extent in axes)


def _search(axes: list[tuple[int, int]]) -> bool | None:
    """Two colliding indices first differ on some axis: ask NumPy's solver about each in turn."""
    strides, shape = zip(*axes)
    try:
        # These views reach far past their one byte. shares_memory never reads them.
        view = as_strided(np.empty(1, np.uint8), shape, strides, writeable=False)
        for _ in axes:
            if np.shares_memory(view[:1], view[1:], max_work=MAX_WORK):  # type: ignore[arg-type]
                return True
            view = view[0, ...]
    except (np.exceptions.TooHardError, OverflowError, ValueError):
        return None
    return False
