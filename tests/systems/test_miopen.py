import pytest
import torch

import layoutviz as lv


def test_it_names_a_real_channels_last_tensor():
    x = torch.zeros(63, 1, 3, 3).to(memory_format=torch.channels_last)
    assert lv.miopen.get_layout(x, "n, c, h, w") == "NHWC"
    assert lv.miopen.from_name(x.shape, "nhwc", "NCHW") == lv.layout_of(x)


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda x: lv.miopen.get_layout(x, "NCH"), "9 different letters"),
        (lambda x: lv.miopen.get_layout(x, "ABCDEFGHI", "lens"), "strides_only"),
        (lambda x: lv.miopen.exact_layouts(x, "ABCDEFGHI"), "limit is rank 8"),
        (lambda x: lv.miopen.from_name((2, 2), "HW", "NC"), "letters of labels"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        call(lv.Layout.row_major((1,) * 9))
