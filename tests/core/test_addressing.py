import numpy as np
import pytest
from hypothesis import given

import layoutviz as lv
from layoutviz.core.addressing import address_of, block_size, indices_at, is_addressing, span_of
from tests.support import layouts, seeded


def agrees_with_its_offsets(layout):
    offsets = layout.offsets()
    span = span_of(layout)
    for address in range(span.start - 2, span.stop + 2):
        expected = [tuple(index) for index in np.argwhere(offsets == address).tolist()]
        assert indices_at(layout, address, 300) == expected
        assert all(address_of(layout, index) == address for index in expected)


@seeded
@given(layouts())
def test_finding_the_indices_of_a_slot(layout):
    agrees_with_its_offsets(layout)


@pytest.mark.parametrize("tag, block", [("nhwc", 1), ("nChw8c", 8), ("OIhw4i16o4i", 256)])
def test_a_blocked_format_is_addressed_in_the_same_way(tag, block):
    layout = lv.onednn.from_tag((2, 11, 2, 1), tag)
    assert is_addressing(layout) and block_size(layout) == block
    agrees_with_its_offsets(layout)


def test_two_interleaved_axes_are_solved_at_any_size():
    layout = lv.Layout((10**6, 10**6), (10**6, 10**6 + 3))
    assert indices_at(layout, address_of(layout, (123_456, 7)), 4) == [(123_456, 7)]


def test_a_search_past_its_limit_says_so_and_does_not_guess():
    strides = [2 * 10**9 + 2 * 7**k % 1000 for k in range(16)]
    assert indices_at(lv.Layout((2,) * 16, strides), 16 * 10**9 + 10**8, 4) is None


@pytest.mark.parametrize("other, shared", [(2**31 - 1, False), (2**30 + 1, True), (2**61, False)])
def test_overlap_needs_no_pointer_as_wide_as_the_strides(other, shared):
    assert lv.Layout((3, 3), (2**31 + 2, other)).overlaps() is shared


@seeded
@given(layouts(min_extent=1))
def test_overlap_does_not_depend_on_the_size_of_the_strides(layout):
    stretched = lv.Layout(layout.shape, [stride * 2**59 for stride in layout.strides])
    assert stretched.overlaps() == (len(np.unique(layout.offsets())) < layout.size)


def test_an_empty_axis_leaves_the_other_strides_as_torch_has_them():
    assert lv.Layout.row_major((2, 0, 3)).strides == (3, 3, 1)
