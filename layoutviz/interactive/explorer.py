"""`explore`: controls above a picture that follows them."""

import os
from collections.abc import Callable
from html import escape
from typing import Any

import anywidget
import ipywidgets as widgets
import traitlets

from ..draw import page
from . import static
from .content import render
from .controls import arranged, choices, make_controls


class _View(anywidget.AnyWidget):
    _esm = f"{page.source('draw', 'hover.js')}\n{page.source('interactive', 'view.js')}"
    html = traitlets.Unicode().tag(sync=True)

    def __repr__(self) -> str:
        return "<the view of an explorer>"


class Explorer(widgets.VBox):
    """A widget. `controls` maps each parameter's name to its ipywidgets control."""

    def __init__(self, function: Callable[..., Any], given: dict[str, Any]) -> None:
        made = make_controls(function, given)
        fixed = {k: c.value for k, c in made.items() if isinstance(c, widgets.fixed)}
        self.controls = {name: control for name, control in made.items() if name not in fixed}
        self._render = lambda values: render(function, {**fixed, **values})
        self._view = _View()
        self._update()
        rows = [arranged(name, control) for name, control in self.controls.items()]
        super().__init__([widgets.Box(rows, layout={"flex_flow": "row wrap"}), self._view])
        self.add_class("lv-explorer")
        for control in self.controls.values():
            control.observe(self._update, "value")

    def _update(self, _change: Any = None) -> None:
        self._view.html = self._render({name: c.value for name, c in self.controls.items()})

    def _settings(self) -> str:
        return ", ".join(
            f"{name} = {next(label for label, v in choices(c) if v is c.value or v == c.value)}"
            for name, c in self.controls.items()
        )

    def _repr_mimebundle_(self, **options: Any) -> dict[str, Any]:
        """The widget, and HTML for wherever no kernel runs."""
        if os.environ.get("LAYOUTVIZ_STATIC"):  # set by the docs build
            html = static.precomputed(self.controls, self._render, self._view.html)
        else:
            note = f"A still picture, for {escape(self._settings())}. Run the cell to get controls."
            html = page.for_notebook(f"<p><em>{note}</em></p>{self._view.html}")
        return {**super()._repr_mimebundle_(**options), "text/plain": repr(self), "text/html": html}

    def __repr__(self) -> str:
        return f"<Explorer: {self._settings()}>"


def explore(function: Callable[..., Any], /, **controls: Any) -> Explorer:
    """Call `function` whenever a control moves, and show what it prints and returns.

    Controls are abbreviated as for ``interact``: ``(low, high)`` is a slider, a list is a menu,
    a bool is a checkbox, text is a text box, and a widget is used as it is. Each starts at the
    function's default. The function may return a picture, a report, a layout, an array, a
    figure, text, or a tuple of these. If it raises, the reason is shown in place.
    """
    return Explorer(function, controls)
