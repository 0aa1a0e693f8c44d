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
# It waits on changes to the page. Polling each frame would take CPU time from the kernel.
STEP = """async (output) => {
  const picture = () => output.querySelector(".lv-picture :is(svg, canvas), img");
  const content = () => picture()?.src ?? picture()?.ariaLabel;
  const slider = output.querySelector("[role=slider]"), before = content();
  slider.scrollIntoView();
  await new Promise((rested) => setTimeout(rested, 800));
  const start = performance.now();
  await new Promise((changed, fail) => {
    const watcher = new MutationObserver(() => {
      if (content() && content() !== before) changed(watcher.disconnect());
    });
    watcher.observe(output, { childList: true, subtree: true });
    setTimeout(fail, 60000, new Error("The picture never changed"));
    slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  });
  await picture().decode?.();
  await new Promise(requestAnimationFrame);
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
        page.set_viewport_size({"width": 1280, "height": 900})

        def step(selector: str) -> float:
            return page.locator(selector).evaluate(STEP)

        ratios = [step(".widget-interact") / step(".lv-explorer") for _ in range(10)]
    yield Row("`interact` ÷ `explore`, control to painted picture", median(ratios[1:]), at_least=10)
