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


def in_columns(code, tail):
    return f"      {code:66}{tail}"


@pytest.mark.parametrize(
    "declaration",
    [
        "real :: a(4, &\n     12)",
        "      real :: a(4, &\n     12)",
        "real :: a(4,1&\n\n  ! a comment\n  &2)",
        "      REAL A(4,\n     >  12)",
        "REAL A(4,\n     c  1\nC-----\n     !2)",
        "\tREAL A(4,\n\t1 12)",
        "C-----\nCOMMENT: IT'S HERE &\n*\n      REAL A(4,12)",
        in_columns("REAL A(4,12)", "MAIN0010"),
        in_columns("PARAMETER (N=", "00000010") + "\n     +12)\n      REAL A(4,N)",
        in_columns("real :: a(4,", "&\n     &12)"),
        "      real :: " + "b, " * 25 + "a(4,12)",
        "      integer, parameter :: cols = 12\n      real :: a(4, &\ncols)",
        "      integer n\n     real :: a(4,12)",
        "      integer n\ncomplex a(4,12)",
        "character(9) :: s = 'a,b!(;', t = \"it's&\n&(\"; real :: a(4,12)",
        "real a(4,12)\ndata a /48*0./",
        "real s /1./, a(4,12) /1., 47*0./",
        "common /one/ s, t /two/ a(4,12)",
        "real, allocatable :: a(:,:)\nif (.not. allocated(a)) allocate(a(4,12), source=0.)",
        "real, allocatable :: a(:,:)\nn=4; allocate(a(n,12)); n=9",
        "n=4\nif (first) then\nallocate(real :: a(n,12))\na = 0\nend if\nprint *, n",
        "integer, parameter :: intervals = 4, n = intervals\nreal a(n,12)",
        "integer, parameter :: big = huge(1), r8 = shr_kind_r8\nreal(r8) a(4,12)",
        "#define NX 4\n#ifdef D\nreal*8 a(NX,12)\n#else\nreal a(NX,12)\n#endif",
        "module m\nparameter (n=4)\ncontains\nsubroutine f\nparameter (n=9)\nend subroutine\n"
        "pure real(8) function g()\nreal a(n,12)\ncall h(n)\nend function\nend module",
        "integer, parameter :: d(2) = (/4, 12/)\nreal a(d(1), d(2))",
        "type t\nreal, allocatable :: q(:,:)\nend type\ntype(t) s\nallocate(s%q(4,12))",
        "real a(mod(9,5), abs(-12))",
        "pcols = 4; pver = 11; pverp = pver + 1; allocate(a(pcols,pverp))",
        "real, managed :: a(4,12)",
        "real fill\nallocate(a(4,12)); a = fill; a = -1.e3_r8 * (a + 1)",
        "logical, allocatable :: a(:,:)\nallocate(a(4,12)); a = .true.",
        "integer :: n = 9\nn = 3; call setup(); n = n + 1; allocate(a(n,12))",
        "C-----\nCommon blocks: none\nc = speed of light\n      REAL A(4,12)",
    ],
)
def test_source_forms_and_surrounding_code(declaration):
    assert lv.fortran.section(declaration) == L.column_major((4, 12))


def test_sizes_settle_what_the_text_leaves_open():
    wanted = L.column_major((4, 3))
    assert lv.fortran.section("real :: x(:,:)", sizes={"x": (4, 3)}) == wanted
    assert lv.fortran.section("real x(d(1), size(y,2))", sizes="d(1)=4, size(y, 2)=3") == wanted
    assert lv.fortran.section("real y(3,4), x(size(y,2), size(y,dim=1))", "x") == wanted
    assert lv.fortran.section("n=1\nn=2\nallocate(x(n,3))", sizes="n=4") == wanted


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
        ("real :: a(2,3)\nreal :: a(4,5)", None, "both as"),
        ("#ifdef X\nreal a(2)\n#else\nreal a(3)\n#endif", None, "both as"),
        (
            "#if X\nparameter (n=2)\n#else\nparameter (n=3)\n#endif\nreal a(n)",
            None,
            "no single value",
        ),
        ("real a(2 &\n#ifdef X\n,3 &\n#endif\n)", None, "middle of a statement"),
        ("real, allocatable :: a(:)\nallocate(a(2))\nallocate(a(3))", None, "not settle"),
        ("real, allocatable :: a(:)\nallocate(a(2))\na = [1, 2, 3]", None, "not settle"),
        ("allocate(a(2))\na = [1, 2, 3]", None, "not settle"),
        ("allocate(a(2)); a = 2.*b", None, "not settle"),
        ("allocate(a(2)); a = a(:1)", None, "not settle"),
        ("allocate(a(n)); n = 9", None, "no value"),
        ("subroutine f\nuse sizes\nreal a(n)\nn = 9\nend", None, "no value"),
        ("x = 5; n = x/2*2; allocate(a(n))", None, "no value"),
        ("n = 4; read *, n; allocate(a(n))", None, "'n' has no"),
        ("n = 4; if (big) n = 9; allocate(a(n))", None, "'n' has no"),
        ("n = 4; do; allocate(a(n)); n = 9; end do", None, "'n' has no"),
        ("subroutine f\nparameter (n=4)\nend\nsubroutine g\nreal a(n)\nend", None, "no value"),
        ("real, parameter :: x = 5\nparameter (n = x/2*2)\nreal a(n)", None, "no value"),
        ("parameter (n=m, m=n)\nreal a(n)", None, "circle"),
        ("real, dimenson(2) :: a(3)", None, "known attributes"),
        ("n = 4; call setup(); allocate(a(n))", None, "'n' has no"),
        ("block\nparameter (n=3)\nend block\nallocate(a(n))", None, "no value"),
        ("real a(6)/2", None, "Cannot read"),
        ("real a(1 2)", None, "unexpected"),
        ("real a(2,3), &", None, "goes on"),
        ("C\n" + in_columns("REAL A(2)", ", B(3)"), None, "column 72"),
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


@pytest.mark.gfortran
@pytest.mark.parametrize("unit", [6, 0])
def test_endless_output_is_stopped(unit):
    with pytest.raises(lv.LayoutError, match="printed over 10,000,000 bytes"):
        lv.fortran.run(f"do\nwrite({unit},*) repeat('x', 100000)\nend do\nend")


@pytest.mark.gfortran
def test_a_file_of_any_size_is_written_in_cwd_and_nothing_else(tmp_path):
    source = "open(9, file='f.bin', access='stream')\nwrite(9) repeat('x', 12000000)\nend"
    assert lv.fortran.run(source, cwd=tmp_path) == ""
    assert {f.name: f.stat().st_size for f in tmp_path.iterdir()} == {"f.bin": 12_000_000}


def test_a_missing_cwd_is_refused(tmp_path):
    with pytest.raises(lv.LayoutError, match="is not a folder"):
        lv.fortran.run("end", cwd=tmp_path / "missing")


def test_without_gfortran_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(lv.LayoutError, match="apt install gfortran"):
        lv.fortran.run("end")
