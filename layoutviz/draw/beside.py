"""Arrays or layouts side by side, each in memory of its own, with no strip."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ..core.layout import Layout
from .arguments import is_layout, locate
from .description import Buffer, Reading
from .picture import Picture


def side_by_side(
    things: Sequence[Any],
    titles: Sequence[str],
    *,
    captions: Sequence[str] | None = None,
    axis_names: Sequence[Sequence[str]] | None = None,
    origins: Sequence[np.ndarray] | None = None,
    as_images: bool = False,
) -> Picture:
    """One grid for each thing: the values of an array, or the addresses of a layout.

    Every list has one entry for each thing. A title's part before any comma is the thing's name,
    which the tips use.

    :param captions: The line under each title, or ``""`` for none. By default it gives an array's
        shape, or a layout's shape and strides.
    :param origins: Arrays in the things' shapes, which colour and link the cells. Each entry is
        the row-major position in the first thing where that element belongs, or None.
    :param as_images: Draw even a small array as an image. A large one always is.

    >>> side_by_side([np.eye(2), np.ones(4)], ["expected", "got"])
    <Picture: expected, shape (2, 2). got, shape (4,).>
    """
    buffers = []
    for n, (thing, title) in enumerate(zip(things, titles, strict=True)):
        if is_layout(thing):
            _, reading, buffer = locate(thing)
        else:
            layout = Layout.row_major(thing.shape)
            reading = Reading(layout, caption=[f"shape {layout.shape}"], array=thing)
            buffer = Buffer([])
        reading = replace(
            reading,
            title=title,
            name=title.split(",")[0],
            caption=reading.caption if captions is None else captions[n].splitlines(),
            axis_names=() if axis_names is None else axis_names[n],
            origin=None if origins is None else origins[n].item,
            as_image=as_images or None,
        )
        buffers.append(replace(buffer, readings=[reading], has_strip=False))
    return Picture(buffers)
