"""The exercises of lessons 04 and 05."""

from ..core.layout import Layout
from ..core.reading import Ints
from ..core.relation import relate
from ..draw import Picture, show
from ..systems.ftorch import from_array
from .checker import Exercise
from .forms import LAYOUT, beside, numbers, strides
from .strides import BYTES


def _what_a_test_sees(shape: Ints) -> str:
    kind, _ = relate(from_array(shape), from_array(shape, [2, 1]))
    return kind if min(shape) > 1 else "too thin"


def _array_and_tensor(shape: Ints, layout: Ints, permute_shape: bool) -> Picture:
    both = from_array(shape), from_array(shape, layout, permute_shape)
    return show(*both, titles=["in Fortran", "in Torch"], fortran=[True, False])


def _safe_or_itself(layout: Ints) -> Ints | str:
    if layout in ((1, 2, 3), (3, 2, 1), (1, 0, 2), (0, 2, 1)):
        return "from 0" if 0 in layout else layout
    kind, _ = relate(from_array((2, 3, 4)), from_array((2, 3, 4), layout, True))
    return kind


EXERCISES = [
    Exercise(
        "ftorch-default",
        strides((8, 50)),
        (1, 8),
        hint="The default layout is `[1,2]`: axis 1 is fastest.",
        why="These are Fortran's own strides, so Torch sees the same array.",
        mistakes=[
            (
                (50, 1),
                "Those are row-major, which `layout=[2,1]` gives. The default is column-major.",
            ),
            (
                (8, 1),
                "Those belong to the transpose, of shape (50, 8). The shape is still (8, 50).",
            ),
            ((1, 50), "A step along axis 2 skips one column, and a column holds 8 elements."),
            ((1, 2), "That is the `layout` list. Give the strides that it produces."),
            ((4, 32), BYTES),
        ],
    ),
    Exercise(
        "ftorch-rank-three",
        strides((2, 3, 4)),
        (4, 8, 1),
        hint="Axis 3 gets stride 1. Each later axis in the list skips all the earlier ones.",
        why="Axis 3 gets 1, axis 1 gets 4, and axis 2 gets 4×2 = 8.",
        mistakes=[
            ((1, 4, 8), "The numbers are right, but in the order of `layout`. List them by axis."),
            (
                (12, 1, 3),
                "That is the inverse permutation. `layout(1)` names the fastest axis; it is not "
                "the place of axis 1.",
            ),
            (
                (6, 1, 2),
                "That permutes Fortran's strides, as a transpose would. `layout` builds new ones.",
            ),
            ((1, 2, 6), "Those are the default strides. Here axis 3 is listed first."),
            ((12, 4, 1), "That is `[3,2,1]`. Here axis 1 comes second, and axis 2 last."),
            ((3, 1, 6), "That reads the list from the slowest axis. It starts with the fastest."),
        ],
    ),
    Exercise(
        "ftorch-test-shape",
        numbers(2, "a shape with two extents, as in `(8, 8)`")._replace(
            key=_what_a_test_sees, draw=lambda shape, _: _array_and_tensor(shape, (2, 1), False)
        ),
        (2, 3),
        hint="Use the square-array explorer, and watch its verdict.",
        why="Any two different extents above 1 expose it. Make every extent in a test different.",
        mistakes=[
            ((4, 4), "Every square array hides the bug, however large: it really is transposed."),
            (
                (1, 5),
                "With a single row or column, both orders read the values in the same sequence.",
            ),
        ],
    ),
    Exercise(
        "permute-arrival",
        LAYOUT,
        Layout((40, 12), (12, 1)),
        spelt="lv.Layout((40, 12), (12, 1))",
        hint="First reverse the shape. Then pack it with the second axis fastest.",
        why="Each Fortran column of 12 becomes one contiguous row.",
        mistakes=[
            (
                Layout((12, 40), (40, 1)),
                "That is `layout=[2,1]` alone. `permute_shape` reverses the shape first.",
            ),
            (
                Layout((12, 40), (1, 12)),
                "That is the default layout: the same array, not its transpose.",
            ),
            (
                Layout((40, 12), (1, 40)),
                "The shape is right, but `[2,1]` makes the second axis fastest.",
            ),
            (
                Layout((40, 12), (40, 1)),
                "The shape is right. Pack the new shape: its rows hold 12.",
            ),
            (Layout((40, 12), (48, 4)), BYTES),
        ],
    ),
    Exercise(
        "permute-safe",
        numbers(3, "a layout counted from 1, as in `[1, 2, 3]`")._replace(
            key=_safe_or_itself,
            draw=lambda layout, _: (
                None if 0 in layout else _array_and_tensor((2, 3, 4), layout, True)
            ),
        ),
        [2, 1, 3],
        hint="A layout is safe if applying it twice puts every axis back.",
        why="`[2,1,3]` and `[1,3,2]` each swap two axes, and a swap is its own inverse.",
        mistakes=[
            (
                [2, 3, 1],
                "That rotates the axes. A rotation is not its own inverse, so it scrambles.",
            ),
            ([3, 2, 1], "The full reversal is safe, but the question asks for another."),
            ([1, 2, 3], "The default is safe, but the question asks for another."),
            ([1, 0, 2], "That counts from 0. FTorch counts axes from 1."),
        ],
    ),
    Exercise(
        "permute-dims",
        numbers(3, "three axes counted from 1, as in `[1, 2, 3]`")._replace(
            draw=lambda dims, right: (
                None
                if 0 in dims
                else beside(*(from_array((4, 2, 3), permute_dims=axes) for axes in (dims, right)))
            )
        ),
        [3, 1, 2],
        hint="For each axis that you want, in turn, write its place in the declaration.",
        why="`ncol` is axis 3, `nlev` is axis 1 and `nfeat` is axis 2.",
        mistakes=[
            (
                [2, 3, 1],
                "That is the inverse: it says where each axis goes. Say where each comes from.",
            ),
            (
                [2, 0, 1],
                "That is right for `torch.permute`, which counts from 0. FTorch counts from 1.",
            ),
            ([3, 2, 1], "The full reversal gives `(ncol, nfeat, nlev)`."),
        ],
    ),
    Exercise(
        "permute-declare",
        numbers(3, "the declared extents, as in `(2, 2, 2)`"),
        (3, 4, 5),
        hint="In a contiguous tensor the last axis is fastest. In Fortran the first is.",
        why="Declare `x(features, time, batch)`, and the full reversal costs nothing.",
        mistakes=[
            (
                (5, 4, 3),
                "That is what the code has now. It gives the right shape, but column-major.",
            ),
            (
                (3, 5, 4),
                "The features are fastest, good. But time must come next, and the batch last.",
            ),
            ((4, 3, 5), "The batch is slowest, good. But the features must be fastest, so first."),
        ],
    ),
]
