import re
from itertools import permutations, product
from pathlib import Path

import numpy as np
import pytest
import torch

import layoutviz as lv

ORDERS = list(permutations([1, 2, 3]))


def test_permute_dims_is_torch_permute_from_one():
    x = torch.zeros(4, 3, 2).permute(2, 1, 0)
    for dims in ORDERS:
        wanted = lv.layout_of(x.permute([axis - 1 for axis in dims]))
        assert lv.ftorch.from_array((2, 3, 4), permute_dims=dims) == wanted


def test_the_tensor_is_fortrans_reshape_and_a_transpose_only_when_the_extents_allow():
    for shape, layout, flag in product(product([1, 2, 3], repeat=3), ORDERS, [False, True]):
        array, tensor = lv.Layout.column_major(shape), lv.ftorch.from_array(shape, layout, flag)
        refilled = lv.fortran.reshape(array.offsets(), tensor.shape, layout)
        assert np.array_equal(tensor.offsets(), refilled)
        moved = [tensor.shape[axis - 1] for axis in layout]
        is_transpose = lv.compare(array, tensor).kind in (
            "identical",
            "same_addresses",
            "transposed",
        )
        assert is_transpose == ([n for n in moved if n > 1] == [n for n in shape if n > 1])


@pytest.mark.parametrize(
    "options, cause",
    [
        ({"layout": [0, 1]}, r"FTorch counts axes from 1: try \[1, 2\]"),
        ({"layout": [1, 1]}, "not a permutation of 1..2"),
        ({"layout": [1, 2, 3]}, "length 3"),
        ({"layout": [2, 1], "permute_dims": [2, 1]}, "alone"),
    ],
)
def test_refusals(options, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.ftorch.from_array((2, 3), **options)


@pytest.mark.gfortran
def test_the_advised_fortran_compiles_and_delivers_the_wanted_tensor():
    declaration = "real(wp), target :: x(2,3,4)"
    cases, blocks = [], []
    for want, section in product(ORDERS, [None, "x(:,:,2:3)", "x(1:2,:,:)", "x(:,3:1:-2,:)"]):
        advice = lv.ftorch.advise(declaration, want, section=section)
        for call in advice.calls.values():
            cases.append((advice, call))
            blocks.append(f"block\n{call.fortran}\nend block\n")
    source = Path(__file__).with_name("ftorch_stand_in.f90").read_text() + (
        f"use ftorch\ninteger, parameter :: wp = 8\n{declaration}\ntype(torch_tensor) :: tensor\n"
        f"x = reshape([(i, i=0,23)], shape(x))\n{''.join(blocks)}end"
    )
    for (advice, call), line in zip(cases, lv.fortran.run(source).splitlines(), strict=True):
        mode, *numbers = map(int, line.split())
        shape, axes, memory = numbers[:3], numbers[3:6], np.array(numbers[6:])
        options = {"permute_dims": axes} if mode == 2 else {"layout": axes, "permute_shape": mode}
        arrived = lv.ftorch.from_array(shape, **options)
        assert arrived == call.layout, call.fortran
        assert np.array_equal(memory[arrived.offsets()], advice.layout.offsets()), call.fortran


def test_permute_shape_is_offered_only_where_it_is_safe():
    for want in ORDERS[1:]:
        call = lv.ftorch.advise("real :: a(2,3,4)", want).calls["permute_shape"]
        safe = want not in [(2, 3, 1), (3, 1, 2)]
        assert ("permute_shape=" in call.fortran, call.copied) == (safe, not safe)


@pytest.mark.parametrize("section", ["q(1:3,:,2)", "q(5:1:-2,2,:)", "q(:,3:1:-1,4)"])
def test_the_torch_slice_gives_the_section(section):
    advice = lv.ftorch.advise("real :: q(5,3,4)", [2, 1], section=section)
    tensor = torch.from_numpy(lv.Layout.column_major((5, 3, 4)).offsets())
    sliced = eval(re.search("`(tensor.*?)`", str(advice))[1], {"tensor": tensor})
    assert np.array_equal(sliced, advice.layout.offsets())


@pytest.mark.parametrize("want", ["pver+1 n", "(PVER + 1, N)", ["pver", "n"], "2 1", "2x1", [2, 1]])
def test_want_as_people_write_it(want):
    assert lv.ftorch.advise("real t(n,pver+1)", want, "n=2, pver=4").layout.shape == (5, 2)


def test_the_dtype_follows_the_declaration():
    types = {"real*8 q\ndimension q(5,3)": "kFloat64", "dimension idx(5,3)": "kInt32"}
    for declaration, dtype in types.items():
        assert dtype in lv.ftorch.advise(declaration, "2 1").calls["layout"].fortran
    with pytest.raises(lv.LayoutError, match="no dtype"):
        lv.ftorch.advise("real*16 q(5,3)", "2 1")


def test_want_may_use_the_names_of_the_section():
    advice = lv.ftorch.advise("real q(pcols,3)", "3 ncol", "pcols=5 ncol=2", "q(1:ncol,:)")
    assert advice.layout.shape == (3, 2)


def test_equal_extents_are_warned_of():
    assert (
        "equal extent 3" in lv.ftorch.advise("real, target :: a(n,m)", "m n", "n=3 m=3").warnings[0]
    )
    assert lv.ftorch.advise("real, target :: a(n,m)", "n m", "n=3 m=4").warnings == ()
    with pytest.raises(lv.LayoutError, match="axis numbers"):
        lv.ftorch.advise("real :: a(n,n)", "n n", "n=3")
