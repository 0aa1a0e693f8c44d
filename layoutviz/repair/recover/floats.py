"""Are these floats? Real ones give themselves away: their exponents stay in a narrow band."""

import numpy as np

from ...core.errors import LayoutError

FLOATS = [np.dtype(code) for code in ("<f4", ">f4", "<f8", ">f8")]  # A pair of f4 is a sane f8.


def words(sample: np.ndarray, dtype: np.dtype | str) -> np.ndarray:
    """The sample's bytes as values. Odd bytes are dropped from the front of each piece."""
    return sample[:, sample.shape[1] % np.dtype(dtype).itemsize :].view(dtype).ravel()


def is_float(sample: np.ndarray, dtype: np.dtype) -> bool:
    """Half of a float64 can pass for a float32, so odd and even places must each be sane."""
    width = np.finfo(dtype).dtype.itemsize
    if width > 8:
        return False
    bits = words(sample, f"{dtype.str[0]}u{width}").astype(f"<u{width}")
    if bits.size < 16:
        return _is_sane(bits) and (width == 8 or _is_sane(bits[0::2]) and _is_sane(bits[1::2]))
    return _is_sane(bits[0::2]) and _is_sane(bits[1::2]) and _has_exponent(bits[bits != 0])


def is_half_empty(sample: np.ndarray, dtype: np.dtype) -> bool:
    """Whether these are floats with a zero after each, as real values are in a complex array."""
    values = words(sample, f"u{dtype.itemsize}")
    return not values[1::2].any() and is_float(values[None, 0::2].copy().view("u1"), dtype)


def _is_sane(bits: np.ndarray) -> bool:
    """Each distinct value counts once, so that fill values and NaN do no harm."""
    info = np.finfo(f"f{bits.itemsize}")
    exponents = (np.unique(bits[bits != 0]) >> info.nmant).astype(int) % (2 * info.maxexp)
    exponents = exponents / info.maxexp - 1  # from -1 to 1, and 0 for values near 1
    huge = np.count_nonzero(exponents > 0.9)
    if huge == exponents.size or huge > 1 + exponents.size / 100:
        return False
    low, high, top = np.quantile(exponents, [0.25, 0.75, 0.9])
    return bool(high - low < 0.6 and top > -0.75)


def _has_exponent(bits: np.ndarray) -> bool:
    """Dim pixels make sane floats too, but their top byte is like the others, or stands alone."""
    lanes = bits.view(np.uint8).reshape(-1, bits.itemsize).T
    top, middle = (np.bincount(lanes[k], minlength=256) for k in (-1, bits.itemsize // 2 - 1))
    return bool(np.minimum(top, middle).sum() < bits.size / 2 and lanes[:-1].any())


def half_precision(sample: np.ndarray, dtype: np.dtype) -> float | None:
    """The typical size of these values as float16, if few would be minute and none infinite."""
    sizes = np.unique(abs(words(sample, f"{dtype.str[0]}f2")).view("u2"))[1:].view("f2")
    if sizes.size < 8 or np.mean(sizes < 4e-4) > 0.05 or np.mean(~np.isfinite(sizes)) > 0.02:
        return None
    return float(sizes[sizes.size // 2])


def refuse_wide_reals(sample: np.ndarray, name: str, is_hinted: bool) -> None:
    """Reals of 16 bytes have an exponent of 15 bits, which for ordinary values is near 16383."""
    if sample.shape[1] < 16:
        return

    def has_exponent_at(place: int, order: str) -> bool:
        exponents = words(sample[:, sample.shape[1] % 16 :], f"{order}i2").reshape(-1, 8) & 0x7FFF
        is_near = abs(exponents[exponents[:, place] != 0] - 16383) < 120
        return (
            len(is_near) > 1 and is_near[:, place].mean() > 0.95 > 5 * is_near[:, place - 4].mean()
        )

    is_narrower = any(is_float(sample, dtype) for dtype in FLOATS)
    if not is_narrower and (has_exponent_at(7, "<") or has_exponent_at(0, ">")):
        raise LayoutError(
            f"{name} holds real(16): IEEE quadruple precision, in 16 bytes. NumPy's float128 is "
            "another format on x86 (80 bits, padded), and would give wrong numbers. "
            "Have the program write real(x, 8) instead."
        )
    has_leading_ones = (sample[:, -9::-16] >= 128).mean() > 0.5  # Only this format stores them.
    if has_exponent_at(4, "<") and has_leading_ones and not is_hinted:
        raise LayoutError(
            f"{name} holds real(10): 80-bit floats, padded to 16 bytes. On x86 Linux, pass "
            "dtype=np.longdouble. Elsewhere, have the program write real(x, 8) instead."
        )
