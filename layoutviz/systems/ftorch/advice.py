"""What to write, in each FTorch interface, to get a tensor with its axes in a wanted order."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import LayoutError, quoted
from ...core.layout import Layout, describe
from ...core.reading import Ints, plain_text, read_permutation
from ...core.strides import inverse, take
from ...draw import Buffer, Code, Picture, Reading, Report, with_origins
from ..fortran.expression import NAME
from ..fortran.text import Section, Sizes, read_section

_INTERFACES = {
    "layout": "FTorch 1.0 and 1.1",
    "permute_shape": "The unreleased branch C-layout",
    "permute_dims": "The development line (from its description; not run)",
}


@dataclass(frozen=True)
class Call:
    """One way to make the tensor."""

    fortran: str  #: Any declarations that it needs, and then the statements.
    layout: Layout  #: What arrives in Torch.
    copied: bool  #: Whether the tensor looks at a copy of the array.


@dataclass(frozen=True, repr=False)
class Advice(Report):
    """What `advise` found."""

    layout: Layout  #: The array's own memory, with its axes in the wanted order.
    #: The call for each interface: ``"layout"``, ``"permute_shape"`` and ``"permute_dims"``.
    calls: dict[str, Call]
    warnings: tuple[str, ...]  #: What could hide or cause a mistake.
    _section: Section = field(compare=False)
    _axes: Ints = field(compare=False)

    @property
    def contiguous(self) -> bool:
        """Whether Torch calls `layout` contiguous."""
        return self.layout.is_contiguous()

    def _parts(self) -> list[str | Code]:
        part, gapped = self._section, self.calls["layout"].copied
        parts: list[str | Code] = [f"Torch gets {_arrival(self.layout)}, with no copy."]
        if gapped:
            trouble = "runs backwards" if min(self.layout.strides) < 0 else "has gaps"
            parts = [
                f"`{part.text}` {trouble} ({describe(part.layout)}), so it cannot be handed over "
                "as it is: FTorch would refuse it, or read it as if packed.",
                f"Copy it, as below. Or pass all of `{part.array.name}` with the default layout "
                f"and slice in torch: `{_torch_slice(part, self._axes)}`.",
            ]
        for name, call in self.calls.items():
            cost = ""
            if call.copied:
                cost = "" if gapped else " has no safe zero-copy call for this order. It"
                cost += f" needs a copy, which arrives with {_arrival(call.layout)}"
            parts += [f"{_INTERFACES[name]}{cost}:", Code(call.fortran)]
        return parts + [f"Warning: {warning}" for warning in self.warnings]

    def _picture(self) -> Picture:
        part = self._section
        array = Reading(part.layout, part.text, lower_bounds=(1,) * part.layout.ndim)
        tensor = Reading(self.layout, "the tensor that you want")
        return Picture(with_origins([Buffer([array, tensor], part.whole.size)]))


def advise(
    declaration: str,
    want: str | Iterable[str] | Iterable[int],
    sizes: Sizes = None,
    section: str | None = None,
) -> Advice:
    """The Fortran that hands an array, or a section, to Torch with its axes in a wanted order.

    `want` lists the declared extents by name, or the axes by number, counted from 1. An axis
    that the section drops is left out, and is not counted.

    >>> advise("real, target :: x(nx,nb)", "nb nx", {"nx": 3, "nb": 5}).layout
    Layout(shape=(5, 3), strides=(3, 1), offset=0)
    """
    part = read_section(declaration, section, sizes)
    if not part.array.type.startswith(("real", "doubleprecision", "integer")):
        raise LayoutError(
            f"{part.array.name} is {part.array.type}, and FTorch takes only real and integer "
            "arrays. Copy its values into one of those."
        )
    if not part.layout.ndim:
        raise LayoutError(f"{part.text} is one element. Keep an axis with a range such as 2:2.")
    kept = [axis for axis, key in enumerate(part.key) if isinstance(key, slice)]
    axes = _read_want(want, take(part.extent_names, kept), take(part.section_names, kept))
    calls = {interface: _call(interface, part, axes) for interface in _INTERFACES}
    return Advice(part.layout.permute(axes), calls, tuple(_warnings(part, axes)), part, axes)


def _read_want(want: Any, names: Sequence[str], in_section: Sequence[str]) -> Ints:
    if not isinstance(want, str):
        want = " ".join(map(str, want)) if isinstance(want, Iterable) else str(want)
    text = re.sub(r"\s*([-+*/])\s*", r"\1", plain_text(want, "want").lower())
    if not re.search(r"[a-wyz]|\bx", text):
        return read_permutation(text, len(names), "want", 1, "FTorch")
    words = re.findall(r"[^\s,;×'\"]+", re.sub(r"^[(\[{]/?(.*?)/?[)\]}]$", r"\1", text))
    words = [word for word in words if word != "x" or "x" in names]
    # "pver" may stand for "pver+1", if that leaves no doubt.
    for known in (names, in_section, [" ".join(re.findall(NAME, name)) for name in names]):
        if sorted(words) == sorted(known) and len(set(known)) == len(known):
            return tuple(known.index(word) for word in words)
    raise LayoutError(
        f"want={quoted(want)} must name each of the distinct extents {', '.join(names)} once. "
        f"Or give axis numbers from 1, as in {_list(range(len(names))[::-1])}."
    )


def _call(interface: str, part: Section, axes: Ints) -> Call:
    name, layout, identity = part.array.name, part.layout, tuple(range(len(axes)))
    deferred = f"({','.join(':' * len(axes))})"
    kind = part.array.type.replace("doubleprecision", "double precision")
    # Only a layout that is its own inverse makes permute_shape a transpose at every size.
    reordered = interface == "permute_shape" and axes != inverse(axes)
    copied = reordered or not layout.is_contiguous("F")
    lines, array = [], name
    if copied:
        array, value = f"{name}_copy", part.text
        if reordered:
            value = f"reshape({value}, {_sizes(value, axes)}, &\n    order={_list(inverse(axes))})"
        lines = [f"{kind}, allocatable, target :: {array}{deferred}", f"{array} = {value}"]
    elif part.text != name:  # The compiler cannot always see that a section is contiguous.
        array = f"{name}_part"
        lines = [f"{kind}, pointer, contiguous :: {array}{deferred}", f"{array} => {part.text}"]

    start = f"call torch_tensor_from_array(tensor, {array},"
    if reordered or axes == identity:
        default = "" if interface == "permute_dims" else f" {_list(identity)},"
        lines.append(f"{start}{default} torch_kCPU)")
    elif interface == "permute_dims":
        lines.append(f"{start} torch_kCPU, permute_dims={_list(axes)})")
    elif interface == "permute_shape":
        lines.append(f"{start} {_list(axes)}, torch_kCPU, permute_shape=.true.)")
    else:
        lines.insert(0, "use iso_c_binding, only: c_loc, c_int64_t")
        lines.append(
            f"call torch_tensor_from_blob(tensor, c_loc({array}), {len(axes)}, &\n"
            f"    int({_sizes(array, axes)}, c_int64_t), {_list(inverse(axes))}, &\n"
            f"    {_dtype(part.array.type, array)}, torch_kCPU)"
        )
    arrives = Layout.column_major(layout.shape).permute(axes)
    if reordered:
        arrives = Layout.column_major(arrives.shape)
    return Call("\n".join(lines), arrives, copied)


def _dtype(type_: str, array: str) -> str:
    """FTorch's constant for a type. Where the kind is a name, the compiler is left to choose."""
    family, widths = ("Int", [8, 16, 32, 64]) if type_.startswith("int") else ("Float", [32, 64])
    if type_ == "doubleprecision":
        return "torch_kFloat64"
    kind = re.sub(r"^[a-z]+|kind=|[*()]", "", type_) or "4"
    for bits in widths:
        if kind in (str(bits // 8), f"real{bits}", f"int{bits}", f"c_int{bits}_t"):
            return f"torch_k{family}{bits}"
    if re.fullmatch(r"(real)?\d+", kind):
        raise LayoutError(f"FTorch has no dtype for {type_}. Copy {array} into a kind of 4 or 8.")
    choice = f"torch_k{family}{widths[0]}"
    for bits in widths[1:]:
        choice = f"merge(torch_k{family}{bits}, {choice}, &\n      storage_size({array}) == {bits})"
    return choice


def _warnings(part: Section, axes: Ints) -> Iterable[str]:
    shape, name = part.layout.shape, part.array.name
    long = [extent for extent in shape if extent > 1]
    if equal := sorted({extent for extent in long if long.count(extent) > 1}):
        yield (
            f"several axes have the equal extent {equal[0]}, which would hide a mistake in their "
            "order: the shape would still fit. Test once with extents that all differ."
        )
    if 1 in shape and len(shape) > 1:
        yield "an axis of extent 1 would hide a mistake in its place. Test with a longer one too."
    if part.layout.is_contiguous("F"):
        if _scrambles(shape, axes):
            yield f"`layout={_list(axes)}` alone keeps the shape {shape}, and would scramble it."
        if not {"target", "pointer"} & set(part.array.attributes):
            yield f"declare `{name}` with the `target` attribute, since Torch keeps its address."


def _scrambles(shape: Ints, layout: Ints) -> bool:
    """Whether `layout` alone gives a tensor that is no transpose of the array."""
    return [n for n in take(shape, layout) if n != 1] != [n for n in shape if n != 1]


def _torch_slice(part: Section, axes: Ints) -> str:
    items: list[str] = []
    flips: list[int] = []
    for key, extent in zip(part.key, part.whole.shape):
        if isinstance(key, int):
            items.append(str(key))
            continue
        picked = range(extent)[key]
        if picked.step < 0:
            flips.append(sum(":" in item for item in items))
            picked = picked[::-1]
        step = f":{picked.step}" * (picked.step > 1)
        items.append(":" if len(picked) == extent else f"{picked[0]}:{picked[-1] + 1}{step}")
    flip = f".flip({', '.join(map(str, flips))})" * bool(flips)
    return f"tensor[{', '.join(items)}]{flip}" + f".permute{axes}" * (list(axes) != sorted(axes))


def _arrival(layout: Layout) -> str:
    packing = "contiguous" if layout.is_contiguous() else "not contiguous"
    return f"shape {layout.shape} and strides {layout.strides}, {packing}"


def _list(axes: Iterable[int]) -> str:
    return f"[{','.join(str(axis + 1) for axis in axes)}]"


def _sizes(array: str, axes: Ints) -> str:
    joint = ", " if len(array) * len(axes) < 30 else ", &\n      "
    return f"[{joint.join(f'size({array},{axis + 1})' for axis in axes)}]"
