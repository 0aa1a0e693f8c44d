"""What type are the values, and in which byte order?

Floats give themselves away by their exponents, which stay in a narrow band. Among integers, the
right type is the one in which each value is cheapest to describe, given the one before.
"""

import numpy as np

from ...core.errors import LayoutError
from .runs import Runs

INTEGERS = [np.dtype(code) for code in ("u1", "<i2", ">i2", "<i4", ">i4", "<i8", ">i8")]
FLOATS = [np.dtype(code) for code in ("<f4", ">f4", "<f8", ">f8")]
PIECES, PIECE = 96, 256  # The sample is this many pieces of this many bytes.
CLOSE = 1.04  # A type that costs less than this many times the best is a rival.


def sample_bytes(data: np.ndarray, runs: Runs) -> np.ndarray:
    """Pieces that are aligned to the end of a run, since a header may have any length."""
    piece = runs.length if runs.length < PIECE else PIECE
    each = runs.length // piece
    picks = np.unique(np.linspace(0, runs.number * each - 1, PIECES * PIECE // piece).astype(int))
    run, back = np.divmod(picks, each)
    starts = runs.start + run * runs.pitch + runs.length % piece + back * piece
    return data[starts[:, None] + np.arange(piece)]


def likely_types(sample: np.ndarray, allowed: list[np.dtype]) -> list[np.dtype]:
    """The best of the allowed types, and then any that the sample cannot tell from it."""
    allowed = [dtype for dtype in allowed if dtype.itemsize <= sample.shape[1]]
    floats = [dtype for dtype in allowed if dtype.kind in "fc" and is_float(sample, dtype)]
    if floats:
        allowed = [dtype for dtype in floats if dtype.itemsize == floats[0].itemsize]
    elif any(dtype.kind != "f" for dtype in allowed):
        allowed = [dtype for dtype in allowed if dtype.kind != "f"]
    costs = {dtype: _bits_per_byte(sample, dtype) for dtype in allowed}
    ranked = sorted(costs, key=costs.__getitem__)
    return [dtype for dtype in ranked if costs[dtype] <= CLOSE * costs[ranked[0]]]


def _words(sample: np.ndarray, dtype: np.dtype | str) -> np.ndarray:
    return sample[:, sample.shape[1] % np.dtype(dtype).itemsize :].view(dtype)


def is_float(sample: np.ndarray, dtype: np.dtype) -> bool:
    """Half of a float64 can pass for a float32, so odd and even places must each be sane."""
    part = np.dtype(f"{dtype.str[0]}f{np.finfo(dtype).dtype.itemsize}")
    values, width = _words(sample, part).ravel(), part.itemsize
    if width > 8:
        return False
    if values.size < 16:
        return _is_sane(values[0::2]) and _is_sane(values[1::2]) or width == 8 and _is_sane(values)
    # Dim pixels make sane floats too, but then the exponent's byte is just like the others.
    lanes = values.view(np.uint8).reshape(-1, width)[values.view(f"u{width}") != 0]
    top, other = (0, width // 2) if part.str[0] == ">" else (-1, width // 2 - 1)
    stands_out = len(np.unique(lanes[:, top])) < 0.7 * len(np.unique(lanes[:, other])) or (
        _unlike(lanes[:, top], lanes[:, other])
    )
    return stands_out and _is_sane(values[0::2]) and _is_sane(values[1::2])


def _unlike(a: np.ndarray, b: np.ndarray) -> bool:
    """Whether two sets of bytes have less than half of their histograms in common."""
    common = np.minimum(np.bincount(a, minlength=256), np.bincount(b, minlength=256))
    return bool(common.sum() < len(a) / 2)


def _is_sane(values: np.ndarray) -> bool:
    """Each distinct value counts once, so that fill values and NaN do no harm."""
    info = np.finfo(values.dtype)
    bits = np.unique(values.view(f"{values.dtype.str[0]}u{values.itemsize}"))
    exponents = (bits[bits != 0] >> info.nmant).astype(int) % (2 * info.maxexp) / info.maxexp - 1
    if not exponents.size:
        return False
    low, high, top = np.quantile(exponents, [0.25, 0.75, 0.9])  # From -1 to 1, and 0 for 1.0.
    huge = np.count_nonzero(exponents > 0.9)
    is_rare = huge <= 1 + exponents.size / 100 and huge < exponents.size
    return bool(is_rare and high - low < 0.6 and top > -0.75)


def _bits_per_byte(sample: np.ndarray, dtype: np.dtype) -> float:
    """The cost of the steps between values. With channels, the like value is up to 4 back."""
    width = min(dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize, 8)
    words = _words(sample, f"{dtype.str[0]}u{width}").ravel().astype(f"u{width}")
    penalty = 1.0
    for scale in (257, 2**16, 2**8):  # Narrow values are often stretched to fill a wider type.
        if scale < 256**width and (scale != 257 or width == 2) and not (words % scale).any():
            words, penalty = words // scale, 1.1
            break
    steps = [(words[lag:] - words[:-lag]).view(f"i{width}") for lag in (1, 2, 3, 4)]
    return penalty * min(map(_bits, steps[: max(words.size // 4, 1)])) / width


def _bits(steps: np.ndarray) -> float:
    """The mean length of a code that gives the number of digits in a step, and then the digits."""
    if not steps.size:
        return 8 * steps.itemsize
    digits = np.frexp(steps.astype(float))[1]
    shares = np.unique(digits, return_counts=True)[1] / digits.size
    return float(digits.mean() - (shares * np.log2(shares)).sum())


def meanings(sample: np.ndarray, dtype: np.dtype) -> list[np.dtype]:
    """Signed, unsigned and half precision cost the same, so see where the values pass smoothly."""
    if dtype.kind == "f":
        return [dtype]
    signed, unsigned, half = (np.dtype(dtype.str[0] + code) for code in (
        f"i{dtype.itemsize}", f"u{dtype.itemsize}", "f2"
    ))  # fmt: skip
    turns = _words(sample, unsigned).ravel() / 256.0**dtype.itemsize
    a, b = np.sort([turns[:-1], turns[1:]], axis=0)
    through_zero = np.count_nonzero(
        (b - a > 7 / 8) & (a > 0) & (b < 255 / 256 if dtype.itemsize == 1 else True)
    )
    through_middle = np.count_nonzero((b - a < 1 / 8) & (a < 0.5) & (b > 0.5))
    is_signed = (
        through_zero > through_middle if through_zero or through_middle else dtype.itemsize > 1
    )
    best = signed if is_signed else unsigned
    if dtype.itemsize == 2 and (sizes := np.unique(turns[turns > 0]) % 0.5).size > 8:
        low, middle, high = np.quantile(sizes, [0.05, 0.5, 0.99])
        if low > 0.04 and high < 0.485:  # Few would be under 0.0004, and none infinite.
            return [half, best] if 0.13 < middle < 0.405 else [best, half]
    return [best]


def refuse_wide_reals(sample: np.ndarray, name: str, is_hinted: bool) -> None:
    """Reals of 16 bytes have an exponent of 15 bits, which for ordinary values is near 16383."""
    if sample.shape[1] < 16 or any(is_float(sample, dtype) for dtype in FLOATS):
        return
    for order, place, kind in (("<", 7, 16), (">", 0, 16), ("<", 4, 10)):
        words = sample[:, sample.shape[1] % 16 :].view(f"{order}u2").reshape(-1, 8)
        exponents = words[words[:, place] != 0, place].astype(int) % 2**15
        others = words[:, (place + 4) % 8].astype(int) % 2**15
        is_near = exponents.size > 1 and np.mean(abs(exponents - 16383) < 120) > 0.95
        if is_near and np.mean(abs(others - 16383) < 120) < 0.2 and (kind == 16 or not is_hinted):
            raise LayoutError(f"{name} holds {WIDE_REALS[kind]} Write real(x, 8) instead.")


WIDE_REALS = {
    16: "real(16): IEEE quadruple precision, in 16 bytes. NumPy's float128 is another format on "
    "x86 (80 bits, padded), and would give wrong numbers.",
    10: "real(10): 80-bit floats, padded to 16 bytes. Only np.longdouble on x86 reads them: there, "
    "pass dtype=np.longdouble.",
}


def is_positive(sample: np.ndarray, dtype: np.dtype) -> bool:
    return bool((_words(sample, f"{dtype.str[0]}i{dtype.itemsize}") >= 0).all())
