"""The bug hunts of lesson 10."""

from typing import Any

import numpy as np

from ..analysis.handover import check_handover
from ..core.arrays import require_array
from .checker import Exercise, Form
from .forms import ARRAY, function_of


def _planes(start: int = 0) -> tuple[np.ndarray, np.ndarray]:
    """An image as (channel, row, column), and what a careless loader makes of it."""
    expected = np.arange(start, start + 24, dtype=np.uint8).reshape(3, 2, 4)
    return expected, expected.transpose(1, 2, 0).reshape(3, 2, 4)


def _state() -> np.ndarray:
    return np.arange(6.0).reshape(2, 3)


def _read_argument(answer: Any) -> tuple[np.ndarray, bool]:
    require_array(answer, "This exercise")
    is_shared = check_handover(answer, "f2py").outcome == "shared"
    values = ARRAY.read(answer)
    return values, is_shared and values.dtype == np.float64


def _heating() -> np.ndarray:
    return np.arange(1.0, 21.0).reshape((4, 5), order="F")


def _unpacked(columns: np.ndarray) -> np.ndarray:
    return np.vstack([columns, np.zeros((1, 4))])


EXERCISES = [
    Exercise(
        "hunt-image",
        function_of(lambda: _planes(100)[1]),
        lambda got: got.reshape(2, 4, 3).transpose(2, 0, 1),
        spelt="lambda got: got.reshape(2, 4, 3).transpose(2, 0, 1)",
        given=_planes,
        hint="Run `lv.diagnose(expected, got)`, and put its code after `lambda got:`.",
        why="The file stores (row, column, channel). Reshape to that first, and then transpose.",
        mistakes=[
            (lambda got: got, "That changes nothing. The shape is right, but the values are not."),
            (
                lambda got: got.reshape(2, 4, 3),
                "That is the image as the file stores it. Now bring the channel axis to the front.",
            ),
            (
                lambda got: got.reshape(2, 4, 3).transpose(1, 2, 0),
                "That is the inverse permutation. List where each new axis comes from.",
            ),
        ],
    ),
    Exercise(
        "hunt-lost-write",
        Form(
            "an array",
            _read_argument,
            key=lambda answer: (answer[0].tolist(), answer[1]),
            remark=lambda *_: (
                "Fortran must see the same float64 values, at the same indices, as in `x`."
            ),
        ),
        _state().copy(order="F"),
        spelt='x.copy(order="F")',
        given=_state,
        hint='Run `lv.check_handover(x, "f2py")`.',
        why="f2py shares a column-major array. Keep that array, since the results arrive in it.",
        mistakes=[
            (
                _state(),
                "The values are right, but f2py would still copy it. It must be column-major "
                "float64.",
            ),
            (_state().T, "That is shared, but it is the 3×2 transpose, and the routine wants 2×3."),
            (
                _state().ravel().reshape(2, 3, order="F"),
                "That is shared, but scrambled: the memory was relabelled, and it has to move.",
            ),
        ],
    ),
    Exercise(
        "hunt-climate",
        function_of(_heating),
        lambda out: _unpacked(out.T),
        spelt="lambda out: np.vstack([out.T, np.zeros((1, 4))])",
        hint="Start from `np.zeros((6, 4))`. Its first five rows must hold the transpose of `out`.",
        why="In Fortran: `dt = 0`, and then `dt(1:ncol,:) = transpose(out)`.",
        mistakes=[
            (
                lambda out: out.T,
                "The transpose is right. Now put it in an array with all `pcols` rows.",
            ),
            (
                lambda out: _unpacked(out.reshape(5, 4, order="F")),
                "That is the bug again: Fortran's `reshape` where a transpose was needed.",
            ),
            (lambda out: _unpacked(out.reshape(5, 4)), "NumPy's `reshape` is no transpose either."),
            (
                lambda out: np.append(out.T.ravel(order="F"), np.zeros(4)).reshape(6, 4, order="F"),
                "That writes the values as if packed. `dt(1:ncol,:)` has a gap after each level.",
            ),
        ],
    ),
]
