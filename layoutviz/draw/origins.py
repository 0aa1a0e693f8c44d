"""Colour by origin: where, in the first reading, does each element of the others belong?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from math import prod

from ..core.addressing import address_of, indices_at, is_padded, span_of
from ..core.arrays import has_data, to_numpy
from ..core.strides import position
from ..core.typed import Ints
from .cells import is_whole
from .description import Buffer, Reading

Origin = Callable[[Ints], int | None]


def with_origins(buffers: Sequence[Buffer], always: bool = False) -> list[Buffer]:
    """Give each reading an origin, if all are rearrangements or parts of the first, or `always`.

    In the first buffer an element is known by its address, and in any other by its value.

    >>> pair = [Reading(lv.Layout.row_major((2, 3))), Reading(lv.Layout((3, 2), (1, 3)))]
    >>> [buffer] = with_origins([Buffer(pair)])
    >>> buffer.readings[1].origin((0, 1))
    3
    """
    first, *alongside = buffers[0].readings
    origins: dict[Reading, Origin | None] = {first: partial(position, first.shape)}
    for reading in alongside:
        origins[reading] = partial(_by_address, first, reading)
    for reading in (reading for buffer in buffers[1:] for reading in buffer.readings):
        origins[reading] = _by_value(first, reading)
    is_comparison = len(origins) > 1 and all(origins.values()) and _covers(first, alongside)
    if not (always or is_comparison):
        return list(buffers)
    return [
        replace(
            buffer,
            readings=[replace(r, origin=origins[r] or _nowhere) for r in buffer.readings],
            is_copy=n > 0 and all(origins[reading] for reading in buffer.readings),
        )
        for n, buffer in enumerate(buffers)
    ]


def _covers(first: Reading, others: Sequence[Reading]) -> bool:
    """Whether `first` has as many elements as slots, and the others keep within those."""
    whole = span_of(first.layout)
    is_dense = whole.stop - whole.start == prod(first.shape) > 1 and not is_padded(first.layout)
    spans = filter(None, (span_of(other.layout) for other in others))
    return not others or (is_dense and all(s[0] in whole and s[-1] in whole for s in spans))


def _by_address(first: Reading, reading: Reading, index: Ints) -> int | None:
    """The position in `first` of the element that `reading` has at `index`, in one buffer."""
    found = indices_at(first.layout, address_of(reading.layout, index), 1)
    return position(first.shape, found[0]) if found else None


def _by_value(first: Reading, reading: Reading) -> Origin | None:
    """The origin of a reading of another buffer, found by looking its values up in `first`.

    None if `first` lacks one of them, or if its own values do not all differ.
    """
    pair = first, reading
    if not all(r.array is not None and has_data(r.array) and is_whole(r.shape) for r in pair):
        return None
    source, target = (to_numpy(r.array) for r in pair)
    if source.dtype.kind not in "iufcU" or target.dtype.kind not in "iufcU":
        return None
    places = {value: n for n, value in enumerate(source.ravel().tolist())}
    if len(places) < source.size or not places.keys() >= set(target.ravel().tolist()):
        return None
    return lambda index: places[target[index].item()]


def _nowhere(_index: Ints) -> None:
    return None
