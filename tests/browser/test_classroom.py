"""The site's slides and hand-outs, each copied alone to another folder and opened as a file."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from docs.classroom import has_deck
from tests.browser.site import SITE, fits_a_phone, visitor
from tests.browser.test_site import move_a_control
from tests.support import LESSONS

pytestmark = pytest.mark.browser
each = pytest.mark.parametrize("name", [path.stem for path in LESSONS if has_deck(path.stem)])
MIN_FONT, MIN_SCALE = 18, 0.6  # of a slide's text, in pixels of 1280 by 720, and of its figure
MEASURES = """(slides) => slides.map((slide) => {
  const frame = slide.querySelector(".body").getBoundingClientRect();
  const boxes = [...slide.querySelectorAll(".text, .scaled")].map((e) => e.getBoundingClientRect());
  return {
    spill: Math.max(...boxes.flatMap((b) => [b.bottom - frame.bottom, b.right - frame.right])),
    font: parseFloat(getComputedStyle(slide.querySelector(".text")).fontSize),
    scale: Number(slide.querySelector("figure")?.dataset.scale ?? 1),
  };
})"""


@contextmanager
def alone(browser, folder, name):
    copy = shutil.copy(SITE / name, folder / "alone.html")
    with visitor(browser, copy.as_uri(), viewport={"width": 1280, "height": 720}) as tab:
        tab.goto(copy.as_uri())
        yield tab


@each
def test_every_slide_fits_and_can_be_read_and_its_controls_work(browser, tmp_path, name):
    with alone(browser, tmp_path, f"slides/{name}.html") as tab:
        slides = tab.locator(".slide")
        for number, slide in enumerate(slides.evaluate_all(MEASURES), 1):
            assert slide["spill"] < 2, number
            assert slide["font"] >= MIN_FONT and slide["scale"] >= MIN_SCALE, number
        for number, slide in enumerate(slides.all(), 1):
            for explorer in slide.locator(".lv-explorer[data-states]").all():
                tab.evaluate(f"location.hash = {number}")
                expect(slide).to_be_visible()
                explorer.locator(".lv-view").evaluate("v => v.firstChild.classList.add('before')")
                move_a_control(explorer)
                expect(explorer.locator(".before, .lv-failed, .lv-error")).to_have_count(0)


def test_the_keys_go_from_the_symptom_to_a_prediction_and_then_reveal_it(browser, tmp_path):
    with alone(browser, tmp_path, "slides/01_strides.html") as tab:
        slide = tab.locator(".slide:visible")
        expect(slide.locator("svg image")).to_be_visible()
        for _ in range(tab.locator(".slide").count()):
            if slide.locator(".reveal").count():
                break
            tab.keyboard.press("ArrowRight")
        expect(slide.locator(".label")).to_have_text("Predict")
        expect(slide.locator(".reveal")).to_be_hidden()
        place = slide.locator("footer").inner_text()
        slide.get_by_role("slider").first.press("ArrowRight")  # It moves the slider, and no more.
        expect(slide.locator(".reveal")).to_be_hidden()
        tab.keyboard.press("PageDown")
        expect(slide.locator(".reveal")).to_be_visible()
        tab.reload()
        expect(slide.locator("footer")).to_have_text(place)
        tab.keyboard.press("n")
        expect(tab.locator("aside")).to_contain_text("lv.explore")
        tab.keyboard.press("End")
        expect(slide.locator("h2")).to_have_text("Recap")


@each
def test_a_handout_keeps_its_answers_folded_and_prints_no_tags(browser, tmp_path, name):
    with alone(browser, tmp_path, f"handouts/{name}.html") as tab:
        assert tab.locator("summary", has_text="Solution").count() >= 3
        expect(tab.locator("details[open]")).to_have_count(0)
        assert tab.locator("svg.lv:visible").count() and fits_a_phone(tab)
        answers = tab.locator("summary", has_text="Answer").count()
        for medium in ("screen", "print"):
            tab.emulate_media(media=medium)
            text = tab.locator("body").inner_text()
            assert not [raw for raw in ("</", "<details", "<span", "A right answer") if raw in text]
        expect(tab.locator("section.on-paper > ol > li:visible")).to_have_count(answers)


def test_a_lesson_links_to_its_deck_and_the_list_to_them_all(tab):
    tab.goto("lessons/01_strides.html")
    tab.locator(".lv-preface").get_by_role("link", name="slides").click()
    expect(tab.locator(".slide:visible h2")).to_have_text("01 Strides")
    tab.goto("slides/index.html")
    expect(tab.get_by_role("link", name="Slides")).to_have_count(len(LESSONS) - 1)
