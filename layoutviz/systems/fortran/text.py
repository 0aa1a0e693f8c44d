"""Fortran declarations and sections, read from text as people type it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

from ...core.errors import CopyNeeded, LayoutError, quoted
from ...core.layout import Layout
from ...core.reading import MAX_INT, Ints, plain_text, read_int
from .expression import NAME, evaluate

Sizes = Mapping[str, int] | str | None

MAX_RANK = 15  # Fortran's limit
_TYPE = re.compile(
    r"(real|integer|logical|complex|character|double ?precision|double ?complex|type|class)\b"
    r" ?(\* ?(?:\d+|\(\*\))|\((?:[^()]|\([^()]*\))*\))?"
)
_IGNORED = re.compile(r"#|(implicit|use|subroutine|module|program|external|save) |end\b|contains$")
_OLD_STYLE = r"^(dimension|target|pointer|allocatable|common ?/\w*/|common)(?= \w|(?<=/)) ?"
_ENTITY = re.compile(rf"({NAME}) ?(?:\((.*)\))? ?(?:\* ?\d+)?")


class Entity(NamedTuple):
    """One name in a declaration, with its bounds still as text."""

    name: str
    bounds: str | None
    type: str
    attributes: list[str]
    value: str


@dataclass(frozen=True)
class Section:
    """A declared array, and the part of it that a section picks."""

    array: Entity
    lower_bounds: Ints
    whole: Layout
    extent_names: tuple[str, ...]  # each upper bound as it was written
    section_names: tuple[str, ...]  # the same, with the section's upper bounds where it has them
    key: tuple[int | slice, ...]  # the subscripts, in Python's terms
    text: str  # such as "a(1:3,:)"; the bare name if there is no section

    @property
    def layout(self) -> Layout:
        return self.whole[self.key]


def read_section(declaration: str, section: str | None = None, sizes: Sizes = None) -> Section:
    entities = _entities(declaration)
    known = _known_sizes(entities, sizes)
    name, subscripts = _section_parts(section)
    array = _choose(entities, name, declaration)
    bounds = _split(array.bounds or "")
    if len(bounds) > MAX_RANK:
        raise LayoutError(f"{array.name} has {len(bounds)} axes. Fortran allows {MAX_RANK}.")
    ranges = [_declared_range(text, array, known) for text in bounds]
    shape = [max(0, r.stop - r.start) for r in ranges]
    if prod(filter(None, shape)) > MAX_INT:
        raise LayoutError(
            f"{array.name}({array.bounds}) has more elements than 64 bits can count. "
            "Check its sizes."
        )
    items = [":"] * len(ranges) if subscripts is None else _split(subscripts)
    text = array.name if subscripts is None else f"{array.name}({subscripts.replace(' ', '')})"
    if len(items) != len(ranges):
        raise LayoutError(
            f"The section {quoted(text)} has rank {len(items)}, but {array.name} is declared "
            f"with rank {len(ranges)}. Give one subscript for each axis, with ':' for all of it."
        )
    names = tuple(text.split(":")[-1].replace(" ", "") for text in bounds)
    return Section(
        array,
        tuple(r.start for r in ranges),
        Layout.column_major(shape),
        names,
        tuple([*_split(item, ":"), ""][1] or name for item, name in zip(items, names)),
        tuple(_subscript(*pair, axis, known) for axis, pair in enumerate(zip(items, ranges), 1)),
        text,
    )


def _statements(text: str, what: str) -> list[str]:
    """In lower case, without comments, and with continued lines joined."""
    text = "\n".join(line.split("!")[0] for line in plain_text(text, what).lower().splitlines())
    text = re.sub(r"(?m)^(c( .*)?|\*.*)$", "", text)  # fixed form's comments
    text = re.sub(r"&\s*&|\n+ {5}[&$+*1-9]", "", text)
    text = re.sub(r"&\s*", " ", text)
    statements = [" ".join(piece.split()) for piece in re.split(r"[\n;]", text)]
    return [re.sub(" ?% ?", "%", statement) for statement in statements if statement]


def _split(text: str, separator: str = ",") -> list[str]:
    """Split at the separators that no brackets enclose."""
    pieces, depth = [""], 0
    for character in text:
        depth += (character in "([") - (character in ")]")
        if character == separator and depth == 0:
            pieces.append("")
        else:
            pieces[-1] += character
        if depth < 0:
            break
    if depth:
        raise LayoutError(f"The brackets in {quoted(text)} do not pair up. Close each one.")
    return [piece.strip() for piece in pieces]


def _entities(declaration: str) -> list[Entity]:
    """Each declared name once, with what all the statements say of it."""
    merged: dict[str, Entity] = {}
    for statement in _statements(declaration, "The declaration"):
        for new in [] if _IGNORED.match(statement) else _declared_by(statement):
            old = merged.get(new.name, new)
            merged[new.name] = Entity(
                new.name,
                old.bounds if new.bounds is None else new.bounds,
                old.type or new.type,
                old.attributes + new.attributes,
                new.value or old.value,
            )
    return [
        entity._replace(type=entity.type or ("integer" if entity.name[0] in "ijklmn" else "real"))
        for entity in merged.values()
    ]


def _declared_by(statement: str) -> Iterator[Entity]:
    kind = _TYPE.match(statement)
    rest = statement[kind.end() :] if kind else statement
    if listed := re.fullmatch(r"(?:parameter|allocate) ?\((.*)\)", rest):
        rest = listed[1]
    head, _, names = re.sub(_OLD_STYLE, r"\1 ::", rest).rpartition("::")
    attributes = [attribute.replace(" ", "") for attribute in _split(head)]
    shared = next((a[10:-1] for a in attributes if a.startswith("dimension(")), None)
    for item in _split(names):
        declared, *value = _split(item, "=")
        if not (entity := _ENTITY.fullmatch(declared)):
            raise LayoutError(
                f"Cannot read {quoted(statement)} as a Fortran declaration: expected a name, "
                f"with any sizes in round brackets, and found {quoted(item)}. "
                "Write it like 'real :: a(2,3)'."
            )
        bounds = shared if entity[2] is None else entity[2]
        type_ = kind[0].replace(" ", "") if kind else ""
        yield Entity(entity[1], bounds, type_, attributes, "=".join(value))


class _Known(dict[str, int]):
    def __missing__(self, name: str) -> int:
        raise LayoutError(
            f"The size {name!r} has no value. Give it, as in sizes={{{name!r}: 4}}"
            + ("." if "%" in name else f", or declare it: 'integer, parameter :: {name} = 4'.")
        )

    def value(self, text: str) -> int:
        return evaluate(text, self.__getitem__)


def _known_sizes(entities: list[Entity], sizes: Any) -> _Known:
    """The sizes given, and then any integer parameters that can be worked out from them."""
    if isinstance(sizes, str):
        text = re.sub(r"[{}'\"]", "", plain_text(sizes, "sizes"))
        pairs = re.sub(r"\s*[=:]\s*", "=", text).replace(",", " ").replace(";", " ").split()
        sizes = dict(pair.partition("=")[::2] for pair in pairs)
    if not isinstance(sizes, Mapping | None):
        raise LayoutError(f"sizes={quoted(sizes)} must map names to numbers, as in {{'nx': 3}}.")
    known = _Known(
        (str(name).strip().lower(), read_int(value, f"the size {name}"))
        for name, value in (sizes or {}).items()
    )
    for entity in entities:
        is_size = entity.type.startswith("integer") and entity.bounds is None and entity.value
        if (
            is_size
            and entity.name not in known
            and not re.search(r"kind ?\(|^(real|int|c_)\w+$", entity.value)
        ):
            known[entity.name] = known.value(entity.value)
    return known


def _section_parts(section: str | None) -> tuple[str | None, str | None]:
    """The array's name and the text of the subscripts. Either may be absent."""
    text = "" if section is None else " ".join(_statements(section, "The section"))
    if not text or re.fullmatch(NAME, text):
        return text or None, None
    if re.match(rf"({NAME})? ?[\[{{]", text):
        raise LayoutError(
            f"The section {quoted(text)} needs round brackets, as in a(1:3,:). "
            "It follows Fortran's rules: the upper bound is included."
        )
    found = re.fullmatch(rf"({NAME})? ?\((.*)\)", text)
    return (found[1], found[2]) if found else (None, text)


def _choose(entities: list[Entity], name: str | None, declaration: str) -> Entity:
    arrays = [entity for entity in entities if entity.bounds is not None]
    names = ", ".join(array.name for array in arrays)
    if not arrays:
        raise LayoutError(
            f"{quoted(declaration)} declares no array. Give its sizes, as in 'real :: a(2,3)'."
        )
    chosen = [array for array in arrays if name in (None, array.name)]
    if not chosen:
        raise LayoutError(f"The section is of {name!r}, which is not declared. Use {names}.")
    if len(chosen) > 1:
        raise LayoutError(
            f"Several arrays are declared: {names}. Keep one, or choose with "
            f"section={arrays[0].name!r}."
        )
    return chosen[0]


def _declared_range(text: str, array: Entity, known: _Known) -> range:
    *lower, upper = _split(text, ":")
    if upper in ("", "*", "..") and text:
        raise LayoutError(
            f"{array.name}({array.bounds}) has a deferred or assumed shape, so its sizes are not "
            f"known. Write the sizes that it has when the program runs, as in {array.name}(4,3)."
        )
    if len(lower) > 1:
        raise LayoutError(f"The bounds {quoted(text)} have a step. Declare them as lower:upper.")
    return range(known.value(lower[0]) if lower else 1, known.value(upper) + 1)


def _subscript(text: str, bounds: range, axis: int, known: _Known) -> int | slice:
    """Fortran includes the upper bound, and its default bounds do not turn with the step."""

    def position(subscript: int) -> int:
        if subscript not in bounds:
            raise LayoutError(
                f"Subscript {subscript} is out of bounds on axis {axis} (counted from 1). "
                f"Keep within the declared {bounds.start}:{bounds.stop - 1}."
            )
        return subscript - bounds.start

    if text.startswith(("[", "(/")):
        raise CopyNeeded(f"The vector subscript {quoted(text)} copies. A view needs lo:hi:step.")
    parts = _split(text, ":")
    if len(parts) == 1:
        return position(known.value(text))
    if len(parts) > 3:
        raise LayoutError(f"The subscript {quoted(text)} has too many colons. Write lo:hi:step.")
    defaults = bounds.start, bounds.stop - 1, 1
    lo, hi, step = (known.value(part) if part else d for part, d in zip([*parts, ""], defaults))
    if step == 0:
        raise LayoutError(f"The subscript {quoted(text)} has step 0. Use any other step.")
    picked = range(lo, hi + (1 if step > 0 else -1), step)
    if not picked:
        return slice(0, 0)
    first, stop = position(picked[0]), position(picked[-1]) + (1 if step > 0 else -1)
    return slice(first, stop if stop >= 0 else None, step)
