"""`hidden_copies`: the copies that torch makes inside a call, as its profiler sees them."""

import os
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from ...core.arrays import import_torch
from ...core.errors import LayoutError, quoted
from ...core.typed import Ints
from .channels import watch
from .places import MARK, Follower, Place
from .report import Copies, Copy, Operation

# Not copy_, which also puts a bias in place.
_COPYING = ("aten::clone", "aten::_to_copy")


def hidden_copies(function: Callable[..., Any], *args: Any, **kwargs: Any) -> Copies:
    """Call ``function(*args, **kwargs)`` once, and list the tensors that torch cloned or converted.

    Each entry has ``operation``, ``shape``, ``count``, ``bytes``, ``module`` and ``line``, and the
    largest comes first. If an input is channels-last, ``channels_last_lost`` lists the operations
    that end that. Copies that a back end such as oneDNN or BLAS makes for itself are not visible.

    >>> import torch
    >>> model = torch.nn.Sequential(torch.nn.ReLU(), torch.nn.Flatten())
    >>> [copy] = lv.hidden_copies(model, torch.zeros(2, 3, 4).mT)
    >>> copy.module, copy.operation, copy.bytes
    ('1', 'flatten', 96)
    """
    torch = import_torch("hidden_copies")
    if not callable(function):
        raise LayoutError(f"{quoted(function)} cannot be called. Use hidden_copies(model, x).")
    follower = Follower(torch, function)
    losses: list[Operation] = []
    watcher = watch(torch, [args, kwargs], follower, losses)
    with _same_statistics(torch, function), _profile(torch) as profile, watcher, follower.running():
        function(*args, **kwargs)
    copies = sorted(_copies(profile.events(), follower.places), key=lambda copy: -copy.bytes)
    has_run_torch = any(event.name.startswith("aten::") for event in profile.events())
    return Copies(tuple(copies), tuple(dict.fromkeys(losses)), has_run_torch)


@contextmanager
def _profile(torch: Any) -> Iterator[Any]:
    os.environ.setdefault("KINETO_LOG_LEVEL", "6")  # The profiler would log each start and stop.
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="torch.profiler")
        cpu = [torch.profiler.ProfilerActivity.CPU]
        with torch.profiler.profile(activities=cpu, record_shapes=True, profile_memory=True) as run:
            yield run


@contextmanager
def _same_statistics(torch: Any, model: Any) -> Iterator[None]:
    """In training mode, a batch norm would learn from the trial input."""
    modules = model.modules() if isinstance(model, torch.nn.Module) else ()
    norms = [m for m in modules if m.training and getattr(m, "track_running_stats", False)]
    buffers = [b for norm in norms for b in norm.buffers() if not torch.nn.parameter.is_lazy(b)]
    saved = [buffer.clone() for buffer in buffers]
    try:
        yield
    finally:
        for buffer, values in zip(buffers, saved):
            buffer.data.copy_(values)


def _copies(events: Any, places: list[Place]) -> list[Copy]:
    """Each copy belongs to the outermost operation around it, and to the last place marked."""
    counts: Counter[tuple[int, str, Ints, Place]] = Counter()
    sizes, place = counts.copy(), places[0]
    for event in sorted(events, key=lambda event: event.time_range.start):
        if event.name.startswith(MARK):
            place = places[int(event.name.removeprefix(MARK))]
        elif event.name in _COPYING and event.input_shapes[0]:  # A scalar's conversion is no news.
            operation, caller = event, event.cpu_parent
            while caller is not None:
                operation = caller if caller.name.startswith("aten::") else operation
                caller = caller.cpu_parent
            name, shape = operation.name.removeprefix("aten::"), tuple(event.input_shapes[0])
            key = operation.id, name, shape, place
            counts[key] += 1
            sizes[key] += event.cpu_memory_usage + event.device_memory_usage
    return [Copy(*key[1:], count, sizes[key]) for key, count in counts.items()]
