"""Kinds of repair for a `got` that is too large: a crop before the reordering, or one after.

Give every value a random weight. The window that holds the expected values, in whatever order,
has the same total weight as they have, and running sums give the total of every window at once.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, islice
from math import prod

import numpy as np

from ...core.strides import take
from ...core.typed import Ints
from . import causes
from .digits import divisors, first_transposes
from .landmarks import WEIGHTS
from .pair import Pair
from .steps import Step, reshape, subscript, transpose

MAX_WINDOWS, MAX_CORNERS = 600, 9
WORK_FOR_ONE_ORDER = 4 * 10**8
LARGE = 10**6  # Fewer crops are tried on more values than this.
BLOCKS, HALOS = (4, 8, 16, 32, 64), (1, 2, 3, 4)


def kinds_for(pair: Pair) -> list[Callable[[Pair], Iterable[Pair]]]:
    if pair.got.size == pair.expected.size:
        return [lambda uncropped: [uncropped]]
    kinds = _weighed_windows, _short_last_row, _padded_axes, _records_after_a_header, _usual_windows
    return list(kinds) if pair.landmarks.are_alike else []


def _weighed_windows(pair: Pair) -> Iterator[Pair]:
    """A window on the axes of got, or on those that it had before it was reshaped."""
    total, budget = pair.landmarks.counts @ WEIGHTS, pair.given.budget
    for order in islice(first_transposes(pair.got.shape), 2 if pair.got.size > LARGE else 6):
        weights = WEIGHTS[pair.landmarks.got.buckets.transpose(order).ravel()]
        running = np.cumulative_sum(weights, include_initial=True)
        stop_at = budget.left - WORK_FOR_ONE_ORDER
        budget.left -= 20 * len(running)
        for view, window in islice(_windows(pair, order), MAX_WINDOWS):
            budget.left -= 20 * len(running) * (view[-1] - window[-1] + 1) // view[-1]
            corners = np.argwhere(_window_sums(running, view, window) == total)
            off_centre = np.abs(2 * corners + window - view).sum(axis=1)
            for corner in corners[np.argsort(off_centre * corners.any(axis=1))[:MAX_CORNERS]]:
                yield _cropped(pair, order, view, window, corner.tolist())
                stop_at -= WORK_FOR_ONE_ORDER
            if budget.left < stop_at:
                break


def _usual_windows(pair: Pair) -> Iterator[Pair]:
    """One wrong value spoils a total, so the likeliest crops are also tried unweighed."""
    order = tuple(range(pair.got.ndim))
    want, few = pair.expected.shape, 2 if pair.got.size > LARGE else 6
    haloed = (view for view in _haloed(pair) if len({m - n for m, n in zip(view, want)} - {0}) == 1)
    for view in islice(haloed, few if pair.got.ndim != len(want) else 0):
        corner = [(m - n) // 2 for m, n in zip(view, want)]
        yield _cropped(pair, order, view, want, corner)
        yield _cropped(pair, order, view[::-1], want[::-1], corner[::-1])
    for view, window in islice(_windows(pair, order), few):
        for corner in ([(m - n) // 2 for m, n in zip(view, window)], [0] * len(view)):
            yield _cropped(pair, order, view, window, corner)


def _records_after_a_header(pair: Pair) -> Iterator[Pair]:
    """A Fortran file that ends with a record for each index along one axis."""
    room, size = pair.got.size, pair.expected.size
    for count in dict.fromkeys(pair.expected.shape if pair.got.ndim == 1 else ()):
        if count > 1 and (header := room - size - 2 * count) > 0:
            body = _cropped(pair, (0,), (room,), (room - header,), [header])
            yield _cropped(body, (0,), (count, size // count + 2), (count, size // count), [0, 1])


def _short_last_row(pair: Pair) -> Iterator[Pair]:
    """Padded rows in a flat buffer that stops at the last value, as cameras and BLAS allow."""
    want, size = pair.expected.shape, pair.expected.size
    lengths = (prod(part) for k in range(1, len(want)) for part in (want[k:], want[:k]))
    for n in dict.fromkeys(lengths if pair.got.ndim == 1 else ()):
        if 1 < n < size and (pair.got.size - n) % (size // n - 1) == 0:
            yield pair.first([_rows(size // n, n, (pair.got.size - n) // (size // n - 1))])


def _rows(count: int, n: int, pitch: int) -> Step:
    def apply(a: np.ndarray) -> np.ndarray:
        return np.lib.stride_tricks.sliding_window_view(a, n)[::pitch]

    numpy = f'{{}}.take(range({count * pitch}), mode="clip").reshape({count}, {pitch})[:, :{n}]'
    cause = f"Crop the padding between rows: the pitch is {pitch}, for rows of {n}. "
    return Step("crop", apply, numpy, f"{{}}.unfold(0, {n}, {pitch})", cause + "The last has none.")


def _windows(pair: Pair, order: Ints) -> Iterator[tuple[Ints, Ints]]:
    """Shapes in which to view got, each with the shape of a window in it."""
    shape, want, size = pair.got.shape, pair.expected.shape, pair.expected.size
    if list(order) == sorted(order):
        extents = [[n for n in divisors(size)[::-1] if n <= m] for m in shape]
        own = list(islice(_factorings(size, extents), MAX_WINDOWS // 2))
        own.sort(key=lambda window: sum(n not in want and n != m for n, m in zip(window, shape)))
        yield from ((shape, window) for window in own)
    for depth in range(1, min(len(want), 4) + 1):
        yield from _nested(pair.got.size, want, depth)


def _nested(room: int, extents: Ints, depth: int) -> Iterator[tuple[Ints, Ints]]:
    """Ways to hold these extents in `room` values, with padding at `depth` levels."""
    size = prod(extents)
    if not depth:
        if room == size:
            yield ((room,), (room,)) if room > 1 else ((), ())
        return
    groups = (g for k in range(len(extents) + 1) for g in combinations(range(len(extents)), k))
    for n, group in {prod(take(extents, group)): group for group in groups}.items():
        rest = tuple(extent for axis, extent in enumerate(extents) if axis not in group)
        for m in (m for m in divisors(room) if n < m <= room * n // size):
            for view, window in _nested(room // m, rest, depth - 1):
                yield (*view, m), (*window, n)


def _factorings(size: int, options: Sequence[Sequence[int]]) -> Iterator[Ints]:
    """The shapes of this size that take each extent from its list of options."""
    if not options:
        yield from [()] if size == 1 else []
    elif prod(map(min, options)) <= size <= prod(map(max, options)):
        for n in (n for n in options[0] if size % n == 0):
            yield from ((n, *rest) for rest in _factorings(size // n, options[1:]))


def _window_sums(running: np.ndarray, view: Ints, window: Ints) -> np.ndarray:
    starts, ends = running[:-1].reshape(view), running[1:].reshape(view)
    sums = ends[..., window[-1] - 1 :] - starts[..., : view[-1] - window[-1] + 1]
    for axis in reversed(range(len(view) - 1)):
        along = np.cumulative_sum(sums, axis=axis, include_initial=True).swapaxes(0, axis)
        sums = (along[window[axis] :] - along[: -window[axis]]).swapaxes(0, axis)
    return sums


def _cropped(pair: Pair, order: Ints, view: Ints, window: Ints, corner: list[int]) -> Pair:
    cause = f"Its axes must first be put in the order {order}."
    turned = [step._replace(cause=cause) for step in transpose(order)]
    pair = pair.first(turned + reshape(take(pair.got.shape, order), view))
    return pair.first([_crop(pair, "got", view, window, corner)])


def _padded_axes(pair: Pair) -> Iterator[Pair]:
    """Axes that were padded before they were split, as channels are in a blocked format."""
    want, room = pair.expected.shape, pair.got.size
    at_the_end = [{n, n * room // prod(want), *(n + -n % b for b in BLOCKS)} for n in want]
    blocked = islice(_factorings(room, [sorted(extents) for extents in at_the_end]), MAX_WINDOWS)
    for shapes, is_centred in (blocked, False), (_haloed(pair), True):
        for shape in sorted(shapes, key=lambda shape: sum(m != n for m, n in zip(shape, want))):
            corner = [(m - n) // 2 if is_centred else 0 for m, n in zip(shape, want)]
            step = _crop(pair, "expected", shape, want, corner)
            padded = np.zeros(shape, pair.expected.dtype)
            step.apply(padded)[...] = pair.expected
            yield pair.last([step], padded)


def _haloed(pair: Pair) -> Iterator[Ints]:
    """The shapes that are got's size, and are expected's with a halo on some axes."""
    options = [[n + 2 * halo for halo in (0, *HALOS)] for n in pair.expected.shape]
    return islice(_factorings(pair.got.size, options), MAX_WINDOWS)


def _crop(pair: Pair, side: str, shape: Ints, window: Ints, corner: list[int]) -> Step:
    index = tuple(slice(low, low + n) for low, n in zip(corner, window))
    cut = {axis: s for axis, s in enumerate(index) if window[axis] < shape[axis]}
    code = {
        axis: f"{s.start}:{s.stop - shape[axis] or ''}" if s.start else f":{s.stop}"
        for axis, s in cut.items()
    }
    cause = causes.cropped(pair, side, shape, cut)
    return Step("crop", lambda a: a[index], "{}" + subscript(code), cause=cause)
