"""How often `recover` is right about real arrays, in files with each kind of damage.

    python -m benchmarks.hit_rate [--seed N] [--each N] [--shape] [--misses] [ARRAYS.npz]

Each trial crops an array at random, and half of them convert it to a type that holds the same
values. Byte order and memory order are random. With no file, it uses the arrays on which the
thresholds were tuned.
"""

import argparse
from collections.abc import Iterator, Mapping
from itertools import permutations
from typing import NamedTuple

import numpy as np

import layoutviz as lv

from .damage import KINDS, Rng, padding
from .real_arrays import real_arrays


class Trial(NamedTuple):
    kind: str
    is_right: bool
    is_sure: bool
    story: str  # what was stored, and what came back


def varied(array: np.ndarray, rng: Rng) -> np.ndarray:
    """A random crop in a random type and byte order, with its axes slowest first in memory."""
    sizes = [n if n < 12 else rng.integers(n // 2, n + 1) for n in array.shape]
    starts = [rng.integers(n - size + 1) for n, size in zip(array.shape, sizes)]
    part = array[tuple(slice(start, start + size) for start, size in zip(starts, sizes))]
    part = array if rng.random() < 0.25 else part
    wider = [t for t in ("i2", "i4", "i8", "f2", "f4", "f8") if np.can_cast(array.dtype, t)]
    dtype = np.dtype(rng.choice(wider)) if rng.random() < 0.5 else array.dtype
    part = part.astype(dtype.newbyteorder(rng.choice(["<", ">"])))
    return part.T if rng.random() < 0.5 else part


def is_same(got: np.ndarray, expected: np.ndarray, is_hinted: bool) -> bool:
    """The values must be exact, but for the transposes that no bytes can tell.

    With no hint that is the array with its axes reversed, and with one, two equal axes exchanged.
    """
    turns = map(got.transpose, permutations(range(got.ndim))) if is_hinted else (got, got.T)
    is_typed = got.itemsize == expected.itemsize
    return is_typed and any(np.array_equal(turn, expected, equal_nan=True) for turn in turns)


def trial(kind: str, stored: np.ndarray, rng: Rng, is_hinted: bool = False) -> Trial:
    """A refusal is a miss."""
    data, expected = KINDS[kind](stored, rng)
    shape = expected.shape[:: rng.choice([1, -1])]
    story = f"{expected.dtype.str} {expected.shape} and {len(data) - expected.nbytes} more bytes"
    try:
        found = lv.recover(data, shape if is_hinted else None)
    except lv.LayoutError as error:
        return Trial(kind, False, False, f"{story}: {error}")
    is_right = is_same(found.array, expected, is_hinted)
    return Trial(kind, is_right, found.sure, f"{story}: {found.code}")


def trials(
    arrays: Mapping[str, np.ndarray], seed: int, each: int = 1, is_hinted: bool = False
) -> Iterator[tuple[str, Trial]]:
    """`each` trials for every array and kind, with the array's name. A series is not padded."""
    for number, (name, array) in enumerate(arrays.items()):
        for place, kind in enumerate(KINDS):
            for repeat in range(each if array.ndim > 1 or KINDS[kind] is not padding else 0):
                rng = np.random.default_rng([seed, number, place, repeat])
                yield name, trial(kind, varied(array, rng), rng, is_hinted)


def row(title: str, done: list[Trial]) -> str:
    right, sure = (sum(marks) for marks in zip(*((each.is_right, each.is_sure) for each in done)))
    misled = sum(each.is_sure and not each.is_right for each in done)
    return (
        f"| {title} | {len(done)} | {right / len(done):.0%} | {sure / len(done):.0%} | {misled} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("arrays", nargs="?", help="an .npz file of real arrays")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--each", type=int, default=4, help="trials for each array and kind")
    parser.add_argument("--shape", action="store_true", help="give recover the shape")
    parser.add_argument("--misses", action="store_true", help="list each miss")
    options = parser.parse_args()
    arrays = np.load(options.arrays) if options.arrays else real_arrays()
    done = []
    for name, result in trials(arrays, options.seed, options.each, options.shape):
        done.append(result)
        if options.misses and not result.is_right:
            print(f"{'SURE ' if result.is_sure else ''}{result.kind}: {name}: {result.story}")
    print("| File | Trials | Right | Sure | Sure and wrong |\n|---|---|---|---|---|")
    for kind in KINDS:
        print(row(kind, [result for result in done if result.kind == kind]))
    print(row("All", done))


if __name__ == "__main__":
    main()
