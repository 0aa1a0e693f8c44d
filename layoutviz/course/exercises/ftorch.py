"""The exercises of lesson 04. They are about `layout` in FTorch 1.x, whose axes count from 1."""

from math import prod

from ...core.relation import relate
from ...core.strides import inverse, packed, take
from ...core.typed import Ints
from ...draw import Picture, show
from ...systems.ftorch import from_array
from ..checker import Exercise, ask
from ..dice import Dice
from ..forms import BYTES, numbers, strides


def listed(items: tuple[object, ...]) -> str:
    """The items as text, joined by commas with no spaces, as Fortran programmers write them.

    >>> listed(("nlev", 3))
    'nlev,3'
    """
    return ",".join(map(str, items))


def array_and_tensor(shape: Ints, layout: Ints, permute_shape: bool) -> Picture:
    """Draw a Fortran array of this shape beside the tensor that FTorch 1.x makes of it."""
    both = from_array(shape), from_array(shape, layout, permute_shape)
    return show(*both, titles=["in Fortran", "in Torch"], fortran=[True, False])


def ftorch_default(dice: Dice) -> Exercise:
    shape = m, n = dice.number(8, 3, 20), dice.number(50, 21, 99)
    return ask(
        f"`x({m},{n})` is handed over with the default layout. What are the tensor's strides?",
        strides(shape, fortran=True),
        (1, m),
        hint="The default layout is `[1,2]`: axis 1 is fastest.",
        why="These are Fortran's own strides, so Torch sees the same array.",
        mistakes=[
            ((n, 1), "Those are row-major, as from `layout=[2,1]`. The default is column-major."),
            ((m, 1), f"Those belong to the transpose. The shape is still {shape}."),
            ((1, n), f"A step along axis 2 skips one column, and a column holds {m} elements."),
            ((1, 2), "That is the `layout` list. Give the strides that it produces."),
            ((4, 4 * m), BYTES),
        ],
    )


def ftorch_rank_three(dice: Dice) -> Exercise:
    shape = dice.extents(2, 3, 4)
    order = dice.pick((2, 0, 1), [(2, 0, 1), (1, 2, 0)])
    a, b, c = (axis + 1 for axis in order)
    steps, default = packed(shape, order), packed(shape, range(3))
    return ask(
        f"`a({listed(shape)})` is handed over with `layout=[{a},{b},{c}]`. "
        "What are the strides, listed by axis?",
        strides(shape, fortran=True),
        steps,
        hint=f"Counting from 1, as `layout` does, axis {a} gets stride 1. "
        "Each later axis in the list skips all the earlier ones.",
        why=f"Counting from 1, axis {a} gets 1, axis {b} gets {steps[b - 1]}, and axis {c} gets "
        f"{steps[b - 1]}×{shape[b - 1]} = {steps[c - 1]}.",
        mistakes=[
            (
                take(steps, order),
                "The numbers are right, but listed from the fastest. Start with axis 1.",
            ),
            (
                packed(shape, inverse(order)),
                "That is the inverse permutation. `layout(1)` names the fastest axis; it is not "
                "the place of axis 1.",
            ),
            (
                take(default, order),
                "That permutes Fortran's strides, as a transpose would. `layout` builds new ones.",
            ),
            (default, f"Those are the default strides. Here axis {a} is listed first."),
            (packed(shape, (2, 1, 0)), f"That is `[3,2,1]`, and here the list is `[{a},{b},{c}]`."),
            (
                packed(shape, order[::-1]),
                "That reads the list from the slowest axis. It starts with the fastest.",
            ),
        ],
    )


def ftorch_test_shape(dice: Dice) -> Exercise:
    n = 2 * dice.number(2, 2, 12)
    size = dice.pick(0, [n * n])  # The lesson's own question takes any size.

    def what_a_test_sees(shape: Ints) -> str:
        kind, _ = relate(from_array(shape), from_array(shape, [2, 1]))
        if size and prod(shape) != size:
            return "another size"
        return kind if min(shape) > 1 else "too thin"

    return ask(
        f"A colleague uses `layout=[2,1]` to transpose a matrix, and their test on an array of "
        f"{n}×{n} passes. Give a shape{f' of {size} elements' if size else ''} on which the values "
        "arrive scrambled.",
        numbers(2, "a shape with two sizes, as in `(8, 8)`")._replace(
            key=what_a_test_sees,
            remark=lambda shape, _: f"That has {prod(shape)} elements, and {size} are wanted.",
            draw=lambda shape, _: array_and_tensor(shape, (2, 1), False),
        ),
        (2, size // 2 or 3),
        hint="`layout=[2,1]` keeps the shape. Which shapes does a transpose keep?",
        why="Any two different sizes above 1 expose the bug. So use such sizes in every test.",
        mistakes=[
            ((n, n), "Every square array hides the bug, however large: it really is transposed."),
            (
                (1, n * n),
                "With at most one row or column, both layouts read the values in the same way.",
            ),
        ],
    )


ALL = [ftorch_default, ftorch_rank_three, ftorch_test_shape]
