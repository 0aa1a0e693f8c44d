"""What the user gave, and the pair of arrays that is left once some steps are known."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...core.arrays import coordinates, dimension_names, dtype_of, library_of, to_numpy, unlabelled
from .digits import Budget
from .landmarks import Landmarks
from .steps import Step, run
from .values import EPS, Tolerance, is_whole, noise, ranks, rounded, underflowed

WORK, WORK_FOR_A_VALUE = 22 * 10**8, 220
Names = tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Given:
    expected: np.ndarray
    got: np.ndarray
    source: Any  # got, as it came
    dtypes: list[str]  # of expected and got, as their own libraries name them
    names: tuple[Names, Names]
    coordinates: tuple[list[Any], list[Any]]
    asked: Tolerance | None
    budget: Budget

    @classmethod
    def of(cls, expected: Any, got: Any, rtol: float | None, atol: float | None) -> Given:
        asked = None if rtol is None and atol is None else Tolerance(rtol or 0.0, atol or 0.0)
        e, g = unlabelled(expected), unlabelled(got)
        dtypes = [dtype_of(x) if library_of(x) == "torch" else x.dtype.name for x in (e, g)]
        names = dimension_names(expected), dimension_names(got)
        e, g = _values(e), _values(g)
        budget = Budget(max(WORK, WORK_FOR_A_VALUE * g.size))
        return cls(
            e, g, got, dtypes, names, (coordinates(expected), coordinates(got)), asked, budget
        )

    @cached_property
    def matches(self) -> bool:
        """Whether the shapes are equal, and the values agree as they stand."""
        if self.expected.shape != self.got.shape:
            return False
        e, g = np.atleast_1d(self.expected, self.got)
        if not self.is_numeric:
            return np.array_equal(*ranks(e, g))
        if self.asked is not None or {e.dtype.kind, g.dtype.kind} <= set("biu"):
            return not len((self.asked or Tolerance()).differ(g, e))
        names = [name.replace("complex64", "float32") for name in self.dtypes]
        precision = max((n for n in names if n in EPS), key=EPS.__getitem__, default="float64")
        if underflowed(e, precision) or underflowed(g, precision):
            return False
        e, g = rounded(e, precision), rounded(g, precision)
        tolerance = Tolerance() if is_whole(e) and is_whole(g) else noise(e, precision, False)
        return not len(tolerance.differ(g, e))

    @property
    def is_numeric(self) -> bool:
        return {self.expected.dtype.kind, self.got.dtype.kind} <= set("biufc")


def _values(x: Any) -> np.ndarray:
    """With NaN for anything masked."""
    if np.ma.is_masked(x) and x.dtype.kind in "biufc":
        x = x.astype(x.dtype if x.dtype.kind in "fc" else float).filled(np.nan)
    return to_numpy(x)


@dataclass(frozen=True, eq=False)
class Pair:
    """A whole repair is `before`, a reordering that turns `got` into `expected`, and `after`."""

    given: Given
    goal: np.ndarray  # what `after` must make of `expected`
    expected: np.ndarray
    got: np.ndarray
    before: tuple[Step, ...] = ()
    after: tuple[Step, ...] = ()
    rounded_to: str = ""
    tolerance: Tolerance = Tolerance()
    label: Callable[[np.ndarray], np.ndarray] = np.asarray  # equal for values that match

    def first(self, steps: Sequence[Step]) -> Pair:
        """Take these steps before the reordering."""
        return replace(self, got=run(steps, self.got), before=(*self.before, *steps))

    def last(self, steps: Sequence[Step], start: np.ndarray) -> Pair:
        """Take these steps after the reordering. They turn `start` into `expected`."""
        return replace(self, expected=start, after=(*steps, *self.after))

    @cached_property
    def landmarks(self) -> Landmarks:
        self.given.budget.left -= (60 if any(self.tolerance) else 25) * self.got.size + 10**7
        return Landmarks(self.label(self.expected), self.label(self.got))

    def has_same_values(self) -> bool:
        if not self.landmarks.are_balanced or not any(self.tolerance):
            return self.landmarks.are_balanced
        return not len(self.tolerance.differ(np.sort(self.got, None), np.sort(self.goal, None)))

    def axis_name(self, side: str, axis: int) -> str:
        """An axis of "expected" or of "got", in the user's terms."""
        if side == "got" and any(step.verb == "reshape" for step in self.before):
            return f"axis {axis} of the reshaped got"
        names = self.given.names[side == "got"]
        return f"dimension {names[axis]!r}" if names else f"axis {axis} of {side}"
