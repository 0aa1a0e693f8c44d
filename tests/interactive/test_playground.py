import numpy as np
import pytest
import torch

import layoutviz as lv
from layoutviz.interactive.play import play


def reproduced(layout, operations=""):
    scope = {}
    exec(play(layout, operations)[0], scope)
    assert np.array_equal(scope["x"], scope["result"].offsets())
    return scope["result"]


@pytest.mark.parametrize(
    "chain",
    [
        ".permute(2, 0, 1)[1:, ::2]",
        ".transpose(0, -1).unsqueeze(-1).expand(2, -1, 3, 2, 5)",
        "[..., None, 1].squeeze()",
        "[..., ::2].flatten(1).view(3, -1).T",
        ".flip(0, 2).reshape((2, 3, 2, 2))",
    ],
)
def test_operations_agree_with_torch(chain):
    expected = eval(f"x{chain}", {"x": torch.arange(24).reshape(2, 3, 4)})
    for typed in (chain, f"t{chain}", f" {chain.upper()} "):
        assert np.array_equal(reproduced("2x3x4", typed).offsets(), expected)


@pytest.mark.parametrize(
    "text",
    [
        "(3,2):(1,4)",
        "sizes [3, 2], strides [1, 4]",
        "real :: a(4,2); a(1:3,:)",
        "a(4,2); a(1:3,:); ! stride 4",
        "torch.Size([3, 2]), (1, 4)",
        "Float(3, 2, strides=[1, 4])",
        "type(cell), target :: a(4,2)\na(:3,:)",
        "integer, parameter :: n = 4  ! it's four\nREAL(wp) :: a(n, &\n  2)\na(:n-1, :)",
    ],
)
def test_every_kind_of_start(text):
    assert reproduced(text) == lv.Layout((3, 2), (1, 4))


@pytest.mark.parametrize(
    "chain, cause",
    [(".transpose(0, 1)", "NumPy"), (".T.view(-1)", "merging"), (".clone()", "trace")],
)
def test_refusals(chain, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        play("2x3", chain)


def test_the_puzzles_in_its_notebook():
    assert reproduced("3x4", ".T[::-1, ::2]").strides == (-1, 8)
    assert reproduced("2x3x4", "[..., ::2].flatten()") == lv.Layout(12, 2)
    assert reproduced("4", ".expand(3, 4)") == lv.Layout((3, 4), (0, 1))


def test_nothing_typed_is_executed(tmp_path):
    code = f"open({str(tmp_path / 'made')!r}, 'w')"
    for texts in [(code, ""), (f"real :: a({code})", ""), ("3", code), ("3", f"[{code}]")]:
        with pytest.raises(lv.LayoutError):
            play(*texts)
    assert not list(tmp_path.iterdir())
