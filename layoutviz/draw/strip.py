"""The memory strip: every slot in address order, and under it the indices that live there."""

from __future__ import annotations

from collections import defaultdict
from itertools import groupby, pairwise
from typing import NamedTuple

from ..core.reading import Ints
from ..core.strides import packed
from .grid import Paint
from .shapes import (
    CELL_FONT,
    CELL_HEIGHT,
    SMALL_FONT,
    WIDTH,
    Box,
    Drawing,
    Label,
    Line,
    hatching,
    outline,
    stack,
    text_width,
)
from .subject import Buffer, Cell, View

MAX_UNUSED = 160  # With more unread slots than this, long runs of them are left out.
MAX_LISTED = 3  # indices listed under one slot
ROW = 12


class Slot(NamedTuple):
    address: int
    reader: tuple[View, Cell] | None  # a drawn cell that lives here
    tenants: list[list[Ints] | None]  # for each view, the indices that live here; None if unknown
    names: list[list[str]]  # the same, as they are listed


class Strip:
    """The strip of one buffer. `kinds` names the marks that it used, for the legend."""

    def __init__(self, buffer: Buffer, cells: list[list[Cell]], paint: Paint) -> None:
        self.buffer, self.paint = buffer, paint
        self.has_values = buffer.has_values
        self.kinds: set[str] = set()
        self.slots = _slots(buffer, cells)
        slots = [slot for slot in self.slots if slot]
        big = [len(self._text(slot)) for slot in slots]
        small = [len(name) for slot in slots for names in slot.names for name in names]
        small += [len(str(slot.address)) for slot in slots[-1:]] + [4 * bool(buffer.marks)]
        self.width = max(
            28,
            text_width(max(big, default=0), CELL_FONT) + 10,
            text_width(max(small), SMALL_FONT) + 10,
        )
        self.left = 52

    def draw(self) -> Drawing:
        """The strip wraps like text, in whole bands where they fit."""
        most = max(1, (WIDTH - self.left) // self.width)
        unit = self.buffer.band if 0 < self.buffer.band <= most else 1
        lines = -(-len(self.slots) // (most - most % unit)) or 1
        count = -(-len(self.slots) // (lines * unit)) * unit or 1
        starts = range(0, len(self.slots), count)
        return stack([self._line(self.slots[start : start + count]) for start in starts], 8)

    def _line(self, slots: list[Slot | None]) -> Drawing:
        line = Drawing(self.left + len(slots) * self.width)
        placed = [(self.left + n * self.width, slot) for n, slot in enumerate(slots) if slot]
        if self.buffer.band:
            self._bands(line, placed)
        if self.has_values:
            self._row(line, "address", [(x, [str(slot.address)]) for x, slot in placed])
        self._boxes(line, slots)
        for n, view in enumerate(self.buffer.views):
            name = view.name if len(self.buffer.views) > 1 else ""
            names = [(x, slot.names[n]) for x, slot in placed]
            self._row(line, name + view.bracket("…") if name else "index", names, "ink")
            if view.loop_order is not None:
                self._path(line, view, [(x, slot.tenants[n] or []) for x, slot in placed])
        if self.buffer.marks:
            self._marks(line, placed)
        return line

    def _row(
        self, line: Drawing, name: str, entries: list[tuple[int, list[str]]], tone: str = "muted"
    ) -> None:
        y, half = line.height + ROW // 2 + 1, self.width / 2
        line.labels.append(Label(self.left - 6, y, name, anchor="end"))
        line.labels += [
            Label(x + half, y + ROW * k, text, SMALL_FONT, tone)
            for x, texts in entries
            for k, text in enumerate(texts)
        ]
        line.height += ROW * max([1] + [len(texts) for _, texts in entries]) + 1

    def _text(self, slot: Slot) -> str:
        if slot.reader:
            return slot.reader[1].text
        return self.buffer.value_at(slot.address) or ("" if self.has_values else str(slot.address))

    def _boxes(self, line: Drawing, slots: list[Slot | None]) -> None:
        y = line.height
        name = "value" if self.has_values else "address"
        line.labels.append(Label(self.left - 6, y + CELL_HEIGHT // 2, name, anchor="end"))
        for n, slot in enumerate(slots):
            x = self.left + n * self.width
            if slot is None:
                line.labels.append(Label(x + self.width / 2, y + CELL_HEIGHT // 2, "…", CELL_FONT))
            elif slot.reader:
                box = self.paint(*slot.reader, x, y, self.width, f"slot {slot.address}")
                line.boxes.append(box)
                if max(map(len, slot.names)) > 1:
                    self.kinds.add("shared")
                    line.lines.append(outline(box, 3.5))
            else:
                kind = "padding" if self.buffer.views[0].tiled.is_blocked else "gap"
                tip = f"slot {slot.address}: {kind}, which no index reads"
                box = Box(x, y, self.width, None, "muted", self._text(slot), "", tip)
                self.kinds.add(kind)
                line.boxes.append(box)
                line.lines += hatching(box) if kind == "padding" else []
        line.height += CELL_HEIGHT + 1

    def _bands(self, line: Drawing, placed: list[tuple[int, Slot]]) -> None:
        for band, group in groupby(placed, lambda entry: entry[1].address // self.buffer.band):
            xs = [x for x, _ in group]
            left, right = xs[0] + 2, xs[-1] + self.width - 2
            line.lines.append(Line([(left, 18), (left, 14), (right, 14), (right, 18)], "accent"))
            name = self.buffer.band_name(band)
            fits = text_width(len(name), SMALL_FONT) <= right - left
            line.labels.append(Label((left + right) / 2, 7, name if fits else "", tone="accent"))
        line.height += 19

    def _path(self, line: Drawing, view: View, tenants: list[tuple[int, list[Ints]]]) -> None:
        """Number the visits, and join each to the next with an arrow."""
        weights = packed(view.tiled.shape, reversed(view.loop_order or ()))
        visits = []
        for x, indices in tenants:
            steps = sorted(sum(map(int.__mul__, index, weights)) + 1 for index in indices)
            visits.append(
                (x, [s for s in steps if view.steps_taken is None or s <= view.steps_taken])
            )
        self._row(line, "step", [(x, _listed([*map(str, s)], True)) for x, s in visits], "accent")
        where = {step: x + self.width / 2 for x, steps in visits for step in steps}
        for step, start in where.items():
            if where.get(step + 1, start) != start:
                line.lines.append(_arrow(start, where[step + 1], line.height))
        line.height += 22

    def _marks(self, line: Drawing, placed: list[tuple[int, Slot]]) -> None:
        y = line.height + ROW // 2
        line.labels.append(Label(self.left - 6, y, "cache", anchor="end"))
        for x, slot in placed:
            if mark := self.buffer.marks.get(slot.address):
                text, tone = ("MISS", "alert") if mark == "miss" else (mark, "muted")
                line.labels.append(
                    Label(x + self.width / 2, y, text, tone=tone, bold=mark == "miss")
                )
        line.height += ROW + 2


def _arrow(start: float, end: float, y: int) -> Line:
    sign = 1 if end > start else -1
    start, end = start + 3 * sign, end - 3 * sign
    depth = min(20, 4 + abs(end - start) / 14 + 4 * (sign < 0))
    curve = [(start + (end - start) * t / 10, y + depth * t * (10 - t) / 25) for t in range(11)]
    return Line([*curve, (end - 6 * sign, y - 1), (end, y), (end - 3 * sign, y + 5)], "accent")


def _listed(names: list[str], counted: bool) -> list[str]:
    if len(names) <= MAX_LISTED:
        return names
    return [*names[: MAX_LISTED - 1], f"+{len(names) - MAX_LISTED + 1}" if counted else "…"]


def _slots(buffer: Buffer, cells: list[list[Cell]]) -> list[Slot | None]:
    """The slots to draw, with None where some are left out."""
    readers: dict[int, tuple[View, Cell]] = {}
    homes: list[dict[int, list[Cell]]] = [defaultdict(list) for _ in buffer.views]
    for view, drawn, home in zip(buffer.views, cells, homes):
        for cell in drawn:
            readers.setdefault(cell.address, (view, cell))
            home[cell.address].append(cell)
    whole = [view.is_whole for view in buffer.views]
    sources = list(zip(buffer.views, homes, whole))

    def slot(address: int) -> Slot:
        tenants: list[list[Ints] | None] = []
        names = []
        for view, home, is_whole in sources:
            here = home[address]
            found = (
                [cell.at for cell in here]
                if is_whole
                else view.tiled.indices_at(address, MAX_LISTED + 1)
            )
            if is_whole or found is None:
                listed = [cell.name for cell in here] + ["?"] * (found is None)
            else:
                listed = [",".join(map(str, view.numbers(index))) for index in found]
            tenants.append(found)
            names.append(listed if len(listed) <= MAX_LISTED else _listed(listed, is_whole))
        return Slot(address, readers.get(address), tenants, names)

    extent = buffer.extent
    unused = extent.stop - extent.start - len(readers)
    longest_gap = MAX_UNUSED if all(whole) and unused <= MAX_UNUSED else 2
    slots: list[Slot | None] = []
    for before, address in pairwise([extent.start - 1, *sorted(readers), extent.stop]):
        if skipped := range(before + 1, address):
            gap = [*map(slot, skipped)] if skipped.stop - skipped.start <= longest_gap else []
            # Elements that are not drawn may live in between, and they are no gap.
            is_unread = gap and all(indices == [] for s in gap for indices in s.tenants)
            slots += gap if is_unread else [None]
        if address < extent.stop:
            slots.append(slot(address))
    return slots
