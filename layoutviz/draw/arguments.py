"""From the arguments of `show` and `plot` to the buffers and views that they ask for."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..core.arrays import as_layout, is_array, is_tensor, memory_of, to_numpy
from ..core.errors import LayoutError, quoted
from ..core.reading import Ints, read_int, read_permutation
from ..core.tiled import Tiled
from .subject import Buffer, View, printable

MAX_THINGS = 12
MAX_LABEL = 200


def gather(
    things: Sequence[Any], titles: Any, axis_names: Any, fortran: Any, buffer: Any, path: Any
) -> list[Buffer]:
    """Layouts all read one buffer. Real arrays are grouped by the memory that they share."""
    if not 1 <= len(things) <= MAX_THINGS:
        raise LayoutError(
            f"A picture holds 1 to {MAX_THINGS} layouts or arrays, not {len(things)}. "
            "Pass each as its own argument."
        )
    count = len(things)
    titles = _each(titles, count, "titles", _is_list(titles))
    names = _each(axis_names, count, "axis_names", _is_list(axis_names, _holds_several_names))
    styles = _each(fortran, count, "fortran", _is_list(fortran))
    paths = _each(path, count, "path", _is_list(path, lambda p: type(p) is not int))
    buffers: dict[Any, Buffer] = {}
    for thing, title, named, style, loop in zip(things, titles, names, styles, paths):
        key, view, home = locate(thing, buffer)
        rank = len(view.tiled.shape)
        view.title = view.title if title is None else _label(title)
        view.axis_names = _axis_names(named, rank)
        view.lower_bounds = (1,) * rank if style else None
        view.loop_order = _loop_order(loop, rank, bool(style))
        buffers.setdefault(key, home).views.append(view)
    return list(buffers.values())


def locate(thing: Any, buffer: Any) -> tuple[Any, View, Buffer]:
    """A key that is equal for things in the same memory, the thing's view, and that memory."""
    if hasattr(thing, "_tiled"):  # a format that brings its own addressing
        view, home = View(thing._tiled, thing.tag), Buffer([], thing.storage_size)
        if not view.tiled.is_blocked:
            return None, view, _filled(Buffer([]), buffer)
        view.caption = [f"shape {thing.shape}", f"{thing.storage_size} slots"]
        home.band, home.band_name = thing._block_size, "block {}".format
        return thing, view, _filled(home, buffer)
    view = View(Tiled.plain(as_layout(thing)))
    if not is_array(thing):
        return None, view, _filled(Buffer([]), buffer)
    memory = memory_of(thing)
    dtype = str(thing.dtype).removeprefix("torch.")
    view.array, view.title = thing, f"{'torch' if is_tensor(thing) else 'NumPy'} {dtype}"[:40]
    key = (memory.start or id(memory.owner), dtype)
    return key, view, Buffer([], memory.nbytes // thing.itemsize)


def _filled(home: Buffer, buffer: Any) -> Buffer:
    """`buffer` is a number of slots, or their values."""
    if buffer is None:
        return home
    if is_array(buffer) or isinstance(buffer, Sequence):
        values = to_numpy(buffer) if is_array(buffer) else buffer
        if isinstance(values, np.ndarray) and values.ndim != 1:
            raise LayoutError(
                f"buffer has shape {values.shape}, but memory is flat. Pass its values in "
                "address order, as from .ravel(order='K')."
            )
        home.size, home.values = len(values), values
    elif (size := read_int(buffer, "buffer")) < 0:
        raise LayoutError(f"buffer={size} is negative. Give the number of slots, or their values.")
    else:
        home.size = size
    return home


def _is_list(value: Any, entry_test: Any = None) -> bool:
    return isinstance(value, list | tuple) and (not entry_test or any(map(entry_test, value)))


def _holds_several_names(entry: Any) -> bool:
    return not isinstance(entry, str) or len(_words(entry)) > 1


def _each(value: Any, count: int, what: str, is_per_thing: bool) -> list[Any]:
    if not is_per_thing:
        return [value] * count
    if len(value) != count:
        raise LayoutError(
            f"{what}={quoted(value)} has {len(value)} entries for {count} to draw. "
            "Give one value for all, or a list with one for each."
        )
    return list(value)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text)


def _label(text: Any) -> str:
    text = printable(str(text))
    return text if len(text) <= MAX_LABEL else text[: MAX_LABEL - 1] + "…"


def _axis_names(given: Any, rank: int) -> list[str]:
    if given is None:
        return []
    names = _words(given.strip("()[] ")) if isinstance(given, str) else np.ravel(given).tolist()
    if isinstance(given, str) and len(names) == 1 and len(names[0]) == rank:
        names = list(names[0])  # "NCHW"
    if len(names) != rank:
        raise LayoutError(f"axis_names={quoted(given)} must have {rank} names, one for each axis.")
    return [_label(name) for name in names]


def _loop_order(path: Any, rank: int, fortran: bool) -> Ints | None:
    if path is None or path is False:
        return None
    if path is True:
        return tuple(range(rank))[:: -1 if fortran else 1]
    return read_permutation(path, rank, "path")
