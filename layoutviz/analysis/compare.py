"""`compare`: is this the same array, a transpose, or scrambled?"""

from dataclasses import dataclass
from typing import Any

from ..core.arrays import as_layout
from ..core.layout import Layout, describe
from ..core.reading import Ints
from ..core.relation import relate
from ..draw import Code, Picture, Report, show

_VERDICTS = {
    "identical": "Identical: the same shape, strides and offset.",
    "same_addresses": "The same addresses: they differ only in numbers that are never used, "
    "such as the strides of size-1 axes.",
    "transposed": "Transposed: B is A with its axes in the order {axes}, counted from 0.",
    "reshaped": "Reshaped: the same elements in the same row-major order, in another shape.",
    "scrambled": "Scrambled: B reads the same memory as A, but is neither A nor a transpose of it.",
    "different": "Different: they do not read the same slots equally often.",
}


@dataclass(frozen=True, repr=False)
class Comparison(Report):
    """What `compare` found."""

    kind: str
    axes: Ints | None  #: For ``"transposed"``: ``b`` addresses as ``a.permute(axes)``.
    _a: Layout
    _b: Layout

    def _parts(self) -> list[str | Code]:
        verdict = _VERDICTS[self.kind].format(axes=self.axes)
        return [verdict, f"A has {describe(self._a)}. B has {describe(self._b)}."]

    def _picture(self) -> Picture:
        return show(self._a, self._b)


def compare(a: Any, b: Any) -> Comparison:
    """How two layouts over one buffer relate. For arrays it compares layouts, and not values.

    ``kind`` is the first that holds of ``"identical"``, ``"same_addresses"``, ``"transposed"``,
    ``"reshaped"`` (the same offsets in row-major order), ``"scrambled"`` (the same offsets in
    another order) and ``"different"``. It is exact at any size.

    >>> compare(Layout.column_major((2, 3)), Layout.row_major((2, 3))).kind
    'scrambled'
    """
    a, b = as_layout(a), as_layout(b)
    return Comparison(*relate(a, b), a, b)
