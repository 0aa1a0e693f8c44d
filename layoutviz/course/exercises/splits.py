"""The middle puzzles: colour, and axes that must be split in two."""

import numpy as np

from ...core.strides import inverse, take
from .. import pictures
from ..checker import Exercise
from ..dice import Dice
from .puzzles import BOAT, HOUSE, LORRY, puzzle


def puzzle_colours(dice: Dice) -> Exercise:
    picture = pictures.colour(dice, *pictures.extents(dice), HOUSE)
    order = dice.pick((2, 1, 0), [(2, 1, 0), (1, 0, 2), (0, 2, 1), (1, 2, 0), (2, 0, 1)])
    stored = ", ".join(take(("red", "green", "blue"), order))
    return puzzle(
        "The last axis of `x` holds three colours, but not as red, green, blue.",
        picture[..., order],
        picture,
        "x[..., ::-1]" if order == (2, 1, 0) else f"x[..., {list(inverse(order))}]",
        hint="The sky should be blue: which colour has it now? A list, as in "
        "`x[..., [1, 0, 2]]`, rearranges the last axis.",
        why=f"`x` holds {stored}. So only the colour axis has to be rearranged.",
        mistakes=[("x[::-1]", "That reverses the rows. The colours are on the last axis.")],
    )


def puzzle_axes(dice: Dice) -> Exercise:
    picture = pictures.colour(dice, *pictures.extents(dice), BOAT)
    order = dice.pick((1, 2, 0), [(1, 2, 0), (2, 0, 1), (0, 2, 1), (1, 0, 2), (2, 1, 0)])
    mistakes = [(f"x.reshape{picture.shape}", "The shape is right, but a reshape moves no axis.")]
    if order != inverse(order):
        goes = "That lists where each axis goes. `transpose` wants where each comes from."
        mistakes.append((f"x.transpose{order}", goes))
    return puzzle(
        "`x` has the right three axes, in the wrong order.",
        picture.transpose(order).copy(),
        picture,
        f"x.transpose{inverse(order)}",
        hint="For each size in the wanted shape, write its place in the shape of `x`.",
        why=f"`x` has its axes as ({', '.join(take(('row', 'column', 'colour'), order))}).",
        mistakes=mistakes,
    )


def puzzle_nine(dice: Dice) -> Exercise:
    shape = rows, columns = pictures.extents(dice)
    picture = pictures.colour(dice, *shape, LORRY)
    planes = picture.transpose(2, 0, 1)
    return puzzle(
        "One picture in colour has become nine in grey.",
        planes.reshape(picture.shape),
        picture,
        f"x.reshape(3, {rows}, {columns}).transpose(1, 2, 0)",
        hint="The memory holds all the red, then all the green, and then all the blue.",
        why="Three neighbouring reds were taken for one pixel, which made it grey and narrow.",
        mistakes=[
            (planes, "Those are the three planes. Now move the colour axis to the end."),
            ("x.transpose(2, 0, 1)", "That moves axes that are already mixed. Reshape first."),
        ],
    )


def puzzle_weave(dice: Dice) -> Exercise:
    rows, columns = pictures.extents(dice)
    pair = [pictures.colour(dice, rows, columns, subject) for subject in (HOUSE, BOAT)]
    pair[1] = pair[1][:, ::-1]
    axis = dice.number(1, 0, 1)
    split = [(rows, 2, columns, 3), (rows, columns, 2, 3)][axis]
    target = np.concatenate(pair, axis)
    return puzzle(
        f"Two pictures are woven together, {('row by row', 'column by column')[axis]}.",
        np.stack(pair, axis + 1).reshape(target.shape),
        target,
        f"x.reshape{split}.swapaxes({axis}, {axis + 1}).reshape{target.shape}",
        hint="Split the woven axis in two, with the 2 last. Swap the parts, and merge them again.",
        why="In `x` the choice of picture changes fastest. In the answer it changes slowest.",
        mistakes=[
            (pair[0], "That is one of the two. The other must go next to it."),
            (np.concatenate(pair[::-1], axis), "They are apart, but they have changed places."),
        ],
    )


def puzzle_halves(dice: Dice) -> Exercise:
    picture = pictures.colour(dice, *pictures.extents(dice), LORRY)
    axis = dice.number(1, 0, 1)
    half = picture.shape[axis] // 2
    return puzzle(
        "`x` starts in the middle, as a world map may start at Greenwich or at the date line.",
        np.roll(picture, half, axis),
        picture,
        f"np.roll(x, {half}, axis={axis})",
        hint="`np.roll(x, n, axis)` moves everything along by `n`, and wraps it round.",
        why="The two halves change places, and each keeps its direction. `np.roll` copies.",
        mistakes=[
            (f"np.flip(x, {axis})", "A flip swaps the halves, but also mirrors each of them."),
            (f"np.roll(x, {half})", "With no axis, `np.roll` rolls the flattened array."),
        ],
    )


def puzzle_sheet(dice: Dice) -> Exercise:
    down, across = dice.extents(2, 3, high=4)
    h, w = dice.number(24, 20, 28), dice.number(32, 30, 36)
    x = np.array([pictures.colour(dice, h, w, n % 3) for n in range(down * across)])
    x[1::2] = x[1::2, :, ::-1]
    target = np.vstack([np.hstack(list(row)) for row in np.split(x, down)])
    return puzzle(
        f"`x` is a batch of {len(x)} pictures. Lay them out in {down} rows, in reading order.",
        x,
        target,
        f"x.reshape{down, across, h, w, 3}.swapaxes(1, 2).reshape{target.shape}",
        hint="Split the batch as (down, across). A row of the sheet is (down, row), and a column "
        "is (across, column): bring each pair together, and merge.",
        why="Only neighbouring axes can merge, so the sheet's columns and each picture's rows must "
        "change places first.",
        mistakes=[
            (f"x.reshape{target.shape}", "The shape is right, but rows were laid end to end."),
            (
                f"x.reshape{down, across, h, w, 3}.swapaxes(1, 2)",
                "The axes are in the right order, however odd it looks. Now merge them in pairs.",
            ),
            (
                f"x.reshape{across, down, h, w, 3}.transpose(1, 2, 0, 3, 4).reshape{target.shape}",
                "The pictures are whole, but they run down the sheet before they run across.",
            ),
        ],
    )


def puzzle_tiles(dice: Dice) -> Exercise:
    side, down, across = dice.pick(16, (8, 16)), dice.number(3, 3, 4), dice.number(4, 5, 6)
    picture = pictures.colour(dice, down * side, across * side, HOUSE)
    tiles = np.array([np.hsplit(band, across) for band in np.vsplit(picture, down)])
    return puzzle(
        f"A file stores tiles of {side}×{side} pixels, one whole tile after another, in reading "
        "order. It was read as plain rows.",
        tiles.reshape(picture.shape),
        picture,
        f"x.reshape{tiles.shape}.swapaxes(1, 2).reshape{picture.shape}",
        hint="The memory has five axes: tile down, tile across, row, column and colour.",
        why="A blocked format is a strided one with more axes. Split, swap and merge.",
        mistakes=[
            (tiles, "Those are the tiles. Now put the two vertical axes side by side."),
            (tiles.swapaxes(1, 2), "The axes are in the right order. Now merge them in pairs."),
        ],
    )


def puzzle_shuffle(dice: Dice) -> Exercise:
    r, h, w = dice.number(2, 2, 3), dice.number(24, 18, 26), dice.number(32, 28, 34)
    picture = pictures.grey(dice, r * h, r * w, BOAT)
    split = f"x.reshape{r, r, h, w}"
    return puzzle(
        f"`x` holds {r * r} small pictures. Each gives one pixel to every {r}×{r} block of the "
        "large one, in reading order. Networks call this a pixel shuffle.",
        np.array([picture[i::r, j::r] for i in range(r) for j in range(r)]),
        picture,
        f"{split}.transpose(2, 0, 3, 1).reshape{picture.shape}",
        hint="Split the first axis as (i, j). A row of the answer is (row, i), with i fastest.",
        why="With (i, j) for the place in a block, the axes go from (i, j, row, column) to "
        "(row, i, column, j), and merge in pairs.",
        mistakes=[
            (
                f"{split}.swapaxes(1, 2).reshape{picture.shape}",
                f"That lays them side by side. To interleave them, each axis of size {r} must "
                "come after the axis that it merges with.",
            ),
            (
                f"{split}.transpose(2, 1, 3, 0).reshape{picture.shape}",
                "Nearly: each block is transposed, so the edges are ragged. "
                f"Swap the two axes of size {r}.",
            ),
        ],
    )


ALL = [
    puzzle_colours,
    puzzle_axes,
    puzzle_nine,
    puzzle_halves,
    puzzle_weave,
    puzzle_sheet,
    puzzle_tiles,
    puzzle_shuffle,
]
