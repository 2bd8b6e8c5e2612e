"""Every model on every tab, without a browser."""

import pytest
from streamlit.testing.v1 import AppTest

from featsel_core.regression import MODELS
from tests.browser.driver import ROOT


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr("featsel_ui.jobs.PATIENCE_SECONDS", 120)
    monkeypatch.setattr("featsel_ui.scheduler.Job.heavy", False)
    monkeypatch.setattr("featsel_ui.warm_up.start", lambda: None)


def opened(settings):
    app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=120)
    app.query_params.update({f"lab.{key}": str(value) for key, value in settings.items()})
    return drawn(app.switch_page("pages/regression_lab.py").run())


def drawn(app):
    assert not app.exception
    assert app.get("plotly_chart") or app.get("image")
    return app


@pytest.mark.parametrize("name", MODELS)
def test_every_view_of_every_model_is_drawn(name):
    app = opened({"model": name, "data": "column:Monthly fee"})
    _, *others = app.button_group[0].options
    assert others
    for view in others:
        opened({"model": name, "data": "column:Monthly fee", f"{name}.view": view})


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({}, "one more unit of x"),
        ({"curve.noise": 0, "curve.shape": "line"}, "0.6 more y"),
        ({"curve.noise": 0, "curve.shape": "line", "tab": "Improve"}, "Balanced"),
        ({"model": "LocallyWeighted"}, "fits a line to the nearest rows"),
        ({"tab": "Check"}, "Typical miss"),
        ({"tab": "Check", "check": "Residuals"}, "follow a pattern"),
        ({"tab": "Check", "check": "Q-Q"}, "bell curve"),
        ({"tab": "Check", "check": "Leverage", "model": "RegressionTree"}, "pulls"),
        ({"tab": "Check", "check": "Variance inflation", "data": "boston"}, "tax overlaps most"),
        ({"tab": "Improve", "remedies": "true"}, "helps most"),
        ({"tab": "Compare models"}, "misses unseen rows least"),
        ({"tab": "Bias and variance", "trade.degree": 14}, "too free"),
        ({"model": "GradientDescent", "GradientDescent.step": 3}, "It diverges"),
        ({"model": "Ridge", "data": "diabetes", "Ridge.penalty": 10000}, "too stiff"),
    ],
)
def test_a_link_opens_on_its_answer(settings, words):
    assert any(words in text.value for text in opened(settings).text)
