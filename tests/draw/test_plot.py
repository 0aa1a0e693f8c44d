from io import BytesIO

import numpy as np
import pytest
from matplotlib.figure import Figure
from matplotlib.image import imread

import layoutviz as lv

L = lv.Layout


def pixels(figure):
    data = BytesIO()
    figure.savefig(data, format="png")
    data.seek(0)
    return imread(data)


def test_a_small_grid_has_the_labels_of_the_scene():
    one, other = (pixels(lv.plot(L(3, 1), buffer=values)) for values in ([1, 2, 3], [1, 7, 3]))
    assert 0 < (one != other).any(axis=2).mean() < 0.01


def test_a_large_grid_is_a_heatmap_of_true_addresses():
    for thing in [L((30, 4, 50), (-1, 30, 120), 29), lv.onednn.from_tag((3, 30, 20), "aBc8b")]:
        [image] = lv.plot(thing).axes[0].images
        assert np.array_equal(image.get_array(), thing.offsets().reshape(-1, thing.shape[-1]))


def test_the_map_puts_position_against_address():
    layout = L.column_major((2, 3))
    [image] = lv.plot(layout, "map").axes[0].images
    assert np.ma.argmax(image.get_array(), axis=0).tolist() == layout.offsets().ravel().tolist()


@pytest.mark.parametrize("kind", ["grid", "map"])
@pytest.mark.parametrize(
    "layout", [L((), ()), L((0, 2), (1, 1)), L((3, 2), (0, -1)), L.row_major((1000,) * 3)], ids=str
)
def test_odd_layouts_draw_on_given_axes(layout, kind):
    figure = Figure()
    assert lv.plot(layout, kind, figure.add_subplot(), titles="$x^$", hops=False) is figure
    red, green, blue = pixels(figure)[..., :3].transpose(2, 0, 1)
    is_scale = (np.abs(red - green) > 0.15) & ((blue > 0.3) | (green > 0.6))  # no ink is like this
    box = figure.axes[0].get_window_extent()
    assert is_scale[:, int(box.x0) : int(box.x1)].any() == (layout.size > 0)
    for vector in ("svg", "pdf"):
        figure.savefig(BytesIO(), format=vector)


def test_a_large_array_is_drawn_as_its_values():
    photo = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8)
    [image] = lv.plot(photo).axes[0].images
    assert np.array_equal(image.get_array(), photo)


def test_the_map_follows_a_loop():
    [image] = lv.plot(L.column_major((2, 3)), "map", path=(1, 0)).axes[0].images
    assert np.ma.argmax(image.get_array(), axis=0).tolist() == [0, 1, 2, 3, 4, 5]
