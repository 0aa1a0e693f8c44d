"""Reading the built site, which needs no Python and no outside request."""

import re
from html import unescape
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from matplotlib.image import imread
from playwright.sync_api import expect

from tests.browser.site import (
    PHONE,
    SITE,
    copied_by,
    fits_a_phone,
    has_loaded_python,
    tab_to,
    visitor,
)
from tests.support import LESSONS, ROOT

pytestmark = pytest.mark.browser
PAGES = [f"lessons/{lesson.stem}.html" for lesson in LESSONS]
PAGES += [f"{page.stem}.html" for page in sorted(ROOT.glob("docs/*.md"))]
PAGES += ["search.html", "genindex.html"]
STRIDES = "lessons/01_strides.html"


def move_a_control(explorer):
    field = explorer.locator("select, input").first
    if field.get_attribute("type") == "range":
        field.press("End" if field.input_value() == "0" else "Home")
    elif field.get_attribute("type") == "checkbox":
        field.press("Space")
    else:
        field.press("End" if field.evaluate("menu => menu.selectedIndex") == 0 else "Home")


def try_the_explorers(tab):
    tab.evaluate("document.querySelectorAll('details').forEach((fold) => (fold.open = true))")
    explorers = tab.locator(".lv-explorer").all()
    for explorer in explorers:
        view = explorer.locator(".lv-view")
        if view.locator("[data-key]").count():
            view.locator("[data-key]").first.focus()
            expect(view.locator(".lv-readout").first).not_to_be_empty()
        view.evaluate("view => view.firstChild.classList.add('before')")
        move_a_control(explorer)
        expect(view.locator(".before")).to_have_count(0)
        expect(view.locator(".lv-failed, .lv-error")).to_have_count(0)
    return len(explorers)


@pytest.mark.parametrize("name", PAGES)
def test_every_page_is_light_and_fits_a_phone(tab, name):
    assert (SITE / name).stat().st_size < 2_000_000
    tab.goto(name)
    assert not [asked for asked in tab.requests if re.search(r"outputs/\w+\.js", asked)]
    assert bool(try_the_explorers(tab)) == name.removeprefix("lessons/")[0].isdigit()
    assert fits_a_phone(tab) and not has_loaded_python(tab)


def test_every_link_reaches_its_page_and_its_anchor():
    pages = {SITE / name: (SITE / name).read_text("utf-8") for name in PAGES}
    for path, html in pages.items():
        for link in re.findall(r'<(?:a|img|image)\b[^>]* (?:href|src)="([^"]+)"', html):
            scheme, _, name, _, anchor = urlsplit(unescape(link))
            target = (path.parent / name).resolve() if name else path
            assert scheme or target.is_file(), (path.name, link)
            if anchor and not scheme and "=" not in anchor:
                assert f'id="{unquote(anchor)}"' in unescape(pages[target]), (path.name, link)


def test_sliders_pick_the_state_that_they_show(tab):
    tab.goto(STRIDES)
    explorer = tab.locator(".lv-explorer", has=tab.get_by_label("offset")).first
    for name, key in [("down", "End"), ("right", "Home"), ("offset", "End")]:
        explorer.get_by_label(name).first.press(key)
    expect(explorer.locator("desc")).to_contain_text("shape (3, 4), strides (5, -1), offset 3")
    expect(explorer.locator("output")).to_have_text(["5", "-1", "3"])


def test_a_screen_reader_gets_a_sliders_value_and_not_its_position(tab):
    tab.goto(STRIDES)
    slider = tab.get_by_role("slider", name="right", exact=True).first
    expect(slider).to_have_attribute("aria-valuetext", slider.locator("+ output").inner_text())
    slider.press("Home")
    expect(slider).to_have_value("0")
    expect(slider).to_have_attribute("aria-valuetext", "-1")


def test_the_cheat_sheets_tables_fit_a_phone(browser, base):
    with visitor(browser, base, viewport=PHONE) as tab:
        tab.goto("cheat_sheet.html")
        hidden = "all => all.map((table) => table.scrollWidth - table.clientWidth)"
        assert set(tab.locator(".table-wrapper").evaluate_all(hidden)) == {0}


def test_play_moves_its_slider_to_the_end(tab):
    tab.clock.install()
    tab.goto("lessons/09_what_layout_costs.html")
    button = tab.locator(".lv-controls button").first
    slider = tab.locator("label:has(+ button) input").first
    button.press("Enter")
    expect(button).to_have_text("Pause")
    tab.clock.run_for("01:00")
    expect(slider).to_have_value(slider.get_attribute("max"))
    expect(button).to_have_text("Play")


def test_an_explorer_says_that_its_states_did_not_arrive_and_tries_again(tab):
    tab.goto(STRIDES)
    explorer = tab.locator(".lv-explorer").first
    tab.route("**/outputs/*.js", lambda route: route.abort())
    move_a_control(explorer)
    expect(explorer.get_by_role("alert")).to_contain_text("could not be loaded")
    tab.unroute("**/outputs/*.js")
    tab.faults.clear()
    move_a_control(explorer)
    expect(explorer.locator("svg").first).to_be_visible()


def test_opened_as_a_file_it_has_explorers_and_says_why_it_has_no_python(browser):
    with visitor(browser, f"{SITE.as_uri()}/") as tab:
        tab.goto(STRIDES)
        assert try_the_explorers(tab)
        tab.goto("lessons/playground.html#layout=5x7")
        expect(tab.get_by_role("status")).to_contain_text("python -m http.server")


@pytest.mark.parametrize("look", ["Sheared", "Striped", "Nine grey tiles", "Noise"])
def test_a_wrong_picture_leads_to_a_lesson_and_to_code_that_mends_it(tab, look):
    tab.goto("index.html")
    link = tab.locator(".lv-gallery a", has_text=look)
    wrong = link.locator("img").get_attribute("src")
    tab_to(link)
    tab.keyboard.press("Enter")
    case = tab.locator(".lv-case", has=tab.locator(f'img[src="{wrong}"]'))
    expect(case).to_be_in_viewport()
    assert case.get_by_role("link", name="Lesson").get_attribute("href").startswith("lessons/")
    names = {"np": np, "path": (SITE / wrong).with_suffix(".raw")}
    exec(copied_by(case.get_by_role("button")), names)
    right = imread(SITE / case.locator("img").last.get_attribute("src"))
    assert abs(np.atleast_3d(names["image"]).astype(float) - right).mean() < 5  # JPEG's losses


def test_every_example_of_the_api_runs_as_it_is_copied(tab, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tab.goto("api.html")
    buttons = tab.locator(".doctest").get_by_role("button").all()
    assert len(buttons) == tab.locator("pre", has_text=">>>").count() >= 20
    for button in buttons:
        exec(f"import layoutviz as lv\n{copied_by(button)}", {})


@pytest.mark.parametrize("query", ["lv.diagnose", "lv.ftorch.advise", "lv.Layout.reshape"])
def test_a_search_for_a_name_leads_to_its_entry(tab, query):
    tab.goto("index.html")
    tab.get_by_placeholder("Search").fill(query)
    tab.keyboard.press("Enter")
    tab.locator("ul.search a").first.click()
    entry = tab.locator(".sig:target")
    expect(entry).to_contain_text(f"{query.split('.')[-1]}(")
    expect(entry).to_be_in_viewport()


def test_the_keyboard_opens_a_phones_menu(browser, base):
    with visitor(browser, base, viewport=PHONE) as tab:
        tab.goto("index.html")
        link = tab.locator(".sidebar-tree").get_by_role("link", name="Fix my array")
        expect(link).not_to_be_in_viewport()
        tab_to(link)
        expect(link).to_be_in_viewport()


CONTRASTS = """(elements) => elements.map((element) => {
  const paper = (e) => {
    const colour = getComputedStyle(e).backgroundColor;
    return colour.startsWith("rgba") ? paper(e.parentElement) : colour;
  };
  const linear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
  const light = (colour) => colour.match(/\\d+/g).slice(0, 3)
    .reduce((sum, v, n) => sum + [0.2126, 0.7152, 0.0722][n] * linear(v / 255), 0.05);
  const [a, b] = [getComputedStyle(element).color, paper(element)].map(light);
  return [Math.max(a / b, b / a), element.outerHTML.slice(0, 80)];
})"""


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_text_and_controls_have_the_contrast_that_wcag_asks_for(browser, base, theme):
    with visitor(browser, base, color_scheme=theme) as tab:
        for name in ("index.html", "fix.html", STRIDES, "lessons/playground.html"):
            tab.goto(name)
            texts = tab.locator("article :is(p, a, label, button, [name], select, summary, strong)")
            ratio, element = min(texts.evaluate_all(CONTRASTS))
            assert ratio >= 4.5, (name, element)
