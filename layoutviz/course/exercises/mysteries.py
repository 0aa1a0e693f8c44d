"""The last puzzles: several bugs at once, with no word on which."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from .. import pictures
from ..checker import Exercise
from ..dice import Dice
from .puzzles import BOAT, HOUSE, LORRY, puzzle


class Damage(NamedTuple):
    result: np.ndarray
    repair: str  # code that follows the array
    cause: str


def _upside_down(a: np.ndarray) -> Damage:
    return Damage(a[::-1], "[::-1]", "the last row came first")


def _mirrored(a: np.ndarray) -> Damage:
    return Damage(a[:, ::-1], "[:, ::-1]", "each row ran backwards")


def _blue_first(a: np.ndarray) -> Damage:
    return Damage(a[..., ::-1], "[..., ::-1]", "the colours were blue, green, red")


def _column_major(a: np.ndarray) -> Damage:
    misread = a.ravel(order="F").reshape(a.shape)
    return Damage(misread, f".reshape{a.shape[::-1]}.T", "column-major memory was read as rows")


def _swapped_extents(a: np.ndarray) -> Damage:
    return Damage(a.reshape(a.shape[::-1]), f".reshape{a.shape}", "the extents were swapped")


def _planar(a: np.ndarray) -> Damage:
    planes = a.transpose(2, 0, 1)
    repair = f".reshape{planes.shape}.transpose(1, 2, 0)"
    return Damage(planes.reshape(a.shape), repair, "colour planes were read as pixels")


def _padded(a: np.ndarray) -> Damage:
    rows = a.reshape(len(a), -1)
    repair = f".reshape({len(a)}, -1)[:, :{rows.shape[1]}].reshape{a.shape}"
    return Damage(np.pad(rows, ((0, 0), (0, 4))).ravel(), repair, "each row was padded")


def _interlaced(a: np.ndarray) -> Damage:
    repair = f".reshape(2, {len(a) // 2}, -1).swapaxes(0, 1).reshape{a.shape}"
    return Damage(np.concatenate([a[::2], a[1::2]]), repair, "the even rows came before the odd")


def _mystery(picture: np.ndarray, *bugs: Callable[[np.ndarray], Damage]) -> Exercise:
    """The bugs strike in this order, so they are undone in the reverse."""
    x, damages = picture, []
    for bug in bugs:
        damages.append(bug(x))
        x = damages[-1].result
    code, causes, part_way = "x", [], []
    for damage in reversed(damages):
        code += damage.repair
        causes.append(damage.cause)
        left = len(bugs) - len(causes)
        part_way.append((code, f"Good: {', and '.join(causes)}. Bugs still to find: {left}."))
    return puzzle(
        f"`x` has been through {len(bugs)} bugs.",
        x.copy(),
        picture,
        code,
        hint=f"Undo the worst first: {causes[0]}.",
        why=f"From the last bug to the first: {'; '.join(causes)}.",
        mistakes=part_way[:-1],
    )


def puzzle_mystery_1(dice: Dice) -> Exercise:
    return _mystery(
        pictures.grey(dice, *pictures.extents(dice), LORRY),
        dice.pick(_mirrored, (_mirrored, _upside_down)),
        dice.pick(_swapped_extents, (_swapped_extents, _column_major, _interlaced)),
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
