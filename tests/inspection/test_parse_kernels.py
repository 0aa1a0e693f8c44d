"""`parse` on what kernel writers paste: against tensor-layouts, and the real oneDNN in torch."""

import ast
import os
import subprocess
import sys

import numpy as np
import pytest
import tensor_layouts
from hypothesis import given
from hypothesis import strategies as st

import layoutviz as lv
from tests.support import seeded

L = lv.Layout
leaves = st.tuples(st.integers(1, 3), st.integers(0, 40))
# A mode, as a (shape, stride) pair
modes = st.recursive(
    leaves,
    lambda inner: st.lists(inner, min_size=1, max_size=3).map(lambda pairs: (*zip(*pairs),)),
    max_leaves=6,
)


@seeded
@given(modes, st.sampled_from([str, repr]))
def test_what_tensor_layouts_prints_has_its_addresses(mode, printed):
    theirs = tensor_layouts.Layout(*mode)
    [ours] = lv.parse(printed(theirs))
    assert len(ours.shape) == (len(mode[0]) if isinstance(mode[0], tuple) else 1)
    # CuTe counts elements with the leftmost mode fastest.
    addresses = [theirs(n) for n in range(tensor_layouts.size(theirs))]
    assert ours.offsets().ravel(order="F").tolist() == addresses


@pytest.mark.parametrize(
    "text",
    [
        "((4,2),(2,3)):((2,8),(1,16))",
        "((_4,_2),(_2,3)):((_2,_8),(_1,16))",
        "tAsA: smem_ptr[16b](0x7f00) o ((4, 2), (2, 3)) :\n ((2, 8), (1, 16))",
        "[[4,2],[2,3]]:[[2,8],[1,16]]",
        "{{4 2} {2 3}} : {{2 8} {1 16}}",
        "shape=((4, 2), (2, 3)), stride=((2, 8), (1, 16))",
        "Layout<Shape<Shape<_4,_2>, Shape<_2,Int<3>>>, Stride<Stride<_2,_8>, Stride<_1,_16>>>",
    ],
)
def test_nested_modes_however_they_are_written(text):
    theirs = tensor_layouts.Layout(((4, 2), (2, 3)), ((2, 8), (1, 16)))
    [ours] = lv.parse(text)
    assert ours.offsets().tolist() == [[theirs(i, j) for j in range(6)] for i in range(8)]
    assert "(8, 6)" in repr(lv.show(ours))


def test_a_tensors_offset_is_kept_or_refused():
    tensor = tensor_layouts.Tensor(tensor_layouts.Layout(((2, 2), 3), ((1, 6), 2)), offset=5)
    assert lv.parse(repr(tensor))[0].offsets()[3, 1] == tensor(3, 1)
    swizzled = tensor_layouts.compose(tensor_layouts.Swizzle(1, 1, 1), tensor.layout)
    for text in (str(tensor), str(swizzled), repr(swizzled)):
        with pytest.raises(lv.LayoutError, match="composed"):
            lv.parse(text)


@pytest.mark.parametrize("one_axis", ["_8:_1", "8:1", "8 : _1"])
@pytest.mark.parametrize("between", [" ", ", ", "\n", "\nb: ", "; b = "])
def test_one_axis_beside_other_layouts(one_axis, between):
    assert lv.parse(f"(2,3):(3,1){between}{one_axis}") == [L((2, 3), (3, 1)), L(8, 1)]
    assert lv.parse(f"{one_axis}{between}(2,3):(3,1)") == [L(8, 1), L((2, 3), (3, 1))]


def test_a_time_is_not_taken_for_a_layout():
    assert lv.parse("12:30:45 a.cu:7:9 (2,3):(3,1)") == [L((2, 3), (3, 1))]
    with pytest.warns(UserWarning, match=r"a time.*\(12\):\(30\)"):
        assert lv.parse("at 12:30 it was (2,3):(3,1)") == [L((2, 3), (3, 1))]


@pytest.mark.parametrize("time", ["12:30", "9:45", "started: 23:59", "0:15"])
def test_a_time_that_stands_alone_is_not_taken_for_a_layout(time):
    with pytest.raises(lv.LayoutError, match="may be a time"):
        lv.parse(time)
    with pytest.warns(UserWarning, match="may be a time"):
        assert lv.parse(f"{time}\n(2,3):(3,1)") == [L((2, 3), (3, 1))]


def test_one_axis_that_no_clock_could_show():
    assert lv.parse("(12):(30), _12:_30, 32:16, 8:64") == [L(12, 30)] * 2 + [L(32, 16), L(8, 64)]


# Each case prints the shapes of the operands that its primitive must have, and then runs it.
PROGRAM = """
import ctypes, torch
from torch.nn import functional as F

def case(primitive, run, *operands, shapes=None):
    result = run(*operands)
    ctypes.CDLL(None).fflush(None)
    shapes = shapes or [tuple(x.shape) for x in (*operands, result)]
    strides = [None if x.is_mkldnn else x.stride() for x in operands]
    print("case", (primitive, shapes, strides), flush=True)

r = torch.rand
x, w = r(2, 20, 12, 14), r(24, 20, 3, 2)
m = x.to_mkldnn()
case("convolution", F.conv2d, x, w, r(24))
case("convolution", lambda *a: F.conv2d(*a, stride=2), x.to(memory_format=torch.channels_last), w)
case("convolution", F.conv3d, r(2, 20, 5, 6, 7), r(24, 20, 2, 3, 4))
case("convolution", lambda *a: F.conv2d(*a, groups=2), x, r(24, 10, 3, 2),
     shapes=[(2, 20, 12, 14), (2, 12, 10, 3, 2), (2, 24, 10, 13)])
case("deconvolution", F.conv_transpose2d, x, r(20, 6, 3, 2),
     shapes=[(2, 20, 12, 14), (6, 20, 3, 2), (2, 6, 14, 15)])
case("pooling", lambda m: F.avg_pool2d(m, 2), m)
case("softmax", lambda m: m.softmax(1), m)
case("sum", torch.add, m, m)
case("binary", torch.mul, m, m)
case("eltwise", torch.relu, m, shapes=[tuple(x.shape)])
case("batch_normalization", lambda m: F.batch_norm(m, *r(4, 20)), m, shapes=[tuple(x.shape)])
case("inner_product", F.linear, r(5, 7).to_mkldnn(), r(3, 7), r(3))
"""


@pytest.fixture(scope="module")
def cases():
    """For each case: its primitive, its operands' shapes and strides, and the lines printed."""
    environment = os.environ | {"ONEDNN_VERBOSE": "1"}
    command = [sys.executable, "-c", PROGRAM]
    log = subprocess.run(
        command, env=environment, capture_output=True, text=True, check=True
    ).stdout
    found, lines = [], []
    for line in log.splitlines():
        if line.startswith("case"):
            found.append((*ast.literal_eval(line.removeprefix("case ")), lines))
            lines = []
        else:
            lines.append(line)
    assert len(found) == PROGRAM.count("\ncase(")
    return found


@pytest.mark.filterwarnings("error")
def test_real_verbose_lines_give_each_operands_shape(cases):
    for primitive, shapes, _, lines in cases:
        [line] = [line for line in lines if f",cpu,{primitive}," in line]
        assert [layout.shape for layout in lv.parse(line)] == shapes, line


def test_a_real_reorder_starts_from_torchs_own_strides(cases):
    primitive, shapes, strides, lines = cases[0]
    reorders = [lv.parse(line) for line in lines if ",reorder," in line]
    [operands] = [lv.parse(line) for line in lines if f",{primitive}," in line]
    for n in (0, 1):  # the image and the kernel, which go to whatever format the CPU prefers
        tensor, wanted = L(shapes[n], strides[n]), operands[n]
        assert wanted == tensor or [tensor, wanted] in reorders
    _, shapes, strides, lines = cases[1]
    assert L(shapes[0], strides[0]) in lv.parse("\n".join(lines))  # channels-last


def verbose(primitive, operands, problem):
    return f"onednn_verbose,v1,primitive,exec,cpu,{primitive},jit,undef,{operands},,,{problem},0.1"


def test_blocked_formats_and_strides_of_their_own():
    """These are from real runs too, but only some CPUs choose them."""
    blocked = verbose(
        "reorder", "src:f32::blocked:abcd::f0 dst:f32:p:blocked:ABcd16b16a::f0", "24x20x3x3"
    )
    sliced = verbose(
        "matmul",
        "src:bf16::blocked:ab:100x1:f0 wei:bf16::blocked:ba:1x100:f0 dst:bf16::blocked:ab::f0",
        "64x70:70x32",
    )
    a = np.zeros((64, 100))[:, :70]
    assert lv.parse(f"{blocked}\n(2,):(5,)\n[rank0] {sliced}\r\n") == [
        L.row_major((24, 20, 3, 3)),
        lv.onednn.from_tag((24, 20, 3, 3), "ABcd16b16a"),
        L(2, 5),
        *map(lv.layout_of, (a, a[:32].T, np.zeros((64, 32)))),
    ]


def test_an_older_release():
    line = (
        "dnnl_verbose,exec,cpu,convolution,jit:avx2,forward_inference,src_f32::blocked:aBcd8b:f0 "
        "wei_f32::blocked:ABcd8b8a:f0 bia_undef::undef::f0 dst_f32::blocked:acdb:f0,,"
        "alg:convolution_direct,mb2_ic16oc8_ih7oh5kh3sh1dh0ph0_iw7ow6kw2sw1dw0pw0,0.02"
    )
    assert lv.parse(line) == [
        lv.onednn.from_tag((2, 16, 7, 7), "aBcd8b"),
        lv.onednn.from_tag((8, 16, 3, 2), "ABcd8b8a"),
        L((2, 8, 5, 6), (240, 1, 48, 8)),
    ]


@pytest.mark.parametrize(
    "line, cause",
    [
        (verbose("rnn", "src_layer:f32::blocked:abc::f0", "l1t3mb2sic6slc5dhc6dic6"), "dims"),
        (verbose("matmul", "src:f32::blocked:ab::f0", "*x4:4x5"), "dims"),
        (verbose("reorder", "src:f32:0:blocked:ab::f0", "3x4"), "offset"),
        (verbose("reorder", "src:f32:p:blocked:ab::f0", "3x4"), "padded"),
        (verbose("reorder", "src:f32::blocked:aB8b:64x8:f0", "3x4"), "both blocks and strides"),
        (verbose("reorder", "src:f32:a:any:any::f0", "3x4"), "no addresses"),
        (verbose("reorder", "src:f32::blocked:abc::f0", "3x4"), "rank"),
        (verbose("reorder", "src:f32::blocked:ab::f0", "3x4")[:-9], "cut short"),
        (verbose("reorder", "src:f32::blocked:ab::f0", "3x45")[:-5], "cut short"),
        (
            "mkldnn_verbose,exec,reorder,jit:uni,undef,in:f32_nchw out:f32_nChw8c,2x16x7x7",
            "formats",
        ),
    ],
)
def test_a_verbose_operand_that_cannot_be_read_is_named(line, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.parse(line)
    with pytest.warns(UserWarning, match=cause):
        assert lv.parse(f"{line}\n(2,):(5,)") == [L(2, 5)]
