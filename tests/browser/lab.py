"""A real JupyterLab on the loopback address, and Chromium to drive it."""

import os
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from urllib.error import URLError
from urllib.request import ProxyHandler, build_opener

from playwright.sync_api import expect, sync_playwright

NOTEBOOK = ".jp-NotebookPanel:not(.lm-mod-hidden)"
expect.set_options(timeout=60_000)


@contextmanager
def chromium():
    """The one named by $CHROMIUM, or on the PATH, or else Playwright's own."""
    names = [os.environ.get("CHROMIUM", "chromium"), "google-chrome", "chromium-browser"]
    path = next(filter(None, map(shutil.which, names)), None)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@contextmanager
def jupyterlab(folder, settings):
    """Serve `folder` with a fresh profile, in which no notebook is trusted. Yields path -> URL."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    token = secrets.token_hex(16)
    homes = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR")
    command = [
        *(sys.executable, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"),
        f"--port={port}",
        f"--IdentityProvider.token={token}",
        "--LabApp.expose_app_in_browser=True",
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    environment = os.environ | dict.fromkeys(homes, str(settings))
    with (settings / "server.log").open("w") as log:
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        _wait_for(f"http://127.0.0.1:{port}/api")
        yield lambda path: f"http://127.0.0.1:{port}/lab/tree/{path}?reset&token={token}"
    finally:
        server.terminate()
        server.wait(30)


def _wait_for(url):
    for _ in range(300):
        try:
            return build_opener(ProxyHandler({})).open(url, timeout=5).close()
        except URLError:
            time.sleep(0.2)
    raise TimeoutError("JupyterLab did not start")


def command(page, name, **arguments):
    page.evaluate("([n, a]) => { jupyterapp.commands.execute(n, a) }", [name, arguments])


def open_notebook(page, url):
    page.goto(url)
    expect(page.locator(f"{NOTEBOOK} .jp-Cell").first).to_be_visible()
    wait_for_kernel(page)


def wait_for_kernel(page):
    kernel = "jupyterapp.shell.currentWidget?.sessionContext?.session?.kernel"
    page.wait_for_function(f"{kernel}?.status === 'idle'", timeout=90_000)


def run_all(page):
    page.evaluate("async () => { await jupyterapp.commands.execute('notebook:run-all-cells') }")
    wait_for_kernel(page)
