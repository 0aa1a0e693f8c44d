"""The bug hunts of lesson 10 that start from a file."""

import numpy as np

from .. import pictures
from ..array_forms import image, images
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import WANTED


def record(payload: bytes, order: str) -> bytes:
    """What one unformatted sequential `write` leaves: the length, the data, the length again."""
    marker = np.array(len(payload), f"{order}i4").tobytes()
    return marker + payload + marker


def hunt_error(dice: Dice) -> Exercise:
    shape = rows, columns = pictures.extents(dice)
    heights, gap = pictures.terrain(dice, rows, columns), dice.number(4, 3, 8)
    causes = [
        (
            record(heights.astype("<f4").tobytes(), "<"),
            f"values[1:-1].reshape{shape}",
            "Two values too many are Fortran's record markers, one at each end.",
        ),
        (
            heights.astype("<f8").tobytes(),
            f'values.view("<f8").reshape{shape}',
            "Twice as many means that each value has 8 bytes, and was read as two of 4.",
        ),
        (
            np.pad(heights, ((0, 0), (0, gap))).astype("<f4").tobytes(),
            f"values.reshape({rows}, -1)[:, :{columns}]",
            f"The excess is {gap} for each row, so every row is padded at its end.",
        ),
    ]
    file, repair, why = dice.pick(causes[0], causes)
    values = np.frombuffer(file, "<f4").copy()
    return ask(
        f"Fortran wrote a map as `z({columns},{rows})`, and you read the file as float32. Then "
        f"`values.reshape{shape}` fails with `ValueError: cannot reshape array of size "
        f"{values.size} into shape ({rows},{columns})`. The numbers in the message tell the cause. "
        "Make the map from `values`.",
        image(f"values[:{heights.size}].reshape{shape}"),
        heights,
        spelt=repair,
        given={"values": values},
        scene=lambda: images({WANTED: heights}),
        hint=f"The map has {heights.size} values. Are there two too many, twice as many, or a few "
        "too many for each row? `lv.explain` reads such messages.",
        why=why,
        mistakes=[
            (
                values[: heights.size].reshape(shape),
                "Cutting off the end silences the error, but the excess is not all at the end.",
            ),
            (
                values[-heights.size :].reshape(shape),
                "Cutting off the start silences the error, but the excess is not all at the start.",
            ),
        ],
    )


def hunt_raw_file(dice: Dice) -> Exercise:
    shape = m, n = pictures.extents(dice)
    heights = pictures.terrain(dice, m, n)
    order, size = dice.pick(">", "<>"), dice.pick(4, (4, 8))
    dtype, swapped = f"{order}f{size}", f"{'<' if order == '>' else '>'}f{size}"
    raw = record(heights.astype(dtype).tobytes(order="F"), order)
    values = f'np.frombuffer(raw[4:-4], "{dtype}")'
    return ask(
        f"`raw` holds the bytes of a file from an old Fortran model. All that you are told is that "
        f"it holds heights in metres, as `z({m},{n})`. Make the array of shape {shape}.",
        image('np.frombuffer(raw, "<f4")'),
        heights,
        spelt=f'{values}.reshape({m}, {n}, order="F")',
        given={"raw": raw},
        scene=lambda: images({WANTED: heights}),
        hint=f"Compare the size of the file with {m}×{n} values, and read its first four bytes as "
        f"a length. In a notebook, `lv.recover(raw, shape={shape})` does it all.",
        why=f"It is one record of {'big' if order == '>' else 'little'}-endian float{8 * size}, "
        "between two markers of 4 bytes, with the first index fastest.",
        mistakes=[
            (f"{values}.reshape{shape}", "The values are right, but Fortran stored columns."),
            (
                values,
                "The values are right. Now give them their shape, with the first index fastest.",
            ),
            *(
                (
                    f'np.frombuffer(raw[4:-4], "{swapped}").reshape({m}, {n}, order="{fill}")',
                    "Wild values in the right number mean the wrong byte order.",
                )
                for fill in "CF"
            ),
            (
                f'np.frombuffer(raw[:-8], "{dtype}").reshape({m}, {n}, order="F")',
                "That takes the first marker for data. There is one at each end, of 4 bytes.",
            ),
        ],
    )
