"""The exercises of lesson 08."""

from math import prod

import numpy as np

from ...core.layout import Layout
from ..array_forms import array, values_of
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import BYTES, ORDINALS, numbers, strides


def loops_stride_zero(dice: Dice) -> Exercise:
    shape = a, b, c = dice.extents(2, 3, 4)
    source = dice.pick((b, 1), [(b, 1), (c,), (a, 1, c), (a, b, 1), (a, 1, 1)])
    new = 3 - len(source)
    steps = Layout.row_major(source).broadcast_to(shape).strides
    before = Layout.row_major((1,) * new + source).strides
    mistakes = [
        (
            steps[:axis] + (before[axis],) + steps[axis + 1 :],
            f"The {ORDINALS[axis]} axis is {'new' if axis < new else 'stretched from 1'}, "
            "so it needs stride 0.",
        )
        for axis in range(3)
        if steps[axis] == 0
    ]
    if new:
        left = "That lines the shapes up on the left, as CNTK does. NumPy pads with leading 1s."
        mistakes.append((steps[new:] + (0,) * new, left))
    return ask(
        f"NumPy broadcasts a row-major array of shape {source} to {shape}. "
        "What are the strides, in elements?",
        strides(shape),
        steps,
        hint=f"Line {source} up with {shape} on the right. Which axes are new, or stretched?",
        why=f"A new or stretched axis gets stride 0, so {prod(shape)} elements read "
        f"{prod(source)} slots.",
        mistakes=[
            *mistakes,
            ((b * c, c, 1), "Those are a copy's strides. Broadcasting repeats by standing still."),
            (tuple(8 * step for step in steps), BYTES),
        ],
    )


def loops_merge(dice: Dice) -> Exercise:
    shape = p, q, r = dice.extents(3, 2, 5, high=7)
    b = dice.pick((p, q), [(p, q), (p,), (1, q, r), (1, 1, r)])
    padded = b + (1,) * (3 - len(b))
    # Axis k merges with the next: of those two axes, `b` is stretched along both or neither.
    k = 0 if (padded[0] == 1) == (padded[1] == 1) else 1
    merged = [(p * q, r), (p, q * r)]
    apart = f"`b` is stretched along just one of the {ORDINALS[1 - k]} and {ORDINALS[2 - k]} axes"
    return ask(
        f"CNTK adds packed column-major operands: `a` is {shape}, `b` is {b}, and the output is "
        "like `a`. How long is each loop, from the innermost?",
        numbers(None, "the loop lengths from the innermost, as in `(2, 12)`"),
        merged[k],
        hint=f"Padded with 1s, `b` is {padded}. "
        "Two axes merge if no operand stretches just one of them.",
        why=f"The {ORDINALS[k]} and {ORDINALS[k + 1]} axes merge. {apart}, so those stay apart.",
        mistakes=[
            (shape, "Those are the dims before merging. Two of the axes can be walked as one."),
            ((p * q * r,), f"One loop cannot do it: {apart}."),
            (
                merged[k][::-1],
                "The lengths are right, but reversed. CNTK's first axis is innermost.",
            ),
            (merged[1 - k], f"{apart}, so those two stay apart."),
        ],
    )


def loops_matrix(dice: Dice) -> Exercise:
    p, q, r, s = dice.extents(2, 3, 4, 5, high=7)
    a, summed = (p, q, r), dice.number(1, 1, 2)
    b, c = (*a[-summed:], s), (*a[:-summed], s)
    matrices = {1: (p * q, r), 2: (p, q * r)}
    rows, columns = matrices[summed]
    return ask(
        f"In a contraction, `a` is {a}, `b` is {b} and the result `c` is {c}. "
        "Which matrix does `a` become?",
        numbers(2, "rows and columns, as in `(2, 2)`"),
        (rows, columns),
        hint=f"The number of summed axes is (3 + {len(b)} − {len(c)}) / 2. "
        "They are the last axes of `a`.",
        why=f"What is summed makes {columns} columns, and what is kept makes {rows} rows.",
        mistakes=[
            (
                matrices[3 - summed],
                "That splits `a` in the wrong place. The summed axes are those that `c` lacks.",
            ),
            ((columns, rows), "That is the transpose. The kept axes make the rows."),
            ((rows, s), "That is `c` as a matrix. The question is about `a`."),
        ],
    )


def loops_loss(dice: Dice) -> Exercise:
    errors = np.array(dice.several((1, -2, 3), [-4, -3, -2, 2, 3, 4, 5]))
    target = np.array(dice.several((10, 20, 30), range(10, 100, 10)))[:, None]
    prediction = target[:, 0] + errors
    return ask(
        "A model is trained on the mean of `(prediction - target) ** 2`. Nothing fails, but it "
        "learns to predict one constant. Both are NumPy arrays. Look at their shapes, and give the "
        "three errors, prediction minus target, that were meant.",
        array("target")._replace(
            example="an array, as in `prediction + target`",
            key=lambda errors: values_of(errors.squeeze()),
        ),
        errors,
        spelt="prediction - target[:, 0]",
        given={"prediction": prediction, "target": target},
        hint="Look at both shapes. Make them equal before you subtract.",
        why="With equal shapes nothing stretches, and each prediction meets only its own target.",
        mistakes=[
            (
                prediction - target,
                "That is the bug: (3,) and (3, 1) both stretch to (3, 3), so every prediction "
                "meets every target.",
            ),
            (errors**2, "Those are squared. Give prediction minus target."),
            (-errors, "The shapes now agree. But that is target minus prediction."),
        ],
    )


ALL = [loops_stride_zero, loops_merge, loops_matrix, loops_loss]
