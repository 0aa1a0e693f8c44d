"""Every model against what the real program returned."""

import numpy as np
import pytest

import layoutviz as lv
from tests.support import lists, records


def test_ftorch():
    for r in records("ftorch"):
        got = lv.ftorch.from_array(r["fortran_shape"], r["layout"], r["permute_shape"])
        assert lists([got.shape, got.strides]) == [r["shape"], r["strides"]], r
        assert got.is_contiguous() == r["is_contiguous"], r
        assert got.offsets().ravel().tolist() == r["values"], r


def test_fortran_sections():
    for r in records("fortran", "section"):
        got = lv.fortran.section(r["declaration"], r["section"])
        assert list(got.shape) == r["shape"], r
        assert got.offsets().ravel(order="F").tolist() == r["offsets"], r


def test_fortran_reshape():
    for r in records("fortran", "reshape"):
        source = lv.Layout.column_major(r["source_shape"]).offsets()
        got = lv.fortran.reshape(source, r["shape"], r["order"])
        assert list(got.shape) == r["shape"], r
        assert got.ravel(order="K").tolist() == r["memory"], r


def test_miopen_names():
    for r in records("miopen", "layout"):
        layout, labels = lv.Layout(r["lens"], r["strides"]), r["labels"]
        for rule in ("strides_only", "strides_and_lens"):
            assert lv.miopen.get_layout(layout, labels, rule) == r[rule], r
        assert lv.miopen.exact_layouts(layout, labels) == r["exact"], r
        assert lv.miopen.equivalent_layouts(layout, labels) == r["equivalent"], r


def test_miopen_joint():
    for r in records("miopen", "joint"):
        three = [lv.Layout(r[k]["lens"], r[k]["strides"]) for k in ("input", "weights", "output")]
        assert list(lv.miopen.joint_layouts(*three, r["labels"])) == r["layouts"], r


def test_onednn_tags():
    for r in records("onednn", "tag"):
        got = lv.onednn.from_tag(r["dims"], r["tag"])
        assert got.storage_size == r["size"], r
        assert got.offsets().ravel().tolist() == r["offsets"], r


def test_onednn_permute_axes():
    for r in records("onednn", "permute_axes"):
        got = lv.onednn.permute_axes(lv.Layout(r["dims"], r["strides"]), r["permutation"])
        assert got == lv.Layout(r["out_dims"], r["out_strides"]), r


def test_onednn_transpose():
    for r in records("onednn", "transpose"):
        src = lv.Layout.row_major(r["dims"])
        strides = lv.onednn.transpose_strides(r["dims"], r["axes"])
        assert list(strides) == r["reorder_dst_strides"], r
        moved = lv.onednn.reorder(np.arange(src.size), src, lv.Layout(r["dims"], strides))
        assert moved.tolist() == r["memory"], r


@pytest.mark.parametrize("kind", ["elementwise", "matmul"])
def test_cntk(kind):
    planner = getattr(lv.cntk, f"plan_{kind}")
    for r in records("cntk", kind):
        operands = [lv.Layout(**operand) for operand in r["operands"]]
        flags = {key: r[key] for key in r if key.startswith("trans_")}
        if r.get("error"):
            with pytest.raises(lv.LayoutError):
                planner(*operands, **flags)
            continue
        plan = planner(*operands, **flags)
        outputs = r.keys() - {"kind", "operands", *flags}
        assert len(outputs) >= 3
        assert {k: lists(getattr(plan, k)) for k in outputs} == {k: r[k] for k in outputs}, r


def test_cache():
    for r in records("cache"):
        layout = lv.Layout(r["shape"], r["strides"], r["offset"])
        cache = lv.cost.Cache(r["size_bytes"], r["line_bytes"], r["ways"])
        assert lv.cost.simulate(layout, r["loop_order"], r["itemsize"], cache).misses == r["misses"]
