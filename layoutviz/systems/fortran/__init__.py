"""Fortran's arrays: column-major, and indexed from 1 or from a declared lower bound."""

import shutil
import subprocess
import tempfile
from math import prod
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...core.arrays import to_numpy
from ...core.errors import LayoutError
from ...core.layout import Layout
from ...core.reading import IntsLike, read_permutation, read_shape
from ...core.strides import inverse, take
from ...draw import Buffer, Picture, Reading, with_origins
from .text import Sizes, read_section

__all__ = ["reshape", "run", "section", "show_section"]


def section(declaration: str, section: str | None = None, sizes: Sizes = None) -> Layout:
    """The layout of a declared array, or of a section of it.

    `sizes` gives values to names such as ``pcols``, as a mapping or as ``"pcols=4, pver=3"``.

    >>> section("real :: a(pcols,3)", "a(2:3,:)", {"pcols": 4})
    Layout(shape=(2, 3), strides=(1, 4), offset=1)
    """
    return read_section(declaration, section, sizes).layout


def show_section(declaration: str, section: str | None = None, sizes: Sizes = None) -> Picture:
    """Draw a declared array with its own bounds, beside a section of it."""
    part = read_section(declaration, section, sizes)
    title = f"{part.array.name}({part.array.bounds})"
    readings = [Reading(part.whole, title, lower_bounds=part.lower_bounds)]
    if part.text != part.array.name:
        layout = part.layout
        title = part.text + (
            " is contiguous" if layout.is_contiguous("F") else " is not contiguous"
        )
        readings.append(Reading(layout, title, lower_bounds=(1,) * layout.ndim))
    return Picture(with_origins([Buffer(readings)]))


def reshape(source: Any, shape: IntsLike, order: IntsLike | None = None) -> np.ndarray:
    """Fortran's ``reshape``: a new column-major array.

    It reads `source` with the first index fastest, and fills the result with subscript
    ``order(1)`` fastest. `order` counts from 1.

    >>> reshape([1, 2, 3, 4, 5, 6], (2, 3), order=(2, 1))
    array([[1, 2, 3],
           [4, 5, 6]])
    """
    shape = read_shape(shape)
    axes = tuple(range(len(shape)))
    if order is not None:
        axes = read_permutation(order, len(shape), "order", 1, "Fortran")
    values = to_numpy(source).ravel(order="F")
    if len(values) < prod(shape):
        raise LayoutError(
            f"shape={shape} needs {prod(shape)} values, and the source has {len(values)}. "
            "Give a smaller shape or a longer source."
        )
    filled = values[: prod(shape)].reshape(take(shape, axes), order="F")
    return filled.transpose(inverse(axes)).copy(order="F")


def run(source: str, *, cwd: str | PathLike[str] | None = None, timeout: float = 30) -> str:
    """Compile free-form Fortran with gfortran, run it, and return what it printed.

    The program runs with your permissions and with bounds checks on, in `cwd` or else in a
    temporary folder. It is stopped after `timeout` seconds.
    """
    if not isinstance(source, str):
        raise LayoutError("source must be the program's text. For a file, pass path.read_text().")
    compiler = shutil.which("gfortran")
    if compiler is None:
        raise LayoutError(
            "gfortran is not on the PATH. Get it with 'apt install gfortran' (Debian, Ubuntu), "
            "'brew install gcc' (macOS) or 'conda install -c conda-forge gfortran' (any system)."
        )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "main.f90").write_text(source, encoding="utf-8")
        flags = ["-fcheck=bounds", "-fno-backtrace", "-ffree-line-length-none"]
        _call("gfortran", [compiler, *flags, "main.f90", "-o", "main.exe"], folder, 120)
        return _call("The program", [str(Path(folder, "main.exe"))], cwd or folder, timeout)


def _call(who: str, command: list[str], cwd: str | PathLike[str], timeout: float) -> str:
    try:
        done = subprocess.run(
            command, cwd=cwd, timeout=timeout, input="", capture_output=True, errors="replace"
        )
    except subprocess.TimeoutExpired:
        raise LayoutError(
            f"{who} was stopped after {timeout} seconds. Look for an endless loop, "
            "or raise timeout."
        ) from None
    if done.returncode:
        raise LayoutError(
            f"{who} failed with status {done.returncode}:\n{done.stdout}{done.stderr}"
        )
    return done.stdout
