"""Lay out a whole picture: grids, strips and notes. Both back ends draw the result."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from math import prod
from typing import NamedTuple

from ..core.errors import LayoutError
from ..core.layout import span_of
from .colour import colour
from .grid import Paint, draw_grid, draw_heading, heading
from .shapes import WIDTH, Box, Drawing, flow, paragraph, stack
from .strip import Strip
from .subject import Buffer, Cell, View

MARGIN = 12
MAX_COUNTED = 4096  # Notes count shared and stray reads exactly up to this many elements.
LEGEND = {
    "gap": "Dashed: a slot that no index reads.",
    "padding": "Striped: padding.",
    "shared": "Double border: a slot shared by several indices.",
}


class Scene(NamedTuple):
    drawing: Drawing
    alt: str  # the picture in words


def build(buffers: Sequence[Buffer]) -> Scene:
    """One section for each buffer, side by side where they fit, and then the conventions."""
    views = [view for buffer in buffers for view in buffer.views]
    for n, view in enumerate(views):
        view.name = view.name or (chr(ord("A") + n) if len(views) > 1 else "a")
    kinds: set[str] = set()
    sections = [_section(buffer, n, kinds) for n, buffer in enumerate(buffers)]
    body = flow(sections, 36) if all(b.has_grids for b in buffers) else stack(sections, 12)
    legend = [text for kind, text in LEGEND.items() if kind in kinds] + [_conventions(views)]
    footer = paragraph(" ".join(legend), min(WIDTH, max(body.width, 420)), 10, "muted")
    page = Drawing()
    page.place(stack([body, footer], 10), MARGIN, MARGIN)
    page.width, page.height = page.width + MARGIN, page.height + MARGIN
    words = [
        ", ".join(filter(None, [view.title, *heading(view)]))
        + "."
        + "".join(f" {note}" for note in _notes(view, buffer))
        for buffer in buffers
        for view in buffer.views
    ]
    return Scene(page, " ".join(words))


def _section(buffer: Buffer, number: int, kinds: set[str]) -> Drawing:
    paint = _painter(buffer, number)
    cells = [view.cells(buffer) for view in buffer.views]
    parts = []
    if buffer.has_grids:
        grids = [draw_grid(view, drawn, paint) for view, drawn in zip(buffer.views, cells)]
        # Headings share the page's width, and one height, so that the grids line up.
        share = WIDTH // min(len(grids) if buffer.has_strip else 2, 3) - 28
        heads = [
            draw_heading(view, _title(view), max(grid.width, share))
            for view, grid in zip(buffer.views, grids)
        ]
        tallest = max(head.height for head in heads)
        for head in heads:
            head.height = tallest
        parts.append(flow([stack(pair, 3) for pair in zip(heads, grids)], 28))
    if buffer.has_strip and buffer.extent:
        strip = Strip(buffer, cells, paint)
        parts.append(stack([paragraph(buffer.title, WIDTH, 11, "ink", True), strip.draw()], 2))
        kinds |= strip.kinds
    several = len(buffer.views) > 1
    for view in buffer.views if buffer.has_strip else []:
        for note in _notes(view, buffer):
            parts.append(paragraph(f"{view.name}: " * several + note, WIDTH, 11, "alert"))
    return stack(parts, 10)


def _title(view: View) -> str:
    return f"{view.name}: {view.title}".removesuffix(": ") if view.name.isupper() else view.title


def _painter(buffer: Buffer, number: int) -> Paint:
    """A cell and its slot look alike, so each look is worked out once."""

    @cache
    def look(identity: int, is_moved: bool) -> tuple[str, str, str]:
        return *colour(identity, buffer.scale), f"{'o' if is_moved else number}:{identity}"

    def paint(view: View, cell: Cell, x: int, y: int, width: int, tip: str = "") -> Box:
        at, _, address, text, own_tip = cell
        if not buffer.holds(address):
            tip = f"{tip or own_tip}, outside the buffer"
            return Box(x, y, width, None, "alert", f"{text}!", f"{number}:{address}", tip)
        fill, ink, key = look(view.origin(at), True) if view.origin else look(address, False)
        return Box(x, y, width, fill, ink, text, key, tip or own_tip)

    return paint


def _notes(view: View, buffer: Buffer) -> list[str]:
    """What is dangerous about a view."""
    layout, size = view.tiled.layout, prod(view.tiled.shape)
    notes = []
    if view.tiled.is_blocked or not size:
        return []
    with suppress(LayoutError):  # An overlap too hard to settle gets no note.
        if layout.overlaps():
            slots = len(set(layout.offsets().ravel())) if size <= MAX_COUNTED else "fewer"
            notes.append(f"{size} elements share {slots} slot{'s' * (slots != 1)}.")
    span = span_of(layout)
    if not (buffer.holds(span[0]) and buffer.holds(span[-1])):
        stray = "Some"
        if size <= MAX_COUNTED:
            stray = str(sum(not buffer.holds(at) for at in layout.offsets().ravel()))
        notes.append(f"{stray} of {size} reads fall outside the buffer (marked !).")
    return notes


def _conventions(views: Sequence[View]) -> str:
    styles = {
        "[i] counts from 0, as in Python" if view.lower_bounds is None
        else "(i) counts from 1, as in Fortran" if set(view.lower_bounds) <= {1}
        else "(i) counts from the declared lower bounds"
        for view in views
    }  # fmt: skip
    only_values = all(view.caption and view.array is not None for view in views)
    units = "Addresses and strides count elements, from 0. " * (not only_values) + "Index "
    elided = " Long axes show only their ends." * (not all(view.is_whole for view in views))
    return units + "; ".join(sorted(styles, reverse=True)) + "." + elided
