"""CNTK's loop plan for ``out = beta*out + alpha*reduce(op(inputs))``."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ...core.arrays import as_layout
from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.strides import take
from ...core.typed import Ints
from . import rules
from .loops import ElementwisePlan, PlanStep, names_of


def plan_elementwise(*layouts: Any) -> ElementwisePlan:
    """Plan an operation on one, two or three inputs. The last layout is the output.

    >>> matrix, column = lv.Layout.column_major((2, 3)), lv.Layout.column_major((2,))
    >>> print(lv.cntk.plan_elementwise(matrix, column, matrix).code)
    for i1 in range(3):
        for i0 in range(2):
            out[i0 + 2*i1] = beta*out[i0 + 2*i1] + alpha*op(a[i0 + 2*i1], b[i0])
    """
    if not 2 <= len(layouts) <= 4:
        raise LayoutError(
            f"An operation has 2 to 4 operands, not {len(layouts)}. "
            "Pass one, two or three inputs, and then the output."
        )
    operands, names, steps = [*map(as_layout, layouts)], names_of(layouts), []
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
    names = names_of(operands)
    for axis, full in enumerate(_dims(operands)):
        extents = [x.shape[axis] for x in operands]
        for name, operand, extent in zip(names, operands, extents):
            if extent not in (1, full):
                raise LayoutError(
                    f"Operand {name}, with shape {operand.shape} once padded, has extent {extent} "
                    f"on axis {axis}, where {names[extents.index(full)]} has {full}. Each extent "
                    "must match or be 1. CNTK lines shapes up on the left: insert any 1s yourself."
                )


def _listed(items: Iterable[str], otherwise: str) -> str:
    return " and ".join(items) or otherwise
