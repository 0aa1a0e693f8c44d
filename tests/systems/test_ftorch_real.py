"""The advice, compiled against a real build of FTorch and run at sizes that it never saw."""

import hashlib
import os
import re
import subprocess
import tarfile
import tempfile
from itertools import permutations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
import torch

import layoutviz as lv

pytestmark = pytest.mark.ftorch

NO_ARCHIVE = (
    "These tests build FTorch from its source. Download release 1.1.0 from "
    "https://github.com/Cambridge-ICCS/FTorch/archive/refs/tags/v1.1.0.tar.gz and run "
    "`make test-ftorch FTORCH_ARCHIVE=path/to/the.tar.gz`. They also need cmake, g++ and gfortran."
)


def call(*command, cwd=None):
    done = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def build(archive):
    """Where FTorch is installed. One build serves each archive and version of torch."""
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()[:12]
    prefix = Path(__file__).parents[2] / "build" / f"ftorch-{digest}-torch-{torch.__version__}"
    if not (prefix / "complete").exists():
        with tempfile.TemporaryDirectory() as folder, tarfile.open(archive) as source:
            source.extractall(folder, filter="data")
            [project] = Path(folder).glob("*/CMakeLists.txt")
            options = [
                f"-DCMAKE_PREFIX_PATH={torch.utils.cmake_prefix_path}",
                f"-DCMAKE_INSTALL_PREFIX={prefix}",
                "-DCMAKE_INSTALL_LIBDIR=lib",
            ]
            call("cmake", "-S", project.parent, "-B", "out", *options, cwd=folder)
            call("cmake", "--build", "out", "--target", "install", cwd=folder)
        (prefix / "complete").touch()
    return prefix


@pytest.fixture(scope="module")
def compile_and_run(tmp_path_factory):
    archive = Path(os.environ.get("FTORCH_ARCHIVE", "")).expanduser()
    if not archive.is_file():
        pytest.fail(f"FTORCH_ARCHIVE names no file. {NO_ARCHIVE}", pytrace=False)
    prefix = build(archive)
    library = [f"-I{prefix}/include/ftorch", f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib"]

    def run(source, *flags):
        folder = tmp_path_factory.mktemp("ftorch")
        (folder / "main.f90").write_text(HARNESS + source)
        call("gfortran", *flags, "main.f90", *library, "-lftorch", cwd=folder)
        return call(folder / "a.out")

    return run


class Case(NamedTuple):
    """A routine declares `declaration`. A dummy is given `actual`, a part of the array `owned`."""

    declaration: str
    section: str
    copied: bool
    want: tuple = (2, 1)
    owned: str = ""
    actual: str = "owned"
    setup: str = ""


HARNESS = Path(__file__).with_suffix(".f90").read_text()
STATE = re.search(r"(?s)type state_t.*end type\n", HARNESS)[0]
EXAMPLE = {"pcols": 4, "ncol": 4, "pver": 3, "k": 1}  # It hides every gap.
RUNS = [(7, 3, 5, 2), (4, 4, 4, 4), (3, 5, 1, 3)]  # pcols, pver, ncol, k
OWNED = "real :: owned(pcols,pver)"
GAPPED = {"owned": "real, target :: owned(2*pcols,pver)", "actual": "owned(::2,:)"}
ALLOCATE_Q = "allocate(state%q(pcols,pver,2))"
LONG = "a_name_as_long_as_fortran_allows_" + "x" * 30

CASES = [
    *(
        Case("real(wp), target :: x(pcols,pver,2)", section, copied, want)
        for want in permutations([1, 2, 3])
        for section, copied in [("x", False), ("x(:ncol,:,:)", True), ("x(:,:,2:)", False)]
    ),
    *(
        Case(f"{kind} :: x(pcols,pver)", section, section != "x")
        for kind in ["real", "real(r8)", "real*8", "real(4)", "integer", "integer(i2)", "integer*1"]
        for section in ["x", "x(:ncol,:)"]
    ),
    Case("integer, parameter :: int8 = 8\ninteger(int8) :: x(pcols,pver)", "x", False),
    Case("integer, parameter :: real8 = 8\nreal(real8) :: x(pcols,pver)", "x", False),
    Case("byte :: x(pcols,pver)", "x", False),
    Case("real :: x(pcols,pver)", "x(1:pcols,:k)", False),
    Case("real :: x(pcols,pver)", "x(1:size(x,1):1,2:)", False, (1, 2)),
    Case("real :: x(pcols,pver)", "x(:ncol,k)", False, (1,)),
    Case("real :: x(pcols,pver)", "x(:ncol,k:k)", False),
    Case("real :: x(pcols,pver)", "x(ncol,:)", True, (1,)),
    Case("real :: x(pcols,pver)", "x(:,pver:1:-1)", True),
    Case("real :: x(pcols,pver)", "x(:,::k)", True),
    Case("real :: x(pcols,pver)", "x(:ncol-1,:)", True),
    Case("real :: x(0:pcols,-1:pver)", "x(0:pcols,1:)", False),
    Case("real :: x(0:pcols,-1:pver)", "x(1:pcols,:)", True),
    Case("real, dimension(in_shape(1), in_shape(2)), target :: x", "x", False),
    Case("real :: x(2,1,3,2,ncol,2)", "x", False, (1, 2, 3, 4, 5, 6)),
    Case("real :: x(2,1,3,2,pcols,2)", "x(:,:,:,:,:ncol,:)", True, (6, 1, 3, 2, 5, 4)),
    Case("real :: x(3,2), y(6)\nequivalence (x, y)", "x", True),
    Case("real :: x(3,2)\ncommon /c/ x", "x", True),
    Case("real :: x(pcols,pver), x_copy", "x(:ncol,:)", True),
    Case(f"integer :: {LONG}(3,2,2)", LONG, False, (2, 3, 1)),
    Case("real, allocatable :: x(:,:)", "x", False, setup="allocate(x(0:pcols,pver))"),
    Case("real, allocatable :: x(:,:)", "x(1:pcols,:)", True, setup="allocate(x(0:pcols,pver))"),
    Case("real, pointer, contiguous :: x(:,:)", "x", False, setup="allocate(x(pcols,pver))"),
    *(
        Case(f"real, intent({intent}){more} :: x{bounds}", "x", copied, owned=OWNED)
        for intent in ["in", "out", "inout"]
        for more, bounds, copied in [
            ("", "(pcols,pver)", True),
            (", target", "(pcols,pver)", False),
            (", contiguous", "(:,:)", True),
            (", target, contiguous", "(:,:)", False),
        ]
    ),
    Case("real, intent(out), target :: x(pcols,pver)", "x(:ncol,:)", True, owned=OWNED),
    Case("real, intent(inout), target :: x(pcols,*)", "x(:,:k)", False, owned=OWNED),
    Case("real, intent(inout), target :: x(:,:)", "x", True, **GAPPED),
    Case("real, intent(inout), target :: x(0:,:)", "x(:,k)", True, (1,), **GAPPED),
    Case("real, intent(in), pointer :: x(:,:)", "x", True, **GAPPED),
    Case("type(state_t) :: state", "state%t", True),
    Case("type(state_t), target :: state", "state%t", False),
    Case("type(state_t), target :: state(5)", "state(k)%t(:,2:)", False, (1, 2)),
    Case("type(state_t), target :: state", "state%q(:,:,2)", False, setup=ALLOCATE_Q),
    Case("type(state_t) :: state", "state%q(:ncol,:,:)", True, (3, 1, 2), setup=ALLOCATE_Q),
    Case("type(state_t) :: state", "state%p", True, setup="allocate(state%p(pcols,pver))"),
]


def subroutine(number, case, advised):
    """It prints the section, what Torch sees, the section again, and how many cells changed."""
    lines = advised.fortran.splitlines()
    uses = "\n".join(line for line in lines if line.startswith("use "))
    rest = "\n".join(line for line in lines if not line.startswith("use "))
    whole = "owned" if case.owned else re.sub(r"\([^%]*\)$", "", case.section)
    fill = f"{whole} = &\nreshape([(i, i=1,size({whole}))], &\nshape({whole}))"
    count = f"print *, count({whole} < 0)"
    show = f"print '(*(i0,1x))', int({case.section})"
    declared, executed = re.match(r"(?s)((?:.*\s::\s(?:&\n)?[^\n]*\n)?)(.*)", rest).groups()
    return f"""
subroutine case{number}
  use harness
  implicit none
  {case.owned}
  {fill if case.owned else ""}
  call inner({case.actual if case.owned else ""})
  {count if case.owned else ""}
contains
  subroutine inner({"x" if case.owned else ""})
    {uses}
    {case.declaration}
    type(torch_tensor) :: tensor
{declared}
    {case.setup}
    {"" if case.owned else fill}
    {fill.replace("owned", "x") if "(out)" in case.declaration else ""}
    print '(*(i0,1x))', shape({case.section})
    {show}
{executed}
    call run_model(tensor, .{writes(case)}.)
{advised.after}
    {show}
    {"" if case.owned else count}
  end subroutine
end subroutine
"""


def writes(case):
    return "intent(in)" not in case.declaration or "pointer" in case.declaration


def advised_calls():
    """The call for 1.1, and each reordering copy for permute_shape, which 1.1 can also run."""
    for case in CASES:
        calls = lv.ftorch.advise(STATE + case.declaration, case.want, EXAMPLE, case.section).calls
        assert calls["layout"].copied == case.copied, case
        yield case, calls["layout"]
        if "permute_shape" in calls and "reshape" in calls["permute_shape"].fortran:
            yield case, calls["permute_shape"]


@pytest.mark.parametrize("flags", ["-fcheck=bounds,pointer", "-O2 -fdefault-real-8"])
def test_torch_reads_and_writes_the_right_cells_at_other_sizes(compile_and_run, flags):
    advised = list(advised_calls())
    calls = "".join(f"call case{number}\n" for number in range(len(advised)))
    source = "".join(subroutine(number, *pair) for number, pair in enumerate(advised))
    source += "use harness\n"
    for pcols, pver, ncol, k in RUNS:
        source += f"{pcols=}; {pver=}; {ncol=}; {k=}; in_shape = [ncol, pver]\n{calls}"
    lines = iter(compile_and_run(source + "end", *flags.split()).splitlines())
    for case, how in advised * len(RUNS):
        shape, before, extents, strides, seen, after, [changed] = (
            [*map(int, next(lines).split())] for _ in range(7)
        )
        wanted = np.reshape(before, shape, order="F").transpose([axis - 1 for axis in case.want])
        assert (tuple(extents), seen) == (wanted.shape, wanted.ravel("F").tolist()), case
        sign = -1 if writes(case) else 1
        assert after == [sign * value for value in before], case
        assert changed == (len(before) if writes(case) else 0), case
        if how.layout.shape == wanted.shape:
            assert how.layout.strides == tuple(strides), case
    assert next(lines, None) is None


def test_a_kind_that_torch_lacks_stops_the_program(compile_and_run):
    case = Case("double precision :: x(3,2)", "x", False)
    source = subroutine(0, case, lv.ftorch.advise(case.declaration, "2 1").calls["layout"])
    compile_and_run(source + "call case0\nend")
    with pytest.raises(AssertionError, match="ERROR STOP unsupported_kind"):
        compile_and_run(source + "call case0\nend", "-fdefault-real-8")  # It now has 128 bits.
