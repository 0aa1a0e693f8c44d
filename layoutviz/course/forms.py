"""The kinds of answer that exercises take: how each is read, compared and drawn."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from ..analysis.diagnose import diagnose
from ..core.addressing import indices_at
from ..core.arrays import is_array, require_array, to_numpy
from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import MAX_RANK, Ints, read_choice, read_int, read_ints
from ..draw import Buffer, Picture, Reading, show, show_apart, with_origins
from .checker import Form


def _whole(answer: Any) -> Any:
    """Division gives floats, and a whole one is as good as an int here."""
    if isinstance(answer, Layout):
        raise LayoutError("That is a whole Layout. Give just the numbers that are asked for.")
    if isinstance(answer, list | tuple) or getattr(answer, "ndim", 0) == 1:
        return [_whole(item) for item in answer[: MAX_RANK + 1]]
    return int(answer) if isinstance(answer, float) and answer.is_integer() else answer


NUMBER = Form("a whole number", lambda answer: read_int(_whole(answer), "your answer"))


def numbers(count: int | None, example: str) -> Form:
    def read(answer: Any) -> Ints:
        values = read_ints(_whole(answer), "your answer")
        if count is not None and len(values) != count:
            raise LayoutError(f"{values} has length {len(values)}, and {count} numbers are needed.")
        return values

    return Form(example, read)


def word(*options: str) -> Form:
    quoted_options = " or ".join(f'`"{option}"`' for option in options)
    return Form(quoted_options, lambda answer: read_choice(answer, options, "answer"))


def address(layout: Layout, fortran: bool = False) -> Form:
    """A slot of a layout. A wrong one is shown with the element that really lives there."""

    def remark(slot: int, _: int) -> str:
        indices = indices_at(layout, slot, 1)
        if not indices:
            return f"No element of this array lives in slot {slot}."
        index = tuple(i + 1 for i in indices[0]) if fortran else list(indices[0])
        return f"Slot {slot} holds `a{index}`."

    def draw(slot: int, _: int) -> Picture:
        return show(layout, Layout((), (), slot), titles=["a", "your slot"], fortran=fortran)

    return NUMBER._replace(remark=remark, draw=draw)


def beside(yours: Layout, target: Layout) -> Picture:
    """Both over one strip. The wanted strides are for the learner to read off."""
    goal = Reading(target, "what is wanted", [f"shape {target.shape}"])
    return Picture(with_origins([Buffer([goal, Reading(yours, "your answer")])]))


def _addresses(layout: Layout) -> Any:
    return layout.shape, [s * (n > 1) for n, s in zip(layout.shape, layout.strides)], layout.offset


def _difference(yours: Layout, target: Layout) -> str:
    if yours.shape != target.shape:
        return f"The shape is not {yours.shape}. Count the elements along each axis."
    mine, right = _addresses(yours)[1], _addresses(target)[1]
    for size in (4, 8, 64):
        if mine == [size * stride for stride in right]:
            return f"Those are {size} times too large. Count elements, and not bytes."
    if yours.strides == yours.shape:
        return "Those are the extents. A stride is how far one step moves in memory."
    for axis, (a, b) in enumerate(zip(mine, right)):
        if a != b:
            return f"One step along axis {axis} (counted from 0) should not move by {a}."
    return f"The strides are right, but the first element is not in slot {yours.offset}."


def _read_layout(answer: Any) -> Layout:
    if not isinstance(answer, Layout):
        raise LayoutError(f"{quoted(answer)} is not a Layout. Put the numbers in `lv.Layout(...)`.")
    return answer


LAYOUT = Form(
    "a layout, as in `lv.Layout(shape, strides, offset)`",
    _read_layout,
    _addresses,
    _difference,
    beside,
)


def strides(shape: Ints) -> Form:
    """Strides for a shape that the question gives."""
    example = f"{len(shape)} strides in elements, written as a tuple"
    read = numbers(len(shape), example).read
    return LAYOUT._replace(
        example=example,
        read=lambda answer: answer if isinstance(answer, Layout) else Layout(shape, read(answer)),
    )


def _read_array(answer: Any) -> np.ndarray:
    if isinstance(answer, list | tuple):
        with suppress(ValueError):  # Ragged lists are refused below.
            answer = np.array(answer)
    require_array(answer, "This exercise")
    array = to_numpy(answer)
    if array.dtype.kind not in "biuf":
        raise LayoutError(f"The array holds {array.dtype}, and should hold numbers.")
    return array


def _still_needed(yours: np.ndarray, target: np.ndarray) -> str:
    if diagnose(target, yours).found:
        return f"The right values are there, in shape {yours.shape}, but not yet in their places."
    if yours.shape == target.shape:
        return "The shape is right, but some of the values are not."
    return f"The right answer has shape {target.shape}, and yours has shape {yours.shape}."


ARRAY = Form(
    "an array or a tensor",
    _read_array,
    lambda array: (array.shape, array.tolist()),
    _still_needed,
    lambda yours, target: show_apart([target, yours], ["what is wanted", "your answer"]),
)


def function_of(argument: Callable[[], np.ndarray]) -> Form:
    """A function, which is tried on values that the learner has not seen."""

    def read(answer: Any) -> np.ndarray:
        if not callable(answer):
            what = "An array is" if is_array(answer) else f"{quoted(answer)} is"
            raise LayoutError(f"{what} not a function, so it cannot be tried on other values.")
        try:
            return _read_array(answer(argument()))
        except Exception as error:
            raise LayoutError(f"Your function failed: {type(error).__name__}: {error}") from None

    return ARRAY._replace(example="a function of one array, as in `lambda x: x.T`", read=read)
