import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from sklearn.feature_selection import f_regression

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_core.filters import mrmr
from featsel_core.models.association import Associations


@pytest.mark.parametrize("scheme", ["quotient", "difference"])
def test_the_classic_schemes_pick_as_their_definitions_say(scheme):
    data = SAMPLES["diabetes"].dataset()
    alike, f = np.abs(np.corrcoef(data.x.T)), f_regression(data.x, data.y)[0]
    r, picks = np.sqrt(f / (f + len(data.y) - 2)), [int(np.argmax(f))]
    while len(picks) < len(f):
        redundancy = alike[picks].mean(axis=0)
        merit = f / redundancy if scheme == "quotient" else r - redundancy
        merit[picks] = -np.inf
        picks.append(int(np.argmax(merit)))
    assert fs.MRMR(scheme=scheme).run(data).selected == [data.names[j] for j in picks]


def planted():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(1000, 30))).add_prefix("x")
    frame["y"] = 3 * frame["x0"] + frame["x1"] + 1.5 * frame["x2"] ** 2 + rng.normal(size=1000)
    frame["x0 banded"] = pd.qcut(frame["x0"], 8, labels=list("dagbfceh")).astype("str")
    return fs.Dataset(frame.assign(x0_near=frame["x0"] + 0.2 * frame["x29"]), "y")


def test_a_stand_in_of_any_type_falls_behind_a_weaker_new_column():
    table = fs.MRMR().run(planted()).table
    assert table["rank"][["x0", "x1"]].tolist() == [1, 2]
    assert table["relevance"][["x0 banded", "x0_near"]].min() > 2 * table["relevance"]["x1"]
    assert set(table["most_like"][["x0 banded", "x0_near"]]) == {"x0"}
    assert table.sort_values("rank")["score"].is_monotonic_decreasing


def test_relevance_by_information_sees_a_parabola():
    assert "x2" in fs.MRMR(relevance="information").run(planted()).keep(top=3).selected


def test_few_picks_begin_the_same_order():
    data = planted()
    few = fs.MRMR(picks=2).run(data)
    assert few.selected[:3] == fs.MRMR().run(data).selected[:3]
    assert [notice.kind for notice in few.notices] == ["picks"]


def test_many_levels_in_many_rows_are_compared_on_a_sample(monkeypatch):
    monkeypatch.setattr(mrmr, "SMALL_TABLE", 0)
    monkeypatch.setattr(mrmr, "LEAST_ROWS", 200)
    data = planted().only(["x0", "x0 banded", "x1"])
    result = fs.MRMR().run(data)
    assert [notice.kind for notice in result.notices] == ["sampled"]
    assert result.selected == ["x0", "x1", "x0 banded"]
    assert fs.MRMR(all_rows=True).run(data).notices == []


def test_association_is_r_the_correlation_ratio_or_cramers_v():
    rng = np.random.default_rng(0)
    a, b = rng.multivariate_normal([0, 0], [[1, -0.7], [-0.7, 1]], 5000).T
    c, d = pd.qcut(a, 3, labels=list("zxy")), pd.qcut(b, 5, labels=list("caebd"))
    frame = pd.DataFrame({"a": a, "b": b, "c": c, "d": d, "y": rng.normal(size=5000)})
    frame["e"] = [f"level {level}" for level in rng.integers(90, size=5000)]
    frame["f"] = np.where(np.arange(5000) < 3, np.nan, a)
    data = fs.Dataset(frame, "y")
    matrix = Associations.of(data).matrix()
    ratio = frame.groupby("c")["b"].transform("mean").std() / frame["b"].std()
    assert matrix[0, 1] == pytest.approx(-np.corrcoef(a, b)[0, 1])
    assert matrix[1, 2] == pytest.approx(ratio, abs=1e-3)
    assert matrix[2, 3] == pytest.approx(association(pd.crosstab(c, d)), abs=2e-3)
    assert matrix[4, :4].max() < 0.09
    assert matrix[0, 5] > 0.999
    assert np.diag(matrix) == pytest.approx(1)
    assert Associations.of(data).row(3) == pytest.approx(matrix[3])
