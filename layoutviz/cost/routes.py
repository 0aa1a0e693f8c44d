"""The three routes from Fortran's memory, through a torch model, and back."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from math import prod
from typing import Any

from ..core.arrays import library_of
from ..core.errors import LayoutError
from ..core.layout import Layout
from ..core.typed import Ints

ROUTES = ("strided", "transpose", "zero-copy")
MAX_BYTES = 2**27  # of the input, and of the output. The routes keep four or five copies of each.


@contextmanager
def inference(torch: Any, model: Any, threads: int) -> Iterator[None]:
    """Leave the model's mode and torch's threads as they were found."""
    modules = list(model.modules()) if hasattr(model, "modules") else []
    modes, threads_before = [module.training for module in modules], torch.get_num_threads()
    try:
        torch.set_num_threads(int(threads))
        for module in modules:
            module.training = False
        with torch.no_grad():
            yield
    finally:
        torch.set_num_threads(threads_before)
        for module, mode in zip(modules, modes):
            module.training = mode


def checked_routes(torch: Any, model: Any, shape: Ints) -> dict[str, Callable[[], Any]]:
    """A call for each route, on a random input. Refuses if their results differ."""

    def forward(x: Any) -> Any:
        y = model(x)
        y = next(iter(y.values())) if isinstance(y, Mapping) else y
        y = y[0] if isinstance(y, tuple | list) else y
        if library_of(y) != "torch":
            raise LayoutError(f"The model returned a {type(y).__name__}. It must return a tensor.")
        return y

    def column_major(like: Any) -> Any:
        strides = Layout.column_major(like.shape).strides
        return torch.empty_strided(like.shape, strides, dtype=like.dtype).copy_(like)

    def attempt(what: str, run: Callable[[], Any]) -> Any:
        try:
            return run()
        except (RuntimeError, TypeError, AssertionError, IndexError) as error:
            raise LayoutError(f"The model fails on {what}: {error}") from error

    weights = model.parameters() if hasattr(model, "parameters") else []
    dtype = next((w.dtype for w in weights if w.is_floating_point()), torch.float32)
    _require_room("input", shape, dtype)
    x = torch.randn(shape, dtype=dtype, generator=torch.Generator().manual_seed(0))
    y = attempt(f"a CPU input of shape {shape}", lambda: forward(x.clone()))
    _require_room("output", tuple(y.shape), y.dtype)
    y = y.clone(memory_format=torch.contiguous_format)
    # Each route has its own memory, so that a model that works in place disturbs no other.
    x_strided, x_fortran, x_scratch, x_rows = column_major(x), column_major(x), x.clone(), x
    y_strided, y_fortran, y_scratch, y_rows = column_major(y), column_major(y), y.clone(), y.clone()
    routes: dict[str, Callable[[], Any]] = {
        "strided": lambda: y_strided.copy_(forward(x_strided)),
        "transpose": lambda: y_fortran.copy_(y_scratch.copy_(forward(x_scratch.copy_(x_fortran)))),
        "zero-copy": lambda: y_rows.copy_(forward(x_rows)),
    }
    tolerance = torch.finfo(dtype).eps ** 0.5
    floor = tolerance * float((y * 1.0).nan_to_num(0, 0, 0).abs().max()) if y.numel() else 0
    for route, run in routes.items():
        got = attempt(f"the {route} route (if it calls view, use reshape)", run)
        if not torch.allclose(got, y, rtol=tolerance, atol=floor, equal_nan=True):
            raise LayoutError(
                f"The {route} route gives other numbers than a plain call, so timing would not "
                "be fair. Remove any randomness or state, and any use of raw strides."
            )
    return routes


def _require_room(what: str, shape: Ints, dtype: Any) -> None:
    if (size := prod(shape) * dtype.itemsize) > MAX_BYTES:
        raise LayoutError(
            f"The {what}, of shape {shape} and {dtype}, takes {size:,} bytes. The limit is "
            f"{MAX_BYTES >> 20} MiB, since timing keeps several copies. Use a smaller batch."
        )
