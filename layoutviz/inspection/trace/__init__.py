"""`trace`: run an expression on the real library, and say which of its steps copied."""

import ast
import builtins
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ...core.arrays import import_torch, layout_of, unlabelled
from ...core.errors import LayoutError, quoted
from ...core.typed import plain_text
from ...draw import Buffer, Code, Picture, Reading, Report, table, with_origins
from .tracer import Row, Tracer, TraceStep, memories_of

MAX_DRAWN = 6


@dataclass(frozen=True, repr=False, eq=False)
class Trace(Report):
    """What `trace` saw."""

    steps: tuple[TraceStep, ...]  #: The steps that succeeded, in the order that they ran.
    error: str | None  #: Why the next step failed, if one did.
    _rows: tuple[Row, ...]  # the inputs, and then the steps
    _drawn: Picture | None

    _test_instead = "`.error` or `.steps`"

    def _parts(self) -> list[str | Code]:
        copies = sum(step.copied for step in self.steps)
        verdict = f"Steps that made new memory: {copies} of {len(self.steps)}."
        if not self.steps:
            verdict = "No step gave a new array or view, so there was nothing to follow."
        shown = [row.step for row in self._rows]
        names = _short_names([step.code for step in shown])
        columns = {"step": names}
        if any(row.dimensions for row in self._rows):
            columns["dimensions"] = [", ".join(row.dimensions) for row in self._rows]
        if is_mixed := len({row.dtype for row in self._rows if row.step.layout}) > 1:
            columns["dtype"] = [row.dtype for row in self._rows]
        for part in ("shape", "strides", "offset"):
            columns[part] = [str(getattr(step.layout, part, "-")) for step in shown]
        made = ["NEW" if step.copied else "view" for step in self.steps]
        columns["memory"] = [""] * (len(shown) - len(made)) + made
        notes = [f"`{n}`: {s.reason}" for n, s in zip(names, shown) if s.copied or not s.layout]
        if is_mixed:
            notes.append("Strides and offsets count elements of each step's own dtype.")
        rows = [[*columns], *map(list, zip(*columns.values()))]
        return [self.error or verdict, *([table(rows)] if shown else []), *notes]

    def _picture(self) -> Picture | None:
        return self._drawn


def trace(expression: str, /, **arrays: Any) -> Trace:
    """Run `expression` one operation at a time, and report each layout and each copy.

    **This runs Python**, with `arrays`, ``np`` and ``torch`` in scope, so pass only text that
    you would run yourself. If a step fails, the result holds the steps before it and the reason.
    The arrays may be NumPy's, torch's, xarray's or pandas'.

    >>> import numpy as np
    >>> [step.copied for step in lv.trace("x.T.reshape(-1)", x=np.zeros((2, 3))).steps]
    [False, True]
    """
    try:
        tree = ast.parse(f"({plain_text(expression, 'The expression')}\n)", mode="eval")
    except (SyntaxError, RecursionError, MemoryError) as error:
        raise LayoutError(
            f"{quoted(expression)} is not one Python expression "
            f"({getattr(error, 'msg', 'too deep')})"
            ". Write a chain such as 'x.T.reshape(-1)'."
        ) from None
    tracer = Tracer(tree, _scope(tree, arrays))
    picture = _draw(tracer.seen[-MAX_DRAWN:])
    steps = tuple(row.step for row in tracer.steps)
    return Trace(steps, tracer.error, (*tracer.inputs, *tracer.steps), picture)


def _scope(tree: ast.AST, arrays: dict[str, Any]) -> dict[str, Any]:
    """The names that the expression may use. Refuses one that the user did not pass."""
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    bound = {node.id for node in names if isinstance(node.ctx, ast.Store)}
    bound |= {node.arg for node in ast.walk(tree) if isinstance(node, ast.arg)}
    scope = {"np": np, "numpy": np, **arrays}
    for name in (node.id for node in names):
        if name == "torch":
            scope.setdefault("torch", import_torch("This expression"))
        elif name not in {*scope, *bound} and not hasattr(builtins, name):
            raise LayoutError(f"The expression uses {name!r}. Pass it: trace(..., {name}=...).")
    return scope


def _short_names(codes: list[str]) -> list[str]:
    """What each step adds to the one before it.

    >>> _short_names(["x", "x.T", "x.T[0]", "np.flip(x.T[0])"])
    ['x', '.T', '[0]', 'np.flip(x.T[0])']
    """
    added = [code.removeprefix(before) for code, before in zip(codes, ["", *codes])]
    return [rest if rest[:1] in (".", "[") else code for code, rest in zip(codes, added)]


def _draw(seen: list[tuple[Any, Row]]) -> Picture | None:
    """The picture of some steps. Those with one dtype and one buffer share a memory strip."""
    buffers: dict[tuple[int, str], Buffer] = {}
    names = _short_names([row.step.code for _, row in seen])
    for (x, (step, dtype, dimensions)), name in zip(seen, names):
        if step.layout:
            [memory], array = memories_of(x), unlabelled(x)
            start = memory.start or id(memory.owner)
            title = "new memory" if step.copied else "memory"
            if any(start == other for other, _ in buffers):
                title = f"the same memory, in {dtype} elements,"
            home = buffers.get((start, dtype), Buffer([], title=title))
            # A later step may have changed this array's layout in place.
            values = array if layout_of(array) == step.layout else None
            reading = Reading(step.layout, name, axis_names=dimensions, array=values)
            buffers[start, dtype] = replace(home, readings=[*home.readings, reading])
    if not buffers:
        return None
    # Lines between two strips would say that a step copied.
    is_recut = len({start for start, _ in buffers}) < len(buffers)
    return Picture([*buffers.values()] if is_recut else with_origins([*buffers.values()]))
