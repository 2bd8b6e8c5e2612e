"""Starts the dashboard and drives it in Chromium, for tests, benchmarks and screenshots.

with server() as address, chromium() as browser:
    app = App(browser, address).open("filter", sample="iris")
"""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
CHROMIUM = os.environ.get("CHROMIUM") or next(
    filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None
)
PATIENCE_MS = 90_000
PROJECTOR, PHONE = (1280, 720), (390, 844)
STREAMLIT = (sys.executable, "-m", "streamlit", "run", "app.py")

expect.set_options(timeout=PATIENCE_MS)


class Address(str):
    """A server's address, with the id of its process."""

    pid: int


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def server(command=STREAMLIT, cwd=ROOT, base="", **environment):
    port = free_port()
    flags = [f"--server.port={port}", "--server.headless=true", f"--server.baseUrlPath={base}"]
    process = subprocess.Popen(
        [*command, *flags], cwd=cwd, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    address = Address(f"http://localhost:{port}/{base}".rstrip("/"))
    address.pid = process.pid
    try:
        wait_until_up(address, process)
        yield address
    finally:
        process.kill()
        process.wait()


def wait_until_up(address, process):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while process.poll() is None and time.monotonic() < deadline:
        try:
            urllib.request.urlopen(f"{address}/_stcore/health").close()
            return
        except OSError:
            time.sleep(0.05)
    raise RuntimeError("The dashboard did not start.")


@contextmanager
def chromium():
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=quiet)
        yield browser
        browser.close()


class App:
    """One visitor. Each action returns once the page has settled, jobs included."""

    def __init__(self, browser, address, size=PROJECTOR, theme="light"):
        viewport = {"width": size[0], "height": size[1]}
        self.address = address
        self.page = browser.new_context(viewport=viewport, color_scheme=theme).new_page()
        self.page.set_default_timeout(PATIENCE_MS)

    def open(self, path="", settings=None, **more):
        self.page.goto(f"{self.address}/{path}?{urlencode({**(settings or {}), **more})}")
        self.page.locator("h1").first.wait_for()
        return self.settle()

    def settle(self, quiet_ms=400):
        """Wait until nothing has been running, stale or loading for `quiet_ms`."""
        self.page.evaluate("window.busyAt = Date.now()")
        self.page.wait_for_function(
            """quiet => {
                const busy = document.querySelector(`[data-test-script-state=running],
                    [data-test-script-state=rerunRequested], [data-stale=true],
                    [data-testid=stSkeleton], [class*=st-key-cancel]`);
                if (busy || !window.busyAt) window.busyAt = Date.now();
                return Date.now() - window.busyAt > quiet;
            }""",
            arg=quiet_ms,
            polling=50,
        )
        raised = self.page.get_by_test_id("stException").all_inner_texts()
        assert not raised, raised[0]
        return self

    def link(self, title):
        return self.page.get_by_test_id("stTopNavLink").filter(has_text=title).first

    def go(self, title):
        self.link(title).click()
        return self.settle()

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        return self.settle()

    def tab(self, name):
        return self.click(name, role="tab")

    def choose(self, label, option):
        box = self.page.get_by_role("combobox", name=label).first
        box.click()
        box.fill(option)
        self.page.get_by_role("option", name=option, exact=True).first.click()
        return self.settle()

    def slide(self, label, steps):
        self.page.get_by_role("slider", name=label).first.focus()
        for _ in range(abs(steps)):
            self.page.keyboard.press("ArrowRight" if steps > 0 else "ArrowLeft")
        return self.settle(800)

    def upload(self, file, key="table"):
        """`file` is a path or (name, bytes); `key` is how the uploader's own key begins."""
        if isinstance(file, tuple):
            file = {"name": file[0], "mimeType": "application/octet-stream", "buffer": file[1]}
        with self.page.expect_response(lambda response: "upload_file" in response.url):
            self.page.locator(f"[class*=st-key-{key}] input[type=file]").set_input_files(file)
        return self.settle(800)

    def download(self, name, menu=None):
        """The bytes behind the button `name`, which is inside the pop-up `menu` if one is given."""
        if menu:
            self.page.get_by_test_id("stPopoverButton").filter(has_text=menu).first.click()
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name=name).locator("visible=true").last.click()
        if menu:
            self.page.keyboard.press("Escape")
            self.settle()
        return Path(download.value.path()).read_bytes()

    @property
    def text(self):
        return self.page.get_by_test_id("stMain").inner_text()

    @property
    def answer(self):
        return self.page.locator("[class*=st-key-answer]").first.inner_text()

    def charts(self):
        """How many charts have been drawn with something in them; waits for the first."""
        drawn = self.page.locator(".js-plotly-plot:has(.trace, .hm, .contour, canvas)")
        drawn.first.wait_for()
        return drawn.count()

    def screenshot(self, path, whole=False):
        """The window or, if `whole`, the page to its end."""
        size = self.page.viewport_size
        if whole:
            height = self.page.get_by_test_id("stMain").evaluate("main => main.scrollHeight")
            self.page.set_viewport_size({**size, "height": height})
            self.settle()
        self.page.screenshot(path=path)
        self.page.set_viewport_size(size)
        return self
