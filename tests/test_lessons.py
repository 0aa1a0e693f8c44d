"""The committed lessons. nbval compares their outputs; this drives what nbval cannot."""

import re

import ipywidgets
import nbformat
import pytest

from layoutviz.course import EXERCISES
from layoutviz.interactive.controls import choices, is_text
from layoutviz.interactive.explorer import Explorer
from tests.support import LESSONS

each = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)


def sources(path, kind):
    return [cell.source for cell in nbformat.read(path, 4).cells if cell.cell_type == kind]


def explorers_of(path, monkeypatch):
    """Run the whole lesson first, as Run All does, so that later cells may disturb earlier ones."""
    made, create = [], Explorer.__init__
    monkeypatch.setattr(
        Explorer, "__init__", lambda self, *a: made.append(self) or create(self, *a)
    )
    scope, first_views = {}, []
    for cell in nbformat.read(path, 4).cells:
        if cell.cell_type == "code" and "timing" not in cell.metadata.get("tags", []):
            exec(cell.source, scope)
            first_views += [explorer._panel.html for explorer in made[len(first_views) :]]
    return list(zip(made, first_views))


def descendants(widget):
    for child in getattr(widget, "children", []):
        yield child
        yield from descendants(child)


@each
def test_every_control_of_every_explorer(path, monkeypatch):
    explorers = explorers_of(path, monkeypatch)
    assert explorers
    for explorer, first in explorers:
        assert "lv-picture" in first
        for name, control in explorer.controls.items():
            start, seen = control.value, set()
            for _, value in choices(control):
                control.value = value
                assert "lv-error" not in explorer._panel.html, (name, value)
                seen.add(explorer._panel.html)
            assert len(seen) > 1, f"{name} changes nothing"
            if is_text(control):
                control.value = "(?"
                assert "lv-refusal" in explorer._panel.html
            control.value = start
            assert explorer._panel.html == first
        for widget in descendants(explorer):
            if isinstance(widget, ipywidgets.HBox):  # a control with its menu or slider
                control, companion = widget.children
                if is_text(control):
                    companion.index = 2
                    assert control.value == control.options[1]
                else:
                    companion.value = companion.max
                    assert control.value == control.max


@each
def test_it_is_saved_ready_to_read(path):
    notebook = nbformat.read(path, 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    for cell in code:
        exempt = "nbval-ignore-output" in cell.metadata.get("tags", [])
        assert exempt == bool(re.search(r"time_routes|repeat\(", cell.source))
        assert all(output.get("name") != "stderr" for output in cell.outputs)
    kinds = [kind for cell in code for output in cell.outputs for kind in output.get("data", {})]
    assert "image/png" in kinds and kinds.count("application/javascript") <= 1
    text = path.read_text("utf-8")
    assert "model_id" not in text and "<script" not in text and len(text) < 10**6


@each
def test_links_lead_to_lessons_and_headings(path):
    links = re.findall(r"\]\((\w+\.ipynb)(?:#([^)]+))?\)", "\n".join(sources(path, "markdown")))
    for name, anchor in links:
        headings = re.findall(r"(?m)^#+ (.*)", "\n".join(sources(path.with_name(name), "markdown")))
        assert anchor in ["", *(heading.replace(" ", "-") for heading in headings)]
    following = LESSONS[(LESSONS.index(path) + 1) % len(LESSONS)]
    assert following.name in [name for name, _ in links]


def test_every_exercise_is_asked_and_each_lesson_asks_three():
    asked = [set(re.findall(r'exercise\("(.*?)"\)', "".join(sources(p, "code")))) for p in LESSONS]
    assert set().union(*asked) == set(EXERCISES)
    assert all(len(names) >= 3 for names in asked[:-1])
