"""Made-up sizes for an example: small, and all different, so that they hide no mistake."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import prod

from ...core.errors import LayoutError
from ...core.strides import take
from ...core.typed import Ints
from .designator import Designator
from .measure import Measured, Ruler, Sizes, read_sizes

# How far made-up subscripts keep from the ends of their axis. a(i-1:i+1) needs 1, and the larger
# margins make room for a section such as a(100:n).
MARGINS = (0, 1, 2, 10, 100, 10_000)


def illustrate(part: Designator, sizes: Sizes, merged: Sequence[Ints] = ()) -> Measured:
    """The layouts, with a made-up value for each size that neither `sizes` nor the text gives.

    It starts from the first values that fit. While extents are equal, it then moves one made-up
    value at a time to the nearest that helps most. Here `nfeat` and `ncol` both start at 3.
    `merged` lists groups of the section's axes that will become one, whose extents count too.

    >>> from layoutviz.systems.fortran.designator import read_designator
    >>> illustrate(read_designator("real :: x(nfeat,pcols)", "x(:,:ncol)"), None).made_up
    {'nfeat': 2, 'pcols': 4, 'ncol': 3}
    """
    given = read_sizes(sizes)
    best, margin = _first_fit(part, given)
    preferred: dict[str, int] = {}
    improved = True
    while improved:
        improved = False
        for name, value in _changes(best):
            if not any(_flaws(part, best, merged)):
                return best
            with suppress(LayoutError):  # The new value may put a subscript out of bounds.
                tried = Ruler(part, given, margin, preferred | {name: value}).measure()
                if tried.layout.size and _flaws(part, tried, merged) < _flaws(part, best, merged):
                    best, preferred[name], improved = tried, value, True
    return best


def _first_fit(part: Designator, given: dict[str, int]) -> tuple[Measured, int]:
    """The example with the smallest margin that leaves the section in bounds and not empty."""
    problems, empty = [], []
    for margin in MARGINS:
        ruler = Ruler(part, given, margin)
        try:
            measured = ruler.measure()
        except LayoutError as error:
            if not ruler.made_up:
                raise
            problems.append(f"{error} (The sizes {ruler.made_up} were made up: give yours.)")
        else:
            if measured.layout.size or not measured.made_up:
                return measured, margin
            empty.append((measured, margin))
    if problems:
        raise LayoutError(problems[0])
    return empty[0]


def _changes(example: Measured) -> Iterator[tuple[str, int]]:
    """Other values for each made-up name, the nearest first.

    Each axis has two extents, the array's and the section's, so a free one is within this reach.
    """
    reach = 2 * example.whole.ndim + 2
    for distance in range(1, reach + 1):
        for name, value in example.made_up.items():
            yield name, value - distance
            yield name, value + distance


def _flaws(part: Designator, example: Measured, merged: Sequence[Ints]) -> Ints:
    """How many numbers could hide a mistake, the worst kind first.

    They are counted among the section's extents, merged or not, among those and the array's, and
    among the made-up values. Of the last, any may be 1, as lower bounds and indices are.
    """
    section = example.layout.shape
    narrowed = [n for axis, n in zip(part.kept_axes, section) if any(part.subscripts[axis])]
    made_up = tuple(value for value in example.made_up.values() if value != 1)
    products = [prod(take(section, group)) for group in merged]
    return _alike((*section, *products)), _alike((*example.whole.shape, *narrowed)), _alike(made_up)


def _alike(extents: Ints) -> int:
    """How many of the extents repeat another, or are too short to show an order."""
    return len(extents) - len({extent for extent in extents if extent > 1})
