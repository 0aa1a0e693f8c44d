"""Kinds of repair that put the slices along an axis in order: rolls, blocks, channels and flips.

Give every value a random weight, and add up each slice along an axis. That *profile* does not
change when the other axes are scrambled. So find it in the other array, as one digit of the flat
position, and see how its entries have moved.
"""

from collections.abc import Iterator
from itertools import combinations, islice
from math import gcd, prod

import numpy as np

from ...core.strides import inverse
from ...core.typed import Ints
from .causes import flipped
from .digits import OVERHEAD, Search, divisors, first_transposes
from .landmarks import Marks, mix
from .pair import Pair
from .reordering import flat_positions
from .steps import Step, effort, flip, listed, reshape, run, subscript

MAX_BLOCKS, MAX_ORDERS, MAX_FLIPS = 64, 24, 63
FEW_BLOCKS = 4  # An order of so few is simpler than any flip or split that does the same.
WORK_FOR_AN_AXIS, WORK_FOR_FLIPS = 2 * 10**8, 10**8
OTHER = {"expected": "got", "got": "expected"}


def pairs(pair: Pair) -> Iterator[Pair]:
    """A mistake made before the scramble is on the axes of expected, and one after it on got's."""
    if pair.landmarks.marks["got"].weights.size:
        for kind in (_flips, _moved_slices, _flat_roll):
            for side in OTHER:
                yield from islice(kind(pair, side), 3)


def _moved_slices(pair: Pair, side: str) -> Iterator[Pair]:
    result = pair
    for axis, extent in enumerate(getattr(pair, side).shape):
        if extent > 2:
            result = _mend_axis(pair, result, side, axis)
    if result is not pair:
        yield result


def _mend_axis(pair: Pair, result: Pair, side: str, axis: int) -> Pair:
    """Add to `result` the step, if any, that brings this axis into line with the other array."""
    shape, name = getattr(pair, side).shape, pair.axis_name(side, axis)
    for theirs in _matching_profiles(pair, side, axis):
        weights = pair.landmarks.weights[side]
        ours = weights.sum(axis=tuple(other for other in range(len(shape)) if other != axis))
        ways = [theirs, theirs[::-1]]  # The search for a reordering finds a flip by itself.
        if any(np.array_equal(ours, way) for way in ways):
            break
        orders = [order for way in ways if (order := _block_order(ours, way, prod(shape)))]
        shifts = [shift for way in ways if (shift := _shift(ours, way))]
        if shifts and shape[axis] > FEW_BLOCKS:
            there, back = (_roll(shape[axis], k, axis, name) for k in (shifts[0], -shifts[0]))
        elif orders:
            order = min(orders, key=lambda order: max(len(order), FEW_BLOCKS))
            there, back = (_blocks(shape, o, axis, name) for o in (order, inverse(order)))
        else:
            continue
        return _with(result, side, there, back)
    return result


def _with(pair: Pair, side: str, there: list[Step], back: list[Step]) -> Pair:
    """`there` takes this side towards the other, and `back` undoes it."""
    return pair.first(there) if side == "got" else pair.last(back, run(there, pair.expected))


def _matching_profiles(pair: Pair, side: str, axis: int) -> Iterator[np.ndarray]:
    """The profiles of the other array's digits that cut the landmarks as this axis does."""
    ours, theirs = pair.landmarks.marks[side], pair.landmarks.marks[OTHER[side]]
    extent, size = ours.shape[axis], pair.got.size
    wanted, budget = _totals(ours, ours.at[axis]), pair.given.budget
    stop_at = max(budget.left - WORK_FOR_AN_AXIS, 0)
    for order in islice(first_transposes(theirs.shape), MAX_ORDERS):
        positions = flat_positions(theirs.at, theirs.shape, order)
        own = [prod(theirs.shape[a] for a in order[k + 1 :]) for k in range(len(order))]
        for stride in sorted(divisors(size // extent), key=lambda stride: stride not in own):
            budget.left -= 12 * (len(positions) + OVERHEAD)
            if budget.left < stop_at:
                return
            if np.array_equal(_totals(theirs, positions // stride % extent), wanted):
                budget.left -= 8 * size
                weights = pair.landmarks.weights[OTHER[side]].transpose(order)
                yield weights.reshape(-1, extent, stride).sum(axis=0).sum(axis=1)


def _totals(marks: Marks, slices: np.ndarray) -> np.ndarray:
    """The weight of the landmarks in each slice that has any, in no particular order."""
    totals = np.zeros(slices.max() + 1, np.int64)
    np.add.at(totals, slices, marks.weights)
    return np.sort(totals[totals != 0])


def _shift(ours: np.ndarray, theirs: np.ndarray) -> int:
    """The shortest roll that turns one profile into the other, or 0."""
    n, edge = len(ours), int(np.argmax(ours != np.roll(ours, 1)))
    is_edge = (theirs == ours[edge]) & (np.roll(theirs, 1) == ours[edge - 1])
    shifts = (np.flatnonzero(is_edge) - edge + n // 2) % n - n // 2
    likeliest = shifts[np.argsort(np.abs(shifts))[:64]].tolist()
    return next((k for k in likeliest if np.array_equal(np.roll(ours, k), theirs)), 0)


def _block_order(ours: np.ndarray, theirs: np.ndarray, size: int) -> Ints:
    """The order of the fewest equal blocks that turns one profile into the other, or ()."""
    for count in (n for n in divisors(len(ours)) if 1 < n <= min(MAX_BLOCKS, size // 2)):
        have, want = ([block.tobytes() for block in np.split(p, count)] for p in (ours, theirs))
        if sorted(have) == sorted(want):
            sources = sorted(range(count), key=have.__getitem__)
            return tuple(sources[k] for k in inverse(sorted(range(count), key=want.__getitem__)))
    return ()


def _roll(n: int, shift: int, axis: int | None, name: str) -> list[Step]:
    shift = abs(shift) if 2 * abs(shift) == n else shift
    where = "" if axis is None else f", axis={axis}"
    cause = f"The values are rolled along {name}: np.roll by {shift} puts them back."
    if 2 * shift == n:
        cause += " The halves are swapped, as by fftshift, or longitudes from 0 and from −180."
    elif (count := n // gcd(n, shift)) <= 4:
        order = np.roll(range(count), shift * count // n).tolist()
        cause += f" That is {count} blocks, taken in the order {order}."
    indices = f"range({-shift}, {n - shift})" if shift > 0 else f"range({-shift - n}, {-shift})"
    numpy = f"{{}}.take({indices}{where})"
    torch = f"{{}}.roll({shift}{where.replace('axis', 'dims')})"
    return [Step("roll", lambda a: np.roll(a, shift, axis), numpy, torch, cause, 1.5)]


def _blocks(shape: Ints, order: Ints, axis: int, name: str) -> list[Step]:
    count, each = len(order), shape[axis] // len(order)
    what = f"blocks of {each}" if each > 1 else "channels or slices"
    cause = f"The {count} {what} along {name} are in another order: take them as {list(order)}."
    if order == (2, 1, 0, 3) and each == 1:
        cause += " As colours, that is BGRA against RGBA."
    split = (*shape[:axis], count, each, *shape[axis + 1 :]) if each > 1 else shape
    code = "{}" + subscript({axis: f"[{listed(order)}]"})
    cost = 1.95 if count <= FEW_BLOCKS else 4.5  # A long list explains less than a transpose does.
    gather = Step("blocks", lambda a: a.take(order, axis), code, "", cause, cost, order)
    there, back = (
        [s._replace(effort=0) for s in reshape(*ends)] for ends in ((shape, split), (split, shape))
    )
    return [*there, gather, *back]


def _flips(pair: Pair, side: str) -> Iterator[Pair]:
    """A flip that a reshape cuts across is no flip of a digit, so each is tried in turn."""
    marks, shape = pair.landmarks.marks, getattr(pair, side).shape
    long = [axis for axis, extent in enumerate(shape) if extent > 1]
    subsets = (axes for n in range(1, len(long)) for axes in combinations(long, n))
    choices = list(islice(subsets, MAX_FLIPS))

    def least_effort(axes: Ints) -> float:
        tried = marks | {side: marks[side].flipped(axes)}
        found = Search(tried, pair.given.budget, WORK_FOR_FLIPS // (len(choices) + 1)).found
        return min((effort(flip(axes) + each.steps)[0] for each in found), default=np.inf)

    to_beat = least_effort(())
    for axes in choices:
        if least_effort(axes) < to_beat:
            steps = flip(axes, " ".join(flipped(pair, side, axis) for axis in axes))
            yield _with(pair, side, steps, steps)


def _flat_roll(pair: Pair, side: str) -> Iterator[Pair]:
    """All values have moved along, as by np.roll without an axis."""
    ours, theirs = pair.landmarks.marks[side], pair.landmarks.marks[OTHER[side]]
    shape, size = ours.shape, pair.got.size
    here = flat_positions(ours.at, shape, range(len(shape)))
    for order in islice(first_transposes(theirs.shape), 2 if len(shape) > 1 else 0):
        there = flat_positions(theirs.at, theirs.shape, order)
        shifts = (there[theirs.weights == ours.weights[0]] - here[0] + size // 2) % size - size // 2
        for shift in sorted(shifts.tolist(), key=abs)[:8]:
            if shift and mix((here + shift) % size) @ ours.weights == mix(there) @ theirs.weights:
                flat, name = reshape(shape, (size,)), f"the flattened {side}"
                rolls = (_roll(size, k, None, name) for k in (shift, -shift))
                yield _with(pair, side, *(flat + roll + reshape((size,), shape) for roll in rolls))
