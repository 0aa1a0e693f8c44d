"""From a key press on a slider to the painted picture, in real JupyterLab."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

import nbformat

from tests.browser.lab import chromium, jupyterlab, open_notebook, run_all

from .measure import Row

SET_UP = """
import matplotlib.pyplot as plt, numpy as np, layoutviz as lv
from ipywidgets import interact
from matplotlib.cbook import get_sample_data

pixels = plt.imread(get_sample_data("grace_hopper.jpg")).reshape(-1, 3)

def photo(length=490):
    return pixels[: 560 * length].reshape(560, length, 3)

def annotated(layout):
    offsets = layout.offsets()
    plt.imshow(offsets)
    for (i, j), offset in np.ndenumerate(offsets):
        plt.text(j, i, offset, ha="center", va="center", fontsize=7)

def pair(thing, draw, slider):
    display(lv.explore(lambda n=slider[0]: thing(n), n=slider))
    interact(lambda n=slider[0]: (draw(thing(n)), plt.show())[1], n=slider)
"""
# What is measured, its cell, and its floor
CASES = [
    ("256 cells", "pair(lambda n: lv.Layout((16, 16), (1, n)), annotated, (16, 40))", 4),
    ("12 cells", "pair(lambda n: lv.Layout((3, 4), (1, n)), annotated, (3, 20))", None),
    ("a 560×500 photograph", "pair(photo, plt.imshow, (490, 520))", 3),
]
# It waits on changes to the page. Polling each frame would take CPU time from the kernel.
STEP = """async (output) => {
  const picture = () => output.querySelector(".lv-picture svg, img");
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
  for (const image of [picture(), ...picture().querySelectorAll("image")]) await image.decode?.();
  await new Promise(requestAnimationFrame);
  await new Promise((painted) => setTimeout(painted));
  return performance.now() - start;
}"""


def rows(folder: Path) -> Iterator[Row]:
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    with jupyterlab(folder, folder) as url, chromium() as browser:
        for n, (work, source, floor) in enumerate(CASES):
            cells = [nbformat.v4.new_code_cell(text.strip()) for text in (SET_UP, source)]
            notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
            nbformat.write(notebook, folder / f"{n}.ipynb")
            page = browser.new_page(viewport={"width": 1280, "height": 4000})
            open_notebook(page, url(f"{n}.ipynb"))
            run_all(page)
            page.locator(".widget-interact img").wait_for()
            page.set_viewport_size({"width": 1280, "height": 900})
            theirs, ours = page.locator(".widget-interact"), page.locator(".lv-explorer")
            ratios = [theirs.evaluate(STEP) / ours.evaluate(STEP) for _ in range(10)]
            page.close()
            yield Row(f"`interact` ÷ `explore`, {work}", median(ratios[1:]), at_least=floor)
