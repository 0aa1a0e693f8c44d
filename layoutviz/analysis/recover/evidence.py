"""Does an axis end here? Real data shows it in two ways.

Lay the values out in rows of the right length. Each row then *echoes* the one above: it rises and
falls in the same places. And there is a *seam* where one row ends and the next begins: a jump, from
one edge of the picture to the other. The same holds for planes of rows, and so on upwards.

Both are measured on a sample, by comparing values, so fill values and NaN do no harm.
"""

from typing import NamedTuple

import numpy as np

RUNS, RUN = 512, 16  # A sample is this many runs of this many neighbours.
_SPREAD = np.sort(np.random.default_rng(0).random(RUNS))


class Evidence(NamedTuple):
    """Each is near 0 where no axis ends, and at most about 1."""

    echo: float
    seam: float

    @property
    def strength(self) -> float:
        return self.echo + self.seam


def places(count: int) -> np.ndarray:
    """A sample of the positions below `count`, or all of them if they are few."""
    if count <= RUNS * RUN:
        return np.arange(max(count, 0))
    starts = (_SPREAD * (count - RUN)).astype(int)
    return (starts[:, None] + np.arange(RUN)).ravel()


def numbers(values: np.ndarray) -> np.ndarray:
    """Floats that can be subtracted: NaN and infinity become one more fill value."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.fmax(np.fmin(values.real.astype(np.float64), 1e300), -1e300)


def at(values: np.ndarray, positions: np.ndarray) -> np.ndarray:
    """The numbers at these positions, counted row by row."""
    if values.flags.c_contiguous:
        return numbers(values.reshape(-1)[positions])
    return numbers(values[np.unravel_index(positions, values.shape)])


def steps(values: np.ndarray, starts: np.ndarray, stride: int, count: int) -> np.ndarray:
    """How the values change over `count` hops of `stride` from each start."""
    hops = stride * np.arange(count + 1)
    return np.diff(at(values, hops[:, None] + starts), axis=0)


def echo(values: np.ndarray, stride: int, extent: int) -> float:
    """How much better the ups and downs match `extent` hops on than one hop more or less."""
    starts = places(values.size - (extent + 2) * stride)
    here = np.sign(steps(values, starts, stride, 1))
    there = np.sign(steps(values, starts + (extent - 1) * stride, stride, 3))
    short, exact, long = (here * there).sum(axis=1)
    if extent == 2:  # In noise, a rise is followed by a fall, and that is no echo.
        short = long = max(short, long)
    return _beyond_chance(exact - (short + long) / 2, int(np.count_nonzero(here)))


def seam(values: np.ndarray, stride: int, extent: int, within: int) -> float:
    """How much larger the step after every `extent` hops is than the steps on either side.

    The ends of a longer axis, of `within` hops, are seams anyway, so they are left out.
    """
    row, across = np.divmod(places(values.size // extent - stride), stride)
    ends = (row + 1) * extent
    starts = ((ends - 2) * stride + across)[ends % within != 0]
    before, jump, after = np.abs(steps(values, starts, stride, 3))
    return min(_excess(jump, before), _excess(jump, after))


def _excess(a: np.ndarray, b: np.ndarray) -> float:
    """From -1, where `a` is always far smaller than `b`, to 1, where it is always far larger."""
    a, b = a[a + b > 0], b[a + b > 0]
    return _beyond_chance(((a - b) / (a + b)).sum(), len(a))


def _beyond_chance(total: float, count: int) -> float:
    """The mean of `count` votes, less what luck could give so few."""
    return float((total - 2 * count**0.5) / max(count, 1))


def weigh(values: np.ndarray, stride: int, extent: int, within: int) -> Evidence:
    """The evidence that an axis with this stride has this extent."""
    return Evidence(echo(values, stride, extent), seam(values, stride, extent, within))


def roughness(values: np.ndarray, stride: int) -> float:
    """How far apart neighbours are in rank: 0 for a constant, and 1/3 for noise."""
    starts = places(values.size - stride)
    pairs = at(values, np.stack([starts, starts + stride]))
    ranks = np.searchsorted(np.sort(pairs, axis=None), pairs)
    return float(np.abs(ranks[0] - ranks[1]).sum() / max(pairs.size * len(starts), 1))
