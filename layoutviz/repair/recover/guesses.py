"""What the viewer starts from: the search's results as layouts over bytes."""

from dataclasses import replace
from typing import Any, NamedTuple

from ...core.errors import LayoutError
from ...core.typed import IntsLike
from ...systems.fortran.records import Record
from .element import element
from .hints import read_elements, read_wanted_shape
from .layout import ByteLayout
from .report import _title
from .search import search
from .source import Source


class Guess(NamedTuple):
    title: str  # "best", "best guess", or what sets a runner-up apart
    layout: ByteLayout


def guesses(source: Source, shape: IntsLike | None = None, dtype: Any = None) -> list[Guess]:
    """The best layout and then the runners-up. It refuses whatever `recover` refuses."""
    wanted = None if shape is None else read_wanted_shape(shape)
    types = None if dtype is None else [each.stored for each in read_elements(dtype)]
    best, rivals, _, doubts = search(source, wanted, types)
    first = Guess("best guess" if doubts else "best", best.layout)
    return [first, *(Guess(_title(rival, best), rival.layout) for rival in rivals)]


def guess_record(source: Source, record: Record) -> ByteLayout:
    """The likely type and shape of one Fortran record."""
    part = Source(source.name, source.data[record.offset : record.offset + record.size])
    try:
        found = search(part, None, None).best.layout
    except (LayoutError, ValueError):
        return ByteLayout.packed(source, element("u1"), record.offset, (record.size,))
    return replace(found, source=source, offset=found.offset + record.offset)
