"""What type are the values, in which byte order, and at which byte does the first one start?

The right width, byte order and start are those in which each value is cheapest to describe, given
the one before. Then the values show whether they are floats, signed or unsigned.
"""

from dataclasses import replace
from math import lcm
from typing import NamedTuple

import numpy as np

from ...core.errors import LayoutError
from .element import BFloat16, Element, Int24, element
from .evidence import MAX_CHANNELS, TINY, numbers
from .floats import HALF_TYPICAL, half_precision, is_float, wide_real_order
from .layout import ByteLayout

WIDTHS = [
    *(element(order + code) for code in ("i4", "i8", "i2") for order in "<>"),
    element("u1"),
    Int24(),
    Int24(is_big_endian=True),
]
PIECES, PIECE = 96, 240  # The sample is this many pieces of about this many bytes.
CLOSE = 1.04  # A type that costs less than this many times the best is a rival.
# Factors on the cost, for what is possible but less usual
BETWEEN_MARGINS = 1.15  # values that line up with neither end of the bytes
SHIFTED_UP = 1.1  # integers whose low byte is always zero, as the other byte order gives
ALIKE = 0.7  # the overlap of two bytes' histograms. Padding full of noise gives up to a half.
NOT_FLOAT = 1.1


class Sample(NamedTuple):
    """Pieces of a block's bytes. Each starts at a multiple of every likely size of value."""

    pieces: np.ndarray

    def stored(self, dtype: np.dtype, phase: int) -> np.ndarray:
        """The values that start `phase` bytes into each piece, with one row for each piece."""
        count = (self.pieces.shape[1] - phase) // dtype.itemsize
        return self.pieces[:, phase : phase + count * dtype.itemsize].view(dtype)

    def words(self, of: Element, phase: int) -> np.ndarray:
        """The bits of each value as an unsigned integer. A complex value gives two."""
        if isinstance(of, Int24):
            return replace(of, is_signed=False).decode(self.stored(of.stored, phase))
        width = min(np.empty(0, of.stored).real.itemsize, 8)
        return self.stored(np.dtype(f"{of.order}u{width}"), phase).astype(f"u{width}")


class Choice(NamedTuple):
    element: Element
    phase: int  # the bytes before the first whole value
    cost: float


def choose_types(
    block: ByteLayout, hinted: list[Element] | None, order: str = "", refuses: bool = True
) -> list[Choice]:
    """The best type for a block of bytes, and then those that the sample cannot tell from it.

    `hinted` limits the types to these. `order` is the byte order, if record markers have shown it.

    >>> from layoutviz.repair.recover import open_source
    >>> data = b"odd" + np.sin(np.arange(5000) / 99).astype(">f4").tobytes()
    >>> block = ByteLayout.packed(open_source(data), element("u1"), 0, (len(data),))
    >>> [(str(choice.element), choice.phase) for choice in choose_types(block, None)]
    [('big-endian float32', 3)]
    """
    length = block.shape[-1]
    sample = sample_of(block, lcm(PIECE, *(each.size for each in hinted or ())))
    is_wide = hinted is not None and hinted[0].stored.kind == "f" and hinted[0].size == 16
    if refuses and (is_wide or not hinted):
        slots = sample.stored(np.dtype("V16"), length % 16).reshape(-1, 1).view("u1")
        order = wide_real_order(slots, block.source.name, is_wide) or order
    allowed = _allowed(block, hinted or WIDTHS, order)
    choices = [
        _priced(sample, each, phase, length, hinted is not None)
        for each in allowed
        for phase in _phases(each, length)
    ]
    choices.sort(key=lambda choice: choice.cost)
    is_vague = block.size < TINY or sample.pieces.min() == sample.pieces.max()
    close = [each for each in choices if is_vague or each.cost <= CLOSE * choices[0].cost]
    if hinted:
        return close
    meant = [each._replace(element=e) for each in close for e in _meanings(sample, each)]
    given = block.source.given
    if given is not None and not order and _suits(Element(given.dtype), meant, sample):
        return [Choice(Element(given.dtype), 0, 0)]
    return meant


def typed(block: ByteLayout, choice: Choice) -> ByteLayout:
    """The whole values in each stretch of a block."""
    size = choice.element.size
    shape = (*block.shape[:-1], (block.shape[-1] - choice.phase) // size)
    strides = (*block.strides[:-1], size)
    return ByteLayout(block.source, choice.element, block.offset + choice.phase, shape, strides)


def sample_of(block: ByteLayout, piece: int = PIECE) -> Sample:
    """Pieces from all through the block but its very ends, without those that are plain fill."""
    length = block.shape[-1]
    piece = piece if length >= 2 * piece else length
    each = length // piece
    count = block.size // length * each
    picks = np.linspace(count // 20, count - 1 - count // 20, 4 * max(PIECES * PIECE // piece, 8))
    stretch, place = np.divmod(np.unique(picks.astype(int)), each)
    starts = stretch * length + place * piece
    pieces = block.values.bytes_at(starts[:, None] + np.arange(piece))[..., 0]
    varied = pieces[(pieces[:, 16:] != pieces[:, :-16]).any(axis=1)]
    return Sample(varied[:: 1 + varied.size // (PIECES * PIECE)] if len(varied) > 4 else pieces)


def _allowed(block: ByteLayout, elements: list[Element], order: str) -> list[Element]:
    """The types that fit the block's length, and its byte order unless the user stated another."""
    length = block.shape[-1]
    allowed = [each for each in elements if _phases(each, length)]
    if not allowed:
        raise LayoutError(
            f"{block.source.name} has {length} bytes of values together, which is not a whole "
            f"number of {elements[0].name}. Check the dtype, or leave it out."
        )
    # One switch of the compiler sets the byte order of the markers and of the values.
    in_order = [each for each in allowed if each.order in (order, "|")]
    return in_order if order and in_order else allowed


def _phases(of: Element, length: int) -> list[int]:
    """Where the first value may start. A few bytes are taken to have no margins."""
    if length <= TINY or length < 2 * of.size:
        return [0] if length % of.size == 0 else []
    return list(range(of.size)) if of.size <= 8 else sorted({0, length % of.size})


def _priced(sample: Sample, of: Element, phase: int, length: int, is_hinted: bool) -> Choice:
    """The bits for each byte, times the factors for what is unusual."""
    factor = 1 if phase in (0, length % of.size) else BETWEEN_MARGINS
    if of.stored.names:
        return Choice(of, phase, factor * _record_bits(sample.stored(of.stored, phase)))
    words = sample.words(of, phase)
    bits, is_shifted = _step_bits(words, min(of.size, words.itemsize))
    if of.stored.kind in "fc" if is_hinted else _are_floats(of, words):
        is_shifted &= np.median(words & 0xFF) > 0  # A round float ends in zeros.
    else:
        factor *= NOT_FLOAT
    return Choice(of, phase, bits * factor * (SHIFTED_UP if is_shifted else 1))


def _are_floats(of: Element, words: np.ndarray) -> bool:
    """Half of a float64 can pass for a float32, so odd and even places must each hold floats."""
    if of.size == 4 and words.shape[1] > 1:
        return is_float(words[:, 0::2]) and is_float(words[:, 1::2]) and _has_exponent(words)
    return of.size >= 4 and is_float(words) and _has_exponent(words)


def _has_exponent(words: np.ndarray) -> bool:
    """Two small integers make a sane float too, but then its two halves have like top bytes."""
    used, bits = words[words != 0], 8 * words.itemsize
    top, middle = (
        np.bincount((used >> (end - 8) & 0xFF).astype(int), minlength=256)
        for end in (bits, bits // 2)
    )
    return bool(np.minimum(top, middle).sum() < ALIKE * used.size)


def _record_bits(records: np.ndarray) -> float:
    """The mean cost of a record's fields, each from one record to the next."""
    costs = []
    for name in records.dtype.names or ():
        field = records[name].reshape(*records.shape, -1)[..., 0]
        if field.dtype.names:
            costs.append(_record_bits(field))
        elif field.dtype.kind in "iuf" and field.itemsize <= 8:
            words = field.view(f"{field.dtype.str[0]}u{field.itemsize}")
            costs.append(_step_bits(words.astype(f"u{field.itemsize}"), field.itemsize, 1)[0])
    return float(np.mean(costs or [0]))


def _step_bits(words: np.ndarray, width: int, channels: int = MAX_CHANNELS) -> tuple[float, bool]:
    """The bits for each byte that the steps between words take, and if their low byte is idle."""
    if words.shape[1] < 2:
        words = words.reshape(1, -1)
    if words.size < 2:
        return 8, False
    if width == 2 and not (words % 257).any():  # Bytes were stretched to 16 bits by doubling.
        words = words // 257
    spare = 8 * (words.itemsize - width)  # Shifted to the top, a step wraps round as it should.
    signed = (words << spare).view(f"i{words.itemsize}")
    lags = range(1, min(channels, max(words.shape[1] // 4, 1)) + 1)
    bits, zeros = min(_bits((signed[:, lag:] - signed[:, :-lag]) >> spare) for lag in lags)
    return bits / width, zeros >= 8


def _bits(steps: np.ndarray) -> tuple[float, float]:
    """The mean length of a code for steps, and how many zeros most of them end in.

    The code gives the places of a step's highest and lowest ones, its sign, and the digits between.
    """
    moves = steps[steps != 0]
    highest, lowest = np.frexp(moves.astype(float))[1], np.frexp((moves & -moves).astype(float))[1]
    counts = np.append(np.bincount(highest * 65 + lowest), steps.size - moves.size)
    shares = counts[counts > 0] / steps.size
    digits = np.maximum(highest - lowest, 1).sum() / steps.size
    zeros = np.bincount(lowest, minlength=1).argmax() - 1
    return float(digits - (shares * np.log2(shares)).sum()), float(zeros)


def _meanings(sample: Sample, choice: Choice) -> list[Element]:
    """Floats, signed and unsigned integers of one width all cost alike. These are likely."""
    of, words = choice.element, sample.words(choice.element, choice.phase)
    if isinstance(of, Int24):
        return [of]
    if _are_floats(of, words):
        return [element(f"{of.order}f{of.size}")]
    if (
        of.size == 8
        and not (words >> 32).any() | (words == 0).all()
        and is_float(words.astype("u4"))
    ):
        return [element(f"{of.order}f4")]  # with a zero after each, as real values are if complex
    integer = element(f"{of.order}{'i' if _is_signed(words) else 'u'}{of.size}")
    typical = half_precision(words) if of.size == 2 else None
    if typical is None:
        return [integer]
    halves = [element(f"{of.order}f2"), BFloat16(np.dtype(f"{of.order}u2"))]
    return (
        [halves[0], integer]
        if HALF_TYPICAL[0] < typical < HALF_TYPICAL[1]
        else [integer, halves[0]]
    )


def _is_signed(words: np.ndarray) -> bool:
    """As bytes, signed values pass smoothly from 255 to 0, and unsigned ones from 127 to 128."""
    turns = words.ravel() / 256.0**words.itemsize
    low, high = np.sort([turns[:-1], turns[1:]], axis=0)
    round_the_end = high - low > 7 / 8
    through_middle = np.count_nonzero((high - low < 1 / 8) & (low < 0.5) & (high > 0.5))
    if words.itemsize > 1:
        return bool(np.count_nonzero(round_the_end) >= through_middle)
    is_grey = (low > 0) & (high < 255 / 256)  # Black beside white is no sign of anything.
    return bool(np.count_nonzero(round_the_end & is_grey) > 4 * through_middle + turns.size / 200)


def _suits(own: Element, likely: list[Choice], sample: Sample) -> bool:
    """An array keeps the type that it has, unless its bytes speak against it."""
    best, kind = likely[0].element, own.stored.kind
    stored = sample.stored(own.stored, 0)
    if own in [each.element for each in likely] or kind == "b" or np.ptp(numbers(stored)) == 0:
        return True
    words = sample.words(own, 0)
    if kind in "fc":
        is_pair = kind == "f" and best.stored.kind == "f" and best.size < own.size
        return not is_pair and (words.itemsize < 4 or is_float(words))
    is_alike = best.stored.kind in "iu" and (best.order, best.size) == (own.order, own.size)
    return is_alike and not (words >> (8 * own.size - 1)).any()
