"""Generated declarations, in both source forms, read by us and by gfortran."""

import random
import re
import subprocess
from collections import Counter

import pytest

import layoutviz as lv

TYPES = [
    "real",
    "real*8",
    "double precision",
    "complex",
    "character*3",
    "real(kind(1d0))",
    "logical",
]
NAMES = ["n", "cols", "intervals", "c", "data", "real_n", "endx", "type_n", "do_n", "c_n", "format"]
DECLARATIONS = [
    "integer, parameter :: big = huge(1), r8 = selected_real_kind(12, 30)",
    "character(len=12) :: s = 'a,b!c;(d', t = \"it's &\"",
    "real :: z = 1.5e0",
    "integer iseed ; data iseed /7/",
    "complex w ; common /blk/ w",
    "logical, save :: first = .true.",
]
COMMENTS = {
    "f": ["C-----", "c", "C     REAL A(9,9)", "* it's", "Cols & rows &", "! a(1)", "COMMENT", ""],
    "f90": ["! real a(9,9) &", "", "      ! it's", "!-----"],
}
# In gfortran 12, shape(a) is negative on an empty axis of an allocatable.
PRINT_SHAPE = "print *, (size(a,i), i=1,rank(a))"


def expression(rng, names, depth=0):
    if depth > 1 or rng.random() < 0.5:
        return rng.choice([str(rng.randint(1, 12)), *names])
    a, b = expression(rng, names, depth + 1), expression(rng, names, depth + 1)
    return rng.choice(
        [f"{a}+{b}", f"({a} - {b})", f"2*{a}", f"(-{a})/2+9", f"max({a}, {b})", f"mod({a},5)"]
    )


def program(rng):
    """The statements that declare and size `a`."""
    names, lines, executed = [], [], []
    for name in rng.sample(NAMES, rng.randint(0, 3)):
        value = expression(rng, names)
        lines += rng.choice(
            [
                [f"integer, parameter :: {name} = {value}"],
                [f"integer {name}", f"parameter ({name} = {value})"],
            ]
        )
        names.append(name)
    lines += rng.sample(DECLARATIONS, rng.randint(0, 2))
    type_, rank, allocated = rng.choice(TYPES), rng.randint(1, 3), rng.random() < 0.3
    if allocated:
        executed = [f"m = {expression(rng, names)}"]
        names.append("m")
    lower = ["", "", "0:", "-2 : "]
    bounds = ", ".join(rng.choice(lower) + expression(rng, names) for _ in range(rank))
    if allocated:
        lines.append(f"{type_}, allocatable :: a({','.join(':' * rank)})")
        guard = rng.choice(["", "if (.not. allocated(a)) "])
        return [*lines, *executed, f"{guard}allocate(a({bounds}))", rng.choice(["m = 9", "i = m"])]
    return lines + rng.choice(
        [
            [f"{type_} a({bounds})"],
            [f"{type_}, dimension({bounds}), target :: a"],
            [f"{type_}, dimension(9) :: a({bounds})"],
            [f"{type_} a", f"dimension a({bounds})"],
        ]
    )


def pieces(rng, statement, between):
    """A statement cut into lines that fit, anywhere that the pattern `between` allows."""
    cuts = [found.end() for found in re.finditer(between, statement[:-1])]
    if not cuts or (len(statement) < 55 and rng.random() < 0.6):
        return [statement]
    cut = rng.choice([cut for cut in cuts if cut < 55] or cuts[:1])
    return [statement[:cut], *pieces(rng, statement[cut:], between)]


def fixed_form(rng, statements):
    style = rng.choice(["plain", "tabs", "numbered"])
    for statement in statements:
        for i, piece in enumerate(pieces(rng, statement, r"[,(=] ?(?=[^ ])|\d(?=\d)")):
            mark = rng.choice("&>$+*1.cx#") if i else rng.choice("  0")
            if style == "tabs":
                yield f"\t{rng.randint(1, 9)}{piece}" if i else f"\t{piece}"
            elif style == "numbered":
                yield f"     {mark}{piece:66}{rng.choice(['MAIN', '0000'])}{rng.randrange(9999):04}"
            else:
                yield f"     {mark}{piece}"
            yield from rng.sample(COMMENTS["f"], rng.random() < 0.2)


def free_form(rng, statements):
    indent = rng.choice(["", "  ", " " * 5, " " * 6, " " * 8, "\t"])
    for statement in statements:
        anywhere = rng.random() < 0.3 or "'" in statement
        cut = pieces(rng, statement, "[^ ](?=[^ ])" if anywhere else r"[,(] ?(?=[^ ])")
        for i, piece in enumerate(cut):
            start = rng.choice(["", " " * 5, indent]) + ("&" if anywhere else "") if i else indent
            yield start + piece + ("&" if i < len(cut) - 1 else rng.choice(["", " ! a(1), it's"]))
            yield from rng.sample(COMMENTS["f90"], rng.random() < 0.2)


def outcomes(seed, count, suffix, folder):
    """Each text with our verdict on it. One compilation serves them all."""
    rng, form = random.Random(seed), {"f": fixed_form, "f90": free_form}[suffix]
    texts = ["\n".join(form(rng, program(rng))) for _ in range(count)]
    texts = [rng.choice([text, text.upper()]) for text in texts]
    source = "".join(
        f"      subroutine s{i}\n{text}\n      {PRINT_SHAPE}\n      end\n"
        for i, text in enumerate(texts)
    )
    source += "".join(f"      call s{i}\n" for i in range(count)) + "      end\n"
    (folder / f"main.{suffix}").write_text(source)
    subprocess.run(["gfortran", "-w", f"main.{suffix}"], cwd=folder, check=True)
    printed = subprocess.run([folder / "a.out"], capture_output=True, text=True, check=True).stdout
    for text, line in zip(texts, printed.splitlines(), strict=True):
        try:
            is_right = lv.fortran.section(text).shape == tuple(map(int, line.split()))
            yield text, "right" if is_right else "wrong"
        except lv.LayoutError as error:
            yield f"{text}\n{error}", "refused"


@pytest.mark.gfortran
@pytest.mark.parametrize("suffix", ["f", "f90"])
def test_generated_declarations_have_the_shape_that_gfortran_gives(suffix, tmp_path):
    verdicts = list(outcomes(0, 150, suffix, tmp_path))
    failed = [text for text, verdict in verdicts if verdict != "right"]
    assert Counter(verdict for _, verdict in verdicts) == {"right": 150}, failed[0]
