"""Where do the values start and stop, if a header comes before them or a trailer after?

A value of the array is cheap to describe, given the one a row further in. A margin is not: it is
cheaper to describe as plain bytes, such as text, zeros or small integers. So each value near an end
casts a vote, which is the bits that it saves by being margin. The best margins save most.
"""

from typing import NamedTuple

import numpy as np

from .evidence import MAX_CHANNELS, Values, places, some_rows

WINDOWS = (2**12, 2**15, 2**18)  # values at each end. A margin is also at most a third of all.
SETTLED_BITS = 100  # Once the total has fallen this far, the margin is behind.
# The bits for a byte of a margin: a zero or one of a stretch of like bytes, a letter, and any other
BLANK_BITS, LETTER_BITS, OTHER_BITS = 3.0, 7.5, 9.0
SURPRISES = 0.05  # the share of steps that may be anything, whatever the sample shows
COMMON = 0.1  # a share of the array's values
ZERO_VOTE = 1  # for each byte in a stretch of zeros, if the array has few
ABSTAIN_BITS = 0.03  # Among margins that are otherwise as good, the shortest wins.
MARGIN_BITS = 16  # what it costs to claim a margin at all
SERIES_MARGIN_BITS = 100  # with no rows to bear it out. A series may well start with 0, 1, 2.
SEAM_BITS = 60  # what a perfect seam adds, for a start at its column
EVEN_BITS = 100  # what a margin costs besides, if the rows come out even without one
CUT_BITS = 60  # what it costs to claim that the rows do not come out even


class Margins(NamedTuple):
    start: int
    stop: int
    lead: float  # in bits, over the next best place for whole rows


class Votes(NamedTuple):
    """Entry n is the bits saved by taking the first or the last n values for a margin."""

    header: np.ndarray
    trailer: np.ndarray


def find_margins(values: Values, row: int) -> Margins:
    """The positions of the first value and of the one after the last, given the length of a row.

    >>> y, x = np.mgrid[:60, :85]
    >>> field = np.sin(x * x / 50 + y / 17).astype("f4")
    >>> values = Values(np.frombuffer(b"Version 2.0\\n" + field.tobytes() + bytes(56), "f4"))
    >>> find_margins(values, row=85)[:2]
    (3, 5103)
    """
    header, trailer = count_votes(values, row, least=2 * row)
    header = header + SEAM_BITS * np.resize(seams(values, row), len(header))
    if values.size % row == 0 < row - MAX_CHANNELS:
        header[1:] -= EVEN_BITS
        trailer[1:] -= EVEN_BITS
    # For each header, the best trailer of those that leave whole rows
    by_spare = np.pad(trailer, (0, -len(trailer) % row), constant_values=-np.inf).reshape(-1, row)
    spare = (values.size - np.arange(len(header))) % row
    even = header + by_spare.max(axis=0)[spare]
    start = int(even.argmax())
    if values.size % row and even[start] < header.max() + trailer.max() - CUT_BITS:
        return Margins(int(header.argmax()), values.size - int(trailer.argmax()), 0)
    ends = by_spare[:, spare[start]]
    stop = values.size - int(ends.argmax()) * row - int(spare[start])
    return Margins(start, stop, min(lead_of(even), lead_of(ends)))


def lead_of(scores: np.ndarray) -> float:
    """How far the best score is ahead of the next."""
    second, best = np.sort(np.append(scores, -np.inf))[-2:]
    return float(best - second)


def seams(values: Values, row: int) -> np.ndarray:
    """For each column, from 0 to 1: how much larger the step to it is than the steps beside that.

    With channels, a step is from one pixel to the next.
    """
    pixel = values.channels
    if row < 3 * pixel or values.size < 4 * row:
        return np.zeros(row)
    starts = row + some_rows(values.size // row - 2, row)
    lines = values.at(starts[:, None] + np.arange(-2 * pixel, row + 2 * pixel))
    steps = abs(lines[:, pixel:] - lines[:, :-pixel])
    jump, beside = steps[:, pixel:-pixel], np.maximum(steps[:, : -2 * pixel], steps[:, 2 * pixel :])
    votes = ((jump - beside) / np.where(jump + beside > 0, jump + beside, 1)).mean(axis=0)
    return np.maximum(np.mean([votes[n : n + row] for n in range(pixel)], axis=0), 0)


def count_votes(values: Values, row: int, least: int) -> Votes:
    """The votes at both ends, where each value is predicted by the one `row` places further in.

    A value that is common in the array, or is one of a stretch of fill values, does not vote.
    It counts at least `least` values at each end, and goes on while the votes are not settled.
    """
    pixel = values.channels
    claim = MARGIN_BITS if row > MAX_CHANNELS else SERIES_MARGIN_BITS
    count = values.size - max(row, pixel)
    across, along = (_step_bits(values, places(count), hop) for hop in (row, pixel))
    middle = values.size // 3 + places(values.size // 3)
    kinds, counts = np.unique(_whole(values.bytes_at(middle)), return_counts=True)
    common = kinds[counts > COMMON * middle.size]

    def saved(positions: np.ndarray, inwards: int) -> np.ndarray:
        here, below, beside = (values.bytes_at(positions + inwards * n) for n in (0, row, pixel))
        lanes = np.arange(here.shape[1])
        as_margin, as_value = _margin_bits(here), across[lanes, here - below].sum(axis=1)
        # Where an edge runs between two rows, a value is still like the one beside it.
        either = 1 - np.logaddexp2(-as_value, -along[lanes, here - beside].sum(axis=1))
        votes = np.where(as_margin > LETTER_BITS * len(lanes), either, as_value) - as_margin
        repeats = (here == beside).all(axis=1) & (here != here[:, :1]).any(axis=1)
        is_fill = repeats | np.roll(repeats, pixel)
        is_same = (here == below).all(axis=1)
        votes[is_same] = np.where(here[is_same].any(axis=1), -ABSTAIN_BITS, ZERO_VOTE * len(lanes))
        votes[is_fill | np.isin(_whole(here), common)] = -ABSTAIN_BITS
        return np.append(0, np.cumsum(votes) - claim)

    def from_end(first: int, inwards: int) -> np.ndarray:
        for window in WINDOWS:
            length = min(max(window, min(least, WINDOWS[-1])), values.size // 3, count)
            totals = saved(first + inwards * np.arange(length), inwards)
            is_behind = totals[1:] < np.maximum.accumulate(totals[1:]) - SETTLED_BITS
            if is_behind.any():  # Whatever looks like a margin further in is part of the array.
                behind = totals[is_behind.argmax() + 1 :]
                np.minimum.accumulate(behind, out=behind)
            if is_behind.any() or length < window:
                break
        return totals

    return Votes(from_end(0, 1), from_end(values.size - 1, -1))


def _whole(data: np.ndarray) -> np.ndarray:
    """Each row of bytes as one item."""
    return data.view(f"S{data.shape[1]}")[:, 0]


def _step_bits(values: Values, positions: np.ndarray, hop: int) -> np.ndarray:
    """For each byte of a value, the bits for each of its 256 steps to the value `hop` further."""
    steps = values.bytes_at(positions + hop) - values.bytes_at(positions)
    steps = steps[steps.any(axis=1)]
    both_ways = np.concatenate([steps, -steps])
    counts = np.array([np.bincount(lane, minlength=256) for lane in both_ways.T])
    return -np.log2((1 - SURPRISES) * counts / max(len(both_ways), 1) + SURPRISES / 256)


def _margin_bits(data: np.ndarray) -> np.ndarray:
    """The bits for each row of bytes, as part of a margin."""
    flat = data.ravel()
    is_letter = (flat >= ord(" ")) & (flat <= ord("~"))
    repeats = np.all([flat == np.roll(flat, n) for n in range(1, MAX_CHANNELS + 1)], axis=0)
    bits = np.select([repeats | (flat == 0), is_letter], [BLANK_BITS, LETTER_BITS], OTHER_BITS)
    return np.where(data.any(axis=1), bits.reshape(data.shape).sum(axis=1), BLANK_BITS)
