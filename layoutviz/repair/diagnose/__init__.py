"""`diagnose`: what turned the array that was expected into the one that arrived?

The idea. Transposes and reshapes only shuffle the digits of an element's position, so a few rare
values, followed from one array to the other, give the whole reordering away. Any other mistake is
peeled off first, by a *kind* of repair: a function that takes a `Pair` of arrays and yields pairs
that are one step closer. A kind only proposes. Nothing is offered until it is checked on every
value.

In order:

1. revalue.py makes the values agree (byte order, a scale), and values.py says when they do.
2. crops.py makes the sizes agree (a pitch, a halo, markers, padded blocks).
3. slices.py puts the slices along an axis in order (rolls, blocks, channels, flips).
4. landmarks.py picks the rare values, digits.py reads a reordering off them, and reordering.py
   spells it. verify.py checks it.
5. causes.py names the mistake, report.py writes the answer, and picture.py draws it.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, tee
from typing import Any

import numpy as np

from ...core.arrays import require_array, unlabelled
from ...core.errors import LayoutError, quoted
from . import crops, report, revalue, slices
from .pair import Given, Pair
from .report import Diagnosis
from .verify import Repair, repairs_of

__all__ = ["Diagnosis", "assert_matches", "diagnose"]

MAX_CROPS, MAX_CROPS_WITH_MORE = 24, 2  # of one kind; and how many of those also get slices moved


def diagnose(
    expected: Any, got: Any, *, rtol: float | None = None, atol: float | None = None
) -> Diagnosis:
    """Find the simplest repair that turns `got` into `expected`, and name the mistake.

    It looks for transposes, reshapes and flips, together with a crop, a roll, blocks or channels
    in another order, swapped bytes and a scale. Each array may be from NumPy, torch, xarray or
    pandas. Rounding to float32, float16 or bfloat16 is forgiven, and the report then says so.
    Set `rtol` and `atol`, as for ``np.isclose``, if the arrays come from different calculations.

    >>> import numpy as np
    >>> expected = np.arange(12).reshape(3, 4)
    >>> lv.diagnose(expected, expected.ravel().reshape(3, 4, order="F")).code
    'got.T.reshape(3, 4)'
    >>> lv.diagnose(expected, np.pad(expected.T, 1)).code
    'got[1:-1, 1:-1].T'
    """
    return _diagnosis(_given(expected, got, rtol, atol))


def assert_matches(
    expected: Any, got: Any, *, rtol: float | None = None, atol: float | None = None
) -> None:
    """Raise an AssertionError that holds the diagnosis, unless the shapes and the values agree."""
    __tracebackhide__ = True  # pytest then points at the caller's line.
    given = _given(expected, got, rtol, atol)
    with np.errstate(all="ignore"):
        if not given.matches:
            raise AssertionError(str(_diagnosis(given)))


def _given(expected: Any, got: Any, rtol: float | None, atol: float | None) -> Given:
    require_array(unlabelled(expected), "diagnose")
    require_array(unlabelled(got), "diagnose")
    if isinstance(got, np.matrix):
        raise LayoutError("got is an np.matrix, which keeps rank 2. Pass np.asarray(got).")
    for name, value in (("rtol", rtol), ("atol", atol)):
        if value is not None and not (isinstance(value, int | float | np.number) and value >= 0):
            raise LayoutError(f"{name}={quoted(value)} must be a number, 0 or more, such as 1e-5.")
    return Given.of(expected, got, rtol, atol)


def _diagnosis(given: Given) -> Diagnosis:
    with np.errstate(all="ignore"):  # Misread bytes hold signalling NaNs and huge exponents.
        if not 0 < given.expected.size <= given.got.size:
            return replace(report.of_sizes(given), matches=given.matches)
        return replace(report.of_search(given, *_search(given)), matches=given.matches)


def _search(given: Given) -> tuple[list[Repair], bool]:
    """The repairs that fit all or nearly all values, the best first; and if the values agree."""
    repairs: list[Repair] = []
    has_same_values = False
    for revalued in revalue.pairs(given):
        for pair in _peeled(revalued):
            repairs = sorted(repairs + repairs_of(pair), key=Repair.merit)
            if given.budget.left < 0 or repairs and repairs[0].is_exact and repairs[0].is_plain:
                break
        if repairs and repairs[0].is_exact:
            break
        has_same_values |= not revalued.before and revalued.has_same_values()
    return repairs, has_same_values


def _peeled(pair: Pair) -> Iterator[Pair]:
    """Pairs of equal size that a reordering may finish, those with fewer steps first."""
    for kind in crops.kinds_for(pair):
        sized, again = tee(islice(kind(pair), MAX_CROPS))
        yield from sized
        for cropped in islice(again, MAX_CROPS_WITH_MORE):
            yield from slices.pairs(cropped)
