"""The penalty slider, the threshold curve and the Projection page, as a visitor uses them."""

import re
from io import BytesIO

import pandas as pd
from playwright.sync_api import expect


def kept(app):
    found = re.search(r"keeps (\d+) of", app.answer)
    return int(found[1]) if found else 0


def test_the_penalty_slider_takes_coefficients_to_zero_and_back(app):
    app.open("embedded", sample="diabetes")
    chosen = kept(app)
    assert app.charts() == 1
    assert 0 < kept(app.slide("Penalty", 20)) < chosen
    assert "as you set it" in app.answer
    assert kept(app.click("Back to the chosen")) == chosen
    assert app.tab("Choosing").charts() == 1


def test_a_typed_penalty_moves_the_slider_which_empties_its_box(app):
    app.open("embedded", sample="diabetes").page.get_by_text("Settings", exact=True).click()
    box = app.page.get_by_role("spinbutton", name="Fixed penalty")
    box.fill("7.77")
    box.press("Enter")
    expect(app.page.get_by_test_id("stSliderThumbValue").first).to_have_text("7.77")
    assert "λ = 7.77, as you set it" in app.settle().answer
    app.slide("Penalty", 3)
    expect(box).to_have_value("")
    slid = app.settle().page.get_by_test_id("stSliderThumbValue").first.inner_text()
    assert float(slid) > 7.77
    assert f"λ = {slid}, as you set it" in app.answer


def test_the_best_threshold_can_be_applied(app):
    app.open("embedded", {"embedded": "Ridge"}, sample="diabetes").tab("Best threshold")
    best = int(re.search(r"which keeps (\d+) column", app.text)[1])
    assert kept(app.click("Cut there")) == best
    assert "score above" in app.answer
    assert "cross-validation" in app.click("Back to the method's own cut").answer
    app.page.get_by_text("How it works").click()
    assert "Lambda, the penalty" in app.settle().text


def test_projections_are_drawn_and_downloaded(app):
    app.open("projection", sample="iris")
    assert "2 components hold 96%" in app.answer
    for tab in ("Loadings", "Scores"):
        assert app.tab(tab).charts() == 1
    table = pd.read_csv(BytesIO(app.download("CSV", menu="Projected table")))
    assert (list(table), len(table)) == (["species", "PC1", "PC2"], 150)
    assert "unseen rows" in app.choose("Method", "Discriminant axes (LDA)").answer
    assert "Use PCA" in app.open("projection", {"projection": "LDA"}, sample="diabetes").text
