"""`plot`: the scene drawn by matplotlib.

A Text artist for each cell would cost most of the time. Here characters are outlines, and all
uses of one character are one marker, which matplotlib rasterises once and then stamps.
"""

import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import Any

import matplotlib.figure
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath
from matplotlib.transforms import Affine2D

from ..core.errors import LayoutError
from ..core.typed import read_choice
from . import heatmap
from .arguments import describe_things
from .cells import is_whole
from .colour import ON_EITHER, ON_PAPER
from .figure import Figure, either_theme
from .fonts import MONOSPACED, families_for
from .primitives import (
    ADVANCE,
    CELL_FONT,
    CELL_HEIGHT,
    Drawing,
    Label,
    border,
    outline,
    text_columns,
)
from .scene import Scene, lay_out, sections_of

BASELINE = 0.36  # how far below a label's middle its baseline lies, in ems
_ANCHORS = {"start": 0, "middle": 0.5, "end": 1}  # the share of a label that is left of its x


def plot(
    thing: Any,
    kind: str = "grid",
    ax: Axes | None = None,
    *,
    titles: str | Sequence[str | None] | None = None,
    axis_names: str | Sequence[Any] | None = None,
    fortran: bool | Sequence[bool] = False,
    buffer: Any = None,
    path: Any = None,
    colour: str | None = None,
    hops: bool | None = None,
) -> matplotlib.figure.Figure:
    """Draw a layout, array or tensor with matplotlib. The keywords are those of `show`.

    :param kind: ``"grid"`` is the picture of `show`, or a heatmap of addresses where that would
        leave elements out. ``"map"`` puts logical position against memory address.
    :param ax: Axes to draw on. Without them the figure is new, and unknown to pyplot: save it,
        or let a notebook display it.

    >>> figure = lv.plot(lv.Layout.column_major((20, 30)), "map")
    """
    kind = read_choice(kind, ("grid", "map"), "kind")
    if ax is not None and not isinstance(ax, Axes):
        raise LayoutError(
            f"ax is a {type(ax).__name__}. Pass one matplotlib Axes, or leave it out."
        )
    buffers = describe_things([thing], titles, axis_names, fortran, buffer, path, colour, hops)
    [section, *others] = sections_of(buffers)
    [reading, *alongside] = section.buffer.readings
    if others or alongside:
        raise LayoutError("plot draws one layout or array. For several, use show(...).save(path).")
    if kind == "grid" and (section.samples or is_whole(reading.shape)):
        if ax is None:
            return figure_of(lay_out([section]))
        _draw(ax, lay_out([section]).drawing)
    else:
        with either_theme():
            ax = ax or Figure((6.4, 4.4), dpi=100, layout="constrained").add_subplot()
            (heatmap.draw_grid if kind == "grid" else heatmap.draw_map)(ax, reading, section.buffer)
    return ax.figure.figure  # The second step leaves a subfigure for its figure.


def figure_of(scene: Scene) -> Figure:
    """A new figure of a scene's size, at 100 pixels an inch."""
    figure = Figure((scene.drawing.width / 100, scene.drawing.height / 100), dpi=100)
    figure.set_label(scene.alt)
    _draw(figure.add_axes((0, 0, 1, 1)), scene.drawing)
    return figure


def _draw(ax: Axes, drawing: Drawing) -> None:
    """Fill the axes with a drawing, in few artists, since each one costs time."""
    filled: dict[tuple[int, bool], list[tuple[int, int, str]]] = defaultdict(list)
    dashed, solid, text = [], [], _Text()
    for dx, dy, part in drawing.walk():
        if part.raster:
            pixels, palette = part.raster
            extent = dx, dx + part.width, dy + part.height, dy
            rgb = pixels if palette is None else palette[pixels]
            ax.imshow(rgb, extent=extent, interpolation="nearest", origin="upper")
        for box in part.boxes:
            if box.fill:
                filled[box.width, box.is_rounded].append((dx + box.x, dy + box.y, box.fill))
            else:
                dashed.append(outline(box._replace(x=dx + box.x, y=dy + box.y), 1))
            middle = box.x + box.width / 2, box.y + CELL_HEIGHT / 2
            text.add(Label(*middle, box.text, CELL_FONT, box.ink), dx, dy)
        for label in part.labels:
            text.add(label, dx, dy)
        for line in part.lines:
            solid.append(line._replace(points=[(x + dx, y + dy) for x, y in line.points]))
    for form, boxes in filled.items():
        xs, ys, fills = zip(*boxes)
        polygons = np.column_stack([xs, ys])[:, None] + border(*form)
        # Every fill is #rrggbb. matplotlib would take far longer, parsing them one by one.
        channels = np.frombuffer(bytes.fromhex("".join(fills).replace("#", "")), np.uint8)
        colours = channels.reshape(-1, 3) / 255
        ax.add_collection(PolyCollection(polygons, facecolors=colours, linewidths=0), autolim=False)
    for lines, style in ((dashed, "--"), (solid, "-")):
        if not lines:
            continue
        strokes = LineCollection(
            [line.points for line in lines],
            colors=[ON_EITHER.get(line.tone, line.tone) for line in lines],
            linewidths=[0.7 * line.weight for line in lines],
            linestyles=style,
        )
        ax.add_collection(strokes, autolim=False)
    ax.add_artist(text)
    ax.set(xlim=(0, drawing.width), ylim=(drawing.height, 0), aspect="equal")
    ax.set_axis_off()


class _Text(Artist):
    """All the text of a scene, which scales with it."""

    zorder = 3

    def __init__(self) -> None:
        super().__init__()
        self.places: dict[tuple[str, Any], list[tuple[float, float]]] = defaultdict(list)

    def add(self, label: Label, dx: int, dy: int) -> None:
        """Take in a label whose drawing lies at (dx, dy)."""
        x, y, text, size, tone, anchor, bold = label
        step, style = size * ADVANCE, (size, bold, tone)
        x += dx - _ANCHORS[anchor] * step * text_columns(text)
        y += dy + size * BASELINE
        # Other scripts may join their letters or run leftwards, so such a label stays whole.
        for piece in text if text.isascii() else [text]:
            self.places[piece, style].append((x, y))
            x += step

    def _stamps(self, tones: dict[str, str]) -> Iterator[tuple[Path, Path, Any]]:
        """Each distinct piece of text: its outlines, the places where it stands, and its colour."""
        for (piece, (size, bold, tone)), places in self.places.items():
            if not piece.isspace():
                yield _outlines(piece, size, bold), Path(places), to_rgba(tones.get(tone, tone))

    def draw(self, renderer: RendererBase) -> None:
        to_pixels = self.get_transform()
        (left, _), (right, _) = to_pixels.transform([(0, 0), (1, 0)])
        scale = Affine2D().scale(right - left)
        context = renderer.new_gc()
        # With no paper the text must read on any theme: in middle tones, with a heavier stroke.
        on_paper = to_rgba(self.figure.get_facecolor())[3] > 0
        context.set_linewidth(0 if on_paper else 0.2)
        context.set_snap(False)
        for glyph, places, colour in self._stamps(ON_PAPER if on_paper else ON_EITHER):
            context.set_foreground(colour, isRGBA=True)
            renderer.draw_markers(context, glyph, scale, places, to_pixels, colour)
        context.restore()


@lru_cache(maxsize=2048)
def _outlines(text: str, size: int, bold: bool) -> Path:
    """The outlines of a text, from the left end of its baseline."""
    families = families_for(text, MONOSPACED)
    font = FontProperties(family=families, weight="bold" if bold else "normal")
    with warnings.catch_warnings(action="ignore"):  # matplotlib would warn again, for each glyph.
        return TextPath((0, 0), text.replace("$", r"\$"), size, font)
