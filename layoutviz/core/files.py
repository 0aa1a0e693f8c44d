"""The bytes of a file or a buffer, which are read only when used and are never written to."""

import os
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .errors import LayoutError, quoted


class Bytes(NamedTuple):
    name: str  # what a message calls them, at the start of a sentence
    data: np.ndarray  # flat, of uint8
    path: str | None = None  # with `~` expanded


def open_bytes(source: Any) -> Bytes | None:
    """Map the file at a path, or wrap a buffer. For any other kind of source, this is None."""
    if isinstance(source, str | os.PathLike):
        return _map_file(os.fsdecode(source))
    if isinstance(source, bytes | bytearray | memoryview) and memoryview(source).c_contiguous:
        return Bytes("The buffer", np.frombuffer(source, np.uint8))
    return None


def _map_file(typed: str) -> Bytes:
    name, path = quoted(typed), os.path.expanduser(typed)
    if os.path.isdir(path):
        raise LayoutError(f"{name} is a folder. Pass one file from it.")
    if not os.path.isfile(path):
        raise LayoutError(
            f"There is no file {name}. Check the path, which starts from {Path.cwd()}."
        )
    try:
        data = np.memmap(path, mode="r") if os.path.getsize(path) else np.empty(0, np.uint8)
    except OSError as error:
        raise LayoutError(f"Cannot read {name}: {error.strerror}. Try a copy of it.") from None
    return Bytes(name, np.asarray(data), path)
