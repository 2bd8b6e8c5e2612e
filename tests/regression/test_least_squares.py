import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from numpy.testing import assert_allclose

import featsel_core as fs
from featsel_core.regression import LeastSquares, Polynomial, Subset, inflation, influence, judge
from featsel_core.regression.forecast import forecast
from featsel_core.regression.wording import strongest_effect
from tests.regression.tables import dataset, houses, normal, planted
from tests.tables import real_file


def ols(data, columns=None):
    columns = data.frame[data.names] if columns is None else columns
    return sm.OLS(data.y, sm.add_constant(columns.astype(float)))


def assert_same_inference(table, peer):
    ours = table[["coefficient", "standard_error", "low", "high", "t", "p"]]
    theirs = np.column_stack([peer.params, peer.bse, peer.conf_int(), peer.tvalues, peer.pvalues])
    assert_allclose(ours, theirs, rtol=1e-6)


def test_boston_matches_r(boston):
    model = LeastSquares().fit(boston)
    nox = model.table.loc["nox"]
    assert model.intercept == pytest.approx(36.459488, abs=5e-7)
    assert model.coefficients["lstat"] == pytest.approx(-0.524758, abs=5e-7)
    assert_allclose(nox[["coefficient", "standard_error"]], [-17.766611, 3.819744], atol=5e-7)
    assert nox["p"] == pytest.approx(4.2456e-06, abs=5e-11)
    assert judge(LeastSquares(), boston).training.scores.r2 == pytest.approx(0.740643, abs=5e-7)
    assert_allclose(
        inflation(model, boston).factors[["tax", "rad"]], [9.008554, 7.484496], atol=5e-7
    )


def test_held_out_errors_match_r(boston):
    found = judge(LeastSquares(), boston.only(["crim"]))
    sums = found.by_fold * [len(test) for _, test in boston.plan.splits]
    assert_allclose(sums, [6483.559, 7896.243, 6335.429, 7257.351, 8519.340], atol=5e-4)


@pytest.mark.parametrize(
    ("name", "degree", "digits"), [("Longley", 1, 10), ("Filip", 10, 7), ("Wampler1", 5, 8)]
)
def test_nist_certified_values(name, degree, digits):
    path = real_file(f"{name}.dat")
    certified = np.array(re.findall(r"^ +B\d+ +(\S+) +(\S+)", path.read_text(), re.M), dtype=float)
    frame = pd.read_csv(path, sep=r"\s+", skiprows=60, header=None).add_prefix("x")
    model = LeastSquares(degree=degree).fit(fs.Dataset(frame, "x0", warn=False))
    assert_allclose([model.intercept, *model.coefficients], certified[:, 0], rtol=10.0**-digits)
    errors = model.table["standard_error"]
    assert_allclose(errors, certified[:, 1], rtol=1e-7, atol=0 if certified[0, 1] else 1e-7)


@pytest.mark.parametrize("rows", [40, 9000])
def test_inference_agrees_with_statsmodels(rows):
    data = dataset(planted(rows, 4, lambda x: 3 + 0.2 * x[:, 0]) * [1, 100, 0.01, 5, 2] + 7)
    assert_same_inference(LeastSquares().fit(data).table, ols(data).fit())


def test_polynomial_with_a_category_and_gaps_is_in_the_datas_own_units():
    frame = houses(300)
    model = LeastSquares(degree=2).fit(dataset(frame))
    plain = {"area": frame.area, "age": frame.age.fillna(frame.age.mean())}
    plain |= {"age = (missing)": frame.age.isna()}
    plain |= {
        f"town = {t}": frame.town.fillna("(missing)") == t
        for t in ["(missing)", *frame.town.dropna()]
    }
    plain |= {f"{name}²": plain[name] ** 2 for name in ("area", "age")}
    columns = {
        t: np.prod([plain[f] for f in t.split(" × ")], axis=0) for t in model.coefficients.index
    }
    assert {"area²", "age × area", "area × town = West"} <= set(columns)
    assert_same_inference(model.table, ols(dataset(frame), pd.DataFrame(columns)).fit())


def test_leverage_and_cooks_distance_agree_with_statsmodels(diabetes):
    ours, peer = (
        influence(LeastSquares().fit(diabetes), diabetes),
        ols(diabetes).fit().get_influence(),
    )
    theirs = [peer.hat_matrix_diag, peer.resid_studentized_internal, peer.cooks_distance[0]]
    assert_allclose(ours.table, np.column_stack(theirs), rtol=1e-7)


def test_an_influential_row_is_named():
    frame = planted(50, 1, lambda x: 2 * x[:, 0])
    frame.loc[6] = [7.0, -9.0]
    data = dataset(frame)
    assert influence(LeastSquares().fit(data), data).sentence.startswith("Row 7 pulls")


def test_singular_table_is_fitted_and_its_dependency_named():
    frame = planted(60, 3, lambda x: x[:, 0] - x[:, 2])
    frame["x001b"] = frame.x000 + 2 * frame.x001
    data = dataset(frame)
    model = LeastSquares().fit(data)
    assert model.coefficients.isna().tolist() == [False, False, True, False]
    assert model.table["note"]["x001b"] == "Cannot be estimated: it follows from x000 and x001."
    assert model.table["note"]["x000"] == "Includes the effect of x001b."
    assert set(model.notices[0].columns) == {"x000", "x001", "x001b"}
    peer = ols(data, frame[["x000", "x001", "x002"]]).fit()
    assert_same_inference(model.table.drop("x001b"), peer)
    assert_allclose(model.predict(frame), peer.fittedvalues)
    assert np.isinf(inflation(model, data).factors).tolist() == [True, True, True, False]


def test_ames_is_singular_and_still_fitted():
    data = fs.Dataset(fs.read_table(real_file("ames_train.csv")).frame, "SalePrice", warn=False)
    model = LeastSquares().fit(data)
    terms = np.column_stack([np.ones(len(data.y)), model.rule.terms(data.x)])
    solution, _, rank, _ = np.linalg.lstsq(terms, data.y, rcond=1e-10)
    assert "Cannot be estimated" in model.table["note"]["TotalBsmtSF"]
    assert model.table["coefficient"].count() == rank < terms.shape[1]
    assert_allclose(model.predict(data.frame), terms @ solution, rtol=1e-7)


def test_more_columns_than_rows_gives_the_shortest_fit_and_no_tests():
    data = dataset(planted(20, 60, lambda x: x[:, 0]))
    model = LeastSquares().fit(data)
    shortest = np.linalg.pinv(model.rule.terms(data.x), rcond=1e-10) @ (data.y - data.y.mean())
    assert_allclose(model.table["standardised"].iloc[1:], shortest, atol=1e-10)
    assert "p" not in model.table
    assert "ridge" in model.notices[0].message
    with pytest.raises(fs.DataError, match="more rows than terms"):
        inflation(model, data)


def grouped(groups, seed):
    """Both the column and the target vary mostly by group, and are unrelated."""
    group = np.repeat(np.arange(groups), 10)
    frame = normal(groups, 2, seed).to_numpy()[group] + 0.3 * normal(len(group), 2, [seed, 1])
    return dataset(frame.set_axis(["x", "y"], axis=1).assign(group=group), groups="group")


def test_grouped_rows_get_cluster_robust_errors():
    data = grouped(40, 0)
    peer = ols(data).fit(cov_type="cluster", cov_kwds={"groups": data.frame["group"]})
    assert_allclose(LeastSquares().fit(data).table["standard_error"], peer.bse)
    false_alarms = sum(
        LeastSquares().fit(grouped(40, seed)).table["p"]["x"] < 0.05 for seed in range(100)
    )
    assert false_alarms <= 11  # plain errors give about 50


def test_too_few_groups_give_no_error():
    row = LeastSquares().fit(grouped(5, 0)).table.loc["x"]
    assert np.isnan(row["p"])
    assert "too few groups" in row["note"]


def test_spoiled_p_values_are_withheld(boston):
    timed = dataset(planted(60, 2, lambda x: x[:, 0]).assign(t=range(60)), time="t")
    selection = fs.Correlation().run(boston).keep(top=3)
    after = LeastSquares().fit(boston, after=selection)
    assert set(after.columns) == set(selection.selected)
    for model in after, LeastSquares().fit(timed), Subset().fit(boston), Polynomial().fit(boston):
        assert "p" not in model.table
        assert "withheld" in [notice.kind for notice in model.notices]


def test_too_many_polynomial_terms_are_refused_with_a_remedy():
    data = dataset(planted(100, 60, lambda x: x[:, 0]))
    with pytest.raises(fs.DataError, match="turn interactions off"):
        LeastSquares(degree=2).fit(data)
    assert len(LeastSquares(degree=2, interactions=False).fit(data).coefficients) == 120
    assert "too_many_terms" in [notice.kind for notice in Polynomial().fit(data).notices]


def test_the_headline_names_a_sure_effect_or_none():
    frame = planted(100, 2, lambda x: 0.6 * x[:, 0])
    frame["x002"] = frame.x001 + 0.01 * normal(100, 1, seed=4).x000  # large but unsure coefficients
    model = LeastSquares().fit(dataset(frame))
    assert model.table["standardised"].abs().idxmax() != "x000"
    assert "one more unit of x000" in strongest_effect(model)
    unrelated = dataset(frame[["x001", "y"]])
    assert ols(unrelated).fit().pvalues["x001"] > 0.05
    assert strongest_effect(LeastSquares().fit(unrelated)).startswith("No coefficient")


def test_copied_rows_are_no_new_evidence():
    frame = planted(200, 2, lambda x: x[:, 0])
    once, often = (LeastSquares().fit(dataset(pd.concat([frame] * n))) for n in (1, 10))
    assert_allclose(often.table["standard_error"], once.table["standard_error"], rtol=0.15)
    assert [notice.kind for notice in often.notices] == ["robust"]


def test_a_frame_in_place_of_a_dataset_is_refused():
    with pytest.raises(fs.DataError, match=r"fs\.Dataset"):
        LeastSquares().fit(houses())


def test_a_level_with_one_row_does_not_make_the_headline():
    frame = planted(300, 1, lambda x: x[:, 0]).assign(roof=["clay"] + ["tile"] * 299)
    frame.loc[0, "y"] = 60
    model = LeastSquares().fit(dataset(frame))
    assert model.table["standardised"].abs().idxmax() == "roof = clay"
    assert "x000" in strongest_effect(model)


def test_a_label_that_looks_like_a_number_in_a_short_file_is_still_a_label():
    frame = planted(90, 1, lambda x: x[:, 0]).assign(cut=["5%", "half", "all"] * 30)
    model = LeastSquares().fit(dataset(frame))
    found = forecast(model, fs.read_table(frame[:1].to_csv(index=False).encode()))
    assert found.table.iloc[0, 0] == pytest.approx(model.predict(frame)[0])
