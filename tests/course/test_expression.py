"""Typed answers mean what NumPy or torch would make of them, or are refused."""

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import layoutviz as lv
from layoutviz.course.expression import evaluate
from tests.support import seeded

X = np.arange(24).reshape(2, 3, 4)
SHARED = ".reshape(4, -1)|.reshape((2, 2, 6))|.swapaxes(0, -1)|[1:]|[..., ::2]|[None]"
# A list subscript is NumPy's: torch lays its result out in another order, which `view` can tell.
NUMPY = """.T|.reshape(-1, 2, order='F')|.ravel('F')|.flatten('F')|.flatten(order='F')|[::-1]
|.transpose(2, 0, 1)|.copy(order='F')|.ravel('K')|.astype('>i2')|.view('u1')|.byteswap()
|.squeeze()|[:, [1, 0]]"""
TORCH = """.view(-1)|.view(2, -1)|.view((3, 2, -1))|.permute(2, 0, 1)|.transpose(1, 2)|.contiguous()
|.flatten(1)|.flatten(end_dim=1)|.flatten(2, 1)|.unflatten(-1, (2, -1))|.unsqueeze(1)
|.movedim(0, -1)"""


def chains(steps):
    return st.lists(st.sampled_from(f"{SHARED}|{steps}".replace("\n", "").split("|")), max_size=4)


def agrees(text, x):
    try:
        real = np.asarray(eval(text, {"x": x}))
    except (ValueError, IndexError, RuntimeError):
        with pytest.raises(lv.LayoutError):
            evaluate(text, {"x": X})
    else:
        assert np.array_equal(evaluate(text, {"x": X}), real)


@seeded
@given(chains(NUMPY))
def test_a_chain_gives_what_numpy_gives(steps):
    agrees("x" + "".join(steps), X)


@seeded
@given(chains(TORCH))
def test_a_chain_gives_what_torch_gives(steps):
    agrees("x" + "".join(steps), torch.from_numpy(X))


@pytest.mark.parametrize(
    "text, said",
    [
        ("x[0].transpose(0, 1)", "does nothing in NumPy and swaps the axes in torch"),
        ("x.T.view(-1)", "has no view"),
        ("x.reshap(2, -1)", "Did you mean `reshape`"),
        ("x.ravel", "Call it"),
        ("y.T", "The question gives `x`"),
        ("y = x.T", "no `=` in front"),
        ("x.reshape(24 / 2, 2)", "Divide with `//`"),
        ("x.reshape(5, 5)", "cannot reshape array of size 24"),
        ("x.reshape(4, 6, oder='F')", "oder"),
        ("x.ravel(order='C', order='F')", "cannot use"),
        ("torch.flip(x, [0])", "Use a method"),
        ("raw.reshape(2, 2)", "np.frombuffer"),
        ("1 / 0", "ZeroDivisionError"),
        # Python beyond the whitelist
        ("print(x)", "not known"),
        ("x.__class__", "cannot use"),
        ("x.tofile('a')", "cannot use"),
        ("np.load('a')", "cannot use"),
        ("np.lib.stride_tricks.as_strided(x, (99,), (8,))", "cannot use"),
        ("[n for n in x]", "cannot use"),
        ("(lambda: 1)()", "cannot use"),
        ("x.reshape(*x.shape)", "cannot use"),
        # Whatever would be slow or large
        ("x" + ".T" * 300, "limit is 500"),
        ("9**9**9", "limit is 64"),
        ("(9**19)**19", "64 bits"),
        ("[1] * 10**9", "only on numbers and arrays"),
        ("np.zeros((10**5, 10**5))", "too large"),
        ("np.zeros((10**5, 1)) + np.zeros(10**5)", "too large"),
        ("np.broadcast_to(x, (10**9, 2, 3, 4))", "too large"),
        ("np.pad(x, 10**6)", "too large"),
        ("np.split(x[:0], 10**9)", "too many pieces"),
        ("np.zeros((9, 10**4))[np.zeros(10**5, int)]", "too large"),
        ("x.astype('U99999999')", "type of number"),
        ("x.astype((float, 10**8))", "numbers or arrays"),
        ("np.array([9, None])", "plain numbers"),
    ],
)
def test_a_refusal_gives_its_cause(text, said):
    with pytest.raises(lv.LayoutError) as error:
        evaluate(text, {"x": X, "raw": b"abcd"} if "raw" in text else {"x": X})
    assert said in str(error.value)


def test_typed_text_stays_text_in_the_feedback():
    for name in ("puzzle-flip", "start-verdict", "start-strides"):
        assert "<img x" not in lv.exercise(name).check("<img x onerror=y>")._html()
