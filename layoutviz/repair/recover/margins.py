"""Is there a header before the values, a trailer after them, or padding after each row?

Each spoils the count of values, so the row's length must be found without dividing that count.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from math import prod
from operator import mul

import numpy as np

from ...core.typed import Ints
from .evidence import at, echo, numbers, places, roughness, seam, weigh
from .runs import Runs
from .strides import divisors

STRETCH = 2**16  # values from the middle, in which to look for rows
LONG = 2000  # Fewer values than this may well be a single row.
MIN_ROWS, MAX_ROWS = 8, 96  # that it takes to judge a column, and that are read


def trimmed(data: np.ndarray, runs: Runs, dtype: np.dtype) -> Runs:
    """The runs without whatever margins the first of them shows."""
    values, size = runs.view(data, dtype)[0], dtype.itemsize
    if runs.number > 1 and values.size < LONG:
        return runs
    for pitch in _pitches(values):
        count, spare = divmod(values.size, pitch)
        rows = values[: count * pitch].reshape(count, pitch)
        if runs.number == 1 and _filler_columns(rows) == pitch - spare:  # The last row has none.
            return Runs(runs.start, spare * size, count + 1, (pitch - spare) * size)
        if ends := _whole_rows(values, pitch):
            runs, values = runs.part(ends[0] * size, ends[1] * size), values[slice(*ends)]
            if runs.number == 1 and (padded := _padded_row(values, pitch)):
                return runs.rows(padded[0] * size, padded[1] * size)
            break
    return runs


def trims_for(shape: Ints, data: np.ndarray, runs: Runs, dtype: np.dtype) -> Iterator[Runs]:
    """With the shape known, less evidence will do: the excess only has to be unlike the rest."""
    values, size = runs.view(data, dtype)[0], dtype.itemsize
    wanted = prod(shape)
    if runs.number > 1 or not 0 < wanted < values.size:
        return
    for number in (shape[0], shape[-1], prod(shape[:-1]), prod(shape[1:])):
        if number > 1 and values.size % number == 0:
            rows, width = values.reshape(number, -1), wanted // number
            if np.ptp(numbers(rows[:: 1 + number // MAX_ROWS, width : width + 4096])) == 0:
                yield runs.rows(rows[0].nbytes, rows[0, width:].nbytes)
    if is_foreign(values[:-wanted], values[-wanted:]):
        yield runs.part(runs.length - wanted * size, runs.length)
    if is_foreign(values[wanted:], values[:wanted]):
        yield runs.part(0, wanted * size)
    if any(wanted % pitch == 0 and values.size % pitch for pitch in _pitches(values)[:1]):
        yield runs.part(runs.length - wanted * size, runs.length)


def _pitches(values: np.ndarray) -> list[int]:
    """The lags at which the ups and downs repeat most sharply. An FFT tries them all at once."""
    start = max(values.size - STRETCH, 0) // 2
    signs = np.sign(np.diff(numbers(values[start : start + STRETCH])))
    if signs.size < 24 * MIN_ROWS:
        return []
    match = np.fft.irfft(abs(np.fft.rfft(signs, 2 * STRETCH)) ** 2)[: signs.size // 4]
    # Channels repeat every 2, 3 or 4 values, so a row must stand out from the lags 12 away.
    peaks = np.pad(match[24:-12] - np.maximum(match[12:-24], match[36:]), (24, 0))
    lags = [int(lag) for lag in np.argsort(-peaks)[:3] if peaks[lag] > 0.03 * match[0]]
    parts = [lag // n for lag in lags[:1] for n in range(8, 1, -1) if lag % n == 0]
    lags = [part for part in parts if peaks[part] > 0.7 * peaks[lags[0]]] + lags
    lags = [lag for lag in lags if values.size // lag >= MIN_ROWS]
    return sorted(lags, key=lambda lag: values.size % lag > 0)


def _whole_rows(values: np.ndarray, pitch: int) -> tuple[int, int] | None:
    """Where the rows start and stop, or None if the values show no rows of this pitch."""
    spare = values.size % pitch
    stop = values.size - spare
    from_start, from_spare = (_seam_at(values, pitch, start) for start in (0, spare))
    if spare and from_start - max(from_spare, 0) > 0.4:
        return 0, stop - pitch * _margin_rows(values[:stop][::-1], pitch, spare)
    start = spare + pitch * _margin_rows(values[spare:], pitch, spare)
    head, body = values[:start], values[start:]
    # A whole row of strange values may be a pole or a border, so that must read as a header.
    is_header = start and (is_foreign(head, body) if spare else _is_written(head, body))
    if (is_header and echo(values, 1, pitch) > 0.1) or from_spare - max(from_start, 0) > 0.3:
        return start, values.size
    is_chance = from_start < 0.1 and not echo(values, 1, pitch)  # A near miss can divide evenly.
    return None if spare or is_chance else (0, values.size)


def _seam_at(values: np.ndarray, pitch: int, start: int) -> float:
    """How much clearer the seam is here than a little way along, within each of 1 to 4 channels."""
    strides = [stride for stride in (1, 2, 3, 4) if pitch % stride == 0]
    stride = min(strides, key=lambda stride: roughness(values, stride))
    here, along = (seam(values[start + n :], stride, pitch // stride, values.size) for n in (0, 12))
    return here - along


def _margin_rows(values: np.ndarray, pitch: int, spare: int) -> int:
    """A long margin fills whole rows too. They end with a jump far larger than those after it."""
    number = min(values.size // pitch, MIN_ROWS + 4096 // (pitch * values.itemsize))
    rows = numbers(values[: number * pitch]).reshape(number, pitch)
    jumps = np.median(abs(np.diff(rows, axis=0)), axis=1)
    for k in range(len(jumps) - 4, 0, -1):
        is_round = spare and (spare + k * pitch) * values.itemsize % 128 == 0  # as many headers are
        if jumps[k - 1] > (2 * np.median(jumps[k:]) if is_round else 5 * jumps[k:].max()) > 0:
            return k
    return 0


def is_foreign(margin: np.ndarray, body: np.ndarray) -> bool:
    """Whether the margin is something other than more of the same values."""
    margin, sample = margin[:4096], body[places(body.size)]
    outer, inner = numbers(margin), numbers(sample)
    is_far = (outer < inner.min() - np.ptp(inner)) | (outer > inner.max() + np.ptp(inner))
    zeros = [x.tobytes().count(0) / x.nbytes for x in (margin, sample)]
    return is_far.mean() > 0.3 or (zeros[0] > 0.4 and zeros[1] < 0.1) or _is_written(margin, body)


def _is_written(margin: np.ndarray, body: np.ndarray) -> bool:
    """Whether the margin holds text, or integers among floats, and the body does not."""

    def signs(values: np.ndarray) -> np.ndarray:
        sizes, text = abs(numbers(values)), values.tobytes()
        has_integers = ((sizes > 0) & (sizes < 1e-37)).any()  # Read as floats, they are minute.
        return np.array([has_integers, text.isascii() and bool(re.search(rb"[A-Za-z]{3}", text))])

    return bool((signs(margin[:4096]) & ~signs(body[:4096])).any())


def _padded_row(values: np.ndarray, pitch: int) -> tuple[int, int] | None:
    """The pitch of padded rows, and their padding. The pitch given may be that of a plane."""
    for row in [*divisors(pitch), pitch]:
        if row >= MIN_ROWS and (padding := _filler_columns(values.reshape(-1, row))):
            return row, padding
    padding = _noise_columns(values.reshape(-1, pitch))
    is_round = is_aligned(pitch * values.itemsize, padding * values.itemsize, values.itemsize)
    return (pitch, padding) if padding >= 4 and is_round else None


def _filler_columns(rows: np.ndarray) -> int:
    """A coast or a dark border comes on gradually, and a pole holds an ordinary value."""
    rows = rows[_some(len(rows))]
    is_blank = numbers(rows) == numbers(rows[0, -1:])
    padding = _only_at_end(is_blank.all(axis=0))
    if not padding or is_blank[:, -padding - 1].mean() > 0.25:
        return 0
    filler, data = rows[0, -1:], rows[:, :-padding].ravel()
    return padding if len(set(filler.tobytes())) == 1 or is_foreign(filler, data) else 0


def _noise_columns(rows: np.ndarray) -> int:
    """Padding that was never cleared is far rougher than the first half of the row."""
    picks = _some(len(rows) - 1)
    here, below = numbers(rows[picks]), numbers(rows[picks + 1])
    ranks = np.searchsorted(np.sort(here, axis=None), [here, below]) / here.size
    rough = abs(ranks[0] - ranks[1]).mean(axis=0)
    is_noise = rough > max(0.17, 3 * np.median(rough[: len(rough) // 2]))
    return _only_at_end(is_noise) if len(picks) > 4 * MIN_ROWS else 0


def _only_at_end(is_dead: np.ndarray) -> int:
    """How many columns at the end are dead, provided that hardly any others are."""
    count = int(np.argmin(is_dead[::-1]))
    return count if count and is_dead[:-count].mean() < 0.01 else 0


def _some(rows: int) -> np.ndarray:
    return np.unique(np.random.default_rng(0).integers(rows, size=MAX_ROWS))


def hint_of_margins(values: np.ndarray, extents: Ints) -> str | None:
    """A sign that margins are still there, too weak to act on."""
    row = next((n for n in accumulate(extents[::-1], mul) if n >= MIN_ROWS), values.size)
    starts = _some(values.size // row) * row
    if at(values, starts).any() and not at(values, starts + row - 1).any():
        return "every row ends in zeros, which could be padding"
    for pitch in _pitches(values[0])[:1]:
        if row > max(MIN_ROWS * pitch, LONG):
            return f"the values repeat every {pitch}, so there may be shorter rows and a header"
    return None


def uneven_pitch(values: np.ndarray) -> int | None:
    """The length of rows that line up, but do not come out even.

    A map of the whole globe has no seam, so nothing shows at which end the spare values lie.
    """
    for pitch in _pitches(values)[:1]:
        if values.size % pitch and weigh(values, 1, pitch, values.size).alignment > 0.2:
            return pitch
    return None


def is_aligned(pitch: int, gap: int, itemsize: int) -> bool:
    """Whether the gap just rounds a row up to a multiple of 4, 8, 16 or more values."""
    alignment = pitch & -pitch  # the largest power of 2 that divides it
    return gap < alignment and alignment >= 4 * itemsize
