"""The exercises of lessons 00, 01 and 02."""

import numpy as np

from ..core.layout import Layout
from ..draw import show
from .checker import Exercise
from .forms import ARRAY, LAYOUT, address, numbers, strides, word

BYTES = "That counts bytes. Here we count elements: divide by the size of one."
ROWS = "That is row-major order, with the last index fastest. In Fortran the first is fastest."


def _file() -> np.ndarray:
    """field(i,j,k) = 100*i + 10*j + k, as Fortran writes it."""
    i, j, k = np.indices((2, 3, 4)) + 1
    return (100 * i + 10 * j + k).ravel(order="F")


EXERCISES = [
    Exercise(
        "start-first-row",
        numbers(2, "two numbers, as in `(7, 8)`")._replace(
            draw=lambda *_: show(Layout.column_major((3, 2)), buffer=range(1, 7), titles="Fortran")
        ),
        (1, 4),
        hint="Fortran fills the first column from top to bottom before it starts the second.",
        why="The first column takes 1, 2, 3 and the second takes 4, 5, 6.",
        mistakes=[
            ((1, 2), "That fills row by row, as NumPy does. Fortran fills column by column."),
            ((1, 3), "That would fit two rows. With three rows, the first column takes 1, 2, 3."),
        ],
    ),
    Exercise(
        "start-strides",
        strides((3, 2)),
        (2, 1),
        hint="How many slots lie between the start of one row and the start of the next?",
        why="A step down skips a whole row of 2, and a step right goes to the next slot.",
        mistakes=[
            ((1, 3), "That fills column by column, as Fortran does. NumPy fills row by row."),
            ((3, 1), "3 is the number of rows. A step down skips the length of a row."),
            ((1, 2), "The numbers are right, but swapped. The step down comes first."),
            ((16, 8), BYTES),
        ],
    ),
    Exercise(
        "start-verdict",
        word("identical", "transposed", "scrambled"),
        "scrambled",
        hint="Compare A and B in the first picture of this lesson.",
        why="The shape is right, so nothing complains, and yet four of the six values have moved.",
        mistakes=[
            (
                "identical",
                "Only the shape is the same. Fortran filled columns, and NumPy reads rows.",
            ),
            ("transposed", "The transpose of a 2×3 matrix is 3×2, and this one is still 2×3."),
        ],
    ),
    Exercise(
        "strides-address",
        address(Layout((3, 4), (1, 3), 2)),
        7,
        hint="Start at the offset, and add each index times its own stride.",
        why="2 + 2×1 + 1×3 = 7.",
        mistakes=[
            (5, "That leaves out the offset: `a[0, 0]` is in slot 2."),
            (11, "That uses the row-major strides (4, 1). This array's strides are (1, 3)."),
            (3, "That counts indices from 1. In Python, `a[2, 1]` is two steps down, one right."),
            (9, "That swaps the strides. The first index goes with the first stride."),
            (8, "That counts slots from 1. The first slot is 0."),
            (28, BYTES),
            (56, BYTES),
        ],
    ),
    Exercise(
        "strides-bytes",
        strides((2, 3, 4)),
        (1, 2, 6),
        hint="A float64 takes 8 bytes. Sharing memory changes only the unit.",
        why="Divide each by 8. Torch keeps the order that the memory already has.",
        mistakes=[
            ((8, 16, 48), "Those are NumPy's bytes. Torch counts elements."),
            ((2, 4, 12), "That divides by 4, as for float32. A float64 takes 8 bytes."),
            ((12, 4, 1), "Those are row-major strides, but `from_numpy` moves nothing."),
            ((6, 2, 1), "The numbers are right, but reversed. Torch keeps the axes in order."),
        ],
    ),
    Exercise(
        "strides-mirror",
        LAYOUT,
        Layout((3, 4), (4, -1), 3),
        spelt="lv.Layout((3, 4), (4, -1), 3)",
        hint="Which slot holds the mirror's first element? Where is the one to its right?",
        why="It starts at the end of the first row, slot 3, and walks each row backwards.",
        mistakes=[
            (
                Layout((3, 4), (4, -1)),
                "The stride is right, but from slot 0 it walks out of the buffer. Move the offset "
                "too.",
            ),
            (
                Layout((3, 4), (4, -1), 4),
                "One too far. A row of 4 that starts in slot 0 ends in slot 3.",
            ),
            (
                Layout((3, 4), (4, -1), 11),
                "That starts in the last row. The mirror keeps the rows in order.",
            ),
            (
                Layout((3, 4), (-4, 1), 8),
                "That turns it upside down. The mirror reverses the second axis.",
            ),
            (Layout((3, 4), (32, -8), 24), BYTES),
        ],
    ),
    Exercise(
        "strides-camera",
        strides((3, 5)),
        (8, 1),
        hint="A stride is the distance between the starts of two rows, used or not.",
        why="Rows start 8 slots apart. The three spare slots of each row are a gap.",
        mistakes=[
            (
                (5, 1),
                "That is the bug. It assumes no gap, so each row starts 3 more slots too early.",
            ),
            ((1, 8), "The numbers are right, but swapped. The step between rows comes first."),
            ((3, 1), "3 is the gap, or the number of rows. The stride covers a row and its gap."),
            ((1, 3), "That is column-major order. The camera stores rows."),
        ],
    ),
    Exercise(
        "fortran-address",
        address(Layout.column_major((4, 3)), fortran=True),
        9,
        hint="Subtract 1 from each subscript. A step to the next column skips a whole column.",
        why="(2−1)×1 + (3−1)×4 = 9.",
        mistakes=[
            (14, "That forgets that Fortran's subscripts start at 1: `a(1,1)` is in slot 0."),
            (10, "It is the tenth element, but slots count from 0."),
            (5, ROWS),
            (7, "That takes 3 as the second stride. A column holds 4 elements."),
            (36, BYTES),
        ],
    ),
    Exercise(
        "fortran-section",
        LAYOUT,
        Layout((3, 2), (2, 5), 5),
        spelt="lv.Layout((3, 2), (2, 5), 5)",
        hint="The whole array has strides (1, 5). List the subscripts that each range picks.",
        why="Rows 0, 2 and 4 are 2 apart, columns are 5 apart, and `t(0,2)` is in slot 5.",
        mistakes=[
            (
                Layout((2, 1), (2, 5), 5),
                "That stops short of the upper bounds, as Python does. Fortran includes them.",
            ),
            (
                Layout((2, 2), (2, 5), 5),
                "`0:4:2` picks 0, 2 and 4: Fortran includes the upper bound.",
            ),
            (
                Layout((3, 2), (2, 5)),
                "The strides are right. But the section starts at `t(0,2)`, not at the start.",
            ),
            (
                Layout((3, 2), (2, 5), 10),
                "The second axis counts from 1, so column 2 is only one column in.",
            ),
            (Layout((3, 2), (2, 4), 4), "`0:4` holds five elements, not four."),
            (
                Layout((3, 2), (1, 3), 5),
                "Those are a packed copy's strides. A section steps through its parent's memory.",
            ),
            (Layout((3, 2), (6, 1), 1), ROWS),
        ],
    ),
    Exercise(
        "fortran-file",
        ARRAY,
        _file().reshape(2, 3, 4, order="F"),
        spelt='raw.reshape(2, 3, 4, order="F")',
        given=_file,
        hint="Each value spells its own subscripts. Which digit changes fastest in `raw`?",
        why="The first index is fastest in the file. `raw.reshape(4, 3, 2).T` is the same view.",
        mistakes=[
            (_file().reshape(2, 3, 4), f"That is the bug: the right shape, scrambled. {ROWS}"),
            (
                _file().reshape(4, 3, 2),
                "That is the transpose, with `[k, j, i]` for `(i,j,k)`. One more step.",
            ),
            (
                _file().reshape(2, 3, 4).T,
                "That mixes two recipes. Use the reversed shape with `.T`, or the declared shape "
                'with `order="F"`.',
            ),
            (_file(), "That is still the flat file. Give it its three axes."),
        ],
    ),
]
