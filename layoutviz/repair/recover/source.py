"""What the user gave: a path, bytes or an array, seen as bytes that are never written to."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...core.arrays import dtype_of, is_array, library_of, require_array, to_numpy, unlabelled
from ...core.errors import LayoutError, quoted
from ...core.typed import Ints
from .evidence import roughness
from .strides import find_extents


class Source(NamedTuple):
    name: str  # for messages
    data: np.ndarray  # its bytes
    given: np.ndarray | None = None  # the array, if it was one
    axes: Ints = ()  # the axes of that array in the order of `data`, slowest first
    spelling: str = ""  # the code for that array, or the function that reads the bytes


def open_source(source: Any) -> Source:
    source = unlabelled(source)
    if isinstance(source, str | os.PathLike):
        opened = _from_path(Path(source))
    elif isinstance(source, bytes | bytearray | memoryview) and memoryview(source).c_contiguous:
        opened = Source("The buffer", np.frombuffer(source, np.uint8), spelling="np.frombuffer")
    elif is_array(source):
        opened = _from_array(source)
    else:
        raise LayoutError(
            f"recover needs a path, bytes, an array or a tensor, not the {type(source).__name__} "
            "given. For an open file pass file.read(); for the rest, np.array(...)."
        )
    if not opened.data.size:
        raise LayoutError(f"{opened.name} is empty: it has 0 bytes. Check what wrote it.")
    return opened


def _from_path(path: Path) -> Source:
    name = quoted(str(path))
    if os.path.isdir(path):
        raise LayoutError(f"{name} is a folder. Pass one file from it.")
    if not os.path.isfile(path):
        raise LayoutError(
            f"There is no file {name}. Check the path, which starts from {Path.cwd()}."
        )
    try:
        data = np.memmap(path, mode="r") if path.stat().st_size else np.empty(0, np.uint8)
    except OSError as error:
        raise LayoutError(f"Cannot read {name}: {error.strerror}. Try a copy of it.") from None
    return Source(name, np.asarray(data), spelling="np.fromfile")


def _from_array(array: Any) -> Source:
    require_array(array, "recover")
    given = to_numpy(array)
    if given.dtype.kind not in "biufc":
        raise LayoutError(f"The array holds {given.dtype}, not numbers. Pass its .tobytes().")
    spelling = "np.asarray(source)"
    if library_of(array) == "torch":
        widened = "" if dtype_of(array) == given.dtype.name else ".float()"
        spelling = f"source{widened}.numpy(force=True)"
    axes = _filling_order(given)
    return Source("The array", given.transpose(axes).ravel().view(np.uint8), given, axes, spelling)


def _filling_order(array: np.ndarray) -> Ints:
    """The order in which the array was filled: that of its memory, unless it was copied since."""
    rows = tuple(range(array.ndim))
    memory = tuple(sorted(rows, key=lambda axis: -abs(array.strides[axis])))
    if array.flags.c_contiguous:
        memory = rows

    if array.ndim < 2 or array.size < 200:
        return memory

    def rough(axes: Ints) -> float:
        return min(roughness(array.transpose(axes), stride) for stride in (1, 2, 3, 4))

    other = min(rows, rows[::-1], key=rough)
    if rough(other) >= 0.9 * rough(memory):
        return memory
    # Good data may just be smoother one way, but then its rows end where the array says they do.
    turned = array.transpose(other)
    is_good = find_extents(turned.reshape(1, -1)).extents[-1] == turned.shape[-1]
    return memory if is_good else other
