"""Fortran's arrays: column-major, and indexed from 1 or from a declared lower bound."""

from math import prod
from typing import Any

import numpy as np

from ...core.arrays import to_numpy
from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.strides import inverse, take
from ...core.typed import IntsLike, read_permutation, read_shape
from ...draw import Buffer, Picture, Reading, with_origins
from .compiler import run
from .designator import read_designator
from .measure import Sizes, measure
from .records import records

__all__ = ["records", "reshape", "run", "section", "show_section"]


def section(declaration: str, section: str | None = None, sizes: Sizes = None) -> Layout:
    """The layout of a declared array, or of a section of it.

    `sizes` gives values to names such as ``pcols``, as a mapping or as ``"pcols=4, pver=3"``.
    They override the text's own values. An array such as ``x(:,:)`` takes ``{"x": (4, 3)}``.

    >>> lv.fortran.section("real :: a(pcols,3)", "a(2:3,:)", {"pcols": 4})
    Layout(shape=(2, 3), strides=(1, 4), offset=1)
    """
    return measure(read_designator(declaration, section), sizes).layout


def show_section(declaration: str, section: str | None = None, sizes: Sizes = None) -> Picture:
    """Draw a declared array with its own bounds, beside a section of it.

    >>> picture = lv.fortran.show_section("real :: a(0:3,3)", "a(1:2,:)")
    """
    part = read_designator(declaration, section)
    measured = measure(part, sizes)
    title = f"{part.name}({part.shape[0].text})"
    readings = [Reading(measured.whole, title, lower_bounds=measured.lower_bounds)]
    if part.text != part.name:
        layout = measured.layout
        title = part.text + (
            " is contiguous" if layout.is_contiguous("F") else " is not contiguous"
        )
        readings.append(Reading(layout, title, lower_bounds=(1,) * layout.ndim))
    return Picture(with_origins([Buffer(readings)]))


def reshape(source: Any, shape: IntsLike, order: IntsLike | None = None) -> np.ndarray:
    """Fortran's ``reshape``: a new column-major array.

    It reads `source` with the first index fastest, and fills the result with subscript
    ``order(1)`` fastest. `order` counts from 1.

    >>> lv.fortran.reshape([1, 2, 3, 4, 5, 6], (2, 3), order=(2, 1))
    array([[1, 2, 3],
           [4, 5, 6]])
    """
    shape = read_shape(shape)
    axes = tuple(range(len(shape)))
    if order is not None:
        axes = read_permutation(order, len(shape), "order", 1, "Fortran")
    values = to_numpy(source).ravel(order="F")
    if len(values) < prod(shape):
        raise LayoutError(
            f"shape={shape} needs {prod(shape)} values, and the source has {len(values)}. "
            "Give a smaller shape or a longer source."
        )
    filled = values[: prod(shape)].reshape(take(shape, axes), order="F")
    return filled.transpose(inverse(axes)).copy(order="F")
