import itertools

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import layoutviz as lv
from tests.support import layouts, seeded, shapes

L = lv.Layout
bound = st.none() | st.integers(-5, 5)
items = st.one_of(
    st.integers(-4, 4),
    st.builds(slice, bound, bound, st.sampled_from([None, 1, 2, 3, -1, -2])),
    st.sampled_from([None, ..., slice(None)]),
)


def factorings(size):
    choices = [n for n in range(1, size + 1) if size % n == 0] or [0, 1, 2]
    return st.lists(st.sampled_from([*choices, 1, 5]), max_size=3).flatmap(
        lambda some: st.permutations([*some, -1]).map(tuple)
    )


def draw_operation(data, layout):
    verb = data.draw(st.sampled_from(["permute", "__getitem__", "broadcast_to", "reshape"]))
    arguments = {
        "permute": st.permutations(range(layout.ndim)).map(tuple),
        "__getitem__": st.lists(items, max_size=3).map(tuple),
        "broadcast_to": st.tuples(
            *[st.just(2)] * (layout.ndim < 3), *(st.sampled_from([n, n, 3]) for n in layout.shape)
        ),
        "reshape": factorings(layout.size),
    }
    return verb, data.draw(arguments[verb])


IN_NUMPY = {
    "permute": np.transpose,
    "__getitem__": lambda a, key: a[key if ... in key else (*key, ...)],
    "broadcast_to": np.broadcast_to,
    "reshape": lambda a, shape: a.reshape(shape, copy=False),
}
IN_TORCH = {
    "permute": torch.permute,
    "__getitem__": lambda t, key: t[key],
    "broadcast_to": torch.broadcast_to,
    "reshape": lambda t, shape: t.view(shape),
}


@pytest.mark.parametrize("library", ["numpy", "torch"])
@seeded
@given(shape=shapes(min_extent=1) | shapes(), data=st.data())
def test_chains_of_views_give_the_same_addresses_or_the_same_refusal(library, shape, data):
    layout = L.row_major(shape)
    real = np.arange(layout.size).reshape(shape)
    real, rules = (torch.from_numpy(real), IN_TORCH) if library == "torch" else (real, IN_NUMPY)
    for _ in range(6):
        verb, argument = draw_operation(data, layout)
        if library == "torch" and verb == "__getitem__":
            backwards = any((getattr(item, "step", 1) or 1) < 0 for item in argument)
            if backwards or argument.count(...) > 1:
                continue
        try:
            real = rules[verb](real, argument)
        except (ValueError, IndexError, RuntimeError):
            with pytest.raises(lv.LayoutError):
                getattr(layout, verb)(argument)
            continue
        layout = getattr(layout, verb)(argument)
        assert np.array_equal(layout.offsets(), real)
        assert layout.same_addresses(lv.layout_of(real))
        flags = np.asarray(real).flags
        assert layout.is_contiguous() == flags.c_contiguous
        assert layout.is_contiguous("F") == flags.f_contiguous


def test_every_small_reshape_is_a_view_exactly_when_numpy_makes_one():
    targets = [s for r in (1, 2, 3) for s in itertools.product([1, 2, 3, 4, 6, 12], repeat=r)]
    targets = [s for s in targets if np.prod(s) == 12]
    memory = np.arange(200)
    for shape, strides in itertools.product(
        [(2, 3, 2), (3, 1, 4)], itertools.product([0, 1, 2, 3, 4, 6], repeat=3)
    ):
        real = np.lib.stride_tricks.as_strided(
            memory, shape, [s * memory.itemsize for s in strides]
        )
        for target in targets:
            if np.shares_memory(real.reshape(target), memory):
                assert np.array_equal(
                    L(shape, strides).reshape(target).offsets(), real.reshape(target)
                )
            else:
                with pytest.raises(lv.CopyNeeded):
                    L(shape, strides).reshape(target)


@seeded
@given(layouts(max_stride=13))
def test_overlaps_agrees_with_counting(layout):
    assert layout.overlaps() == (len(np.unique(layout.offsets())) < layout.size)


def test_huge_layouts_are_settled_from_their_strides():
    huge = L.row_major((10**6,) * 3)
    assert not huge.permute((2, 0, 1))[::3, ::-1].overlaps()
    assert L((10**9, 10**9), (1, 1)).overlaps()
    assert not L((10**6, 10**6), (10**6 + 3, 10**6 + 33)).overlaps()
    assert L((10**6, 10**6), (10**6, 10**6 + 2)).overlaps()
    assert huge.reshape(-1).strides == (1,)


def test_an_overlap_that_is_too_hard_is_refused():
    strides = np.random.default_rng(0).integers(2**55, 2**56, 44)
    with pytest.raises(lv.LayoutError, match="Cannot settle"):
        L((2,) * 44, strides).overlaps()


def test_it_is_a_frozen_value_that_keeps_size_one_strides():
    layout = L([np.int64(2), 1], torch.Size([1, 99]))
    assert {layout: "found"}[L((2, 1), (1, 99))] == "found"
    assert type(layout.shape[0]) is int
    assert layout != L((2, 1), (1, 2))
    with pytest.raises(AttributeError):
        layout.offset = 1


@pytest.mark.parametrize(
    "call, message",
    [
        (lambda: L((2, 3), (1,)), "rank 2.*rank 1.*one stride for each"),
        (lambda: L((2, -3), (1, 1)), "negative"),
        (lambda: L((2.5,), (1,)), "float"),
        (lambda: L((10**5000,), (1,)), "64 bits"),
        (lambda: L.row_major(itertools.count()), "over 64 entries"),
        (lambda: L.row_major((2, 3)).permute((1, 2)), r"counts axes from 0: try \[0, 1\]"),
        (lambda: L.row_major((2, 3))[2], "out of bounds.*0 to 1"),
        (lambda: L.row_major((2, 3))[::0], "step"),
        (lambda: L.row_major((2, 3))[[0, 1]], "copies"),
        (lambda: L.row_major((10**5, 10**5)).offsets(), "limit.*slice"),
        (lambda: L((3,), (2**62 + 1,)).offsets(), "64 bits"),
        (lambda: L((3, 6), (1, 4)).reshape(-1), "axes 0 and 1 needs stride 24.*finds 1"),
        (lambda: L.row_major(3).is_contiguous("K"), "'C' or 'F'"),
    ],
)
def test_bad_input_is_told_its_cause(call, message):
    with pytest.raises(lv.LayoutError, match=message):
        call()
