"""`show`, and the picture that it returns."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from ..core.errors import LayoutError
from . import page, scene, svg
from .options import gather
from .subject import Buffer


class Picture:
    """A drawing that displays itself in a notebook. `show` makes one."""

    def __init__(self, _buffers: Sequence[Buffer]) -> None:
        self._scene = scene.build(_buffers)

    def to_svg(self) -> str:
        """The picture as SVG text."""
        return svg.to_svg(self._scene)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a still ``.svg``, or an ``.html`` page whose cells are linked on hover."""
        path = Path(path)
        if path.suffix.lower() == ".svg":
            text = self.to_svg()
        elif path.suffix.lower() in (".html", ".htm"):
            text = page.document(self._html(), self._scene.alt)
        else:
            raise LayoutError(
                f"Cannot save {path.name!r}: use .svg or .html. "
                "For PNG or PDF, use plot(...).savefig(path)."
            )
        path.write_text(text, encoding="utf-8")

    def _html(self) -> str:
        return f'<div class="lv-picture">{self.to_svg()}</div>'

    def _repr_html_(self) -> str:
        return page.for_notebook(self._html())

    def __repr__(self) -> str:
        return f"<Picture: {self._scene.alt}>"


def show(
    *things: Any,
    titles: str | Sequence[str | None] | None = None,
    axis_names: str | Sequence[Any] | None = None,
    fortran: bool | Sequence[bool] = False,
    buffer: Any = None,
    path: Any = None,
) -> Picture:
    """Draw up to 12 layouts, arrays or tensors: each one's grid, above the memory that it reads.

    Layouts share one strip, and so do arrays that share memory. Long axes show only their ends.
    Every keyword but `buffer` takes one value for all, or a list with one for each.

    :param titles: The text above a grid.
    :param axis_names: As in ``"batch features"``, ``["N", "C"]`` or ``"NCHW"``.
    :param fortran: Write indices as Fortran does, from 1.
    :param buffer: For layouts, the number of slots in the buffer, or their values.
    :param path: Show a loop's walk through memory. Give its axes from the outermost, counted
        from 0, or ``True`` for the usual order of the language.
    """
    return Picture(gather(things, titles, axis_names, fortran, buffer, path))


def show_apart(things: Sequence[Any], titles: Sequence[str]) -> Picture:
    """The grids of things that each have a buffer of their own, without strips."""
    buffers = []
    for thing, title in zip(things, titles):
        [home] = gather([thing], title, None, False, None, None)
        home.has_strip, home.views[0].name = False, title.split(",")[0]
        buffers.append(home)
    return Picture(buffers)
