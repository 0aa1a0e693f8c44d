"""Torch's messages that hold strides."""

import re
from functools import partial

from ...core.addressing import span_of
from ...core.layout import Layout, describe
from ...draw import show
from .answer import COST, DEBUG, SIZE_ONE, STRIDES, Answer, count
from .text import ints


def out_of_bounds(match: re.Match[str]) -> Answer | None:
    shape, strides = ints(match["shape"]), ints(match["strides"])
    [offset], [itemsize], [nbytes] = (ints(match[name]) for name in ("offset", "item", "bytes"))
    if len(shape) != len(strides) or not itemsize:
        return None
    layout, slots = Layout(shape, strides, offset), nbytes // itemsize
    if not slots:
        cause = f"A view with {describe(layout)} has a storage of {count(nbytes, 'byte')}. "
        cause += "The storage was probably freed or never filled, as with a sharded parameter."
        return Answer(STRIDES, cause, "Gather or allocate the tensor before you use the view.")
    needed = span_of(layout).stop
    cause = f"The view reaches past the end of its storage. With {describe(layout)} it needs "
    cause += f"{count(needed, 'element')}, and the storage holds {slots:,}."
    fix = "Shorten an axis, or mend the strides or the offset. The last element is at "
    fix += f"offset + Σ (extent − 1)·stride, which must be under {slots:,}."
    notes: tuple[str, ...] = ()
    if itemsize > 1 and not any(stride % itemsize for stride in strides):
        smaller = Layout(shape, [stride // itemsize for stride in strides], offset)
        if smaller.strides != strides and span_of(smaller).stop <= slots:
            notes = (
                "These strides are probably in bytes, as NumPy's are. Torch counts elements, "
                f"and {smaller.strides} would fit.",
            )
    return Answer(STRIDES, cause, fix, notes=notes, draw=partial(show, layout, buffer=slots))


def gradient(match: re.Match[str]) -> Answer:
    """The warnings that a gradient's strides are not its parameter's, or its DDP bucket's."""
    other, fix = "parameter", "Let autograd make the gradient, so that it follows the parameter."
    code = "model.zero_grad(set_to_none=True)"
    if match["ddp"]:
        other, code = "DDP bucket", ""
        fix = "Set the model's memory format before you wrap it in DistributedDataParallel. If "
        fix += "the warning stays, call `.contiguous()` after the permute that feeds this layer."
    cause = f"A gradient's strides differ from those of its {other}."
    layouts = _gradient_layouts(match)
    if not layouts:
        return Answer(COST, f"{cause} The results are right, but may come more slowly.", fix, code)
    grad, wanted = layouts
    notes = (f"The gradient has {describe(grad)}, and the {other} has strides {wanted.strides}.",)
    draw = partial(show, wanted, grad, titles=[other, "gradient"])
    if grad.same_addresses(wanted):
        cause += " They differ only on size-1 axes, so every element has the same address in both."
        fix = f"It is harmless, and you can ignore it. To be rid of it: {fix[0].lower()}{fix[1:]}"
        return Answer(SIZE_ONE, cause, fix, code, notes, draw)
    cause += " The elements lie in another order. The results are right, but may come more slowly."
    return Answer(COST, cause, fix, code, notes, draw)


def _gradient_layouts(match: re.Match[str]) -> list[Layout]:
    if match["shape"] is None:
        return []
    shape, *strides = (ints(match[name]) for name in ("shape", "strides", "wanted"))
    if any(len(listed) != len(shape) for listed in strides):
        return []
    return [Layout(shape, listed) for listed in strides]


def size_and_stride(match: re.Match[str]) -> Answer:
    """Each clause is "size got==expected, stride got==expected at dim=axis"."""
    clauses = [ints(clause) for clause in match[0].split(";")]
    sizes, wanted_sizes, strides, wanted, axes = zip(*clauses)
    notes = [
        f"Axis {axis}: size {size} and stride {stride}, expected {size_then} and {then}."
        for size, size_then, stride, then, axis in clauses
    ]
    notes.append("The message lists only the axes that differ, so the tensor may have more.")
    if sizes != wanted_sizes:
        cause = "Compiled code met a tensor whose shape is not the one that it was compiled for."
        fix = "If a custom operator made it, make its fake kernel return the real shape. "
        fix += "`torch.library.opcheck` compares the two."
        return Answer(DEBUG, cause, fix, notes=tuple(notes))
    cause = "Compiled code met a tensor of the right shape, with other strides than it was "
    cause += "compiled for. Probably an operator's fake kernel and its real one disagree."
    fix = "Make both kernels return the same strides, most simply by making both results "
    fix += "contiguous. `torch.library.opcheck` compares them. If the operator is torch's own, "
    fix += "try the input in another layout, and report it."
    which = f"axes {axes}" if len(axes) > 1 else f"axis {axes[0]}"
    titles = [f"expected, {which}", f"got, {which}"]
    draw = partial(show, Layout(sizes, wanted), Layout(sizes, strides), titles=titles)
    code = "x.contiguous()" if list(wanted) == sorted(wanted, reverse=True) else ""
    return Answer(STRIDES, cause, fix, code, tuple(notes), draw)


def guard(match: re.Match[str]) -> Answer:
    axis, expected, actual = (ints(match[name])[0] for name in ("axis", "expected", "actual"))
    cause = f"torch.compile had to compile again, because an input's stride on axis {axis} is "
    cause += f"now {actual:,}. The code that it had was for stride {expected:,}."
    fix = "Give the input the same layout at every call, outside the compiled function."
    note = "A stride also changes when a later axis changes length. If your shapes vary, use "
    note += "`torch.compile(f, dynamic=True)` or pad to one length."
    return Answer(COST, cause, fix, "x.contiguous()", (note,))
