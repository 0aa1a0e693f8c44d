"""The operations of NumPy and of torch, each with the parameters that it really has."""

from collections.abc import Callable
from math import prod
from typing import Any

from ...core.errors import LayoutError
from ...core.typed import Ints, read_choice, read_int, read_ints
from .array import Array

ALL = slice(None)


class NotModelled(LayoutError):
    """The real library would do it, in a way that is not known here."""


def _axes(given: Any, rank: int) -> list[int]:
    axes = read_ints(given, "axis")
    if not all(-rank <= axis < rank for axis in axes):
        fix = f"Use 0 to {rank - 1}, or count back from -1." if rank else "There are none."
        raise LayoutError(f"An axis in {axes} is out of range. {fix}")
    if len({axis % rank for axis in axes}) < len(axes):
        raise LayoutError(f"{axes} names an axis twice. Name each one once.")
    return [axis % rank for axis in axes]


def _axis(given: Any, rank: int) -> int:
    return _axes(read_int(given, "axis"), rank)[0]


def _spread(args: tuple[Any, ...], keyword: Any = None) -> Ints:
    """``f(2, 3)``, ``f((2, 3))`` and ``f(shape=(2, 3))`` are alike."""
    if bool(args) == (keyword is not None):
        raise TypeError("it takes one list of numbers")
    return read_ints(args[0] if len(args) == 1 else args or keyword, "Its arguments")


def _order(x: Array, order: Any, choices: str) -> Ints:
    """The axes from the slowest, for one of NumPy's letters."""
    letter = read_choice("C" if order is None else order, choices, "order")
    if letter == "K":
        return tuple(sorted(x.axes, key=lambda axis: -abs(x.layout.strides[axis])))
    is_fortran = x.layout.is_contiguous("F") and not x.layout.is_contiguous("C")
    return x.axes[::-1] if letter == "F" or (letter == "A" and is_fortran) else x.axes


def _torch_order(x: Array, memory_format: Any) -> Ints:
    formats = {
        "torch.contiguous_format": x.axes,
        "torch.channels_last": (0, 2, 3, 1),
        "torch.channels_last_3d": (0, 2, 3, 4, 1),
    }
    order = formats[read_choice(memory_format, formats, "memory_format")]
    if len(order) != len(x.axes):
        raise LayoutError(f"{memory_format} needs {len(order)} axes, and the shape is {x.shape}.")
    return order


def _swap(x: Array, first: Any, second: Any) -> Array:
    i, j = (_axis(axis, len(x.axes)) for axis in (first, second))
    return x.permute([{i: j, j: i}.get(axis, axis) for axis in x.axes])


def _move(x: Array, source: Any, destination: Any) -> Array:
    moved, places = _axes(source, len(x.axes)), _axes(destination, len(x.axes))
    if len(moved) != len(places):
        raise LayoutError("Give one destination for each source.")
    order = [axis for axis in x.axes if axis not in moved]
    for place, axis in sorted(zip(places, moved)):
        order.insert(place, axis)
    return x.permute(order)


def _flip(x: Array, axis: Any = None) -> Array:
    flipped = x.axes if axis is None else _axes(axis, len(x.axes))
    return x[tuple(slice(None, None, -1) if k in flipped else ALL for k in x.axes)]


def _expand_dims(x: Array, axis: Any) -> Array:
    rank = len(x.axes) + len(read_ints(axis, "axis"))
    return x[tuple(None if k in _axes(axis, rank) else ALL for k in range(rank))]


def _squeeze(x: Array, axis: Any = None) -> Array:
    ones = [k for k in x.axes if x.shape[k] == 1]
    gone = ones if axis is None else _axes(axis, len(x.axes))
    if not set(gone) <= set(ones):
        raise LayoutError(f"Only a size-1 axis can be squeezed out, and the shape is {x.shape}.")
    return x[tuple(0 if k in gone else ALL for k in x.axes)]


def _numpy_reshape(x: Array, shape: Any, order: Any = "C", *, copy: Any = None) -> Array:
    """Column-major index order is row-major order with all the axes reversed."""
    if not isinstance(copy, int | None):
        raise LayoutError(f"copy={copy!r} must be True, False or None.")
    step = -1 if order in ("F", "f") or _order(x, order, "CFA") != x.axes else 1
    x, shape = x.permute(x.axes[::step]), read_ints(shape, "shape")[::step]
    x = x.copy(x.axes) if copy else x
    x = x.reshape(shape) if copy is None else x.view(shape)
    return x.permute(x.axes[::step])


def _ravel(x: Array, order: Any = "C") -> Array:
    if order in ("K", "k"):
        raise NotModelled("Flattening in order 'K' is not modelled here. Use 'C' or 'F'.")
    return x.permute(_order(x, order, "CFA")).packed(x.axes).view(-1)


def _torch_subscript(x: Array, *key: Any) -> Array:
    if any(isinstance(item, slice) and (item.step or 1) < 0 for item in key):
        raise LayoutError("torch has no negative strides. Use flip, which copies.")
    return x[key]


def _torch_t(x: Array) -> Array:
    if len(x.axes) > 2:
        raise LayoutError(f"t() takes up to 2 axes, and the shape is {x.shape}. Use permute.")
    return x.permute(x.axes[::-1])


def _torch_squeeze(x: Array, *dims: Any, dim: Any = None) -> Array:
    named = _axes(_spread(dims, dim), len(x.axes)) if dims or dim is not None else x.axes
    return _squeeze(x, [axis for axis in named if x.shape[axis] == 1])


def _torch_flatten(x: Array, start_dim: Any = 0, end_dim: Any = -1) -> Array:
    first, last = (_axis(axis, len(x.axes) or 1) for axis in (start_dim, end_dim))
    if first > last:
        raise LayoutError(f"start_dim={start_dim} comes after end_dim={end_dim}. Swap them.")
    return x.reshape((*x.shape[:first], prod(x.shape[first : last + 1]), *x.shape[last + 1 :]))


def _torch_unflatten(x: Array, dim: Any, sizes: Any) -> Array:
    axis = _axis(dim, len(x.axes))
    return x.view((*x.shape[:axis], *read_ints(sizes, "sizes"), *x.shape[axis + 1 :]))


def _torch_expand(x: Array, *sizes: Any, size: Any = None) -> Array:
    sizes = _spread(sizes, size)
    kept = ((-1,) * len(sizes) + x.shape)[len(x.axes) :]
    return x.broadcast_to([old if new == -1 else new for new, old in zip(sizes, kept)])


def _torch_clone(x: Array, *, memory_format: Any = "torch.preserve_format") -> Array:
    if memory_format != "torch.preserve_format":
        return x.copy(_torch_order(x, memory_format))
    steps = [abs(stride) for n, stride in zip(x.shape, x.layout.strides) if n > 1]
    if len(steps) > 1 and x.layout.size and len(set(steps) - {0}) < len(steps):
        raise NotModelled(
            "The order in which torch copies repeated elements is not modelled here. "
            "Put .contiguous() before this step, or use lv.trace in a cell."
        )
    return x.copy(_order(x, "K", "K"))


Operations = dict[str, Callable[..., Array]]

_BOTH: Operations = {
    "T": lambda x: x.permute(x.axes[::-1]),
    "mT": lambda x: _swap(x, -2, -1),
    "moveaxis": _move,
}
NUMPY: Operations = {
    **_BOTH,
    "[]": lambda x, *key: x[key],
    "transpose": lambda x, *axes: x.permute(
        x.axes[::-1] if axes in ((), (None,)) else _spread(axes)
    ),
    "swapaxes": lambda x, axis1, axis2: _swap(x, axis1, axis2),
    "reshape": lambda x, *shape, order="C", copy=None: _numpy_reshape(
        x, _spread(shape), order, copy=copy
    ),
    "ravel": _ravel,
    "flatten": lambda x, order="C": _ravel(x, order).copy((0,)),
    "squeeze": _squeeze,
    "expand_dims": _expand_dims,
    "flip": lambda x, *axes, axis=None: _flip(x, _spread(axes, axis) if axes else axis),
    "broadcast_to": lambda x, *sizes, shape=None: x.broadcast_to(_spread(sizes, shape)),
    "copy": lambda x, order="C": x.copy(_order(x, order, "CFAK")),
    "ascontiguousarray": lambda x: x.packed(x.axes).view(x.shape or 1),
    "asfortranarray": lambda x: x.packed(x.axes[::-1]).view(x.shape or 1),
}
# Where np.f(x, ...) has other parameters or defaults than x.f(...)
NUMPY_FUNCTIONS: Operations = {
    **NUMPY,
    "transpose": lambda x, axes=None: NUMPY["transpose"](x, axes),
    "reshape": _numpy_reshape,
    "flip": _flip,
    "copy": lambda x, order="K": NUMPY["copy"](x, order),
}
TORCH: Operations = {
    **_BOTH,
    "[]": _torch_subscript,
    "t": _torch_t,
    "permute": lambda x, *axes, dims=None: x.permute(_spread(axes, dims)),
    "transpose": lambda x, dim0, dim1: _swap(x, dim0, dim1),
    "swapaxes": lambda x, axis0, axis1: _swap(x, axis0, axis1),
    "movedim": _move,
    "view": lambda x, *sizes, size=None: x.view(_spread(sizes, size)),
    "reshape": lambda x, *sizes, shape=None: x.reshape(_spread(sizes, shape)),
    "ravel": lambda x: _ravel(x),
    "flatten": _torch_flatten,
    "unflatten": _torch_unflatten,
    "squeeze": _torch_squeeze,
    "unsqueeze": lambda x, dim: _expand_dims(x, read_int(dim, "dim")),
    "flip": lambda x, *axes, dims=None: _torch_clone(_flip(x, _spread(axes, dims))),
    "expand": _torch_expand,
    "broadcast_to": _torch_expand,
    "contiguous": lambda x, *, memory_format="torch.contiguous_format": x.packed(
        _torch_order(x, memory_format)
    ),
    "clone": _torch_clone,
}
