import pytest
import torch

import layoutviz as lv


def column_major(*shape):
    return torch.zeros(shape[::-1]).permute(*reversed(range(len(shape))))


@pytest.mark.parametrize(
    "model, operation",
    [
        (torch.nn.Conv1d(3, 2, 2), "conv1d"),
        (torch.nn.Softmax(1), "softmax"),
        (torch.nn.LayerNorm(5), "layer_norm"),
        (torch.nn.Flatten(), "flatten"),
    ],
)
def test_a_column_major_input_is_copied_and_a_contiguous_one_is_not(model, operation, capfd):
    [copy] = lv.hidden_copies(model, column_major(4, 3, 5))
    assert (copy.operation, copy.bytes) == (operation, 4 * 3 * 5 * 4)
    assert len(lv.hidden_copies(model, torch.zeros(4, 3, 5))) == 0
    assert capfd.readouterr().err == ""


def test_repeats_are_grouped():
    frozen = torch.nn.Linear(16, 8).requires_grad_(False)
    [copy] = lv.hidden_copies(frozen, column_major(38, 60, 16))
    assert (copy.count, copy.bytes) == (38, 38 * 60 * 16 * 4)
