import pytest

import layoutviz as lv
from tests.support import words

Cache, simulate = lv.cost.Cache, lv.cost.simulate


def test_the_least_recently_used_line_goes():
    # Lines 0 1 2, and then 1 2 3: room for two keeps 1 and 2.
    walk = simulate(lv.Layout((2, 3), (1, 1)), itemsize=4, cache=Cache(8, 4, 2))
    assert walk.hits.tolist() == [False, False, False, True, True, False]


def test_the_picture_marks_lines_hits_and_misses():
    walk = simulate(lv.Layout.row_major(8), cache=Cache(16, 16, 1))
    assert words(walk.show(5)).endswith("cache MISS hit hit hit MISS")
    assert "line 0 line 1: in cache" in words(walk.show(5))
    assert "MISS" not in words(walk.show(0))


@pytest.mark.parametrize(
    "call, cause",
    [
        (lambda: Cache(100, 64, 8), "multiple"),
        (lambda: Cache(64, 64, 0), "positive"),
        (lambda: simulate(lv.Layout.row_major(10**9)), "limit"),
        (lambda: simulate(lv.Layout.row_major(3), itemsize=12), "divide"),
        (lambda: simulate(lv.Layout.row_major((2, 2)), (2, 1)), "from 0"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        call()
