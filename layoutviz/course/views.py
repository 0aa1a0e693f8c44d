"""The exercises of lesson 03."""

import numpy as np

from ..core.errors import CopyNeeded
from ..core.layout import Layout
from ..core.reading import Ints
from ..core.views import resolve
from .checker import Exercise
from .forms import ARRAY, beside, numbers

_X = Layout.row_major((2, 3, 4))
_Y = _X.permute((2, 0, 1))


def _why_no_view(shape: Ints, _: Ints) -> str:
    try:
        _Y.reshape(shape)
    except CopyNeeded as error:
        return str(error).removesuffix(" Copy to row-major order first.")
    return ""


def _tokens() -> np.ndarray:
    return np.arange(2 * 4 * 6).reshape(2, 4, 6)


EXERCISES = [
    Exercise(
        "views-inverse",
        numbers(3, "three axes counted from 0, as in `(0, 2, 1)`")._replace(
            key=lambda axes: tuple(axis + 3 if axis < 0 else axis for axis in axes),
            remark=lambda axes, _: f"That gives shape {_Y.permute(axes).shape}, not {_X.shape}.",
            draw=lambda axes, _: beside(_Y.permute(axes), _X) if 3 not in axes else None,
        ),
        (1, 2, 0),
        hint="`y` has shape (4, 2, 3). Which of its axes has extent 2? That one must come first.",
        why="The axes of `x` are now axes 1, 2 and 0 of `y`, so fetch them from there.",
        mistakes=[
            ((2, 0, 1), "That is the same permutation again. Only swaps undo themselves."),
            ((1, 0, 2), "That is the list backwards, which is not its inverse."),
            ((2, 1, 0), "That reverses the axes. They were rotated, not reversed."),
            ((2, 3, 1), "That counts from 1. Torch counts axes from 0."),
        ],
    ),
    Exercise(
        "views-merge",
        numbers(2, "a shape with two extents, as in `(2, 12)`")._replace(
            key=lambda shape: resolve(_Y.shape, shape), remark=_why_no_view
        ),
        (4, 6),
        hint="Neighbours merge if the outer stride equals the inner extent times the inner stride.",
        why="The last two axes merge, since 12 = 3×4. So a view need not start from contiguous.",
        mistakes=[
            ((8, 3), "Merging the first two axes needs an outer stride of 2×12 = 24, and it is 1."),
            (
                (24, 1),
                "The question rules out an extent of 1. Merging all three axes needs a copy.",
            ),
            ((6, 4), "That would suit `x`. In `y`, the axis of extent 4 comes first."),
        ],
    ),
    Exercise(
        "views-heads",
        ARRAY,
        _tokens().reshape(2, 4, 3, 2).swapaxes(1, 2),
        spelt="x.view(2, 4, 3, 2).transpose(1, 2)",
        given=_tokens,
        hint="First split the last axis where it stands. Then move the new axis.",
        why="A reshape only splits and merges neighbours. It takes a transpose to change their "
        "order.",
        mistakes=[
            (
                _tokens().reshape(2, 3, 4, 2),
                "That is the bug: the right shape, but each head gets pieces of the wrong tokens.",
            ),
            (
                _tokens().reshape(2, 4, 3, 2),
                "The split is right. Now swap the token axis and the head axis.",
            ),
            (
                _tokens().reshape(2, 4, 2, 3).transpose(0, 3, 1, 2),
                "That gives each head every third feature. Split 6 as (3, 2), not (2, 3).",
            ),
        ],
    ),
]
