"""The searches' own views on the Wrapper page."""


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
