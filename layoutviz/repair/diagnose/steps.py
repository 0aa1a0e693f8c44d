"""A step of a repair: what it does, and how NumPy and torch spell it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from ...core.typed import Ints


class Step(NamedTuple):
    verb: str
    apply: Callable[[np.ndarray], np.ndarray]
    numpy: str  # code, with {} for the array
    torch: str = ""  # where it differs
    cause: str = ""  # the mistake that it undoes
    effort: float = 1
    numbers: Ints = ()


def run(steps: Iterable[Step], array: np.ndarray) -> np.ndarray:
    for step in steps:
        array = step.apply(array)
    return array


def effort(steps: Sequence[Step]) -> tuple[float, int]:
    """Fewer steps are simpler, and then fewer numbers."""
    return sum(step.effort for step in steps), sum(len(step.numbers) for step in steps)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def subscript(by_axis: dict[int, str]) -> str:
    return f"[{listed(by_axis.get(axis, ':') for axis in range(max(by_axis) + 1))}]"


def reshape(shape: Ints, target: Ints) -> list[Step]:
    """Like `transpose` and `flip`, this gives no step if there is nothing to do."""
    if shape == target:
        return []
    code = f"{{}}.reshape({listed(target) or '()'})"
    return [Step("reshape", lambda a: a.reshape(target), code, numbers=target)]


def transpose(axes: Ints) -> list[Step]:
    moved = [axis for axis in range(len(axes)) if axes[axis] != axis]
    if not moved:
        return []
    numpy, torch = f"{{}}.transpose({listed(axes)})", f"{{}}.permute({listed(axes)})"
    if list(axes) == sorted(axes, reverse=True):
        numpy = "{}.T"
    if len(moved) == 2:
        torch = "{}.T" if len(axes) == 2 else f"{{}}.transpose({listed(moved)})"
    return [Step("transpose", lambda a: a.transpose(axes), numpy, torch, numbers=axes)]


def flip(axes: Ints, cause: str = "") -> list[Step]:
    if not axes:
        return []
    numpy, torch = "{}" + subscript(dict.fromkeys(axes, "::-1")), f"{{}}.flip({listed(axes)})"
    return [Step("flip", lambda a: np.flip(a, axes), numpy, torch, cause, 1.9, axes)]
