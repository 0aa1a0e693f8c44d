"""What a piece of Fortran says about each name. Nothing is overwritten, so conflicts show."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ...core.errors import LayoutError, quoted
from .source import match, split, statements

UNKNOWN = "?"  # a value or a shape that only a run of the program would tell
WORD = r"[a-z]\w*"
VARIABLE = rf"(?:{WORD}(?:\(~*\))?%)*{WORD}"  # in an outline, such as state(~)%q
_TYPE = (
    r"(?:real|integer|logical|complex|character|double ?precision|double ?complex|byte"
    r"|(?:type|class)(?=\())\b(?:\*\d+|\*?\(~*\))?"
)
_ATTRIBUTE = (
    r"(?:allocatable|asynchronous|bind|contiguous|dimension|external|intent|intrinsic|optional"
    r"|parameter|pointer|private|protected|public|save|target|value|volatile|common"
    r"|automatic|static|device|managed|pinned)\b(?:\(~*\))?"
)
_HARMLESS = (
    r"(?:use|import|include|implicit none|module|program|contains|sequence|(?:abstract )?interface"
    r"|procedure|generic|final|private|public|save|print|write|format|stop|error stop|return"
    r"|continue|deallocate|nullify|else|elseif|elsewhere|case|(?:type|class) (?:is|default)"
    r"|exit|cycle|sync|flush|enum|end(?:module|program|interface|associate|where|forall|enum)?)\b"
)
_MAY_CHANGE = (
    r"(?:call|read|data|namelist|open|close|inquire|rewind|associate|where|forall|enumerator)\b"
)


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
    """The entities of a text, gathered one statement at a time."""

    def __init__(self, text: str) -> None:
        self.entities: dict[str, Entity] = {}
        self.bases: dict[str, str] = {}  # each derived type, and the type that it extends
        self.implicit = dict.fromkeys("ijklmn", "integer")
        self.loops = False  # whether a later statement can run before an earlier one
        self._procedures: tuple[int, ...] = ()
        self._in_type, self._in_module, self._branches, self._time = "", False, 0, 0
        for statement in statements(text, "The declaration"):
            self._time += 1
            statement = re.sub(rf"^(\d+ |{WORD}:(?=do\b|if\(|select|block))", "", statement)
            if not self._read_structure(statement):
                self._read(statement)

    def entity(self, name: str) -> Entity:
        return self.entities.setdefault(name, Entity(name))

    def type_of(self, entity: Entity) -> str:
        if entity.types:
            return split(min(entity.types))[0]
        return self.implicit.get(entity.name.split("%")[-1][0], "real")

    def _fact(self, text: str, executed: bool = True) -> Fact:
        return Fact(text, self._procedures, self._time if executed else None)

    def _read_structure(self, statement: str) -> bool:
        """Follow the procedures, type blocks and branches. False for any other statement."""
        if statement.startswith("#"):
            self._branches += bool(re.match("# ?if", statement)) - ("endif" in statement)
            if macro := re.match(r"# ?define (\w+) ?(.*)", statement):
                self.entity(macro[1]).types.add("integer")
                value = macro[2] if re.fullmatch(r"\d+|\([^()]*\)", macro[2]) else UNKNOWN
                self.entity(macro[1]).values.append(Fact(value))
        elif found := match(
            rf"[\w *()~]*?\b(?<!end )(?:subroutine|function) {WORD}(.*)", statement
        ):
            self._procedures += (self._time,)
            for name in re.findall(WORD, found[0].partition(")")[0]):
                self.entity(name).attributes.add("dummy")
                self.entity(name).values.append(self._fact(UNKNOWN, executed=False))
        elif re.fullmatch(r"block( data.*)?", statement):
            self._procedures += (self._time,)
        elif re.fullmatch(r"end( ?(subroutine|function|block)( \w+)*)?", statement):
            self._procedures = self._procedures[:-1]
        elif found := match(rf"type(?: |(.*)::)({WORD})", re.sub(r"^type\(.*", "", statement)):
            self._in_type = found[1] + "%"
            self.bases[found[1]] = "".join(re.findall(r"extends\((\w+)\)", found[0]))
        elif re.fullmatch(r"end ?type( \w+)?", statement):
            self._in_type = ""
        elif re.fullmatch(r"(end ?)?module( \w+)?", statement):
            self._in_module = statement.startswith("module")
        elif match(r"(if\(~*\)then|select ?\w+\(~*\)|do|do .*)", statement):
            self._branches += 1
            self.loops |= statement.startswith("do")
            self._may_change("".join(re.findall(r"^do [\d ,]*(\w+)=", statement)))
        elif re.fullmatch(r"end ?(if|select|do)( \w+)?", statement):
            self._branches = max(0, self._branches - 1)
        else:
            return False
        return True

    def _read(self, statement: str, certain: bool = True) -> None:
        if found := match(rf"({VARIABLE})(\(~*\))?=([^,]+)", statement):
            name, subscripts, value = found
            self._assign(name, subscripts, value, certain and not self._branches)
        elif found := match(r"if\(~*\)(?!if\()(.+)", statement):
            self._read(found[0], certain=False)
        elif found := match(r"allocate\((~*)\)", statement):
            self._allocate(split(found[0], "::")[-1])
        elif found := match(r"parameter\((~*)\)", statement):
            self._declare(f"parameter::{found[0]}")
        elif re.match(r"go ?to\b", statement):
            self.loops, self._branches = True, self._branches + 1
        elif statement.startswith("equivalence("):
            for name in re.findall(WORD, statement):
                self.entity(name).attributes.add("equivalence")
            self._may_change(statement, executed=False)
        elif re.match("use[ ,:]", statement):
            self._may_change(" ".join(re.findall(r"(\w+)=>", statement)), executed=False)
        elif re.match(_MAY_CHANGE, statement):
            if statement.startswith("call"):  # It can also reach what is not local.
                self._may_change(" ".join(e.name for e in self.entities.values() if _is_shared(e)))
            self._may_change(statement)
        elif re.match(_HARMLESS, statement):
            pass
        elif statement.startswith("implicit "):
            self._imply(statement)
        else:
            self._declare(statement)

    def _may_change(self, statement: str, executed: bool = True) -> None:
        for name in re.findall(rf"{WORD}(?:%{WORD})*", statement):
            if not executed or "parameter" not in self.entity(name).attributes:
                self.entity(name).values.append(self._fact(UNKNOWN, executed))
            if statement.startswith("call move_alloc"):
                self.entity(name).allocations.append(self._fact(UNKNOWN))

    def _assign(self, name: str, subscripts: str, value: str, certain: bool) -> None:
        entity = self.entity(without_subscripts(name))
        entity.values.append(self._fact(value if certain and not subscripts else UNKNOWN))
        if value.startswith(">") or not (subscripts or self._keeps_shape(entity, value)):
            entity.allocations.append(self._fact(UNKNOWN))

    def _keeps_shape(self, entity: Entity, value: str) -> bool:
        """An allocatable takes the shape of any other array that is assigned to it."""
        names = re.findall(rf"\b{WORD}", re.sub(r"\.[a-z]+\.|(?<=\d\.)[de]", " ", value))
        others = [other for other in map(self.entity, names) if other is not entity]
        may_be_array = re.search(r"\[|\(/|\w\(", value)
        return not may_be_array and all(other.types and not other.bounds for other in others)

    def _allocate(self, items: str) -> None:
        for item in split(items):
            if found := match(rf"({VARIABLE})(?:\((~*)\))?", item):
                entity = self.entity(without_subscripts(found[0]))
                is_known = found[1] and "(" not in found[0]  # Each s(i)%q may have its own shape.
                entity.allocations.append(self._fact(found[1] if is_known else UNKNOWN))
            elif not re.match("(stat|errmsg|source|mold)=", item):
                raise _unreadable(f"allocate({items})", item)

    def _imply(self, statement: str) -> None:
        for item in split(statement.removeprefix("implicit ")):
            if not (found := match(r"(.+)\((~*)\)", item)):
                raise _unreadable(statement, item)
            for letters in re.findall(r"\w(?:-\w)?", found[1]):
                for code in range(ord(letters[0]), ord(letters[-1]) + 1):
                    self.implicit[chr(code)] = found[0].replace(" ", "")

    def _declare(self, statement: str) -> None:
        type_, listed, names = (
            match(rf"({_TYPE})?((?:,?{_ATTRIBUTE})*)::(.*)", statement)
            or match(rf"(?:({_TYPE})|({_ATTRIBUTE})(?=.))? ?(.*)", statement)
            or []
        )
        pieces = split(names, "/")  # Pairs of slashes hold a common block's name, or first values.
        if len(pieces) % 2 and len(split(names, "=")) == 1:
            names = ",".join(filter(None, (piece.strip(",") for piece in pieces[::2])))
        attributes = [text for text in split(listed) if text]
        shared = [text[10:-1] for text in attributes if text.startswith("dimension(")]
        attributes = sorted(a.replace(" ", "") for a in attributes if not a.startswith("dimension"))
        for item in split(names):
            found = match(rf"({VARIABLE})(\(~*\))?(?:\*\d+|\*\(~*\))?(?:=(.+))?", item)
            if not found or len(shared) > 1 or not (type_ or listed or any(found[1:])):
                raise _unreadable(statement, item)
            name, own, value = found
            entity = self.entity(self._in_type + without_subscripts(name))
            entity.attributes.update(attributes)
            if self._in_module and not self._procedures:
                entity.attributes.add("module")
            if type_:
                entity.types.add(",".join([type_.replace(" ", ""), *attributes]))
            if own or shared:
                entity.bounds.append(self._fact(own[1:-1] if own else shared[0], executed=False))
            if value or any(text.startswith("intent") for text in attributes):
                entity.values.append(self._fact(value or UNKNOWN, executed=False))


def without_subscripts(variable: str) -> str:
    """``state%q`` for ``state(i)%q``."""
    return "%".join(part.partition("(")[0] for part in split(variable, "%"))


def _is_shared(entity: Entity) -> bool:
    is_assigned = entity.values and entity.values[-1].time and entity.values[-1].text != UNKNOWN
    return bool(is_assigned and (not entity.types or {"module", "common"} & entity.attributes))


def _unreadable(statement: str, item: str) -> LayoutError:
    return LayoutError(
        f"Cannot read {quoted(statement)} as a Fortran declaration: expected a type, known "
        f"attributes and names, with any sizes in round brackets, and found {quoted(item)}. "
        "Write it like 'real :: a(2,3)', or leave it out."
    )
