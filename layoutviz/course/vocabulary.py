"""Every word that a typed answer may use. Whatever can make an array grow is measured first.

The arrays are NumPy's. Torch's methods work too, where NumPy gives the name no other meaning.
"""

import re
from collections.abc import Callable, Iterable, Mapping
from difflib import get_close_matches
from functools import partial
from math import prod
from typing import Any

import numpy as np

from ..core.arrays import layout_of
from ..core.errors import LayoutError, quoted
from ..core.layout import Layout

MAX_SIZE, MAX_PIECES = 250_000, 100
Function = Callable[..., Any]
_PLAIN = re.compile(r"[CFAKck]|[<>=|]?([iuf][1248]|[bBhHiIfd])|(u?int|float)(8|16|32|64)?|double")


def size_of(value: Any) -> int:
    if isinstance(value, list | tuple):
        return sum(map(size_of, value))
    if isinstance(value, np.ndarray):
        return prod(max(extent, 1) for extent in value.shape)
    return len(value) if isinstance(value, bytes) else 1


def require_small(size: int) -> None:
    if size > MAX_SIZE:
        raise LayoutError(f"That is too large: an answer may hold up to {MAX_SIZE:,} values.")


def _count(numbers: Any) -> int:
    return prod(max(int(n), 1) for n in np.ravel(numbers))


def _zeros(shape: Any, dtype: Any = float, order: Any = "C") -> np.ndarray:
    require_small(_count(shape))
    return np.zeros(shape, dtype, order)


def _pad(array: Any, pad_width: Any) -> np.ndarray:
    require_small(_count(np.add(np.shape(array), 2 * np.max(pad_width), dtype=float)))
    return np.pad(array, pad_width)


def _split(ary: Any, indices_or_sections: Any, axis: int = 0) -> list[np.ndarray]:
    pieces = size_of(indices_or_sections) if np.ndim(indices_or_sections) else indices_or_sections
    if pieces > MAX_PIECES:
        raise LayoutError(f"That is too many pieces. The limit is {MAX_PIECES}.")
    return np.split(ary, indices_or_sections, axis)


def _reshape(x: np.ndarray, *shape: Any, order: Any = "C") -> np.ndarray:
    """Division gives floats, which NumPy refuses in words that do not name the fix."""
    if any(isinstance(n, float) for n in shape):
        raise LayoutError(f"The shape {shape} must be whole numbers. Divide with `//`.")
    return x.reshape(*shape, order=order)


def _view(x: np.ndarray, *shape: Any, **dtype: Any) -> np.ndarray:
    """NumPy's takes a dtype. Torch's takes a shape, and refuses where it would have to copy."""
    if dtype or not shape or not isinstance(shape[0], int | tuple | list):
        return x.view(*shape, **dtype)
    return x.reshape(layout_of(x).reshape(shape[0] if len(shape) == 1 else shape).shape)


def _transpose(x: np.ndarray, *axes: Any) -> np.ndarray:
    """NumPy's lists all the axes. Torch's swaps two."""
    if x.ndim == 2 and axes in ((0, 1), (-2, -1), (0, -1), (-2, 1)):
        raise LayoutError(
            f"On a matrix, `transpose{axes}` does nothing in NumPy and swaps the axes in torch. "
            "To swap them, write `.T`."
        )
    return x.swapaxes(*axes) if len(axes) == 2 else x.transpose(*axes)


def _t(x: np.ndarray) -> np.ndarray:
    if x.ndim > 2:
        raise LayoutError(f"`t()` takes a matrix, and this has {x.ndim} axes. Use `permute`.")
    return x.T


def _flatten(x: np.ndarray, start_dim: Any = 0, end_dim: int = -1, order: Any = "C") -> np.ndarray:
    """NumPy's takes an order. Torch's takes the first and the last axis to merge."""
    if isinstance(start_dim, str) or (start_dim, end_dim) == (0, -1):
        return x.flatten(start_dim or order)
    first, last = (range(x.ndim)[axis] for axis in (start_dim, end_dim))
    if first > last or order != "C":
        raise LayoutError("`flatten` takes an order, or else a first axis and then a later one.")
    return x.reshape(*x.shape[:first], -1, *x.shape[last + 1 :])


def _unflatten(x: np.ndarray, dim: int, sizes: Any) -> np.ndarray:
    axis = range(x.ndim)[dim]
    return x.reshape(*x.shape[:axis], *sizes, *x.shape[axis + 1 :])


_TYPES = "uint8 int8 uint16 int16 uint32 int32 uint64 int64 float16 float32 float64"
_NUMPY = """append array asarray ascontiguousarray asfortranarray broadcast_to column_stack
    concatenate copy dstack dtype expand_dims flip fliplr flipud frombuffer hstack moveaxis ravel
    reshape roll rot90 squeeze stack swapaxes transpose vstack"""

_CONSTANTS: dict[str, Any] = {f"np.{name}": np.dtype(name) for name in _TYPES.split()}
_CONSTANTS |= {"float": np.dtype(float), "int": np.dtype(int), "np.newaxis": None}
_FUNCTIONS: dict[str, Function] = {f"np.{name}": getattr(np, name) for name in _NUMPY.split()}
_FUNCTIONS |= {"np.zeros": _zeros, "np.pad": _pad, "np.split": _split, "len": len}
_FUNCTIONS |= {"Layout": Layout, "lv.Layout": Layout}
_ATTRIBUTES = ("T", "mT", "shape", "size", "ndim")
_METHODS: dict[str, Function] = {
    **{
        name: getattr(np.ndarray, name)
        for name in ("astype", "byteswap", "copy", "ravel", "squeeze", "swapaxes", "tobytes")
    },
    "reshape": _reshape,
    "view": _view,
    "transpose": _transpose,
    "flatten": _flatten,
    "unflatten": _unflatten,
    "permute": np.ndarray.transpose,
    "movedim": np.moveaxis,
    "contiguous": lambda x: np.ascontiguousarray(x),
    "unsqueeze": lambda x, dim: np.expand_dims(x, dim),
    "flip": lambda x, *axes, dims=None: np.flip(x, tuple(np.ravel(axes or dims))),
    "roll": lambda x, shifts, dims=None: np.roll(x, shifts, dims),
    "t": _t,
}


def constant(word: str, names: Mapping[str, Any]) -> Any:
    if word.startswith("np.") and not get_close_matches(word, _CONSTANTS, 1, 0.8):
        raise LayoutError(f"Typed answers cannot use {quoted(word)} here. Use a list, or a call.")
    return _CONSTANTS[_known(word, _CONSTANTS, names)]


def function(word: str, names: Mapping[str, Any]) -> Function:
    return _FUNCTIONS[_known(word, _FUNCTIONS, names)]


def attribute(owner: Any, name: str) -> Any:
    _require_array(owner, name)
    if name in _METHODS:
        raise LayoutError(f"`{name}` is a method. Call it, as in `.{name}(...)`.")
    return getattr(owner, _among(name, _ATTRIBUTES))


def method(owner: Any, name: str) -> Function:
    _require_array(owner, name)
    return partial(_METHODS[_among(name, _METHODS)], owner)


def call(function: Function, arguments: list[Any], keywords: dict[str, Any]) -> Any:
    """A dtype can be as large as an array, so only those of plain numbers get through."""
    if function is not Layout:
        for argument in [*arguments, *keywords.values()]:
            _require_plain(argument)
    result = function(*arguments, **keywords)
    if isinstance(result, np.ndarray | np.generic) and result.dtype.kind not in "biuf":
        raise LayoutError("An array must hold plain numbers here.")
    return result


def _require_plain(argument: Any, is_inside: bool = False) -> None:
    if isinstance(argument, list | tuple):
        for item in argument:
            _require_plain(item, True)
    elif isinstance(argument, str | bytes | np.dtype) and is_inside:
        raise LayoutError(f"A list holds numbers or arrays here, and not {quoted(argument)}.")
    elif isinstance(argument, str) and not _PLAIN.fullmatch(argument):
        raise LayoutError(
            f'{quoted(argument)} is neither an order, such as "F", nor a type of number, such '
            'as ">f4".'
        )


def _require_array(owner: Any, name: str) -> None:
    if isinstance(owner, bytes):
        raise LayoutError(f"Bytes have no `{name}`. Make an array with `np.frombuffer` first.")
    if not isinstance(owner, np.ndarray):
        raise LayoutError(f"Only an array takes `.{name}` here, and {quoted(owner)} is not one.")


def _known(word: str, words: Iterable[str], names: Mapping[str, Any]) -> str:
    start = word.partition(".")[0]
    if word in words or start in ("np", "lv"):
        return _among(word, words)
    if start == "torch":
        raise LayoutError(f"Typed answers cannot use `{word}`. Use a method, or NumPy's function.")
    known = f" The question gives `{'` and `'.join(names)}`." if names else ""
    raise LayoutError(f"{quoted(start)} is not known here.{known}")


def _among(word: str, words: Iterable[str]) -> str:
    if word in words:
        return word
    close = get_close_matches(word, words, 1, 0.8)
    fix = f"Did you mean `{close[0]}`?" if close else f"They can use {', '.join(sorted(words))}."
    raise LayoutError(f"Typed answers cannot use {quoted(word)}. {fix}")
