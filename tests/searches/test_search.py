"""What the three searches have in common: sizes, pins, awkward tables and charts."""

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.charts.search import order_chart, size_chart
from featsel_core.charts.stepwise import candidates_chart, path_chart
from featsel_core.data.samples import SAMPLES
from featsel_core.models import cost
from featsel_core.models.learners import MODELS
from tests.tables import real_file

SEARCHES = [
    (fs.RFE, {}),
    (fs.BestSubset, {}),
    (fs.BestSubset, {"criterion": "ebic"}),
    (fs.Stepwise, {}),
    (fs.Stepwise, {"direction": "backward"}),
    (fs.Stepwise, {"direction": "both", "criterion": "ebic"}),
]


@pytest.mark.parametrize(("kind", "options"), SEARCHES)
@pytest.mark.parametrize("sample", ["boston", "subscribers"])
def test_pinned_columns_are_in_every_subset(kind, options, sample):
    data, pin = SAMPLES[sample].dataset(), {"boston": "age", "subscribers": "Region"}[sample]
    result = kind(pinned=[pin], size=3, **options).run(data)
    assert len(result.selected) == 3
    assert result.details.columns(1) == [pin]
    assert all(pin in result.details.columns(size) for size in result.details.sizes)
    assert len(kind(pinned=data.features, **options).run(data).selected) == len(data.features)
    with pytest.raises(fs.DataError, match="pin fewer"):
        kind(pinned=[pin], size=0, **options).run(data)


@pytest.mark.parametrize(("kind", "options"), SEARCHES)
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_twelve_rows_and_columns_that_do_not_vary(kind, options, classes):
    data = fs.Dataset(table(200, 4, classes=classes, categories=0.25, gaps=0.1), "y")
    assert (
        len(kind(size=1, **options).run(data.take(np.arange(12)).only(data.names[1:3])).selected)
        == 1
    )
    constant = data.changed(x=np.zeros_like(data.x))
    assert kind(**options).run(constant).selected == []


@pytest.mark.parametrize("kind", [fs.RFE, fs.Stepwise, fs.BestSubset])
@pytest.mark.parametrize("shape", [(300, 15), (60, 700)])
@pytest.mark.parametrize("classes", [False, True])
def test_noise_gives_the_empty_set(kind, shape, classes):
    empty = 0
    for seed in range(5):
        frame = pd.DataFrame(np.random.default_rng(seed).standard_normal(shape)).add_prefix("x")
        data = fs.Dataset(frame.assign(x0=frame["x0"] > 0) if classes else frame, "x0")
        empty += not kind().run(data).selected
    assert empty >= 4


@pytest.mark.parametrize("kind", [fs.RFE, fs.Stepwise])
@pytest.mark.parametrize("model", MODELS)
def test_every_model_finds_a_plain_signal(kind, model):
    frame = table(150, 3, seed=2)
    signal = frame["y"] + 8 * frame["x00002"]
    data = fs.Dataset(frame.assign(y=signal > 0 if model == "logistic" else signal), "y")
    assert kind(model=model, size=1).run(data).selected == ["x00002"]


@pytest.mark.parametrize("kind", [fs.RFE, fs.Stepwise, fs.BestSubset])
def test_columns_that_only_add_certainty_are_not_kept(kind):
    result = kind().run(fs.Dataset(fs.read_table(real_file("mushrooms.csv")).frame, "type"))
    assert result.selected[0] == "odor"
    assert len(result.selected) <= 8


def test_the_charts_show_the_search():
    result = fs.Stepwise().run(SAMPLES["boston"].dataset())
    path = result.details
    kept, dropped = order_chart(path, result.selected).data
    assert (sum(kept.x), sum(dropped.x)) == (13 + 12 + 11 + 10 + 9, 8 * 9 // 2)
    assert list(size_chart(path, 5).data[-1].x) == [5]
    assert list(path_chart(path, result.selected).layout.yaxis.ticktext[:2]) == ["Start", "+ lstat"]
    assert candidates_chart(path, 0, summed=True).data[-1].x[0] == pytest.approx(3917.973)


@pytest.mark.parametrize("method", [fs.RFE, fs.Stepwise, fs.BestSubset, fs.Lasso, fs.ElasticNet])
def test_only_a_model_that_is_fitted_by_iteration_samples_a_long_table(method, monkeypatch):
    monkeypatch.setattr(cost, "MOST_ROWS", 100)
    monkeypatch.setattr(cost, "MOST_SCORES", 600)
    classes, numbers = (fs.Dataset(table(400, 4, count), "y") for count in (3, 0))

    def said(result):
        return " ".join(notice.message for notice in result.notices if notice.kind == "sampled")

    assert "200 of the 400 rows" in said(method().run(classes))
    assert not said(method(all_rows=True).run(classes))
    assert not said(method().run(numbers))
