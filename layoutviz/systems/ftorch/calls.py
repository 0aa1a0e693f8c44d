"""The Fortran that makes a tensor, in each FTorch interface."""

import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.strides import inverse
from ...core.typed import Ints
from ..fortran.designator import Designator
from . import kinds, storage

MAX_ARRAY_RANK = 5  # of torch_tensor_from_array; torch_tensor_from_blob takes any
MAX_STEM = 50  # characters of an array's name in a helper's. Fortran allows 63 in all.
LINE_WIDTH = 92  # so that the code, indented, fits a report

_USE_C_BINDING = "use iso_c_binding, only: c_loc, c_int64_t"
_NAME_THAT_THE_CODE_NEEDS = r"\b(?:tensor|size|shape|kind|int|all|merge|product)(?=[(,])"
_PAST_132_COLUMNS = r"(.{120})(?=.{8})"  # Free form allows no more, with indent and ampersands.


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


class _Packed(NamedTuple):
    """An array with no gaps that holds the section, and the Fortran that provides it."""

    name: str
    declarations: list[str]
    statements: list[str]
    copied: bool = False
    after: str = ""


def with_permute_dims(part: Designator, order: Ints, shape: Ints) -> Call:
    """The call for FTorch 2.0. With the axes in Fortran's order it also suits 1.1 and 1.2.

    `order` lists the axes of the section from 0, and `shape` is the section's in the example.
    """
    array, arrives = _packed(part), Layout.column_major(shape).permute(order)
    if len(order) > MAX_ARRAY_RANK:
        return _blob_with_strides(part, array, order, arrives)
    option = "" if is_in_order(order) else f", permute_dims={from_one(order)}"
    return _call(part, array, [_from_array(array, f"torch_kCPU{option}")], arrives)


def with_layout(part: Designator, order: Ints, shape: Ints) -> Call:
    """The call for FTorch 1.x, whose ``torch_tensor_from_array`` cannot reorder the axes."""
    array, arrives = _packed(part), Layout.column_major(shape).permute(order)
    if is_in_order(order) and len(order) <= MAX_ARRAY_RANK:
        return _call(part, array, [_from_array(array, f"{from_one(order)}, torch_kCPU")], arrives)
    shape_and_layout = f"int({_sizes(array.name, order)}, c_int64_t), {from_one(inverse(order))}"
    lines = _from_blob(part, array, len(order), shape_and_layout)
    return _call(part, array, lines, arrives, uses=[_USE_C_BINDING])


def with_permute_shape(part: Designator, order: Ints, shape: Ints) -> Call:
    """The call for the branch ``C-layout``, up to rank 5.

    ``permute_shape`` transposes at every size only if the order is its own inverse. For any other
    order, Fortran reorders the values into a copy.
    """
    if is_in_order(order):
        return with_layout(part, order, shape)
    arrives = Layout.column_major(shape).permute(order)
    if order == inverse(order):
        array, options = _packed(part), f"{from_one(order)}, torch_kCPU, permute_shape=.true."
    else:
        array, options = _reordered_copy(part, order), f"{from_one(sorted(order))}, torch_kCPU"
        arrives = Layout.column_major(arrives.shape)
    return _call(part, array, [_from_array(array, options)], arrives)


def is_in_order(order: Ints) -> bool:
    """Whether `order` leaves every axis in its place."""
    return list(order) == sorted(order)


def from_one(axes: Iterable[int]) -> str:
    """Axes counted from 0, as a Fortran list counted from 1: ``[2,1]`` for (1, 0)."""
    return f"[{','.join(str(axis + 1) for axis in axes)}]"


def helper_name(part: Designator, suffix: str) -> str:
    """A name like ``q_copy`` that the user's text does not have."""
    name = f"{part.name.split('%')[-1][:MAX_STEM]}_{suffix}"
    while name in part.program.entities:
        name += "_"
    return name


def wrapped(lines: list[str]) -> str:
    """The lines as one text, with the long ones continued. An ``&`` may even carry on a word."""
    continued = []
    for line in lines:
        indent = line[: len(line) - len(line.lstrip())] or "    "
        pieces = textwrap.wrap(
            line,
            LINE_WIDTH,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        )
        continued.append(re.sub(_PAST_132_COLUMNS, "\\1&\n&", " &\n".join(pieces)))
    return "\n".join(continued)


def _call(
    part: Designator, array: _Packed, lines: list[str], arrives: Layout, uses: Iterable[str] = ()
) -> Call:
    """Put the code together, in the order that Fortran demands. `lines` make the tensor."""
    code = [*uses, *array.declarations, *array.statements, *lines]
    _check_names(part, "\n".join([*code, array.after]))
    return Call(wrapped(code), arrives, array.copied, wrapped([array.after]))


def _packed(part: Designator) -> _Packed:
    """The array itself, a pointer to the section, or where neither is safe a copy."""
    if storage.needs_copy(part):
        name = helper_name(part, "copy")
        return _copy(part, name, filled_from=part.text, returned_as=name)
    declarations = [] if storage.is_target(part) else [f"target :: {part.name}"]
    if part.text == part.name:
        return _Packed(part.name, declarations, [])
    # The compiler cannot always see that a section is contiguous, so a pointer tells it.
    name = helper_name(part, "part")
    declarations.append(_declaration(part, name, "pointer, contiguous"))
    return _Packed(name, declarations, [f"{name} => {part.text}"])


def _reordered_copy(part: Designator, order: Ints) -> _Packed:
    name, sizes = helper_name(part, "copy"), _sizes(part.text, order)
    return _copy(
        part,
        name,
        filled_from=f"reshape({part.text}, {sizes}, order={from_one(inverse(order))})",
        returned_as=f"reshape({name}, shape({part.text}), order={from_one(order)})",
    )


def _copy(part: Designator, name: str, filled_from: str, returned_as: str) -> _Packed:
    declaration = _declaration(part, name, "allocatable, target")
    after = "" if storage.is_read_only(part) else f"{part.text} = {returned_as}"
    return _Packed(name, [declaration], [f"{name} = {filled_from}"], True, after)


def _declaration(part: Designator, name: str, attributes: str) -> str:
    """Declare `name` with the section's rank and kind, whatever the compiler's flags make that."""
    colons = ",".join(":" * len(part.kept_axes))
    return f"{kinds.family_of(part).name}(kind({part.name})), {attributes} :: {name}({colons})"


def _from_array(array: _Packed, options: str) -> str:
    return f"call torch_tensor_from_array(tensor, {array.name}, {options})"


def _blob_with_strides(part: Designator, array: _Packed, order: Ints, arrives: Layout) -> Call:
    """FTorch 2.0's ``torch_tensor_from_blob``. A stride is the product of the sizes before it."""
    sizes = helper_name(part, "shape")
    array = array._replace(
        declarations=[*array.declarations, f"integer(c_int64_t) :: {sizes}({len(order)})"],
        statements=[*array.statements, f"{sizes} = shape({array.name}, c_int64_t)"],
    )
    strides = ", ".join(f"product({sizes}(:{axis}))" if axis else "1_c_int64_t" for axis in order)
    lines = _from_blob(part, array, len(order), f"{sizes}({from_one(order)}), [{strides}]")
    return _call(part, array, lines, arrives, uses=[_USE_C_BINDING])


def _from_blob(part: Designator, array: _Packed, rank: int, shape_and_steps: str) -> list[str]:
    """Call ``torch_tensor_from_blob``. It trusts its dtype, so the compiler picks an open one."""
    (_, prefix, widths), bits = kinds.family_of(part), kinds.bits_of(part)
    guard, dtype, size = [], f"{prefix}{bits or widths[0]}", f"storage_size({array.name})"
    if bits is None:
        guard = [f'if (all({size} /= {widths})) error stop "unsupported_kind"']
        for width in widths[1:]:
            dtype = f"merge({prefix}{width}, {dtype}, {size} == {width})"
    return [
        *guard,
        f"call torch_tensor_from_blob(tensor, c_loc({array.name}), {rank}, &",
        f"    {shape_and_steps}, &",
        f"    {dtype}, torch_kCPU)",
    ]


def _sizes(array: str, order: Ints) -> str:
    return f"[{', '.join(f'size({array},{axis + 1})' for axis in order)}]"


def _check_names(part: Designator, code: str) -> None:
    """Refuse if one of the user's variables would hide a name that the code needs."""
    for name in re.findall(_NAME_THAT_THE_CODE_NEEDS, code):
        types = part.program.entity(name).types
        if types and not min(types).startswith("type(torch_tensor)"):
            raise LayoutError(
                f"The call needs the name {name!r}, which the text declares. Rename it."
            )
