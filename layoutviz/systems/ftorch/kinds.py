"""Which of Torch's dtypes a declared type is, as far as the text settles that."""

import re
from typing import NamedTuple

from ...core.errors import LayoutError
from ..fortran.designator import Designator


class Family(NamedTuple):
    """Reals or integers: Fortran's name, the start of FTorch's names, and the widths in bits."""

    name: str
    prefix: str
    widths: list[int]


REAL = Family("real", "torch_kFloat", [32, 64])
INTEGER = Family("integer", "torch_kInt", [8, 16, 32, 64])
_FAMILIES = {"real": REAL, "doubleprecision": REAL, "integer": INTEGER, "byte": INTEGER}

_COUNT_OF_BYTES = r"(\d{1,3})"
# Not int8 or real16: many codes have a name like that of their own, which counts bytes.
_NAME_WITH_BITS = r"(?:real|int)(32|64|128)"

_SINGLE_BY_CUSTOM = r"sp|(?:\w+_)?r4"
_SINGLE_BY_RULE = r"4|real32|c_float|kind\([\d.]+(?:e\d+)?\)|selected_real_kind\([1-6](?:,37)?\)"


def family_of(part: Designator) -> Family:
    """Whether the array holds reals or integers. FTorch takes nothing else."""
    family = _FAMILIES.get(re.split(r"\W", part.type)[0])
    if family is None:
        raise LayoutError(
            f"{part.name} is {part.type}, and FTorch takes only real and integer arrays. "
            "Copy its values into one of those."
        )
    return family


def bits_of(part: Designator) -> int | None:
    """The width of an element, or None if only the compiler knows it, as for ``real(wp)``."""
    family, kind = family_of(part), _kind(part)
    found = re.fullmatch(f"{_COUNT_OF_BYTES}|{_NAME_WITH_BITS}", kind)
    if not found or part.program.entity(kind).values:
        return None
    bits = 8 * int(found[1]) if found[1] else int(found[2])
    if bits not in family.widths:
        raise LayoutError(
            f"FTorch has no dtype for {part.type}. Copy {part.name} to a kind of 4 or 8."
        )
    return bits


def is_double(part: Designator) -> bool:
    """Whether the type itself says that the array holds 64-bit reals."""
    return part.type == "doubleprecision" or (family_of(part) is REAL and bits_of(part) == 64)


def may_be_double(part: Designator) -> bool:
    """Whether the array is real, with a named kind that nothing shows to be single precision."""
    kind = _kind(part)
    if family_of(part) is not REAL or not kind:
        return False
    if values := part.program.entity(kind).values:
        return not all(re.fullmatch(_SINGLE_BY_RULE, value.text) for value in values)
    return not re.fullmatch(f"{_SINGLE_BY_RULE}|{_SINGLE_BY_CUSTOM}", kind)


def _kind(part: Designator) -> str:
    """``r8`` for ``real(kind=r8)``, ``8`` for ``real*8``, and nothing for ``real``."""
    written = re.sub(r"^[a-z]+\*?", "", part.type)
    return re.sub(r"^\((?:kind=)?(.*)\)$", r"\1", written)
