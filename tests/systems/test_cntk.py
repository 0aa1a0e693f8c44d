import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import layoutviz as lv
from tests.support import seeded, shapes

L, F = lv.Layout, lv.Layout.column_major
OPS = [np.negative, np.subtract, lambda a, b, c: a * b + c]


@st.composite
def operand(draw, dims):
    """Stretched along some axes; and short and packed, or permuted, gapped and flipped."""
    shape = tuple(draw(st.sampled_from([n, n, 1])) for n in dims)
    if draw(st.booleans()):
        return F(shape[: draw(st.integers(0, len(shape)))])
    order = draw(st.permutations(range(len(shape))))
    layout = F([2 * shape[axis] for axis in order]).permute(np.argsort(order))
    return layout[tuple(draw(st.sampled_from([slice(n), slice(None, None, -2)])) for n in shape)]


@seeded
@given(shapes(min_extent=1), st.integers(1, 3), st.sampled_from(["sum", "max", "min"]), st.data())
def test_a_plan_equals_numpy(dims, inputs, reduce, data):
    layouts = [data.draw(operand(dims)) for _ in range(inputs + 1)]
    rng, op, rank = np.random.default_rng(0), OPS[inputs - 1], max(x.ndim for x in layouts)
    buffers = [rng.random(x.offsets().max() + 2) for x in layouts]
    where = [x.offsets().reshape(x.shape + (1,) * (rank - x.ndim)) for x in layouts]
    *values, old = np.broadcast_arrays(*(b[at] for b, at in zip(buffers, where)))
    axes = tuple(k for k in range(rank) if where[-1].shape[k] == 1)
    expected = buffers[-1].copy()
    expected[where[-1]] *= 0.5
    expected[where[-1]] += 2 * getattr(np, reduce)(op(*values), axis=axes, keepdims=True)

    plan = lv.cntk.plan_elementwise(*layouts)
    assert [step.name for step in plan.steps] == [
        "pad",
        "check",
        "merge",
        "drop",
        "broadcast",
        "split",
    ]
    if reduce == "sum":
        scope = dict(zip("abc", buffers[:-1]), out=buffers[-1].copy(), op=op, alpha=2, beta=0.5)
        exec(plan.code, scope)
        assert np.allclose(scope["out"], expected)
    assert np.allclose(plan.run(op, *buffers, alpha=2, beta=0.5, reduce=reduce), expected)


@seeded
@given(*[shapes(0, 2, 1, 3)] * 3, st.tuples(*[st.booleans()] * 3))
def test_a_product_equals_tensordot(left, summed, right, flags):
    rng = np.random.default_rng(0)
    a, b, c = rng.random(left + summed), rng.random(summed + right), rng.random(left + right)
    expected = 3 * c + 2 * np.tensordot(a, b, len(summed))

    def stored(x, split, flag):
        return np.transpose(x, np.roll(range(x.ndim), -split).tolist()) if flag else x

    arrays = [*map(stored, (a, b, c), (len(left), len(summed), len(left)), flags)]
    layouts = [L(x.shape, F(x.shape).strides, 1) for x in arrays]
    buffers = [np.append(-1, x.ravel("F")) for x in arrays]
    got = lv.cntk.plan_matmul(*layouts, *flags).run(*buffers, alpha=2, beta=3)
    assert np.allclose(got, np.append(-1, stored(expected, len(left), flags[2]).ravel("F")))


def test_with_beta_zero_the_old_output_is_not_read():
    plan = lv.cntk.plan_elementwise(F(2), F(()))
    assert plan.run(np.positive, np.ones(2), np.full(1, np.nan)) == [2]


def test_running_in_place_is_refused_only_for_a_reduction():
    x = np.ones(6)
    assert lv.cntk.plan_elementwise(F(6), F(6)).run(np.negative, x, x).tolist() == [-1] * 6
    with pytest.raises(lv.LayoutError, match="shares memory with input a"):
        lv.cntk.plan_elementwise(F((2, 3)), F(2)).run(np.negative, x, x)


elementwise, matmul = lv.cntk.plan_elementwise, lv.cntk.plan_matmul


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: elementwise(F(3), F(2), F(3)), "Operand b"),
        (lambda: elementwise(F(3), F(3), F(2)), "Operand out"),
        (lambda: elementwise(F((2, 3)), L(2, 2), F((2, 3))), "Operand b.*packed"),
        (lambda: elementwise(L(3, -1), F(3)), "Operand a.*outside"),
        (lambda: elementwise(F(3)), "2 to 4"),
        (lambda: elementwise(F(3), F(3)).run(abs, np.ones(3), np.ones(2)), "operand out.*outside"),
        (lambda: elementwise(F(3), F(3)).run(abs, np.ones(3), np.ones(3, int)), "float64"),
        (lambda: elementwise(F(3), F(3)).run(np.add, np.ones(3), np.ones(3)), "1 input"),
        (lambda: matmul(F((2, 3)), L((3, 4), (1, 5)), F((2, 4))), "Operand b.*wrong elements"),
        (lambda: matmul(F((2, 3)), F((3, 4)), L((2, 4), (4, 1)), trans_b=False), "Operand c.*rows"),
        (lambda: matmul(F((2, 3)), F((3, 4)), F((2, 4)), trans_c=True), "Operand c"),
        (lambda: matmul(F((2, 3)), F((4, 4)), F((2, 4))), "Operands a.*and b"),
    ],
)
def test_an_error_blames_the_right_operand(call, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        call()
