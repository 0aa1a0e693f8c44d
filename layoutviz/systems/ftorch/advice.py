"""What to write to get a tensor with its axes in a wanted order, and why."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from ...core.errors import LayoutError, quoted
from ...core.layout import Layout
from ...core.strides import take
from ...core.typed import Ints, plain_text, read_ints, read_permutation
from ...draw import Buffer, Code, Picture, Reading, Report, with_origins
from ..fortran.declarations import WORD
from ..fortran.designator import Designator, read_designator
from ..fortran.measure import Measured, Sizes, illustrate
from ..fortran.source import match, split
from . import remarks
from .calls import Call, from_one, write_calls


@dataclass(frozen=True, repr=False)
class Advice(Report):
    """What `advise` found. It prints the call for FTorch 1.1, and holds the others in `calls`.

    >>> advice = lv.ftorch.advise("real, target :: x(nx,nb)", "nb nx")
    >>> print(advice.calls["permute_dims"].fortran)
    call torch_tensor_from_array(tensor, x, torch_kCPU, permute_dims=[2,1])
    """

    #: The array's own memory, with its axes in the wanted order. Missing sizes are made up.
    layout: Layout
    #: ``"layout"`` is the call for FTorch 1.1. Up to rank 5 there are also ``"permute_shape"`` and
    #: ``"permute_dims"``, for two unreleased interfaces, which have not been run.
    calls: dict[str, Call]
    warnings: tuple[str, ...]  #: What could hide or cause a mistake.
    _part: Designator = field(compare=False)
    _example: Measured = field(compare=False)
    _axes: Ints = field(compare=False)

    @property
    def contiguous(self) -> bool:
        """Whether Torch calls `layout` contiguous."""
        return self.layout.is_contiguous()

    def _parts(self) -> list[str | Code]:
        part, call = self._part, self.calls["layout"]
        shape = ", ".join(take(_extents(part), self._axes))
        if call.copied:
            verdict = f"Torch gets a copy of `{part.text}`, with shape `({shape})`. "
            verdict += remarks.why_copied(part, self._example)
        else:
            verdict = f"Torch gets `{part.text}` with shape `({shape})`, and on the CPU no copy."
        parts: list[str | Code] = [verdict, "In FTorch 1.1:", Code(call.fortran)]
        if call.after:
            parts += [remarks.when_to_copy_back(part), Code(call.after)]
        parts += remarks.savings(part, self._example, self._axes)
        parts.append(self._illustration(call.layout))
        return parts + [f"Warning: {warning}" for warning in self.warnings]

    def _illustration(self, layout: Layout) -> str:
        made_up = ", ".join(f"{name}={value}" for name, value in self._example.made_up.items())
        sizes = f"With the made-up sizes `{made_up}`" if made_up else "At these sizes"
        packing = "contiguous" if layout.is_contiguous() else "not contiguous"
        return (
            f"{sizes} the tensor has shape {layout.shape} and strides {layout.strides} in "
            f"elements: {packing}."
        )

    def _picture(self) -> Picture:
        layout = self._example.layout
        array = Reading(layout, self._part.text, lower_bounds=(1,) * layout.ndim)
        copied = self.calls["layout"].copied
        title = "your order, before the copy" if copied else "the tensor that you want"
        tensor = Reading(self.layout, title)
        return Picture(with_origins([Buffer([array, tensor], self._example.whole.size)]))


def advise(
    declaration: str,
    want: str | Iterable[str] | Iterable[int],
    sizes: Sizes = None,
    section: str | None = None,
) -> Advice:
    """The Fortran that hands an array, or a section, to Torch with its axes in a wanted order.

    `want` lists the axes by extent or range, as in ``"pver its:ite"``, or by number, counted from
    1. An axis that the section drops is left out, and is not counted. The code is right at every
    size: `sizes` only sets the example. It needs ``use ftorch`` and
    ``type(torch_tensor) :: tensor``.

    >>> lv.ftorch.advise("real, target :: x(nx,nb)", "nb nx", {"nx": 3, "nb": 5}).layout
    Layout(shape=(5, 3), strides=(3, 1), offset=0)
    """
    part = read_designator(declaration, section)
    _check(part)
    example = illustrate(part, sizes)
    axes = _read_want(want, part)
    calls = write_calls(part, axes, example.layout.shape)
    warnings = tuple(remarks.warnings(part, example, axes))
    return Advice(example.layout.permute(axes), calls, warnings, part, example, axes)


def _check(part: Designator) -> None:
    """Refuse what no code could be written for."""
    for entity in part.path:
        if len(entity.types) > 1:
            raise LayoutError(
                f"{entity.name} is declared in several ways: {quoted(sorted(entity.types))}. "
                "Keep only the declaration that applies."
            )
        if "device" in entity.attributes:
            raise LayoutError(
                f"{entity.name} is in a GPU's memory, and this advice is for the CPU's. "
                "Give the declaration of its copy on the host."
            )
    owner, _, component = part.name.partition("%")
    if owner in part.program.bases:
        raise LayoutError(
            f"{component} is a component of the type {owner}, and the code needs a variable of "
            f"that type. Declare one, or name it, as in section='state%{component}'."
        )
    if not _kept(part):
        raise LayoutError(f"{part.text} is one element. Keep an axis with a range such as 2:2.")
    last, upper = part.subscripts[-1], part.bounds[-1][1]
    is_constant = "parameter" in part.array.attributes
    if upper == ".." or (upper == "*" and last[1:2] == [""] and not is_constant):
        raise LayoutError(
            f"Fortran does not know the size of {part.name}({part.shape[0].text}). Declare its "
            "extents, or end a * axis in the section, as in section='x(:,1:n)'."
        )


def _kept(part: Designator) -> list[int]:
    return [axis for axis, parts in enumerate(part.subscripts) if len(parts) == 3]


def _extents(part: Designator) -> list[str]:
    """The section's shape, in the user's own symbols."""
    extents = []
    for number, axis in enumerate(_kept(part), 1):
        (lower, upper), (lo, hi, step) = part.bounds[axis], part.subscripts[axis]
        is_plain = (lo or lower) == "1" and step in ("", "1") and (hi or upper)
        if not lo and not upper and part.is_dynamic:
            is_plain = False  # Its lower bound need not be 1.
        extents.append(hi or upper if is_plain else f"size({part.text},{number})")
    return extents


def _read_want(want: Any, part: Designator) -> Ints:
    kept = _kept(part)
    if not isinstance(want, str):
        want = " ".join(map(str, want)) if isinstance(want, Iterable) else str(want)
    text = re.sub(r"\s*([-+*/%])\s*", r"\1", plain_text(want, "want").lower())
    declared = [part.bounds[axis][1] or f"size({part.name},{axis + 1})" for axis in kept]
    if not re.search(r"[a-wyz]|\bx", text):
        numbers = [str(n) for n in read_ints(text, "want")]
        # Numbers that could be axes are axes. Others may be the extents, as in u(10,20).
        if sorted(numbers) != sorted(declared) or max(map(int, numbers)) <= len(kept):
            return read_permutation(text, len(kept), "want", 1, "FTorch")
        text = " ".join(numbers)
    if inside := match(r"[(\[](~*)[)\]]", text.replace("{", "(").replace("}", ")")):
        text = inside[0].strip("/")
    words = [word.replace(" ", "") for word in split(text, r"[\s,;×'\"]+") if word]
    words = [word for word in words if word != "x" or "x" in declared]
    for names in (
        [{name} for name in declared],
        [{part.subscripts[axis][1] or name} for axis, name in zip(kept, declared)],
        [_other_names(part, axis) for axis in kept],
    ):
        meant = [_axes_called(word, names) for word in words]
        if sorted(meant) == [[axis] for axis in range(len(kept))]:
            return tuple(axis for [axis] in meant)
    raise LayoutError(
        f"want={quoted(want)} must name each of the distinct extents {', '.join(declared)} once. "
        f"Or give axis numbers from 1, as in {from_one(range(len(kept))[::-1])}."
    )


def _other_names(part: Designator, axis: int) -> set[str]:
    """Its range, as in ``its:ite``, or a word in that: ``pver`` for ``pver+1``."""
    (lower, upper), (lo, hi, _) = part.bounds[axis], part.subscripts[axis]
    words = re.findall(WORD, f"{upper} {lo} {hi}")
    return {f"{lower}:{upper}", f"{lo}:{hi}", upper, hi, *words} if upper or words else set()


def _axes_called(word: str, names: list[set[str]]) -> list[int]:
    """A name that no axis has may stand for one that has none, as in ``q(:ncol,:)``."""
    nameless = [axis for axis, own in enumerate(names) if not own and word.isidentifier()]
    return [axis for axis, own in enumerate(names) if word in own] or nameless
