"""A matplotlib figure that shows itself in a notebook without pyplot."""

from io import BytesIO

import matplotlib.figure

from . import page


class Figure(matplotlib.figure.Figure):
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
