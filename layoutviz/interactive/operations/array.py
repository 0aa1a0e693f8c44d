"""An array without values: four kinds of view and one kind of copy make every operation."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...core.errors import CopyNeeded
from ...core.layout import Layout
from ...core.strides import inverse
from ...core.typed import Ints, read_ints, read_permutation


@dataclass(frozen=True)
class Array:
    layout: Layout
    code: str = ""  # the views taken since its buffer was made, as Python for a Layout
    source: Array | None = None  # what its buffer is a row-major copy of

    @property
    def shape(self) -> Ints:
        return self.layout.shape

    @property
    def axes(self) -> Ints:
        return tuple(range(self.layout.ndim))

    def permute(self, axes: Any) -> Array:
        axes = read_permutation(axes, self.layout.ndim, "axes")
        return self._seen_as(self.layout.permute(axes), f".permute({axes})")

    def __getitem__(self, key: tuple[Any, ...]) -> Array:
        return self._seen_as(self.layout[key], f"[{', '.join(map(_spelt, key)) or '()'}]")

    def broadcast_to(self, shape: Any) -> Array:
        layout = self.layout.broadcast_to(shape)
        return self._seen_as(layout, f".broadcast_to({layout.shape})")

    def view(self, shape: Any) -> Array:
        layout = self.layout.reshape(shape)
        return self._seen_as(layout, f".reshape({layout.shape})")

    def copy(self, slowest_first: Ints) -> Array:
        source = self.permute(slowest_first)
        return Array(Layout.row_major(source.shape), "", source).permute(inverse(slowest_first))

    def reshape(self, shape: Any) -> Array:
        """A view if there is one, and otherwise a copy."""
        try:
            return self.view(read_ints(shape, "shape"))
        except CopyNeeded:
            return self.copy(self.axes).view(shape)

    def packed(self, slowest_first: Ints) -> Array:
        """A copy in this order, unless it is in this order already."""
        is_packed = self.layout.permute(slowest_first).is_contiguous()
        return self if is_packed else self.copy(slowest_first)

    def _seen_as(self, layout: Layout, code: str) -> Array:
        if layout == self.layout:
            return self
        return replace(self, layout=layout, code=self.code + code)


def _spelt(item: Any) -> str:
    if not isinstance(item, slice):
        return "..." if item is ... else repr(item)
    parts = item.start, item.stop, item.step
    return ":".join("" if part is None else str(part) for part in parts).removesuffix(":")
