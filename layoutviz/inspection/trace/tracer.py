"""Run an expression with each operation wrapped in calls that note its start and its result."""

import ast
from contextlib import suppress
from copy import copy
from dataclasses import dataclass
from typing import Any, NamedTuple, cast

import numpy as np

from ...core import arrays
from ...core.errors import LayoutError
from ...core.layout import Layout
from .reasons import conflict, verb_of, why_new

_OPERATIONS = (ast.Call, ast.Attribute, ast.Subscript, ast.BinOp, ast.UnaryOp, ast.Compare)
_LOOKUPS = (ast.Attribute, ast.Subscript)
_OWN_SCOPE = (ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class TraceStep:
    """One operation that gave an array."""

    code: str  #: The expression up to here.
    layout: Layout | None  #: None for a result that has none, such as a sparse tensor.
    copied: bool  #: Whether the result is in new memory.
    reason: str


class Row(NamedTuple):
    """An input or a step, with what the report says of it besides."""

    step: TraceStep
    dtype: str
    dimensions: tuple[str, ...]  # their names, for xarray and pandas


class Tracer:
    """Runs an expression, and keeps its `inputs`, its `steps` and any `error`.

    It rewrites ``x.T`` as ``__end(__begin(0), x.T)``, and so each operation, from the inside out.

    >>> tracer = Tracer(ast.parse("x.T.copy()", mode="eval"), {"x": np.zeros((2, 3))})
    >>> [(row.step.code, row.step.copied) for row in tracer.steps]
    [('x.T', False), ('x.T.copy()', True)]
    """

    def __init__(self, tree: ast.Expression, scope: dict[str, Any]) -> None:
        self.scope = scope
        self.nodes: list[ast.expr] = []
        self.running: list[ast.expr] = []
        self.results: dict[ast.AST, Any] = {}
        # Holding the arrays keeps their addresses from being used again.
        self.seen: list[tuple[Any, Row]] = []
        self.steps: list[Row] = []
        self.inputs = [self._note(name, x) for name, x in scope.items() if _is_array(x)]
        self.error: str | None = None
        wrapped = ast.fix_missing_locations(self._wrapped(tree))
        hooks = {"__begin": self._begin, "__end": self._end}
        try:
            eval(compile(wrapped, "<trace>", "eval"), {**self.scope, **hooks})  # noqa: S307
        except Exception as error:  # The library's refusal is the answer.
            self.error = self._failure(self.running[-1] if self.running else tree.body, error)

    def _wrapped(self, node: Any) -> Any:
        """A copy of the tree, in which each operation calls `_begin` and `_end`."""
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
        node = self.running[-1]
        self.results[node] = result
        operand = self._operand(node)
        if _is_array(result):
            self._record(node, operand, result)
        elif isinstance(result, np.generic) and operand is not None:
            self._record(node, operand, np.asarray(result))
        self.running.pop()
        return result

    def _record(self, node: ast.expr, operand: Any, result: Any) -> None:
        """File an operation's result as one more input, as a view, or as new memory."""
        code, memories = ast.unparse(node), memories_of(result)
        holders = [*self.scope.values(), *(array for array, _ in self.seen)]
        earlier = [memory for holder in holders for memory in memories_of(holder)]
        is_shared = memories and all(any(map(memory.meets, earlier)) for memory in memories)
        is_lookup = isinstance(node, _LOOKUPS)
        if is_lookup and (operand is None or (not is_shared and self._was_there(node, memories))):
            self.inputs.append(self._note(code, result))
        elif is_shared:
            self.steps.append(self._note(code, result, False, "it reads the same memory"))
        elif not memories and not arrays.is_array(result):
            raise LayoutError("Its values are in no NumPy array, so trace cannot follow them.")
        else:
            while isinstance(node, _LOOKUPS) and isinstance(self._value(node.value), tuple):
                node = node.value  # One of several results: ask about the call that made them.
            self.steps.append(self._note(code, result, True, why_new(node, operand, result)))

    def _was_there(self, node: Any, memories: list[arrays.Memory]) -> bool:
        """Whether a name looks up another array, as ``x.grad`` and ``x["lat"]`` do."""
        owner = self._value(node.value)
        if isinstance(node.value, ast.Call) and not _is_array(owner):
            return False  # It is one of that call's results, as in ``x.max(1).values``.
        if isinstance(node, ast.Attribute):
            again = getattr(owner, node.attr)
        elif isinstance(node.slice, ast.Constant) and isinstance(node.slice.value, str):
            again = owner[node.slice.value]
        else:
            return False
        return any(one.meets(other) for one in memories for other in memories_of(again))

    def _note(self, code: str, x: Any, copied: bool = False, reason: str = "given") -> Row:
        """The row for an array, which is also added to `seen`."""
        layout, array = None, arrays.unlabelled(x)
        try:
            if not arrays.is_one_array(x):
                raise LayoutError("its values are not in one NumPy array, so it has no one layout.")
            layout = arrays.layout_of(array)
        except LayoutError as error:
            reason = str(error)
        dtype = arrays.dtype_of(array) if layout else ""
        row = Row(TraceStep(code, layout, copied, reason), dtype, arrays.dimension_names(x))
        self.seen.append((x, row))
        return row

    def _value(self, node: ast.AST) -> Any:
        return self.scope.get(node.id) if isinstance(node, ast.Name) else self.results.get(node)

    def _operand(self, node: ast.AST) -> Any:
        """The first array that an operation works on."""
        for child in ast.iter_child_nodes(node):
            value = self._value(child) if _is_array(self._value(child)) else self._operand(child)
            if value is not None:
                return value
        return None

    def _failure(self, node: ast.expr, error: Exception) -> str:
        """The sentence for a failed operation. For ``view``, it names the axes at fault."""
        why = f"{type(error).__name__}: {error}"
        if isinstance(node, ast.Call) and verb_of(node) == "view":
            with suppress(Exception):  # Ask reshape what shape was meant.
                operand, method = self._operand(node), ast.Name("__reshape", ast.Load())
                call = ast.unparse(ast.Call(method, node.args, node.keywords))
                shape = eval(call, {**self.scope, "__reshape": operand.reshape}).shape  # noqa: S307
                if cause := conflict(operand, tuple(shape)):
                    why = f"{cause} Or use reshape, which copies when it must."
        return f"`{ast.unparse(node)}` failed. {why}"


def _is_array(x: Any) -> bool:
    return arrays.is_array(x) or (hasattr(x, "to_numpy") and hasattr(type(x), "ndim"))


def memories_of(x: Any) -> list[arrays.Memory]:
    """The buffers that hold the values of `x`.

    An array or bytes has one, a table of mixed types one a column, and a sparse tensor none.
    """
    if not _is_array(x):
        with suppress(TypeError, ValueError, BufferError):
            return [arrays.memory_of(np.frombuffer(x, np.uint8))]
    elif arrays.is_one_array(x):
        with suppress(LayoutError):
            return [arrays.memory_of(arrays.unlabelled(x))]
    elif hasattr(x, "columns") and hasattr(x, "items"):
        return [memory for _, column in x.items() for memory in memories_of(column)]
    return []
