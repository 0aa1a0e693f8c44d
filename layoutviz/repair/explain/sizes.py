"""A reshape to the wrong number of values. How far out it is often tells why."""

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import prod

from ...core.layout import Layout
from ...core.typed import Ints
from ...draw import show
from .answer import FILES, INTERLEAVING, VIEWS, Answer, count
from .text import ints

_RECORD = "a Fortran record with a 4-byte marker at each end"
_DROP = 'Drop the two record markers. If the shape is as Fortran declares it, add `order="F"`.'


def numpy_reshape(match: re.Match[str]) -> Answer | None:
    """NumPy writes -1 as newaxis, and leaves out one that comes first: (-1, 9) is "(9)"."""
    [size], shape = ints(match["size"]), ints(match["shape"].lower().replace("newaxis", "-1"))
    if "," not in match["shape"]:
        return _wrong_size(size, (-1, *shape))
    answer = _wrong_size(size, shape)
    if answer and len(shape) > 1 and min(shape) > 0 and size > prod(shape) and size % prod(shape):
        return _or_first_axis_unknown(answer, size, shape)
    return answer


def _or_first_axis_unknown(answer: Answer, size: int, shape: Ints) -> Answer:
    blocks, rest = divmod(size, prod(shape))
    if blocks == 1:
        return answer
    note = f"NumPy leaves a leading -1 out of this message. If you asked for {(-1, *shape)}, "
    note += f"there are {blocks:,} whole blocks and {count(rest, 'value')} left over."
    if rest == 2:
        note += " Two are probably a Fortran record's markers: reshape `x[1:-1]`."
    elif rest == 2 * blocks:
        note += " That is two for each block, probably the markers of Fortran records."
    return replace(answer, notes=(*answer.notes, note))


def torch_reshape(match: re.Match[str]) -> Answer | None:
    """A tensor is seldom raw bytes, so the guesses that need NumPy are left out."""
    return _wrong_size(ints(match["size"])[0], ints(match["shape"]), is_numpy=False)


def _wrong_size(size: int, shape: Ints, is_numpy: bool = True) -> Answer | None:
    """What is certain, then the likeliest cause, then the others that fit."""
    known = prod(extent for extent in shape if extent != -1)
    if not shape or min(shape) < -1 or (size == known) or known >= 2**62:
        return None
    fact = f"There are {size:,} values" if size != 1 else "There is 1 value"
    if -1 in shape and known:
        fact += f", and shape {shape} needs a multiple of {known:,}: {size % known:,} left over."
        guesses = [_record(size, shape)] if size > known > 8 and size % known == 2 else []
    else:
        gap = f"{abs(size - known):,} too {'many' if size > known else 'few'}"
        fact += f", and shape {shape} needs {known:,}: {gap}."
        guesses = list(_guesses(size, shape)) if size and known else []
    guesses = [g for g in guesses if is_numpy or not re.search(r"np\.|order=", g.code)]
    if not guesses:
        fix = "Print the shape just before the reshape, and take the extents from it. If the "
        fix += "values came from a file, `lv.recover(path)` looks for its type, header and shape."
        if not is_numpy and len(shape) == 2 and shape[0] == -1:
            fix = "Print the shape just before the reshape. If this flattens a batch for a linear "
            fix += "layer, use `x.flatten(1)`, and make the layer's `in_features` its last extent."
        hint = "The numbers point to no usual cause." if size else "The array is empty."
        return Answer(VIEWS, f"{fact} {hint}", fix)
    best, *others = guesses
    notes = [f"The numbers also fit {other.cause}: `{other.code}`." for other in others]
    return replace(best, cause=f"{fact} This is probably {best.cause}.", notes=tuple(notes))


def _guesses(size: int, shape: Ints) -> Iterator[Answer]:
    """Likeliest first."""
    yield from _multiples(size, shape)
    if size == prod(shape) + 2 > 4:
        yield _record(size, shape)
    if len(shape) > 1:
        in_rows = _pitch, _records, _record_of_other_width
        clues = (_ends, *in_rows) if _is_one_more_slice(size, shape) else (*in_rows, _ends)
        for clue in _alpha, _halo, *clues:
            yield from clue(size, shape)


def _is_one_more_slice(size: int, shape: Ints) -> bool:
    """The same excess can be shared among the rows too, but seldom to give a round pitch."""
    pitch = size * shape[-1] // prod(shape)
    return size == prod(shape) + prod(shape[1:]) and shape[0] >= 10 and pitch % 8 > 0


def _listed(shape: Ints) -> str:
    return ", ".join(map(str, shape))


def _record(size: int, shape: Ints) -> Answer:
    """Fortran writes a record's length before it and after it."""
    inside = Layout((size - 2,), (1,), 1)
    draw = partial(show, inside, buffer=size, titles="the values, between two markers")
    return Answer(FILES, _RECORD, _DROP, f"x[1:-1].reshape({_listed(shape)})", draw=draw)


def _record_of_other_width(size: int, shape: Ints) -> Iterator[Answer]:
    wanted = prod(shape)
    inside = "x.view(np.uint8)[4:-4].view(x.dtype)"
    readings = {
        wanted + 1: ("if each value has 8 bytes", inside),
        wanted + 4: ("if each value has 2 bytes", inside),
        wanted + 8: ("if each value has 1 byte", inside),
        wanted // 2 + 1: ("holding float32 but read as float64", "x.view(np.float32)[1:-1]"),
        wanted * 2 + 2: ("holding float64 but read as float32", "x[1:-1].view(np.float64)"),
    }
    if wanted < 16 or size not in readings:  # Among small numbers, these fit by chance.
        return
    how, values = readings[size]
    if size < wanted and wanted % 2:  # The last 4 bytes made no whole float64, and were not read.
        values = "x.view(np.float32)[1:]"
    yield Answer(FILES, f"{_RECORD}, {how}", _DROP, f"{values}.reshape({_listed(shape)})")


def _multiples(size: int, shape: Ints) -> Iterator[Answer]:
    wanted = prod(shape)
    times, rest = divmod(max(size, wanted), min(size, wanted))
    if rest or size == 1:
        return
    if times in (3, 4) and size > wanted and len(shape) == 2:
        cause = f"an axis of length {times} that the shape leaves out, such as colour"
        fix = "Add that axis: last if its values are interleaved, and first if they are in planes."
        yield Answer(INTERLEAVING, cause, fix, f"x.reshape({_listed((*shape, times))})")
    if times in (2, 4, 8):
        narrow, wide = {2: ("float32", "float64"), 4: ("uint8", "float32")}.get(
            times, ("uint8", "float64")
        )
        real, read = (wide, narrow) if size > wanted else (narrow, wide)
        cause = f"the wrong dtype, if these are raw bytes, such as {real} read as {read}"
        fix = "Read the bytes as the type that was written. `np.fromfile` assumes float64."
        yield Answer(FILES, cause, fix, f"x.view(np.{real}).reshape({_listed(shape)})")
    if size > wanted:
        cause = f"{times:,} arrays of that shape, as in a batch or a series of steps"
        yield Answer(VIEWS, cause, "Add an axis for them.", f"x.reshape({times}, {_listed(shape)})")
    elif times in shape and len(shape) > 1:
        fewer = list(shape)
        fewer[shape.index(times)] = 1
        cause = f"data that lacks the axis of length {times:,}, as with one channel or one sample"
        yield Answer(
            VIEWS, cause, "Give that axis length 1.", f"x.reshape({_listed(tuple(fewer))})"
        )


def _alpha(size: int, shape: Ints) -> Iterator[Answer]:
    if len(shape) > 2 and shape[-1] == 3 and 3 * size == 4 * prod(shape):
        code = f"x.reshape({_listed((*shape[:-1], 4))})[..., :3]"
        yield Answer(INTERLEAVING, "a fourth channel, as in RGBA", "Drop that channel.", code)


def _halo(size: int, shape: Ints) -> Iterator[Answer]:
    for width in (1, 2, 3):
        whole = tuple(extent + 2 * width for extent in shape)
        if prod(whole) == size and min(shape) > 2 * width:
            inside = ", ".join(f"{width}:-{width}" for _ in shape)
            cause = f"a halo of {count(width, 'cell')} on every side"
            code = f"x.reshape({_listed(whole)})[{inside}]"
            yield Answer(FILES, cause, f"Crop it, or keep the whole grid, {whole}.", code)


def _ends(size: int, shape: Ints) -> Iterator[Answer]:
    """Something small at one end, or another number of whole slices."""
    excess, edges = size - prod(shape), tuple(extent + 1 for extent in shape)
    slices, rest = divmod(size, prod(shape[1:]))
    if size == prod(edges) and min(shape) > 3:
        cause = "a grid of cell corners, with one more point on each axis"
        yield Answer(FILES, cause, "Use that shape.", f"x.reshape({_listed(edges)})")
    elif 2 < excess < prod(shape) // 1000 and excess != prod(shape[1:]):
        fix = "Look at the first and last values to see which end it is at, and skip it."
        code = f"x[{excess}:].reshape({_listed(shape)})"
        yield Answer(FILES, "a header or a trailer", fix, code)
    elif not rest and slices > 1 and size % prod(shape):
        how = "a short last batch or a file cut short" if excess < 0 else "extra rows or samples"
        cause = f"a first axis of {slices:,}, as with {how}"
        code = f"x.reshape({_listed((-1, *shape[1:]))})"
        yield Answer(VIEWS, cause, "If that is expected, let reshape find its length.", code)


def _pitch(size: int, shape: Ints) -> Iterator[Answer]:
    """The same excess on each row, or on each column of a Fortran array."""
    is_colour = len(shape) > 2 and shape[-1] in (3, 4)
    row = prod(shape[-2:]) if is_colour else shape[-1]
    fix = "Reshape to the padded length, then crop. If the excess is data, your shape is too small."
    for name, length, order in ("row", row, ""), ("Fortran column", shape[0], ', order="F"'):
        lines = prod(shape) // length
        pitch, rest = divmod(size, lines)
        is_likely = pitch < 2 * length or pitch in (64, 128, 256, 512)
        if order and pitch % 4:  # The same numbers fit more rows, which is far more common.
            continue
        if rest or lines < 3 or pitch <= length or not is_likely:
            continue
        cause = f"a pitch of {pitch:,}, with each {name} of {length:,} padded by {pitch - length:,}"
        code = f"x.reshape({lines}, {pitch})[:, :{length}]{'.T' if order else ''}"
        if len(shape) > 2:
            code += f".reshape({_listed(shape)}{order})"
        padded = Layout((lines, length), (pitch, 1))
        draw = partial(show, padded, buffer=size, titles=f"each {name}, then its padding")
        yield Answer(FILES, cause, fix, code, draw=draw)


def _records(size: int, shape: Ints) -> Iterator[Answer]:
    """One record for each step along the slowest axis."""
    for steps, order in (shape[0], ""), (shape[-1], ', order="F"'):
        if size == prod(shape) + 2 * steps and steps > 1:
            cause = f"{steps:,} Fortran records, each between two markers"
            code = f"x.reshape({steps}, -1)[:, 1:-1].ravel().reshape({_listed(shape)}{order})"
            yield Answer(FILES, cause, "Drop the markers of each record.", code)
