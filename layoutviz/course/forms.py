"""The kinds of answer that exercises take: how each is read, compared and drawn."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..analysis.diagnose import diagnose
from ..core.arrays import is_array, require_array, to_numpy
from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import Ints, read_choice, read_int, read_ints
from ..core.tiled import Tiled
from ..draw.picture import Picture, show, show_apart
from ..draw.subject import Buffer, View
from .checker import Form

NUMBER = Form("a whole number", lambda answer: read_int(answer, "The answer"))


def numbers(count: int | None, example: str) -> Form:
    def read(answer: Any) -> Ints:
        values = read_ints(answer, "The answer")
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
        indices = Tiled.plain(layout).indices_at(slot, 1)
        if not indices:
            return f"No element of this array lives in slot {slot}."
        index = tuple(i + 1 for i in indices[0]) if fortran else list(indices[0])
        return f"Slot {slot} holds `a{index}`."

    def draw(slot: int, _: int) -> Picture:
        return show(layout, Layout((), (), slot), titles=["a", "your slot"], fortran=fortran)

    return NUMBER._replace(remark=remark, draw=draw)


def beside(yours: Layout, target: Layout) -> Picture:
    """Both over one strip. The target's strides are for the learner to read off."""
    goal = View(Tiled.plain(target), "the target", [f"shape {target.shape}"])
    return Picture([Buffer([goal, View(Tiled.plain(yours), "your answer")])])


def _addresses(layout: Layout) -> Any:
    return layout.shape, [s * (n > 1) for n, s in zip(layout.shape, layout.strides)], layout.offset


def _difference(yours: Layout, target: Layout) -> str:
    if yours.shape != target.shape:
        return f"The shape is not {yours.shape}. Count the elements along each axis."
    for axis, (a, b) in enumerate(zip(_addresses(yours)[1], _addresses(target)[1])):
        if a != b:
            return (
                f"Look again at stride number {axis + 1} in your list. In the target, does one "
                f"step along that axis move the address by {a}?"
            )
    return f"The strides are right, but the first element is not in slot {yours.offset}."


def _read_layout(answer: Any) -> Layout:
    if not isinstance(answer, Layout):
        raise LayoutError(f"{quoted(answer)} is not a Layout.")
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
    require_array(answer, "This exercise")
    array = to_numpy(answer)
    if array.dtype.kind not in "biuf":
        raise LayoutError(f"The array holds {array.dtype}, and should hold numbers.")
    return array


def _still_needed(yours: np.ndarray, target: np.ndarray) -> str:
    if diagnose(target, yours).found:
        return f"The right values are there, in shape {yours.shape}, but not yet in their places."
    return f"The target has shape {target.shape}, and other values than your array."


ARRAY = Form(
    "an array or a tensor",
    _read_array,
    lambda array: (array.shape, array.tolist()),
    _still_needed,
    lambda yours, target: show_apart([target, yours], ["the target", "your answer"]),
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
