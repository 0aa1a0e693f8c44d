import re
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

import layoutviz as lv
from tests.support import boxes, seeded, shapes, words

L, onednn = lv.Layout, lv.onednn


@st.composite
def tags(draw, rank):
    letters = "abcd"[:rank]
    blocks = draw(st.lists(st.tuples(st.integers(2, 4), st.sampled_from(letters)), max_size=3))
    inner = "".join(f"{size}{letter}" for size, letter in blocks)
    return "".join(c.upper() if c in inner else c for c in draw(st.permutations(letters))) + inner


@seeded
@given(shapes(1, max_extent=5), st.data())
def test_a_reorder_moves_each_element_and_back_again(dims, data):
    src, dst = (onednn.from_tag(dims, data.draw(tags(len(dims)))) for _ in range(2))
    buffer = np.zeros(src.storage_size)
    buffer[src.offsets()] = 1 + np.arange(np.prod(dims)).reshape(dims)
    moved = onednn.reorder(np.where(buffer == 0, np.nan, buffer), src, dst)
    assert len(moved) == dst.storage_size
    assert np.array_equal(moved[dst.offsets()], buffer[src.offsets()])
    assert np.count_nonzero(moved) == np.prod(dims)
    assert np.array_equal(onednn.reorder(moved, dst, src), buffer)


@seeded
@given(shapes(min_extent=1), st.data())
def test_one_reorder_is_a_transpose(dims, data):
    axes = data.draw(st.permutations(range(len(dims))))
    x = np.arange(np.prod(dims, dtype=int)).reshape(dims)
    moved = onednn.reorder(
        x.ravel(), L.row_major(dims), L(dims, onednn.transpose_strides(dims, axes))
    )
    assert moved.tobytes() == np.transpose(x, axes).copy().tobytes()


def test_tags_are_read_by_their_grammar():
    assert onednn.from_tag((2, 3, 4, 5), "dcba").layout == L.column_major((2, 3, 4, 5))
    assert onednn.from_tag((2, 3, 4), " dnnl::memory::format_tag::nwc").layout.strides == (12, 1, 3)


@pytest.mark.parametrize(
    "tag, cause",
    [
        ("nchw8c", "try 'nChw8c'"),
        ("NCHW", "try 'nchw'"),
        ("nChw8C", "try 'nChw8c'"),
        ("nChw", "try 'nchw'"),
        ("nChw8", "a size and a letter"),
        ("nChw0c", "a size and a letter"),
        ("nchw8o", "none of its axes"),
        ("aabc", "each axis once"),
        ("abc", "rank 3.*rank 4"),
    ],
)
def test_mistyped_tags(tag, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        onednn.from_tag((1, 2, 3, 4), tag)


@pytest.mark.parametrize(
    "buffer, dst, cause",
    [
        (np.zeros(6), L.row_major((3, 2)), "same dims"),
        (np.zeros(5), L.row_major((2, 3)), "outside its buffer of 5"),
        (np.zeros((2, 3)), L.row_major((2, 3)), "flat"),
        (np.zeros(6), L((2, 3), (1, 1)), "overlaps"),
        (np.zeros(6), L((2, 3), (-3, 1)), "outside"),
        (np.zeros(6), L((2, 3), (10**12, 1)), "limit"),
    ],
)
def test_reorder_refusals(buffer, dst, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        onednn.reorder(buffer, L.row_major((2, 3)), dst)


def test_the_picture_shows_what_reorder_does():
    src, dst = onednn.from_tag((2, 3), "ab"), onednn.from_tag((2, 3), "aB2b")
    values = np.arange(11, 17)
    picture = onednn.show_reorder(src, dst, values)
    drawn = boxes(picture)
    assert [int(text) for _, _, text, _ in drawn[12:]] == onednn.reorder(values, src, dst).tolist()
    assert len({(key, text, fill) for key, _, text, fill in drawn if key}) == 6
    assert "block 3" in words(picture) and "Striped: padding" in words(picture)


def test_every_named_tag_in_the_real_header_means_what_it_is_defined_as():
    header = Path(torch.__file__).parent / "include/oneapi/dnnl/dnnl_types.h"
    if not header.exists():
        pytest.skip("this build of torch does not ship oneDNN's headers")
    tags = header.read_text().split("dnnl_format_tag_last,")[1].split("} dnnl_format_tag_t")[0]
    aliases = re.findall(r"dnnl_(\w+) = dnnl_(\w+),", tags)
    assert len(aliases) > 700
    for name, generic in aliases:
        dims = range(3, 3 + len(re.match(r"\D+", generic)[0]))
        assert onednn.from_tag(dims, name).layout == onednn.from_tag(dims, generic).layout, name


def test_a_capital_with_no_block_in_a_real_tag():
    assert onednn.from_tag((30, 3, 2, 2), "OhwI24o").layout.strides == (288, 1, 24, 144, 72)


def test_the_limit_of_a_reorder_counts_bytes():
    with pytest.raises(lv.LayoutError, match="float64.*1 GiB"):
        onednn.reorder(np.zeros(2), L(2, 1), L(2, 2**27))
    assert onednn.reorder(np.ones(2, np.uint8), L(2, 1), L(2, 2**27))[-1] == 1
