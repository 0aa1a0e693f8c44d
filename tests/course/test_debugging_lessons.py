"""Lesson 10's tools solve its hunts as printed, and lesson 12's einops is right."""

import re

import einops
import nbformat
import numpy as np
import pytest
import torch

import layoutviz as lv
from tests.support import ROOT


def run_lesson(name):
    """The lesson's names after all of its cells have run, and its prose."""
    cells = nbformat.read(ROOT / "notebooks" / f"{name}.ipynb", 4).cells
    scope = {"__name__": "__main__"}
    for cell in cells:
        if cell.cell_type == "code" and "lv.progress" not in cell.source:
            exec(cell.source, scope)
    return scope, "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")


@pytest.fixture(scope="module")
def lesson_12():
    return run_lesson("12_interleaving")


def test_printed_code_solves_the_hunts_when_pasted():
    scope, _ = run_lesson("10_debug_your_arrays")
    with pytest.raises(ValueError) as caught:
        exec("values.reshape(48, 64)", scope)
    [for_values] = re.findall(r"(?m)^    (values.*)", str(lv.explain(caught.value)))
    pasted = {
        "hunt-image": f"lambda got: {lv.diagnose(scope['expected'], scope['got']).code}",
        "hunt-lost-write": lv.check_handover(scope["x"], "f2py").fix,
        "hunt-error": for_values,
        "hunt-raw-file": lv.recover(scope["raw"], shape=(48, 64)).code,
    }
    for name, code in pasted.items():
        assert lv.exercise(name).check(eval(code, scope)).correct, code


@pytest.mark.parametrize("variant", range(1, 13))
def test_explain_solves_each_variant_of_its_hunt(variant):
    exercise = lv.exercise("hunt-error", variant=variant)
    x = exercise.data()
    shape = tuple(map(int, re.search(r"into shape \((\d+),(\d+)", str(exercise)).groups()))
    with pytest.raises(ValueError) as caught:
        x.reshape(shape)
    assert exercise.check(eval(lv.explain(caught.value).code)).correct


def test_each_line_of_einops_gives_the_lessons_own_array(lesson_12):
    scope, prose = lesson_12
    right = ["fixed", "right", "recording.reshape(800, 4).T", "heads", "tokens", "large"]
    lines = re.findall(r"(?m)^rearrange\(.*", prose)
    for line, name in zip(lines, right, strict=True):
        assert np.array_equal(
            eval(line, scope | {"rearrange": einops.rearrange}), eval(name, scope)
        )


def test_each_row_of_the_recap_agrees_with_einops(lesson_12):
    rows = re.findall(r"(?m)`([^`]*)` \| `([^`]* -> [^`]*)` \|$", lesson_12[1])
    sizes = {"a": 2, "b": 5, "c": 3, "f": 6, "h": 4, "t": 7, "w": 8}
    assert len(rows) == 5
    for code, pattern in rows:
        before = pattern.partition(" ->")[0]
        used = {name: sizes[name] for name in re.findall(r"\w", before)}
        numbers = np.arange(np.prod(list(used.values()))).reshape(list(used.values()))
        flat = einops.rearrange(numbers, f"{' '.join(used)} -> {before}")
        result = eval(code, sizes | {"flat": flat, "x": torch.from_numpy(flat)})
        assert np.array_equal(result, einops.rearrange(flat, pattern, **used))


@pytest.mark.parametrize("variant", [None, 1, 2, 3, 4, 5])
@pytest.mark.parametrize("name", ["interleave-sound", "interleave-rotary", "interleave-qkv"])
def test_each_solution_in_einops_is_accepted(name, variant):
    exercise = lv.exercise(name, variant=variant) if variant else lv.exercise(name)
    code, given = re.search(r"(rearrange\((\w+),[^`]*)", str(exercise.solution())).groups()
    answer = eval(code, {"rearrange": einops.rearrange, given: exercise.data()})
    assert exercise.check(answer).correct
