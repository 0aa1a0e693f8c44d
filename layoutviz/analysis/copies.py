"""`hidden_copies`: the copies that torch makes inside a call, as its profiler sees them."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..core.arrays import import_torch
from ..core.errors import LayoutError, quoted
from ..core.reading import Ints
from ..draw import Code, Report, table

# Not copy_, which also puts a bias in place.
_COPYING = ("aten::clone", "aten::_to_copy")


@dataclass(frozen=True)
class Copy:
    """Copies of one shape, made inside one call of a torch operation."""

    operation: str
    shape: Ints
    count: int
    bytes: int  #: In all `count` copies together.


@dataclass(frozen=True, repr=False)
class Copies(Report, Sequence[Copy]):
    """A sequence of `Copy`, in the order that they were made."""

    _copies: tuple[Copy, ...]

    def __getitem__(self, index: Any) -> Any:
        return self._copies[index]

    def __len__(self) -> int:
        return len(self._copies)

    def _parts(self) -> list[str | Code]:
        if not self:
            return ["Torch made no hidden copies."]
        rows = [[c.operation, str(c.shape), str(c.count), f"{c.bytes:,}"] for c in self]
        return [
            f"Torch copied {sum(copy.bytes for copy in self):,} bytes.",
            table([["inside", "shape copied", "copies", "bytes"], *rows]),
        ]


def hidden_copies(function: Callable[..., Any], *args: Any) -> Copies:
    """Call ``function(*args)`` once, and list the tensors that torch cloned or converted inside.

    Copies that a back end such as oneDNN or BLAS makes for itself are not visible.
    """
    torch = import_torch("hidden_copies")
    if not callable(function):
        raise LayoutError(f"{quoted(function)} cannot be called. Use hidden_copies(model, x).")
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # The profiler would log each start and stop.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="torch.profiler")
        with torch.profiler.profile(
            activities=[torch.profiler.ProfilerActivity.CPU],
            record_shapes=True,
            profile_memory=True,
        ) as profile:
            function(*args)
    counts: Counter[tuple[int, str, Ints]] = Counter()
    sizes = counts.copy()
    for event in profile.events():
        if event.name in _COPYING and event.input_shapes[0]:  # A scalar's conversion is no news.
            operation, caller = event, event.cpu_parent
            while caller is not None:
                operation = caller if caller.name.startswith("aten::") else operation
                caller = caller.cpu_parent
            key = operation.id, operation.name.removeprefix("aten::"), tuple(event.input_shapes[0])
            counts[key] += 1
            sizes[key] += event.cpu_memory_usage + event.device_memory_usage
    return Copies(tuple(Copy(*key[1:], count, sizes[key]) for key, count in counts.items()))
