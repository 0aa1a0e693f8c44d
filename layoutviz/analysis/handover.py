"""`check_handover`: what happens to an array when it crosses into other code."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..core.arrays import import_torch, is_tensor, layout_of, memory_of, require_array, to_numpy
from ..core.errors import LayoutError
from ..core.layout import Layout
from ..core.reading import read_choice
from ..draw import Code, Picture, Report, show


@dataclass(frozen=True, repr=False)
class Handover(Report):
    """What `check_handover` found."""

    outcome: str  #: ``"shared"``, ``"copied"``, ``"refused"`` or ``"misread"``.
    reason: str
    fix: str | None = None  #: An expression in ``x`` that would be shared, if there is need of one.
    leading_dimension: int | None = None  #: For a matrix that BLAS shares.
    _layout: Layout | None = None
    _slots: int | None = None

    def _parts(self) -> list[str | Code]:
        parts: list[str | Code] = [f"{self.outcome.capitalize()}: {self.reason}"]
        if self.fix:
            parts += [
                "With your array as `x`, hand this over instead, and read any results from it:",
                Code(self.fix),
            ]
        return parts

    def _picture(self) -> Picture | None:
        if not (layout := self._layout):
            return None
        if self.outcome != "misread" or layout.is_contiguous():
            return show(layout, titles="x")
        assumed = replace(Layout.row_major(layout.shape), offset=layout.offset)
        return show(layout, assumed, titles=["x", "what C reads"], buffer=self._slots)


def check_handover(x: Any, to: str) -> Handover:
    """Whether an array or tensor is shared, copied, refused or misread on its way `to`:

    - ``"torch"``: ``torch.from_numpy``.
    - ``"f2py"``: an ``intent(in)`` argument of matching type.
    - ``"c_pointer"``: C code that takes the data pointer, and assumes packed rows.
    - ``"blas"``: a routine that takes a vector's increment, or a matrix's leading dimension.

    >>> check_handover(np.zeros((3, 4)).T, "c_pointer").fix
    'x.copy()'
    """
    rules = {"torch": _to_torch, "f2py": _to_f2py, "c_pointer": _to_c_pointer, "blas": _to_blas}
    to = read_choice(to, rules, "to")
    require_array(x, "check_handover")
    verdict = _from_tensor(x, to, rules[to]) if is_tensor(x) else rules[to](x)
    with suppress(LayoutError):  # A record field may have no layout to draw.
        verdict = replace(verdict, _layout=layout_of(x), _slots=memory_of(x).nbytes // x.itemsize)
    return verdict


def _from_tensor(x: Any, to: str, rule: Any) -> Handover:
    if to == "torch":
        return Handover("shared", "it is already a tensor.")
    if x.is_meta:
        return Handover("refused", "a tensor on the meta device has no data. Pass a real one.")
    if x.is_quantized:
        return Handover("refused", "its memory holds codes, not values. Call x.dequantize() first.")
    code, obstacle = "x.detach()", None
    if x.device.type != "cpu":
        code, obstacle = f"{code}.cpu()", ("refused", f"it is on {x.device}, not in CPU memory.")
    elif x.is_conj() or x.is_neg():
        code += ".resolve_conj().resolve_neg()"
        outcome = "misread" if to == "c_pointer" else "refused"
        obstacle = outcome, "torch has noted a change of sign that its memory does not hold."
    elif x.requires_grad and to == "f2py":
        obstacle = "refused", "a tensor that requires gradients will not convert to NumPy."
    try:
        array = x.numpy(force=True)
    except TypeError:  # bfloat16, and other types that NumPy lacks
        if to == "c_pointer" and not obstacle:
            array = x.detach().view(getattr(import_torch(to), f"int{8 * x.itemsize}")).numpy()
        else:
            code, array = code + (".cfloat()" if x.is_complex() else ".float()"), to_numpy(x)
            obstacle = obstacle or ("refused", f"NumPy, Fortran and BLAS have no {x.dtype}.")
    verdict = rule(array)
    if to == "c_pointer":
        fix = f"{code if obstacle else 'x'}.contiguous()"
    else:
        fix = f"{code}.numpy(){(verdict.fix or 'x')[1:]}"
    if obstacle:
        return Handover(*obstacle, fix)
    return replace(verdict, fix=verdict.fix and fix)


def _fresh(x: np.ndarray, order: str, dtype: str | None = None) -> str:
    """Code for a packed, aligned copy in this machine's byte order."""
    if dtype or not x.dtype.isnative:
        return f'x.astype("{dtype or x.dtype.name}", order="{order}")'
    return "x.copy()" if order == "C" else 'x.copy(order="F")'


def _not_numbers(x: np.ndarray, outcome: str) -> Handover:
    advice = "Pass one field at a time." if x.dtype.names else "Convert it to numbers with astype."
    return Handover(outcome, f"its dtype, {x.dtype}, is not a plain number. {advice}")


def _to_torch(x: np.ndarray) -> Handover:
    if x.dtype.kind not in "biufc":
        return _not_numbers(x, "refused")
    wider = {"g": "float64", "G": "complex128", "Q": "uint64"}.get(x.dtype.char)
    faults = {
        f"torch does not take NumPy's {x.dtype.type.__name__}.": wider
        and x.dtype.type is not np.uint64,
        "its bytes are in the other byte order, which torch does not read.": not x.dtype.isnative,
        "it has a negative stride, and torch has none, even on a size-1 axis.": any(
            stride < 0 for stride in x.strides
        ),
        f"its byte strides {x.strides} are not whole elements.": any(
            stride % x.itemsize for stride in x.strides
        ),
    }
    for reason, holds in faults.items():
        if holds:
            return Handover("refused", reason, _fresh(x, "C", wider))
    caution = " It is read-only: torch warns, and must not write to it." * (not x.flags.writeable)
    return Handover("shared", f"torch takes the same memory, with the same strides.{caution}")


def _to_f2py(x: np.ndarray) -> Handover:
    if x.dtype.kind not in "biufc":
        return _not_numbers(x, "refused")
    terms = (
        "This is for `intent(in)` and a matching type: `intent(inout)` refuses instead of copying."
    )
    faults = {
        "it is not packed in column-major order": not x.flags.f_contiguous,
        "its bytes are in the other byte order": not x.dtype.isnative,
        "its elements are not aligned": not x.flags.aligned,
    }
    for reason, holds in faults.items():
        if holds:
            lost = f"{reason}, so f2py passes a copy, and Fortran's writes are lost. {terms}"
            return Handover("copied", lost, _fresh(x, "F"))
    return Handover("shared", f"it is packed in column-major order, size-1 axes aside. {terms}")


def _to_c_pointer(x: np.ndarray) -> Handover:
    if x.dtype.hasobject:
        return _not_numbers(x, "misread")
    if not x.dtype.isnative and x.size:
        return Handover("misread", "its bytes are in the other byte order.", _fresh(x, "C"))
    if not x.flags.c_contiguous:
        trap = " `np.copy(x)` and `x.astype(...)` keep the order, and do not help."
        reason = "C assumes packed rows, and silently reads other elements than you mean."
        return Handover("misread", reason + trap * x.flags.f_contiguous, _fresh(x, "C"))
    caution = " Its elements are not aligned, which C does not allow for." * (not x.flags.aligned)
    return Handover("shared", f"it is packed in row-major order, as C assumes.{caution}")


def _to_blas(x: np.ndarray) -> Handover:
    if x.dtype.kind not in "biufc":
        return _not_numbers(x, "refused")
    if x.ndim not in (1, 2):
        fix = "x.reshape(-1, x.shape[-1])" if x.ndim and x.size else "x.reshape(-1)"
        fix += _fresh(x, "C", None if x.dtype.char in "fdFD" else "float64")[1:]
        return Handover("refused", f"BLAS takes vectors and matrices, not rank {x.ndim}.", fix)
    if x.dtype.char not in "fdFD":
        fix = _fresh(x, "C", "complex128" if x.dtype.kind == "c" else "float64")
        return Handover("copied", f"BLAS has no {x.dtype.name}, so a wrapper converts it.", fix)
    used = [s for n, s in zip(x.shape, x.strides) if n > 1]
    if x.dtype.isnative and x.flags.aligned and not any(s % x.itemsize for s in used):
        steps = [s // x.itemsize if n > 1 and x.size else None for n, s in zip(x.shape, x.strides)]
        if x.ndim == 1 and (steps[0] is None or steps[0] > 0):
            return Handover("shared", f"it is a vector with increment {steps[0] or 1}.")
        for order, fast, slow in [("row", 1, 0), ("column", 0, 1)] * (x.ndim == 2):
            leading = max(x.shape[fast], 1) if steps[slow] is None else steps[slow] or 0
            if steps[fast] in (1, None) and leading >= x.shape[fast]:
                odd = ": neither the row nor the column count" * (leading not in x.shape)
                reason = f"it is {order}-major, with leading dimension {leading}{odd}."
                return Handover("shared", reason, leading_dimension=leading)
    return Handover(
        "copied",
        "BLAS needs aligned, native elements, and stride 1 along one axis of a matrix with a "
        "forward step, clear of overlap, along the other. A wrapper copies anything else; "
        "a raw call would misread it.",
        _fresh(x, "C"),
    )
