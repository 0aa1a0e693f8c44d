"""When do two values count as the same?"""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import is_tensor, to_numpy
from ...core.errors import LayoutError

MAX_CLUSTERS = 512
SAMPLE = 1000


class Tolerance(NamedTuple):
    rtol: float = 0.0
    atol: float = 0.0

    def differ(self, a: np.ndarray, b: np.ndarray) -> np.ndarray:
        """The flat positions where two arrays of one shape differ. NaN equals NaN."""
        unequal = a != b
        if a.dtype.kind in "fc" and unequal.any():
            unequal &= (a == a) | (b == b)
        at = np.flatnonzero(unequal)
        if any(self) and len(at):
            at = at[~np.isclose(a.reshape(-1)[at], b.reshape(-1)[at], *self, equal_nan=True)]
        return at


class Pair(NamedTuple):
    """Both arrays in one dtype, each rounded to the coarser precision of the two."""

    expected: np.ndarray
    got: np.ndarray
    rounded_to: str  # empty if nothing was rounded
    noise: Tolerance  # what arithmetic in that precision may add


def comparable(expected: Any, got: Any) -> Pair:
    e, g = map(_values, (expected, got))
    kinds = {e.dtype.kind, g.dtype.kind}
    if not kinds <= set("biufc"):
        return Pair(*_ranks(e, g), "", Tolerance())
    if kinds <= set("biu"):
        if np.result_type(e, g).kind == "f":  # No integer type holds both int64 and uint64.
            e, g = _ranks(e.astype(object), g.astype(object))
        return Pair(e, g, "", Tolerance())
    eps, name = max(_precision(expected, e), _precision(got, g))
    if name == "float64" and (_was_float32(e, g) or _was_float32(g, e)):
        eps, name = 2.0**-23, "float32"
    dtype = np.result_type(
        name.replace("bfloat16", "float32"), np.complex64 if "c" in kinds else bool
    )
    try:
        with np.errstate(over="raise"):
            rounded = [a.astype(dtype, copy=False) for a in (e, g)]
    except FloatingPointError:  # Overflow is no rounding.
        dtype = np.result_type(e, g)
        return Pair(e.astype(dtype), g.astype(dtype), "", Tolerance())
    if name == "bfloat16" and "c" not in kinds:
        like = next(x for x in (expected, got) if str(x.dtype) == "torch.bfloat16")
        rounded = [to_numpy(like.new_tensor(a.copy(), device="cpu")) for a in rounded]
    changed = any(a is not b and not np.array_equal(a, b, True) for a, b in zip((e, g), rounded))
    rtol = eps if eps > 1e-4 else 4 * eps
    typical = np.abs(_sample(e).astype(np.complex128))
    typical = typical[np.isfinite(typical)]
    atol = rtol * float(np.median(typical)) if changed and len(typical) else 0.0
    return Pair(rounded[0], rounded[1], name * changed, Tolerance(rtol, atol))


def _values(x: Any) -> np.ndarray:
    """With at least one axis, and with NaN for anything masked."""
    if np.ma.is_masked(x) and x.dtype.kind in "biufc":
        x = x.astype(x.dtype if x.dtype.kind in "fc" else float).filled(np.nan)
    return np.atleast_1d(to_numpy(x))


def _precision(x: Any, array: np.ndarray) -> tuple[float, str]:
    if is_tensor(x) and str(x.dtype) == "torch.bfloat16":
        return 2.0**-7, "bfloat16"
    if array.dtype.kind not in "fc":
        return 0.0, ""
    info = np.finfo(array.dtype)
    return float(info.eps), info.dtype.name


def _sample(a: np.ndarray) -> np.ndarray:
    if a.size <= SAMPLE:
        return a.ravel()
    return a[np.unravel_index(np.random.default_rng(0).integers(a.size, size=SAMPLE), a.shape)]


def _was_float32(a: np.ndarray, other: np.ndarray) -> bool:
    """Whether `a` has been through float32, while most of the other's values have not."""

    def too_fine(x: np.ndarray) -> np.ndarray:
        x = x[np.isfinite(x) & (x != 0)].real
        with np.errstate(over="ignore"):
            return x != x.astype(np.float32)

    theirs = too_fine(_sample(other))
    most = 2 * np.count_nonzero(theirs) > max(len(theirs), 2)
    return bool(most and not too_fine(_sample(a)).any() and not too_fine(a).any())


def _ranks(e: np.ndarray, g: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Strings, dates and objects, as their places in sorted order."""
    try:
        _, ranks = np.unique(np.concatenate([e.ravel(), g.ravel()]), return_inverse=True)
    except TypeError:
        raise LayoutError(
            f"Values of dtypes {e.dtype} and {g.dtype} cannot be sorted together. "
            "Convert both to numbers, or both to strings."
        ) from None
    return ranks[: e.size].reshape(e.shape), ranks[e.size :].reshape(g.shape)


def in_order(a: np.ndarray) -> np.ndarray:
    """The values, or their real parts, sorted. For small integers, stable means radix."""
    return np.sort(a.real.ravel(order="K"), kind="stable" if a.itemsize <= 2 else None)


def could_be_noise(e_sorted: np.ndarray, g_sorted: np.ndarray) -> bool:
    """Whole numbers that differ are different numbers, however close."""
    unequal = (e_sorted != g_sorted) & (e_sorted == e_sorted)
    parts = (values[unequal][:SAMPLE] for values in (e_sorted, g_sorted))
    return not unequal.any() or not all(
        np.all((part == np.round(part)) & (np.abs(part) <= 2.0 ** (np.finfo(part.dtype).nmant + 1)))
        for part in parts
    )


def cluster_edges(e_sorted: np.ndarray, g_sorted: np.ndarray, noise: Tolerance) -> np.ndarray:
    """Values in gaps that noise cannot cross. Between two of them, both arrays hold the same
    elements, so the interval that a value falls in can stand for the value."""
    below, above = np.maximum(e_sorted, g_sorted)[:-1], np.minimum(e_sorted, g_sorted)[1:]
    with np.errstate(invalid="ignore", over="ignore"):
        reach = noise.atol + noise.rtol * np.maximum(np.abs(below), np.abs(above))
        edges = above[above - below > reach]
    step = len(edges) // MAX_CLUSTERS + 1
    return np.union1d(edges[::step], edges[1::step])
