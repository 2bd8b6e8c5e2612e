"""What must hold for each entry of the registry."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.regression import MODELS, judge, load
from featsel_core.regression.linear import Linear
from tests.regression.tables import dataset, houses, planted

pytestmark = [
    pytest.mark.parametrize("name", MODELS),
    pytest.mark.filterwarnings("error::RuntimeWarning"),
]

SAVED = Path(__file__).with_name("saved_v1")


def awkward_rows():
    frame = houses(30, seed=5).drop(columns="y")
    frame.loc[0, "town"], frame.loc[1, "area"] = "South", np.nan
    return frame


def test_reloaded_it_predicts_the_same(name, tmp_path):
    model, rows = MODELS[name]().fit(dataset(houses())), awkward_rows()
    model.save(tmp_path / "model.json")
    again = load(tmp_path / "model.json")
    shuffled = rows[["town", "age", "area"]].assign(other=1)
    assert_allclose(again.predict(shuffled), model.predict(rows), rtol=0, atol=1e-12)
    assert again.to_json() == model.to_json()
    if isinstance(model.rule, Linear):
        pd.testing.assert_series_equal(again.coefficients, model.coefficients)


def test_files_of_version_1_still_open(name):
    rows = pd.read_csv(SAVED / "rows.csv")
    assert_allclose(load(SAVED / f"{name}.json").predict(rows), rows[name], rtol=1e-9)


def test_units_and_the_order_of_columns_change_nothing(name):
    frame = houses()
    moved = frame.assign(area=frame.area * 1000 + 1e6, y=frame.y * 0.01 + 50).iloc[:, ::-1]
    first, second = (MODELS[name]().fit(dataset(f)).predict(f) for f in (frame, moved))
    assert_allclose(second, first * 0.01 + 50, atol=1e-4)


def test_it_learns_a_signal_and_not_noise(name):
    signal, noise = (dataset(planted(120, 3, lambda x, b=b: b * x[:, 1])) for b in (3, 0))
    assert judge(MODELS[name](), signal).held_out.scores.r2 > 0.75
    assert judge(MODELS[name](), noise).held_out.scores.r2 < 0.05


def awkward_datasets():
    frame = houses(60)
    lone = np.arange(60) == 0
    odd = frame.assign(copy=frame.area, once=lone * 1.0, blank=np.where(lone, 1.0, np.nan))
    yield dataset(odd, include=["once", "blank"]).take(np.arange(1, 13))
    yield dataset(frame).only([])
    yield dataset(frame).only(["town"])
    yield dataset(frame.assign(t=range(60)), time="t")
    yield dataset(frame.assign(g=np.arange(60) % 6), groups="g")
    yield dataset(planted(14, 30, lambda x: x[:, 0]))


def test_it_copes_with_awkward_tables(name):
    for data in awkward_datasets():
        found = judge(MODELS[name](), data)
        assert np.isfinite(found.held_out.predicted).all()
        reloaded = load(found.model.to_json()).predict(data.frame.iloc[data.rows])
        assert_allclose(reloaded, found.training.predicted, atol=1e-9)


def test_classes_are_refused(name):
    with pytest.raises(fs.DataError, match="numeric target"):
        MODELS[name]().fit(SAMPLES["iris"].dataset())


def test_it_can_be_cancelled(name):
    def cancel(done):
        if done > 0:
            raise fs.Cancelled

    with pytest.raises(fs.Cancelled):
        judge(MODELS[name](), dataset(houses()), cancel)
