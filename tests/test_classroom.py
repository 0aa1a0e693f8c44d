"""Slides and hand-outs, derived from the committed lessons. tests/browser looks at them."""

import re
from html import unescape

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook

import layoutviz as lv
from docs.classroom import has_deck, write
from docs.classroom.lesson import Answer, Exercise, Paragraph, blocks_of
from docs.classroom.slides import slides_of
from tests.support import LESSONS

each = pytest.mark.parametrize(
    "path", [path for path in LESSONS if has_deck(path.stem)], ids=lambda path: path.stem
)


def words(html):
    return " ".join(unescape(re.sub("<[^>]+>", "", html.replace("</p>", " "))).split())


@each
def test_every_answer_waits_on_the_slide_of_its_question_and_shows_nowhere_else(path):
    notebook = nbformat.read(path, 4)
    blocks = blocks_of(notebook)
    slides = slides_of(path.stem, blocks)
    source = "".join(cell.source for cell in notebook.cells)
    predictions = [slide for slide in slides if slide.label == "Predict"]
    assert len(predictions) == source.count("**Predict.**")
    assert [slide.reveal for slide in predictions] == [
        block.html for block in blocks if isinstance(block, Answer)
    ]
    exercises = [slide for slide in slides if slide.label == "Your turn"]
    assert len(exercises) == source.count(".check(...)") > 0
    assert all(slide.text and slide.reveal for slide in predictions + exercises)
    assert not any("<details" in slide.text + slide.figure for slide in slides)


@each
def test_every_paragraph_up_to_the_recap_is_on_a_slide_or_in_its_notes(path):
    blocks = blocks_of(nbformat.read(path, 4))
    slides = slides_of(path.stem, blocks)
    said = words(" ".join(slide.text + " ".join(slide.notes) for slide in slides))
    last = max(n for n, block in enumerate(blocks) if isinstance(block, Exercise))
    for block in blocks[:last]:
        if isinstance(block, Paragraph):
            assert words(block.html).removeprefix("Predict. ") in said
    assert slides[-1].title == "Recap" and "Shift+Enter" not in said


def test_an_exercise_without_a_picture_lists_the_arrays_that_it_speaks_of():
    [path] = [path for path in LESSONS if path.stem.startswith("10_")]
    first = next(b for b in blocks_of(nbformat.read(path, 4)) if isinstance(b, Exercise))
    expected, _ = lv.exercise("hunt-image").data()
    assert f"expected: {expected.dtype}, shape {expected.shape}" in first.given


def test_a_teachers_own_notebook_needs_none_of_the_conventions(tmp_path):
    text = "No heading. `<b>`\n\n<details><summary>Why</summary>\n\nSo.\n\n</details>"
    cells = [new_markdown_cell(text), new_markdown_cell("## A < B\n\n```nonesuch\n<i>\n```")]
    write([("mine", new_notebook(cells=cells)), ("empty", new_notebook())], tmp_path)
    deck = (tmp_path / "slides/mine.html").read_text("utf-8")
    assert '<div class="reveal"><p>So.</p>' in deck and "<h2>A &lt; B</h2>" in deck
    assert "<b>" not in deck and "<i>" not in deck
    assert 'href="../handouts/mine.html"' in (tmp_path / "slides/index.html").read_text("utf-8")
