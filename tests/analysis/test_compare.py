import itertools
from collections import Counter

import numpy as np

import layoutviz as lv

L = lv.Layout


def by_enumeration(a, b):
    x, y = a.offsets(), b.offsets()
    holds = {
        "identical": a == b,
        "same_addresses": np.array_equal(x, y),
        "transposed": any(
            np.array_equal(x.transpose(p), y) for p in itertools.permutations(range(x.ndim))
        ),
        "reshaped": np.array_equal(x.ravel(), y.ravel()),
        "scrambled": sorted(x.flat) == sorted(y.flat),
        "different": True,
    }
    return next(kind for kind in holds if holds[kind])


def test_compare_agrees_with_enumeration():
    rng, seen = np.random.default_rng(0), Counter()
    shapes = [(4,), (2, 2), (1, 4), (4, 1), (6,), (2, 3), (3, 2), (2, 1, 3), (0, 2), (2, 0), (0,)]

    def random_layout(shape):
        strides = rng.choice([-2, -1, 0, 1, 1, 2, 2, 3], len(shape))
        start = sum((1 - n) * s for n, s in zip(shape, strides) if s < 0)
        return L(shape, strides, start + (rng.random() < 0.1))

    for _ in range(6000):
        a, b = (random_layout(shapes[n]) for n in rng.integers(len(shapes), size=2))
        result = lv.compare(a, b)
        assert result.kind == by_enumeration(a, b), (a, b)
        if result.kind == "transposed":
            assert a.permute(result.axes).same_addresses(b)
        seen[result.kind] += 1
    assert len(seen) == 6


def test_it_is_exact_at_any_size():
    shape = (10**6, 10**5, 10**4)
    assert lv.compare(L.row_major(shape), L.column_major(shape)).kind == "scrambled"
    assert lv.compare(L.row_major(shape), L.column_major(shape[::-1])).axes == (2, 1, 0)
