"""The picture: images of expected, got and repaired, or small grids coloured by origin."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...core.layout import Layout
from ...draw import Buffer, Picture, Reading
from .pair import Given
from .steps import run
from .verify import Repair

MAX_CELLS = 400  # Larger arrays are drawn as images.


def picture_of(given: Given, repair: Repair | None) -> Picture:
    (want, have), e, g = given.names, given.expected, given.got
    readings = [_reading("expected", e, want), _reading("got", g, have)]
    if repair and g.size > MAX_CELLS:
        title = "repaired" if repair.is_exact else "closest"
        readings.append(_reading(title, run(repair.steps, g), want))
    elif repair:
        places = np.arange(e.size).reshape(e.shape)
        goes_to = np.full(g.shape, None)
        goes_to.flat[repair.origins().ravel()] = places.ravel().tolist()
        goes_to.flat[repair.origins().ravel()[repair.wrong]] = None
        readings = [replace(r, origin=o.item) for r, o in zip(readings, (places, goes_to))]
    return Picture([Buffer([reading], has_strip=False) for reading in readings])


def _reading(title: str, a: np.ndarray, names: Sequence[str]) -> Reading:
    return Reading(Layout.row_major(a.shape), title, [f"shape {a.shape}"], title, names, array=a)
