"""Each verdict, and each fix, against the real receiver."""

import ctypes
import importlib.util
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import torch

import layoutviz as lv


def odd_arrays():
    def matrix(dtype=float):
        return np.arange(12).astype(dtype).reshape(3, 4)

    def field(before):
        records = np.zeros((3, 4), [("a", before), ("b", "f8")])
        records["b"] = matrix()
        return records["b"]

    unaligned = np.ndarray((3, 4), float, bytearray(97), 1)
    unaligned[...] = matrix()
    bases = [
        matrix,
        lambda: matrix(">f8"),
        lambda: field("f8"),
        lambda: field("i4"),
        lambda: unaligned,
    ]
    views = [
        *(lambda x: x, lambda x: x.T, lambda x: x[:1], lambda x: x[:, :1], lambda x: x[:1, :1]),
        *(lambda x: x[::-1], lambda x: x[:1][::-1], lambda x: x[:, ::2], lambda x: x[:, :2]),
        *(lambda x: x[:, :2].T, lambda x: x[:2].T, lambda x: np.broadcast_to(x[0], (2, 4))),
    ]
    return [view(base()) for base in bases for view in views]


def fixed(x, verdict):
    result = eval(verdict.fix, {"x": x})
    assert np.array_equal(result, x)
    return result


@pytest.mark.filterwarnings("ignore:The given NumPy array is not writable")
def test_torch():
    others = [
        np.zeros(2, dtype) for dtype in ["?", "e", "g", "G", "q", "Q", "H", "U3", "O", "M8[s]"]
    ]
    for x in [*odd_arrays(), *others, np.zeros((0, 3))[:, ::-1], np.zeros(())]:
        verdict = lv.check_handover(x, "torch")
        try:
            tensor = torch.from_numpy(x)
        except (TypeError, ValueError):
            assert verdict.outcome == "refused", (x.dtype, x.strides)
            assert x.dtype.kind in "UOM" or torch.from_numpy(fixed(x, verdict)).shape == x.shape
        else:
            assert verdict.outcome == "shared", (x.dtype, x.strides)
            assert not x.size or tensor.data_ptr() == x.ctypes.data


FORTRAN = """
subroutine locate(a, m, n, address)
  integer, intent(in) :: m, n
  real(8), intent(in) :: a(m, n)
  integer(8), intent(out) :: address
  address = loc(a)
end
subroutine update(a, m, n)
  integer, intent(in) :: m, n
  real(8), intent(inout) :: a(m, n)
end
"""


@pytest.mark.gfortran
def test_f2py(tmp_path):
    (tmp_path / "probe.f90").write_text(FORTRAN)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    build = [
        sys.executable,
        "-m",
        "numpy.f2py",
        "-c",
        "probe.f90",
        "-m",
        "probe",
        "--backend",
        "meson",
    ]
    subprocess.run(build, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    spec = importlib.util.spec_from_file_location("probe", next(tmp_path.glob("probe.*.*")))
    probe = importlib.util.module_from_spec(spec)
    for x in odd_arrays():
        verdict = lv.check_handover(x, "f2py")
        real = "shared" if probe.locate(x) == x.ctypes.data else "copied"
        assert verdict.outcome == real, (x.dtype, x.shape, x.strides)
        if real == "copied":
            with pytest.raises(ValueError, match="inout"):
                probe.update(x)
            x = fixed(x, verdict)
            assert probe.locate(x) == x.ctypes.data


def read_as_c_would(x, count):
    return np.frombuffer(ctypes.string_at(x.ctypes.data, 8 * count), float)


def test_c_pointer():
    for x in odd_arrays():
        room = (np.lib.array_utils.byte_bounds(x)[1] - x.ctypes.data) // 8
        right = room >= x.size and np.array_equal(read_as_c_would(x, x.size), x.ravel())
        verdict = lv.check_handover(x, "c_pointer")
        if x.any():  # A lone zero reads the same in either byte order.
            assert verdict.outcome == ("shared" if right else "misread"), (x.dtype, x.strides)
        if verdict.fix:
            assert np.array_equal(read_as_c_would(fixed(x, verdict), x.size), x.ravel())


def test_blas_finds_every_element_through_the_leading_dimension():
    outcomes = set()
    for x in odd_arrays():
        verdict = lv.check_handover(x, "blas")
        outcomes.add(verdict.outcome)
        if verdict.outcome != "shared":
            x = fixed(x, verdict)
            verdict = lv.check_handover(x, "blas")
        rows, step = x if "row-major" in verdict.reason else x.T, verdict.leading_dimension
        where = lv.Layout(rows.shape, (step, 1)).offsets()
        assert step >= rows.shape[1]
        assert np.array_equal(read_as_c_would(x, where.max() + 1)[where], rows)
    assert outcomes == {"shared", "copied"}


@pytest.mark.parametrize("to", ["f2py", "c_pointer", "blas"])
def test_the_fix_for_a_tensor_works(to):
    plain = torch.ones(3, 4)
    for x in [plain, plain.clone().requires_grad_(), plain.bfloat16(), (plain * 1j).conj()]:
        x = x[:, ::2]
        verdict = lv.check_handover(x, to)
        assert verdict.outcome != "shared"
        assert lv.check_handover(eval(verdict.fix, {"x": x}), to).outcome == "shared"
