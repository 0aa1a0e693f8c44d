"""What a piece of Fortran says about each name. Nothing is overwritten, so conflicts show."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.errors import LayoutError, quoted
from . import grammar
from .grammar import WORD
from .source import match, split, statements

UNKNOWN = "?"  # a value or a shape that only a run of the program would tell


class Fact(NamedTuple):
    """Bounds or a value, as text, and where they were given."""

    text: str
    procedures: tuple[int, ...] = ()  # the statements that open the procedures around it
    time: int | None = None  # its statement's number, if it is executed and not declared


@dataclass(eq=False)
class Entity:
    """A variable, or a component, which goes by the name ``its_type%q``."""

    name: str
    types: set[str] = field(default_factory=set)  # each with its attributes: "real,target"
    attributes: set[str] = field(default_factory=set)  # also "dummy", "module", "equivalence"
    bounds: list[Fact] = field(default_factory=list)
    allocations: list[Fact] = field(default_factory=list)
    values: list[Fact] = field(default_factory=list)


class Program:
    """The entities of a text, gathered one statement at a time.

    >>> program = Program("integer, parameter :: n = 4\\nreal, target :: a(n,3)")
    >>> a, n = program.entity("a"), program.entity("n")
    >>> program.type_of(a), a.attributes, a.bounds[0].text, n.values[0].text
    ('real', {'target'}, 'n,3', '4')
    """

    def __init__(self, text: str) -> None:
        self.entities: dict[str, Entity] = {}
        self.bases: dict[str, str] = {}  # each derived type, and the type that it extends
        self.implicit = dict.fromkeys("ijklmn", "integer")
        self.loops = False  # whether a later statement can run before an earlier one
        self._time = 0  # the number of the statement being read
        self._procedures: tuple[int, ...] = ()
        self._branches = 0  # how many open constructs may skip or repeat this statement
        self._in_type = ""  # "state_t%" between `type state_t` and `end type`
        self._in_module = False
        for statement in statements(text, "The declaration"):
            self._time += 1
            statement = re.sub(grammar.LABEL, "", statement)
            if statement.startswith("#"):
                self._read_directive(statement)
            elif not self._read_structure(statement):
                self._read(statement)

    def entity(self, name: str) -> Entity:
        """What is known of `name`. A name that the text lacks gives an entity with no facts."""
        return self.entities.setdefault(name, Entity(name))

    def type_of(self, entity: Entity) -> str:
        """The declared type without attributes, or else the one that its first letter implies."""
        if entity.types:
            return split(min(entity.types))[0]
        return self.implicit.get(entity.name.split("%")[-1][0], "real")

    def _fact(self, text: str, executed: bool = True) -> Fact:
        return Fact(text, self._procedures, self._time if executed else None)

    def _read_directive(self, directive: str) -> None:
        """Follow the preprocessor's branches, and take each macro for an integer."""
        self._branches += bool(re.match("# ?if", directive)) - ("endif" in directive)
        if found := re.match(grammar.DEFINE, directive):
            macro, value = self.entity(found[1]), found[2]
            macro.types.add("integer")
            macro.values.append(Fact(value if re.fullmatch(grammar.SAFE_MACRO, value) else UNKNOWN))

    def _read_structure(self, statement: str) -> bool:
        """Follow the procedures, type blocks and branches. False for any other statement."""
        if found := match(grammar.PROCEDURE, statement):
            self._procedures += (self._time,)
            for name in re.findall(WORD, found[0].partition(")")[0]):
                self.entity(name).attributes.add("dummy")
                self.entity(name).values.append(self._fact(UNKNOWN, executed=False))
        elif re.fullmatch(grammar.BLOCK, statement):
            self._procedures += (self._time,)
        elif re.fullmatch(grammar.END_PROCEDURE, statement):
            self._procedures = self._procedures[:-1]
        elif found := match(grammar.TYPE_DEFINITION, statement):
            attributes, name = found
            self._in_type = name + "%"
            self.bases[name] = "".join(re.findall(grammar.EXTENDS, attributes))
        elif re.fullmatch(grammar.END_TYPE, statement):
            self._in_type = ""
        elif re.fullmatch(grammar.MODULE_OR_ITS_END, statement):
            self._in_module = statement.startswith("module")
        elif match(grammar.BRANCH_OR_LOOP, statement):
            self._branches += 1
            self.loops |= statement.startswith("do")
            self._may_change("".join(re.findall(grammar.LOOP_VARIABLE, statement)))
        elif re.fullmatch(grammar.END_BRANCH_OR_LOOP, statement):
            self._branches = max(0, self._branches - 1)
        else:
            return False
        return True

    def _read(self, statement: str, certain: bool = True) -> None:
        """Note what one statement says. `certain` is False if an ``if`` may skip it."""
        if found := match(grammar.ASSIGNMENT, statement):
            name, subscripts, value = found
            self._assign(name, subscripts, value, certain and not self._branches)
        elif found := match(grammar.ONE_LINE_IF, statement):
            self._read(found[0], certain=False)
        elif found := match(grammar.ALLOCATE, statement):
            self._allocate(split(found[0], "::")[-1])
        elif found := match(grammar.PARAMETER, statement):
            self._declare(f"parameter::{found[0]}")
        elif re.match(grammar.GO_TO, statement):
            self.loops, self._branches = True, self._branches + 1
        elif statement.startswith("equivalence("):
            for name in re.findall(WORD, statement):
                self.entity(name).attributes.add("equivalence")
            self._may_change(statement, executed=False)
        elif re.match(grammar.USE, statement):
            self._may_change(" ".join(re.findall(grammar.RENAMED, statement)), executed=False)
        elif re.match(grammar.MAY_CHANGE, statement):
            if statement.startswith("call"):  # It can also reach what is not local.
                self._may_change(" ".join(e.name for e in self.entities.values() if _is_shared(e)))
            self._may_change(statement)
        elif re.match(grammar.HARMLESS, statement):
            pass
        elif statement.startswith("implicit "):
            self._imply(statement)
        else:
            self._declare(statement)

    def _may_change(self, statement: str, executed: bool = True) -> None:
        """Give every name in `statement` an unknown value from here on."""
        for name in re.findall(grammar.NAME, statement):
            if not executed or "parameter" not in self.entity(name).attributes:
                self.entity(name).values.append(self._fact(UNKNOWN, executed))
            if statement.startswith("call move_alloc"):
                self.entity(name).allocations.append(self._fact(UNKNOWN))

    def _assign(self, name: str, subscripts: str, value: str, certain: bool) -> None:
        """Note ``name = value`` or ``name => value``, which may also give `name` another shape."""
        entity = self.entity(without_subscripts(name))
        entity.values.append(self._fact(value if certain and not subscripts else UNKNOWN))
        if value.startswith(">") or not (subscripts or self._keeps_shape(entity, value)):
            entity.allocations.append(self._fact(UNKNOWN))

    def _keeps_shape(self, entity: Entity, value: str) -> bool:
        """Whether `value` is surely no other array, whose shape an allocatable would take on."""
        names = re.findall(rf"\b{WORD}", re.sub(grammar.LETTERS_THAT_NAME_NOTHING, " ", value))
        others = [other for other in map(self.entity, names) if other is not entity]
        may_be_array = re.search(grammar.LIST_OR_CALL, value)
        return not may_be_array and all(other.types and not other.bounds for other in others)

    def _allocate(self, items: str) -> None:
        """Note the bounds in the list of an ``allocate`` statement."""
        for item in split(items):
            if found := match(grammar.ALLOCATED, item):
                entity = self.entity(without_subscripts(found[0]))
                is_known = found[1] and "(" not in found[0]  # Each s(i)%q may have its own shape.
                entity.allocations.append(self._fact(found[1] if is_known else UNKNOWN))
            elif not re.match(grammar.ALLOCATE_OPTION, item):
                raise _unreadable(f"allocate({items})", item)

    def _imply(self, statement: str) -> None:
        """Note the type for each first letter that an ``implicit`` statement lists."""
        for item in split(statement.removeprefix("implicit ")):
            if not (found := match(r"(.+)\((~*)\)", item)):
                raise _unreadable(statement, item)
            for letters in re.findall(r"\w(?:-\w)?", found[1]):
                for code in range(ord(letters[0]), ord(letters[-1]) + 1):
                    self.implicit[chr(code)] = found[0].replace(" ", "")

    def _declare(self, statement: str) -> None:
        """Note the type, attributes, bounds and first value of each name in a declaration."""
        type_, listed, names = (
            match(grammar.DECLARATION, statement) or match(grammar.OLD_DECLARATION, statement) or []
        )
        attributes = [text for text in split(listed) if text]
        dimensions = [found[0] for text in attributes if (found := match(grammar.DIMENSION, text))]
        attributes = sorted(a.replace(" ", "") for a in attributes if not a.startswith("dimension"))
        for item in split(_without_slashed_parts(names)):
            found = match(grammar.DECLARED, item)
            if not found or len(dimensions) > 1 or not (type_ or listed or any(found[1:])):
                raise _unreadable(statement, item)
            name, own_bounds, value = found
            entity = self.entity(self._in_type + without_subscripts(name))
            entity.attributes.update(attributes)
            if self._in_module and not self._procedures:
                entity.attributes.add("module")
            if type_:
                entity.types.add(",".join([type_.replace(" ", ""), *attributes]))
            if own_bounds or dimensions:
                bounds = own_bounds[1:-1] if own_bounds else dimensions[0]
                entity.bounds.append(self._fact(bounds, executed=False))
            if value or any(text.startswith("intent") for text in attributes):
                entity.values.append(self._fact(value or UNKNOWN, executed=False))


def without_subscripts(variable: str) -> str:
    """``state%q`` for ``state(i)%q``."""
    return "%".join(part.partition("(")[0] for part in split(variable, "%"))


def _without_slashed_parts(names: str) -> str:
    """A list of names, less what pairs of slashes hold: a common block's name, or first values.

    >>> _without_slashed_parts("/grid/a(3),b")
    'a(3),b'
    """
    pieces = split(names, "/")
    if len(pieces) % 2 == 0 or len(split(names, "=")) > 1:  # Those slashes divide.
        return names
    return ",".join(filter(None, (piece.strip(",") for piece in pieces[::2])))


def _is_shared(entity: Entity) -> bool:
    """Whether a called routine could change a value that the text has assigned to `entity`."""
    is_assigned = entity.values and entity.values[-1].time and entity.values[-1].text != UNKNOWN
    return bool(is_assigned and (not entity.types or {"module", "common"} & entity.attributes))


def _unreadable(statement: str, item: str) -> LayoutError:
    return LayoutError(
        f"Cannot read {quoted(statement)} as a Fortran declaration: expected a type, known "
        f"attributes and names, with any sizes in round brackets, and found {quoted(item)}. "
        "Write it like 'real :: a(2,3)', or leave it out."
    )
