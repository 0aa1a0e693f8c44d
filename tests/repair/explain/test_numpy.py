import hashlib
import io

import numpy as np
import pytest

import layoutviz as lv

from .support import check_fix, explained, fixed, provoked

A = np.arange(24.0).reshape(4, 6)


@pytest.mark.parametrize(
    "x, call, cause",
    [
        (A.T, lambda x: x.view("f4"), "not neighbours"),
        (A[:, ::2], lambda x: x.view("u1"), "not neighbours"),
        (A.T, hashlib.sha256, "packed rows"),
        (A[:, :2], io.BytesIO().write, "packed rows"),
        (A.T, lambda x: memoryview(x).cast("B"), "packed rows"),
        (A.T, np.ctypeslib.ndpointer(flags="C").from_param, "packed rows"),
        (A, np.ctypeslib.ndpointer(flags="F").from_param, "packed columns"),
        (A.astype(">f8"), np.from_dlpack, "opposite order"),
        (np.ones(3, "i1,f4")["f1"], np.from_dlpack, "packed record"),
    ],
)
def test_the_fix_keeps_the_values_and_ends_the_error(x, call, cause):
    check_fix(call, x, cause)


def test_a_reshape_that_must_copy():
    for call in lambda: A.T.reshape(24, copy=False), lambda: setattr(A.T, "shape", 24):
        assert fixed(explained(call), A.T, shape=24).tolist() == A.ravel("F").tolist()


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: np.zeros((2, 3), "f4").view("f8"), "wider type"),
        (lambda: np.frombuffer(bytes(12)), "whole elements"),
        (lambda: np.ndarray((5, 3), "f8", np.zeros(7), strides=(16, 16)), "outside its buffer"),
        (lambda: np.zeros(0).reshape(3, 4), "empty"),
        (lambda: np.zeros(10).reshape(3, 4), "2 too few. The numbers point to no usual cause."),
        (lambda: np.zeros(101).reshape(100), "1 too many. The numbers point to no usual cause."),
        (lambda: np.zeros(70).reshape(-1, 9), "(-1, 9) needs a multiple of 9: 7 left over"),
        (lambda: np.zeros(70).reshape(3, -1, 9), "(3, -1, 9) needs a multiple of 27: 16 left"),
    ],
)
def test_causes_without_a_one_line_fix(call, cause):
    why = explained(call)
    assert cause in why.cause and why.code == ""


def record(array):
    marker = np.int32(array.nbytes).tobytes()
    return marker + array.tobytes() + marker


def read(data, dtype):
    """As np.fromfile does, leaving out a last part of an element."""
    return np.frombuffer(data, dtype, len(data) // np.dtype(dtype).itemsize)


def padded(image, pitch):
    rows = image.reshape(len(image), -1)
    return np.pad(rows, [(0, 0), (0, pitch - rows.shape[1])]).ravel()


MISHAPS = [
    ((7, 9), "f4", lambda a: read(record(a), "f4"), "Fortran record"),
    ((2, 3, 4, 5), "f4", lambda a: read(record(a), "f4"), "Fortran record"),
    ((60,), "i4", lambda a: read(record(a), "i4"), "Fortran record"),
    ((7, 9), "f8", lambda a: read(record(a), "f8"), "8 bytes"),
    ((7, 9), "i2", lambda a: read(record(a), "i2"), "2 bytes"),
    ((7, 9), "u1", lambda a: read(record(a), "u1"), "1 byte"),
    ((6, 9), "f4", lambda a: read(record(a), "f8"), "float32 but read as float64"),
    ((7, 9), "f4", lambda a: read(record(a), "f8"), "float32 but read as float64"),
    ((7, 9), "f8", lambda a: read(record(a), "f4"), "float64 but read as float32"),
    ((5, 7, 9), "f4", lambda a: read(b"".join(map(record, a)), "f4"), "5 Fortran records"),
    ((6, 9), "f4", lambda a: read(a.tobytes(), "f8"), "float32 read as float64"),
    ((7, 9), "f8", lambda a: read(a.tobytes(), "f4"), "float64 read as float32"),
    ((7, 9, 2), "f4", lambda a: read(a.tobytes(), "u1"), "float32 read as uint8"),
    ((90, 133, 3), "u1", lambda a: padded(a, 400), "pitch of 400"),
    ((90, 133, 3), "u1", lambda a: padded(a, 512), "pitch of 512"),
    ((30, 50), "u1", lambda a: padded(a, 128), "pitch of 128"),
    ((8, 8), "u1", lambda a: padded(a, 9), "pitch of 9"),
    ((15, 60), "u1", lambda a: padded(a, 64), "pitch of 64"),
    ((13, 7), "f4", lambda a: padded(a.T, 16), "Fortran column of 13"),
    ((200, 28, 28), "u1", lambda a: read(bytes(16) + a.tobytes(), "u1"), "header"),
    ((60, 85), "f4", lambda a: np.pad(a, 2).ravel(), "halo of 2"),
    ((9, 8, 3), "u1", lambda a: np.pad(a, [(0, 0), (0, 0), (0, 1)]).ravel(), "fourth channel"),
]


@pytest.mark.parametrize("shape, dtype, mishap, cause", MISHAPS)
def test_the_numbers_give_the_cause_and_its_fix_gives_the_array(shape, dtype, mishap, cause):
    wanted = np.random.default_rng(0).uniform(1, 200, shape).astype(dtype)
    x = mishap(wanted)
    why = explained(x.reshape, shape)
    assert "probably" in why.cause and cause in why.cause
    assert np.array_equal(fixed(why, x), wanted)


@pytest.mark.parametrize(
    "real, asked",
    [
        ((181, 361), (180, 360)),
        ((20, 784), (64, 784)),
        ((181, 360), (180, 360)),
        ((1801, 3600), (1800, 3600)),
        ((13, 73, 144), (12, 73, 144)),
    ],
)
def test_the_shape_that_the_data_probably_has(real, asked):
    x = np.zeros(real).ravel()
    assert fixed(explained(x.reshape, asked), x).shape == real


def test_numpy_leaves_out_a_leading_unknown_extent():
    assert "10 whole blocks and 2 values" in str(explained(np.zeros(632).reshape, -1, 7, 9))


@pytest.mark.parametrize("shape", [(6,), (4, 6), (5, 1), (3, 4, 3), (2, 1, 5, 2), (-1, 3, 4)])
def test_every_fix_that_needs_no_dtype_runs(shape):
    for size in range(160):
        x = np.zeros(size, "f4")
        try:
            x.reshape(shape)
        except ValueError as error:
            why = lv.explain(error)
            assert why.found and f"{size} value" in why.cause
            if why.code and "view" not in why.code:
                assert 0 < fixed(why, x).size <= size


def test_images_with_their_channels_first():
    pillow = pytest.importorskip("PIL.Image")
    axes = pytest.importorskip("matplotlib.figure").Figure().subplots()
    x = np.arange(216, dtype="u1").reshape(3, 8, 9)
    assert pillow.fromarray(fixed(explained(pillow.fromarray, x), x)).size == (9, 8)
    assert axes.imshow(fixed(explained(axes.imshow, x), x)).get_size() == (8, 9)


def test_big_endian_values_in_pandas():
    pandas = pytest.importorskip("pandas")
    check_fix(lambda x: pandas.Series(x).value_counts(), A[0].astype(">f8"), "opposite order")


def test_extra_rows_are_not_taken_for_padded_columns():
    x = np.zeros(61 * 85)
    assert fixed(explained(x.reshape, 60, 85), x).shape == (61, 85)


def test_two_left_over_for_each_block_are_markers():
    assert "two for each block" in str(explained(np.zeros(6 * 65).reshape, -1, 7, 9))


@pytest.mark.parametrize("axes", [(1, 0), (2, 1, 0), (1, 2, 0), (0, 2, 1)])
def test_shapes_with_their_axes_in_another_order(axes):
    wanted = A if len(axes) == 2 else A.reshape(2, 3, 4)
    x = wanted.transpose(axes)
    for why in explained(np.add, wanted, x), explained(np.copyto, wanted.copy(), x):
        assert np.array_equal(fixed(why, x), wanted)


def test_shapes_that_leave_the_order_open_or_just_differ():
    assert explained(np.add, np.zeros((3, 8, 8)), np.zeros((8, 8, 3))).code == ""
    assert not lv.explain(provoked(np.add, A, A[:3])).found


def test_a_crop_that_has_the_shape_is_not_reshaped_again():
    assert explained(np.zeros(84).reshape, 7, 9).code == "x.reshape(7, 12)[:, :9]"
