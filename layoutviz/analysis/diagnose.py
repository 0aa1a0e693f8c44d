"""`diagnose`: what turned the array that was expected into the one that arrived?"""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import partial
from math import prod
from typing import Any

import numpy as np

from ..core.arrays import is_tensor, require_array
from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.strides import position
from ..draw import Buffer, Code, Picture, Reading, Report
from .diagnosis import values
from .diagnosis.mistakes import likely_mistake
from .diagnosis.repair import Repair, Step
from .diagnosis.values import Pair, Tolerance
from .diagnosis.verify import Outcome, verified_repairs


@dataclass(frozen=True, repr=False, eq=False)
class Diagnosis(Report):
    """What `diagnose` found."""

    code: str | None  #: An expression in ``got`` that yields ``expected``; None if none was found.
    ambiguous: bool  #: Whether repairs that move the elements differently also fit.
    _text: list[str | Code]
    _drawn: Picture | None = None

    @property
    def found(self) -> bool:
        """Whether there is a repair, checked on every value."""
        return self.code is not None

    def _parts(self) -> list[str | Code]:
        return self._text

    def _picture(self) -> Picture | None:
        return self._drawn


def diagnose(
    expected: Any, got: Any, *, rtol: float | None = None, atol: float | None = None
) -> Diagnosis:
    """Find the transposes, reshapes and flips that turn `got` into `expected`.

    Both are NumPy arrays or torch tensors. Values are compared exactly in the coarser of their
    two precisions, and failing that to within a few roundings. Set `rtol` and `atol`, as for
    ``np.isclose``, if the arrays come from different calculations.

    >>> expected = np.arange(12).reshape(3, 4)
    >>> diagnose(expected, expected.ravel().reshape(3, 4, order="F")).code
    'got.T.reshape(3, 4)'
    """
    require_array(expected, "diagnose")
    require_array(got, "diagnose")
    if isinstance(got, np.matrix):
        raise LayoutError("got is an np.matrix, which keeps rank 2. Pass np.asarray(got).")
    for name, value in (("rtol", rtol), ("atol", atol)):
        if value is not None and not (isinstance(value, int | float | np.number) and value >= 0):
            raise LayoutError(f"{name}={quoted(value)} must be a number, 0 or more, such as 1e-5.")
    want, shape = tuple(expected.shape), tuple(got.shape)
    if prod(want) != prod(shape):
        return Diagnosis(None, False, [
            f"No repair found: the sizes differ. Shape {want} holds {prod(want):,} values, and "
            f"shape {shape} holds {prod(shape):,}.",
            "Look for padding, a slice, a broadcast or a wrong dtype, and make the sizes agree.",
        ])  # fmt: skip
    if not prod(want):
        code = _code([Step("reshape", want)] * (want != shape), got)
        return Diagnosis(code, False, ["Both arrays are empty.", Code(code)])

    pair = values.comparable(expected, got)
    asked = None if rtol is None and atol is None else Tolerance(rtol or 0.0, atol or 0.0)
    outcome, tolerance = _look_for_repairs(pair, asked)
    if outcome and outcome.repairs:
        result = _repaired(outcome, pair, tolerance, got, want)
        repair = outcome.repairs[0]
    else:
        result, repair = Diagnosis(None, False, _unrepaired(outcome, pair, tolerance)), None
    return replace(result, _drawn=_side_by_side(expected, got, repair))


def _look_for_repairs(pair: Pair, asked: Tolerance | None) -> tuple[Outcome | None, Tolerance]:
    exact = verified_repairs(pair, Tolerance())
    noise = asked or pair.noise
    if exact or not any(noise):
        return exact, Tolerance()
    e, g = values.in_order(pair.expected), values.in_order(pair.got)
    if not (asked or values.could_be_noise(e, g)):
        return None, Tolerance()
    thinned = slice(None, None, len(e) // values.SAMPLE + 1)  # Most mismatches show at a glance.
    if len(noise.differ(e[thinned], g[thinned])) or len(noise.differ(e, g)):
        return None, noise
    imaginary = (values.in_order(a.imag) for a in (pair.expected, pair.got))
    if pair.got.dtype.kind == "c" and len(noise.differ(*imaginary)):
        return None, noise
    edges = values.cluster_edges(e, g, noise)
    return verified_repairs(pair, noise, lambda a: edges.searchsorted(a.real, "right")), noise


def _code(steps: list[Step], got: Any) -> str:
    return "got" + "".join(step.spelt(is_tensor(got)) for step in steps)


def _repaired(outcome: Outcome, pair: Pair, noise: Tolerance, got: Any, want: Any) -> Diagnosis:
    best, *others = outcome.repairs
    steps = best.steps
    if prod(want) == 1:  # The search saw rank 0 as rank 1.
        steps = [Step("reshape", want)] * (want != tuple(got.shape))
    how = f", rounded to {pair.rounded_to}" * bool(pair.rounded_to)
    if any(noise):
        how += f", to within rtol={noise.rtol:.1e} and atol={noise.atol:.1e}"
    text: list[str | Code] = [
        likely_mistake(best),
        Code(_code(steps, got)),
        f"This gives the expected array. It was checked on all {prod(want):,} values{how}.",
    ]
    if others:
        text[0] = f"Ambiguous: several repairs fit, since values repeat. The simplest: {text[0]}"
        text.append(
            f"`{_code(others[0].steps, got)}` fits too. To tell them apart, send distinct values, "
            "such as 0, 1, 2, …, the same way."
        )
    return Diagnosis(_code(steps, got), bool(others), text)


def _unrepaired(outcome: Outcome | None, pair: Pair, noise: Tolerance) -> list[str | Code]:
    e, g = pair.expected, pair.got
    if outcome and not outcome.complete:
        return [
            "No repair found before the search reached its limit.",
            "Many repeated values can cause that: send 0, 1, 2, … the same way. So can more than "
            "seven axes.",
        ]
    if outcome:
        return [
            "No repair found. The values appear to be the same, but no transpose, reshape and "
            "flip puts them in order.",
            "Look for a sort, a roll, a gather, or several mistakes in a row.",
        ]
    text: list[str | Code] = [
        "No repair found: the values themselves differ, so layout alone cannot explain this.",
        "Check the dtype, the units and the calculation. For rounding noise, pass rtol or atol.",
    ]
    if e.shape == g.shape and len(wrong := noise.differ(g, e)):
        first = tuple(map(int, np.unravel_index(wrong[0], e.shape)))
        text.append(f"As they stand, {len(wrong):,} of {e.size:,} differ, first at index {first}.")
    return text


def _side_by_side(expected: Any, got: Any, repair: Repair | None) -> Picture:
    """With a repair, an element has one colour in both grids, and lights up in both."""
    buffers = []
    for name, x in (("expected", expected), ("got", got)):
        layout = Layout.row_major(x.shape)
        origin = None
        if repair:
            origin = partial(position, x.shape) if name == "expected" else partial(_goes_to, repair)
        reading = Reading(layout, name, [f"shape {layout.shape}"], name, array=x, origin=origin)
        buffers.append(Buffer([reading], has_strip=False))
    return Picture(buffers)


def _goes_to(repair: Repair, index: tuple[int, ...]) -> int:
    return int(repair.destinations([np.array(i) for i in index]))
