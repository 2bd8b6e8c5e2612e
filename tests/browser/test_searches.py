"""The searches' own views on the Wrapper page."""

from tests.browser.driver import PHONE, App


def test_rfe_shows_its_order_curve_and_stability(app):
    app.open("wrapper", sample="boston")
    assert "lstat, rm" in app.answer
    assert app.charts() == 1
    assert "search's own curve" in app.tab("Error by size").text
    assert "two resamples share" in app.tab("Stability").text
    assert app.charts() == 1


def test_stepwise_can_be_followed_step_by_step(app):
    app.open("wrapper", sample="boston", wrapper="Stepwise").tab("Step by step")
    assert "from no column, tries 13 candidates and adds lstat" in app.text
    assert "from lstat, tries 12 candidates and adds rm" in app.slide("Step", 1).text
    assert app.charts() == 1


def test_best_subset_is_shown_beside_forward_stepwise(app):
    app.open("wrapper", sample="diabetes", wrapper="BestSubset").tab("Beside forward stepwise")
    assert "misses the best subset at 1 of 11 sizes, first at size 5" in app.text
    assert app.charts() == 1


def test_a_cut_reaches_the_address_and_nothing_of_a_page_stays_on_the_next(app):
    app.open("wrapper", {"cut.RFE.top": 2})
    assert "keeps 1 of" in app.slide("Columns to keep", -1).answer
    assert "cut.RFE.top=1" in app.page.url
    assert "Recursive" not in app.go("Filter").text
    assert "Cut by" not in app.go("Lessons").text


def test_on_a_phone_the_answer_comes_before_the_controls(browser, address):
    app = App(browser, address, PHONE).open("wrapper")
    answer = app.page.locator(".st-key-answer-1").bounding_box()
    assert answer["y"] < app.page.get_by_role("combobox", name="Method").bounding_box()["y"]
    app.page.context.close()
