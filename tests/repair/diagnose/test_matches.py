"""`assert_matches` is a check that can fail, and `.matches` agrees with it."""

import numpy as np
import pytest
import torch

import layoutviz as lv

A = np.arange(200, 212.0).reshape(3, 4)
FIELD = np.random.default_rng(0).normal(size=(20, 30))
HOLES = np.where(FIELD > 1, np.nan, FIELD)
TRACE_GAS = np.where(np.arange(30) == 7, 1e-9, 1) * FIELD


@pytest.mark.parametrize(
    "expected, got, options",
    [
        (A, A.copy(order="F"), {}),
        (A, A.astype(int), {}),
        (HOLES, torch.tensor(HOLES), {}),
        (FIELD, FIELD.astype("f4"), {}),
        (FIELD, FIELD.astype("f2"), {}),
        (torch.tensor(FIELD).bfloat16(), FIELD, {}),
        (FIELD, np.nextafter(FIELD, 9), {}),
        (A, A + 0.4, {"atol": 0.5}),
        (1e-9 * A, np.zeros((3, 4), "f2"), {"atol": 1e-6}),
        (A.astype(str), A.astype(str), {}),
        (np.ones((0, 3)), np.ones((0, 3)), {}),
        (np.array(2.5), torch.tensor(2.5), {}),
    ],
)
def test_arrays_that_match(expected, got, options):
    assert lv.assert_matches(expected, got, **options) is None
    assert lv.diagnose(expected, got, **options).matches is True


@pytest.mark.parametrize(
    "expected, got, options",
    [
        (np.arange(6.0), np.zeros(6), {}),
        (A, A.T.reshape(3, 4), {}),
        (A, A[None], {}),
        (A[:1].repeat(3, 0), A[0], {}),
        (A, A + 0.4, {}),
        (A, A + 0.4, {"rtol": 0, "atol": 0}),
        (FIELD, FIELD.astype("f4"), {"rtol": 0}),
        (FIELD, FIELD.astype("f4").astype("f8"), {}),
        (FIELD, HOLES, {"atol": 100}),
        (1e-9 * A, np.zeros((3, 4), "f2"), {}),
        (TRACE_GAS, TRACE_GAS.astype("f2"), {}),
        (1e5 * A, np.full((3, 4), np.inf, "f2"), {}),
        (np.ones((0, 3)), np.ones((3, 0)), {}),
    ],
)
def test_arrays_that_do_not(expected, got, options):
    result = lv.diagnose(expected, got, **options)
    assert result.matches is False
    with pytest.raises(AssertionError) as failure:
        lv.assert_matches(expected, got, **options)
    assert str(failure.value) == str(result)
