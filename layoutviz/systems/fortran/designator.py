"""Which array, and which part of it, a text such as ``state%q(:ncol,:)`` picks. No sizes yet."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from ...core.errors import CopyNeeded, LayoutError, quoted
from .declarations import UNKNOWN, Entity, Fact, Program, without_subscripts
from .grammar import VARIABLE, WORD
from .source import match, split, statements

MAX_RANK = 15  # Fortran's limit
# Variables and their components. Fifteen types that each hold two of the next would have 2**15.
MAX_MEMBERS = 20_000
Path = tuple[Entity, ...]  # a variable, and then its components down to the array

_OTHER_BRACKETS = r"[\w%]*[\[{]"
_NAME_AND_SUBSCRIPTS = rf"({VARIABLE})?(\(~*\))?"
_INQUIRY = r"(size|[lu]bound)\(\w+"  # It takes an array, and gives a scalar.
_NAME_WITHOUT_SUBSCRIPTS = rf"\b{WORD}\b(?!\()"
_LIST_OR_RANGE = r"\[|\(/|:"


@dataclass(frozen=True)
class Designator:
    """A declared array and its subscripts, as symbols."""

    program: Program
    path: Path
    name: str  # such as "state(i)%q"
    text: str  # the name, with any subscripts
    shape: list[Fact]  # the bounds, wherever they are given: all have one text
    subscripts: list[list[str]]  # for each axis, [index] or [lo, hi, step], with "" for a default

    @property
    def root(self) -> Entity:
        """The variable: ``state`` in ``state%q``."""
        return self.path[0]

    @property
    def array(self) -> Entity:
        """The array itself: ``q`` in ``state%q``."""
        return self.path[-1]

    @property
    def bounds(self) -> list[tuple[str, str]]:
        """The lower and upper bound of each axis of the whole array."""
        return read_bounds(self.shape[0].text)

    @property
    def type(self) -> str:
        """The array's type with no blanks, as in ``real(r8)``, whether declared or implicit."""
        return self.program.type_of(self.array)

    @property
    def kept_axes(self) -> list[int]:
        """The axes of the array that the section keeps: those with a range, and not an index."""
        return [axis for axis, parts in enumerate(self.subscripts) if len(parts) == 3]

    @property
    def extents(self) -> list[str]:
        """The section's shape in the user's own symbols, such as ``["ncol", "pver"]``."""
        extents = []
        for number, axis in enumerate(self.kept_axes, 1):
            (lower, upper), (lo, hi, step) = self.bounds[axis], self.subscripts[axis]
            has_open_start = not lo and not upper and self.is_dynamic  # It need not be 1.
            counts_from_one = (lo or lower) == "1" and step in ("", "1") and not has_open_start
            last = hi or upper
            extents.append(last if counts_from_one and last else f"size({self.text},{number})")
        return extents

    @property
    def is_dynamic(self) -> bool:
        """Whether the array can get new bounds while the program runs."""
        return not self.array.bounds or bool({"allocatable", "pointer"} & self.array.attributes)


def read_bounds(text: str) -> list[tuple[str, str]]:
    """The lower and upper bound of each axis. An upper bound that is not given is "" or "*"."""
    bounds = []
    for item in split(text):
        *lower, upper = split(item, ":")
        if not item or len(lower) > 1 or (upper and lower == [""]):
            raise LayoutError(f"Cannot read the bounds {quoted(text)}. Write upper or lower:upper.")
        bounds.append(("".join(lower) or "1", upper))
    return bounds


def read_designator(declaration: str, section: str | None) -> Designator:
    """The array and the subscripts that `section` picks from the text `declaration`.

    `section` may leave out the name if there is one array, and the subscripts to take all of it.

    >>> part = read_designator("real :: q(pcols,0:pver)", "q(:ncol,k)")
    >>> part.bounds, part.subscripts
    ([('1', 'pcols'), ('0', 'pver')], [['', 'ncol', ''], ['k']])
    """
    program = Program(declaration)
    given, subscripts = _section_parts(section)
    name, path = _choose(program, given, declaration)
    if "%" in name and len(path) == 1:  # Its parent's type is not in the text.
        path = (program.entity(re.split("[(%]", name)[0]), *path)
    shape = _shape(program, path[-1], without_subscripts(name))
    rank = len(read_bounds(shape[0].text))
    if rank > MAX_RANK:
        raise LayoutError(f"{name} has {rank} axes. Fortran allows {MAX_RANK}.")
    items = [":"] * rank if subscripts is None else split(subscripts)
    text = name if subscripts is None else f"{name}({subscripts})"
    if len(items) != rank:
        raise LayoutError(
            f"The section {quoted(text)} has rank {len(items)}, but {name} is declared "
            f"with rank {rank}. Give one subscript for each axis, with ':' for all of it."
        )
    for entity, parent in zip_longest(path[:-1], split(name, "%")[:-1]):
        if parent and (":" in parent or (entity and entity.bounds and "(" not in parent)):
            raise LayoutError(
                f"{quoted(parent)} in {quoted(text)} is an array of structures. Pick one of them, "
                "as in section='state(i)%q'."
            )
    return Designator(program, path, name, text, shape, [_subscript(i, program) for i in items])


def _section_parts(section: str | None) -> tuple[str, str | None]:
    """The array's name and the text of the subscripts. Either may be absent."""
    text = "" if section is None else ";".join(statements(section, "The section"))
    if re.match(_OTHER_BRACKETS, text):
        raise LayoutError(
            f"The section {quoted(text)} needs round brackets, as in a(1:3,:). "
            "It follows Fortran's rules: the upper bound is included."
        )
    if found := match(_NAME_AND_SUBSCRIPTS, text):
        return found[0], found[1][1:-1] if found[1] else None
    return "", text


def _subscript(text: str, program: Program) -> list[str]:
    """One subscript as [index] or [lo, hi, step]. It refuses a vector subscript."""
    parts = split(text, ":")
    if len(parts) > 3:
        raise LayoutError(f"The subscript {quoted(text)} has too many colons. Write lo:hi:step.")
    if len(parts) > 1:
        return [*parts, ""][:3]
    names = re.findall(_NAME_WITHOUT_SUBSCRIPTS, re.sub(_INQUIRY, "", text))
    if re.search(_LIST_OR_RANGE, text) or any(program.entity(name).bounds for name in names):
        raise CopyNeeded(f"The vector subscript {quoted(text)} copies. A view needs lo:hi:step.")
    return parts


def _members(program: Program, name: str, path: Path) -> Iterator[tuple[str, Path]]:
    """The entity `name`, which ends `path`, and its components at any depth, with their paths."""
    yield name, path
    type_, seen = _derived_type(program, path[-1]), set()
    while type_ in program.bases and type_ not in seen:
        seen.add(type_)
        for key, component in program.entities.items():
            if key.startswith(f"{type_}%") and component not in path:
                yield from _members(program, name + key.removeprefix(type_), (*path, component))
        type_ = program.bases[type_]


def _all_arrays(program: Program) -> dict[str, Path]:
    """The path of each array in the text, by a name such as ``a`` or ``state%q``.

    If no variable has some type, its components go by the name of the type: ``state_t%q``.
    """
    arrays: dict[str, Path] = {}
    reached: set[Entity] = set()
    count = 0
    for entity in sorted(program.entities.values(), key=lambda entity: "%" in entity.name):
        if entity in reached or entity.name in arrays:
            continue
        for name, path in _members(program, entity.name, (entity,)):
            count += 1
            if count > MAX_MEMBERS or len(path) > MAX_RANK:
                raise LayoutError("The types nest too deeply. Give only the one that matters.")
            last = path[-1]
            if last.bounds or (not last.types and any(a.text != UNKNOWN for a in last.allocations)):
                arrays[name] = path
            reached.update(path)
    return arrays


def _choose(program: Program, given: str, declaration: str) -> tuple[str, Path]:
    """The name and the path of the array that `given` means. With no name, of the only array."""
    arrays = _all_arrays(program)
    if not arrays:
        raise LayoutError(
            f"{quoted(declaration)} declares no array. Give its sizes, as in 'real :: a(2,3)'."
        )
    wanted = without_subscripts(given)
    if wanted in arrays:
        return given, arrays[wanted]
    if given:
        chosen = [name for name in arrays if name.split("%")[-1] == wanted.split("%")[-1]]
        root = program.entity(wanted.split("%")[0])
        if "%" in wanted and _derived_type(program, root) in program.bases:
            chosen = []  # Its type is given, and has no such component.
    else:
        chosen = _of_interest(program, arrays)
    if len(chosen) == 1 and "%" in wanted:
        return given, arrays[chosen[0]][-1:]
    if len(chosen) == 1:
        return chosen[0], arrays[chosen[0]]
    names = quoted(", ".join(arrays))
    if given and not chosen:
        raise LayoutError(f"{quoted(given)} is not declared as an array. The arrays are {names}.")
    raise LayoutError(
        f"Several arrays are declared: {names}. Keep one, or choose with "
        f"section={[*chosen, *arrays][0]!r}."
    )


def _of_interest(program: Program, arrays: dict[str, Path]) -> list[str]:
    """The arrays that a user who names none may mean.

    That leaves out arrays of tensors, arrays of structures that hold arrays, and arrays of extents.
    """
    shapes = [f.text for e in program.entities.values() for f in e.bounds + e.allocations]
    extents = set(re.findall(rf"({WORD})\(", " ".join(shapes)))
    holders = {
        e.name.split("%")[0] for e in program.entities.values() if "%" in e.name and e.bounds
    }
    return [
        name
        for name, path in arrays.items()
        if name not in extents
        and _derived_type(program, path[-1]) not in holders | {"torch_tensor"}
    ]


def _derived_type(program: Program, entity: Entity) -> str:
    """``state_t`` for an entity of ``type(state_t)``, and nothing for an intrinsic type."""
    return "".join(re.findall(r"^(?:type|class)\((\w+)\)", program.type_of(entity)))


def _shape(program: Program, array: Entity, name: str) -> list[Fact]:
    """The declared bounds, or the allocated ones if the text leaves no doubt of them."""
    allocations = program.entity(name).allocations or array.allocations
    rank = max((len(split(fact.text)) for fact in allocations), default=0)
    declared = array.bounds or [Fact(",".join(":" * rank))]
    first, *others = dict.fromkeys(fact.text for fact in declared)
    if others:
        raise LayoutError(
            f"{name} is declared both as {quoted(f'({first})')} and as {quoted(f'({others[0]})')}. "
            "Keep only the declaration that applies."
        )
    texts = {fact.text for fact in allocations}
    if set(first) - set(":,") or len(texts) != 1 or UNKNOWN in texts:
        return declared
    if len(split(*texts)) != len(split(first)):
        raise LayoutError(f"{name}({first}) is allocated with another rank. Make the two agree.")
    return allocations
