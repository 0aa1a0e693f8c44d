import numpy as np
import pytest
import torch

import layoutviz as lv


@pytest.mark.parametrize(
    "expression, copied, reason",
    [
        ("x.T[::2]", [False, False], "same memory"),
        ("x.T.contiguous()", [False, True], "not yet packed"),
        ("x.contiguous()", [False], "same memory"),
        ("torch.flip(x, [0])", [True], "negative strides"),
        ("x.chunk(2)[1]", [False], "same memory"),
        ("x.view(x.shape[1], -1)", [False], "same memory"),
        ("(x.T + 1)[0]", [False, True, False], "same memory"),
        ("x.numpy().flatten()", [False, True], "always copies"),
        ("x.sort(0)[0]", [True], "computes new values"),
        ("x.to_sparse()", [True], "sparse"),
        ("x.numpy().reshape(4, 6, order='F')", [False, True], "index order"),
    ],
)
def test_steps(expression, copied, reason):
    result = lv.trace(expression, x=torch.zeros(6, 4))
    assert [step.copied for step in result.steps] == copied
    assert reason in result.steps[-1].reason
    assert "lv-picture" in result._repr_html_()


def test_a_meta_tensor_is_traced_too():
    result = lv.trace("x.T.reshape(-1)[1:]", x=torch.empty(10**4, 10**5, device="meta"))
    assert [step.copied for step in result.steps] == [False, True, False]


def test_a_failed_view_keeps_the_steps_before_it():
    result = lv.trace("x.t().view(-1).abs()", x=torch.zeros(6, 4))
    assert [step.layout for step in result.steps] == [lv.Layout((4, 6), (1, 4))]
    assert "`x.t().view(-1)` failed" in result.error
    assert "needs stride 24" in result.error


def test_fetching_an_array_is_no_copy():
    assert [s.copied for s in lv.trace("m.weight.t()", m=torch.nn.Linear(4, 3)).steps] == [False]


def test_each_step_runs_once():
    x = np.zeros(3)
    lv.trace("np.add(x, 1, out=x).T.copy()", x=x)
    assert x.tolist() == [1, 1, 1]


@pytest.mark.parametrize("expression, cause", [("x.T(", "not one Python"), ("y.T", "uses 'y'")])
def test_bad_expressions(expression, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.trace(expression, x=np.zeros(3))
