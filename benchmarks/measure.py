"""How things are measured, and the row that reports one ratio."""

import gc
import tracemalloc
from collections.abc import Callable
from statistics import median
from time import perf_counter
from typing import NamedTuple

Work = Callable[[], object]


class Row(NamedTuple):
    work: str
    ratio: float
    at_least: float | None = None
    at_most: float | None = None

    @property
    def holds(self) -> bool:
        return (self.at_least or 0) <= self.ratio <= (self.at_most or self.ratio)

    def __str__(self) -> str:
        target = f"≥ {self.at_least}" if self.at_least else f"≤ {self.at_most}"
        target = target if self.at_least or self.at_most else "none"
        return f"| {self.work} | {self.ratio:.3g} | {target}{'' if self.holds else ' MISSED'} |"


def time_ratio(a: Work, b: Work, rounds: int = 9) -> float:
    """The median of a's time over b's. They take turns, after one warm-up each."""
    a(), b()
    return median(_seconds(a) / _seconds(b) for _ in range(rounds))


def memory_ratio(a: Work, b: Work) -> float:
    return _peak(a) / _peak(b)


def _seconds(work: Work) -> float:
    """Quick work is repeated for 50 ms. Neither side pays for the other's garbage."""
    gc.collect()
    start, calls = perf_counter(), 0
    while not calls or perf_counter() - start < 0.05:
        work()
        calls += 1
    return (perf_counter() - start) / calls


def _peak(work: Work) -> int:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak
