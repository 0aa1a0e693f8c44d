"""The shape and the type that the user may already know."""

import re
from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from ...core.errors import LayoutError, quoted
from ...core.typed import Ints, read_ints

FORTRAN_TYPES = {"real": "f4", "integer": "i4", "doubleprecision": "f8"} | {
    name + kind.format(size): f"{letter}{size}"
    for name, letter in (("real", "f"), ("integer", "i"))
    for kind in ("*{}", "({})", "(kind={})")
    for size in (1, 2, 4, 8)
}


def read_wanted_shape(value: Any) -> Ints:
    shape = read_ints(value, "shape")
    if not shape or shape.count(-1) > 1 or any(n < 1 and n != -1 for n in shape):
        raise LayoutError(
            f"shape={shape} cannot be filled. Give extents of 1 or more, and at most one -1."
        )
    return shape


def filled(shape: Ints, size: int) -> Ints | None:
    """The shape with its -1 worked out, if it holds exactly `size` values."""
    shape = tuple(size // -prod(shape) if n == -1 else n for n in shape)
    return shape if prod(shape) == size else None


def read_types(value: Any) -> list[np.dtype]:
    """The type in each byte order, unless the hint states one."""
    word = value
    if not isinstance(value, type | np.dtype):
        word = re.sub(r"^(np|numpy|torch)\.|\s", "", str(value).strip())
        word = FORTRAN_TYPES.get(word.lower(), word.lower() if len(word) > 3 else word)
    with suppress(TypeError, ValueError, SyntaxError):
        dtype = np.dtype(word)
        if dtype.kind in "biufc":
            is_stated = not dtype.isnative or (isinstance(word, str) and word[0] in "<>=")
            return [dtype] if is_stated or dtype.itemsize == 1 else [dtype, dtype.newbyteorder()]
    raise LayoutError(
        f"dtype={quoted(value)} is not one of NumPy's types of number. "
        "Use one such as 'float32', or '>f4' to state the byte order too."
    )
