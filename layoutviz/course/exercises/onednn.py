"""The exercises of lesson 07."""

from math import ceil

from ...core.layout import Layout
from ...core.strides import inverse, take
from ...systems.onednn import transpose_strides
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import BYTES, NUMBER, numbers, strides


def onednn_permute(dice: Dice) -> Exercise:
    order = dice.tangle(2, 0, 1)
    dims = dice.extents(2, 3, 5, 7, high=9)[: len(order)]
    moves = ", ".join(f"the {n} to place {place}" for n, place in zip(dims, order))
    return ask(
        f"oneDNN's `permute_axes` applies {order} to dims {dims}. What are the new dims?",
        numbers(len(dims), f"{len(dims)} dims, as in `{dims}`"),
        take(dims, inverse(order)),
        hint="oneDNN's list says where each old axis goes. "
        f"Axis 0, of size {dims[0]}, goes to place {order[0]}.",
        why=f"It sends {moves}.",
        mistakes=[
            (
                take(dims, order),
                "That reads the list as NumPy does, as where each new axis comes from. oneDNN "
                "reads it as where each old axis goes.",
            ),
            (dims, "The memory stays as it is, but the dims move with their strides."),
        ],
    )


def onednn_padding(dice: Dice) -> Exercise:
    block = dice.pick(8, (8, 16))
    n, h, w = dice.number(2, 2, 4), dice.number(3, 2, 5), dice.number(3, 2, 5)
    channels = dice.number(10, block + 1, 3 * block)
    padded, rest = ceil(channels / block) * block, n * h * w
    return ask(
        f"You allocate a buffer for dims {n, channels, h, w} as `nChw{block}c`. "
        "How many slots does it need?",
        NUMBER,
        padded * rest,
        hint=f"Round the channels up to a whole number of blocks of {block}.",
        why=f"{channels} channels pad to {padded}, and {n}×{padded}×{h}×{w} = {padded * rest}.",
        mistakes=[
            (
                channels * rest,
                "That counts the elements. The last block of channels is padded, and needs room "
                "too.",
            ),
            ((padded - block) * rest, "That is one block short for each image. Round up."),
            (padded, "That is the padded number of channels. Multiply by the other dims."),
            ((padded - channels) * rest, "That is the padding alone. Add the elements."),
            (4 * padded * rest, BYTES),
        ],
    )


def onednn_transpose(dice: Dice) -> Exercise:
    order = dice.tangle(2, 0, 1)
    dims = dice.extents(2, 3, 5, 4, high=5)[: len(order)]
    source, result = Layout.row_major(dims), Layout.row_major(take(dims, order))
    return ask(
        f"A transpose routine passes its tests on matrices, and fails on rank {len(dims)}. For "
        f"dims {dims} and NumPy's axes {order}, which destination strides should it use?",
        strides(dims),
        transpose_strides(dims, order),
        hint=f"The result has shape {result.shape}. "
        "Give each of its strides to the source axis that it came from.",
        why=f"The result's strides {result.strides} belong to source axes {order}.",
        mistakes=[
            (
                result.strides,
                "Those are listed by the result's axes. The destination keeps the source's dims, "
                "so list the strides by the source's axes.",
            ),
            (source.strides, "Those are the source's strides, so the reorder is a plain copy."),
            (
                take(source.strides, order),
                "Those are the strides of the transposed view, which moves nothing.",
            ),
            (
                transpose_strides(dims, inverse(order)),
                f"That carries out the inverse permutation, {inverse(order)}.",
            ),
            (
                take(result.strides, order),
                "That hands the result's strides out by the inverse permutation. Stride `i` goes "
                "to `axes[i]`.",
            ),
        ],
    )


ALL = [onednn_permute, onednn_padding, onednn_transpose]
