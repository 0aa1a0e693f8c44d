"""Real data: the pixels that are drawn, decoded from the SVG by Pillow."""

import base64
import subprocess
import sys
from io import BytesIO
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
import torch
import xarray
from matplotlib.cbook import get_sample_data
from PIL import Image

import layoutviz as lv
from tests.support import SVG, words

PHOTO = np.array(Image.open(get_sample_data("grace_hopper.jpg")))[::4, ::4].copy()
TERRAIN = get_sample_data("jacksboro_fault_dem.npz")["elevation"][::4, ::4].copy()
RED = [0xDF, 0x3D, 0x32]


def images(picture):
    found = ElementTree.fromstring(picture.to_svg()).iter(f"{SVG}image")
    data = [base64.b64decode(image.get("href").partition(",")[2]) for image in found]
    return [np.array(Image.open(BytesIO(png)).convert("RGB")) for png in data]


@pytest.mark.parametrize(
    "thing",
    [
        PHOTO,
        PHOTO.transpose(2, 0, 1),
        torch.from_numpy(PHOTO).permute(2, 0, 1)[None],
        np.dstack([PHOTO, PHOTO[..., :1]]),
        xarray.DataArray(PHOTO, dims=["y", "x", "band"]),
    ],
    ids=["HWC", "CHW", "NCHW", "RGBA", "xarray"],
)
def test_a_photograph_is_drawn_pixel_for_pixel(thing):
    [drawn] = images(lv.show(thing))
    assert np.array_equal(drawn, PHOTO)


def test_a_layout_over_real_values_looks_as_numpy_reads_it():
    sheared = lv.Layout((140, 131, 3), (393, 3, 1))
    [drawn] = images(lv.show(sheared, buffer=PHOTO.ravel()))
    assert np.array_equal(drawn, PHOTO.ravel()[: sheared.size].reshape(sheared.shape))


def test_a_blocked_format_is_read_through_its_blocks():
    planes = PHOTO.transpose(2, 0, 1)[None]
    plain, blocked = (lv.onednn.from_tag(planes.shape, tag) for tag in ("nchw", "nChw8c"))
    [drawn] = images(lv.show(blocked, buffer=lv.onednn.reorder(planes.ravel(), plain, blocked)))
    assert np.array_equal(drawn, PHOTO)


def test_a_map_has_the_colours_of_imshow():
    [drawn] = images(lv.show(TERRAIN))
    scaled = (TERRAIN - TERRAIN.min()) / np.ptp(TERRAIN)
    assert np.abs(drawn - 255 * matplotlib.colormaps["viridis"](scaled)[..., :3]).max() < 12
    assert f"{TERRAIN.min()} to {TERRAIN.max()}" in words(lv.show(TERRAIN))


def test_a_fill_value_does_not_flatten_the_rest():
    picture = lv.show(np.where(TERRAIN < 400, 1e20, TERRAIN))
    [drawn] = images(picture)
    assert "some lie beyond" in words(picture) and "beyond" not in words(lv.show(TERRAIN))
    assert len(np.unique(drawn.reshape(-1, 3), axis=0)) > 200


def test_readings_of_one_buffer_share_one_scale():
    whole, corner = images(lv.show(TERRAIN, TERRAIN[50:, 60:]))
    assert np.array_equal(corner, whole[50:, 60:])


def test_reads_outside_the_buffer_are_striped():
    picture = lv.show(lv.Layout((90, 101), (101, 1)), buffer=TERRAIN.ravel())
    is_red = (images(picture)[0] == RED).all(axis=-1)
    assert not is_red[:86].any() and 0.5 < is_red[86:].mean() < 1
    assert "fall outside the buffer" in words(picture)


def test_a_stack_is_tiles_and_says_how_many_it_leaves_out():
    picture = lv.show(np.stack([TERRAIN + 100 * n for n in range(6)], axis=-1))
    assert [tile.shape[:2] for tile in images(picture)] == [TERRAIN.shape] * 4
    assert "[:,:,3] (4 of 6 shown)" in words(picture)


def test_three_time_steps_are_not_taken_for_colours():
    assert len(images(lv.show(np.stack([TERRAIN] * 3)))) == 3


def test_sound_is_one_trace_a_channel():
    stereo = np.sin(np.arange(20_000)).reshape(-1, 2)
    assert lv.show(stereo).to_svg().count("<polyline") == 2


def test_a_trace_shows_every_spike():
    rows = np.pad(np.ones((48, 190)), [(0, 0), (0, 1)])
    line = ElementTree.fromstring(lv.show(rows.ravel()).to_svg()).find(f".//{SVG}polyline")
    heights = np.array(line.get("points").replace(",", " ").split(), float)[1::2]
    assert np.count_nonzero(heights == heights.max()) == 48


@pytest.mark.parametrize(
    "array",
    [
        np.broadcast_to(np.float32(2.5), (10**5, 10**5)),
        np.full((30, 30), np.nan),
        np.ma.masked_all((30, 30)),
        np.eye(30, dtype=bool),
        np.eye(30) * 1j,
        np.array([[1e308, -1e308] * 15] * 30),
        TERRAIN.astype("f4").byteswap(),
        torch.ones(30, 30, dtype=torch.bfloat16, requires_grad=True),
    ],
    ids=range(8),
)
@pytest.mark.filterwarnings("error")
def test_awkward_values_draw_without_a_warning(array):
    [drawn] = images(lv.show(array))
    assert drawn.shape[:2] == tuple(min(n, 256) for n in array.shape)


def test_colour_chooses_between_an_image_and_cells():
    assert not images(lv.show(TERRAIN, colour="address"))
    assert images(lv.show(np.eye(3), colour="value"))[0].shape == (3, 3, 3)
    with pytest.raises(lv.LayoutError, match="needs values"):
        lv.show(lv.Layout(3, 1), colour="value")


def test_it_needs_only_numpy():
    code = """import sys, numpy, layoutviz
sys.modules.update(matplotlib=None, PIL=None, ipywidgets=None, torch=None)
assert "<image" in layoutviz.show(numpy.eye(50))._html()"""
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_sample_runs_from_edge_to_edge():
    large = np.zeros((1021, 1021, 3), np.uint8)
    large[-1], large[::4, 0] = 200, 90
    [drawn] = images(lv.show(large))
    assert np.array_equal(drawn, large[::4, ::4])
