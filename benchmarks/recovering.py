"""`recover` against a sort, and how it grows with the file."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from matplotlib import cbook

import layoutviz as lv

from .measure import Row, Work, memory_ratio, time_ratio


def _write(path: Path, plane: np.ndarray, steps: int, in_records: bool) -> None:
    marker = plane.nbytes.to_bytes(4, "big") if in_records else b""
    with open(path, "wb") as file:
        for step in range(steps):
            file.write(marker + (plane + step).astype(">f4").tobytes() + marker)


def _recover(path: Path, size: int) -> Work:
    if f"shape (1250, 800, {size // 10**6})" not in repr(lv.recover(path)):
        raise SystemExit("recover found the wrong shape, so its time would mean nothing")
    return partial(lv.recover, path)


def rows() -> Iterator[Row]:
    terrain = cbook.get_sample_data("jacksboro_fault_dem.npz")["elevation"]
    plane = np.pad(terrain, [(0, 456), (0, 847)], "reflect").astype(np.float32)
    plane += np.random.default_rng(0).random(plane.shape, np.float32)
    for kind, in_records in {"raw": False, "Fortran records": True}.items():
        with TemporaryDirectory() as folder:
            paths = {size: Path(folder, str(size)) for size in (10**7, 10**8)}
            for size, path in paths.items():
                _write(path, plane, size // plane.size, in_records)
            small, large = (_recover(path, size) for size, path in paths.items())
            sort = partial(np.argsort, lv.recover(paths[10**7]).array.astype("=f4").ravel("K"))
            work = f"`recover` ÷ `np.argsort`, 10⁷ values: {kind}"
            yield Row(work, time_ratio(small, sort, rounds=3), at_most=2)
            work = f"`recover`, 10⁸ ÷ 10⁷ values: {kind}"
            yield Row(f"{work}: time", time_ratio(large, small, rounds=3), at_most=3)
            yield Row(f"{work}: memory", memory_ratio(large, small), at_most=1.2)
