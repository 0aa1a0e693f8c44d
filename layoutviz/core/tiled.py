"""The addressing that pictures read: a layout whose axes may be cut into blocks."""

from __future__ import annotations

from dataclasses import dataclass

from .errors import LayoutError
from .layout import Layout, span_of
from .reading import Ints
from .strides import reach

MAX_PROBES = 300


@dataclass(frozen=True)
class Tiled:
    """A logical shape over a strided layout of the same or higher rank.

    Axis ``k`` of `layout` is one digit of a logical index: with ``axis, unit = digits[k]``, it is
    ``index[axis] // unit % layout.shape[k]``. A plain layout has one digit an axis.
    """

    shape: Ints
    layout: Layout
    digits: tuple[tuple[int, int], ...]

    @classmethod
    def plain(cls, layout: Layout) -> Tiled:
        return cls(layout.shape, layout, tuple((axis, 1) for axis in range(layout.ndim)))

    @property
    def is_blocked(self) -> bool:
        return self.layout.ndim > len(self.shape)

    def unblocked(self) -> Layout:
        """The Layout, if one stride an axis is enough."""
        if self.is_blocked:
            raise LayoutError(
                "One stride an axis cannot describe a blocked format. "
                "Use its .layout, which has an extra axis for each block."
            )
        return self.layout

    def terms(self, axis: int, index: int) -> list[tuple[int, int]]:
        """The (digit, stride) products that this index adds to the offset."""
        parts = zip(self.digits, self.layout.shape, self.layout.strides)
        return [(index // unit % n, stride) for (of, unit), n, stride in parts if of == axis]

    def step(self, axis: int, index: int) -> int:
        """What this index adds to the offset."""
        return sum(digit * stride for digit, stride in self.terms(axis, index))

    def offset_at(self, index: Ints) -> int:
        return self.layout.offset + sum(self.step(axis, i) for axis, i in enumerate(index))

    def indices_at(self, address: int, most: int) -> list[Ints] | None:
        """Up to `most` indices that live at an address, or None if a short search cannot tell."""
        shape, strides = self.layout.shape, self.layout.strides
        if address not in span_of(self.layout):
            return []
        order = sorted(range(len(shape)), key=lambda k: -abs(strides[k]))
        found: list[Ints] = []
        stack: list[tuple[Ints, int]] = [((), address - self.layout.offset)]
        for _ in range(MAX_PROBES):
            if not stack or len(found) == most:
                return sorted(found)
            chosen, left = stack.pop()
            if len(chosen) == len(order):
                index = self._index(dict(zip(order, chosen)))
                found += [index] if index is not None and left == 0 else []
                continue
            k, *faster = order[len(chosen) :]
            rest = reach([shape[j] for j in faster], [strides[j] for j in faster])
            digits = _digits_that_fit(left, strides[k], shape[k], rest)
            if strides[k] and len(digits) > MAX_PROBES:
                return None
            options = digits if strides[k] else digits[:most]
            stack += [((*chosen, d), left - d * strides[k]) for d in reversed(options)]
        return None

    def _index(self, digit_values: dict[int, int]) -> Ints | None:
        """The logical index with these digits; None in the padding."""
        index = [0] * len(self.shape)
        for k, (axis, unit) in enumerate(self.digits):
            index[axis] += digit_values[k] * unit
        return tuple(index) if all(i < n for i, n in zip(index, self.shape)) else None


def _digits_that_fit(left: int, stride: int, extent: int, rest: range) -> range:
    """Each d for which ``left - d*stride`` is within reach of the faster axes."""
    if stride == 0:
        return range(extent if left in rest else 0)
    low, high = left - rest[-1], left - rest[0]
    if stride < 0:
        low, high, stride = -high, -low, -stride
    return range(max(0, -(-low // stride)), min(extent, high // stride + 1))
