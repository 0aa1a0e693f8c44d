"""The value of a typed answer. Python parses the text, but never runs it.

Only the syntax below and the words in vocabulary.py have a meaning. An answer is short and has
no loops, and each value on the way is small, so reading one is quick.
"""

import ast
import operator
import warnings
from collections.abc import Callable, Mapping
from math import prod
from typing import Any

import numpy as np

from ..core.errors import LayoutError, quoted
from ..core.typed import MAX_INT, plain_text
from . import vocabulary
from .vocabulary import require_small, size_of

MAX_LENGTH = 500
Names = Mapping[str, Any]

_QUOTES = str.maketrans("“”‘’×", "\"\"''*")
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Pow: operator.pow,
}


def evaluate(text: str, names: Names) -> Any:
    """What an expression over these names gives."""
    return _guarded(_parsed(text), names)


def function_from(text: str, parameter: str) -> Callable[[Any], Any]:
    """The function that ``lambda x: x.T`` stands for, or an expression in `parameter` alone."""
    match _parsed(text):
        case ast.Lambda(ast.arguments([], [only], None, [], [], None, []), body):
            return lambda value: _guarded(body, {only.arg: value})
        case body:
            return lambda value: _guarded(body, {parameter: value})


def _parsed(text: str) -> ast.expr:
    text = plain_text(text, "Your answer").translate(_QUOTES).strip("`").removesuffix(";")
    if len(text) > MAX_LENGTH:
        raise LayoutError(f"Your answer has {len(text):,} characters. The limit is {MAX_LENGTH}.")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            return ast.parse(text, mode="eval").body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise LayoutError(
            f"Cannot read {quoted(text)}. Write one Python expression, with no `=` in front, "
            "and close every bracket."
        ) from None


def _guarded(node: ast.expr, names: Names) -> Any:
    try:
        with warnings.catch_warnings():  # Misread bytes overflow, and NumPy would say so.
            warnings.simplefilter("ignore")
            return _value(node, names)
    except LayoutError:
        raise
    except RecursionError:
        raise LayoutError("Your answer is nested too deeply. Write it more simply.") from None
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError) as error:
        raise LayoutError(f"Your answer failed with {type(error).__name__}: {error}") from None


def _value(node: ast.expr, names: Names) -> Any:
    value = _unchecked(node, names)
    require_small(size_of(value))
    if isinstance(value, int) and abs(value) > MAX_INT:
        raise LayoutError("A number in your answer does not fit in 64 bits.")
    return value


def _unchecked(node: ast.expr, names: Names) -> Any:
    match node:
        case ast.Constant(value) if not isinstance(value, bytes):
            return value
        case ast.Name(name) if name in names:
            return names[name]
        case ast.Tuple(items):
            return tuple(_value(item, names) for item in items)
        case ast.List(items):
            return [_value(item, names) for item in items]
        case ast.Slice(start, stop, step):
            return slice(*(part and _value(part, names) for part in (start, stop, step)))
        case ast.UnaryOp(ast.USub(), operand):
            return -_value(operand, names)
        case ast.BinOp(left, sign, right) if type(sign) in _OPERATORS:
            return _arithmetic(_value(left, names), sign, _value(right, names))
        case ast.Subscript(owner, key):
            return _subscript(_value(owner, names), _value(key, names))
        case ast.Call():
            return _call(node, names)
        case ast.Name() | ast.Attribute() if word := _word(node, names):
            return vocabulary.constant(word, names)
        case ast.Attribute(owner, name):
            return vocabulary.attribute(_value(owner, names), name)
    raise _not_understood(node)


def _word(node: ast.expr, names: Names) -> str:
    """A dotted name that does not start with the exercise's data, such as ``np.flip``."""
    match node:
        case ast.Name(name) if name not in names:
            return "np" if name == "numpy" else name
        case ast.Attribute(owner, name) if start := _word(owner, names):
            return f"{start}.{name}"
    return ""


def _call(node: ast.Call, names: Names) -> Any:
    if word := _word(node.func, names):
        function = vocabulary.function(word, names)
    elif isinstance(node.func, ast.Attribute):
        function = vocabulary.method(_value(node.func.value, names), node.func.attr)
    else:
        raise _not_understood(node)
    arguments = [_value(argument, names) for argument in node.args]
    keywords = {str(keyword.arg): _value(keyword.value, names) for keyword in node.keywords}
    if len(keywords) < len(node.keywords) or "None" in keywords:  # one twice, or `**`
        raise _not_understood(node)
    return vocabulary.call(function, arguments, keywords)


def _arithmetic(left: Any, sign: ast.operator, right: Any) -> Any:
    if not all(isinstance(x, int | float | np.number | np.ndarray) for x in (left, right)):
        raise LayoutError("Arithmetic works here only on numbers and arrays.")
    if isinstance(sign, ast.Pow) and np.any(np.abs(right) > 64):
        raise LayoutError("That power is too large. The limit is 64.")
    require_small(prod(np.broadcast_shapes(np.shape(left), np.shape(right))))
    return _OPERATORS[type(sign)](left, right)


def _subscript(owner: Any, key: Any) -> Any:
    """A list in a subscript picks elements one by one, so it can make an array grow."""
    items = key if isinstance(key, tuple) else (key,)
    picks = prod(size_of(item) for item in items if isinstance(item, list | tuple | np.ndarray))
    require_small(size_of(owner) * picks // 20)
    return owner[key]


def _not_understood(node: ast.expr) -> LayoutError:
    return LayoutError(
        f"Typed answers cannot use {quoted(ast.unparse(node))}. "
        "They take numbers, arithmetic, subscripts, and calls such as `reshape` and `transpose`."
    )
