"""A model of oneDNN 3.13's memory formats, and of the reorder that moves data between them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, product
from math import prod
from typing import Any

import numpy as np

from ...core.arrays import as_layout, strided_view, to_numpy
from ...core.errors import LayoutError
from ...core.layout import Layout, describe, span_of
from ...core.reading import Ints, IntsLike, read_permutation, read_shape
from ...core.strides import inverse, take
from ...core.tiled import Tiled
from ...draw.options import locate
from ...draw.picture import Picture
from .tags import read_tag

__all__ = ["Format", "from_tag", "permute_axes", "reorder", "show_reorder", "transpose_strides"]

_MAX_SLOTS = 2**30


@dataclass(frozen=True, repr=False)
class Format:
    """A plain or blocked format for given dims. `from_tag` makes one, and `show` draws it."""

    tag: str  #: The tag that it was made from.
    _tiled: Tiled
    _block_size: int = field(compare=False)

    @property
    def shape(self) -> Ints:
        """The logical dims, without padding."""
        return self._tiled.shape

    @property
    def layout(self) -> Layout:
        """The same memory as a strided layout, in which each blocked axis is split into the
        number of its block and its place within the block."""
        return self._tiled.layout

    @property
    def storage_size(self) -> int:
        """The number of slots, padding included."""
        return self.layout.size

    def offsets(self) -> np.ndarray:
        """The offset of every element, in the logical shape."""
        return _cropped(self.layout.offsets(), self._tiled)

    def __repr__(self) -> str:
        return f"from_tag({self.shape}, {self.tag!r})"


def from_tag(dims: IntsLike, tag: str) -> Format:
    """The format that a plain (``acdb``), named (``nhwc``) or blocked (``nChw8c``) tag gives.

    `dims` are always in logical order, whatever the tag.

    >>> from_tag((1, 3, 2, 2), "nChw8c").storage_size
    32
    """
    dims, (text, outer, blocks) = read_shape(dims, "dims"), read_tag(tag)
    if len(outer) != len(dims):
        raise LayoutError(
            f"The tag {text!r} has rank {len(outer)}, but dims={dims} has rank {len(dims)}. "
            "Give one dim for each letter before the blocks."
        )
    # Each index is cut into digits. Memory is row-major in those digits, in the tag's order.
    units, digits, extents = [1] * len(dims), [], []
    for axis, size in reversed(blocks):
        digits.append((axis, units[axis]))
        extents.append(size)
        units[axis] *= size
    for axis in reversed(outer):
        digits.append((axis, units[axis]))
        extents.append(-(-dims[axis] // units[axis]))
    logical = sorted(range(len(digits)), key=lambda k: (digits[k][0], -k))
    layout = Layout.column_major(extents).permute(logical)
    return Format(text, Tiled(dims, layout, take(digits, logical)), prod(units))


def permute_axes(layout: Any, permutation: IntsLike) -> Layout:
    """Relabel the axes, moving nothing. Old axis ``i`` becomes new axis ``permutation[i]``,
    which is the inverse of NumPy's convention.

    >>> permute_axes(Layout.row_major((2, 3, 4)), (1, 2, 0)).shape
    (4, 2, 3)
    """
    layout = as_layout(layout)
    axes = read_permutation(permutation, layout.ndim, "permutation", system="oneDNN")
    return layout.permute(inverse(axes))


def transpose_strides(dims: IntsLike, axes: IntsLike) -> Ints:
    """Destination strides with which one reorder writes ``np.transpose(x, axes)`` row-major.

    >>> transpose_strides((2, 3, 4), (1, 2, 0))
    (1, 8, 2)
    """
    dims = read_shape(dims, "dims")
    axes = read_permutation(axes, len(dims), "axes")
    return take(Layout.row_major(take(dims, axes)).strides, inverse(axes))


def reorder(buffer: Any, src: Format | Layout, dst: Format | Layout) -> np.ndarray:
    """Copy each element from its slot under `src` to its slot under `dst`, in a new flat buffer.

    Padding and gaps are zero. The destination may have up to 2**30 slots.

    >>> reorder(np.arange(6), from_tag((2, 3), "ab"), from_tag((2, 3), "ba"))
    array([0, 3, 1, 4, 2, 5])
    """
    source, target = _checked_pair(src, dst)
    values = _cropped(strided_view(to_numpy(buffer), source.layout, "the source"), source)
    slots = span_of(target.layout).stop
    if slots > _MAX_SLOTS:
        raise LayoutError(
            f"The destination needs {slots:,} slots, and the limit is {_MAX_SLOTS:,}. "
            "Check its strides and block sizes."
        )
    result = np.zeros(slots, values.dtype)
    digits = strided_view(result, target.layout, "the destination")
    for pieces in product(*(_whole_blocks(target, axis) for axis in range(values.ndim))):
        block = digits[(*chain.from_iterable(key for _, key in pieces), ...)]
        block[...] = np.reshape(values[tuple(indices for indices, _ in pieces)], block.shape)
    return result


def show_reorder(src: Format | Layout, dst: Format | Layout, buffer: Any = None) -> Picture:
    """Draw the memory before and after a reorder. An element keeps its colour as it moves.

    `buffer` holds the source's values. By default, each slot holds its own address.
    """
    source, _ = _checked_pair(src, dst)
    slots = range(span_of(source.layout).stop)
    if buffer is not None:
        buffer = to_numpy(buffer)
        strided_view(buffer, source.layout, "the source")
    buffers = []
    for role, side in (("source", src), ("destination", dst)):
        _, view, home = locate(side, slots if buffer is None else buffer)
        home.views, home.origins, view.origin = [view], slots, source.offset_at
        home.title = f"{role} memory: {side.tag if isinstance(side, Format) else describe(side)}"
        buffers.append(home)
    before, after = buffers
    before.views[0].title, before.views[0].caption = "the tensor", [f"dims {source.shape}"]
    before.views[0].name, after.views[0].name = "src", "dst"
    after.has_grids, after.size, after.holding = False, None, before
    return Picture(buffers)


def _checked_pair(src: Any, dst: Any) -> tuple[Tiled, Tiled]:
    source, target = (
        side._tiled if isinstance(side, Format) else Tiled.plain(as_layout(side))
        for side in (src, dst)
    )
    if source.shape != target.shape:
        raise LayoutError(
            f"A reorder needs the same dims on both sides, not {source.shape} and {target.shape}. "
            "To transpose, keep the source's dims and take the strides from transpose_strides."
        )
    if target.layout.overlaps():
        raise LayoutError(
            f"The destination ({describe(target.layout)}) overlaps itself, so elements would "
            "overwrite each other. Give each one a slot of its own."
        )
    return source, target


def _extents(tiled: Tiled, axis: int) -> list[int]:
    """The extents of the digits of one index, from the slowest."""
    return [n for (of, _), n in zip(tiled.digits, tiled.layout.shape) if of == axis]


def _whole_blocks(tiled: Tiled, axis: int) -> Iterator[tuple[slice, list[Any]]]:
    """Cut an axis into runs that step around the padding: their indices, and their digits.

    With blocks of 8, 20 channels are two whole blocks, and then 4 of the third.
    """
    extents, start, fixed = _extents(tiled, axis), 0, list[int]()
    for k in range(len(extents)):
        unit = prod(extents[k + 1 :])
        if count := (tiled.shape[axis] - start) // unit:
            key = [*fixed, slice(count), *[slice(None)] * len(extents[k + 1 :])]
            yield slice(start, start + count * unit), key
        start, fixed = start + count * unit, [*fixed, count]


def _cropped(digit_array: np.ndarray, tiled: Tiled) -> np.ndarray:
    """Join the digits of each index again, and cut off the padding."""
    padded = [prod(_extents(tiled, axis)) for axis in range(len(tiled.shape))]
    key: Any = (*map(slice, tiled.shape), ...)
    return digit_array.reshape(padded)[key]
