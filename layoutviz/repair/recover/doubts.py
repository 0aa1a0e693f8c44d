"""The reasons not to be sure of a reading."""

from collections.abc import Iterator
from math import prod

import numpy as np

from ...core.typed import Ints
from .elements import TYPES, likely_types, sample_bytes
from .evidence import at, echo, places, roughness
from .floats import is_float
from .margins import hint_of_margins, is_aligned, is_foreign, uneven_pitch
from .reading import Candidate, type_name
from .records import Records
from .runs import Runs
from .strides import Found, find_extents

TINY = 200  # Fewer values than this can look smooth by luck.
NOISE = 0.9  # Neighbours this rough are as good as unrelated.
MANY_ROWS = 3  # A margin this long must look unlike the data.
TALL = 1000  # A picture is seldom this many times as tall as it is wide.


def refutes(found: Found, shape: Ints) -> bool:
    """Whether the values clearly have rows, and other ones than any order of this shape gives."""
    is_same = sorted(found.extents) == sorted(n for n in shape if n > 1)
    return found.is_clear and len(found.extents) > 1 and not is_same


def doubts_of(
    best: Candidate,
    found: Found,
    types: list[np.dtype],
    shape: Ints | None,
    records: Records | None,
) -> Iterator[str]:
    """The first three each leave nothing more to say."""
    values, extents = best._values(), found.extents
    rough = min(roughness(values, prod(extents[k + 1 :])) for k in range(len(extents)))
    if values.size < TINY:
        yield f"there are too few values to judge by, only {values.size}"
        if records:
            yield "a short record often mixes types, which scipy.io.FortranFile can read"
    elif rough == 0 and np.ptp(at(values, places(values.size))) == 0:
        yield "the values that I sampled are all the same, so every reading looks alike"
    elif rough > NOISE:
        yield "neighbouring values are unrelated, as in noise, so no reading is smooth"
    else:
        if records and _is_mixed(best, records.main):
            yield "the records are not all of one type"
        if types:
            yield f"the bytes could also be {type_name(types[0])}"
        if len(extents) == 1 and not shape and (pitch := uneven_pitch(values[0])):
            yield (
                f"the values repeat every {pitch}, which leaves {values.size % pitch} over: "
                "if those are rows, there is a header or the file was cut short"
            )
        elif len(extents) == 1 and not shape:
            yield "I found no rows, so this is either one series or has rows that are unrelated"
        elif shape and not found.is_clear and refutes(seen := find_extents(values), extents):
            yield f"the values suggest the extents {seen.extents}, slowest first, and not yours"
        elif not shape and len(extents) == 2 and extents[0] > TALL * extents[1] > TALL * 4:
            yield "so many short rows could be a stack of small images"
        elif not found.is_clear or (not shape and len(extents) == 2 and extents[1] in (3, 4)):
            yield "the values do not clearly rule out other extents, or another order"
        if not shape and len(extents) > 1 and (sign := hint_of_margins(values, extents)):
            yield sign
        if shape and not records and len(set(extents)) < len(extents):
            yield "nothing in the bytes tells two axes of equal length apart"


def _is_mixed(best: Candidate, records: Runs) -> bool:
    """Whether some records hold floats, and others hold integers that are not all zero."""
    if best._dtype.itemsize < 4 or records.length < TINY:
        return False
    dtype = np.dtype(f"{best._dtype.str[0]}f{min(best._dtype.itemsize, 8)}")
    starts = range(records.start, records.end, records.pitch)[:8]
    samples = [sample_bytes(best._source.data, Runs(start, records.length)) for start in starts]
    return len({is_float(sample, dtype) for sample in samples if sample.any()}) > 1


def about_margins(best: Candidate, whole: Runs) -> Iterator[str]:
    """With no shape to go by, a horizon or a dark edge can pass for the end of a margin."""
    runs, data, dtype = best._runs, best._source.data, best._dtype
    if runs.number > whole.number and not is_aligned(runs.pitch, runs.gap, dtype.itemsize):
        yield "the columns that I took for padding could be data"
    header = Runs(whole.start, runs.start - whole.start).aligned(dtype.itemsize).view(data, dtype)
    if header.size and not is_foreign(header[0, header.size // 2 :], best._values()[0]):
        yield "the end of what I took for a header could be values, or the file could be cut short"
    row = prod(best._extents[1:])
    length = MANY_ROWS * row * dtype.itemsize
    for start in (runs.start - length, runs.end) if row > 4 else ():
        if whole.number > 1 or not whole.start <= start <= whole.end - length:
            continue
        margin = Runs(start, length).view(data, dtype)[0]
        if echo(margin, 1, row) > 0.1 or not is_foreign(margin, best._values()[0]):
            yield "the bytes that I skipped could be more rows"
            return


def against_type(best: Candidate, whole: Runs) -> list[str]:
    """A type that the user gave is honoured, even where the exponents show floats of another."""
    dtype = best._dtype
    if whole.number * whole.length < TINY or whole.length < 8:
        return []
    likely = likely_types(sample_bytes(best._source.data, whole), TYPES)
    part = np.empty(0, dtype).real.dtype
    if likely[0].kind != "f" or part in likely:
        return []
    return [f"the bytes look more like {type_name(likely[0])} than the dtype that you gave"]
