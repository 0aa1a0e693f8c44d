"""What type are the values, and in which byte order?

floats.py knows floats by their exponents. Among the rest, the right type is the one in which each
value is cheapest to describe, given the one before.
"""

import numpy as np

from .floats import FLOATS, half_precision, is_float, is_half_empty, words
from .runs import Runs

TYPES = FLOATS + [np.dtype(code) for code in ("u1", "<i2", ">i2", "<i4", ">i4", "<i8", ">i8")]
PIECES, PIECE = 96, 256  # The sample is this many pieces of this many bytes.
CLOSE = 1.04  # A type that costs less than this many times the best is a rival.


def sample_bytes(data: np.ndarray, runs: Runs) -> np.ndarray:
    """Pieces that keep clear of any header, and so are aligned to the end of a run."""
    piece = min(runs.length, PIECE)
    each = runs.length // piece
    count = runs.number * each
    picks = np.linspace(min(count // 10, 16), count - 1 - count // 50, 4 * PIECES * PIECE // piece)
    run, place = np.divmod(np.unique(picks.astype(int)), each)
    starts = runs.start + run * runs.pitch + runs.length % piece + place * piece
    pieces = data[starts[:, None] + np.arange(piece)]
    varied = pieces[(pieces[:, 16:] != pieces[:, :-16]).any(axis=1)]  # Plain fill tells nothing.
    return varied[:: 1 + varied.size // (PIECES * PIECE)] if len(varied) > 4 else pieces


def without_cut_value(data: np.ndarray, allowed: list[np.dtype]) -> Runs:
    """Odd bytes are a header, or else the start of a last value that was cut short.

    Counted from the wrong end, each value borrows bytes from its neighbour, and so costs more.
    """

    def cheapest(runs: Runs) -> tuple[tuple[bool, float], int]:
        dtype = likely_types(sample := sample_bytes(data, runs), allowed)[0]
        return (dtype.kind in "iu", _bits_per_byte(sample, dtype)), dtype.itemsize  # floats first

    whole, even = Runs(0, data.size), Runs(0, data.size - data.size % 16)
    if even == whole or data.size < 2 * PIECE:
        return whole
    cost, size = cheapest(even)
    odd = data.size % size
    return Runs(0, data.size - odd) if odd and cost < cheapest(whole)[0] else whole


def likely_types(sample: np.ndarray, allowed: list[np.dtype]) -> list[np.dtype]:
    """The best of the allowed types, and then any that the sample cannot tell from it."""
    floats = [dtype for dtype in allowed if dtype.kind in "fc" and is_float(sample, dtype)]
    floats = floats or [t for t in allowed if t in FLOATS and is_half_empty(sample, t)]
    narrowest = [dtype for dtype in floats if dtype.itemsize == floats[0].itemsize]
    integers = [dtype for dtype in allowed if dtype.kind in "iu"]
    costs = {dtype: _bits_per_byte(sample, dtype) for dtype in narrowest or integers or allowed}
    ranked = sorted(costs, key=costs.__getitem__)
    return [dtype for dtype in ranked if costs[dtype] <= CLOSE * costs[ranked[0]]]


def _bits_per_byte(sample: np.ndarray, dtype: np.dtype) -> float:
    """The cost of the steps between values. With channels, the like value is up to 4 back."""
    width = min(dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize, 8)
    values = words(sample, f"{dtype.str[0]}i{width}").astype(f"i{width}")
    # Narrow values are often stretched to fill a wider type: shifted up, or each byte doubled.
    used = int(np.bitwise_or.reduce(values))
    scale = used & -used or 1
    if width == 2 and not (values.view("u2") % 257).any():
        scale = 257
    steps = [(values[lag:] - values[:-lag]) / float(scale) for lag in (1, 2, 3, 4)]
    bits = min(map(_bits, steps[: max(values.size // 4, 1)])) if values.size > 1 else 8 * width
    return bits / width * (1 if scale < 256 else 1.3 if scale == 256 ** (width - 1) else 1.1)


def _bits(steps: np.ndarray) -> float:
    """The mean length of a code that gives the number of digits in a step, and then the digits."""
    digits = np.frexp(steps)[1]
    shares = np.unique(digits, return_counts=True)[1] / digits.size
    return float(digits.mean() - (shares * np.log2(shares)).sum())


def meanings(sample: np.ndarray, dtype: np.dtype) -> list[np.dtype]:
    """Signed, unsigned and half precision all cost the same. These are the likely ones."""
    if dtype.kind == "f":
        return [dtype]
    kind = "i" if _is_signed(sample, dtype) else "u"
    integer, half = np.dtype(f"{dtype.str[0]}{kind}{dtype.itemsize}"), np.dtype(f"{dtype.str[0]}f2")
    typical = half_precision(sample, dtype) if dtype.itemsize == 2 else None
    if typical is None:
        return [integer]
    return [half, integer] if 0.1 < typical < 2000 else [integer, half]


def _is_signed(sample: np.ndarray, dtype: np.dtype) -> bool:
    """As bytes, signed values pass smoothly from 255 to 0, and unsigned ones from 127 to 128."""
    turns = words(sample, f"{dtype.str[0]}u{dtype.itemsize}") / 256.0**dtype.itemsize
    low, high = np.sort([turns[:-1], turns[1:]], axis=0)
    round_the_end = high - low > 7 / 8
    through_middle = np.count_nonzero((high - low < 1 / 8) & (low < 0.5) & (high > 0.5))
    if dtype.itemsize > 1:
        return bool(np.count_nonzero(round_the_end) >= through_middle)
    is_grey = (low > 0) & (high < 255 / 256)  # Black beside white is no sign of anything.
    return bool(np.count_nonzero(round_the_end & is_grey) > 4 * through_middle + turns.size / 200)


def suits(own: np.dtype, likely: list[np.dtype], sample: np.ndarray) -> bool:
    """An array keeps the type that it has, unless its bytes speak against it."""
    best = likely[0]
    if own in likely or own.kind == "b" or len(np.unique(words(sample, own))) == 1:
        return True
    if own.kind in "fc":
        is_pair = own.kind == "f" and best.kind == "f" and best.itemsize < own.itemsize
        return is_float(sample, own) and not is_pair
    is_alike = best.kind in "iu" and (best.str[0], best.itemsize) == (own.str[0], own.itemsize)
    return is_alike and bool((words(sample, f"{own.str[0]}i{own.itemsize}") >= 0).all())
