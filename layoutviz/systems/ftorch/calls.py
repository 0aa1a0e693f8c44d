"""The Fortran that makes a tensor, in each FTorch interface."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass

from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.strides import inverse
from ...core.typed import Ints
from ..fortran.designator import Designator
from . import storage

MAX_ARRAY_RANK = 5  # of torch_tensor_from_array; torch_tensor_from_blob takes any
_WIDTHS = {"real": [32, 64], "integer": [8, 16, 32, 64]}


@dataclass(frozen=True)
class Call:
    """One way to make the tensor.

    >>> advice = lv.ftorch.advise("real, intent(out) :: t(pcols,pver)", "1 2", section="t(:ncol,:)")
    >>> advice.calls["layout"].after
    't(:ncol,:) = t_copy'
    """

    fortran: str  #: The ``use`` lines, declarations and statements that make ``tensor``.
    layout: Layout  #: What arrives in Torch, at the sizes of the example.
    copied: bool  #: Whether the tensor looks at a copy of the array.
    after: str = ""  #: The Fortran to run once Torch has finished: a copy back, or nothing.


def write_calls(part: Designator, axes: Ints, shape: Ints) -> dict[str, Call]:
    _number_type(part)  # It refuses the types that FTorch lacks.
    interfaces = ["layout", "permute_shape", "permute_dims"]
    if len(axes) > MAX_ARRAY_RANK:
        interfaces = ["layout"]
    return {interface: _call(interface, part, axes, shape) for interface in interfaces}


def from_one(axes: Iterable[int]) -> str:
    return f"[{','.join(str(axis + 1) for axis in axes)}]"


def _call(interface: str, part: Designator, axes: Ints, shape: Ints) -> Call:
    # Only a layout that is its own inverse makes permute_shape a transpose at every size.
    reordered = interface == "permute_shape" and axes != inverse(axes)
    copied = reordered or storage.needs_copy(part)
    array, lines, after = _copy(part, axes, reordered) if copied else _in_place(part, len(axes))
    arrives = Layout.column_major(shape).permute(axes)
    if reordered:
        arrives, axes = Layout.column_major(arrives.shape), tuple(sorted(axes))

    in_order = list(axes) == sorted(axes)
    start = f"call torch_tensor_from_array(tensor, {array},"
    if interface == "permute_dims":
        option = "" if in_order else f", permute_dims={from_one(axes)}"
        lines.append(f"{start} torch_kCPU{option})")
    elif in_order and len(axes) <= MAX_ARRAY_RANK:
        lines.append(f"{start} {from_one(axes)}, torch_kCPU)")
    elif interface == "permute_shape":
        lines.append(f"{start} {from_one(axes)}, torch_kCPU, permute_shape=.true.)")
    else:
        lines = ["use iso_c_binding, only: c_loc, c_int64_t", *lines, *_blob(part, array, axes)]
    _check_names(part, "\n".join([*lines, after]))
    return Call(_wrapped(lines), arrives, copied, _wrapped([after]))


def _in_place(part: Designator, rank: int) -> tuple[str, list[str], str]:
    """The array to pass, the lines that prepare it, and the line to run afterwards."""
    lines = [] if storage.is_target(part) else [f"target :: {part.name}"]
    if part.text == part.name:
        return part.name, lines, ""
    # The compiler cannot always see that a section is contiguous.
    array, declaration = _helper(part, "part", "pointer, contiguous", rank)
    return array, [*lines, declaration, f"{array} => {part.text}"], ""


def _copy(part: Designator, axes: Ints, reordered: bool) -> tuple[str, list[str], str]:
    array, declaration = _helper(part, "copy", "allocatable, target", len(axes))
    there, back = part.text, array
    if reordered:
        there = f"reshape({there}, {_sizes(there, axes)}, order={from_one(inverse(axes))})"
        back = f"reshape({array}, shape({part.text}), order={from_one(axes)})"
    after = "" if storage.is_read_only(part) else f"{part.text} = {back}"
    return array, [declaration, f"{array} = {there}"], after


def _helper(part: Designator, suffix: str, attributes: str, rank: int) -> tuple[str, str]:
    """A new variable of the array's own kind, whatever the compiler's flags make that."""
    name = f"{part.name.split('%')[-1][:50]}_{suffix}"
    while name in part.program.entities:
        name += "_"
    family, _ = _number_type(part)
    return name, f"{family}(kind({part.name})), {attributes} :: {name}({','.join(':' * rank)})"


def _number_type(part: Designator) -> tuple[str, int | None]:
    """Real or integer, and its width in bits if the declaration alone settles that."""
    type_ = part.program.type_of(part.array)
    family = re.split(r"\W", type_.replace("doubleprecision", "real").replace("byte", "integer"))[0]
    if family not in _WIDTHS:
        raise LayoutError(
            f"{part.name} is {type_}, and FTorch takes only real and integer arrays. "
            "Copy its values into one of those."
        )
    kind = re.sub(r"^[a-z]+|kind=|[*()]", "", type_)
    # Many codes have an int8 or a real16 of their own, which counts bytes.
    found = re.fullmatch(r"(\d{1,3})|(?:real|int)(32|64|128)", kind)
    if not found or part.program.entity(kind).values:
        return family, None
    bits = 8 * int(found[1]) if found[1] else int(found[2])
    if bits not in _WIDTHS[family]:
        raise LayoutError(f"FTorch has no dtype for {type_}. Copy {part.name} to a kind of 4 or 8.")
    return family, bits


def _blob(part: Designator, array: str, axes: Ints) -> list[str]:
    """This routine believes the dtype that it is given, so an open kind is left to the compiler."""
    family, bits = _number_type(part)
    prefix, widths = "torch_kFloat" if family == "real" else "torch_kInt", _WIDTHS[family]
    guard, dtype, size = [], f"{prefix}{bits or widths[0]}", f"storage_size({array})"
    if bits is None:
        guard = [f'if (all({size} /= {widths})) error stop "unsupported_kind"']
        for width in widths[1:]:
            dtype = f"merge({prefix}{width}, {dtype}, {size} == {width})"
    return [
        *guard,
        f"call torch_tensor_from_blob(tensor, c_loc({array}), {len(axes)}, &",
        f"    int({_sizes(array, axes)}, c_int64_t), {from_one(inverse(axes))}, &",
        f"    {dtype}, torch_kCPU)",
    ]


def _sizes(array: str, axes: Ints) -> str:
    return f"[{', '.join(f'size({array},{axis + 1})' for axis in axes)}]"


def _check_names(part: Designator, code: str) -> None:
    """Refuse if one of the user's variables would hide a name that the code needs."""
    for name in re.findall(r"\b(?:tensor|size|shape|kind|int|all|merge)(?=[(,])", code):
        types = part.program.entity(name).types
        if types and not min(types).startswith("type(torch_tensor)"):
            raise LayoutError(
                f"The call needs the name {name!r}, which the text declares. Rename it."
            )


def _wrapped(lines: list[str]) -> str:
    """Free form allows 132 columns. A line that starts with & may even carry on a word."""
    wrapped = []
    for line in lines:
        indent = line[: len(line) - len(line.lstrip())] or "    "
        pieces = textwrap.wrap(
            line, 92, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
        )
        wrapped.append(re.sub(r"(.{120})(?=.{8})", "\\1&\n&", " &\n".join(pieces)))
    return "\n".join(wrapped)
