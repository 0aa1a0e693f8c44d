import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import NOTEBOOK, jupyterlab, open_notebook, run_all
from tests.support import LESSONS, ROOT

pytestmark = pytest.mark.browser
TALL = {"width": 1280, "height": 8000}  # JupyterLab draws only the cells in view.


@pytest.fixture
def url(tmp_path):
    shutil.copytree(ROOT / "notebooks", tmp_path / "course")
    with jupyterlab(tmp_path / "course", tmp_path) as address:
        yield address


def test_untrusted_lessons_show_their_pictures_before_they_are_run(page, url):
    page.set_viewport_size(TALL)
    for lesson in (LESSONS[1], LESSONS[-1]):
        outputs = [o for cell in nbformat.read(lesson, 4).cells for o in cell.get("outputs", [])]
        count = sum("<img src=" in o.get("data", {}).get("text/html", "") for o in outputs)
        open_notebook(page, url(lesson.name))
        pictures = page.locator(f"{NOTEBOOK} .jp-OutputArea img")
        expect(pictures).to_have_count(count)
        expect(page.locator(NOTEBOOK)).to_contain_text("Run the cell to get controls")
        assert pictures.evaluate_all("all => all.every(img => img.naturalWidth > 100 && img.alt)")


def test_a_control_changes_the_picture_and_hover_links_its_cells(page, url):
    page.set_viewport_size(TALL)
    open_notebook(page, url("01_strides.ipynb"))
    run_all(page)
    explorer = page.locator(".lv-explorer").first
    expect(explorer).to_contain_text("strides (4, 1)")
    explorer.locator(".widget-slider", has_text="down").get_by_role("slider").press("ArrowRight")
    expect(explorer).to_contain_text("strides (5, 1)")

    explorer.locator('[aria-label^="a[1, 2] is at"]').hover()
    expect(explorer.locator(".lv-readout")).to_have_text("a[1, 2] is at 0 + 1×5 + 2×1 = 7")
    expect(explorer.locator(".lit")).to_have_text(["7", "7"])

    picture = page.locator(".lv-picture").first
    picture.locator("[tabindex='0']").focus()
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowDown")
    expect(picture.locator(".lv-readout")).to_have_text("a[1, 1] is at 0 + 1×4 + 1×1 = 5")


def test_bad_text_shows_its_reason_and_an_example_recovers(page, url):
    open_notebook(page, url("playground.ipynb"))
    run_all(page)
    explorer = page.locator(".lv-explorer")
    explorer.locator("textarea").fill("real :: a(n,3)")
    expect(explorer.get_by_role("alert")).to_contain_text("'n' has no value")
    explorer.locator("select").first.select_option(label="(3,4):(1,3)")
    expect(explorer.locator("svg")).to_contain_text("strides (1, 3)")


def test_a_question_on_the_first_page_opens_at_its_answer(page, url):
    page.set_viewport_size(TALL)
    open_notebook(page, url("00_start_here.ipynb"))
    link = page.get_by_role("link", name="Which destination strides")
    link.wait_for()
    page.set_viewport_size({"width": 1280, "height": 900})
    link.click()
    expect(page.locator(f"{NOTEBOOK} h2", has_text="The transpose in one")).to_be_in_viewport()


PIXELS_THAT_DIFFER = """async (explorer) => {
  const next = (selector) => new Promise((found) => {
    const look = () => explorer.querySelectorAll(selector).forEach(found);
    new MutationObserver(look).observe(explorer, { childList: true, subtree: true });
  });
  const slider = explorer.querySelector("[role=slider]"), sketched = next("canvas");
  slider.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
  const canvas = await sketched, svg = await next(".lv-view > :only-child svg");
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(svg.outerHTML)}`;
  await image.decode();
  const [a, b] = [canvas, image].map((source) => {
    const pen = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    pen.fillStyle = "white";
    pen.fillRect(0, 0, canvas.width, canvas.height);
    pen.drawImage(source, 0, 0);
    return pen.getImageData(0, 0, canvas.width, canvas.height).data;
  });
  return a.filter((value, n) => Math.abs(value - b[n]) > 100).length / a.length;
}"""


def test_a_large_picture_is_sketched_as_its_svg_will_look(page, url, tmp_path):
    source = """import layoutviz as lv
lv.explore(lambda n: lv.show(lv.Layout((9, 14), (n, 2)), titles="<&>", buffer=120), n=(10, 14))"""
    notebook = nbformat.read(LESSONS[0], 4)
    notebook.cells, _ = [nbformat.v4.new_code_cell(source)], notebook.metadata.pop("widgets")
    nbformat.write(notebook, tmp_path / "course" / "large.ipynb")
    open_notebook(page, url("large.ipynb"))
    run_all(page)
    explorer = page.locator(".lv-explorer")
    expect(explorer).to_contain_text("strides (12, 2)")
    assert explorer.evaluate(PIXELS_THAT_DIFFER) < 0.001
    explorer.locator('[aria-label^="a[1, 1] is at"]').hover()
    expect(explorer.locator(".lv-readout")).to_contain_text("1×13 + 1×2 = 15")
