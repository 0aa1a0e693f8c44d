"""The files behind the examples of "Fix my array", apart from the front page's photograph."""

from pathlib import Path

import numpy as np
from matplotlib import cbook
from sphinx.application import Sphinx

LEVELS, TRACERS, COLUMNS = 30, 3, 13
STEPS = 9


def terrain() -> np.ndarray:
    with cbook.get_sample_data("jacksboro_fault_dem.npz") as archive:
        return archive["elevation"].astype(np.float32)


def features() -> tuple[np.ndarray, np.ndarray]:
    """Each column's t, q and ps in one row: as they should be, and with q packed before t."""
    height = np.linspace(0, 1, LEVELS)
    noise = np.random.default_rng(0).random((COLUMNS, TRACERS + 2, LEVELS))
    t = 290 - 70 * height + 5 * noise[:, 0]
    q = (100 * np.exp(-3 * height) * (1 + noise[:, 2:] / 5)).reshape(COLUMNS, -1)
    ps = 980 + 40 * noise[:, 1, :1]
    return np.hstack([t, q, ps]), np.hstack([q, t, ps])


def model_output() -> bytes:
    """What Fortran writes for a time and then two fields, a record each, step after step."""
    heights, data = terrain()[::4, ::4], b""
    for step in range(STEPS):
        field = heights[2 * step : 2 * step + 60, step : step + 85]
        for values in (np.float64(3600 * step), field, 300 - field / 150):
            marker = np.int32(values.nbytes).tobytes()
            data += marker + values.tobytes(order="F") + marker
    return data


def write(app: Sphinx) -> None:
    folder = Path(app.outdir, "_static/examples")
    folder.mkdir(parents=True, exist_ok=True)
    for name, array in zip(("features", "packed"), features()):
        np.save(folder / f"{name}.npy", array)
    (folder / "model.dat").write_bytes(model_output())


def setup(app: Sphinx) -> None:
    app.connect("builder-inited", write)
