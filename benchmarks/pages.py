"""Our pages in Chromium beside a minimal Streamlit app: `python -m benchmarks.pages`.

The two take turns, so that both meet the same machine. A page is timed on a later visit, when its
result is there and only the showing is left.
"""

import sys
import time
from collections import defaultdict
from functools import partial
from itertools import cycle
from statistics import median

from benchmarks.tables import table
from featsel_ui.shell import PAGES
from tests.browser.driver import App, chromium, server

MINIMAL = (sys.executable, "-m", "streamlit", "run", "benchmarks/minimal_app.py")
TITLES = list(PAGES.values())
STARTS, ROUNDS = 3, 15

# From the key or click to the frame in which the script has ended, the title or the first chart
# is a new one, and every chart shows.
TIMER = """() => {
    const parts = () => [
        document.querySelector('h1')?.textContent, document.querySelector('.stPlotlyChart')];
    const shows = chart =>
        chart.querySelector('.trace, .hm')?.checkVisibility({visibilityProperty: true});
    const old = parts();
    window.took = new Promise((resolve, reject) => {
        setTimeout(reject, 30000, 'The page did not change.');
        const start = () => {
            const began = performance.now();
            const look = () => parts().some((part, at) => part !== old[at])
                && document.querySelector('[data-test-script-state=notRunning]')
                && !document.querySelector('[data-testid=stSkeleton]')
                && [...document.querySelectorAll('.stPlotlyChart')].every(shows)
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
    app.settle(250)
    return seconds


def change_page(app, title):
    return timed(app, app.link(title).click)


def move_cut(app, key):
    app.page.get_by_role("slider", name="Columns to keep").focus()
    return timed(app, partial(app.page.keyboard.press, key))


def interactions(ours, minimal):
    """For each action, our times and the minimal app's."""
    times = defaultdict(lambda: ([], []))
    for title in TITLES:
        ours.go(title)
    other_page = cycle(["Wrapper", "Filter"])
    for title in TITLES * ROUNDS:
        times[f"To {title}"][0].append(change_page(ours, title))
        times[f"To {title}"][1].append(change_page(minimal, next(other_page)))
    for title in ("Wrapper", "Embedded"):
        ours.go(title)
        for key in ["ArrowLeft", "ArrowRight"] * (ROUNDS // 2):
            for app, own in zip((ours, minimal), times[f"Moved cut, {title}"], strict=True):
                own.append(move_cut(app, key))
    ours.page.context.close()
    minimal.page.context.close()
    return times


def cell(ours, minimal, target):
    ratio = median(ours) / median(minimal)
    missed = "" if ratio <= target else ", missed"
    return f"{1000 * median(ours):,.0f} / {1000 * median(minimal):,.0f} ms = {ratio:.2f}x{missed}"


def main(browser):
    ours = [first_page(browser, "[data-testid=stDataFrame] canvas") for _ in range(STARTS)]
    minimal = [first_page(browser, ".point", MINIMAL) for _ in range(STARTS)]
    print("| Ours / minimal app | Sample | 100,000 x 40 | At most |\n" + "|---" * 4 + "|")
    print(f"| First page after a cold start | {cell(ours, minimal, 2)} | | 2x |", flush=True)
    large = "large.csv", table(100_000, 40).round(4).to_csv(index=False).encode()
    with server() as address, server(MINIMAL) as yardstick:
        app = App(browser, address).open().settle(10_000)  # while the server warms up
        small = interactions(app, App(browser, yardstick).open())
        app = App(browser, address).open().upload(large)
        big = interactions(app, App(browser, yardstick).open())
    for action in small:
        print(f"| {action} | {cell(*small[action], 1.5)} | {cell(*big[action], 1.5)} | 1.5x |")


if __name__ == "__main__":
    with chromium() as browser:
        main(browser)
