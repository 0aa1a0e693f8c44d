"""When do two values count as the same?"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ...core.errors import LayoutError

MAX_CLUSTERS = 512
SAMPLE = 1000
EPS = {"float64": 2.0**-52, "float32": 2.0**-23, "float16": 2.0**-10, "bfloat16": 2.0**-7}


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
            at = at[~np.isclose(a[unequal], b[unequal], *self, equal_nan=True)]
        return at


def sample(a: np.ndarray) -> np.ndarray:
    if a.size <= SAMPLE:
        return a.ravel()
    return a[np.unravel_index(np.random.default_rng(0).integers(a.size, size=SAMPLE), a.shape)]


def everywhere(test: Callable[[np.ndarray], np.ndarray], a: np.ndarray) -> bool:
    """Whether every value but NaN passes. Most failures show in a sample."""
    return all((test(x) | (x != x)).all() for x in (sample(a), a))


def extremes(a: np.ndarray) -> tuple[float, float]:
    finite = a.real if np.isfinite(a).all() else a.real[np.isfinite(a)]
    return (float(finite.min()), float(finite.max())) if finite.size else (0, 0)


def is_whole(a: np.ndarray) -> bool:
    """Whole numbers that differ are different numbers, however close."""
    if a.dtype.kind in "biu":
        return True
    largest = 2.0 ** (np.finfo(a.dtype).nmant + 1)
    return everywhere(lambda x: (x == np.round(x)) & (np.abs(x) <= largest), a)


def rounded(a: np.ndarray, precision: str) -> np.ndarray:
    """As a float of that precision holds it. What would overflow stays as it is."""
    if a.dtype.kind == "c":
        return a.astype(np.complex128 if precision == "float64" else np.complex64, copy=False)
    result = a.astype(precision.replace("bfloat16", "float32"), copy=False)
    if precision == "bfloat16":  # The upper half of a float32, with ties to even.
        bits = result.view(np.uint32)
        upper = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
        result = np.where(result == result, upper.view(np.float32), result)
    if result is not a and (overflowed := np.isinf(result)).any():
        return np.where(overflowed, a, result)
    return result


def precisions(e: np.ndarray, g: np.ndarray, dtypes: list[str]) -> list[str]:
    """The coarser of the two dtypes, and then any coarser one that an array has been through."""
    dtypes = [name.replace("complex64", "float32") for name in dtypes]
    own = max((name for name in dtypes if name in EPS), key=EPS.__getitem__, default="float64")
    coarser = [name for name in EPS if EPS[name] > EPS[own]]
    seen = [n for n in coarser if _has_been(n, g, e, 0) or _has_been(n, e, g, 0.5)]
    return seen if "float32" in seen else [own, *seen]


def _has_been(precision: str, a: np.ndarray, other: np.ndarray, share: float) -> bool:
    """Whether `a` fits that precision, while over this share of the other's values do not."""
    if a.dtype.kind not in "fc" or not everywhere(lambda x: _fits(x, precision), a):
        return False
    if _is_constant(a) and not _is_constant(other):  # One round number shows no precision.
        return False
    some = sample(other) if share else other
    some = some[np.isfinite(some) & (some != 0)]
    return bool(np.count_nonzero(~_fits(some, precision)) > max(share * len(some), 1))


def _is_constant(a: np.ndarray) -> bool:
    return everywhere(lambda x: x == a.flat[0], a)


def _fits(a: np.ndarray, precision: str) -> np.ndarray:
    in_range = precision != "float16" or (np.abs(a.real) < 2**16) | np.isinf(a.real)
    return (rounded(a.real, precision) == a.real) & in_range


def noise(e: np.ndarray, precision: str, was_rounded: bool) -> Tolerance:
    """What a little arithmetic in that precision may add."""
    rtol = EPS[precision] * (1 if precision.endswith("16") else 4)
    typical = np.abs(sample(e).astype(np.complex128))
    typical = typical[np.isfinite(typical)]
    return Tolerance(rtol, rtol * float(np.median(typical)) if was_rounded and len(typical) else 0)


def underflowed(a: np.ndarray, precision: str) -> int:
    """How many values are too small for that precision; 0 if they are only a stray few."""
    tiny = a[np.abs(a) < np.finfo(precision.replace("bfloat16", "float32")).smallest_normal]
    if a.dtype.kind not in "fc" or not tiny.any():
        return 0
    lost = np.count_nonzero(np.abs(rounded(tiny, precision) - tiny) > 0.1 * np.abs(tiny))
    return int(lost) if lost > 1e-4 * np.count_nonzero(a) else 0


def cluster_edges(e: np.ndarray, g: np.ndarray, tolerance: Tolerance) -> np.ndarray | None:
    """Values in gaps that noise cannot cross, so that the interval in which a value falls can
    stand for it. None if `g` lacks too many of the rarer values of `e`."""
    ours, theirs = (
        np.sort(a.real.astype(np.result_type(a.real, "f4"), copy=False), None) for a in (e, g)
    )
    reach = np.minimum(tolerance.atol + tolerance.rtol * np.abs(ours[1:]), np.finfo(ours.dtype).max)
    gaps = np.flatnonzero(np.diff(ours) > reach)
    step = len(gaps) // MAX_CLUSTERS + 1
    gaps = np.union1d(gaps[::step], gaps[1::step])
    middles = ours[gaps] / 2 + ours[gaps + 1] / 2
    beyond = theirs.searchsorted(middles)
    wanted, held = (np.diff(n, prepend=0, append=a.size) for n, a in ((gaps + 1, e), (beyond, g)))
    rare = wanted <= np.median(wanted)
    if np.mean(held[rare] >= wanted[rare]) < 0.7:
        return None
    beyond = beyond.clip(1, g.size - 1)
    below, above = np.fmax(ours[gaps], theirs[beyond - 1]), np.fmin(ours[gaps + 1], theirs[beyond])
    return above[above - below > reach[gaps]]


def ranks(e: np.ndarray, g: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Strings, dates and objects, as their places in sorted order."""
    # NumPy would otherwise turn the numbers into text, and call 1 and "1" the same.
    dtype = object if (e.dtype.kind in "US") != (g.dtype.kind in "US") else None
    try:
        both = np.concatenate([e.ravel(), g.ravel()], dtype=dtype)
        _, places = np.unique(both, return_inverse=True)
    except TypeError:
        raise LayoutError(
            f"Values of dtypes {e.dtype} and {g.dtype} cannot be sorted together. "
            "Convert both to numbers, or both to strings."
        ) from None
    return places[: e.size].reshape(e.shape), places[e.size :].reshape(g.shape)
