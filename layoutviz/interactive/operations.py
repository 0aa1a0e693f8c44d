"""Chains of view operations, read from text. Nothing here is executed."""

import re
from collections.abc import Iterator
from typing import Any

from ..core.errors import LayoutError, quoted
from ..core.layout import Layout
from ..core.reading import Ints, plain_text, read_int, read_ints

_OPERATION = re.compile(
    r"[\s.;,]*(?:\[(?P<key>[^\]]*)\]|(?P<verb>[a-z_]+) *(?:\((?P<args>(?:[^()]|\([^()]*\))*)\))?)"
)
_KNOWN = "T, permute, transpose, [::2], reshape, view, flatten, expand, flip, squeeze, unsqueeze"


def apply(layout: Layout, text: str) -> Iterator[tuple[str, Layout]]:
    """Each operation as Python for a Layout, with the layout that it gives."""
    text = plain_text(text, "The operations").rstrip(".;, ")
    text = re.sub(
        r"^(?!T\b|flatten|ravel|squeeze)[^\W\d]\w*(?=[.\[])", "", text
    ).lower()  # x in x.T
    at = 0
    while at < len(text):
        if not (found := _OPERATION.match(text, at)):
            raise LayoutError(f"Cannot read an operation at {quoted(text[at:])}. Use {_KNOWN}.")
        at = found.end()
        if found["verb"]:
            arguments = re.sub(r"\w+ *=", "", found["args"] or "").strip()
            numbers = read_ints(arguments, f"the arguments of {found['verb']}") if arguments else ()
            method, argument = _translate(layout, found["verb"], numbers)
        else:
            method, argument = "__getitem__", _key(found["key"])
        layout = getattr(layout, method)(argument)
        yield _spelt(method, argument), layout


def _translate(layout: Layout, verb: str, numbers: Ints) -> tuple[str, Any]:
    """An operation of NumPy or torch, as one of Layout's four."""
    every = list(range(layout.ndim))
    if verb in ("t", "transpose") and not numbers:
        return "permute", tuple(every[::-1])
    if verb == "transpose" and layout.ndim == 2 and numbers in ((0, 1), (-2, -1)):
        raise LayoutError(
            f"transpose{numbers} does nothing in NumPy, and swaps the axes in torch. "
            "Write T, or permute(1, 0)."
        )
    if verb in ("transpose", "swapaxes") and len(numbers) == 2:
        i, j = _axes(numbers, layout.ndim)
        every[i], every[j] = j, i
        return "permute", tuple(every)
    if verb in ("permute", "transpose"):
        return "permute", numbers
    if verb in ("reshape", "view"):
        return "reshape", numbers
    if verb in ("flatten", "ravel") and len(numbers) <= 2:
        first, last = _axes((*numbers, *(0, -1)[len(numbers) :]), max(layout.ndim, 1))
        return "reshape", (*layout.shape[:first], -1, *layout.shape[last + 1 :])
    if verb in ("expand", "broadcast_to"):
        kept = (-1,) * len(numbers) + layout.shape
        return "broadcast_to", tuple(
            k if n == -1 else n for n, k in zip(numbers, kept[layout.ndim :])
        )
    if verb == "flip":
        flipped = _axes(numbers, layout.ndim) or every
        return "__getitem__", tuple(slice(None, None, -1 if k in flipped else None) for k in every)
    if verb == "squeeze":
        ones = [k for k in _axes(numbers, layout.ndim) or every if layout.shape[k] == 1]
        return "__getitem__", tuple(0 if k in ones else slice(None) for k in every)
    if verb == "unsqueeze" and len(numbers) == 1:
        return "__getitem__", (slice(None),) * _axes(numbers, layout.ndim + 1)[0] + (None,)
    raise LayoutError(
        f"{quoted(verb)} with the arguments {numbers} is not a view that can be read here. "
        f"Use {_KNOWN}. To follow copies, use lv.trace in a cell."
    )


def _axes(numbers: Ints, rank: int) -> list[int]:
    if not all(-rank <= axis < rank for axis in numbers):
        raise LayoutError(f"The axes {numbers} are out of range. Use 0 to {rank - 1}.")
    return [axis % rank for axis in numbers]


def _key(text: str) -> tuple[Any, ...]:
    words = {"...": ..., "none": None, "np.newaxis": None}
    key: list[Any] = []
    for item in map(str.strip, text.rstrip(", ").split(",")):
        parts = [part.strip() for part in item.split(":", 2)]
        if item in words:
            key.append(words[item])
        elif len(parts) == 1:
            key.append(read_int(item, "a subscript"))
        else:
            key.append(slice(*(read_int(part, "a slice") if part else None for part in parts)))
    return tuple(key)


def _spelt(method: str, argument: tuple[Any, ...]) -> str:
    def item(value: Any) -> str:
        if not isinstance(value, slice):
            return "..." if value is ... else str(value)
        parts = value.start, value.stop, value.step
        return ":".join("" if part is None else str(part) for part in parts).removesuffix(":")

    if method == "__getitem__":
        return f"[{', '.join(map(item, argument)) or '()'}]"
    return f".{method}({argument})"
