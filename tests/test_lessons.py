"""The committed lessons. nbval compares their outputs; this drives what nbval cannot."""

import re
import symtable
from collections import Counter

import ipywidgets
import nbformat
import pytest

from layoutviz.course import exercises
from layoutviz.interactive.controls import choices, is_text
from layoutviz.interactive.explorer import Explorer
from tests.support import LESSONS

each = pytest.mark.parametrize("path", LESSONS, ids=lambda path: path.stem)
numbered = pytest.mark.parametrize("path", LESSONS[:-2], ids=lambda path: path.stem)
COURSE = [*LESSONS[:-2], *reversed(LESSONS[-2:])]  # The puzzles come before the playground.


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
    assert explorers or path.stem == "puzzles"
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
                assert re.search("lv-refusal|I make no guess", explorer._panel.html)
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
        prose = "\n".join(sources(path.with_name(name), "markdown"))
        sections = dict(re.findall(r"(?m)^#+ (.*)\n+(.*)", prose))
        if anchor and anchor != "The-course":
            assert "Run All Above" in sections[anchor.replace("-", " ")]
    following = (COURSE + COURSE[:1])[COURSE.index(path) + 1]
    assert following.name in [name for name, _ in links]


@pytest.mark.parametrize("path", COURSE[:-1], ids=lambda path: path.stem)
def test_it_asks_its_exercises_in_order(path):
    asked = re.findall(r'exercise\(\s*"(.*?)"', "".join(sources(path, "code")))
    expected = [name for name in exercises.LESSONS[path.stem] if name not in exercises.RETIRED]
    assert list(dict.fromkeys(asked)) == expected and len(expected) >= 3


@numbered
def test_it_opens_on_real_data(path):
    set_up, *rest = [cell for cell in nbformat.read(path, 4).cells if cell.cell_type == "code"]
    assert "get_sample_data" in set_up.source and set_up.metadata.jupyter.source_hidden
    kinds = [set(output.get("data", ())) for cell in rest[:2] for output in cell.outputs]
    assert {"image/png", "text/plain"} in kinds  # Only a picture with an image has no SVG.


@numbered
def test_no_name_is_bound_again_further_down(path):
    bound = Counter()
    for source in sources(path, "code"):
        table = symtable.symtable(source, path.name, "exec")
        bound.update(s.get_name() for s in table.get_symbols() if s.is_assigned())
    assert [name for name, cells in bound.items() if cells > 1 and name != "error"] == []


@numbered
def test_each_prediction_has_a_folded_answer(path):
    prose = "\n".join(sources(path, "markdown"))
    asked = prose.split("**Predict.**")[1:]
    assert asked and all("<summary>Answer</summary>" in part.split("\n## ")[0] for part in asked)
