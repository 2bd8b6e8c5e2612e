import io

import numpy as np
import pandas as pd
from numpy.testing import assert_allclose

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from tests.browser.driver import App


def test_fit_save_load_and_predict(app, browser, address):
    app.open("regression_lab", sample="boston")
    assert "lstat goes with 0.525 less medv" in app.answer
    assert app.click("Next: Ridge").charts() == 2
    saved = app.slide("Penalty", 5).tab("Save and predict").download("Save the model")
    data, penalty = SAMPLES["boston"].dataset(), fs.regression.load(saved).settings["penalty"]
    assert penalty > fs.regression.Ridge().fit(data).settings["penalty"]

    rows = data.frame.head(7).drop(columns=["medv", "fold"]).iloc[:, ::-1]
    rows.loc[2, "rm"] = np.nan
    later = App(browser, address).open("regression_lab").tab("Save and predict")
    assert "damaged" in later.upload(("cut.json", saved[:400]), key="model").text
    assert "Ridge, predicts medv" in later.upload(("model.json", saved), key="model").answer
    lacking = rows.drop(columns="nox").to_csv(index=False).encode()
    assert "lacks nox" in later.upload(("lacking.csv", lacking), key="rows").text
    later.upload(("new.csv", rows.to_csv(index=False).encode()), key="rows")
    assert "rm: 1 row with a gap" in later.text
    predictions = pd.read_csv(io.BytesIO(later.download("CSV", menu="Predictions")))
    later.page.context.close()
    expected = fs.regression.Ridge(penalty=penalty).fit(data).predict(rows)
    assert_allclose(predictions["predicted medv"], expected, rtol=1e-12)


def test_a_selection_from_another_page_withholds_p_values_and_travels_in_a_link(app):
    app.open("embedded", {"cut.Lasso.top": 2}, sample="diabetes").go("Regression lab")
    assert "withheld" not in app.text
    app.page.get_by_text("last selected").click()
    assert "p-values are withheld" in app.settle().text
    shown = app.answer
    app.page.reload()
    app.page.get_by_text("Start from the 2 columns").wait_for()
    assert app.settle().answer == shown


def test_the_walk_down_the_bowl_plays(app):
    app.open("regression_lab", {"lab.model": "GradientDescent"}).charts()
    drawn = "document.querySelector('.js-plotly-plot')._fullData[2].x.length"
    app.page.locator(".updatemenu-button").click()
    app.page.wait_for_function(f"{drawn} < 10")
    app.page.wait_for_function(f"{drawn} > 10")
