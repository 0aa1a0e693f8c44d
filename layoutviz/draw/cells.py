"""Which elements of a reading get a labelled cell, and what each one says."""

from itertools import product
from math import prod
from typing import Any, NamedTuple

import numpy as np

from ..core.addressing import Tabulated, addresses_at, digits_of, start_of
from ..core.arrays import has_data, values_at
from ..core.typed import Ints
from .description import Buffer, Reading
from .primitives import printable

MAX_EXTENT = 20  # A row of more cells than this, at three digits each, is wider than a notebook.
MAX_CELLS = MAX_EXTENT**2
MAX_VECTOR = 64  # A vector wraps, so it can be longer.
MAX_PANELS = 24
# Of a larger array, so many indices are kept on an axis: of a matrix, of a panel, and of the rest.
KEPT_IN_MATRIX, KEPT_IN_PANEL, KEPT_PANELS = 6, 4, 3
MIN_LEFT_OUT = 3  # An ellipsis in place of fewer indices would save no room.
MAX_VALUE_TEXT = 12  # characters in a cell
MAX_WHOLE_FLOAT = 1e7  # Up to here float32 holds whole numbers exactly, so all digits are shown.


class Cell(NamedTuple):
    """One element that is drawn, at the index `at`."""

    at: Ints
    name: str  # its index, as the strip lists it
    address: int
    text: str
    is_address: bool  # whether the text is its address, since it has no value
    tip: str


def kept_indices(shape: Ints) -> list[list[int]]:
    """The indices that are drawn on each axis. A long one keeps its start and a shorter end.

    >>> kept_indices((3, 1000))
    [[0, 1, 2], [0, 1, 2, 3, 998, 999]]
    """
    if 0 in shape:
        return [[] for _ in shape]
    longest = MAX_VECTOR if len(shape) == 1 else MAX_EXTENT
    whole = prod(shape) <= MAX_CELLS and max(shape, default=0) <= longest
    room = [KEPT_IN_MATRIX] * len(shape)
    if len(shape) > 2:
        room = [KEPT_PANELS] * (len(shape) - 2) + [KEPT_IN_PANEL] * 2
    counts = [n if whole or n - most < MIN_LEFT_OUT else most for n, most in zip(shape, room)]
    while prod(counts) > MAX_CELLS or prod(counts[:-2]) > MAX_PANELS:
        counts[counts.index(max(counts[:-2]))] -= 1
    return [[*range(k - k // 3), *range(n - k // 3, n)] for n, k in zip(shape, counts)]


def is_whole(shape: Ints) -> bool:
    """Whether every element of this shape gets a cell."""
    return prod(map(len, kept_indices(shape))) == prod(shape)


def cells_of(reading: Reading, buffer: Buffer) -> list[Cell]:
    """A cell for each element that is drawn, in row-major order."""
    if 0 in reading.shape:
        return []
    kept = kept_indices(reading.shape)
    names = [[str(i + low) for i in indices] for low, indices in zip(reading.first_index, kept)]
    addresses, workings = _addresses(reading, kept)
    if reading.array is not None and has_data(reading.array):
        values: list[str | None] = [short(v) for v in np.ravel(values_at(reading.array, kept))]
    else:
        values = [value_at(buffer, address) for address in addresses]
    brackets = reading.bracket("")
    left, right = reading.name + brackets[0], f"{brackets[1]} is at "
    cells = []
    for at, name, working, address, value in zip(
        product(*kept), product(*names), workings, addresses, values
    ):
        text = str(address)
        tip = f"{left}{', '.join(name)}{right}{working}{text}"
        if value is not None:
            text, tip = value, f"{tip}, and holds {value}"
        cells.append(Cell(at, ",".join(name) or "()", address, text, value is None, tip))
    return cells


def _addresses(reading: Reading, kept: list[list[int]]) -> tuple[list[int], list[str]]:
    """The address where each of these indices cross, and the sum that gives it, if there is one.

    >>> _addresses(Reading(lv.Layout((2, 3), (1, 2))), [[1], [0, 2]])
    ([1, 5], ['0 + 1×1 + 0×2 = ', '0 + 1×1 + 2×2 = '])
    """
    layout = reading.layout
    if isinstance(layout, Tabulated):
        addresses = addresses_at(layout, kept).ravel().tolist()
        return addresses, [""] * len(addresses)
    start, steps, texts = start_of(layout), [], []
    for axis, (indices, low) in enumerate(zip(kept, reading.first_index)):
        digits = digits_of(layout, axis)
        steps.append([sum(digit.of(i) * digit.stride for digit in digits) for i in indices])
        texts.append(["".join(_term(d.of(i), d.stride, low) for d in digits) for i in indices])
    return (
        [start + sum(step) for step in product(*steps)],
        [f"{start}{''.join(terms)} = " for terms in product(*texts)],
    )


def _term(count: int, stride: int, low: int) -> str:
    """One term of an address as text, for indices that count from `low`."""
    left = f"({count + low}{-low:+})" if low else count
    return f" + {left}×{stride}" if stride >= 0 else f" + {left}×({stride})"


def value_at(buffer: Buffer, address: int) -> str | None:
    """The text of a slot's value: "?" outside the buffer, and None if it was given no values."""
    if buffer.values is None:
        return None
    return short(buffer.values[address]) if buffer.holds(address) else "?"


def short(value: Any) -> str:
    """A value of any dtype, in few characters.

    >>> short(1234567.0), short(0.123456), short("a long piece of text")
    ('1234567', '0.1235', 'a long piec…')
    """
    if isinstance(value, float | np.floating):
        whole = float(value).is_integer() and abs(float(value)) < MAX_WHOLE_FLOAT
        return f"{value:.0f}" if whole else f"{value:.4g}"
    if isinstance(value, complex | np.complexfloating):
        return f"{value.real:.3g}{value.imag:+.3g}j"
    text = printable(str(value))
    return text if len(text) <= MAX_VALUE_TEXT else text[: MAX_VALUE_TEXT - 1] + "…"
