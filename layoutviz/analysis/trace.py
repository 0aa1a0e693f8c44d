"""`trace`: run an expression on the real library, and say which of its steps copied."""

from __future__ import annotations

import ast
import builtins
import re
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, cast

import numpy as np

from ..core.arrays import Memory, import_torch, is_array, layout_of, memory_of
from ..core.errors import CopyNeeded, LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import plain_text
from ..draw import Buffer, Code, Picture, Reading, Report, table, with_origins

MAX_DRAWN = 6
_OPERATIONS = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare)
_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_RESHAPES = {"reshape", "view", "ravel", "flatten", "reshape_as", "view_as"}
_REASONS = {
    "contiguous ascontiguousarray asfortranarray": "it was not yet packed in the order asked for",
    "copy clone array tensor": "a copy was asked for",
    "astype to type float double half long int": "converting writes new elements",
    "flip fliplr flipud": "torch has no negative strides",
    "roll repeat tile cat concatenate stack pad take gather": "it moves or repeats elements",
    "ravel": "ravel copies unless the array is contiguous",
    "[]": "a list, array or mask as a subscript picks elements one by one",
}


@dataclass(frozen=True)
class TraceStep:
    """One operation that gave an array."""

    code: str  #: The expression up to here.
    layout: Layout | None  #: None for a result that has none, such as a sparse tensor.
    copied: bool  #: Whether the result is in new memory.
    reason: str


@dataclass(frozen=True, repr=False, eq=False)
class Trace(Report):
    """What `trace` saw."""

    steps: tuple[TraceStep, ...]  #: The steps that succeeded, in the order that they ran.
    error: str | None  #: Why the next step failed, if one did.
    _inputs: tuple[TraceStep, ...]
    _drawn: Picture | None

    def _parts(self) -> list[str | Code]:
        copies = sum(step.copied for step in self.steps)
        verdict = f"Steps that made new memory: {copies} of {len(self.steps)}."
        rows, before = [["step", "shape", "strides", "offset", "memory"]], ""
        why = []
        for step in self._inputs + self.steps:
            name = _added(step.code, before)
            layout, before = step.layout, step.code
            numbers = [layout.shape, layout.strides, layout.offset] if layout else ["-"] * 3
            memory = "" if step in self._inputs else "NEW" if step.copied else "view"
            rows.append([name, *map(str, numbers), memory])
            why += [f"`{name}`: {step.reason}"] * (step.copied or not layout)
        return [self.error or verdict, table(rows), *why]

    def _picture(self) -> Picture | None:
        return self._drawn


def trace(expression: str, /, **arrays: Any) -> Trace:
    """Run `expression` one operation at a time, and report each layout and each copy.

    **This runs Python**, with `arrays`, ``np`` and ``torch`` in scope, so pass only text that
    you would run yourself. If a step fails, the result holds the steps before it and the reason.

    >>> [step.copied for step in trace("x.T.reshape(-1)", x=np.zeros((2, 3))).steps]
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
    tracer = _Tracer(tree, arrays)
    picture = _draw(tracer.drawn[-MAX_DRAWN:])
    return Trace(tuple(tracer.steps), tracer.error, tuple(tracer.inputs), picture)


def _scope(tree: ast.AST, arrays: dict[str, Any]) -> dict[str, Any]:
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


class _Tracer:
    """Runs the expression with each operation wrapped in calls that note its start and result."""

    def __init__(self, tree: ast.Expression, arrays: dict[str, Any]) -> None:
        self.scope = _scope(tree, arrays)
        self.nodes: list[ast.expr] = []
        self.running: list[ast.expr] = []
        self.results: dict[ast.AST, Any] = {}
        # Holding the arrays keeps their addresses from being used again.
        self.drawn: list[tuple[Any, TraceStep]] = []
        self.steps: list[TraceStep] = []
        self.inputs = [self._note(k, x, False, "given") for k, x in arrays.items() if is_array(x)]
        self.error: str | None = None
        wrapped = ast.fix_missing_locations(self._wrapped(tree))
        hooks = {"__begin": self._begin, "__end": self._end}
        try:
            eval(compile(wrapped, "<trace>", "eval"), {**self.scope, **hooks})  # noqa: S307
        except Exception as error:  # The library's refusal is the answer.
            self.error = self._failure(self.running[-1] if self.running else tree.body, error)

    def _wrapped(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._wrapped(item) for item in node]
        if not isinstance(node, ast.AST) or isinstance(node, _OWN_SCOPE):
            return node
        twin = copy(node)
        for name, child in ast.iter_fields(node):
            setattr(twin, name, self._wrapped(child))
        if not isinstance(node, _OPERATIONS):
            return twin
        self.nodes.append(node)
        begin = ast.Call(ast.Name("__begin", ast.Load()), [ast.Constant(len(self.nodes) - 1)], [])
        return ast.Call(ast.Name("__end", ast.Load()), [begin, cast(ast.expr, twin)], [])

    def _begin(self, number: int) -> None:
        self.running.append(self.nodes[number])

    def _end(self, _: None, result: Any) -> Any:
        node = self.running.pop()
        self.results[node] = result
        operand = self._operand(node)
        if is_array(result) and operand is None and isinstance(node, ast.Attribute | ast.Subscript):
            self.inputs.append(self._note(ast.unparse(node), result, False, "given"))
        elif is_array(result) or (isinstance(result, np.generic) and operand is not None):
            array = result if is_array(result) else np.asarray(result)
            memory = _memory(array)
            earlier = (_memory(seen) for seen, _ in self.drawn)
            shared = memory and any(memory.meets(other) for other in earlier if other)
            reason = "it reads the same memory" if shared else self._why(node, operand, array)
            self.steps.append(self._note(ast.unparse(node), array, not shared, reason))
        return result

    def _note(self, code: str, array: Any, copied: bool, reason: str) -> TraceStep:
        try:
            step = TraceStep(code, layout_of(array), copied, reason)
        except LayoutError as error:
            step = TraceStep(code, None, copied, str(error))
        self.drawn.append((array, step))
        return step

    def _operand(self, node: ast.AST) -> Any:
        """The first array that an operation works on."""
        for child in ast.iter_child_nodes(node):
            value = (
                self.scope.get(child.id) if isinstance(child, ast.Name) else self.results.get(child)
            )
            value = value if is_array(value) else self._operand(child)
            if value is not None:
                return value
        return None

    def _why(self, node: ast.expr, operand: Any, result: Any) -> str:
        while isinstance(node, ast.Subscript) and isinstance(self.results.get(node.value), tuple):
            node = node.value  # One of several results: ask about the call that made them.
        verb = _verb(node)
        if verb == "[]" and not result.ndim:
            return "NumPy copies a single element out."
        options = " ".join(
            map(ast.unparse, [*getattr(node, "keywords", []), *getattr(node, "args", [])])
        )
        verb = "copy" if "copy=True" in options else verb
        if verb == "flatten" and isinstance(operand, np.ndarray):
            return "NumPy's flatten always copies."
        if verb in _RESHAPES and re.search("'[FAK]'", options):
            return "no strides give this shape in the index order asked for."
        if verb in _RESHAPES and (conflict := _conflict(operand, tuple(result.shape))):
            return conflict
        for verbs, reason in _REASONS.items():
            if verb in verbs.split():
                return f"{reason}."
        with suppress(LayoutError):
            before, after = layout_of(operand), layout_of(result)
            if (before.shape, before.strides) == (after.shape, after.strides):
                return f"it computes new values, and keeps the strides {after.strides}."
        return "it computes new values."

    def _failure(self, node: ast.expr, error: Exception) -> str:
        why = f"{type(error).__name__}: {error}"
        if isinstance(node, ast.Call) and _verb(node) == "view":
            with suppress(Exception):  # Ask reshape what shape was meant.
                operand, method = self._operand(node), ast.Name("__reshape", ast.Load())
                call = ast.unparse(ast.Call(method, node.args, node.keywords))
                shape = eval(call, {**self.scope, "__reshape": operand.reshape}).shape  # noqa: S307
                if conflict := _conflict(operand, tuple(shape)):
                    why = f"{conflict} Or use reshape, which copies when it must."
        return f"`{ast.unparse(node)}` failed. {why}"


def _verb(node: ast.expr) -> str:
    if isinstance(node, ast.Call):
        return getattr(node.func, "attr", "")
    return "[]" if isinstance(node, ast.Subscript) else ""


def _conflict(operand: Any, shape: tuple[int, ...]) -> str:
    """Why no view of the operand has this shape; empty if one does."""
    with suppress(LayoutError):
        try:
            layout_of(operand).reshape(shape)
        except CopyNeeded as error:
            return str(error).removesuffix(" Copy to row-major order first.")
    return ""


def _memory(array: Any) -> Memory | None:
    with suppress(RuntimeError):  # A sparse tensor has no storage.
        return memory_of(array)
    return None


def _added(code: str, before: str) -> str:
    """What a step adds to the one before it."""
    rest = code.removeprefix(before)
    return rest if rest[:1] in (".", "[") else code


def _draw(steps: list[tuple[Any, TraceStep]]) -> Picture | None:
    """Steps that share memory share a strip."""
    buffers: dict[int, Buffer] = {}
    before = ""
    for array, step in steps:
        if step.layout and (memory := _memory(array)):
            title = "new memory" if step.copied else "memory"
            key = memory.start or id(memory.owner)
            home = buffers.get(key, Buffer([], title=title))
            # A later step may have changed this array's layout in place.
            values = array if layout_of(array) == step.layout else None
            reading = Reading(step.layout, _added(step.code, before), array=values)
            buffers[key] = replace(home, readings=[*home.readings, reading])
        before = step.code
    return Picture(with_origins([*buffers.values()])) if buffers else None
