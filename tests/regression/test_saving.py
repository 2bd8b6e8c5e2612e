import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import featsel_core as fs
from featsel_core import regression as lab
from featsel_core.regression.forecast import forecast
from featsel_core.regression.saving.savable import checksum
from tests.regression.tables import dataset, houses
from tests.regression.test_every_model import SAVED


@pytest.fixture(scope="module")
def model():
    return lab.LeastSquares().fit(dataset(houses()))


def test_a_missing_column_is_named(model):
    with pytest.raises(fs.DataError, match="lacks age"):
        model.predict(houses().drop(columns="age"))


def test_gaps_and_unseen_levels_are_counted(model):
    rows = pd.DataFrame(
        {"area": ["90", "big", "70"], "age": [None, None, 3.0], "town": ["South", None, "West"]}
    )
    assert np.isfinite(model.predict(rows)).all()
    assert [notice.message.split(",")[0] for notice in model.check(rows)] == [
        "age: 2 rows with a gap",
        "area: 1 row with no usable number (big)",
        "town: 1 row with a gap",
        "town: 1 row with a level that the model does not know (South)",
    ]


@pytest.mark.parametrize("shift", [0, 1])
def test_a_logged_target_is_predicted_in_its_own_units(shift):
    x = np.linspace(0, 3, 40) ** 2
    frame = pd.DataFrame({"x": x, "y": np.exp(0.5 * x) - shift})
    model = lab.load(lab.LeastSquares().fit(dataset(frame, log_target=True)).to_json())
    assert_allclose(model.predict(frame), frame.y, atol=1e-9)
    assert model.coefficients["x"] == pytest.approx(0.5)
    assert "logged" in [notice.kind for notice in model.notices]
    with pytest.raises(fs.DataError, match="overflows in row 1"):
        model.predict(pd.DataFrame({"x": [1e6]}))


def test_dates_codes_and_rare_levels_survive():
    rows = pd.read_csv(SAVED / "dated_rows.csv")
    model = lab.load(SAVED / "dated.json")
    assert_allclose(model.predict(rows), rows["predicted"], rtol=1e-9)
    assert model.sources == ["day", "level", "shop"]
    assert lab.load(model.to_json()).schema == model.schema


def test_a_forecast_keeps_the_rows_and_scores_them(model):
    rows = houses(20, seed=3).assign(**{"predicted y": 0})
    found = forecast(model, fs.read_table(rows.to_csv(index=False).encode(), name="new.csv"))
    assert found.table.columns.tolist() == ["predicted y (new)", *rows]
    assert found.scores.rmse == pytest.approx(np.sqrt(np.mean((model.predict(rows) - rows.y) ** 2)))


@pytest.mark.parametrize(
    ("spoil", "refusal"),
    [
        (lambda text: b"", "not a saved model"),
        (lambda text: b"\x80\x04\x95 a pickle", "not a saved model"),
        (lambda text: text[: len(text) // 2], "damaged"),
        (lambda text: text.replace(b"area", b"\xffrea"), "damaged"),
        (lambda text: text.replace(b'"version": 1', b'"version": 2, "more": 1'), "newer release"),
        (lambda text: text.replace(b'"version": 1', b'"version": "1"'), "version is unknown"),
        (lambda text: text.replace(b'"weights": [', b'"weights": [1,'), "weights do not fit"),
        (lambda text: text.replace(b'"weights": [', b'"weights": [NaN,'), "damaged"),
        (lambda text: text.replace(b'"mean": ', b'"mean": -', 1), "changed since it was saved"),
    ],
)
def test_bad_files_are_refused(model, spoil, refusal):
    with pytest.raises(fs.DataError, match=refusal):
        lab.load(spoil(model.to_json()))


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(fs.DataError, match="cannot be opened"):
        lab.load(tmp_path / "absent.json")


def test_a_file_laid_out_otherwise_still_opens(model):
    text = json.dumps(json.loads(model.to_json()), sort_keys=True, indent=8).replace("\n", "\r\n")
    assert lab.load(text.encode()).intercept == model.intercept


def places(value):
    for key in range(len(value)) if isinstance(value, list) else value:
        yield value, key
        if isinstance(value[key], list | dict):
            yield from places(value[key])


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    st.sampled_from(
        ["Polynomial", "Splines", "GaussianBumps", "RegressionTree", "LocallyWeighted"]
    ),
    st.randoms(use_true_random=False),
    st.sampled_from([..., None, -1, 0, 1, 99, 2**70, 0.5, "gap", "", [], [0], {}]),
)
def test_a_wrong_shape_is_refused_or_harmless_even_with_a_right_checksum(name, random, value):
    saved = json.loads((SAVED / f"{name}.json").read_bytes())
    holder, key = random.choice(list(places(saved)))
    if value is ...:
        del holder[key]
    else:
        holder[key] = value
    saved["sha256"] = checksum(json.dumps(saved).encode())
    try:
        predicted = lab.load(json.dumps(saved).encode()).predict(houses(5))
    except fs.DataError as refusal:
        assert str(refusal).endswith(".")
    else:
        assert np.isfinite(predicted).all()
