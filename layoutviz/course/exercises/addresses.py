"""The exercises of lesson 01."""

from ...core.layout import Layout
from ...core.strides import packed
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import BYTES, LAYOUT, address, strides


def strides_address(dice: Dice) -> Exercise:
    rows, columns = dice.number(3, 3, 6), dice.number(4, 4, 7)
    i, j, offset = dice.number(2, 1, rows - 1), dice.number(1, 1, 3), dice.number(2, 2, 6)
    down, right = dice.pick((1, rows), [(1, rows), (1, rows + 1), (2, 2 * rows), (columns + 2, 1)])
    slot = offset + i * down + j * right
    return ask(
        f"An array has shape {rows, columns}, strides {down, right} and offset {offset}, all in "
        f"elements. Which slot holds `a[{i}, {j}]`?",
        address(Layout((rows, columns), (down, right), offset)),
        slot,
        hint="Start at the offset, and add each index times its own stride.",
        why=f"{offset} + {i}×{down} + {j}×{right} = {slot}.",
        mistakes=[
            (slot - offset, f"That leaves out the offset: `a[0, 0]` is in slot {offset}."),
            (
                offset + i * columns + j,
                f"That uses the row-major strides {columns, 1}. This array's are {down, right}.",
            ),
            (slot - down - right, "That counts indices from 1. In Python they start at 0."),
            (
                offset + i * right + j * down,
                "That swaps the strides. The first index goes with the first stride.",
            ),
            (slot + 1, "That counts slots from 1. The first slot is 0."),
            (4 * slot, BYTES),
            (8 * slot, BYTES),
        ],
    )


def strides_bytes(dice: Dice) -> Exercise:
    shape = dice.extents(2, 3, 4)
    steps = packed(shape, dice.order(0, 1, 2))
    size, other = dice.pick((8, 4), [(8, 4), (4, 2), (8, 2)])
    in_bytes = tuple(size * step for step in steps)
    return ask(
        f"A float{8 * size} NumPy array of shape {shape} reports strides {in_bytes}. "
        "What does `torch.from_numpy(a).stride()` report?",
        strides(shape),
        steps,
        hint=f"A float{8 * size} takes {size} bytes. Sharing memory changes only the unit.",
        why=f"Divide each by {size}. Torch shares the memory, so each axis keeps its step.",
        mistakes=[
            (in_bytes, "Those are NumPy's bytes. Torch counts elements."),
            (
                tuple(step // other for step in in_bytes),
                f"That divides by {other}. A float{8 * size} takes {size} bytes.",
            ),
            (
                packed(shape, (2, 1, 0)),
                "Those are row-major strides, but `from_numpy` moves nothing.",
            ),
            (steps[::-1], "The numbers are right, but reversed. The axes stay where they are."),
        ],
    )


def strides_mirror(dice: Dice) -> Exercise:
    shape = rows, columns = dice.extents(3, 4, high=7)
    whole = Layout.row_major(shape)
    flips = [
        ("`a[:, ::-1]`, in which each row runs backwards", whole[:, ::-1], whole[::-1]),
        ("`a[::-1]`, in which the last row comes first", whole[::-1], whole[:, ::-1]),
    ]
    words, mirror, other = dice.pick(flips[0], flips)
    steps, start = mirror.strides, mirror.offset
    return ask(
        f"`a` is row-major with shape {shape}. Build its mirror image {words}, as "
        "`lv.Layout(shape, strides, offset)`.",
        LAYOUT,
        mirror,
        hint="Which slot holds the mirror's first element? Where are its two neighbours?",
        why=f"It starts at the far end of the reversed axis, in slot {start}, and steps backwards.",
        mistakes=[
            (
                Layout(shape, steps),
                "The strides are right, but from slot 0 they walk out of the buffer. "
                "Move the offset too.",
            ),
            (
                Layout(shape, steps, start + 1),
                "That starts one slot too far, because the first slot is 0.",
            ),
            (
                Layout(shape, steps, rows * columns - 1),
                "That starts at the very last element. Only one axis is reversed.",
            ),
            (other, "That reverses the other axis."),
            (Layout(shape, [8 * step for step in steps], 8 * start), BYTES),
        ],
    )


def strides_camera(dice: Dice) -> Exercise:
    rows, columns, gap = dice.number(3, 2, 5), dice.number(5, 4, 9), dice.number(3, 1, 4)
    pitch = columns + gap
    return ask(
        f"A camera delivers {rows} rows of {columns} pixels, and pads each row with unused slots, "
        f"{gap} to a row. Your program shows the image slanted. Which strides read it correctly?",
        strides((rows, columns)),
        (pitch, 1),
        hint="A stride is the distance between the starts of two rows, used or not.",
        why=f"Rows start {columns} + {gap} = {pitch} slots apart. The spare slots are a gap.",
        mistakes=[
            ((columns, 1), "That is the bug. It assumes no gap, so each row starts too early."),
            ((1, pitch), "The numbers are right, but swapped. The step between rows comes first."),
            ((gap, 1), f"{gap} is only the gap. The stride covers a row and its gap."),
            ((1, rows), "Those strides are column-major, but the camera stores rows."),
        ],
    )


ALL = [strides_address, strides_bytes, strides_mirror, strides_camera]
