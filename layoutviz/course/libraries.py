"""The exercises of lessons 06, 07 and 08."""

import re

import numpy as np

from ..core.errors import LayoutError, quoted
from .checker import Exercise, Form
from .forms import ARRAY, NUMBER, numbers, strides, word
from .strides import BYTES


def _read_name(answer: object) -> str:
    name = re.sub(r"\W", "", str(answer)).upper()
    if sorted(name) != sorted("NCHW"):
        raise LayoutError(f"{quoted(answer)} is not the four letters N, C, H and W.")
    return name


def _loss() -> tuple[np.ndarray, np.ndarray]:
    return np.array([11, 18, 33]), np.array([[10], [20], [30]])


_NAME = Form('a name, as in `"NCHW"`', _read_name)

EXERCISES = [
    Exercise(
        "names-strides",
        strides((2, 3, 4, 5)),
        (60, 1, 15, 3),
        hint="Read NHWC from the right: C gets stride 1, and then come W, H and N.",
        why="C has 1, W has 3, H has 15 and N has 60. They are listed as N, C, H, W.",
        mistakes=[
            (
                (60, 15, 3, 1),
                "The numbers are right, but in the order of the name. List them as N, C, H, W.",
            ),
            ((60, 20, 5, 1), "Those are NCHW's strides. In NHWC the channel is fastest."),
            (
                (1, 40, 2, 8),
                "That reads the name from the fastest axis. It starts with the slowest.",
            ),
        ],
    ),
    Exercise(
        "names-count",
        NUMBER,
        12,
        hint="N must stay ahead of W. The two size-1 axes can go anywhere.",
        why="N is ahead of W in half of the 24 names: 4!/2! = 12.",
        mistakes=[
            (2, "Two names are exact. Equivalent names need only give the same addresses."),
            (24, "Not all 24: putting W ahead of N would move elements."),
            (1, "The index on a size-1 axis is always 0, so its place in the name moves nothing."),
            (4, "That is the count for one size-1 axis. Here there are two."),
        ],
    ),
    Exercise(
        "names-sort",
        _NAME,
        "CHNW",
        hint="Sort by stride, largest first. A tie keeps the order N, C, H, W.",
        why="N and W tie at stride 1, so N stays ahead of W, though the tensor was made as CHWN.",
        mistakes=[
            ("CHWN", "That is what the fixed rule gives. The old one does not look at the lens."),
            ("NWHC", "That sorts from the smallest stride. A name starts with the largest."),
            ("NCHW", "That is the order in which the strides are listed. Now sort them."),
        ],
    ),
    Exercise(
        "names-harm",
        word("values", "kernel", "nothing"),
        "kernel",
        hint="Which addresses change if a size-1 axis moves within the name?",
        why="Every address stays the same. But the library picks its routine by name.",
        mistakes=[
            (
                "values",
                "That is a common myth. A size-1 axis has only index 0, so no address changes.",
            ),
            (
                "nothing",
                "No address changes, true. But the library uses the name to make a choice.",
            ),
        ],
    ),
    Exercise(
        "onednn-permute",
        numbers(3, "three dims, as in `(2, 3, 5)`"),
        (3, 5, 2),
        hint="oneDNN's list says where each old axis goes. Axis 0, of extent 2, goes to place 2.",
        why="The 2 goes to place 2, the 3 to place 0, and the 5 to place 1.",
        mistakes=[
            (
                (5, 2, 3),
                "That is NumPy's convention, where each new axis comes from. oneDNN's is the "
                "inverse.",
            ),
            ((2, 3, 5), "The memory stays as it is, but the dims move with their strides."),
        ],
    ),
    Exercise(
        "onednn-padding",
        NUMBER,
        288,
        hint="Round the channels up to a whole number of blocks of 8.",
        why="10 channels pad to 16, and 2×16×3×3 = 288.",
        mistakes=[
            (
                180,
                "That counts the elements. The last block of channels is padded, and needs room "
                "too.",
            ),
            (144, "That is half. Count two images, and two blocks of 8 for the 10 channels."),
            (16, "That is the padded number of channels. Multiply by the other dims."),
            (108, "That is the padding alone. Add the elements."),
            (1152, BYTES),
        ],
    ),
    Exercise(
        "onednn-transpose",
        strides((2, 3, 5)),
        (3, 1, 6),
        hint="The result has shape (5, 2, 3). Give each of its strides to the source axis it came "
        "from.",
        why="The result's strides (6, 3, 1) belong to source axes 2, 0 and 1.",
        mistakes=[
            (
                (6, 3, 1),
                "Those are in the result's axis order. The destination keeps the source's dims, "
                "so list them in that order.",
            ),
            ((15, 5, 1), "Those are the source's strides, so the reorder would be a plain copy."),
            ((1, 15, 5), "Those are the strides of the transposed view, which moves nothing."),
            ((1, 10, 2), "That carries out the inverse permutation, (1, 2, 0)."),
            (
                (1, 6, 3),
                "That hands the result's strides out by the inverse permutation. Stride `i` goes "
                "to `axes[i]`.",
            ),
        ],
    ),
    Exercise(
        "loops-stride-zero",
        strides((2, 3, 4)),
        (0, 1, 0),
        hint="Line (3, 1) up with (2, 3, 4) on the right. Which axes are new, or stretched?",
        why="The new first axis and the stretched last one get stride 0. All 24 elements read 3 "
        "slots.",
        mistakes=[
            ((12, 4, 1), "Those are a copy's strides. Broadcasting repeats by standing still."),
            ((0, 1, 1), "The last axis stretches from 1 to 4, so it needs stride 0 as well."),
            (
                (3, 1, 0),
                "The new first axis repeats the whole array, so it needs stride 0 as well.",
            ),
            (
                (1, 0, 0),
                "That lines the shapes up on the left, as CNTK does. NumPy pads with leading 1s.",
            ),
            ((0, 8, 0), BYTES),
        ],
    ),
    Exercise(
        "loops-merge",
        numbers(None, "the loop lengths from the innermost, as in `(2, 12)`"),
        (6, 5),
        hint="`b` is padded to (3, 2, 1). Two axes merge if no operand stretches just one of them.",
        why="The first two merge into 6. `b` stretches the third and not the second, so it stays.",
        mistakes=[
            ((3, 2, 5), "Those are the dims before merging. Two of the axes can be walked as one."),
            ((30,), "One loop cannot do it: `b` must start again after every 6 elements."),
            ((5, 6), "The lengths are right, but reversed. CNTK's first axis is the innermost."),
            (
                (3, 10),
                "`b` is stretched along the last axis and not the middle one, so those two stay "
                "apart.",
            ),
        ],
    ),
    Exercise(
        "loops-matrix",
        numbers(2, "rows and columns, as in `(2, 2)`"),
        (6, 4),
        hint="The number of summed axes is (3 + 2 − 3) / 2. They are the last axes of `a`.",
        why="One axis is summed, and makes the columns. The other two merge into 6 rows.",
        mistakes=[
            ((2, 12), "That sums over two axes. Only the axis of extent 4 is missing from `c`."),
            ((4, 6), "That is the transpose. The kept axes make the rows."),
            ((6, 5), "That is `c` as a matrix. The question is about `a`."),
        ],
    ),
    Exercise(
        "loops-loss",
        ARRAY._replace(key=lambda array: array.squeeze().tolist()),
        np.array([1, -2, 3]),
        spelt="prediction - target[:, 0]",
        given=_loss,
        hint="Print both shapes. Make them equal before you subtract.",
        why="With equal shapes nothing stretches, and each prediction meets only its own target.",
        mistakes=[
            (
                np.subtract(*_loss()),
                "That is the bug: (3,) and (3, 1) both stretch to (3, 3), so every prediction "
                "meets every target.",
            ),
            (np.array([1, 4, 9]), "Those are squared. Give prediction minus target."),
            (np.array([-1, 2, -3]), "The shapes now agree. But that is target minus prediction."),
        ],
    ),
]
