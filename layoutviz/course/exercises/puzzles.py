"""The first puzzles: views of a picture, and pictures from flat memory."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .. import pictures
from ..array_forms import image, images
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import WANTED

HOUSE, BOAT, LORRY = range(3)  # the subjects that `pictures` can draw


def puzzle(
    story: str,
    x: np.ndarray,
    target: np.ndarray,
    code: str,
    *,
    hint: str,
    why: str,
    mistakes: Sequence[tuple[Any, str]],
) -> Exercise:
    """The exercise that shows `target`, and asks for an expression in `x` that makes it.

    `story` opens the question, and `code` is one right answer. The keywords are those of `ask`.
    """
    return ask(
        f"{story} Can you make the wanted picture, of shape {target.shape}, from `x`?",
        image("x.reshape(4, -1)"),
        target,
        spelt=code,
        given={"x": x},
        scene=lambda: images({WANTED: target, "x": x}),
        hint=hint,
        why=why,
        mistakes=[("x", "That is `x` as it was."), *mistakes],
    )


def puzzle_flip(dice: Dice) -> Exercise:
    picture = pictures.grey(dice, *pictures.extents(dice), HOUSE)
    axis = dice.number(0, 0, 1)
    codes = "x[::-1]", "x[:, ::-1]"
    return puzzle(
        "One axis of `x` runs backwards.",
        np.flip(picture, axis).copy(),
        picture,
        codes[axis],
        hint="The slice `::-1` walks an axis backwards. Axis 0 runs down, and axis 1 across.",
        why="A flip is a negative stride. Nothing is copied.",
        mistakes=[
            (codes[1 - axis], "That reverses the other axis."),
            ("x[::-1, ::-1]", "That reverses both axes. One is enough."),
        ],
    )


def puzzle_transpose(dice: Dice) -> Exercise:
    picture = pictures.grey(dice, *pictures.extents(dice), BOAT)
    return puzzle(
        "The rows of `x` should be columns.",
        picture.T.copy(),
        picture,
        "x.T",
        hint="Swap the two axes.",
        why="A transpose swaps the sizes and the strides. Nothing is copied.",
        mistakes=[
            (
                f"x.reshape{picture.shape}",
                "The shape is right, but `reshape` only cuts the same sequence into other rows.",
            ),
            ("np.rot90(x)", "That is a quarter turn, which also reverses an axis."),
        ],
    )


def puzzle_turn(dice: Dice) -> Exercise:
    picture = pictures.grey(dice, *pictures.extents(dice), LORRY)
    (turns, code), (_, other) = dice.order((1, "x.T[:, ::-1]"), (-1, "x.T[::-1]"))
    return puzzle(
        "The camera was held on its side.",
        np.rot90(picture, turns).copy(),
        picture,
        code,
        hint="Transpose first, and see what is left to do.",
        why="A quarter turn is a transpose and a flip. `np.rot90` does just that.",
        mistakes=[
            ("x.T", "A transpose is half of a turn. One axis still runs backwards."),
            (other, "That turns it the other way. Reverse the other axis."),
        ],
    )


def puzzle_crop(dice: Dice) -> Exercise:
    rows, columns = pictures.extents(dice)
    x, h, w = pictures.grey(dice, rows, columns, HOUSE), rows // 2, columns // 2
    quarters = [
        (f"x[:{h}, {w}:]", x[:h, w:]),
        (f"x[{h}:, :{w}]", x[h:, :w]),
        (f"x[:{h}, :{w}]", x[:h, :w]),
        (f"x[{h}:, {w}:]", x[h:, w:]),
    ]
    (code, target), *others = (quarters[n] for n in dice.order(0, 1, 2, 3))
    return puzzle(
        "Only a quarter of `x` is wanted.",
        x,
        target,
        code,
        hint="Slice the rows first, and then the columns. Row 0 is at the top.",
        why="A crop moves the offset and shortens the axes. The strides stay as they were.",
        mistakes=[
            (other, "That is another quarter. Rows come first, and count from the top.")
            for other, _ in others
        ],
    )


def puzzle_squeeze(dice: Dice) -> Exercise:
    x = pictures.grey(dice, *pictures.extents(dice), BOAT)
    down, across = dice.pick((1, 2), [(1, 2), (2, 1), (1, 4), (2, 4)])
    target = x[::down, ::across]
    return puzzle(
        "The whole of `x` must fit in less room. Skip pixels evenly, starting with the first.",
        x,
        target,
        f"x[::{down}, ::{across}]".replace("::1", ":"),
        hint="Compare the shapes. The slice `::2` keeps every second element.",
        why="A step multiplies the stride, and divides the size.",
        mistakes=[
            (f"x[::{across}, ::{down}]", "The steps are right, but on the wrong axes."),
            (x[: len(target), : target.shape[1]], "That crops the picture. Skip pixels instead."),
        ],
    )


def puzzle_rows(dice: Dice) -> Exercise:
    shape = pictures.extents(dice)
    picture = pictures.grey(dice, *shape, LORRY)
    return puzzle(
        "`x` is flat, and was written by C.",
        picture.ravel(),
        picture,
        f"x.reshape{shape}",
        hint="C stores one row after another.",
        why="`reshape` fills the last axis first, as C does.",
        mistakes=[
            (f"x.reshape{shape[::-1]}", "The sizes are swapped, so the rows are cut too short."),
            (f"x.reshape{shape[::-1]}.T", "That reads columns, as Fortran would store them."),
        ],
    )


def puzzle_columns(dice: Dice) -> Exercise:
    shape = pictures.extents(dice)
    picture = pictures.grey(dice, *shape, HOUSE)
    return puzzle(
        "`x` is flat, and was written by Fortran.",
        picture.ravel(order="F"),
        picture,
        f"x.reshape{shape[::-1]}.T",
        hint=f"Fortran stores one column after another, and a column has {shape[0]} pixels.",
        why='Cut it into columns, and then stand them up. `order="F"` does both at once.',
        mistakes=[
            (f"x.reshape{shape}", "Stripes: that fills rows from memory that holds columns."),
            (picture.T, "Each column is whole, but lies on its side. Now transpose."),
        ],
    )


def puzzle_stripes(dice: Dice) -> Exercise:
    shape = pictures.extents(dice)
    picture = pictures.grey(dice, *shape, BOAT)
    return puzzle(
        "Somebody read a Fortran file with NumPy's usual order, and gave you the result.",
        picture.ravel(order="F").reshape(shape),
        picture,
        f"x.reshape{shape[::-1]}.T",
        hint="`x.ravel()` is the file again.",
        why="The values still run as they did in the file, so a reshape can cut them afresh.",
        mistakes=[
            ("x.T", "A transpose cannot fix it, because the columns were cut in the wrong places."),
            (picture.T, "Each column is whole, but lies on its side. Now transpose."),
        ],
    )


def puzzle_shear(dice: Dice) -> Exercise:
    shape = rows, columns = pictures.extents(dice)
    picture, gap = pictures.grey(dice, *shape, LORRY), dice.number(2, 1, 5)
    padded = np.pad(picture, ((0, 0), (0, gap)))
    return puzzle(
        "`x` is flat, and holds a few more pixels than the picture does.",
        padded.ravel(),
        picture,
        f"x.reshape({rows}, -1)[:, :{columns}]",
        hint=f"Each of the {rows} rows ends in the same number of extra pixels.",
        why=f"Rows start {columns + gap} pixels apart. Reshape with the padding, and slice it off.",
        mistakes=[
            (
                f"x[:{picture.size}].reshape{shape}",
                "A shear: every row has padding, and not just the last.",
            ),
            (padded, "The rows line up. Now slice off the dark padding."),
        ],
    )


ALL = [
    puzzle_flip,
    puzzle_transpose,
    puzzle_turn,
    puzzle_crop,
    puzzle_squeeze,
    puzzle_rows,
    puzzle_columns,
    puzzle_stripes,
    puzzle_shear,
]
