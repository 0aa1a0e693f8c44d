"""What a picture shows: views, grouped by the buffer that they read."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..core.arrays import has_data, values_at
from ..core.layout import span_of
from ..core.reading import Ints
from ..core.tiled import Tiled

MAX_CELLS, MAX_PANELS, MAX_EXTENT, MAX_VECTOR = 400, 24, 20, 64


class Cell(NamedTuple):
    """One drawn element."""

    at: Ints
    name: str  # its index, as the strip lists it
    address: int
    text: str
    tip: str


@dataclass
class View:
    """One way of reading a buffer."""

    tiled: Tiled
    title: str = ""
    caption: Sequence[str] | None = None  # in place of the lines that give shape and strides
    axis_names: Sequence[str] = ()
    lower_bounds: Ints | None = None  # Fortran's; None for Python's indices
    array: Any = None  # where the values come from
    loop_order: Ints | None = None  # outermost axis first
    steps_taken: int | None = None  # how far the loop has got
    origin: Callable[[Ints], int] | None = None  # colour and link by this, and not by address
    name: str = ""  # what tips and the strip call it; the scene fills it in

    @cached_property
    def kept(self) -> list[list[int]]:
        """The indices that are drawn on each axis. Long axes keep their two ends."""
        shape = self.tiled.shape
        if 0 in shape:
            return [[] for _ in shape]
        longest = MAX_VECTOR if len(shape) == 1 else MAX_EXTENT
        whole = prod(shape) <= MAX_CELLS and max(shape, default=0) <= longest
        room = [6] * len(shape) if len(shape) <= 2 else [3] * (len(shape) - 2) + [4, 4]
        counts = [n if whole or n <= most + 2 else most for n, most in zip(shape, room)]
        while prod(counts) > MAX_CELLS or prod(counts[:-2]) > MAX_PANELS:
            counts[counts.index(max(counts[:-2]))] -= 1
        return [[*range(k - k // 3), *range(n - k // 3, n)] for n, k in zip(shape, counts)]

    @property
    def is_whole(self) -> bool:
        return prod(map(len, self.kept)) == prod(self.tiled.shape)

    def numbers(self, index: Ints) -> Ints:
        """An index as this view's language counts it."""
        if self.lower_bounds is None:
            return index
        return tuple(i + low for i, low in zip(index, self.lower_bounds))

    def bracket(self, inside: str) -> str:
        return f"[{inside}]" if self.lower_bounds is None else f"({inside})"

    def cells(self, buffer: Buffer) -> list[Cell]:
        """The drawn elements in row-major order. Offsets are sums of one term an axis."""
        offset = self.tiled.layout.offset
        steps = [[self.tiled.step(axis, i) for i in kept] for axis, kept in enumerate(self.kept)]
        sums = [[self._spell(axis, i) for i in kept] for axis, kept in enumerate(self.kept)]
        lows = self.lower_bounds or (0,) * len(self.kept)
        names = [[str(i + low) for i in kept] for low, kept in zip(lows, self.kept)]
        values = None if self.array is None else values_at(self.array, self.kept)
        cells, has_values = [], buffer.has_values
        left, right = self.name + self.bracket("")[0], f"{self.bracket('')[1]} is at {offset}"
        for n, (index, step, spelt, name) in enumerate(
            zip(product(*self.kept), product(*steps), product(*sums), product(*names))
        ):
            address = offset + sum(step)
            text = str(address)
            tip = f"{left}{', '.join(name)}{right}{''.join(spelt)} = {text}"
            if has_values:
                value = (
                    buffer.value_of(self, index, address) if values is None else short(values[n])
                )
                text, tip = (text, tip) if value is None else (value, f"{tip}, and holds {value}")
            cells.append(Cell(index, ",".join(name) or "()", address, text, tip))
        return cells

    def _spell(self, axis: int, index: int) -> str:
        terms: list[tuple[Any, int]] = list(self.tiled.terms(axis, index))
        if self.lower_bounds and (low := self.lower_bounds[axis]):
            terms = [(f"({digit + low}{-low:+})", stride) for digit, stride in terms]
        return "".join(f" + {d}×{s}" if s >= 0 else f" + {d}×({s})" for d, s in terms)


@dataclass
class Buffer:
    """One stretch of memory, and the views of it."""

    views: list[View]
    size: int | None = None  # None: as far as the views reach
    values: Any = None
    title: str = "memory"
    band: int = 0  # bracket this many slots at a time: blocks, or cache lines
    band_name: Callable[[int], str] = str
    marks: Mapping[int, str] = field(default_factory=dict)  # "hit" or "miss", by address
    origins: range | None = None  # the colour scale, where the views have an `origin`
    holding: Buffer | None = None  # it holds that buffer's values, moved from each `origin`
    has_grids: bool = True
    has_strip: bool = True

    @cached_property
    def extent(self) -> range:
        """Every slot of the buffer, and any that a view reads outside it."""
        spans = [span for view in self.views if (span := span_of(view.tiled.layout))]
        return range(
            min([0] + [span.start for span in spans]),
            max([self.size or 0] + [span.stop for span in spans]),
        )

    @cached_property
    def scale(self) -> range:
        return self.origins or range(self.extent.stop if self.size is None else self.size)

    @property
    def has_values(self) -> bool:
        arrays = [view.array for view in self.views if view.array is not None]
        return self.values is not None or any(map(has_data, arrays))

    def holds(self, address: int) -> bool:
        return address >= 0 and (self.size is None or address < self.size)

    def value_at(self, address: int) -> str | None:
        if self.holding:
            return "0"  # Nothing moved here, so it was filled.
        if self.values is None:
            return None
        return short(self.values[address]) if self.holds(address) else "?"

    def value_of(self, view: View, index: Ints, address: int) -> str | None:
        if self.holding and view.origin:
            return self.holding.value_at(view.origin(index))
        return self.value_at(address)


def short(value: Any) -> str:
    """A value of any dtype, in few characters."""
    if isinstance(value, float | np.floating):
        whole = float(value).is_integer() and abs(float(value)) < 1e7
        return f"{value:.0f}" if whole else f"{value:.4g}"
    if isinstance(value, complex | np.complexfloating):
        return f"{value.real:.3g}{value.imag:+.3g}j"
    text = printable(str(value))
    return text if len(text) <= 12 else text[:11] + "…"


def printable(text: str) -> str:
    """Text without the control characters that XML cannot hold."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)
