"""Name the mistake that a reordering undoes, as the user would."""

from itertools import islice, permutations
from math import prod

from ...core.strides import inverse, runs, take
from ...core.typed import Ints
from .pair import Pair
from .reordering import Reordering, reading
from .steps import listed

ORDER_F = 'order="F", the rule of Fortran, MATLAB and Julia'


def of_reordering(pair: Pair, found: Reordering) -> list[str]:
    forwards = runs(*zip(*((n, abs(stride)) for n, stride in found.runs))) if found.runs else []
    moved = _moved(pair, Reordering(found.order, forwards, found.got, found.want))
    return ([moved] if moved else []) + _flips(pair, found)


def flipped(pair: Pair, side: str, axis: int) -> str:
    shape, name = getattr(pair, side).shape, pair.axis_name(side, axis)
    if shape[axis] == 3 and _is_channel(shape, axis):
        return f"The channels along {name} are reversed, as BGR is against RGB."
    return f"The values run backwards along {name}: it was flipped."


def cropped(pair: Pair, side: str, shape: Ints, cut: dict[int, slice]) -> str:
    axis, kept = next(iter(cut.items()))
    low, high, n = kept.start, shape[axis] - kept.stop, kept.stop - kept.start
    if side == "got" and axis == len(shape) - 1 and n > 1:
        if low == high <= 2:
            ends = f"each end of {'each row' if axis else 'got'}"
            return f"Crop {low} from {ends}: Fortran's record markers, or a halo."
        if not axis:
            margins = (("a header", low), ("trailing padding", high))
            return f"Crop {' and '.join(f'{what} of {k}' for what, k in margins if k)}."
        if shape[2:] == (4,) and (low, n) == (0, 3):
            return "Crop the fourth channel: got is padded, as RGBA is against RGB."
        if not low:
            return f"Crop the padding from each row: the pitch is {shape[axis]}, for rows of {n}."
    what = (
        "the halo or margins"
        if any(s.start for s in cut.values())
        else "the padding, as of a block or a pitch"
    )
    # Expected itself has no padding: what is cropped is got, once it has expected's axes.
    names = {a: pair.axis_name(side, a).removesuffix(" of expected") for a in cut}
    sizes = (f"{names[a]} from {shape[a]} to {s.stop - s.start}" for a, s in cut.items())
    return f"Crop {what}: {listed(sizes)}."


def _is_channel(shape: Ints, axis: int) -> bool:
    """Whether this could be the colour axis of an image, or of a batch of them."""
    image = shape[-3:]
    is_outer = len(image) == 3 and len(shape) - axis in (1, 3)
    return (
        is_outer and shape[axis] in (3, 4) and sorted(image)[1] >= 4 and min(image) == shape[axis]
    )


def _flips(pair: Pair, found: Reordering) -> list[str]:
    """A run that goes backwards covers whole axes of expected, or only part of one."""
    ends = [prod(found.want[axis:]) for axis in range(len(found.want) + 1)]
    causes, top = [], ends[0]
    for extent, stride in found.runs:
        bottom = top // extent
        if stride < 0 and top in ends and bottom in ends:
            axes = [a for a, n in enumerate(found.want) if bottom < ends[a] <= top and n > 1]
            causes += [flipped(pair, "expected", axis) for axis in axes]
        elif stride < 0:
            causes.append(f"Each group of {extent} is flipped, in steps of {bottom} of expected.")
        top = bottom
    return causes


def _moved(pair: Pair, found: Reordering) -> str:
    verbs = [step.verb for step in found.steps]
    got, want = found.got, found.want
    if verbs in ([], ["reshape"]):
        is_all = verbs and not pair.before and not pair.after
        return f"It has shape {got}, and needs a reshape to {want}." if is_all else ""

    def reads(order: Ints, memory: Ints) -> bool:
        return reading(order, memory, got, want).effect == found.effect

    as_is, rows = tuple(range(len(got))), tuple(range(len(want)))
    wanted, held = pair.given.names
    if (
        verbs == ["transpose"]
        and len(held) == len(got)
        and take(held, found.steps[0].numbers) == wanted
    ):
        return f"The dimensions are in the order ({listed(held)}), not ({listed(wanted)})."
    if len(want) in (3, 4):
        *batch, a, b, c = rows
        n, any_channels = ("N", verbs == ["transpose"]) if batch else ("", False)
        planar, interleaved = f"planar ({n}CHW)", f"interleaved ({n}HWC)"
        if (any_channels or _is_channel(want, c)) and reads(as_is, (*batch, c, a, b)):
            return f"As an image, got is {planar} where expected is {interleaved}."
        if (any_channels or _is_channel(want, a)) and reads(as_is, (*batch, b, c, a)):
            return f"As an image, got is {interleaved} where expected is {planar}."
    if verbs == ["transpose"] and reads(as_is, rows[::-1]):
        cause = "The axes are reversed, as between Fortran or Julia and Python."
        if pair.before or pair.after:
            return cause
        trap = "a reshape would give the right shape and the wrong values"
        return f"{cause} The transpose is free; {trap}."
    if verbs == ["transpose"]:
        done = inverse(found.steps[0].numbers)
        return f"The axes are in another order: got was transposed by {done}."
    if reads(as_is[::-1], rows):
        return f"Row-major memory was read as column-major. That is {ORDER_F}."
    if reads(as_is, rows[::-1]):
        return f"Column-major memory was read as row-major. It needs {ORDER_F}."
    if reads(as_is[::-1], rows[::-1]):
        return f"It was reshaped in column-major order. That is {ORDER_F}."
    if pair.after and pair.after[0].verb == "crop":
        return "The axes are stored in another order or split into blocks, as in a blocked format."
    if verbs == ["reshape", "transpose"] and pair.given.got.ndim == 1:
        return f"It was flattened with its axes in the order {inverse(found.steps[1].numbers)}."
    if verbs == ["reshape", "transpose"]:
        return (
            "A reshape stood where split-then-transpose was needed: first the shape that the "
            "values are stored in, and then the order of the axes."
        )
    if verbs == ["transpose", "reshape"]:
        return "It was reshaped and then transposed, or the axes were merged in the wrong order."
    for layout in islice(permutations(as_is), 720 if got == want else 0):
        if reads(layout[::-1], rows[::-1]):
            order = [axis + 1 for axis in layout]
            return (
                "Column-major memory was read with its axes in the wrong order, as by Fortran's "
                f"reshape with order={order}, or FTorch's layout={order}."
            )
    return "Axes were split or transposed, and then hidden by a reshape or a flatten."
