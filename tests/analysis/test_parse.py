import pytest
import torch

import layoutviz as lv

L = lv.Layout
LINES = {
    "grad.sizes() = [6, 5], strides() = [5, 1]": L((6, 5), (5, 1)),
    "sizes [3, 3], strides [3, 1], storage offset 2": L((3, 3), (3, 1), 2),
    "assert_size_stride(x, (3, 4), (4, 1))": L((3, 4), (4, 1)),
    "buf0 = empty_strided_cpu((4, 5), (5, 1), torch.float32)": L((4, 5), (5, 1)),
    "reinterpret_tensor(b, (5, 4), (1, 5), 7)": L((5, 4), (1, 5), 7),
    'arg0_1: "f32[3, 2][1, 3]cpu"': L((3, 2), (1, 3)),
    "%1 : Float(3, 2, strides=[1, 3], requires_grad=0, device=cpu)": L((3, 2), (1, 3)),
    "(2,3):(3,1)": L((2, 3), (3, 1)),
    "(_2,_3):(_1,_2)": L((2, 3), (1, 2)),
    "assert_size_stride(bias, (8, ), (1, ))": L((8,), (1,)),
    "torch.Size([2, 3]) (1, 2)": L((2, 3), (1, 2)),
    "x.shape=torch.Size([2, 3]) x.stride()=(1, 2)": L((2, 3), (1, 2)),
    "stride=(1, 4), shape=(4, 3)": L((4, 3), (1, 4)),
    "x.as_strided((2, 2), (1, 4), storage_offset=3)": L((2, 2), (1, 4), 3),
    "size: (2, 3), stride: (3, 1), is_contiguous: True, offset: 1_000": L((2, 3), (3, 1), 1000),
    "torch.ops.aten.as_strided.default(x, [2, 2], [1, 4], 3)": L((2, 2), (1, 4), 3),
    "shape=(2, 3), device=device(type='cpu'), stride=(3, 1)": L((2, 3), (3, 1)),
    "[rank0]: sizes [2, 5]\n[rank0]: strides [1, 2]": L((2, 5), (1, 2)),
    "shape:  (3, 4)\nstrides:  (32, 8)\nitemsize:  8": L((3, 4), (4, 1)),
    repr(L((2,), (-1,), 1)): L((2,), (-1,), 1),
}


@pytest.mark.parametrize("line", LINES)
@pytest.mark.parametrize(
    "retype", [str, str.upper, lambda s: s.replace(", ", ","), lambda s: s.replace(",", " ,\r\n ")]
)
def test_each_form_however_it_is_spaced(line, retype):
    assert lv.parse(retype(line)) == [LINES[line]]


def test_a_whole_log_is_read_in_order():
    log = "".join(f"[12:00:{n:02}] \x1b[31mWARN\x1b[0m {line}\n" for n, line in enumerate(LINES))
    assert lv.parse(log) == list(LINES.values())


def test_lists_pair_up_by_their_owner():
    log = "x.shape=(2, 3) y.shape=(4,) x.stride()=(1, 2) y.stride()=(5,)"
    assert lv.parse(log) == [L((2, 3), (1, 2)), L(4, 5)]


def test_a_real_error_from_torch():
    with pytest.raises(RuntimeError) as error:
        torch.zeros(4).as_strided((3, 3), (3, 1), 1)
    assert lv.parse(str(error.value)) == [L((3, 3), (3, 1), 1)]


@pytest.mark.parametrize(
    "text, cause",
    [
        ("nothing here", "Paste"),
        ("f32[s0, 2][2, 1]cpu", "Paste"),
        ("sizes [2, 3], strides [1]", "rank"),
        ("shape (2, 3), strides (24, 8) bytes", "bytes"),
        ("a.shape=(3, 4) a.strides=(32, 8)", "bytes"),
        ("reinterpret_tensor(b, (5, 4), (1, 5), 16*s0)", "offset"),
        (str(torch.nn.Conv2d(3, 8, 3)), "Paste"),
        ("expected size 4==4, stride 1==3 at dim=0; expected size 3==3, stride 4==1", "Paste"),
        ("(" * 3_000_000, "up to"),
    ],
    ids=lambda value: value[:12],
)
def test_refusals(text, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.parse(text)
