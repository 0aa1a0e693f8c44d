"""A matplotlib figure that shows itself in a notebook without pyplot."""

from io import BytesIO
from typing import Any

import matplotlib.figure

from . import page


class Figure(matplotlib.figure.Figure):
    def savefig(self, fname: Any, **options: Any) -> None:
        """Compressing a PNG takes most of the time, and lighter compression suits flat colours."""
        if options.get("format", str(fname).rpartition(".")[2]) == "png":
            options.setdefault("pil_kwargs", {"compress_level": 3})
        super().savefig(fname, **options)

    def _repr_png_(self) -> bytes:
        return png(self)

    def _html(self) -> str:
        return figure_html(self)


def png(figure: matplotlib.figure.Figure) -> bytes:
    data = BytesIO()
    figure.savefig(data, format="png", metadata={"Software": None})
    return data.getvalue()


def figure_html(figure: matplotlib.figure.Figure) -> str:
    return page.image(png(figure), "png", str(figure.get_label() or "A plot"))
