"""Which slots of a buffer are drawn, and the indices that live in each."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from ..core.addressing import indices_at
from ..core.typed import Ints
from .cells import Cell, is_whole
from .description import Buffer, Reading

MAX_UNUSED = 160  # With more unread slots than this, long stretches of them are left out.
MAX_SHORT_GAP = 2  # Even then a gap of this many is drawn, since an ellipsis would save no room.
MAX_LISTED = 3  # indices listed under one slot


class Slot(NamedTuple):
    """One slot of a strip, and the elements that live in it."""

    address: int
    reader: tuple[Reading, Cell] | None  # a drawn cell that lives here
    tenants: list[list[Ints]]  # for each reading, the indices that are known to live here
    names: list[list[str]]  # the same as they are listed, with "?" if there may be more


def slots_of(buffer: Buffer, cells: dict[Reading, list[Cell]]) -> list[Slot | None]:
    """The slots to draw, with None where some are left out.

    >>> reading = Reading(lv.Layout(2, 1000))
    >>> buffer = Buffer([reading])
    >>> from layoutviz.draw.cells import cells_of
    >>> [slot and slot.address for slot in slots_of(buffer, {reading: cells_of(reading, buffer)})]
    [0, None, 1000]
    """
    readers: dict[int, tuple[Reading, Cell]] = {}
    homes: dict[Reading, dict[int, list[Cell]]] = {reading: defaultdict(list) for reading in cells}
    for reading, home in homes.items():
        for cell in cells[reading]:
            readers.setdefault(cell.address, (reading, cell))
            home[cell.address].append(cell)
    elided = {reading for reading in cells if not is_whole(reading.shape)}

    def slot(address: int) -> Slot:
        tenants, names = [], []
        for reading, home in homes.items():
            at, listed = [cell.at for cell in home[address]], [cell.name for cell in home[address]]
            if reading in elided:
                found = indices_at(reading.layout, address, MAX_LISTED + 1)
                at = at if found is None else found
                listed = [*listed, "?"] if found is None else [*map(reading.spell, found)]
            tenants.append(at)
            names.append(shortened(listed, counted=reading not in elided))
        return Slot(address, readers.get(address), tenants, names)

    extent = buffer.extent
    unused = extent.stop - extent.start - len(readers)
    longest_gap = MAX_SHORT_GAP if elided or unused > MAX_UNUSED else MAX_UNUSED
    slots: list[Slot | None] = []
    for before, address in pairwise([extent.start - 1, *sorted(readers), extent.stop]):
        if skipped := range(before + 1, address):
            gap = [*map(slot, skipped)] if skipped.stop - skipped.start <= longest_gap else []
            # Elements that are not drawn may live in between, and they are no gap.
            is_unread = gap and not any(names for s in gap for names in s.names)
            slots += gap if is_unread else [None]
        if address < extent.stop:
            slots.append(slot(address))
    return slots


def shortened(names: list[str], counted: bool) -> list[str]:
    """At most MAX_LISTED names. The last says that there are more, and if `counted`, how many.

    >>> shortened(list("abcde"), counted=True)
    ['a', 'b', '+3']
    """
    if len(names) <= MAX_LISTED:
        return names
    return [*names[: MAX_LISTED - 1], f"+{len(names) - MAX_LISTED + 1}" if counted else "…"]
