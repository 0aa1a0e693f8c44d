import subprocess
import sys

import numpy as np
import pytest
import torch
from numpy.lib.stride_tricks import sliding_window_view

import layoutviz as lv

L = lv.Layout


def test_the_offset_counts_from_the_owning_buffer():
    a = np.zeros((3, 4), np.float32)
    assert lv.layout_of(a[1:][::-1, 2]) == L((2,), (-4,), 10)
    assert lv.layout_of(sliding_window_view(a[1], 2)) == L((3, 2), (1, 1), 4)
    assert lv.layout_of(np.frombuffer(bytes(32), np.int32, offset=8)) == L((6,), (1,), 2)
    assert lv.layout_of(torch.zeros(3, 4)[1:].numpy()) == L((2, 4), (4, 1), 4)


def test_a_meta_tensor_needs_no_data():
    assert lv.layout_of(torch.empty(10**6, 10**6, device="meta")[2]) == L((10**6,), (1,), 2 * 10**6)


def test_record_fields():
    odd = np.zeros(4, [("a", "i2"), ("b", "f4"), ("c", "i2")])["b"]
    assert lv.layout_of(odd) == L((4,), (2,))
    assert lv.layout_of(odd[::-1]) == L((4,), (-2,), 6)
    with pytest.raises(lv.LayoutError, match="not whole elements.*copy"):
        lv.layout_of(np.zeros(4, [("a", "i1"), ("b", "f4")])["b"])


@pytest.mark.parametrize("thing, fix", [(torch.eye(2).to_sparse(), "to_dense"), ([1], "asarray")])
def test_things_without_strides(thing, fix):
    with pytest.raises(lv.LayoutError, match=fix):
        lv.layout_of(thing)


def python(code):
    return subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    ).stdout


def test_importing_loads_nothing_heavy():
    code = """
import sys, layoutviz as lv
lv.show(lv.ftorch.from_array((2, 3))), lv.cost, lv.diagnose, lv.cntk, lv.onednn, lv.exercise
print({"torch", "matplotlib", "ipywidgets"} & set(sys.modules))
"""
    assert python(code) == "set()\n"


def test_everything_else_works_without_torch():
    code = """
import sys
sys.modules["torch"] = None
import numpy as np, layoutviz as lv
x = np.arange(6).reshape(2, 3)
[getattr(lv, name) for name in lv.__all__], lv.plot(x), lv.playground(), lv.trace("x.T", x=x)
print(lv.diagnose(x, x.T).code, lv.check_handover(x, "torch").outcome)
try:
    lv.hidden_copies(print)
except lv.LayoutError as error:
    print(error)
"""
    assert python(code).startswith("got.T shared\nhidden_copies needs PyTorch. Install")
