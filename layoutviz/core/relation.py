"""How two layouts over one buffer relate, worked out from the strides alone."""

from collections import Counter

from .addressing import span_of
from .layout import Layout
from .strides import merged_axes
from .typed import Ints


def relate(a: Layout, b: Layout) -> tuple[str, Ints | None]:
    """How layout `b` relates to `a`: the first of `compare`'s kinds that holds.

    With ``"transposed"`` come the axes that turn `a` into `b`, and otherwise None.

    >>> relate(lv.Layout((2, 3), (3, 1)), lv.Layout((3, 2), (1, 3)))
    ('transposed', (1, 0))
    """
    if a == b:
        return "identical", None
    if a.same_addresses(b):
        return "same_addresses", None
    if (axes := _transposing_axes(a, b)) is not None:
        return "transposed", axes
    if a.size != b.size:
        return "different", None
    merge_alike = merged_axes(a.shape, a.strides) == merged_axes(b.shape, b.strides)
    if not a.size or (a.offset == b.offset and merge_alike):
        return "reshaped", None
    if span_of(a) == span_of(b) and _footprint(a) == _footprint(b):
        return "scrambled", None
    return "different", None


def _transposing_axes(a: Layout, b: Layout) -> Ints | None:
    """The axes for which ``a.permute(axes)`` has the addresses of `b`, or None."""

    def axes_of(layout: Layout) -> list[tuple[int, int]]:
        pairs = zip(layout.shape, layout.strides)
        return [(n, stride if n > 1 and layout.size else 0) for n, stride in pairs]

    free, wanted = axes_of(a), axes_of(b)
    if sorted(free) != sorted(wanted) or (a.size and a.offset != b.offset):
        return None
    axes = []
    for axis in wanted:
        axes.append(free.index(axis))
        free[axes[-1]] = (-1, 0)
    return tuple(axes)


def _footprint(layout: Layout) -> Counter[int]:
    """Equal for two layouts of one size and span exactly when they read the same slots as often.

    Write the offsets as exponents of x. An axis of n steps of s is the factor
    (x**(n*s) - 1) / (x**s - 1), and products of such factors are equal only if they cancel alike.
    """
    powers: Counter[int] = Counter()
    for extent, stride in zip(layout.shape, layout.strides):
        powers[abs(stride) * extent] += 1
        powers[abs(stride)] -= 1
    return powers
