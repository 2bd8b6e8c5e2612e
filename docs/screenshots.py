"""Retakes the manual's screenshots: `make screenshots`."""

from pathlib import Path

from tests.browser.driver import App, chromium, server

SHOTS = {
    "compare": ("compare", {}),
    "upload": ("", {}),
    "lasso": ("embedded", {"sample": "diabetes"}),
    "lesson": ("lessons", {"lesson": "Peeking"}),
}

with server() as address, chromium() as browser:
    for name, (page, settings) in SHOTS.items():
        app = App(browser, address).open(page, settings).settle(1500)
        app.screenshot(Path(__file__).with_name("images") / f"{name}.png")
