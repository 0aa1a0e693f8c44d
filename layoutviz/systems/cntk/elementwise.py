"""CNTK's loop plan for ``out = beta*out + alpha*reduce(op(inputs))``."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...core.arrays import as_layout
from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.reading import Ints, read_choice
from ...core.strides import take
from ...draw import Code, Picture, Report, show_apart, table
from . import rules

_REDUCTIONS = {"sum": np.sum, "max": np.max, "min": np.min}


@dataclass(frozen=True, repr=False)
class PlanStep(Report):
    """The operands after one step of planning."""

    name: str  #: ``"pad"``, ``"check"``, ``"merge"``, ``"drop"``, ``"broadcast"`` or ``"split"``.
    note: str  #: What the step did.
    operands: tuple[Layout, ...]

    def _parts(self) -> list[str | Code]:
        rows = [
            [name, str(x.shape), str(x.strides)]
            for name, x in zip(_names(self.operands), self.operands)
        ]
        return [f"{self.name}: {self.note}", table([["", "shape", "strides"], *rows])]

    def _picture(self) -> Picture:
        return show_apart(self.operands, _names(self.operands))


@dataclass(frozen=True, repr=False)
class ElementwisePlan(Report):
    """The loops of one operation, from the innermost. Strides are ``[operand][loop]``."""

    regular_dims: Ints
    regular_strides: tuple[Ints, ...]
    reducing_dims: Ints
    reducing_strides: tuple[Ints, ...]
    offsets: Ints
    steps: tuple[PlanStep, ...]

    @property
    def code(self) -> str:
        """The loop nest as Python, for a sum, over flat buffers named a, b, c and out."""
        regular = [f"i{k}" for k in range(len(self.regular_dims))]
        reducing = [f"r{k}" for k in range(len(self.reducing_dims))]
        elements = []
        for name, layout in zip(_names(self.offsets), self._loop_layouts()):
            terms = [str(layout.offset)] * bool(layout.offset) + [
                index if stride == 1 else f"{stride}*{index}"
                for index, stride in zip(regular + reducing, layout.strides)
                if stride
            ]
            elements.append(f"{name}[{' + '.join(terms) or 0}]")
        value, out = f"op({', '.join(elements[:-1])})", elements[-1]
        body = [f"{out} = beta*{out} + alpha*{'total' if reducing else value}"]
        if reducing:
            body = ["total = 0", *_nest(reducing, self.reducing_dims, [f"total += {value}"]), *body]
        return "\n".join(_nest(regular, self.regular_dims, body))

    def run(
        self,
        op: Callable[..., Any],
        *buffers: np.ndarray,
        alpha: float = 1,
        beta: float = 0,
        reduce: str = "sum",
    ) -> np.ndarray:
        """Run the loops on flat NumPy buffers, and return the last one, which is written in place.

        `op` takes one array for each input, as ``np.add`` does. `reduce` is ``"sum"``, ``"max"``
        or ``"min"``.
        """
        reduction: Any = _REDUCTIONS[read_choice(reduce, _REDUCTIONS, "reduce")]
        if not callable(op) or getattr(op, "nin", len(self.offsets) - 1) != len(self.offsets) - 1:
            raise LayoutError(
                f"op must be a function of this plan's {len(self.offsets) - 1} input(s), "
                "such as np.positive for one or np.add for two. Pass it before the buffers."
            )
        layouts = self._loop_layouts()
        loops = layouts[0].shape
        layouts[-1] = Layout(self.regular_dims, self.regular_strides[-1], self.offsets[-1])
        *inputs, out = rules.views_of(buffers, layouts, _names(layouts), bool(self.reducing_dims))
        values = np.broadcast_to(op(*inputs), loops)
        rules.store(out, reduction(values, axis=tuple(range(out.ndim, len(loops)))), alpha, beta)
        return buffers[-1]

    def _loop_layouts(self) -> list[Layout]:
        parts = zip(self.regular_strides, self.reducing_strides, self.offsets)
        return [Layout(self.regular_dims + self.reducing_dims, a + b, at) for a, b, at in parts]

    def _parts(self) -> list[str | Code]:
        verdict = f"Regular loops {self.regular_dims}, reducing loops {self.reducing_dims}"
        return [f"{verdict}, innermost first.", Code(self.code)]

    def _picture(self) -> Picture:
        layouts = self._loop_layouts()
        return show_apart(layouts, [f"{name}, loop by loop" for name in _names(layouts)])


def plan_elementwise(*layouts: Any) -> ElementwisePlan:
    """Plan an operation on one, two or three inputs. The last layout is the output.

    >>> matrix, column = Layout.column_major((2, 3)), Layout.column_major((2,))
    >>> print(plan_elementwise(matrix, column, matrix).code)
    for i1 in range(3):
        for i0 in range(2):
            out[i0 + 2*i1] = beta*out[i0 + 2*i1] + alpha*op(a[i0 + 2*i1], b[i0])
    """
    if not 2 <= len(layouts) <= 4:
        raise LayoutError(
            f"An operation has 2 to 4 operands, not {len(layouts)}. "
            "Pass one, two or three inputs, and then the output."
        )
    operands, names, steps = [*map(as_layout, layouts)], _names(layouts), []
    for operand, name in zip(operands, names):
        rules.require_storage(operand, name)

    def done(name: str, note: str) -> None:
        steps.append(PlanStep(name, note, tuple(operands)))

    rank = max(x.ndim for x in operands)
    short = [name for name, x in zip(names, operands) if x.ndim < rank]
    operands = [rules.pad(x, rank, name) for x, name in zip(operands, names)]
    done("pad", f"trailing 1s bring {_listed(short, 'no operand')} up to rank {rank}.")

    _check_extents(operands)
    done("check", f"the operation's dims are {_dims(operands)}, and every extent is that or 1.")

    merged = []
    for k in range(1, rank):
        full = _dims(operands)[k - 1 : k + 1]
        if all(
            rules.can_merge(x, k) and x.shape[k - 1 : k + 1] in (full, (1, 1)) for x in operands
        ):
            operands = [rules.merge(x, k) for x in operands]
            merged.append(f"axis {k - 1} merges into axis {k}")
    done("merge", f"{_listed(merged, 'no two neighbouring axes can merge in every operand')}.")

    idle = [k for k in range(rank) if all(x.shape[k] == 1 for x in operands)]
    operands = [x[tuple(0 if k in idle else slice(None) for k in range(rank))] for x in operands]
    dropped = _listed([f"axis {k}" for k in idle], "nothing")
    done("drop", f"an axis that is 1 in every operand goes. Here that is {dropped}.")

    stretched = [name for name, x in zip(names, operands) if 1 in x.shape]
    operands = [
        Layout(x.shape, x.broadcast_to(_dims(operands)).strides, x.offset) for x in operands
    ]
    done("broadcast", f"size-1 axes get stride 0, in {_listed(stretched, 'no operand')}.")

    dims = _dims(operands)
    reducing = [k for k, extent in enumerate(operands[-1].shape) if extent == 1]
    regular = [k for k in range(len(dims)) if k not in reducing]
    loops = _listed([f"axis {k}" for k in reducing], "none")
    done("split", f"a loop reduces where the output has extent 1. Here that is {loops}.")
    return ElementwisePlan(
        take(dims, regular),
        tuple(take(x.strides, regular) for x in operands),
        take(dims, reducing),
        tuple(take(x.strides, reducing) for x in operands),
        tuple(x.offset for x in operands),
        tuple(steps),
    )


def _dims(operands: Sequence[Layout]) -> Ints:
    return tuple(map(max, zip(*(x.shape for x in operands))))


def _check_extents(operands: Sequence[Layout]) -> None:
    names = _names(operands)
    for axis, full in enumerate(_dims(operands)):
        extents = [x.shape[axis] for x in operands]
        for name, operand, extent in zip(names, operands, extents):
            if extent not in (1, full):
                raise LayoutError(
                    f"Operand {name}, with shape {operand.shape} once padded, has extent {extent} "
                    f"on axis {axis}, where {names[extents.index(full)]} has {full}. Each extent "
                    "must match or be 1. CNTK lines shapes up on the left: insert any 1s yourself."
                )


def _names(operands: Sequence[object]) -> list[str]:
    return [*"abc"[: len(operands) - 1], "out"]


def _listed(items: Iterable[str], otherwise: str) -> str:
    return " and ".join(items) or otherwise


def _nest(indices: list[str], dims: Ints, body: list[str]) -> list[str]:
    for index, extent in zip(indices, dims):
        body = [f"for {index} in range({extent}):", *(f"    {line}" for line in body)]
    return body
