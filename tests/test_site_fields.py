"""What the forms of "Fix my array" make of typed text. browser/test_site_fix.py drives the page."""

import pytest

import layoutviz as lv
from docs.jobs.fields import read_parts, read_tolerance


@pytest.mark.parametrize(
    "text",
    [
        "t=30, q=(3, 30), ps=1",
        'parts={"t": 30, "q": (3, 30), "ps": 1}',
        "dict(t=30, q=[3,30], ps=1)",
        "{“t”: 30, “q”: 3×30, “ps”: 1,}",
        " t : 30; q : 3 30\nps : 1 ",
    ],
)
def test_parts_are_read_as_people_type_them(text):
    assert list(read_parts(text).items()) == [("t", (30,)), ("q", (3, 30)), ("ps", (1,))]


@pytest.mark.parametrize("text", ["30, 90", "t 30, q=3", "t=30, q", "t=3, t=4", "t=2.5", "t=, q=1"])
def test_parts_that_are_not_understood_whole_are_refused(text):
    with pytest.raises(lv.LayoutError):
        read_parts(text)


@pytest.mark.parametrize("text", ["3e-04", " 0.0003 ", "ATOL = 3E-4", "atol=3e-04.", "3d−4"])
def test_a_tolerance_is_read_as_people_type_it(text):
    assert read_tolerance(text, "atol") == 3e-4


@pytest.mark.parametrize("text", ["rtol=1e-3", "0,001", "1e-3 1e-4"])
def test_a_tolerance_that_is_not_one_number_is_refused(text):
    with pytest.raises(lv.LayoutError, match="atol cannot be"):
        read_tolerance(text, "atol")


def test_empty_fields_give_nothing():
    assert read_parts(" ") is None and read_tolerance("", "rtol") is None
