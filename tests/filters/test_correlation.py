import numpy as np
import pandas as pd
import pytest
from scipy import stats

import featsel_core as fs
from featsel_core.data.samples import SAMPLES


def test_iris_with_the_target_as_numbers(iris):
    frame = iris.frame.assign(species=iris.y)
    table = fs.Correlation().run(fs.Dataset(frame, "species", task="regression")).table
    assert table["r"].tolist() == pytest.approx([0.782561, -0.426658, 0.949035, 0.956547], abs=5e-7)
    assert table["score"].tolist() == pytest.approx(table["r"].abs().tolist())
    expected = [2.8905e-32, 5.2016e-08, 4.2019e-76, 4.1553e-81]
    assert table["p"].tolist() == pytest.approx(expected, rel=2e-5, abs=0)
    assert set(table["measure"]) == {"Pearson's r"}


def test_iris_with_the_target_as_classes(iris):
    table = fs.Correlation().run(iris).table
    expected = [0.786579, 0.633074, 0.970243, 0.963786]
    assert table["score"].tolist() == pytest.approx(expected, abs=1e-6)
    assert table["F"].tolist() == pytest.approx([119.2645, 49.1600, 1180.1612, 960.0071], abs=5e-5)
    assert set(table["measure"]) == {"Correlation ratio"}


def test_spearman_equals_scipys():
    data = SAMPLES["boston"].dataset()
    table = fs.Correlation(kind="spearman").run(data).table
    for name in data.features:
        expected = stats.spearmanr(data.frame[name], data.y)
        assert table.loc[name, ["r", "p"]].tolist() == pytest.approx(
            tuple(expected), abs=0, rel=1e-6
        )


def test_a_category_gets_anova_against_a_number_and_cramers_v_against_classes():
    frame = SAMPLES["subscribers"].frame()[["Contract", "Monthly fee", "Left"]]
    row = fs.Correlation().run(fs.Dataset(frame, "Monthly fee")).table.loc["Left"]
    anova = stats.f_oneway(*(fees for _, fees in frame.groupby("Left")["Monthly fee"]))
    assert [row["F"], row["p"]] == pytest.approx(tuple(anova), abs=0, rel=1e-6)

    row = fs.Correlation().run(fs.Dataset(frame, "Left")).table.loc["Contract"]
    counts = pd.crosstab(frame["Contract"], frame["Left"])
    assert row["measure"] == "Cramér's V"
    assert row["score"] == pytest.approx(stats.contingency.association(counts))
    assert np.log(row["p"]) == pytest.approx(np.log(stats.chi2_contingency(counts).pvalue))


@pytest.mark.parametrize("task", ["regression", "classification"])
def test_a_number_with_gaps_scores_the_fit_of_its_values_and_its_gaps(task):
    rng = np.random.default_rng(0)
    x, gap = rng.normal(size=300), rng.random(300) < 0.3
    y = gap - x + rng.normal(size=300)
    y = y if task == "regression" else 1.0 * (y > 0)
    frame = pd.DataFrame({"x": np.where(gap, np.nan, x), "y": y})
    row = fs.Correlation().run(fs.Dataset(frame, "y", task=task)).table.loc["x"]
    terms = np.column_stack([np.ones(300), x * ~gap, gap])
    fitted = terms @ np.linalg.lstsq(terms, y)[0]
    assert row["score"] == pytest.approx(np.corrcoef(fitted, y)[0, 1])
    assert row["r"] == pytest.approx(np.corrcoef(x[~gap], y[~gap])[0, 1])
    assert row["gaps_p"] < 0.01


def test_a_score_that_many_levels_raise_is_adjusted_and_named():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"code": rng.permutation(600) % 100, "y": rng.normal(size=600)})
    result = fs.Correlation().run(fs.Dataset(frame, "y", categorical=["code"]))
    assert result.table["score"]["code"] > 0.35
    assert result.table["adjusted"]["code"] < 0.1
    assert [notice.columns for notice in result.notices] == [("code",)]
    assert result.selected == []
