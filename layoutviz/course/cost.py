"""The exercises of lesson 09."""

from ..core.errors import LayoutError
from ..core.layout import Layout
from ..cost import Cache, simulate
from .checker import Exercise, Form
from .forms import NUMBER, numbers

FEW_ENOUGH = 600


def _read_leading_extent(answer: object) -> int:
    extent = NUMBER.read(answer)
    if not 64 <= extent <= 96:
        raise LayoutError(
            f"{extent} is outside 64 to 96. The array needs 64 rows, and a few spare."
        )
    return extent


def _misses(leading_extent: int) -> int:
    return simulate(Layout((64, 64), (1, leading_extent)), (0, 1), 4, Cache(8192, 64, 2)).misses


EXERCISES = [
    Exercise(
        "cost-lines",
        NUMBER,
        256,
        hint="How many 4-byte elements fit in a line? Each line misses once.",
        why="A line holds 64 / 4 = 16 elements, and 4096 / 16 = 256.",
        mistakes=[
            (4096, "Only the first access to a line misses. Its neighbours arrive with it."),
            (64, "That takes a line as 64 elements. It is 64 bytes."),
            (512, "That is for 8-byte elements. A float32 takes 4."),
            (3840, "Those are the hits. The misses are the rest."),
        ],
    ),
    Exercise(
        "cost-order",
        numbers(3, "three axes counted from 0, as in `(0, 1, 2)`"),
        (1, 0, 2),
        hint="The innermost loop, which comes last, should have the smallest stride.",
        why="Sorted from the largest stride to the smallest, the loops walk straight through "
        "memory.",
        mistakes=[
            (
                (0, 1, 2),
                "The innermost loop is right. But of the other two, the larger stride belongs "
                "outside.",
            ),
            ((2, 0, 1), "That lists the loops from the innermost. Start with the outermost."),
            ((2, 1, 0), "That suits a Fortran array. Go by these strides, whatever the language."),
            ((2, 1, 3), "That counts from 1. `loop_order` counts axes from 0."),
        ],
    ),
    Exercise(
        "cost-padding",
        Form(
            "a whole number from 64 to 96",
            _read_leading_extent,
            key=lambda extent: "few" if _misses(extent) <= FEW_ENOUGH else extent,
            remark=lambda extent, _: (
                f"That still has {_misses(extent):,} misses: not every padding helps."
            ),
        ),
        80,
        hint="A stride of an odd number of lines visits every set. A line holds 16 elements.",
        why="Any padding that spreads a row over many sets will do. 80 is five lines: the best.",
        mistakes=[
            (
                64,
                "That is the bug. Columns start 4 lines apart, so a row crowds into a quarter of "
                "the sets.",
            ),
        ],
    ),
]
