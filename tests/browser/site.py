"""A visitor to the built site, who can reach nothing else."""

from contextlib import contextmanager

from playwright.sync_api import expect

from tests.support import ROOT

SITE = ROOT / "build" / "site"
PHONE = {"width": 375, "height": 700}
MARKUP = "<img src=x onerror=alert(1)>"


@contextmanager
def visitor(browser, base, **options):
    """A page whose `requests` lists what it asks for. Any fault that is left in `faults` fails."""
    options = {"viewport": {"width": 1280, "height": 900}, **options}
    context = browser.new_context(
        base_url=base, permissions=["clipboard-read", "clipboard-write"], **options
    )
    page = context.new_page()
    page.requests, page.faults = [], []

    def guard(route):
        request = route.request
        page.requests.append(request.url.removeprefix(base))
        if request.url.startswith(base) and request.method == "GET":
            return route.continue_()
        page.faults.append(f"{request.method} {request.url}")
        return route.abort()

    context.route("**/*", guard)
    page.on("console", lambda message: message.type == "error" and page.faults.append(message.text))
    page.on("pageerror", lambda error: page.faults.append(str(error)))
    page.on("dialog", lambda dialog: (page.faults.append(dialog.message), dialog.dismiss()))
    # Playwright starts to catch file choosers a moment after their first listener is added. That
    # is too late for a key that is pressed straight after expect_file_chooser.
    page.on("filechooser", lambda _: None)
    yield page
    context.close()
    assert page.faults == []


def has_loaded_python(page):
    return any("_static/python/" in name or "worker.js" in name for name in page.requests)


def fits_a_phone(page):
    size = page.viewport_size
    page.set_viewport_size(PHONE)
    width = page.evaluate("document.documentElement.scrollWidth")
    page.set_viewport_size(size)
    return width <= PHONE["width"]


def copied_by(button):
    button.press("Enter")
    expect(button).to_have_text("Copied")
    return button.page.evaluate("navigator.clipboard.readText()")


def tab_to(target):
    """Reach an element by the Tab key alone."""
    for _ in range(200):
        target.page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    raise AssertionError(f"Tab never reaches {target}")
