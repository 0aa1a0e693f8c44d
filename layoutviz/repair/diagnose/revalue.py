"""Kinds of repair that change the values: byte order, alignment, a scale, and rounding."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from ...core.arrays import library_of
from . import values
from .pair import Given, Pair
from .steps import Step, run
from .values import EPS, Tolerance


def pairs(given: Given) -> Iterator[Pair]:
    """The values as they are, and then as each kind would change them."""
    e, g = np.atleast_1d(given.expected, given.got)
    if not given.is_numeric:
        e, g = values.ranks(e, g)
        yield Pair(given, e, e, g)
        return
    precisions = values.precisions(e, g, given.dtypes)
    yield from _compared(given, e, g, [], precisions)
    for steps in _byte_repairs(given):
        if _is_in_range(reread := run(steps, g), e):
            yield from _compared(
                given, e, reread, steps, values.precisions(e, reread, given.dtypes)
            )
    precision = precisions[0] if values.is_whole(g) else precisions[-1]
    for steps in _scales(given, precision):
        yield from _compared(given, e, run(steps, g), steps, [precision])


def _compared(
    given: Given, e: np.ndarray, g: np.ndarray, steps: Sequence[Step], precisions: list[str]
) -> Iterator[Pair]:
    """In each precision: value for value, and then with an allowance for noise."""
    if {e.dtype.kind, g.dtype.kind} <= set("biu"):
        if np.result_type(e, g).kind == "f":  # No integer type holds both int64 and uint64.
            e, g = values.ranks(e.astype(object), g.astype(object))
        precisions = [""]
    elif "c" in (e.dtype.kind, g.dtype.kind):
        e, g = (a.astype(np.result_type(a, np.complex64), copy=False) for a in (e, g))
    for precision in precisions:
        x, y = (values.rounded(a, precision) if precision else a for a in (e, g))
        changed = any(a is not b and len(Tolerance().differ(a, b)) for a, b in ((e, x), (g, y)))
        pair = Pair(given, x, x, y, tuple(steps), rounded_to=precision if changed else "")
        yield pair
        # Whole numbers fit a 16-bit float by chance, which is no sign of its noise.
        is_chance = precision != precisions[0] and (values.is_whole(e) or values.is_whole(g))
        is_counted = values.is_whole(x) and values.is_whole(y)
        if not given.asked and (pair.landmarks.are_all_held or is_chance or is_counted):
            continue
        tolerance = given.asked or values.noise(e, precision, changed)
        if any(tolerance) and (edges := values.cluster_edges(x, y, tolerance)) is not None:
            yield replace(pair, tolerance=tolerance, label=partial(_interval, edges))


def _interval(edges: np.ndarray, a: np.ndarray) -> np.ndarray:
    return edges.searchsorted(a.real, "right")


def _byte_repairs(given: Given) -> Iterator[list[Step]]:
    g = given.got
    if g.itemsize == 1 or g.dtype.name != given.dtypes[1] or not g.ndim:
        return
    cause = "The byte order is wrong: big-endian was read as little-endian, or the reverse."
    torch = "got.new_tensor({}.numpy(force=True).byteswap())"
    swap = Step("bytes", np.ndarray.byteswap, "{}.byteswap()", torch, cause)
    yield [swap]
    records = g.size - given.expected.size
    if g.itemsize == 8 and g.ndim == 1 and records and g.size % records == 0:
        yield from ([_unmark(g.dtype, records)], [_unmark(g.dtype, records), swap])


def _is_in_range(g: np.ndarray, e: np.ndarray) -> bool:
    """A quick test, which most floats fail if their bytes are misread."""
    is_wild = np.abs(values.sample(g).real) > 2 * np.abs(values.extremes(e)).max()
    return bool(1 - is_wild.mean() >= 0.7 * e.size / g.size)


def _unmark(dtype: np.dtype, records: int) -> Step:
    """Two markers of 4 bytes take the room of one 8-byte value, and cut every other in half."""

    def apply(a: np.ndarray) -> np.ndarray:
        return a.copy().view("u4").reshape(records, -1)[:, 1:-1].copy().view(dtype)

    code = f'{{}}.copy().view("u4").reshape({records}, -1)[:, 1:-1].copy().view("{dtype.str}")'
    torch = f"got.new_tensor({code.format('{}.numpy(force=True)')})"
    cause = "Fortran's 4-byte record markers were read as data, and cut every 8-byte value in half."
    return Step("unmark", apply, code, torch, cause)


def _scales(given: Given, precision: str) -> Iterator[list[Step]]:
    """The least and the greatest values give the factor away, unless a crop hides them."""
    (low, high), (least, most) = values.extremes(given.expected), values.extremes(given.got)
    if low == high or least == most:
        return
    ends = (sorted(both, key=abs, reverse=True) for both in ((high, low), (most, least)))
    ratios = [wanted / held for wanted, held in zip(*ends) if held]
    if np.isclose(low, -high, atol=0):
        ratios.append(-ratios[0])
    if given.asked or given.got.size > given.expected.size:
        ratios.append(255 if abs(ratios[0]) > 1 else 1 / 255)
    slack = EPS[precision] * (0.51 if precision.endswith("16") else 2)
    for sign, factor in dict.fromkeys(_simplest(r, slack) for r in ratios if 0 < abs(r) < np.inf):
        if factor != 1:
            yield _scale(given, sign, factor, slack)


def _simplest(ratio: float, slack: float) -> tuple[str, float]:
    """To multiply or to divide, and by what number of few digits."""
    forms = [("*", ratio), ("/", 1 / ratio)][:: 1 if abs(ratio) >= 1 else -1]
    tries = [(sign, exact, 255.0) for sign, exact in forms]
    tries += [(sign, x, float(f"{x:.{digits}e}")) for digits in range(17) for sign, x in forms]
    return next((sign, short) for sign, exact, short in tries if abs(short / exact - 1) <= slack)


def _scale(given: Given, sign: str, factor: float, slack: float) -> list[Step]:
    """The arithmetic is done in the precision that got's own library would use."""
    is_torch, is_float = library_of(given.source) == "torch", given.got.dtype.kind in "fc"

    def apply(a: np.ndarray) -> np.ndarray:
        a = a.astype(np.float32) if is_torch and not is_float else a
        a = a * factor if sign == "*" else a / factor
        return values.rounded(a, "bfloat16") if given.dtypes[1] == "bfloat16" else a

    number = repr(factor).removesuffix(".0")
    cause = f"The scale differs: got is {'divided' if sign == '*' else 'multiplied'} by {number}."
    cause = "Every value has the opposite sign." if factor == -1 else cause
    code = f"({{}} {sign} {number if is_float or sign == '/' else factor})"  # Integers overflow.
    steps = [Step("scale", apply, code, cause=cause)]
    some = apply(values.sample(given.got))
    is_near = np.isclose(some, some.round(), 4 * slack, equal_nan=True).mean() > 0.8
    is_counted = is_near and given.got.dtype.kind != "c" and values.is_whole(given.expected)
    if is_counted and not values.is_whole(apply(given.got)):
        steps.append(Step("round", np.round, "{}.round()", effort=0))
    return steps
