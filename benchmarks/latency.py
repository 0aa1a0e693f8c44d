"""From a key press on a slider to the painted picture, in real JupyterLab."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat

from tests.browser.lab import chromium, jupyterlab, open_notebook, run_all

from .measure import Row

OURS = """
import layoutviz as lv
lv.explore(lambda stride=16: lv.show(lv.Layout((16, 16), (1, stride))), stride=(16, 40))
"""
THEIRS = """
import matplotlib.pyplot as plt, numpy as np
from ipywidgets import interact

@interact(stride=(16, 40))
def draw(stride=16):
    offsets = lv.Layout((16, 16), (1, stride)).offsets()
    plt.imshow(offsets)
    for (i, j), offset in np.ndenumerate(offsets):
        plt.text(j, i, offset, ha="center", va="center", fontsize=7)
    plt.show()
"""
STEP = """async (output) => {
  const picture = () => output.querySelector(".lv-picture svg, img");
  const content = (p) => p?.src ?? p?.ariaLabel;
  const frame = () => new Promise(requestAnimationFrame);
  const before = content(picture()), start = performance.now();
  const slider = output.querySelector("[role=slider]");
  slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  while (!picture() || content(picture()) === before || picture().complete === false) {
    if (performance.now() - start > 60000) throw new Error("The picture never changed");
    await frame();
  }
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
}"""


def rows(folder: Path) -> Iterator[Row]:
    cells = [nbformat.v4.new_code_cell(source.strip()) for source in (OURS, THEIRS)]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), folder / "bench.ipynb")
    with jupyterlab(folder, folder) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 1280, "height": 2600})
        open_notebook(page, url("bench.ipynb"))
        run_all(page)
        page.locator(".widget-interact img").wait_for()

        def step(selector: str) -> float:
            page.wait_for_timeout(500)
            return page.locator(selector).evaluate(STEP)

        ratios = [step(".widget-interact") / step(".lv-explorer") for _ in range(10)]
    yield Row("`interact` ÷ `explore`, control to painted picture", median(ratios[1:]), at_least=10)
