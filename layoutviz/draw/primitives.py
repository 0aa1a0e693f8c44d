"""What every scene is made of, in pixels, with y downwards."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

ADVANCE = 0.602  # the width of a monospaced character, in ems
CELL_FONT, SMALL_FONT = 12, 10
CELL_HEIGHT = 26

Point = tuple[float, float]


class Box(NamedTuple):
    """A cell of a grid or a slot of a strip. Boxes with one `key` light up together."""

    x: int
    y: int
    width: int
    fill: str | None  # None leaves it open, with a dashed outline in `ink`
    ink: str  # a colour, or the name of a tone
    text: str
    key: str
    tip: str


class Label(NamedTuple):
    """One line of text, centred on `y`."""

    x: float
    y: float
    text: str
    size: int = SMALL_FONT
    tone: str = "muted"
    anchor: str = "middle"
    bold: bool = False


class Line(NamedTuple):
    points: Sequence[Point]
    tone: str = "muted"
    weight: float = 1


class Raster(NamedTuple):
    """An image that fills its drawing: RGB bytes, or indices into a palette of them."""

    pixels: np.ndarray
    palette: np.ndarray | None = None


@dataclass
class Drawing:
    """Primitives, and smaller drawings placed among them."""

    width: int = 0
    height: int = 0
    boxes: list[Box] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)
    raster: Raster | None = None
    parts: list[tuple[int, int, Drawing]] = field(default_factory=list)

    def place(self, part: Drawing, x: int, y: int) -> None:
        self.parts.append((x, y, part))
        self.width = max(self.width, x + part.width)
        self.height = max(self.height, y + part.height)

    def walk(self, x: int = 0, y: int = 0) -> Iterator[tuple[int, int, Drawing]]:
        """This drawing and all inside it, each with its position on the page."""
        yield x, y, self
        for dx, dy, part in self.parts:
            yield from part.walk(x + dx, y + dy)


def printable(text: str) -> str:
    """Text without the control characters that XML cannot hold."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def text_width(characters: int, size: int) -> int:
    return int(characters * size * ADVANCE + 1)


def paragraph(text: str, width: int, size: int, tone: str, bold: bool = False) -> Drawing:
    """Text wrapped to a width."""
    drawing = Drawing()
    for line in textwrap.wrap(printable(text), int(width / (size * ADVANCE))):
        drawing.labels.append(Label(0, drawing.height + 8, line, size, tone, "start", bold))
        drawing.width = max(drawing.width, text_width(len(line), size))
        drawing.height += size + 4
    return drawing


def stack(parts: Sequence[Drawing], gap: int = 0) -> Drawing:
    """One below the other."""
    whole = Drawing()
    for part in parts:
        if part.height:
            whole.place(part, 0, whole.height + gap if whole.parts else 0)
    return whole


def flow(parts: Sequence[Drawing], gap: int, width: int) -> Drawing:
    """Side by side, wrapping like words."""
    whole, x, y = Drawing(), 0, 0
    for part in parts:
        if x and x + part.width > width:
            x, y = 0, whole.height + gap // 2
        whole.place(part, x, y)
        x += part.width + gap
    return whole


def outline(box: Box, inset: float) -> Line:
    """A second border inside a box."""
    left, right = box.x + inset, box.x + box.width - inset
    top, bottom = box.y + inset, box.y + CELL_HEIGHT - inset
    return Line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], box.ink)


def hatching(box: Box) -> list[Line]:
    """Stripes across two corners of a box, clear of its text."""
    left, right, top, bottom = box.x + 1, box.x + box.width - 1, box.y + 1, box.y + CELL_HEIGHT - 1
    return [
        Line(points)
        for d in (4, 8, 12)
        for points in (
            [(left, top + d), (left + d, top)],
            [(right - d, bottom), (right, bottom - d)],
        )
    ]


def arc(start: float, end: float, y: float, rise: float, lands: bool = True) -> Line:
    """An arrow that leaves the level `y`, runs `rise` above it, and comes back down."""
    bend = (end - start) / 2 if abs(end - start) < 24 else 12 * np.sign(end - start)
    corner = [(0, 0), (0.03, 0.4), (0.13, 0.68), (0.32, 0.88), (0.62, 0.98), (1, 1)]
    points = [(start + bend * dx, y - rise * dy) for dx, dy in corner]
    if not lands:
        return Line([*points, (end, y - rise)], "accent", 1.3)
    points += [(end - bend * dx, y - rise * dy) for dx, dy in reversed(corner)]
    barb = y - 4 * np.sign(rise)
    return Line([*points, (end - 3, barb), (end, y), (end + 3, barb)], "accent", 1.3)
