import pytest

import layoutviz as lv


@pytest.mark.parametrize(
    "text",
    [
        *["(2, 3)", "[2,3]", "2x3", "2×3", "2 3", "{2,3}", "[2 3]", "(/2,3/)", "(2, 3,)", "2;3"],
        *["torch.Size([2, 3])", "(np.int64(2), np.int64(3))", " TORCH.SIZE( [ 2 , 3 ] )\n"],
        *[
            "2 X 3",
            "shape = (2, 3)",
            "array([2, 3])",
            "2\u00a03",
            "（２，３）",
            "[2_c_int, 3_c_int]",
        ],
    ],
)
def test_every_spelling_reads_alike(text):
    assert lv.Layout.row_major(text).shape == (2, 3)


def test_short_lists_and_signs():
    assert lv.Layout("(2,)", "−1") == lv.Layout((2,), (-1,))
    assert lv.Layout("()", "[]").shape == ()
    assert lv.Layout.row_major("0x3").shape == (0, 3)


@pytest.mark.parametrize(
    "text, cause",
    [
        ("", "empty"),
        ("(2, 3", "brackets"),
        ("(2)(3)", "brackets"),
        ("2,,3", "missing"),
        ("2.5, 3", "'2.5' is not a whole number"),
        ("2*3", "not a whole number"),
        ("1,000", "thousands"),
        ("9" * 5000, "64 bits"),
        ("1 " * 20_000, "limit"),
    ],
    ids=lambda value: value[:12],
)
def test_doubtful_text_is_refused(text, cause):
    with pytest.raises(lv.LayoutError, match=cause):
        lv.Layout.row_major(text)
