"""How often `recover` is right about real arrays that it gets as bare bytes.

    python -m benchmarks.hit_rate [--seed N] [--each N] [ARRAYS.npz]

Each array is tried as it is, and then cropped and converted at random. Byte order and memory order
are random throughout. With no file, it uses the arrays on which the thresholds were tuned.
"""

import argparse
from collections import Counter
from collections.abc import Iterator
from itertools import permutations

import numpy as np

import layoutviz as lv

from .real_arrays import real_arrays


def variants(array: np.ndarray, rng: np.random.Generator, each: int) -> Iterator[np.ndarray]:
    yield array
    for _ in range(each - 1):
        sizes = [n if n < 12 else rng.integers(n // 2, n + 1) for n in array.shape]
        starts = [rng.integers(n - size + 1) for n, size in zip(array.shape, sizes)]
        part = array[tuple(slice(start, start + size) for start, size in zip(starts, sizes))]
        wider = [t for t in ("i2", "i4", "i8", "f2", "f4", "f8") if np.can_cast(array.dtype, t)]
        yield part.astype(rng.choice(wider)) if rng.random() < 0.5 else part


def _twins(array: np.ndarray) -> Iterator[np.ndarray]:
    """The array with axes of equal length exchanged, since no bytes can tell those apart."""
    turned = map(array.transpose, permutations(range(array.ndim)))
    return (twin for twin in turned if twin.shape == array.shape)


def trial(array: np.ndarray, order: str) -> tuple[dict[str, bool], str]:
    """The values must be exact. With no hint, the transpose is as right as the array."""
    data = array.tobytes(order)
    found = lv.recover(data)
    got, stored = found.array, array if order == "C" else array.T
    is_typed = got.dtype.str == array.dtype.str or (
        got.dtype.str[::2] == array.dtype.str[::2]
        and np.array_equal(np.frombuffer(data, got.dtype), stored.ravel())
    )
    is_whole = is_typed and any(np.array_equal(x, stored, equal_nan=True) for x in (got, got.T))
    try:
        hinted = lv.recover(data, array.shape)
        is_ordered = any(np.array_equal(x, array, equal_nan=True) for x in _twins(hinted.array))
        is_misled = hinted.sure and not is_ordered
    except lv.LayoutError:
        is_ordered = is_misled = False
    marks = {
        "type right": is_typed,
        "whole shape right with no hint": is_whole,
        "order right given the extents": is_ordered,
        "sure with no hint": found.sure,
        "sure but wrong with no hint": found.sure and not is_whole,
        "sure but wrong given the extents": is_misled,
    }
    return marks, f"{array.dtype.str} {stored.shape} read as {got.dtype.str} {got.shape}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arrays", nargs="?", help="an .npz file of real arrays")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=4, help="trials for each array")
    options = parser.parse_args()
    rng, totals, count = np.random.default_rng(options.seed), Counter[str](), 0
    for name, array in (np.load(options.arrays) if options.arrays else real_arrays()).items():
        for variant in variants(array, rng, options.each):
            variant = variant.astype(variant.dtype.newbyteorder(rng.choice(["<", ">"])))
            marks, reading = trial(variant, rng.choice(["C", "F"]))
            totals.update(marks)
            count += 1
            if missed := [mark for mark, holds in marks.items() if "right" in mark and not holds]:
                sure = "SURE" if marks["sure but wrong with no hint"] else ""
                print(f"{name}: {reading}: missed", *(m.split()[0] for m in missed), sure)
    for mark, total in totals.items():
        print(f"| {mark} | {total} of {count} | {total / count:.0%} |")


if __name__ == "__main__":
    main()
