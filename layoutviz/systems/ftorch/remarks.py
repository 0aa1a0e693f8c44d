"""The sentences around the code: why it copies, how not to, and what could hide a mistake."""

import re
from collections.abc import Iterator

from ...core.strides import take
from ...core.typed import Ints
from ..fortran.designator import Designator
from ..fortran.measure import Measured
from . import storage
from .calls import from_one


def why_copied(part: Designator, example: Measured) -> str:
    if not storage.has_no_gaps(part):
        if example.made_up or example.layout.is_contiguous("F"):
            trouble = "is not sure to be contiguous at every size"
        else:
            trouble = "runs backwards" if min(example.layout.strides) < 0 else "has gaps"
        return f"The section {trouble}, and FTorch reads memory as if it were packed."
    if storage.may_be_strided(part):
        return f"`{part.name}` may stand for a section with gaps, which FTorch cannot read."
    name = part.root.name
    return f"Torch may keep only the address of a `target`, and `{name}` is not given as one."


def when_to_copy_back(part: Designator) -> str:
    if {"intent(out)", "intent(inout)"} & part.root.attributes:
        return "Once Torch has finished, copy its results back:"
    return "If Torch writes to the tensor, copy its results back once it has finished:"


def savings(part: Designator, example: Measured, axes: Ints) -> Iterator[str]:
    """What avoids the copy, or would."""
    if not storage.needs_copy(part):
        if not storage.is_target(part):
            yield "The `target` line saves a copy. It belongs beside the declaration."
    elif not storage.has_no_gaps(part):
        if (sliced := _torch_slice(part, example, axes)) and not storage.may_be_strided(part):
            yield f"Or pass all of `{part.name}`, unpermuted, and slice in torch: `{sliced}`."
    elif not storage.can_never_be_target(part):
        missing, caveat = [], ""
        if not storage.is_target(part):
            missing.append(f"`target` to `{part.root.name}`")
        if storage.may_be_strided(part):
            missing.append(f"`contiguous` to `{part.name}`")
            caveat = " A caller that passes a section with gaps then makes one instead."
            if "pointer" in part.array.attributes:
                caveat = " It must then never point at a section with gaps."
        yield f"Adding {' and '.join(missing)} would save the copy.{caveat}"


def warnings(part: Designator, example: Measured, axes: Ints) -> Iterator[str]:
    shape = example.layout.shape
    if not part.array.types:
        type_ = part.program.type_of(part.array)
        yield f"the text gives `{part.name}` no type. This code is right only if it is `{type_}`."
    if "optional" in part.root.attributes:
        yield f"run this only if `present({part.root.name})`."
    if not example.made_up:
        long = [extent for extent in shape if extent > 1]
        if equal := sorted({extent for extent in long if long.count(extent) > 1}):
            yield (
                f"several axes have the equal extent {equal[0]}, which would hide a mistake in "
                "their order: the shape would still fit. Test once with extents that all differ."
            )
        if 1 in shape and len(shape) > 1:
            yield "an axis of extent 1 would hide a mistake in its place. Test a longer one too."
    if not storage.needs_copy(part) and _scrambles(shape, axes):
        yield f"`layout={from_one(axes)}` alone keeps the shape {shape}, and would scramble it."


def _scrambles(shape: Ints, layout: Ints) -> bool:
    """Whether `layout` alone gives a tensor that is no transpose of the array."""
    return [n for n in take(shape, layout) if n != 1] != [n for n in shape if n != 1]


def _torch_slice(part: Designator, example: Measured, axes: Ints) -> str | None:
    """The section in Python, if that can be written simply and for every size."""
    items: list[str] = []
    flips: list[str] = []
    if part.bounds[-1][1] == "*":
        return None
    for axis, (bounds, parts, key) in enumerate(zip(part.bounds, part.subscripts, example.key)):
        starts_at_one = bounds[0] == "1" and bounds[1]
        if storage.is_whole(part, axis):
            items.append(":")
        elif all(re.fullmatch(r"-?\d+", text) for text in [*bounds, *filter(None, parts)]):
            if isinstance(key, int):
                items.append(str(key))
                continue
            picked = range(example.whole.shape[axis])[key]
            if picked.step < 0:
                flips.append(str(sum(":" in item for item in items)))
                picked = picked[::-1]
            step = f":{picked.step}" if picked.step > 1 else ""
            items.append(f"{picked.start}:{picked[-1] + 1 if picked else 0}{step}")
        elif starts_at_one and (found := re.fullmatch(r"1?:(\w+):1?|(\w+)", ":".join(parts))):
            items.append(f"0:{found[1]}" if found[1] else f"{found[2]} - 1")
        else:
            return None
    flip = f".flip({', '.join(flips)})" if flips else ""
    permute = "" if list(axes) == sorted(axes) else f".permute{axes}"
    return f"tensor[{', '.join(items)}]{flip}{permute}"
