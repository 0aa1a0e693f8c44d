"""The exercises of lesson 03."""

import numpy as np

from ...core.errors import CopyNeeded
from ...core.layout import Layout
from ...core.strides import inverse
from ...core.typed import Ints
from ...core.views import resolve
from ...draw import show
from ..array_forms import array
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import axes, numbers


def views_inverse(dice: Dice) -> Exercise:
    order = dice.tangle(2, 0, 1)
    x = Layout.row_major(dice.extents(2, 3, 4, 5, high=5)[: len(order)])
    y, back = x.permute(order), inverse(order)
    return ask(
        f"`x` has shape {x.shape}, and `y = x.permute{order}`. "
        "Which permutation turns `y` back into `x`?",
        axes(y, back),
        back,
        hint=f"`y` has shape {y.shape}. Which of its axes has size {x.shape[0]}? "
        "That one must come first.",
        why=f"The axes of `x` are now axes {back} of `y`, so fetch them from there.",
        mistakes=[
            (
                order,
                "That is the same permutation again, and only swaps undo themselves.",
            ),
            (order[::-1], "That is the list backwards, which is not its inverse."),
            (sorted(order, reverse=True), "That reverses the axes, but they were not reversed."),
            ([axis + 1 for axis in back], "That counts from 1. Torch counts axes from 0."),
        ],
    )


def views_merge(dice: Dice) -> Exercise:
    x = Layout.row_major(dice.extents(2, 3, 4, high=7))
    order, outer = dice.pick(((2, 0, 1), 1), [((2, 0, 1), 1), ((1, 2, 0), 0)])
    y = x.permute(order)
    a, b, c = y.shape
    merged = [(a * b, c), (a, b * c)]  # axis 0 with 1, or 1 with 2

    def why_no_view(shape: Ints, _: Ints = ()) -> str:
        try:
            y.reshape(shape)
        except CopyNeeded as error:
            return str(error).removesuffix(" Copy to row-major order first.")
        return ""

    return ask(
        f"`y` has shape {y.shape} and strides {y.strides}. Give a shape of rank 2, with no size "
        "of 1, for which `y.view(shape)` works.",
        numbers(2, "a shape with two sizes, as in `(8, 8)`")._replace(
            key=lambda shape: resolve(y.shape, shape),
            remark=why_no_view,
            draw=lambda *_: show(y, titles="y"),
        ),
        merged[outer],
        hint="Two axes merge if the outer stride equals the inner size times the inner stride.",
        why=f"Axes {outer} and {outer + 1} merge, since {y.strides[outer]} = "
        f"{y.shape[outer + 1]}×{y.strides[outer + 1]}. So `view` can work on a tensor that is "
        "not contiguous.",
        mistakes=[
            (merged[1 - outer], why_no_view(merged[1 - outer])),
            ((y.size, 1), "The question rules out a size of 1. Merging all three needs a copy."),
            (merged[outer][::-1], "Those sizes are swapped. `view` merges axes where they stand."),
        ],
    )


def views_heads(dice: Dice) -> Exercise:
    tokens, heads, width = dice.extents(4, 3, 2, high=5)
    x = np.arange(2 * tokens * heads * width).reshape(2, tokens, -1)
    split, wanted = (2, tokens, heads, width), (2, heads, tokens, width)
    return ask(
        f"`x` holds 2 sentences of {tokens} tokens, each with {heads * width} features. A model "
        f"splits the features into {heads} heads of {width} neighbouring features, and wants the "
        f"axes as (sentence, head, token, feature). Someone wrote `x.view{wanted}`. It runs, and "
        "the model learns badly. Give the right tensor.",
        array("x"),
        x.reshape(split).swapaxes(1, 2),
        spelt=f"x.reshape{split}.swapaxes(1, 2)",
        given={"x": x},
        hint="First split the last axis where it stands. Then move the new axis.",
        why="A reshape only splits and merges neighbours. It takes a transpose to move an "
        f"axis. Torch also spells it `x.view{split}.transpose(1, 2)`.",
        mistakes=[
            (
                x.reshape(wanted),
                "That is the bug: the right shape, but each head gets pieces of the wrong tokens.",
            ),
            (x.reshape(split), "The split is right. Now swap the token axis and the head axis."),
            (
                x.reshape(2, tokens, width, heads).transpose(0, 3, 1, 2),
                f"That deals the features out to the heads in turn. Split {heads * width} as "
                f"{heads, width}, not {width, heads}.",
            ),
        ],
    )


ALL = [views_inverse, views_merge, views_heads]
