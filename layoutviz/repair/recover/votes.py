"""Is each value near an end part of the array, or of a margin?

A value of the array is cheap to describe, given the one a row further in. A margin is cheaper to
describe as plain bytes, such as text, zeros or small integers. So each value casts a vote, which is
the bits that it saves by being margin.
"""

import numpy as np

from .evidence import MAX_CHANNELS, Values, places

WINDOWS = (2**12, 2**15, 2**18)  # values at each end. A margin is also at most a third of all.
SETTLED_BITS = 100  # Once the total has fallen this far, the margin is behind, as in a dark scan.
# The bits for a byte of a margin: a zero or one of a stretch of like bytes, a letter, and any other
BLANK_BITS, LETTER_BITS, OTHER_BITS = 3.0, 7.5, 9.0
SURPRISES = 0.05  # the share of steps that may be anything, whatever the sample shows
COMMON = 0.1  # A value that fills this share of the array's middle is its background, as sea is.
ZERO_VOTE = 1  # for each byte in a stretch of zeros, where they are not the background
ABSTAIN_BITS = 0.03  # Among margins that are otherwise as good, the shortest wins.
MARGIN_BITS = 16  # what it costs to claim a margin at all
SERIES_MARGIN_BITS = 100  # and with no rows to bear it out: a series may well start with 0, 1, 2


class Votes:
    """Entry n of `header` or `trailer` is the bits saved by a margin of n values at that end.

    They cover at least `least` values, and go on while the votes are not settled.

    >>> wave = np.sin(np.arange(3000) / 9 + 1).astype("f4")
    >>> values = Values(np.frombuffer(wave.tobytes() + bytes(56), "f4"))
    >>> votes = Votes(values, row=113, least=0)
    >>> int(votes.header.argmax()), int(votes.trailer.argmax())
    (0, 14)
    """

    def __init__(self, values: Values, row: int, least: int) -> None:
        self._values, self._row = values, row
        self._count = values.size - max(row, values.channels)  # that have both neighbours
        self._across, self._along = map(self._step_bits, (row, values.channels))
        middle = values.size // 3 + places(values.size // 3)
        kinds, counts = np.unique(_as_items(values.bytes_at(middle)), return_counts=True)
        self._common = kinds[counts > COMMON * middle.size]
        self.header = self._totals(0, 1, least)
        self.trailer = self._totals(values.size - 1, -1, least)

    def _step_bits(self, hop: int) -> np.ndarray:
        """For each byte of a value, the bits for each of its 256 steps to the value `hop` on."""
        positions = places(self._count)
        steps = self._values.bytes_at(positions + hop) - self._values.bytes_at(positions)
        steps = steps[steps.any(axis=1)]
        both_ways = np.concatenate([steps, -steps])
        counts = np.array([np.bincount(lane, minlength=256) for lane in both_ways.T])
        return -np.log2((1 - SURPRISES) * counts / max(len(both_ways), 1) + SURPRISES / 256)

    def _totals(self, first: int, inwards: int, least: int) -> np.ndarray:
        for window in WINDOWS:
            length = min(max(window, min(least, WINDOWS[-1])), self._values.size // 3, self._count)
            totals = np.cumsum(self._cast(first + inwards * np.arange(length), inwards))
            is_behind = totals < np.maximum.accumulate(totals) - SETTLED_BITS
            if is_behind.any():  # Whatever looks like a margin further in is part of the array.
                behind = totals[is_behind.argmax() :]
                np.minimum.accumulate(behind, out=behind)
            if is_behind.any() or length < window:
                break
        claim = MARGIN_BITS if self._row > MAX_CHANNELS else SERIES_MARGIN_BITS
        return np.append(0, totals - claim)

    def _cast(self, positions: np.ndarray, inwards: int) -> np.ndarray:
        """The vote of each value. Background, fill values and copies of the row within abstain."""
        channels = self._values.channels
        hops = (0, self._row, channels)
        here, below, beside = (self._values.bytes_at(positions + inwards * hop) for hop in hops)
        lanes = np.arange(here.shape[1])
        as_margin = _margin_bits(here)
        given_below = self._across[lanes, here - below].sum(axis=1)
        given_beside = self._along[lanes, here - beside].sum(axis=1)
        # Where an edge runs between two rows, a value is still like the one beside it. So are text
        # and zeros, so they get no such second chance.
        given_either = 1 - np.logaddexp2(-given_below, -given_beside)
        is_plain = as_margin <= LETTER_BITS * len(lanes)
        votes = np.where(is_plain, given_below, given_either) - as_margin

        is_copy = (here == below).all(axis=1)
        votes[is_copy] = np.where(here[is_copy].any(axis=1), -ABSTAIN_BITS, ZERO_VOTE * len(lanes))
        repeats = (here == beside).all(axis=1) & (here != here[:, :1]).any(axis=1)
        twice = repeats & np.roll(repeats, -channels)  # Once is just two like channels.
        is_fill = twice | np.roll(twice, channels) | np.roll(twice, 2 * channels)
        votes[is_fill | np.isin(_as_items(here), self._common)] = -ABSTAIN_BITS
        return votes


def _as_items(data: np.ndarray) -> np.ndarray:
    """Each row of bytes as one item."""
    return data.view(f"S{data.shape[1]}")[:, 0]


def _margin_bits(data: np.ndarray) -> np.ndarray:
    """The bits for each row of bytes, as part of a margin. A row of zeros counts as one byte."""
    flat = data.ravel()
    is_letter = (flat >= ord(" ")) & (flat <= ord("~"))
    # A grey pixel repeats its byte too, so a stretch must be longer than any pixel.
    repeats = np.all([flat == np.roll(flat, n) for n in range(1, MAX_CHANNELS + 1)], axis=0)
    bits = np.select([repeats | (flat == 0), is_letter], [BLANK_BITS, LETTER_BITS], OTHER_BITS)
    return np.where(data.any(axis=1), bits.reshape(data.shape).sum(axis=1), BLANK_BITS)
