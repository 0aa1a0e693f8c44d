"""The logical grid of one view: the array as its user indexes it."""

from collections.abc import Callable, Sequence
from itertools import product
from math import prod

from ..core.layout import describe
from .shapes import (
    CELL_FONT,
    CELL_HEIGHT,
    SMALL_FONT,
    WIDTH,
    Box,
    Drawing,
    Label,
    flow,
    paragraph,
    stack,
    text_width,
)
from .subject import Cell, View

Paint = Callable[..., Box]  # (view, cell, x, y, width, tip=None)
ELISION = 16


def heading(view: View) -> list[str]:
    """The lines under a view's title."""
    lines = describe(view.tiled.layout).split(", strides ")
    lines = [lines[0], f"strides {lines[1]}"] if view.caption is None else list(view.caption)
    if view.axis_names:
        arrows = [""] * len(view.axis_names) + [" ↓", " →"]
        names = map(str.__add__, view.axis_names, arrows[-len(view.axis_names) :])
        lines.append("axes " + ", ".join(names))
    return lines


def draw_heading(view: View, title: str, width: int) -> Drawing:
    lines = [paragraph(line, width, 11, "muted") for line in heading(view)]
    return stack([paragraph(title, width, 13, "ink", bold=True), *lines])


def draw_grid(view: View, cells: list[Cell], paint: Paint) -> Drawing:
    """Panels on the leading axes, as NumPy prints them; the last two are rows and columns."""
    if not cells:
        return paragraph("(no elements)", WIDTH, CELL_FONT, "muted")
    kept = view.kept
    lows = view.lower_bounds or (0,) * len(kept)
    longest = max(len(cell.text) for cell in cells)
    numbers = max((len(str(i + lows[-1])) for i in kept[-1]), default=0) if kept else 0
    width = max(28, text_width(longest, CELL_FONT) + 10, text_width(numbers, SMALL_FONT) + 6)
    if len(kept) == 1:  # A long vector wraps.
        count = max(1, (WIDTH - ELISION) // width)
        pieces = [(kept[0][i : i + count], cells[i:]) for i in range(0, len(cells), count)]
        return stack([_panel(view, [0], at, some, width, paint) for at, some in pieces], 4)
    rows, columns = ([[0], [0]] + kept)[-2:]
    panels, previous = [], -1
    for n, lead in enumerate(product(*kept[:-2])):
        position = sum(i * prod(view.tiled.shape[axis + 1 : -2]) for axis, i in enumerate(lead))
        if position > previous + 1:
            panels.append(Drawing(ELISION, 40, labels=[Label(8, 40, "…", CELL_FONT)]))
        previous = position
        panel = _panel(view, rows, columns, cells[n * len(rows) * len(columns) :], width, paint)
        if lead:
            name = view.bracket(",".join([*map(str, view.numbers(lead)), ":", ":"]))
            panel = stack([paragraph(name, WIDTH, SMALL_FONT, "ink"), panel])
        panels.append(panel)
    if previous + 1 < prod(view.tiled.shape[:-2]):
        panels.append(Drawing(ELISION, 40, labels=[Label(8, 40, "…", CELL_FONT)]))
    return flow(panels, 12)


def _panel(
    view: View, rows: list[int], columns: list[int], cells: list[Cell], width: int, paint: Paint
) -> Drawing:
    rank = len(view.kept)
    first_row, first_column = (0, 0, *(view.lower_bounds or ()))[-2:]
    row_names = [str(i + first_row) for i in rows] if rank > 1 else []
    left = text_width(max(map(len, row_names)), SMALL_FONT) + 5 if row_names else 0
    xs, x_breaks = _positions(columns, left, width)
    ys, y_breaks = _positions(rows, 14, CELL_HEIGHT)
    panel = Drawing(xs[-1] + width, ys[-1] + CELL_HEIGHT)
    panel.boxes = [paint(view, cell, x, y, width) for (y, x), cell in zip(product(ys, xs), cells)]
    middle = CELL_HEIGHT // 2
    if rank:
        panel.labels += [
            Label(x + width / 2, 7, str(j + first_column)) for x, j in zip(xs, columns)
        ]
    panel.labels += [Label(left - 4, y + middle, i, anchor="end") for y, i in zip(ys, row_names)]
    panel.labels += [Label(x, y + middle, "…") for x in x_breaks for y in ys]
    panel.labels += [Label(x + width / 2, y - 2, "…") for y in y_breaks for x in xs]
    return panel


def _positions(indices: Sequence[int], start: int, step: int) -> tuple[list[int], list[int]]:
    """Where each index goes, and the middle of each break where some are left out."""
    positions, breaks = [], []
    for n, index in enumerate(indices):
        if n and index > indices[n - 1] + 1:
            breaks.append(start + ELISION // 2)
            start += ELISION
        positions.append(start)
        start += step
    return positions, breaks
