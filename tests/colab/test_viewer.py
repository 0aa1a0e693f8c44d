"""The viewer in a real kernel that has Colab's versions."""

import nbformat
import pytest

from tests.colab.test_colab import executed, widget_views

pytestmark = pytest.mark.install
SOURCES = [
    "import layoutviz as lv\nv = lv.viewer(bytes(range(200)), (10, 20), 'uint8')\nv",
    "v.controls['row length'].value = 100\nv.controls['type'].value = 'int16'",
    "import ipywidgets\nprint(ipywidgets.__version__, v.array.shape, v.controls['pitch'].value)",
]


def test_a_move_reaches_the_array_and_the_front_end():
    notebook = executed([*map(nbformat.v4.new_code_cell, SOURCES)])
    assert notebook.cells[-1].outputs[0].text == "7.7.1 (1, 100) 200\n"
    [view], [saved] = widget_views(notebook), notebook.metadata.widgets.values()
    [child] = saved["state"][view["model_id"]]["state"]["children"]
    frame = saved["state"][child.removeprefix("IPY_MODEL_")]["state"]["frame"]
    assert "Shape (1, 100) of little-endian int16" in frame["html"]
