"""The benchmark's floor, on a few small arrays so that it is quick."""

from benchmarks.damage import KINDS
from benchmarks.hit_rate import trials
from benchmarks.real_arrays import real_arrays

MAX_VALUES = 60_000


def test_the_hit_rate_on_damaged_files():
    arrays = {name: array for name, array in real_arrays().items() if array.size <= MAX_VALUES}
    done = [trial for _, trial in trials(arrays, seed=100)]
    assert not [trial.story for trial in done if trial.is_sure and not trial.is_right]
    assert sum(trial.is_right for trial in done) >= 0.87 * len(done)
    for kind in KINDS:
        marks = [trial.is_right for trial in done if trial.kind == kind]
        assert sum(marks) >= 0.75 * len(marks), kind
