"""Finish a pair with a reordering, and check the whole repair on every value."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np

from .digits import WORK_TO_FIND, Search, first_transposes
from .pair import Pair
from .reordering import PROBES, Reordering, probes, reading
from .steps import Step, effort, reshape, run
from .values import sample

MAX_FAILURES, MAX_GUESSES = 16, 400
NOT_MOVES = "unmark", "bytes", "scale", "round"
NEARLY = 8  # A near miss has at most one value in this many wrong.


class Repair(NamedTuple):
    pair: Pair
    reordering: Reordering
    wrong: np.ndarray  # the flat positions where its result is not as expected

    @property
    def steps(self) -> list[Step]:
        steps = [*self.pair.before, *self.reordering.steps, *self.pair.after]
        e, g = self.pair.given.expected, self.pair.given.got
        if g.size == 1:  # The search saw rank 0 as rank 1.
            return [*self.pair.before, *reshape(g.shape, e.shape)]
        steps += reshape(self.pair.goal.shape, e.shape)
        verbs = [step.verb for step in steps]
        return [s for n, s in enumerate(steps) if verbs[n : n + 2] != ["reshape", "reshape"]]

    @property
    def is_exact(self) -> bool:
        return not len(self.wrong)

    @property
    def is_plain(self) -> bool:
        """False if it may be a roll, an order of blocks or a blocked format in disguise, or a flip
        the long way."""
        if any(step.verb == "transpose" for step in self.pair.before):
            return False
        steps = self.reordering.steps
        splits = [step.numbers for step in steps if step.verb == "reshape"]
        flips_a_part = any(step.verb == "flip" for step in steps[:-1]) and bool(splits)
        return not (flips_a_part or len(splits) == 2 and splits[0].count(2) > 1)

    def origins(self) -> np.ndarray:
        """For each element of expected, the flat position in got that it comes from."""
        got, verbs = self.pair.given.got, [step.verb for step in self.steps]
        positions = np.arange(got.size).reshape(got.shape)
        if "unmark" in verbs:  # Each value starts in the middle of one of got's.
            positions = positions.reshape(got.size - self.pair.goal.size, -1)[:, :-1]
        return run((step for step in self.steps if step.verb not in NOT_MOVES), positions)

    def merit(self) -> tuple[int, float, int]:
        return len(self.wrong), *effort(self.steps)


def repairs_of(pair: Pair) -> list[Repair]:
    """Up to two repairs that fit every value, and any that fit nearly all."""
    landmarks, budget = pair.landmarks, pair.given.budget
    if not landmarks.are_alike:
        return []
    guesses, allowance = _guesses(pair), _allowance(pair.goal)
    checked: set[bytes] = set()
    repairs: list[Repair] = []
    has_learnt = True
    while has_learnt:
        has_learnt, found = False, []
        if landmarks.are_balanced or landmarks.marks["got"].weights.size:
            search = Search(landmarks.marks, budget, WORK_TO_FIND)
            found = search.found
            budget.was_enough &= search.is_complete or bool(found)
        for reordering in sorted(guesses + found, key=lambda r: effort(r.steps)):
            if reordering.effect in checked:
                continue
            checked.add(reordering.effect)
            result = run([*reordering.steps, *pair.after], pair.got)
            wrong = pair.tolerance.differ(result, pair.goal)
            budget.left -= 10 * result.size
            if len(wrong) <= allowance:
                repairs.append(Repair(pair, reordering, wrong))
            exact = sum(repair.is_exact for repair in repairs)
            if (
                exact == 2
                or len(checked) - exact == MAX_FAILURES
                or budget.left < -WORK_TO_FIND / 4
            ):
                budget.was_enough &= exact > 0 or not landmarks.are_balanced
                return repairs
            some = np.unravel_index(wrong[:: len(wrong) // PROBES + 1], result.shape)
            if len(wrong) and landmarks.learn(
                pair.label(pair.goal[some]), pair.label(result[some])
            ):
                has_learnt, guesses = True, _guesses(pair)
                break
    return repairs


def _allowance(goal: np.ndarray) -> int:
    """How many values a near miss may have wrong. A background value, such as 0, earns none."""
    counts = np.unique(sample(goal), return_counts=True)[1]
    telling = goal.size * (1 - (counts.max() - 1) / counts.sum())
    return max(int(telling / NEARLY), 1) if goal.size > 3 else 0


def _guesses(pair: Pair) -> list[Reordering]:
    """The usual mistakes that fit some probes best. Unlike the search, this bears wrong values."""
    marks = pair.landmarks.marks["got"].at
    step = len(marks[0]) // PROBES + 1
    index = tuple(np.concatenate([a, b[::step]]) for a, b in zip(probes(pair.got.shape), marks))
    held, scores = pair.got[index], {}
    for guess in islice(_usual(pair), MAX_GUESSES):
        wanted = pair.expected[np.unravel_index(guess.destinations(index), pair.expected.shape)]
        scores[guess] = len(pair.tolerance.differ(held, wanted))
    best = min(min(scores.values()), len(held) // 4)
    return [guess for guess, score in scores.items() if score == best][:24]


def _usual(pair: Pair) -> Iterator[Reordering]:
    """A transpose and a reshape, in either order or with a reversal of the axes; then flips."""
    got, want = pair.got.shape, pair.expected.shape
    orders, memories = (list(islice(first_transposes(shape), 24)) for shape in (got, want))
    both = [(o, m) for o in orders for m in memories if o in orders[:2] or m in memories[:2]]
    long = [axis for axis, extent in enumerate(want) if extent > 1]
    for flips in (axes for n in range(len(long) + 1) for axes in combinations(long, n)):
        yield from (reading(order, memory, got, want, flips) for order, memory in both)
