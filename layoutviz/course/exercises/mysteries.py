"""The last puzzles: several bugs at once, with no word on which."""

from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from .. import pictures
from ..checker import Exercise
from ..dice import Dice
from .puzzles import BOAT, HOUSE, LORRY, puzzle


class Damage(NamedTuple):
    """What one bug does to a picture."""

    result: np.ndarray
    repair: str  # code that undoes the bug when written after the array, as in "[::-1]"
    cause: str  # the bug in words
    part_way: Sequence[tuple[np.ndarray, str]] = ()  # half-done repairs, and what to say of each


Bug = Callable[[np.ndarray], Damage]


def _upside_down(a: np.ndarray) -> Damage:
    return Damage(a[::-1], "[::-1]", "the last row came first")


def _mirrored(a: np.ndarray) -> Damage:
    return Damage(a[:, ::-1], "[:, ::-1]", "each row ran backwards")


def _blue_first(a: np.ndarray) -> Damage:
    return Damage(a[..., ::-1], "[..., ::-1]", "the colours were blue, green, red")


def _column_major(a: np.ndarray) -> Damage:
    misread = a.ravel(order="F").reshape(a.shape)
    return Damage(misread, f".reshape{a.shape[::-1]}.T", "column-major memory was read as rows")


def _swapped_sizes(a: np.ndarray) -> Damage:
    return Damage(a.reshape(a.shape[::-1]), f".reshape{a.shape}", "the two sizes were swapped")


def _planar(a: np.ndarray) -> Damage:
    planes = a.transpose(2, 0, 1)
    repair = f".reshape{planes.shape}.transpose(1, 2, 0)"
    return Damage(planes.reshape(a.shape), repair, "colour planes were read as pixels")


def _padded(a: np.ndarray) -> Damage:
    rows = a.reshape(len(a), -1)
    repair = f".reshape({len(a)}, -1)[:, :{rows.shape[1]}].reshape{a.shape}"
    padded = np.pad(rows, ((0, 0), (0, 4)))
    part_way = [
        (padded, "Good: the rows line up. Now slice off the dark padding."),
        (rows, "Good: the padding is gone. Now split each row into pixels."),
    ]
    return Damage(padded.ravel(), repair, "each row was padded, but not by whole pixels", part_way)


def _interlaced(a: np.ndarray) -> Damage:
    repair = f".reshape(2, {len(a) // 2}, -1).swapaxes(0, 1).reshape{a.shape}"
    return Damage(np.concatenate([a[::2], a[1::2]]), repair, "the even rows came before the odd")


def _apply(picture: np.ndarray, bugs: Sequence[Bug]) -> list[Damage]:
    """The damage of each bug in turn, where each acts on the result of the one before.

    >>> damages = _apply(np.array([[1, 2], [3, 4]]), [_upside_down, _mirrored])
    >>> [damage.result.tolist() for damage in damages]
    [[[3, 4], [1, 2]], [[4, 3], [2, 1]]]
    """
    damages: list[Damage] = []
    for bug in bugs:
        damages.append(bug(damages[-1].result if damages else picture))
    return damages


def _mystery(picture: np.ndarray, *bugs: Bug) -> Exercise:
    """The puzzle of getting `picture` back after these bugs, applied from first to last.

    A learner may undo any bug first, so each smaller set of the bugs gets its own message.
    """
    undone = _apply(picture, bugs)[::-1]
    causes = {bug: damage.cause for bug, damage in zip(bugs[::-1], undone)}
    part_way = list(undone[0].part_way)
    for left in (some for count in range(1, len(bugs)) for some in combinations(bugs, count)):
        found = "; ".join(cause for bug, cause in causes.items() if bug not in left)
        praise = f"Good: {found}. Bugs still to find: {len(left)}."
        part_way.append((_apply(picture, left)[-1].result, praise))
    return puzzle(
        f"`x` has been through {len(bugs)} bugs.",
        undone[0].result.copy(),
        picture,
        "x" + "".join(damage.repair for damage in undone),
        hint=f"Undo the worst first: {undone[0].cause}.",
        why=f"From the last bug to the first: {'; '.join(causes.values())}.",
        mistakes=part_way,
    )


def puzzle_mystery_1(dice: Dice) -> Exercise:
    return _mystery(
        pictures.grey(dice, *pictures.extents(dice), LORRY),
        dice.pick(_mirrored, (_mirrored, _upside_down)),
        dice.pick(_swapped_sizes, (_swapped_sizes, _column_major, _interlaced)),
    )


def puzzle_mystery_2(dice: Dice) -> Exercise:
    return _mystery(
        pictures.colour(dice, *pictures.extents(dice), HOUSE),
        dice.pick(_blue_first, (_blue_first, _mirrored, _upside_down)),
        dice.pick(_column_major, (_column_major, _planar, _padded)),
    )


def puzzle_mystery_3(dice: Dice) -> Exercise:
    return _mystery(
        pictures.colour(dice, *pictures.extents(dice), BOAT),
        *dice.several((_blue_first, _upside_down), (_blue_first, _mirrored, _upside_down)),
        dice.pick(_padded, (_column_major, _planar, _padded)),
    )


def puzzle_mystery_4(dice: Dice) -> Exercise:
    return _mystery(
        pictures.colour(dice, *pictures.extents(dice), LORRY),
        dice.pick(_mirrored, (_blue_first, _mirrored, _upside_down)),
        _interlaced,
        dice.pick(_planar, (_column_major, _planar, _padded)),
    )


ALL = [puzzle_mystery_1, puzzle_mystery_2, puzzle_mystery_3, puzzle_mystery_4]
