"""Is there a header before the values, or padding after each row?

Either spoils the count of values, so the row's length must be found without dividing that count.
"""

import numpy as np

from .evidence import numbers, weigh
from .runs import Runs

STRETCH = 2**16  # values from the middle, in which to look for a row
MIN_ROWS, MAX_ROWS = 8, 64  # that it takes to judge a column, and that are read


def trimmed(data: np.ndarray, runs: Runs, dtype: np.dtype) -> Runs:
    """The runs without a header or padding, if the values show either."""
    if runs.number > 1:
        return runs
    values, size = runs.view(data, dtype)[0], dtype.itemsize
    for pitch in _pitches(values):
        start = _first_row(values, pitch)
        if start is None:
            continue
        number = (values.size - start) // pitch
        rows = values[start : start + number * pitch].reshape(number, pitch)
        if padding := _padding(rows):
            return Runs(runs.start + start * size, (pitch - padding) * size, number, padding * size)
        return Runs(runs.start + start * size, rows.size * size)
    return runs


def _pitches(values: np.ndarray) -> list[int]:
    """The lags at which the ups and downs repeat most sharply, shortest first."""
    start = max(values.size - STRETCH, 0) // 2
    signs = np.sign(np.diff(numbers(values[start : start + STRETCH])))
    if signs.size < 16 * MIN_ROWS:
        return []
    spectrum = np.fft.rfft(signs, 2 * STRETCH)
    match = np.fft.irfft(abs(spectrum) ** 2)[: signs.size // 4]
    # Channels repeat every 2, 3 or 4 values, so a row must stand out from lags 12 away.
    peaks = match[24:-12] - np.maximum(match[12:-24], match[36:])
    peaks = np.concatenate([np.zeros(24), peaks])
    best = [int(lag) for lag in np.argsort(-peaks)[:3] if peaks[lag] > 0.03 * match[0]]
    parts = [best[0] // k for k in range(8, 1, -1) if best[0] % k == 0] if best else []
    best = [lag for lag in parts if peaks[lag] > 0.7 * peaks[best[0]]] + best
    return [lag for lag in best if values.size // lag >= MIN_ROWS]


def _first_row(values: np.ndarray, pitch: int) -> int | None:
    """Where rows of this pitch start, or None if the values show no such rows."""
    spare = values.size % pitch
    if not spare:
        return 0
    starts = {spare: 0.0, 0: 0.0}
    for start in starts:
        evidence = weigh(values[start:], 1, pitch, values.size)
        starts[start] = evidence.seam if evidence.echo > 0.05 else 0.0
    start = max(starts, key=starts.__getitem__)
    if starts[start] < 0.3:
        if not (_is_foreign(values[:spare], values[spare:]) and evidence.echo > 0.15):
            return None
        start = spare
    return start + pitch * _header_rows(values[start:], pitch) if start else 0


def _is_foreign(head: np.ndarray, body: np.ndarray) -> bool:
    """Whether most of these values lie far outside the range of the rest."""
    head, body = numbers(head), numbers(body[:: 1 + body.size // 4096])
    low, high = body.min(), body.max()
    is_tiny = (head != 0) & (abs(head) < 1e-37)  # as integers are, when they are read as floats
    return bool(is_tiny.any() or np.mean(abs(head - (low + high) / 2) > high - low) > 0.5)


def _header_rows(values: np.ndarray, pitch: int) -> int:
    """A long header fills whole rows too. They end with a jump far larger than those after it."""
    number = min(values.size // pitch, 8 + 4096 // (pitch * values.itemsize))
    rows = numbers(values[: number * pitch]).reshape(number, pitch)
    jumps = np.median(abs(np.diff(rows, axis=0)), axis=1)
    ends = [k + 1 for k in range(len(jumps) - 4) if jumps[k] > 5 * jumps[k + 1 :].max() > 0]
    return max(ends, default=0)


def _padding(rows: np.ndarray) -> int:
    """The columns at the end that hold one value, or noise, right beside columns of real data.

    A dark border or a coast comes on gradually, or lies on both sides, and is not padding.
    """
    picks = np.unique(np.linspace(0, len(rows) - 2, MAX_ROWS).astype(int))
    here, below = numbers(rows[picks]), numbers(rows[picks + 1])
    is_blank = here == here[0, -1]
    is_dead = is_blank.all(axis=0)
    if not is_dead[-1]:
        ranks = np.searchsorted(np.sort(here, axis=None), [here, below]) / here.size
        rough = abs(ranks[0] - ranks[1]).mean(axis=0)
        is_dead = rough > max(0.17, 4 * np.median(rough[: len(rough) // 2]))
    padding = int(np.argmin(is_dead[::-1]))
    is_abrupt = is_blank[:, [0, -padding - 1]].mean() < 0.4
    is_alone = is_dead[:-padding].mean() < 0.1 if padding else False
    return padding if is_abrupt and is_alone else 0


def is_header(values: np.ndarray, size: int) -> bool:
    """Whether what comes before the last `size` values is something other than more of them."""
    head, body = values[:-size][-4096:], values[-size:]
    text = head.tobytes().strip(b"\0 ")
    is_text = text.isascii() and not body[:4096].tobytes().isascii()
    return (
        is_text
        or _is_foreign(head, body)
        or head.tobytes().count(0) > 0.4 * head.nbytes > 2 * body[: head.size].tobytes().count(0)
    )
