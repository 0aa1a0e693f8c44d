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
