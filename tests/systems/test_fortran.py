import random

import pytest

import layoutviz as lv

L = lv.Layout


@pytest.mark.parametrize(
    "declaration",
    [
        "real(wp), dimension(2,3), target :: a",
        "REAL*8 A(0:1,3)",
        "real(kind=4)::a(2,3)",
        "double precision :: t(pcols, pver+1)",
        "real :: a(2, & ! rows, then (columns\n  & 3)  ! a comment",
        "real(kind=selected_real_kind(6, 37)), DIMENSION (9,9), intent(in out) :: a ( 2 , 3 )",
        "integer, parameter :: n = 2, m = n + 1\r\nreal :: s, a(n,m) = 0.0",
        "character(len=8) :: a(-1:0, (2**3-1)/2)",
        "type(cell) :: a(is:ie, max(1, grid % nz))",
        "a(2,3)",
        "C     sizes\n      PARAMETER (K=2)\n      REAL*8 A\n      DIMENSION A(K,\n     &  3)",
        "subroutine f(a)\n#ifdef X\nreal, allocatable :: a(:,:)\nallocate(a(2,3), stat=i)\nend",
        "integer, parameter :: wp = real64, dp = kind(1d0)\ncommon /c/ a(2,3)",
    ],
)
def test_declarations_as_people_write_them(declaration):
    sizes = {"PCOLS": 2, "pver": 2, "is": 4, "ie": 5, "grid%nz": 3}
    assert lv.fortran.section(declaration, sizes=sizes) == L.column_major((2, 3))


@pytest.mark.parametrize(
    "section", ["t(1:ncol,:)", " T ( : NCOL , : ) ", "(1:3,:)", "1:ncol:1, ::"]
)
def test_sections_as_people_write_them(section):
    assert lv.fortran.section("real t(4,2)", section, "ncol = 3") == L((3, 2), (1, 4))


@pytest.mark.parametrize(
    "declaration, section, cause",
    [
        ("real, allocatable :: a(:,:)", None, "deferred.*Write the sizes"),
        ("real :: a(3,*)", None, "assumed"),
        ("real :: a(n)", None, "'n' has no value"),
        ("real :: a(9**9**9)", None, "too large"),
        ("real :: a(10**10,10**10)", None, "64 bits"),
        ("real :: a(1/0)", None, "divides by zero"),
        (f"real :: a({'(' * 500}1{')' * 500})", None, "limit"),
        ("real :: a(__import__('os').getpid())", None, "unexpected"),
        ("real :: a(2.5)", None, "'.' is unexpected"),
        ("real :: a[2,3]", None, "round brackets"),
        ("real :: a(2,3", None, "brackets"),
        ("real :: a", None, "no array"),
        ("real :: a(2), b(3)", None, "Several"),
        ("real :: a(4,3)", "b(:,:)", "not declared"),
        ("real :: a(4,3)", "a(:)", "rank 1.*rank 2"),
        ("real :: a(4,3)", "a(0:2,:)", "0 is out of bounds.*1:4"),
        ("real :: a(4,3)", "a(::0,:)", "step 0"),
        ("real :: a(4,3)", "a([1,2],:)", "copies"),
        ("real :: a(4,3)", "a[1:2,:]", "round brackets"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_refusals(declaration, section, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.fortran.section(declaration, section)


def test_reshape_refusals():
    with pytest.raises(lv.LayoutError, match="needs 6 values"):
        lv.fortran.reshape([1, 2], (2, 3))
    with pytest.raises(lv.LayoutError, match=r"from 1: try \[2, 1\]"):
        lv.fortran.reshape(range(6), (2, 3), (1, 0))


@pytest.mark.gfortran
def test_random_sections_against_gfortran():
    rng, declaration = random.Random(0), "integer :: a(-7/2:2, 2*2-1, 0:2**2)"

    def subscript(low, high):
        lo, hi, step = rng.randint(low, high), rng.randint(low, high), rng.choice([1, 2, -1, -3])
        return rng.choice([f"{lo}", ":", f"{lo}:", f":{hi}", f"{lo}:{hi}:{step}", f"::{step}"])

    sections = [f"a({subscript(-3, 2)},{subscript(1, 3)},{subscript(0, 4)})" for _ in range(100)]
    fill = f"{declaration}, i\na = reshape([(i, i=0,size(a)-1)], shape(a))\n"
    printed = lv.fortran.run(fill + "".join(f"print '(*(i4))', {s}\n" for s in sections) + "end")
    for section, line in zip(sections, printed.splitlines(), strict=True):
        offsets = lv.fortran.section(declaration, section).offsets()
        assert offsets.ravel("F").tolist() == [*map(int, line.split())], section


@pytest.mark.gfortran
@pytest.mark.parametrize(
    "source, cause",
    [
        ("nonsense\nend", "gfortran failed"),
        ("error stop 3\nend", "status 3"),
        ("do\nend do\nend", "stopped"),
    ],
)
def test_a_failed_run_says_why(source, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.fortran.run(source, timeout=1)


def test_without_gfortran_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(lv.LayoutError, match="apt install gfortran"):
        lv.fortran.run("end")
