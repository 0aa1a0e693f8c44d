"""Kinds of repair that put the slices along an axis in order, or drop those that are too many.

Give every value a random weight, and add up each slice along an axis. Those fingerprints, the
axis's *profile*, do not change when the other axes are scrambled. So find the profile in the other
array, along an axis or along one digit of the flat position, and follow its entries.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, product
from math import inf, log2, prod

import numpy as np

from ....core.strides import inverse
from ....core.typed import Ints
from ...sizes import divisors
from ...steps import Reshape, Roll, Take, TakeRuns, blocks_in_order
from .. import costs, values
from ..budget import RUNS_IN_AN_INDEX, WORK_FOR_AN_AXIS
from ..follow.digits import first_transposes
from ..follow.index import LOST, are_distinct, follow, stretches
from ..follow.landmarks import Marks, mix
from ..follow.reordering import flat_positions
from ..given import Side
from ..pair import Finding, Loss, Pair
from ..tell import causes

Profiles = dict[Side, np.ndarray]

FEW_BLOCKS = 4  # RGBA, and an LSTM's gates. An order of so few is simpler than a roll or a split.
MOST_BLOCKS = 64  # attention heads
TRANSPOSES = 24  # of the other array, in which a digit is looked for: all up to rank 4
SHIFTS_TRIED = 8  # the shortest, if the first landmark has several places
LEAST_SHARED = 1 / 16  # of the buckets. For 10⁷ unrelated values, 1 in 40 agrees by chance.
ENTRIES_TRIED, ENTRIES_HELD = 16, 5  # A profile that has lost up to half still passes this test.
WORK_TO_ADD_UP = 2  # for each value


class Weighed:
    """The two arrays of a pair, with a random weight in place of each value."""

    def __init__(self, pair: Pair, only_shared: bool) -> None:
        self.pair, self.weights = pair, pair.landmarks.weights(only_shared)
        self.profile = cache(self._profile)

    def _profile(self, side: Side, axis: int) -> np.ndarray:
        weights = self.weights[side]
        self.pair.budget.spend(WORK_TO_ADD_UP * weights.size)
        others = tuple(other for other in range(weights.ndim) if other != axis)
        return weights.sum(axis=others, dtype=np.int64)

    def profiles(self, axes: dict[Side, int], fit: Callable[[Profiles], bool]) -> Profiles | None:
        """The profiles along one axis of each array, if they fit each other.

        Different slices of a mask often hold the same values. If the slices of both arrays are laid
        out alike, the places of the values can tell them apart.
        """
        coarse = {side: self.profile(side, axes[side]) for side in Side}
        if not fit(coarse):
            return None
        slices = {side: np.moveaxis(self.weights[side], axes[side], 0) for side in Side}
        shape, wanted = slices[Side.GOT].shape[1:], coarse[Side.EXPECTED]
        if prod(shape) == 1 or shape != slices[Side.EXPECTED].shape[1:] or are_distinct(wanted):
            return coarse
        places = mix(np.arange(prod(shape), dtype=np.int64))
        fine = {side: slices[side].reshape(-1, len(places)) @ places for side in Side}
        return fine if fit(fine) else coarse

    def matching(self, side: Side, axis: int) -> Iterator[Profiles]:
        """This axis's profile, with each of the other array's that has the same entries."""
        extent, theirs = self.weights[side].shape[axis], self.weights[side.other]
        for other in sorted(range(theirs.ndim), key=lambda other: other != axis):
            axes = {side: axis, side.other: other}
            if theirs.shape[other] == extent and (found := self.profiles(axes, _have_same_entries)):
                yield found
        for order, stride in _digits_like(self.pair, side, axis):
            self.pair.budget.spend(4 * WORK_TO_ADD_UP * theirs.size)
            by_digit = theirs.transpose(order).reshape(-1, extent, stride)
            profile = by_digit.sum(axis=0, dtype=np.int64).sum(axis=1)
            if _have_same_entries(found := {side: self.profile(side, axis), side.other: profile}):
                yield found


def _have_same_entries(profiles: Profiles) -> bool:
    ours, theirs = (mix(profile.astype(np.int64)).sum() for profile in profiles.values())
    return bool(ours == theirs)


def _share_some_entries(profiles: Profiles) -> bool:
    wanted = profiles[Side.EXPECTED]
    tried = wanted[np.linspace(0, len(wanted) - 1, ENTRIES_TRIED).astype(int)]
    return sum(entry in profiles[Side.GOT] for entry in tried) >= ENTRIES_HELD


def _digits_like(pair: Pair, side: Side, axis: int) -> Iterator[tuple[Ints, int]]:
    """The digits of the other array that cut the landmarks as this axis does.

    Each is a transpose of that array, and a stride in the flat result.
    """
    ours, theirs = pair.landmarks.marks[side], pair.landmarks.marks[side.other]
    if not pair.landmarks.count:
        return
    extent, wanted = ours.shape[axis], _totals(ours, ours.at[axis])
    budget = pair.budget.share(WORK_FOR_AN_AXIS)
    for order in islice(first_transposes(theirs.shape), TRANSPOSES):
        positions = flat_positions(theirs.at, theirs.shape, order)
        for stride in divisors(pair.got.size // extent):
            if not budget.allows_more():
                return
            budget.spend(12 * len(positions), calls=12)
            if np.array_equal(_totals(theirs, positions // stride % extent), wanted):
                budget.spend(0 if extent == pair.got.size else WORK_TO_ADD_UP * pair.got.size)
                yield order, stride


def _totals(marks: Marks, slices: np.ndarray) -> np.ndarray:
    """The weight of the landmarks in each slice that has any, in no particular order."""
    totals = np.zeros(slices.max() + 1, np.int64)
    np.add.at(totals, slices, marks.weights)
    return np.sort(totals[totals != 0])


def along_each_axis(pair: Pair) -> Iterator[Pair]:
    """A mistake made before the scramble is on the axes of expected, and one after it on got's."""
    if pair.landmarks.share_agreeing < LEAST_SHARED:
        return
    weighed = Weighed(pair, only_shared=True)
    for side in Side:
        result = pair
        for axis, extent in enumerate(pair.array(side).shape):
            if extent > 2:  # Two slices can only be flipped.
                result = _in_order(weighed, result, side, axis)
        if result is not pair:
            yield result


def _in_order(weighed: Weighed, result: Pair, side: Side, axis: int) -> Pair:
    """Add to `result` the finding, if any, that brings this axis into line with the other array."""
    pair = weighed.pair
    shape, name = pair.array(side).shape, pair.axis_name(side, axis)
    for profiles in weighed.matching(side, axis):
        wanted, held = profiles[Side.EXPECTED], profiles[Side.GOT]
        if np.array_equal(wanted, held) or np.array_equal(wanted, held[::-1]):
            break  # A reordering can flip by itself.
        index = _followed(pair, profiles)
        if index is None or (index == LOST).any():
            break
        order = _order_of_blocks(wanted, held, pair.got.size)
        is_a_roll = _shift(index) is not None and len(index) > FEW_BLOCKS
        if order and not is_a_roll and len(order) <= max(FEW_BLOCKS, len(stretches(index)) + 1):
            index = np.arange(len(index)).reshape(len(order), -1)[list(order)].ravel()
            finding: Finding | None = _blocks(shape, axis, order, name)
        else:
            finding = _indexing(pair, shape, axis, index, name)
        if finding:
            return result.undoing(side, finding, partial(_scattered, index=index, axis=axis))
    return result


def along_the_flat_array(pair: Pair) -> Iterator[Pair]:
    """All values have moved along, across the ends of rows, as by np.roll without an axis."""
    size = pair.got.size
    for side in (side for side in Side if pair.array(side).ndim > 1 and pair.landmarks.count):
        ours, theirs = pair.landmarks.marks[side], pair.landmarks.marks[side.other]
        for order in islice(first_transposes(theirs.shape), 2):
            for shift in _flat_shifts(ours, theirs, order):
                shift = shift if side is Side.GOT else -shift
                cause = causes.of_roll(shift, size, f"the flattened {side.value}")
                steps = Reshape((size,)), Roll(0, shift, size), Reshape(ours.shape)
                yield pair.undoing(side, Finding.of(cause, *steps), partial(np.roll, shift=-shift))


def _flat_shifts(ours: Marks, theirs: Marks, order: Ints) -> Iterator[int]:
    """The rolls of one flat array that put its landmarks where the other, transposed, has them."""
    size = prod(ours.shape)
    here = flat_positions(ours.at, ours.shape, range(len(ours.shape)))
    there = flat_positions(theirs.at, theirs.shape, order)
    shifts = (there[theirs.weights == ours.weights[0]] - here[0] + size // 2) % size - size // 2
    for shift in sorted(shifts.tolist(), key=abs)[:SHIFTS_TRIED]:
        if shift and mix((here + shift) % size) @ ours.weights == mix(there) @ theirs.weights:
            yield shift


def added_or_lost(pair: Pair) -> Iterator[Pair]:
    """Along one axis, got has slices that expected lacks, or lacks some that it has, or both."""
    e, g = pair.expected, pair.got
    alike = [
        (ours, theirs)
        for ours, theirs in product(range(e.ndim), range(g.ndim))
        if e.size // e.shape[ours] == g.size // g.shape[theirs] and e.shape[ours] > 1
    ]
    if not alike or pair.landmarks.are_balanced:
        return
    weighed = Weighed(pair, only_shared=False)
    for ours, theirs in alike:
        profiles = weighed.profiles({Side.EXPECTED: ours, Side.GOT: theirs}, _share_some_entries)
        index = None if profiles is None else _followed(pair, profiles)
        if index is not None and 2 * np.count_nonzero(index == LOST) <= len(index):
            yield from _with_gaps(pair, index, ours, theirs)


def _with_gaps(pair: Pair, index: np.ndarray, ours: int, theirs: int) -> Iterator[Pair]:
    """Index got's axis `theirs`. What expected's axis `ours` has lost is set to zero in both."""
    lost, extent = np.flatnonzero(index == LOST), pair.got.shape[theirs]
    is_spare = np.ones(extent, bool)
    is_spare[index[index != LOST]] = False
    filled = index.copy()
    filled[lost] = np.resize(np.flatnonzero(is_spare), len(lost))
    if np.array_equal(filled, np.arange(extent)):
        return  # Nothing has moved, so these are only wrong values.
    name = pair.axis_name(Side.GOT, theirs)
    finding = _indexing(pair, pair.got.shape, theirs, filled, name)
    if finding is None:
        return
    cause = causes.of_gaps(index, extent, causes.noun(pair.expected.shape, ours), name)
    result = pair.first(finding._replace(cause=cause))
    if len(lost):
        e, g = _zeroed(pair.expected, lost, ours), _zeroed(result.got, lost, theirs)
        result = replace(result, goal=e, expected=e, got=g, loss=Loss(ours, lost, pair))
    yield result


def _followed(pair: Pair, profiles: Profiles) -> np.ndarray | None:
    """For each slice of expected, its index in got, or LOST. None if no short index says that."""
    wanted, held = profiles[Side.EXPECTED], profiles[Side.GOT]
    rows = (range(p.start, p.stop + 1, prod(p.shape[-1:])) for p in pair.given.parts)
    seams = set(chain(*rows))
    budget = pair.budget.share(WORK_FOR_AN_AXIS)
    return follow(wanted, held, budget, _most_runs(pair, len(wanted)), seams)


def _most_runs(pair: Pair, extent: int) -> float:
    """How many runs still explain something. Runs of single values can spell out any shuffle.

    Those may say half as much as the values do, so that one swap among four is still found.
    """
    if extent < pair.expected.size:
        return inf
    return extent * values.bits_per_value(pair.expected) / (2 * log2(extent))


def _scattered(a: np.ndarray, index: np.ndarray, axis: int) -> np.ndarray:
    """The array that this index along an axis turns into `a`."""
    back = np.empty(len(index), np.intp)
    back[index] = np.arange(len(index))
    return a.take(back, axis)


def _zeroed(a: np.ndarray, indices: np.ndarray, axis: int) -> np.ndarray:
    a = a.copy(order="K")
    np.moveaxis(a, axis, 0)[indices] = 0
    return a


def _shift(index: np.ndarray) -> int | None:
    """The shortest roll that gives this index, or None if it is no roll."""
    extent, first = len(index), int(index[0])
    if not np.array_equal(index, np.roll(np.arange(extent), -first)):
        return None
    return -first if 2 * first < extent else extent - first


def _order_of_blocks(wanted: np.ndarray, held: np.ndarray, size: int) -> Ints:
    """The order of the fewest equal blocks that turns one profile into the other, or ().

    >>> _order_of_blocks(np.array([1, 2, 3, 4, 5, 6]), np.array([3, 4, 1, 2, 5, 6]), 6)
    (1, 0, 2)
    """
    for count in (n for n in divisors(len(held)) if 1 < n <= min(MOST_BLOCKS, size // 2)):
        if not (held[:: len(held) // count] == wanted[0]).any():
            continue
        have, want = ([block.tobytes() for block in np.split(p, count)] for p in (held, wanted))
        if sorted(have) == sorted(want):
            sources = sorted(range(count), key=have.__getitem__)
            return tuple(sources[k] for k in inverse(sorted(range(count), key=want.__getitem__)))
    return ()


def _blocks(shape: Ints, axis: int, order: Ints, name: str) -> Finding:
    """The reshapes around the list of blocks are only its spelling, and cost nothing."""
    cause = causes.of_blocks(order, shape[axis] // len(order), name)
    cost = costs.of_step(Take if len(order) <= FEW_BLOCKS else TakeRuns)
    return Finding(cause, blocks_in_order(shape, axis, order), cost)


def _indexing(pair: Pair, shape: Ints, axis: int, index: np.ndarray, name: str) -> Finding | None:
    """The finding that takes an axis by this index: a roll, or runs. None if it needs too many."""
    extent = shape[axis]
    if len(index) == extent and (shift := _shift(index)):
        return Finding.of(causes.of_roll(shift, extent, name), Roll(axis, shift, extent))
    told = stretches(index)
    if len(told) > RUNS_IN_AN_INDEX.amount:
        pair.budget.reach(RUNS_IN_AN_INDEX)
        return None
    cause = causes.of_index(told, causes.noun(shape, axis), name)
    return Finding.of(cause, TakeRuns(axis, tuple(stretch.runs for stretch in told)))
