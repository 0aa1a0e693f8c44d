"""Messages from BLAS, f2py and gfortran."""

import importlib.util
import json
import os
import subprocess
import sys
import tarfile
from pathlib import Path

import numpy as np
import pytest

import layoutviz as lv
from layoutviz.repair.explain.blas import ARGUMENTS
from tests.support import ROOT

from .support import check_fix

# Calls SciPy's OpenBLAS. Every size is 2, and every leading dimension too, except the one named.
CALLER = """
import ctypes as c, json, pathlib, sys, scipy
[path] = pathlib.Path(scipy.__file__).parent.with_name("scipy.libs").glob("libscipy_openblas*")
blas = c.CDLL(str(path))
letters = dict(side=b"L", uplo=b"U", diag=b"N", jobz=b"N", trans=b"N", transa=b"N", transb=b"N")
for routine, names, bad in json.loads(sys.argv[1]):
    def argument(name):
        if name in letters:
            return letters[name]
        if name in ("m", "n", "k", "nrhs", "lwork") or name.startswith(("ld", "inc")):
            return c.byref(c.c_int(0 if name == bad else 99 if name == "lwork" else 2))
        return (c.c_int * 999)(1, 2)
    if routine == "row-major":
        a, one = (c.c_float * 99)(), c.c_float(1)
        lda, ldb, ldc = (n - (name == bad) for name, n in dict(lda=4, ldb=3, ldc=3).items())
        blas.scipy_cblas_sgemm(101, 111, 111, 2, 3, 4, one, a, lda, a, ldb, one, a, ldc)
    else:
        getattr(blas, f"scipy_{routine}_")(*map(argument, names))
    c.CDLL(None).fflush(None)
    print("@", flush=True)
"""


def blas_says(calls):
    command = [sys.executable, "-c", CALLER, json.dumps(calls)]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return said.split("@\n")[:-1]


def test_each_argument_has_the_number_that_openblas_gives_it():
    calls = [
        (letter + routine, names.split(), bad)
        for routine, names in ARGUMENTS.items()
        for letter in "sd"
        for bad in [*(name for name in names.split() if name.startswith(("ld", "inc"))), "n", None]
    ]
    for (_, _, bad), message in zip(calls, blas_says(calls), strict=True):
        why = lv.explain(message)
        if bad in ("n", None):  # A size of 0 is legal, and so are the mended strides.
            assert message == ""
        else:
            assert f"is `{bad}`" in why.cause, message


def test_a_row_major_call_swaps_lda_and_ldb():
    calls = [("row-major", [], bad) for bad in ("lda", "ldb", "ldc", None)]
    lda, ldb, ldc, mended = blas_says(calls)
    assert "mend is your `lda`" in str(lv.explain(lda))
    assert "mend is your `ldb`" in str(lv.explain(ldb))
    assert "13 of SGEMM is `ldc`" in lv.explain(ldc).cause and mended == ""


@pytest.mark.gfortran
def test_f2py_refuses_to_copy_an_inout_array(tmp_path):
    source = "subroutine keep(a)\nreal(8), intent(inout) :: a(:, :)\na = a * 1\nend\n"
    source += "subroutine rows(a)\nreal(8) :: a(3, 2)\n!f2py intent(inout, c) a\nend\n"
    (tmp_path / "inout.f90").write_text(source)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    build = [sys.executable, *"-m numpy.f2py -c inout.f90 -m inout --backend meson".split()]  # noqa: SIM905
    subprocess.run(build, cwd=tmp_path, env=os.environ | {"PATH": path}, check=True)
    spec = importlib.util.spec_from_file_location("inout", next(tmp_path.glob("inout.*.*")))
    module = importlib.util.module_from_spec(spec)
    a = np.arange(6.0).reshape(2, 3)
    for x in a, a.T[::2], a.T.astype("f4"), a.T.astype("i8"), a.T.astype(">f8"):
        check_fix(module.keep, x, "in place", dtype=np.float64)
    check_fix(module.rows, a.T, "packed rows")


def compile_in(folder, *arguments):
    command = ["gfortran", "-fsyntax-only", "-fdiagnostics-color=always", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def compile_call(folder, body):
    (folder / "s.f90").write_text(
        f"subroutine s(x)\nuse ftorch\ntype(torch_tensor) tensor\n{body}\nend"
    )
    return compile_in(folder, "s.f90")


def call(declaration, arguments):
    return f"{declaration}\ncall torch_tensor_from_array(tensor, {arguments})"


@pytest.mark.gfortran
def test_a_generic_call_that_fits_no_form(tmp_path):
    (tmp_path / "ftorch.f90").write_text("""module ftorch
        integer, parameter :: torch_kCPU = 0
        type torch_tensor
        end type
        interface torch_tensor_from_array
          subroutine rank_2(tensor, data_in, layout, device_type)
            import torch_tensor
            type(torch_tensor) :: tensor
            real, pointer, contiguous, intent(in) :: data_in(:, :)
            integer :: layout(2), device_type
          end
        end interface
        end""")
    assert compile_in(tmp_path, "ftorch.f90") == ""
    message = compile_call(tmp_path, call("real :: x(2, 3)", "x, [1, 2], torch_kCPU"))
    why = lv.explain(message)
    assert "`target`" in why.fix and compile_call(tmp_path, why.code) == ""
    assert not lv.explain(message.replace("torch_tensor_from_array", "mpi_send")).found


@pytest.mark.ftorch
def test_each_rule_given_is_one_of_the_real_ftorch(tmp_path):
    with tarfile.open(ROOT / os.environ["FTORCH_ARCHIVE"]) as archive:
        archive.extractall(tmp_path, filter="data")
    [source] = tmp_path.glob("*/src")
    devices = [f"-DGPU_DEVICE_{name}=0" for name in ("NONE", "CUDA", "HIP", "XPU", "MPS")]
    files = ["_devices.F90", "_types.f90", "_tensor.f90", "_model.f90", ".f90"]
    assert compile_in(source, *devices, *(f"ftorch{file}" for file in files)) == ""
    good, usual = "real, target :: x(2, 3)", "x, [1, 2], torch_kCPU"
    for declaration, arguments in [
        ("real :: x(2, 3)", usual),
        ("real, target :: x(:, :)", usual),
        ("real, pointer :: x(:, :)", usual),
        ("complex, target :: x(2, 3)", usual),
        ("real, target :: x(1, 1, 1, 1, 1, 1)", "x, torch_kCPU"),
        (good, "transpose(x), [1, 2], torch_kCPU"),
        (good, "x(1:1, :), [1, 2], torch_kCPU"),
        (good, "x, [1], torch_kCPU"),
        (good, "x, [1_8, 2_8], torch_kCPU"),
        (good, "x, [1, 2]"),
        (good, "x, torch_kCPU, permute_dims=[2, 1]"),
        (good, f"{usual}, permute_shape=.true."),
    ]:
        why = lv.explain(compile_call(source, call(declaration, arguments)))
        assert why.lesson == "04_ftorch_layout", (declaration, arguments)
    assert compile_call(source, why.code) == ""
    assert compile_call(source, call("real, target, contiguous :: x(:, :)", usual)) == ""
