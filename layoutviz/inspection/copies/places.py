"""Follows a running model through its modules, and through the user's lines.

It uses Python's trace function. Hooks would change what is measured: torch's transformer layers
leave their fast path when they have one.
"""

import linecache
import os
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from textwrap import shorten
from types import FrameType
from typing import Any, NamedTuple

MARK = "layoutviz place "
MAX_MOVES = 20_000  # Each costs the profiler time. After so many, only modules are followed.
_LIBRARIES = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))


class Place(NamedTuple):
    module: str = ""  # as in named_modules(), where the model itself is ""
    kind: str = ""  # the module's class
    file: str = ""
    number: int = 0

    @property
    def line(self) -> str:
        return f"{self.file}:{self.number}" if self.file else ""

    def module_in_words(self) -> str:
        return f"{self.module} ({self.kind})" if self.module else self.kind

    def line_in_words(self) -> str:
        if not self.file:
            return ""
        file = "cell" if "ipykernel" in self.file else Path(self.file).name
        code = shorten(linecache.getline(self.file, self.number), 100, placeholder=" …")
        return f"{file}:{self.number}  {code}".strip()


class Follower:
    """Keeps `place` up to date, and marks each move in the profiler's record."""

    def __init__(self, torch: Any, function: Any) -> None:
        self._torch = torch
        self._never = tuple(f"{Path(file).parent}{os.sep}" for file in (torch.__file__, __file__))
        self._names: dict[int, str] = {}
        self.places = [Place()]
        if isinstance(model := getattr(function, "__self__", function), torch.nn.Module):
            self._name_of(model)

    @property
    def place(self) -> Place:
        return self.places[-1]

    @contextmanager
    def running(self) -> Iterator[None]:
        before = sys.gettrace()
        sys.settrace(self._enter)
        try:
            yield
        finally:
            sys.settrace(before)

    def _name_of(self, module: Any) -> str:
        if id(module) not in self._names:
            self._names = {id(part): name for name, part in module.named_modules()} | self._names
        return self._names[id(module)]

    def _enter(self, frame: FrameType, _event: str, _argument: Any) -> Callable[..., Any] | None:
        """An installed package's lines count as the user's only in a module's `forward`."""
        file, outer = frame.f_code.co_filename, self.place
        module = frame.f_locals.get("self") if frame.f_code.co_name == "forward" else None
        is_module = isinstance(module, self._torch.nn.Module)
        is_library = file.startswith((*_LIBRARIES, "<frozen"))
        is_users = not file.startswith(self._never) and (is_module or not is_library)
        inner = outer
        if is_module:
            inner = outer._replace(module=self._name_of(module), kind=type(module).__name__)

        def follow(frame: FrameType, event: str, _: Any) -> Callable[..., Any]:
            if event == "return":
                self._move(outer)
            else:
                self._move(inner._replace(file=file, number=frame.f_lineno) if is_users else inner)
            return follow

        return follow if is_module or is_users else None

    def _move(self, place: Place) -> None:
        if len(self.places) > MAX_MOVES:
            place = Place(place.module, place.kind)
        if place != self.place:
            with self._torch.profiler.record_function(f"{MARK}{len(self.places)}"):
                self.places.append(place)
