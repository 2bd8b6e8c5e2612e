"""Our pages in Chromium beside a minimal Streamlit app: `python -m benchmarks.pages`."""

import sys
import time
from statistics import median

from benchmarks.tables import table
from tests.browser.driver import App, chromium, server

MINIMAL = (sys.executable, "-m", "streamlit", "run", "benchmarks/minimal_app.py")
STARTS, REPEATS = 3, 12

# From the key or click to the frame in which the new chart shows and the script has ended.
TIMER = """() => {
    const SEEN = {visibilityProperty: true};
    const chart = () => document.querySelector('.js-plotly-plot .cartesianlayer');
    const [old, drawn] = [chart(), chart().innerHTML];
    window.took = new Promise(resolve => {
        const start = () => {
            const began = performance.now();
            const look = () => chart()?.querySelector('.point')?.checkVisibility(SEEN)
                && (chart() !== old || chart().innerHTML !== drawn)
                && document.querySelector('[data-test-script-state=notRunning]')
                ? resolve((performance.now() - began) / 1000) : requestAnimationFrame(look);
            look();
        };
        for (const event of ['keydown', 'click'])
            addEventListener(event, start, {once: true, capture: true});
    });
}"""


def first_page(browser, drawn, *command):
    """From starting the server to the first page drawn."""
    start = time.perf_counter()
    with server(*command) as address:
        page = App(browser, address).page
        page.goto(address)
        page.locator(drawn).first.wait_for(state="attached")
        page.locator("[data-test-script-state=notRunning]").wait_for()
        seconds = time.perf_counter() - start
        page.context.close()
    return seconds


def timed(app, action):
    app.page.evaluate(TIMER)
    action()
    seconds = app.page.evaluate("window.took")
    app.settle()
    return seconds


def interactions(app):
    app.go("Wrapper").go("Filter").go("Wrapper").charts()
    links = app.page.get_by_test_id("stTopNavLink")
    titles = ["Filter", "Wrapper"] * (REPEATS // 2)
    changes = [timed(app, links.filter(has_text=title).first.click) for title in titles]
    app.page.get_by_role("slider", name="Columns to keep").focus()
    keys = ["ArrowLeft", "ArrowRight"] * (REPEATS // 2)
    cuts = [timed(app, lambda key=key: app.page.keyboard.press(key)) for key in keys]
    app.page.context.close()
    return median(changes), median(cuts)


def row(what, ours, minimal, target):
    ratio = ours / minimal
    verdict = f"{target}x" + ("" if ratio <= target else ", missed")
    print(f"| {what} | {ours:.2f} s | {minimal:.2f} s | {ratio:.2f}x | {verdict} |", flush=True)


def main(browser):
    print("| In the browser | Ours | Minimal app | Ratio | At most |\n" + "|---" * 5 + "|")
    ours = median(first_page(browser, "[data-testid=stDataFrame] canvas") for _ in range(STARTS))
    minimal = median(first_page(browser, ".point", MINIMAL) for _ in range(STARTS))
    row("First page after a cold start", ours, minimal, 2)
    with server(MINIMAL) as address:
        change, cut = interactions(App(browser, address).open())
    large = table(100_000, 40).round(4).to_csv(index=False).encode()
    with server() as address:
        for name, file in (("sample", None), ("100,000 x 40", ("large.csv", large))):
            app = App(browser, address).open().settle(10_000)
            our_change, our_cut = interactions(app.upload(file) if file else app)
            row(f"Change of page, {name}", our_change, change, 1.5)
            row(f"Moved cut, {name}", our_cut, cut, 1.5)


if __name__ == "__main__":
    with chromium() as browser:
        main(browser)
