"""The built site, with no kernel and no outside request."""

import re
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from tests.support import LESSONS, ROOT

pytestmark = pytest.mark.browser
SITE = ROOT / "build" / "site"
PAGES = [f"lessons/{lesson.stem}.html" for lesson in LESSONS]
PAGES += [f"{page.stem}.html" for page in sorted(ROOT.glob("docs/*.md"))]
PAGES += ["search.html", "genindex.html"]


@pytest.fixture(scope="module", params=["http", "file"])
def base(request):
    if request.param == "file":
        yield SITE.as_uri()
        return
    handler = partial(SimpleHTTPRequestHandler, directory=SITE)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def offline(page, base):
    faults = []

    def guard(route):
        if route.request.url.startswith(f"{base}/"):
            return route.continue_()
        faults.append(f"outside request: {route.request.url}")
        return route.abort()

    page.route("**/*", guard)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    yield page
    assert faults == []


def move_a_control(explorer):
    field = explorer.locator("select, input[type=range]").first
    if field.get_attribute("type") == "range":
        field.press("End" if field.input_value() == "0" else "Home")
    else:
        field.select_option(index=1 if field.evaluate("menu => menu.selectedIndex") == 0 else 0)


@pytest.mark.parametrize("name", PAGES)
def test_every_page(offline, base, name):
    assert (SITE / name).stat().st_size < 2_000_000
    offline.goto(f"{base}/{name}")
    explorers = offline.locator(".lv-explorer").all()
    assert bool(explorers) == name.startswith("lessons/")
    for explorer in explorers:
        view = explorer.locator(".lv-view")
        view.locator("[data-key]").first.hover()
        expect(view.locator(".lv-readout").first).to_contain_text(" is at ")
        offline.mouse.move(0, 0)
        before = view.text_content()
        move_a_control(explorer)
        expect(view).not_to_have_text(before)
    offline.set_viewport_size({"width": 375, "height": 700})
    assert offline.evaluate("document.documentElement.scrollWidth") <= 375


def test_sliders_pick_the_right_state(offline, base):
    offline.goto(f"{base}/lessons/01_strides.html")
    explorer = offline.locator(".lv-explorer").first
    for name, key in [("rows", "Home"), ("down", "End"), ("right", "Home"), ("offset", "End")]:
        explorer.get_by_label(name).first.press(key)
    expect(explorer.locator("desc")).to_contain_text("shape (2, 4), strides (5, -1), offset 3")
    expect(explorer.locator("output")).to_have_text(["2", "4", "5", "-1", "3"])


def test_free_text_offers_presets_and_solutions_are_folded(offline, base):
    offline.goto(f"{base}/lessons/07_moving_data.html")
    explorer = offline.locator(".lv-explorer").last
    expect(explorer).to_contain_text("needs a kernel")
    explorer.locator("select").select_option(label="nchw8c")
    expect(explorer.get_by_role("alert")).to_contain_text("try 'nChw8c'")
    solution = offline.get_by_text("10 channels pad to 16")
    expect(solution).to_be_hidden()
    offline.locator("summary", has_text="Solution").nth(1).click()
    expect(solution).to_be_visible()


def test_the_first_pages_links_reach_their_headings():
    html = (SITE / PAGES[0]).read_text("utf-8")
    links = re.findall(r'href="(\d\d_\w+\.html)#([^"]+)"', html)
    assert len(links) == 8 and ".ipynb" not in "".join(re.findall(r'href="[^"]*"', html))
    for name, anchor in links:
        assert f'id="{anchor}"' in (SITE / "lessons" / name).read_text("utf-8")
