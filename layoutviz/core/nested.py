"""CuTe's layouts, whose modes nest, and the objects that the tensor-layouts package has for them.

A mode is a size with its stride, or a tuple of modes. Each outer mode is one axis. Its index is cut
into one digit for each size inside it, and the leftmost size is the fastest.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import prod
from typing import Any

import numpy as np

from .addressing import Digit, Tabulated
from .errors import LayoutError, quoted
from .layout import Layout, strided
from .typed import MAX_RANK, Ints, read_int

Modes = int | tuple["Modes", ...]

MAX_DEPTH = 16  # of brackets. A tiled MMA layout has three or four.
MAX_TABULATED = 2**16  # a tile of 256 by 256, for which tensor-layouts takes about a second


@dataclass(frozen=True, repr=False)
class NestedLayout:
    """A CuTe layout with nested modes. `parse` makes one, and `show` draws it."""

    shape: Ints  #: The size of each outer mode.
    _digits: tuple[Digit, ...]
    _start: int
    _name: str

    @property
    def layout(self) -> Layout:
        """The same memory as a strided layout, in which each outer mode is split into the sizes
        inside it, from the slowest."""
        return strided(self)

    def offsets(self) -> np.ndarray:
        """The offset of every element, with one axis for each outer mode."""
        return self.layout.offsets().reshape(self.shape)

    def __repr__(self) -> str:
        offset = f", offset {self._start}" if self._start else ""
        return f"<NestedLayout {self._name}{offset}>"


def from_modes(shape: Modes, stride: Modes, offset: int = 0) -> Layout | NestedLayout:
    """The layout that CuTe writes as ``shape:stride``. It is a Layout if no mode is nested.

    Index 2 of the mode (2,2):(1,4) has the digits (0,1), so it adds 0×1 + 1×4:

    >>> from_modes(((2, 2), 2), ((1, 4), 2)).offsets().tolist()
    [[0, 2], [1, 3], [4, 6], [5, 7]]
    >>> from_modes(8, 1)
    Layout(shape=(8,), strides=(1,), offset=0)
    """
    # This checks the whole, so that its modes can be taken apart below.
    if len(_leaves(shape, stride)) > MAX_RANK:
        raise LayoutError(f"A layout may have {MAX_RANK} sizes in all, and this one has more.")
    modes = zip(shape, stride) if _are_tuples(shape, stride) else [(shape, stride)]  # type: ignore[arg-type]
    sizes: list[int] = []
    digits: list[Digit] = []
    for axis, mode in enumerate(modes):
        leaves = _leaves(*mode) or [(1, 0)]
        units = [prod(max(size, 1) for size, _ in leaves[:n]) for n in range(len(leaves))]
        digits += reversed([Digit(axis, unit, *leaf) for unit, leaf in zip(units, leaves)])
        sizes.append(prod(size for size, _ in leaves))
    flat = Layout([d.extent for d in digits], [d.stride for d in digits], offset)
    if len(digits) == len(sizes):
        return flat
    name = f"{_written(shape)}:{_written(stride)}"
    return NestedLayout(tuple(sizes), tuple(digits), flat.offset, name)


def _are_tuples(*modes: Any) -> bool:
    return all(isinstance(mode, tuple) for mode in modes)


def _leaves(shape: Any, stride: Any, depth: int = 0) -> list[tuple[int, int]]:
    """The (size, stride) pairs inside a mode, from left to right."""
    if depth > MAX_DEPTH:
        raise LayoutError(f"These modes nest more than {MAX_DEPTH} deep. Flatten some of them.")
    if _are_tuples(shape, stride) and len(shape) == len(stride):
        return [leaf for inner in zip(shape, stride) for leaf in _leaves(*inner, depth + 1)]
    if _are_tuples(shape) or _are_tuples(stride):
        raise LayoutError(
            f"The shape {quoted(shape)} and the stride {quoted(stride)} do not nest alike. "
            "Give one stride for each size, in the same brackets."
        )
    return [(read_int(shape, "shape"), read_int(stride, "stride"))]


def _written(modes: Modes) -> str:
    return f"({','.join(map(_written, modes))})" if isinstance(modes, tuple) else str(modes)


def is_from_tensor_layouts(thing: Any) -> bool:
    """Whether this is an object of the tensor-layouts package, which is never imported here."""
    return any(kind.__module__.startswith("tensor_layouts.") for kind in type(thing).__mro__)


def from_tensor_layouts(thing: Any) -> Layout | NestedLayout | Tabulated:
    """One of that package's layouts as one of ours.

    A swizzled or otherwise composed layout has no strides, so it is called for every address.
    """
    if hasattr(thing, "layout") or not (hasattr(thing, "shape") and callable(thing)):
        raise LayoutError(
            f"A {type(thing).__name__} of tensor-layouts is not a layout. Pass a Tensor's "
            ".layout, one of an atom's layouts, or compose(swizzle, layout)."
        )
    if hasattr(thing, "stride"):
        return from_modes(thing.shape, thing.stride)
    shape = from_modes(thing.shape, thing.shape).shape  # Only the outer modes' sizes are wanted.
    if not 0 < prod(shape) <= MAX_TABULATED:
        raise LayoutError(
            f"A swizzled layout is drawn from a list of its addresses, of which it may have 1 to "
            f"{MAX_TABULATED:,}. This one has {prod(shape):,}. Pass one tile."
        )
    # CuTe counts a layout's elements with the leftmost mode fastest.
    addresses = np.array([thing(n) for n in range(prod(shape))], np.int64)
    return Tabulated(addresses.reshape(shape, order="F"))
