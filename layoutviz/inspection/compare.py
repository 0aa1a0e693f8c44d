"""`compare`: is this the same array, a transpose, or scrambled?"""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core import arrays
from ..core.errors import LayoutError
from ..core.layout import Layout, describe
from ..core.relation import relate
from ..core.strides import take
from ..core.typed import Ints
from ..draw import Code, Picture, Report, show, show_apart

MAX_VALUES = 2**24  # Values in separate buffers are compared up to this many.

_ONE_BUFFER = {
    "identical": "Identical: the same shape, strides and offset.",
    "same_addresses": "The same addresses: they differ only in strides that move no element, such "
    "as those of size-1 axes. A library may still pick its kernel and output format by them.",
    "transposed": "Transposed: B is A with its axes in the order {axes}.",
    "reshaped": "Reshaped: the same elements in the same row-major order, in another shape.",
    "scrambled": "Scrambled: B reads the same memory as A, but is neither A nor a transpose of it.",
    "different": "Different: they do not read the same slots equally often.",
}
_ALIKE = {
    "identical": "They have the same shape, strides and offset.",
    "same_addresses": _ONE_BUFFER["same_addresses"],
}
_TWO_BUFFERS = " If each has its own buffer, its layout says nothing about its values."
_UNKNOWN_BUFFER = _ONE_BUFFER | {
    "transposed": "Transposed, if both read one buffer: B is A with its axes in the order {axes}."
    + _TWO_BUFFERS,
    "reshaped": "Reshaped, if both read one buffer: the same elements in the same row-major order, "
    "in another shape." + _TWO_BUFFERS,
    "scrambled": "Another order in memory. If both read one buffer, B is scrambled: neither A nor "
    "a transpose of it." + _TWO_BUFFERS,
    "different": "Different layouts: they do not read the same slots equally often." + _TWO_BUFFERS,
}


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """What `compare` found."""

    kind: str
    axes: Ints | None  #: For ``"transposed"``: ``b`` addresses as ``a.permute(axes)``.
    _verdict: str
    _layouts: tuple[Layout, Layout]
    _names: tuple[tuple[str, ...], ...]
    _is_apart: bool

    def _parts(self) -> list[str | Code]:
        sides = zip("AB", self._layouts, self._names)
        return [self._verdict, " ".join(_described(*side) for side in sides)]

    def _picture(self) -> Picture:
        if self._is_apart:
            return show_apart(self._layouts, ["A", "B"])
        return show(*self._layouts, axis_names=[names or None for names in self._names])


def compare(a: Any, b: Any) -> Comparison:
    """How the layouts of two arrays, tensors, xarray or pandas objects, or Layouts relate.

    ``kind`` is the first that holds of ``"identical"``, ``"same_addresses"``, ``"transposed"``,
    ``"reshaped"`` (the same offsets in row-major order), ``"scrambled"`` (the same offsets in
    another order) and ``"different"``. It is exact at any size. A Layout is taken to read the
    same buffer as the other side.

    Arrays in separate buffers are never ``"scrambled"``, and are ``"transposed"`` or
    ``"reshaped"`` only if their values are too. Up to 2**24 values are compared.

    >>> lv.compare(lv.Layout.column_major((2, 3)), lv.Layout.row_major((2, 3))).kind
    'scrambled'
    """
    names = arrays.dimension_names(a), arrays.dimension_names(b)
    a, b = _unlabelled(a), _unlabelled(b)
    first, second = arrays.as_layout(a), arrays.as_layout(b)
    if not (arrays.is_array(a) and arrays.is_array(b)):
        kind, axes = relate(first, second)
        verdict, is_apart = _UNKNOWN_BUFFER[kind], False
    elif not arrays.memory_of(a).meets(arrays.memory_of(b)):
        kind, axes, verdict = _two_buffers(a, b, names)
        is_apart = True
    elif is_apart := a.itemsize != b.itemsize or bool(_gap(a, b) % a.itemsize):
        kind, axes = "different", None
        verdict = (
            f"Different: they cut one buffer into other elements, {arrays.dtype_of(a)} in A and "
            f"{arrays.dtype_of(b)} in B. Each one's strides count its own elements."
        )
    else:
        shift = _gap(a, b) // a.itemsize  # Count both offsets from the earlier start.
        first = replace(first, offset=first.offset + max(-shift, 0))
        second = replace(second, offset=second.offset + max(shift, 0))
        kind, axes = relate(first, second)
        verdict = _ONE_BUFFER[kind]
        if (types := (arrays.dtype_of(a), arrays.dtype_of(b)))[0] != types[1]:
            verdict += " But A reads each element as {}, and B as {}.".format(*types)
    verdict = verdict.replace("{axes}", _order(axes or (), names[0]))
    is_alike = kind in ("identical", "same_addresses", "transposed")
    if is_alike and all(names) and names[1] != (take(names[0], axes) if axes else names[0]):
        verdict += " But they give the same axes other names."
    return Comparison(kind, axes, verdict, (first, second), names, is_apart)


def _unlabelled(x: Any) -> Any:
    if arrays.dimension_names(x) and not arrays.is_one_array(x):
        raise LayoutError(
            f"This {type(x).__name__} does not keep its values in one NumPy array, so it has no "
            "one layout. Compare a column of numbers, or its .to_numpy(), which is a copy."
        )
    return arrays.unlabelled(x)


def _gap(a: Any, b: Any) -> int:
    """A tensor made from part of an array counts its offset from where that part starts."""
    return arrays.memory_of(b).start - arrays.memory_of(a).start


def _two_buffers(a: Any, b: Any, names: Any) -> tuple[str, Ints | None, str]:
    """Here the layouts do not tell how the values relate, so look at those."""
    first, second = arrays.layout_of(a), arrays.layout_of(b)
    kind, axes = relate(first, second)
    otherwise = kind if kind in _ALIKE else "different"
    layouts = _ALIKE.get(kind, "")
    if a.shape == b.shape and not layouts:
        is_alike = first._steps_like(second.strides)
        layouts = "They step through memory alike." if is_alike else "Their strides differ."
    if max(first.size, second.size) > MAX_VALUES or not all(map(arrays.has_data, (a, b))):
        verdict = f"Separate buffers, whose values were not compared. {layouts}"
        return otherwise, None, verdict.strip()
    x, y = arrays.to_numpy(a), arrays.to_numpy(b)
    by_name = [names[0].index(name) for name in names[1] if name in names[0]]
    if _equal(x, y):
        values = "equal values"
    elif kind in ("transposed", "reshaped") and _equal(
        x.transpose(axes) if axes else x.reshape(y.shape), y
    ):
        return kind, axes, f"{_ONE_BUFFER[kind]} They are in separate buffers."
    elif sorted(by_name) == list(range(x.ndim)) and _equal(x.transpose(by_name), y):
        values = "equal values once their dimensions are matched by name"
    else:
        values = "values that are not equal" if x.shape == y.shape else "different shapes"
        layouts += " `diagnose` looks for a rearrangement of one that gives the other."
    return otherwise, None, f"Separate buffers, with {values}. {layouts.strip()}".strip()


def _equal(x: np.ndarray, y: np.ndarray) -> bool:
    """NaN counts as equal to NaN."""
    try:
        return x.shape == y.shape and bool(np.all((x == y) | ((x != x) & (y != y))))
    except (TypeError, ValueError):  # records against numbers, or objects with no truth value
        return False


def _order(axes: Ints, names: tuple[str, ...]) -> str:
    return f"({', '.join(names[axis] for axis in axes)})" if names else f"{axes}, counted from 0"


def _described(side: str, layout: Layout, names: tuple[str, ...]) -> str:
    if not names:
        return f"{side} has {describe(layout)}."
    steps = [(abs(s), name) for n, s, name in zip(layout.shape, layout.strides, names) if n > 1]
    fastest = f"; {min(steps)[1]} is fastest in memory" if len(steps) > 1 else ""
    return f"{side} has dimensions ({', '.join(names)}), {describe(layout)}{fastest}."
