"""The questions in turn: records, then the type, then a header or padding, then the extents."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import NamedTuple

import numpy as np

from ...core.errors import LayoutError
from ...core.reading import Ints
from . import elements
from .evidence import roughness
from .formats import refuse_known
from .hints import filled
from .margins import is_header, trimmed
from .reading import Candidate, axes_for, type_name
from .records import Records, find_records, refuse_cut_first
from .runs import Runs
from .source import Source
from .strides import Found, find_extents, find_order

TINY = 200  # Fewer values than this can look smooth by luck.
NOISE = 0.3  # Neighbours this far apart in rank are as good as unrelated.


class Finding(NamedTuple):
    best: Candidate
    rivals: list[Candidate]
    records: Records | None
    doubts: list[str]


def search(source: Source, shape: Ints | None, types: list[np.dtype] | None) -> Finding:
    refuse_known(source.data[:4096].tobytes(), source.name)
    records = find_records(source.data, source.name)
    whole = records.main if records else Runs(0, source.data.size)
    likely = _types(source, whole, types, records)
    if not records:
        head = source.data[: source.data.size // 8 * 8]
        refuse_cut_first(
            source.data, _types(source, Runs(0, head.size or 1), None, None)[0], source.name
        )
    dtype, runs = _fit(source, whole, likely, shape)
    values = runs.view(source.data, dtype)
    wanted = shape and filled(shape, values.size)
    is_fortran = records is not None or (dtype.str[:2] == ">f" and source.given is None)
    best, rivals, found = _arrange(Candidate(source, dtype, runs, (), ()), wanted, is_fortran)
    others = [other for other in likely if other != dtype]
    if shape:
        others = [other for other in others if other.itemsize == dtype.itemsize]
    doubts = list(_doubts(best, found, others, wanted, records))
    if runs.number > whole.number:
        extents = (runs.number, runs.pitch // dtype.itemsize)
        rivals.insert(
            0, Candidate(source, dtype, Runs(runs.start, runs.number * runs.pitch), extents, (0, 1))
        )
    for other in (others or [dtype.newbyteorder()])[:1]:
        if other.itemsize != dtype.itemsize:
            flat = whole.whole(other.itemsize)
            rivals.append(
                Candidate(source, other, flat, (flat.view(source.data, other).size,), (0,))
            )
        elif other != dtype:
            rivals.insert(0 if others else 2, replace(best, _dtype=other))
    return Finding(best, rivals[:3], records, doubts)


def _types(
    source: Source, runs: Runs, hinted: list[np.dtype] | None, records: Records | None
) -> list[np.dtype]:
    """The types that the values may have, best first."""
    sample = elements.sample_bytes(source.data, runs)
    if not hinted or hinted[0].itemsize == 16:
        elements.refuse_wide_reals(sample, source.name, hinted is not None)
    allowed = hinted or elements.FLOATS + elements.INTEGERS
    if records and not hinted:  # One switch sets the byte order of the markers and the values.
        allowed = [dtype for dtype in allowed if dtype.str[0] in (records.marker[0], "|")]
    if not hinted and (records or runs.length < TINY):
        allowed = [dtype for dtype in allowed if runs.length % dtype.itemsize == 0]
    likely = elements.likely_types(sample, allowed)
    if not likely:
        raise LayoutError(
            f"{source.name} has only {runs.length} bytes in a row, too few for one "
            f"{allowed[0].name}. Check the dtype."
        )
    if hinted:
        return likely
    likely = [meant for dtype in likely for meant in elements.meanings(sample, dtype)]
    if runs.number * runs.length < TINY or sample.min() == sample.max():
        likely += [dtype for dtype in allowed if dtype not in likely]
    if source.given is not None and _is_own_type_good(source.given.dtype, likely, sample):
        return [source.given.dtype]
    return likely


def _is_own_type_good(own: np.dtype, likely: list[np.dtype], sample: np.ndarray) -> bool:
    """An array keeps its type unless the bytes speak against it."""
    if own.kind in "fc" and elements.is_float(sample, own):
        return own.kind == "c" or likely[0].kind != "f" or likely[0].itemsize >= own.itemsize
    alike = [
        dtype for dtype in likely if (dtype.str[0], dtype.itemsize) == (own.str[0], own.itemsize)
    ]
    return (
        own in likely
        or own.kind == "b"
        or any(
            dtype.kind != "f" and own.kind != "f" and elements.is_positive(sample, own)
            for dtype in alike
        )
    )


def _fit(
    source: Source, whole: Runs, likely: list[np.dtype], shape: Ints | None
) -> tuple[np.dtype, Runs]:
    """The first type, and the first choice of bytes, that the shape allows."""
    trim = trimmed(source.data, whole.whole(likely[0].itemsize), likely[0])
    if shape is None:
        return likely[0], trim
    for dtype, runs in [(likely[0], trim), *((t, whole.whole(t.itemsize)) for t in likely)]:
        if filled(shape, runs.view(source.data, dtype).size):
            return dtype, runs
    dtype, values = likely[0], trim.view(source.data, likely[0])
    spare = whole.length - prod(shape) * dtype.itemsize
    if whole.number == 1 and -1 not in shape and 0 < spare < whole.length / 2:
        runs = Runs(whole.start + spare, whole.length - spare)
        body = runs.view(source.data, dtype)
        if is_header(whole.whole(dtype.itemsize).view(source.data, dtype)[0], body.size):
            return dtype, runs
    need = f"a multiple of {-prod(shape)}" if -1 in shape else prod(shape)
    raise LayoutError(
        f"shape={shape} needs {need} values. {source.name} has {source.data.size} bytes, which "
        f"hold {values.size} values of {type_name(dtype)}, and I found no header or padding to "
        "explain the difference. Check the shape, give dtype too, or leave the shape out."
    )


def _arrange(
    flat: Candidate, wanted: Ints | None, is_fortran: bool
) -> tuple[Candidate, list[Candidate], Found]:
    """Give the values their extents. An array's own shape is a hint, but it may be wrong."""
    source, values = flat._source, flat._runs.view(flat._source.data, flat._dtype)
    own = source.given.shape if source.given is not None else ()
    found = None if wanted else find_extents(values)
    if (
        found
        and len(own) > 1
        and prod(own) == values.size
        and (
            sorted(n for n in own if n > 1) == sorted(found.extents)
            or not found.is_clear
            or len(found.extents) == 1
        )
    ):
        wanted, found = own, None
    rows = tuple(range(len(wanted or ())))
    likely = source.axes if wanted == own else rows[::-1] if is_fortran else rows
    if found is None:
        assert wanted
        found = find_order(values, wanted, [tuple(wanted[a] for a in likely), wanted, wanted[::-1]])

    def candidate(extents: Ints) -> Candidate:
        if wanted:
            extents, axes = axes_for(wanted, extents, likely)
        else:
            axes = tuple(range(len(extents)))[:: -1 if is_fortran else 1]
        return replace(flat, _extents=extents, _axes=axes)

    return candidate(found.extents), [candidate(rival) for rival in found.rivals[:2]], found


def _doubts(
    best: Candidate,
    found: Found,
    types: list[np.dtype],
    wanted: Ints | None,
    records: Records | None,
) -> Iterator[str]:
    """The reasons not to be sure. The first three each leave nothing more to say."""
    values, extents = best._runs.view(best._source.data, best._dtype), found.extents
    rough = min(roughness(values, prod(extents[k + 1 :])) for k in range(len(extents)))
    if values.size < TINY:
        yield f"there are too few values to judge by, only {values.size}"
    elif rough == 0:
        yield "all the values that I sampled are the same, so every reading looks alike"
    elif rough > NOISE:
        yield "neighbouring values are unrelated, as in noise, so no reading is smooth"
    else:
        if types:
            yield f"the bytes read about as well as {type_name(types[0])}"
        if len(extents) == 1 and not wanted:
            yield "I found no rows, so this is either one series or has rows that are unrelated"
        elif not found.is_clear:
            yield "another arrangement of the values is about as smooth"
        if wanted and not records and len(set(extents)) < len(extents):
            yield "nothing in the bytes tells two axes of equal length apart"
