"""Lesson 13: its test fails on each mistake, its Fortran runs, and its exercises are true."""

import json
import linecache
import re
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import einops
import nbformat
import numpy as np
import pytest
import torch

import layoutviz as lv
from tests.support import ROOT, records

pytestmark = pytest.mark.filterwarnings("ignore:`torch.jit.*` is deprecated")

CELLS = nbformat.read(ROOT / "notebooks" / "13_coupling_a_model.ipynb", 4).cells
PROSE = "\n".join(cell.source for cell in CELLS if cell.cell_type == "markdown")
FORTRAN = "".join(re.findall(r"(?s)```fortran\n((?:module|program) .*?)```", PROSE))

# For each function of the lesson that plays FTorch's part, the edit that makes the Fortran do that.
EDITS = {
    "run_in_python": ("", ""),
    "run_with_constant_ncol": ("columns = ncol", "columns = 4"),
    "run_with_t_reread": (", t, torch_kCPU", ", t, [2,1], torch_kCPU"),
    "run_with_dtdt_reread": (", dtdt, torch_kCPU", ", dtdt, [2,1], torch_kCPU"),
}
COLUMNS = [8000, 17, 4242, 600, 2999]


@pytest.fixture(scope="module")
def lesson():
    """The names that the lesson has defined, once its test is complete."""
    scope = {"__name__": "__main__"}
    for cell in CELLS:
        if cell.cell_type == "code" and "run_in_fortran" not in scope:
            name, lines = f"<lesson 13, {cell.id}>", cell.source.splitlines(keepends=True)
            linecache.cache[name] = (len(cell.source), None, lines, name)  # TorchScript reads it.
            exec(compile(cell.source, name, "exec"), scope)
    return SimpleNamespace(**scope, scope=scope)


def result_of(lesson, run):
    with TemporaryDirectory() as folder:
        lesson.export(lesson.wrapper, folder)
        return run(folder, *lesson.sample(COLUMNS), len(COLUMNS))


@pytest.fixture
def build_driver(lesson, run_with_ftorch, tmp_path, monkeypatch):
    """A function that compiles Fortran, and makes it the lesson's `driver`."""

    def build(source):
        with pytest.raises(AssertionError, match="Cannot open file 'state.bin'"):
            run_with_ftorch(source, "-O2", "-std=f2018")  # It compiles, and has no input yet.
        monkeypatch.setitem(lesson.scope, "driver", tmp_path / "a.out")

    return build


def test_the_lessons_test_fails_on_each_mistake_and_for_that_reason(lesson):
    lesson.check_coupling(lesson.wrapper, lesson.run_in_python)
    assert len(lesson.mistakes) == 7
    for mistake, coupling in lesson.mistakes.items():
        kind, text = (RuntimeError, "same dtype") if "cast" in mistake else (AssertionError, None)
        with pytest.raises(kind, match=text):
            lesson.check_coupling(*coupling)


@pytest.mark.filterwarnings("ignore::torch.jit.TracerWarning")
def test_the_lessons_test_fails_on_a_traced_wrapper(lesson, monkeypatch):
    def export_by_tracing(wrapper, folder):
        example = [*map(torch.from_numpy, lesson.sample(COLUMNS[:4])), torch.tensor([4])]
        torch.jit.trace(wrapper, example).save(f"{folder}/coupled.pt")

    monkeypatch.setitem(lesson.scope, "export", export_by_tracing)
    with pytest.raises(AssertionError):
        lesson.check_coupling(lesson.wrapper, lesson.run_in_python)


@pytest.mark.ftorch
@pytest.mark.parametrize(
    "right, wrong, error",
    [
        *((*edit, AssertionError) for edit in EDITS.values() if any(edit)),
        (", q, torch_kCPU", ", q, [3,2,1], torch_kCPU", AssertionError),
        ("columns = ncol", "columns = ncol - 1", AssertionError),
        ("(inputs(2), q,", "(inputs(2), t,", RuntimeError),
    ],
)
def test_the_lessons_test_fails_on_a_mistake_in_real_fortran(
    lesson, build_driver, right, wrong, error
):
    build_driver(FORTRAN.replace(right, wrong))
    with pytest.raises(error):
        lesson.check_coupling(lesson.wrapper, lesson.run_in_fortran)


@pytest.mark.ftorch
def test_the_lessons_fortran_passes_on_real_ftorch(lesson, build_driver):
    build_driver(FORTRAN)
    lesson.check_coupling(lesson.wrapper, lesson.run_in_fortran)


@pytest.mark.ftorch
def test_the_lessons_stand_ins_do_what_real_ftorch_does(lesson, build_driver, request):
    lines = []
    for name, edit in EDITS.items():
        source = FORTRAN.replace(*edit)
        build_driver(source)
        dtdt = result_of(lesson, lesson.run_in_fortran)
        np.testing.assert_allclose(result_of(lesson, lesson.scope[name]), dtdt, atol=1e-5)
        lines.append(json.dumps({"fortran": source, "dtdt": dtdt.round(6).tolist()}) + "\n")
    if request.config.getoption("--record-ftorch"):
        (ROOT / "tests" / "recorded" / "ftorch_coupling.jsonl").write_text("".join(lines))


def test_the_lessons_fortran_and_its_stand_ins_agree_with_the_recorded_runs(lesson):
    for (name, edit), record in zip(EDITS.items(), records("ftorch_coupling"), strict=True):
        assert FORTRAN.replace(*edit) == record["fortran"], "Run it again, with --record-ftorch."
        np.testing.assert_allclose(result_of(lesson, lesson.scope[name]), record["dtdt"], atol=1e-4)


variants = pytest.mark.parametrize("variant", [None, *range(10)])


def numbers_in(exercise):
    return [int(digits) for digits in re.findall(r"\d+", str(exercise).splitlines()[1])]


@variants
def test_the_feature_is_where_the_loops_put_it(variant):
    exercise = lv.exercise("coupling-feature", variant)
    pver, _, pcnst, level, tracer, _ = numbers_in(exercise)
    row = [f"t(i,{k + 1})" for k in range(pver)]
    row += [f"q(i,{k + 1},{m + 1})" for m in range(pcnst) for k in range(pver)] + ["ps(i)"]
    assert exercise.check(row.index(f"q(i,{level},{tracer})")).correct
    for feature in (0, pver, len(row) - 1):
        assert f"holds `{row[feature]}`" in str(exercise.check(feature))


@variants
def test_packing_and_unpacking_agree_with_einops(variant):
    pack, unpack = (lv.exercise(f"coupling-{name}", variant) for name in ("pack", "unpack"))
    *_, ncol = numbers_in(pack)
    assert pack.check(einops.rearrange(pack.data()[:ncol], "i k m -> i (m k)")).correct
    *_, pcnst = numbers_in(unpack)
    assert unpack.check(einops.rearrange(unpack.data(), "i (m k) -> i k m", m=pcnst)).correct


@variants
def test_the_hunts_repair_is_the_one_that_its_data_show(variant):
    exercise = lv.exercise("coupling-hunt", variant)
    expected, got = exercise.data()
    places = [got[0].tolist().index(value) for value in expected[0]]
    assert exercise.check(lambda other: other[:, places]).correct
    assert not exercise.check(lambda _: expected).correct
