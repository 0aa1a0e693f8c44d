"""The exercises of lesson 02."""

import numpy as np

from ...core.layout import Layout
from ..array_forms import array
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import BYTES, LAYOUT, address

ROW_MAJOR = "That is row-major, with the last index fastest. In Fortran the first index is fastest."


def fortran_address(dice: Dice) -> Exercise:
    rows, columns = dice.extents(4, 3, high=8)
    i, j = dice.number(2, 2, rows), dice.number(3, 2, columns)
    slot = (i - 1) + (j - 1) * rows
    return ask(
        f"For `real :: a({rows},{columns})`, which slot holds `a({i},{j})`? Slots count from 0.",
        address(Layout.column_major((rows, columns)), fortran=True),
        slot,
        hint="Subtract 1 from each subscript. A step to the next column skips a whole column.",
        why=f"({i}−1)×1 + ({j}−1)×{rows} = {slot}.",
        mistakes=[
            (i + j * rows, "That forgets that subscripts start at 1: `a(1,1)` is in slot 0."),
            (slot + 1, "That counts slots from 1. The first slot is 0."),
            ((i - 1) * columns + (j - 1), ROW_MAJOR),
            (
                (i - 1) + (j - 1) * columns,
                f"That takes {columns} as the second stride. A column holds {rows} elements.",
            ),
            (4 * slot, BYTES),
        ],
    )


def fortran_section(dice: Dice) -> Exercise:
    shape = rows, columns = dice.number(3, 3, 4), dice.number(2, 2, 3)
    low, step, first = dice.number(0, -2, 0), dice.number(2, 2, 3), dice.number(2, 2, 3)
    high, last = low + (rows - 1) * step, first + columns - 1
    height = high - low + 1
    steps, start = (step, height), (first - 1) * height
    return ask(
        f"For `real :: t({low}:{high},{last})`, give the section "
        f"`t({low}:{high}:{step}, {first}:{last})` as `lv.Layout(shape, strides, offset)`.",
        LAYOUT,
        Layout(shape, steps, start),
        hint=f"The whole array has strides {1, height}. List the subscripts that each range picks.",
        why=f"Its rows are {step} apart, its columns are {height} apart, and "
        f"`t({low},{first})` is in slot {start}.",
        mistakes=[
            (
                Layout((rows - 1, columns - 1), steps, start),
                "That stops short of the upper bounds, as Python does. Fortran includes them.",
            ),
            (
                Layout((rows - 1, columns), steps, start),
                f"`{low}:{high}:{step}` picks {high} too: Fortran includes the upper bound.",
            ),
            (
                Layout(shape, steps),
                f"The strides are right. But the section starts at `t({low},{first})`.",
            ),
            (
                Layout(shape, steps, first * height),
                "That starts one column too far in. The columns count from 1.",
            ),
            (
                Layout(shape, (step, height - 1), (first - 1) * (height - 1)),
                f"`{low}:{high}` holds {height} elements, not {height - 1}.",
            ),
            (
                Layout(shape, (1, rows), start),
                "Those are a packed copy's strides. A section steps through its parent's memory.",
            ),
            (Layout(shape, (step * last, 1), first - 1), ROW_MAJOR),
        ],
    )


def fortran_file(dice: Dice) -> Exercise:
    shape = ni, nj, nk = dice.extents(2, 3, 4, high=5)
    i, j, k = np.indices(shape) + 1
    field = 100 * i + 10 * j + k
    corner = min(nk - 1, 2)
    return ask(
        f"A simulation wrote `field({ni},{nj},{nk})`, with `field(i,j,k) = 100*i + 10*j + k`. "
        f"A colleague read it with `raw.reshape{shape}`, and the plots look like noise. "
        f"Make the array of that shape in which `[0, 1, {corner}]` is {field[0, 1, corner]}.",
        array("raw"),
        field,
        spelt=f'raw.reshape({ni}, {nj}, {nk}, order="F")',
        given={"raw": field.ravel(order="F")},
        hint="Each value spells its own subscripts. Which digit changes fastest in `raw`?",
        why=f"The first index is fastest in the file. `raw.reshape{shape[::-1]}.T` is the same.",
        mistakes=[
            (f"raw.reshape{shape}", f"That is the bug: the right shape, scrambled. {ROW_MAJOR}"),
            (field.T, "That is the transpose, with `[k, j, i]` for `(i,j,k)`. Add `.T`."),
            (
                f"raw.reshape{shape}.T",
                "That mixes two recipes. Use the reversed shape with `.T`, or the declared shape "
                'with `order="F"`.',
            ),
            ("raw", "That is still the flat file. Give it its three axes."),
        ],
    )


ALL = [fortran_address, fortran_section, fortran_file]
