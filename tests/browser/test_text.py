"""Users' text shows as typed and causes no request, and the app contacts no other host."""

import numpy as np
import pandas as pd

import featsel_core as fs

# Each would make the browser ask the app's own server for /bait, or change how it looks.
IMAGE, TAG = "![i](/bait)", "<img src=/bait>"
MARKED, FORMULA, LINK = "**b** :red[c] $x$", "=1+1 %{y} <b>", "<a href=/bait>a</a>"
TARGET = "[t](/bait) _y_"
BAIT = "a[href*=bait], a[*|href*=bait], img[src*=bait]"


def hostile_table():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(120, 4)), columns=[IMAGE, MARKED, FORMULA, LINK])
    frame[TAG] = rng.choice([IMAGE, LINK], 120)
    signal = frame.iloc[:, :4].sum(axis=1) + 2 * (frame[TAG] == IMAGE) + rng.normal(size=120)
    return frame.assign(**{TARGET: np.where(signal > 1, TAG, MARKED)})


def every_tab(app):
    yield app
    for title in app.page.get_by_role("tab").all_inner_texts()[1:]:
        yield app.tab(title)


def test_on_every_page_chart_and_report(app, address, tmp_path):
    requests = []
    app.page.on("request", lambda request: requests.append(request.url))
    app.open("", {"sample": IMAGE, TAG: ""})
    assert TAG in app.text
    app.upload((f"{IMAGE.replace('/', '')}.csv", hostile_table().to_csv(index=False).encode()))
    for page in (
        "Upload",
        "Filter",
        "Wrapper",
        "Embedded",
        "Projection",
        "Regression lab",
        "Compare",
    ):
        for view in every_tab(app.go(page)):
            assert not view.page.locator(BAIT).count(), page
    assert TARGET in app.text
    assert all(name in app.answer for name in (IMAGE, TAG, MARKED, FORMULA, LINK))

    (tmp_path / "report.html").write_bytes(app.download("Report"))
    app.go("Embedded").choose("Method", fs.DecisionTree.title).tab("Ranking").charts()
    ticks = app.page.locator(".ytick text").all_text_contents()
    assert set(ticks) == {IMAGE, TAG, MARKED, FORMULA, LINK}
    assert not app.tab("The tree").page.locator(BAIT).count()

    app.page.goto((tmp_path / "report.html").as_uri())
    assert app.charts() > 3
    assert not app.page.locator(BAIT).count()
    assert all(name in app.page.inner_text("body") for name in (IMAGE, TAG, MARKED, FORMULA, LINK))
    local = (address, "file:", "data:", "blob:")
    assert [url for url in requests if "/bait" in url or not url.startswith(local)] == []
