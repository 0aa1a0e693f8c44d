"""The questions in turn: records, then the type, then the margins, then the extents."""

from dataclasses import replace
from itertools import chain
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.errors import LayoutError
from ...core.typed import Ints
from .doubts import TINY, about_margins, against_type, doubts_of, refutes
from .elements import TYPES, likely_types, meanings, sample_bytes, suits, without_cut_value
from .floats import refuse_wide_reals
from .formats import refuse_known
from .hints import filled
from .margins import trimmed, trims_for
from .reading import Candidate, type_name
from .records import Records, find_records, refuse_cut_first
from .runs import Runs
from .source import Source
from .strides import Found, axes_for, find_extents, find_order


class Finding(NamedTuple):
    best: Candidate
    rivals: list[Candidate]
    records: Records | None
    doubts: list[str]


def search(source: Source, shape: Ints | None, hinted: list[np.dtype] | None) -> Finding:
    refuse_known(source.data[:4096].tobytes(), source.name)
    records = find_records(source.data, source.name)
    if not records:
        refuse_cut_first(source.data, source.name)
    whole = records.main if records else without_cut_value(source.data, hinted or TYPES)
    types = _types(source, whole, hinted, records)
    flat = _fit(source, whole, types, shape)
    is_raw = source.given is None or source.given.dtype != flat._dtype
    is_fortran = records is not None or (flat._dtype.str[:2] == ">f" and is_raw)
    found, (best, *rivals) = _arrange(flat, shape, is_fortran)

    others = [other for other in types if other != best._dtype]
    others = [other for other in others if not shape or other.itemsize == best._dtype.itemsize]
    rivals = [_retyped(best, whole, other) for other in others[:1]] + rivals
    doubts = list(doubts_of(best, found, others, shape, records))
    doubts += against_type(best, whole) if hinted else []
    doubts += about_margins(best, whole) if not shape else []
    if (runs := best._runs).number > whole.number:
        number = min(runs.number, (whole.end - runs.start) // runs.pitch)  # The last may be short.
        rows = (number, runs.pitch // best._dtype.itemsize)
        padded = Runs(runs.start, number * runs.pitch)
        rivals.insert(0, Candidate(source, best._dtype, padded, rows, (0, 1)))
    if best._dtype.itemsize > 1 and not (others or hinted):
        rivals.append(replace(best, _dtype=best._dtype.newbyteorder()))
    rivals = [each for each in rivals if np.may_share_memory(each._view(), source.data)]
    return Finding(best, rivals[:3], records, doubts)


def _types(
    source: Source, runs: Runs, hinted: list[np.dtype] | None, records: Records | None
) -> list[np.dtype]:
    """The types that the values may have, best first."""
    sample = sample_bytes(source.data, runs)
    if not hinted or hinted[0].itemsize == 16 and hinted[0].kind == "f":
        refuse_wide_reals(sample, source.name, hinted is not None)
    is_tiny = runs.number * runs.length < TINY
    allowed = [t for t in hinted or TYPES if runs.length % t.itemsize == 0 or runs.length > TINY]
    if not allowed:
        raise LayoutError(
            f"{source.name} has {runs.length} bytes of values together, which is not a whole "
            f"number of {(hinted or TYPES)[0].name}. Check the dtype, or leave it out."
        )
    if records:  # One switch sets the byte order of the markers and of the values.
        allowed = [t for t in allowed if t.str[0] in (records.marker[0], "|")] or allowed
    likely = likely_types(sample, allowed)
    if hinted:
        return likely
    likely = [meant for dtype in likely for meant in meanings(sample, dtype)]
    if is_tiny or sample.min() == sample.max():
        likely += [dtype for dtype in allowed if dtype not in likely]
    if source.given is not None and suits(source.given.dtype, likely, sample):
        return [source.given.dtype]
    return likely


def _fit(source: Source, whole: Runs, types: list[np.dtype], shape: Ints | None) -> Candidate:
    """The first choice of type and of bytes that the shape allows, as a flat array."""
    best, aligned = types[0], whole.aligned(types[0].itemsize)
    first = _flat(source, trimmed(source.data, aligned, best), best)
    if shape is None:
        return first
    retyped = (_flat(source, whole, dtype) for dtype in types)
    cropped = (_flat(source, runs, best) for runs in trims_for(shape, source.data, aligned, best))
    for flat in chain([first], retyped, cropped):
        if filled(shape, flat._extents[0]):
            return flat
    need = f"a multiple of {-prod(shape)}" if -1 in shape else prod(shape)
    where = f" in {whole.number} records" if whole.number > 1 else ""
    held = aligned.view(source.data, best).size
    fix = "Check the shape, give a dtype, or leave the shape out."
    if -1 not in shape and held % prod(shape) == 0 < held:
        fix = f"That is {held // prod(shape)} arrays of this shape: add an axis for them."
    raise LayoutError(
        f"shape={shape} needs {need} values. {source.name} has {source.data.size} bytes, which "
        f"hold {held} values of {type_name(best)}{where}, and I found no header or "
        f"padding to explain the difference. {fix}"
    )


def _flat(source: Source, runs: Runs, dtype: np.dtype) -> Candidate:
    runs = runs.aligned(dtype.itemsize)
    return Candidate(source, dtype, runs, (runs.view(source.data, dtype).size,), (0,))


def _retyped(best: Candidate, whole: Runs, dtype: np.dtype) -> Candidate:
    if dtype.itemsize == best._dtype.itemsize:
        return replace(best, _dtype=dtype)
    return _flat(best._source, whole, dtype)


def _arrange(
    flat: Candidate, shape: Ints | None, is_fortran: bool
) -> tuple[Found, list[Candidate]]:
    """Give the values their extents. An array's own shape is a hint, but it may be wrong."""
    source, values = flat._source, flat._values()
    own = source.given.shape if source.given is not None else ()
    found, wanted = find_extents(values), shape and filled(shape, values.size)
    if not wanted and len(own) > 1 and prod(own) == values.size and not refutes(found, own):
        wanted = own
    rows = tuple(range(len(wanted or ())))
    usual = source.axes if wanted == own else rows[::-1] if is_fortran else rows
    if wanted:
        found = find_order(values, wanted, usual, found.extents)
    readings = []
    for extents in [found.extents, *found.rivals[:2]]:
        turned = extents[::-1] if is_fortran else extents
        order = usual if wanted else tuple(range(len(extents)))[:: -1 if is_fortran else 1]
        extents, axes = axes_for(wanted or turned, extents, order)
        readings.append(replace(flat, _extents=extents, _axes=axes))
    return found, readings
