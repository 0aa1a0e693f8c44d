"""Does an axis end here? Lay the values out in rows of that length, and real data shows it.

- Each row *echoes* the one above: it rises and falls in the same places.
- Each value is *aligned*: nearer to the one straight above than to those further along.
- There is a *seam* where one row ends and the next begins: a jump from one edge to the other.

The same holds for planes of rows, and so on upwards. Each is measured on a sample, where every
place has one vote, so fill values and NaN do no harm.
"""

from typing import NamedTuple

import numpy as np

PIECES, PIECE = 512, 8  # A sample is this many pieces of this many neighbours.
_SPREAD = np.sort(np.random.default_rng(0).random(PIECES))


class Evidence(NamedTuple):
    """Each is 0 where no axis ends, and at most about 1."""

    echo: float
    alignment: float
    seam: float

    @property
    def strength(self) -> float:
        return self.echo + 0.7 * self.alignment + self.seam


def weigh(values: np.ndarray, stride: int, extent: int, within: int) -> Evidence:
    """The evidence that an axis with this stride has this extent, inside one of `within`."""
    found = Evidence(
        echo(values, stride, extent),
        alignment(values, stride, extent),
        seam(values, stride, extent, within),
    )
    is_suspect = found.seam < 0.1 < found.strength
    return Evidence(0, 0, 0) if is_suspect and _is_tone(values, stride, extent) else found


def echo(values: np.ndarray, stride: int, extent: int) -> float:
    """How much better the ups and downs match `extent` hops on than one hop more or less."""
    starts = places(values.size - (extent + 2) * stride)
    here = np.sign(steps(values, starts, stride, 1))
    there = np.sign(steps(values, starts + (extent - 1) * stride, stride, 3))
    short, exact, long = (here * there).sum(axis=1)
    if extent == 2:  # In noise, a rise is followed by a fall, and that is no echo.
        short = long = max(short, long, 0)
    return _beyond_chance(exact - (short + long) / 2, int(np.count_nonzero(here)))


def alignment(values: np.ndarray, stride: int, extent: int) -> float:
    """How much nearer a value is to the one `extent` hops on than to those either side of that."""
    aside = min(max(extent // 4, 1), 8)
    hops = np.array([0, *(extent + n for n in (0, -aside, aside, -1, 1))])[:, None]
    here, *there = at(values, places(values.size - (extent + aside) * stride) + hops * stride)
    exact, *others = np.abs(there - here)
    if any(_excess(exact, nearby) > 0.1 for nearby in others[2:]):
        return 0
    return min(_excess(far, exact) for far in others[:2])


def seam(values: np.ndarray, stride: int, extent: int, within: int) -> float:
    """How much larger the step after every `extent` hops is than the steps on either side.

    The ends of the longer axis, of `within` hops, are seams anyway, so they are left out.
    """
    row, across = np.divmod(places(values.size // extent - stride), stride)
    ends = (row + 1) * extent
    starts = ((ends - 2) * stride + across)[ends % within != 0]
    before, jump, after = np.abs(steps(values, starts, stride, 3))
    return min(_excess(jump, before), _excess(jump, after))


def _is_tone(values: np.ndarray, stride: int, extent: int) -> bool:
    """A tone repeats itself too, but it also does so many times within each supposed row."""
    number, length = values.size // (extent * stride), min(extent, 1024)
    starts = np.linspace(0, number - 1, 16).astype(int) * extent * stride
    rows = at(values, starts[:, None] + stride * np.arange(length)).clip(-1e100, 1e100)
    rows -= rows.mean()
    match = np.fft.irfft(abs(np.fft.rfft(rows, 2 * length)) ** 2).sum(axis=0)[: length // 3 + 1]
    has_swung = np.minimum.accumulate(match) < 0
    is_periodic = (match[has_swung] > 0.5 * match[0]).any()
    if is_periodic and number == 2:  # These are left and right, unless the sound never fades.
        loudness = np.array([part.std() for part in np.array_split(rows[0], 4)])
        return bool(np.ptp(loudness) < 0.05 * loudness.max())
    return bool(is_periodic)


def roughness(values: np.ndarray, stride: int) -> float:
    """How far apart neighbours are in rank, against strangers: 0 for a constant, 1 for noise."""
    starts = places(values.size - stride)
    pairs = at(values, np.stack([starts, starts + stride]))
    here, there = np.searchsorted(np.sort(pairs, axis=None), pairs)
    strangers = np.random.default_rng(0).permutation(there)
    return float(np.abs(here - there).sum() / max(np.abs(here - strangers).sum(), 1))


def _excess(a: np.ndarray, b: np.ndarray) -> float:
    """From 0, where `a` is no larger than `b` on the whole, to 1, where it is always far larger."""
    total = a + b
    votes = (a - b) / np.where(total > 0, total, 1)
    return _beyond_chance(votes.sum(), int(np.count_nonzero(total)))


def _beyond_chance(total: float, count: int) -> float:
    """The mean of `count` votes, less what luck could give so few."""
    return float(max(total - 1.5 * count**0.5, 0) / max(count, 1))


def places(count: int) -> np.ndarray:
    """A sample of the positions below `count`, or all of them if they are few."""
    if count <= PIECES * PIECE:
        return np.arange(max(count, 0))
    starts = (_SPREAD * (count - PIECE)).astype(int)
    return (starts[:, None] + np.arange(PIECE)).ravel()


def steps(values: np.ndarray, starts: np.ndarray, stride: int, count: int) -> np.ndarray:
    """How the values change over `count` hops of `stride` from each start."""
    return np.diff(at(values, starts + stride * np.arange(count + 1)[:, None]), axis=0)


def at(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The numbers at these positions, counted row by row."""
    if values.flags.c_contiguous:
        return numbers(values.reshape(-1)[positions])
    return numbers(values[np.unravel_index(positions.ravel(), values.shape)]).reshape(
        positions.shape
    )


def numbers(values: np.ndarray) -> np.ndarray:
    """Floats that can be subtracted: NaN and infinity become one more fill value."""
    with np.errstate(invalid="ignore", over="ignore"):
        floats = values.real.astype(np.float64)
        return np.where(np.abs(floats) < 1e300, floats, 1e300)
