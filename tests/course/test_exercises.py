import numpy as np
import pytest
import torch

import layoutviz as lv
from layoutviz.course import EXERCISES

each = pytest.mark.parametrize("exercise", EXERCISES.values(), ids=EXERCISES)
GIVEN_NAMES = {
    "fortran-file": lambda raw: {"raw": raw},
    "views-heads": lambda x: {"x": torch.from_numpy(x)},
    "loops-loss": lambda pair: dict(zip(["prediction", "target"], pair)),
    "hunt-lost-write": lambda x: {"x": x},
}


@each
def test_the_printed_solution_passes(exercise):
    code = str(exercise.solution()).splitlines()[1]
    scope = GIVEN_NAMES.get(exercise.name, lambda _: {})(exercise.data())
    assert exercise.check(eval(code, {"lv": lv, "np": np, **scope})).correct


@each
def test_each_known_mistake_gets_its_own_message(exercise):
    assert exercise._mistakes
    for wrong, message in exercise._mistakes:
        feedback = exercise.check(wrong)
        assert not feedback.correct and message in str(feedback)
        assert feedback._repr_html_().count("<details>") == 2


@each
def test_no_answer_and_nonsense_never_raise(exercise):
    assert "Not answered yet" in str(exercise.check(...))
    nonsense = ["what?", "", 2.5, -7, 10**30, object(), {}, [], [[1]], (9, 9, 9), (-1, -1), print]
    nonsense += [np.zeros((2, 0)), np.array(["a"]), torch.eye(2), lv.Layout((10**9,), (-3,))]
    for answer in nonsense:
        feedback = exercise.check(answer)
        assert not feedback.correct and "Hint" in feedback._repr_html_(), answer


def test_the_answers_are_what_the_real_libraries_and_the_models_give():
    F, a = lv.Layout.column_major, np.zeros((2, 3, 4))
    truths = {
        "start-first-row": lv.fortran.reshape(range(1, 7), (3, 2))[0],
        "start-strides": torch.zeros(3, 2).stride(),
        "start-verdict": lv.compare(F((2, 3)), lv.Layout.row_major((2, 3))).kind,
        "strides-address": lv.Layout((3, 4), (1, 3), 2)[2, 1].offset,
        "strides-bytes": torch.from_numpy(np.asfortranarray(a)).stride(),
        "strides-mirror": lv.layout_of(np.zeros((3, 4))[:, ::-1]),
        "strides-camera": torch.zeros(3, 8)[:, :5].stride(),
        "fortran-address": lv.fortran.section("real :: a(4,3)", "a(2,3)").offset,
        "fortran-section": lv.fortran.section("real :: t(0:4,3)", "t(0:4:2, 2:3)"),
        "views-inverse": np.argsort((2, 0, 1)),
        "views-merge": torch.zeros(2, 3, 4).permute(2, 0, 1).view(4, -1).shape,
        "ftorch-default": lv.ftorch.from_array((8, 50)).strides,
        "ftorch-rank-three": lv.ftorch.from_array((2, 3, 4), [3, 1, 2]).strides,
        "permute-arrival": lv.ftorch.from_array((12, 40), [2, 1], True),
        "names-strides": torch.zeros(2, 3, 4, 5).to(memory_format=torch.channels_last).stride(),
        "names-count": len(lv.miopen.equivalent_layouts(lv.Layout("8 1 1 5", "5 5 5 1"), "NCHW")),
        "names-sort": lv.miopen.get_layout(
            lv.Layout("1 3 4 5", "1 20 5 1"), "NCHW", "strides_only"
        ),
        "onednn-permute": lv.onednn.permute_axes(F((2, 3, 5)), (2, 0, 1)).shape,
        "onednn-padding": lv.onednn.from_tag((2, 10, 3, 3), "nChw8c").storage_size,
        "onednn-transpose": lv.onednn.transpose_strides((2, 3, 5), (2, 0, 1)),
        "loops-stride-zero": lv.layout_of(np.broadcast_to(np.zeros((3, 1)), (2, 3, 4))).strides,
        "loops-merge": lv.cntk.plan_elementwise(F("3 2 5"), F("3 2"), F("3 2 5")).regular_dims,
        "loops-matrix": lv.cntk.plan_matmul(F("2 3 4"), F("4 5"), F("2 3 5")).a2d,
        "cost-lines": lv.cost.simulate(F(4096)).misses,
        "cost-order": np.argsort((64, 4096, 1))[::-1],
    }
    assert [
        name for name, truth in truths.items() if not lv.exercise(name).check(truth).correct
    ] == []


@pytest.mark.parametrize(
    "name, answer",
    [
        ("start-strides", "[2 1]"),
        ("start-verdict", " Scrambled "),
        ("strides-address", "7"),
        ("views-merge", (-1, 6)),
        ("views-inverse", (1, -1, 0)),
        ("ftorch-test-shape", "16x100"),
        ("permute-safe", "(/1,3,2/)"),
        ("names-sort", "c h n w"),
        ("loops-loss", torch.tensor([[1.0], [-2.0], [3.0]])),
        ("loops-loss", [1, -2, 3]),
        ("names-count", 24 / 2),
        ("strides-bytes", np.array([8, 16, 48]) / 8),
        ("cost-padding", 65),
    ],
)
def test_equivalent_answers_pass(name, answer):
    assert lv.exercise(name).check(answer).correct


def test_a_wrong_layout_is_drawn_beside_the_target():
    html = lv.exercise("strides-camera").check((5, 1))._repr_html_()
    assert "what is wanted" in html and "your answer" in html


def test_a_mistyped_name_gets_a_suggestion():
    with pytest.raises(lv.LayoutError, match="strides-camera"):
        lv.exercise("strides-camra")
