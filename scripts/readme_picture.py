"""Draw the README's picture."""

from pathlib import Path

import layoutviz as lv

PATH = Path(__file__).parent.parent / "docs" / "three_readings.svg"


def picture() -> lv.Picture:
    array = lv.Layout.column_major((2, 3))
    return lv.show(
        array,
        array.permute((1, 0)),
        lv.ftorch.from_array((2, 3), layout=[2, 1]),
        titles=["Fortran's x(2,3)", "its transpose", "FTorch's layout=[2,1]"],
        fortran=[True, False, False],
        buffer=[1, 2, 3, 4, 5, 6],
    )


if __name__ == "__main__":
    picture().save(PATH)
