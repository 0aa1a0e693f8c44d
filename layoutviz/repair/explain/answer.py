"""What is said about one message, and the lessons that it can point to."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ...draw import Picture

STRIDES = "01_strides"
FORTRAN = "02_fortran_column_major"
VIEWS = "03_views_and_copies"
FTORCH = "04_ftorch_layout"
SIZE_ONE = "06_size_one_dimensions"
BROADCASTING = "08_broadcasting_and_loops"
COST = "09_what_layout_costs"
DEBUG = "10_debug_your_arrays"
FILES = "11_binary_files"
INTERLEAVING = "12_interleaving"

TO_C = "Copy it into row-major order. Writes to the copy do not reach the original."
HIDDEN = (
    "A copy silences the error, but keeps the values in index order. If you meant axes to change "
    "places, `reshape` hides the mistake: move them with `permute` or `transpose` first."
)


@dataclass(frozen=True)
class Answer:
    lesson: str
    cause: str
    fix: str
    code: str = ""  # The array is x.
    notes: tuple[str, ...] = ()
    draw: Callable[[], Picture] | None = None


Messages = dict[str, Answer | Callable[[re.Match[str]], Answer | None]]


def count(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number:,} {noun}s"
