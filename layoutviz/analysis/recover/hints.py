"""The shape and the type that the user may already know."""

from contextlib import suppress
from math import prod
from typing import Any

import numpy as np

from ...core.errors import LayoutError, quoted
from ...core.reading import Ints, read_ints

FORTRAN_TYPES = {"real": "f4", "integer": "i4", "doubleprecision": "f8"}
for _size in "1248":
    for _kind in (f"*{_size}", f"({_size})", f"(kind={_size})"):
        FORTRAN_TYPES |= {f"real{_kind}": f"f{_size}", f"integer{_kind}": f"i{_size}"}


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
        word = "".join(str(value).split()).lower().rpartition(".")[2]
        word = FORTRAN_TYPES.get(word, word) if len(word) > 2 else str(value).strip()
    with suppress(TypeError, ValueError, SyntaxError):
        dtype = np.dtype(word)
        if dtype.kind in "biufc":
            is_stated = not dtype.isnative or str(word).startswith(("<", ">", "="))
            return [dtype] if is_stated or dtype.itemsize == 1 else [dtype, dtype.newbyteorder()]
    raise LayoutError(
        f"dtype={quoted(value)} is not one of NumPy's types of number. "
        "Use one such as 'float32', or '>f4' to state the byte order too."
    )
