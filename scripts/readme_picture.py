"""Draw the README's picture."""

from pathlib import Path

from matplotlib.cbook import get_sample_data
from matplotlib.image import imread

import layoutviz as lv

PATH = Path(__file__).parent.parent / "docs" / "symptoms.png"


def picture() -> lv.Picture:
    photo = imread(get_sample_data("grace_hopper.jpg"))[::4, ::4].copy()
    rows, columns, _ = photo.shape
    return lv.show(
        photo.ravel()[: rows * (columns - 1) * 3].reshape(rows, -1, 3),
        photo.swapaxes(0, 1).reshape(photo.shape),
        photo.transpose(2, 0, 1).reshape(photo.shape),
        titles=["wrong row length", "columns read as rows", "planes read as pixels"],
    )


if __name__ == "__main__":
    picture().save(PATH)
