"""Name the mistake that a repair undoes."""

from itertools import islice, permutations

from ...core.layout import Layout
from ...core.reading import Ints
from ...core.strides import inverse, runs, take
from .repair import Repair
from .verify import effect

MAX_FTORCH_LAYOUTS = 720


def likely_mistake(repair: Repair) -> str:
    verbs = [step.verb for step in repair.steps]
    if not verbs:
        return "The arrays already match."
    if verbs == ["reshape"]:
        return "The values are in the right order, and only the shape differs."
    if verbs == ["transpose"]:
        return _transposed(repair.steps[0].numbers)
    if "flip" in verbs:
        also = ", and the elements are also rearranged" * (len(verbs) > 1)
        return f"An axis runs backwards (it was flipped){also}."

    def reads(order: Ints, layout: Layout) -> bool:
        guess = Repair(order, runs(layout.shape, layout.strides), repair.got, repair.want)
        return effect(guess) == moves

    moves, forwards = effect(repair), tuple(range(len(repair.got)))
    rows, columns = Layout.row_major(repair.want), Layout.column_major(repair.want)
    ftorch = next(
        (
            f"FTorch's layout={[axis + 1 for axis in layout]}"
            + (" with permute_shape" if repair.got != repair.want else "")
            for layout in islice(permutations(forwards[::-1]), MAX_FTORCH_LAYOUTS)
            if len(repair.got) == len(repair.want)
            and repair.got in (repair.want, take(repair.want, layout))
            and reads(layout[::-1], columns)
        ),
        "",
    )
    if reads(forwards[::-1], rows):
        return "Row-major memory was read as column-major."
    if reads(forwards, columns):
        return f"Column-major memory was read as row-major{f', as {ftorch} does' * bool(ftorch)}."
    if reads(forwards[::-1], columns):
        return 'It was reshaped in column-major order, as by Fortran or order="F".'
    if verbs == ["reshape", "transpose"]:
        also = f" From Fortran, {ftorch} does the same." * bool(ftorch)
        return f"A reshape stood where split-then-transpose was needed.{also}"
    if ftorch:
        return f"Column-major memory was read with its axes in the wrong order, as by {ftorch}."
    if verbs == ["transpose", "reshape"]:
        return "It was reshaped and then transposed, or the axes were merged in the wrong order."
    return "Axes were transposed, and then hidden by a reshape or a flatten."


def _transposed(axes: Ints) -> str:
    if list(axes) == sorted(axes, reverse=True):
        return (
            "The axes are reversed, as between Fortran or Julia and Python. The transpose is "
            "free; a reshape would give the right shape and the wrong values."
        )
    return f"The axes are in another order: got is expected, transposed by {inverse(axes)}."
