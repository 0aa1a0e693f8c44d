"""What `hidden_copies` gives."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from ...core.typed import Ints
from ...draw import Code, Report, table
from .places import Place

MAX_ROWS = 15
_FIX = (
    "An operation copies an input whose layout or dtype it cannot use, unless you asked for the "
    "copy. To avoid one, make that input in the right form to begin with: usually contiguous."
)
_WEIGHTS = (
    "A convolution that is given channels-last also copies its weight to match, at every call. "
    "If that is the shape copied, use `model.to(memory_format=torch.channels_last)` once "
    "(`channels_last_3d` for five axes)."
)
_NO_TORCH = (
    "The call ran no torch operation, and only torch's copies can be seen. "
    "For NumPy, use `lv.trace`."
)


@dataclass(frozen=True)
class Operation:
    """A torch operation, and where the model called it."""

    operation: str
    shape: Ints
    _place: Place = field(repr=False)

    @property
    def module(self) -> str:
        """The innermost module's name in ``named_modules()``. The model itself is ``""``."""
        return self._place.module

    @property
    def line(self) -> str:
        """The user's line as ``"path:number"``, or ``""`` if only torch's own code ran."""
        return self._place.line


@dataclass(frozen=True)
class Copy(Operation):
    """Copies of one shape, made inside one call of a torch operation."""

    count: int
    bytes: int  #: In all `count` copies together.


@dataclass(frozen=True, repr=False)
class Copies(Report, Sequence[Copy]):
    """A sequence of `Copy`, largest first."""

    _copies: tuple[Copy, ...]
    channels_last_lost: tuple[Operation, ...]  #: In the order that they ran.
    _has_run_torch: bool = True

    def __getitem__(self, index: Any) -> Any:
        return self._copies[index]

    def __len__(self) -> int:
        return len(self._copies)

    def _parts(self) -> list[str | Code]:
        if not self._has_run_torch:
            return [_NO_TORCH]
        total = f"Torch copied {sum(copy.bytes for copy in self):,} bytes."
        if not self.channels_last_lost:
            return [total, *self._table()] if self else ["Torch made no hidden copies."]
        first, *later = map(_in_words, self.channels_last_lost)
        parts: list[str | Code] = [
            f"The input is channels-last, and stops being so at {first}",
            "Replace that operation, or follow it with `.to(memory_format=torch.channels_last)` "
            "(`channels_last_3d` for five axes), which costs a copy.",
            *(f"It is also lost at {where}" for where in later[:MAX_ROWS]),
        ]
        return [*parts, total, *self._table()] if self else [*parts, "Torch cloned no tensor."]

    def _table(self) -> list[str | Code]:
        """One row for each place, however often it ran. Empty columns are left out."""
        counts: Counter[tuple[str, Ints, Place]] = Counter()
        sizes = counts.copy()
        for copy in self:
            counts[copy.operation, copy.shape, copy._place] += copy.count
            sizes[copy.operation, copy.shape, copy._place] += copy.bytes
        rows = [["inside", "shape copied", "copies", "bytes", "module", "line"]]
        for (operation, shape, place), size in sizes.most_common(MAX_ROWS):
            numbers = [str(shape), str(counts[operation, shape, place]), f"{size:,}"]
            rows.append([operation, *numbers, place.module_in_words(), place.line_in_words()])
        columns = [column for column in zip(*rows) if any(column[1:])]
        parts: list[str | Code] = [_FIX, table([list(row) for row in zip(*columns)])]
        if any(copy.operation in ("conv2d", "conv3d") for copy in self):
            parts.insert(1, _WEIGHTS)
        if len(sizes) > MAX_ROWS:
            parts.append(f"These are the largest {MAX_ROWS} of {len(sizes)}. Loop over it for all.")
        return parts


def _in_words(loss: Operation) -> str:
    module, line = loss._place.module_in_words(), loss._place.line_in_words()
    inside = f" in {module}" if module else ""
    return f"`{loss.operation}`{inside}, which gives {loss.shape}" + (
        f": `{line}`" if line else "."
    )
