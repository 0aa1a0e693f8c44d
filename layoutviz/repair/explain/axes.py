"""Complaints about a shape. They concern layout only if the numbers show a misplaced axis."""

import re
from functools import partial

from ...core.layout import Layout
from ...draw import show_apart
from .answer import BROADCASTING, FORTRAN, INTERLEAVING, VIEWS, Answer
from .text import ints

_MOVE = "Move the channel axis. A reshape would give the right shape and scramble the values."


def convolution(match: re.Match[str]) -> Answer | None:
    shape, [channels] = ints(match["shape"]), ints(match["channels"])
    if len(shape) < 3 or shape[-1] != channels:
        return None
    cause = f"The input {shape} probably has its channels last: the last axis has the length "
    cause += f"that the layer expects, {channels}. Torch wants them before the spatial axes."
    return Answer(INTERLEAVING, cause, _MOVE, f"x.movedim(-1, {1 - len(shape)})")


def imshow(match: re.Match[str]) -> Answer | None:
    shape = ints(match["shape"])
    if len(shape) != 3 or shape[0] not in (1, 3, 4):
        return None
    cause = f"The image {shape} probably has its channels first, as torch keeps them. "
    cause += "Matplotlib wants (height, width, channels)."
    return Answer(INTERLEAVING, cause, _MOVE, "np.moveaxis(x, 0, -1)")


def pillow(match: re.Match[str]) -> Answer | None:
    """Pillow writes 1 for the first two extents, whatever they are."""
    [channels] = ints(match["channels"])
    if channels <= 4:
        return None
    cause = f"Pillow takes the last axis for the channels, and found {channels:,} there. "
    cause += "The image probably has its channels first, as torch keeps them."
    notes = () if match["dtype"] == "u1" else ("A colour image must also be uint8, 0 to 255.",)
    return Answer(INTERLEAVING, cause, _MOVE, "np.moveaxis(x, 0, -1)", notes)


def permuted(match: re.Match[str]) -> Answer | None:
    """Two shapes that should agree, and have the same extents in another order."""
    held, wanted = ints(match["held"]), ints(match["wanted"])
    if held == wanted or sorted(held) != sorted(wanted) or sum(n > 1 for n in held) < 2:
        return None
    cause = f"The shapes {held} and {wanted} have the same extents, so the axes are probably "
    fix = f"Transpose `x`, the one of shape {held}. A reshape would scramble the values."
    if len(set(held)) < len(held):
        fix += " The shapes do not say which of the equal axes goes where."
        return Answer(VIEWS, cause + "in another order.", fix)
    axes = tuple(map(held.index, wanted))
    code = (
        "x.T" if len(axes) == 2 else f"x.{'permute' if 'torch' in match[0] else 'transpose'}{axes}"
    )
    if held == wanted[::-1]:
        return Answer(FORTRAN, cause + "reversed, as between Fortran and Python.", fix, code)
    return Answer(VIEWS, cause + "in another order.", fix, code)


def loss(match: re.Match[str]) -> Answer | None:
    target, output = ints(match["target"]), ints(match["input"])
    if target == output or [n for n in target if n != 1] != [n for n in output if n != 1]:
        return None
    rank = max(len(target), len(output))
    padded = [(1,) * (rank - len(shape)) + shape for shape in (output, target)]
    if 0 in target or any(a != b and 1 not in (a, b) for a, b in zip(*padded)):
        return None
    both = tuple(map(max, *padded))
    fix, code = "Give the target, here `x`, the input's shape.", f"x.reshape({output})"
    cause = f"The input {output} and the target {target} "
    if padded[0] == padded[1]:
        cause += "differ only by leading size-1 axes, so the right values are still paired."
        return Answer(BROADCASTING, cause, fix, code)
    cause += f"both stretch to {both}. The loss is wrong: it also compares values with the "
    cause += "targets of other samples."
    stretched = [Layout.row_major(shape).broadcast_to(both) for shape in (output, target)]
    draw = partial(show_apart, stretched, ["input, stretched", "target, stretched"])
    return Answer(BROADCASTING, cause, fix, code, draw=draw)
