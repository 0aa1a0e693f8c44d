"""A typed chain of operations, read with Python's parser. Nothing is executed."""

import ast
import operator
import re
from difflib import get_close_matches
from types import EllipsisType
from typing import Any, NamedTuple

from ...core.errors import LayoutError, quoted
from ...core.typed import plain_text
from .libraries import NUMPY, TORCH

MAX_CHAIN = 2_000  # characters, comments and repeated spaces aside

_NAMES = {name.lower(): name for name in sorted({*NUMPY, *TORCH} - {"[]", "t"})}
_MODULES = {"np": "NumPy", "numpy": "NumPy", "torch": "torch"}
_ARITHMETIC: dict[type, Any] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
}


class Call(NamedTuple):
    text: str
    name: str  # "[]" for a subscript
    args: tuple[Any, ...]
    keywords: dict[str, Any]
    module: str = ""  # the library, in np.f(x) or torch.f(x)


def read_chain(text: str) -> tuple[str, list[Call]]:
    """What the text calls the array, if anything, and the operations in order."""
    first, calls, last = "", list[Call](), ""
    for n, piece in enumerate(_pieces(text)):
        try:
            target, tree = _statement(piece)
            name, more = _unrolled(tree)
        except (SyntaxError, RecursionError, MemoryError) as error:
            cause = getattr(error, "msg", "it is nested too deeply").partition(". Perhaps")[0]
            raise LayoutError(
                f"Cannot read {quoted(piece)}: {cause}. "
                "Write a chain as in Python, such as .T[::2].reshape(-1)."
            ) from None
        if n and name not in ("", last):
            raise LayoutError(
                f"{quoted(piece)} starts from {name}, and not from the step before it. "
                "Write one chain, or start each further step with a dot."
            )
        if name and not more and name not in ("x", last):
            raise _unknown(name)
        first, calls = first if n else name, calls + more
        last = target or ("" if more else name)
    return first, calls


def _pieces(text: str) -> list[str]:
    """Split at the commas, semicolons, new lines and spaces that stand between two steps."""
    text = plain_text(text, "The chain").translate(str.maketrans("‘’“”", "''\"\""))
    text = re.sub(r"#.*|\\\r?\n|^>>> ", "", text, flags=re.M)
    text = re.sub(r"\s+", lambda space: "\n" if "\n" in space[0] else " ", text)
    if len(text) > MAX_CHAIN:
        raise LayoutError(
            f"The chain has {len(text):,} characters, and the limit is {MAX_CHAIN:,}. Shorten it."
        )
    text = re.sub(r"(?<=\d)(?: ?[x×] ?| )(?=[1-9])", ", ", text)  # reshape(2x3)
    pieces, depth = [""], 0
    for token in re.split(r"([][(),;\n]|(?<=[\w)\]]) (?=[^\W\d]))", text):
        depth += (token in ("(", "[")) - (token in (")", "]"))
        if depth == 0 and token in (",", ";", "\n", " "):
            pieces.append("")
        else:
            pieces[-1] += token
    return [piece for piece in (re.sub(r"(?<!\.)\.$", "", p.strip()) for p in pieces) if piece]


def _statement(piece: str) -> tuple[str, ast.expr]:
    """The name that is assigned to, if any, and the expression. ``_`` stands for the array."""
    target = re.match(r"(\w+) ?= ?", piece)
    source = piece[target.end() :] if target else piece
    source = f"_{source}" if source.startswith((".", "[")) else source
    return target[1] if target else "", ast.parse(source.replace("\0", "?"), mode="eval").body


def _unrolled(node: ast.expr) -> tuple[str, list[Call]]:
    """Peel operations off from the outside, until only the array is left."""
    calls: list[Call] = []
    while not isinstance(node, ast.Name) or _is_operation(node.id):
        node, call = _outermost(node)
        calls.append(call)
    return "" if node.id == "_" else node.id, calls[::-1]


def _is_operation(word: str) -> bool:
    """Whether a first word is an operation, or a slip for one, and not the array's name."""
    return word != "t" and bool(get_close_matches(word.lower(), _NAMES, cutoff=0.75))


def _outermost(node: ast.expr) -> tuple[ast.expr, Call]:
    """What the last operation works on, and that operation."""
    if isinstance(node, ast.Subscript):
        items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        text = f"[{', '.join(map(ast.unparse, items))}]"
        return node.value, Call(text, "[]", tuple(map(_subscript, items)), {})
    head, args, keywords = node, [], []
    if isinstance(node, ast.Call):
        head, args, keywords = node.func, node.args, node.keywords
    if not isinstance(head, ast.Attribute | ast.Name):
        raise SyntaxError("it is not a chain of methods and subscripts")
    inner, word = (head.value, head.attr) if isinstance(head, ast.Attribute) else (None, head.id)
    if not (name := _NAMES.get(word.lower())):
        raise _unknown(word)
    module = _MODULES.get(inner.id.lower(), "") if isinstance(inner, ast.Name) else ""
    if module and not args:
        raise SyntaxError(f"{word} needs the array as its first argument")
    if module:
        inner, *args = args
    text = f".{name}"
    if isinstance(node, ast.Call):
        name = "t" if name == "T" else name
        text = f".{name}({', '.join(map(ast.unparse, [*args, *keywords]))})"
    named = {str(keyword.arg).lower(): _value(keyword.value) for keyword in keywords}
    if len(named) < len(keywords):
        raise SyntaxError("a keyword is repeated")
    return inner or ast.Name("_"), Call(text, name, tuple(map(_value, args)), named, module)


def _subscript(node: ast.expr) -> Any:
    if isinstance(node, ast.Slice):
        parts = [part and _value(part) for part in (node.lower, node.upper, node.step)]
        if not all(isinstance(part, int | None) for part in parts):
            raise SyntaxError("a slice takes whole numbers")
        return slice(*parts)
    if not isinstance(value := _value(node), int | tuple | EllipsisType | None):
        raise SyntaxError("a subscript takes whole numbers")
    return value


def _value(node: ast.expr) -> Any:
    """A literal, a sum or product of whole numbers, or one of the libraries' constants."""
    match node:
        case ast.Constant(value):
            return value
        case ast.Tuple(items) | ast.List(items):
            return tuple(map(_value, items))
        case ast.Call(ast.Attribute(ast.Name("torch"), "Size"), [sizes], []):
            return _value(sizes)
        case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
            return -_whole(operand) if isinstance(sign, ast.USub) else _whole(operand)
        case ast.BinOp(left, op, right) if type(op) in _ARITHMETIC:
            if isinstance(op, ast.FloorDiv) and not _whole(right):
                raise SyntaxError("it divides by zero")
            return _ARITHMETIC[type(op)](_whole(left), _whole(right))
    text = ast.unparse(node)
    if text.lower() in ("none", "np.newaxis", "numpy.newaxis"):
        return None
    if re.fullmatch(r"torch\.(\w+_format|channels_last\w*)", text.lower()):
        return text.lower()
    raise SyntaxError(f"{quoted(text)} has no value here, so put the number in its place")


def _whole(node: ast.expr) -> int:
    if not isinstance(value := _value(node), int):
        raise SyntaxError(f"{quoted(value)} is not a whole number")
    return value


def _unknown(word: str) -> LayoutError:
    close = get_close_matches(word.lower(), _NAMES, 1, 0.75)
    fix = f"Did you mean {_NAMES[close[0]]}?" if close else f"Use {', '.join(_NAMES.values())}."
    return LayoutError(
        f"{quoted(word)} is not an operation that is known here. {fix} "
        "Call the array x, or start with a dot. To follow any other code, use lv.trace in a cell."
    )
