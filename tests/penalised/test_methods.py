import tracemalloc

import numpy as np
import pandas as pd
import pytest
from sklearn import linear_model
from sklearn.preprocessing import scale

import featsel_core as fs
from benchmarks.planted import PROBLEMS
from featsel_core.data.samples import SAMPLES
from featsel_core.embedded.elastic_net import ElasticNet
from featsel_core.embedded.lasso import Lasso
from featsel_core.embedded.penalised import at_penalty
from featsel_core.embedded.ridge import Ridge
from tests.tables import real_file

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
METHODS = [Lasso(), Ridge(), ElasticNet()]
each_method = pytest.mark.parametrize("method", METHODS, ids=repr)


def dataset(frame, target="y", **options):
    return fs.Dataset(frame, target, warn=False, **options)


def numbers(rows, columns, seed=0):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(rng.standard_normal((rows, columns))).add_prefix("x"), rng


def test_boston_at_one_half():
    result = Lasso(penalty=0.5).run(SAMPLES["boston"].dataset())
    expected = {"crim": -0.11517, "chas": 0.39708, "rm": 2.97444, "dis": -0.17042}
    expected |= {"ptratio": -1.59852, "black": 0.54327, "lstat": -3.66593}
    assert set(result.selected) == set(expected)
    assert result.table["coefficient"][list(expected)].to_dict() == pytest.approx(
        expected, abs=1e-5
    )


def test_columns_at_zero_rank_in_the_published_order_of_entry():
    result = Lasso(penalty=1000).run(SAMPLES["diabetes"].dataset())
    assert result.selected == []
    order = ["bmi", "s5", "bp", "s3", "sex", "s6", "s1", "s4", "s2", "age"]
    assert result.keep(top=10).selected == order


def test_the_elastic_net_is_scikit_learns_on_a_standardised_target():
    data = SAMPLES["diabetes"].dataset()
    unit = data.y.std()
    peer = linear_model.ElasticNet(0.1, l1_ratio=0.3, tol=1e-10).fit(scale(data.x), data.y / unit)
    table = ElasticNet(penalty=0.1 * unit, l1_ratio=0.3).run(data).table.loc[data.names]
    assert table["coefficient"].to_numpy() == pytest.approx(peer.coef_ * unit, abs=1e-4)


def test_ridge_on_classes_is_scikit_learns_classifier():
    data = SAMPLES["iris"].dataset()
    peer = linear_model.RidgeClassifier(7.0).fit(scale(data.x), data.y)  # marks of -1 and 1
    score = Ridge(penalty=7.0).run(data).table["score"][data.names]
    assert score.to_numpy() == pytest.approx(np.linalg.norm(peer.coef_, axis=0) / 2)


@pytest.mark.parametrize(("rows", "columns"), [(90, 6), (30, 50)])
def test_ridges_error_by_size_is_that_of_refitting_each_folds_top_columns(rows, columns):
    frame, rng = numbers(rows, columns)
    data = dataset(frame.assign(y=3 * frame["x1"] + rng.standard_normal(rows)))
    path, x = Ridge().run(data).details, scale(data.x)
    for fold, (train, test) in enumerate(data.plan.splits):
        ranked = linear_model.Ridge(path.best_penalty).fit(x[train], data.y[train])
        top = x[:, np.argsort(-np.abs(ranked.coef_))[:3]]
        guessed = linear_model.Ridge(1.0).fit(top[train], data.y[train]).predict(top[test])
        assert path.by_size.by_fold[3, fold] == pytest.approx(
            np.mean((data.y[test] - guessed) ** 2)
        )


@each_method
def test_a_score_is_the_standard_deviation_of_the_contribution(method):
    frame, rng = numbers(2000, 2)
    codes = rng.choice(4, 2000, p=[0.6, 0.2, 0.15, 0.05])
    effect = np.array([0, 2, -1, 5.0])[codes]
    frame = frame.assign(kind=np.array(list("abcd"))[codes], y=effect - 2 * frame["x0"])
    score = type(method)(penalty=1e-7).run(dataset(frame)).table["score"]
    assert list(score) == pytest.approx([2 * frame["x0"].std(ddof=0), 0, effect.std()], abs=1e-4)


@each_method
def test_a_number_with_gaps_keeps_its_direction(method):
    frame, rng = numbers(1000, 2)
    gaps = rng.random(1000) < 0.3
    values = frame["x1"].mask(gaps)
    filled = values.fillna(values.mean())
    data = dataset(frame.assign(x1=values, y=frame["x0"] - 2 * filled + 3 * gaps))
    result = type(method)(penalty=1e-7).run(data)
    row = result.table.loc["x1"]
    assert list(result.details.directions) == [1, -1]
    assert row["coefficient"] == pytest.approx(-2 * filled.std(ddof=0), abs=1e-4)
    assert row["score"] == pytest.approx(np.std(3 * gaps - 2 * filled), abs=1e-4)


@each_method
@pytest.mark.parametrize("sample", ["subscribers", "diabetes", "iris"])
def test_a_moved_penalty_is_what_a_new_run_gives(method, sample):
    data = SAMPLES[sample].dataset()
    result = method.run(data)
    path = result.details
    assert path.one_error_penalty >= path.best_penalty
    for at in (0, 15, -1):
        moved = at_penalty(result, data, path.penalties[at])
        assert moved.method.penalty == path.penalties[at]
        pd.testing.assert_frame_equal(moved.table, moved.again(data).table)
    best = type(method)(rule="best").run(data)
    assert best.table["score"].equals(at_penalty(result, data, path.best_penalty).table["score"])


@each_method
@pytest.mark.parametrize("classes", [0, 2, 3])
def test_noise_gives_nothing(method, classes):
    empty = 0
    for seed in range(10):
        frame, rng = numbers(120, 20, seed)
        y = rng.integers(classes, size=120) if classes else rng.standard_normal(120)
        empty += not method.run(dataset(frame.assign(y=y))).selected
    assert empty >= 9


@each_method
@pytest.mark.parametrize("problem", ["linear", "logistic", "wide"])
def test_planted_columns_rank_first(method, problem):
    frame, task, truth = PROBLEMS[problem](0)
    result = method.run(dataset(frame, task=task))
    assert len(truth - set(result.keep(top=2 * len(truth)).selected)) <= 1
    assert len(truth & set(result.selected)) >= len(truth) - 2


@each_method
def test_a_category_of_noise_ranks_no_better_than_a_number_of_noise(method):
    wins = 0
    for seed in range(30):
        frame, rng = numbers(300, 2, seed)
        frame["many"] = [f"level {level}" for level in rng.integers(30, size=300)]
        result = method.run(dataset(frame.assign(y=frame["x0"] + rng.standard_normal(300))))
        assert "many" not in result.selected
        wins += result.table["rank"]["many"] < result.table["rank"]["x1"]
    assert wins <= 17


def test_the_lasso_keeps_one_of_exact_copies_and_the_others_share():
    frame, rng = numbers(200, 3)
    codes = rng.integers(3, size=200)
    frame = frame.assign(
        y=2 * frame["x0"] + codes + rng.standard_normal(200),
        x9=5 - 3 * frame["x0"],
        kind=np.array(list("abc"))[codes],
        sort=np.array(list("zxy"))[codes],
    )
    data = dataset(frame)
    result = Lasso().run(data)
    assert set(result.selected) == {"x0", "kind"}
    assert result.notices[0].columns == ("sort", "x9")
    for method in (Ridge(), ElasticNet()):
        score = method.run(data).table["score"]
        assert list(score[["x0", "kind"]]) == pytest.approx(list(score[["x9", "sort"]]), rel=1e-4)


@each_method
def test_the_targets_unit_changes_no_rank(method):
    frame = SAMPLES["diabetes"].frame()
    small, large = (
        method.run(dataset(frame.assign(progression=frame["progression"] * unit), "progression"))
        for unit in (1e-6, 1e6)
    )
    assert small.table[["rank", "selected"]].equals(large.table[["rank", "selected"]])


@each_method
@pytest.mark.parametrize("sample", ["subscribers", "diabetes", "iris"])
def test_it_copes_with_what_a_fold_can_leave(method, sample):
    data = SAMPLES[sample].dataset()
    few = data.take(np.arange(0, len(data.y), len(data.y) // 12))
    alike = data.take(np.flatnonzero(data.y == data.y[0]).repeat(6)[:12])
    constant = few.changed(x=np.zeros_like(few.x))
    assert np.isfinite(method.run(few).table["score"].dropna()).all()
    assert len(method.run(few.only(data.names[:1])).table) == 1
    for nothing in (alike, constant, few.only([])):
        assert method.run(nothing).selected == []


@each_method
def test_a_wide_table_needs_no_square_matrix(method):
    frame, rng = numbers(60, 6000)
    data = dataset(frame.assign(y=(frame["x7"] + 0.2 * rng.standard_normal(60) > 0).astype(int)))
    method.run(SAMPLES["iris"].dataset())
    tracemalloc.start()
    result = method.run(data)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.keep(top=1).selected == ["x7"]
    assert peak < 8 * data.x.nbytes


@each_method
@pytest.mark.parametrize(
    ("file", "target", "known"),
    [("mushrooms.csv", "type", "odor"), ("ames_train.csv", "SalePrice", "OverallQual")],
)
def test_separable_and_singular_tables(method, file, target, known):
    result = method.run(dataset(pd.read_csv(real_file(file)), target))
    assert known in result.selected[:5]
    assert np.isfinite(result.details.effects).all()
    assert "not_converged" not in [notice.kind for notice in result.notices]


def test_a_penalty_must_be_positive_and_belong_to_a_penalised_method():
    data = SAMPLES["iris"].dataset()
    with pytest.raises(fs.DataError, match="penalty"):
        Lasso(penalty=0)
    with pytest.raises(fs.DataError, match="above 0"):
        at_penalty(Lasso().run(data), data, -1)
    with pytest.raises(fs.DataError, match="no penalty"):
        at_penalty(fs.Variance().run(data), data, 1)


@pytest.mark.parametrize("kind", [fs.Lasso, fs.ElasticNet])
def test_many_classes_do_not_let_the_noise_in(kind):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(800, 12)), columns=list("abcdefghijkl"))
    score = 2 * frame["a"] - 1.5 * frame["b"] + rng.normal(size=800)
    result = kind().run(fs.Dataset(frame.assign(y=pd.qcut(score, 8, labels=False)), "y"))
    assert result.selected[:2] == ["a", "b"]
    assert len(result.selected) <= 3 < result.details.sizes[result.details.curve.within_one_error]
    assert "noise" in result.rule


def test_the_lasso_ends_on_the_past_of_a_table_whose_classes_come_late():
    x, row = np.random.default_rng(0).standard_normal(120), np.arange(120)
    frame = pd.DataFrame({"a": x, "t": row // 30, "y": np.where(row < 35, 0, 2 - (x > 0))})
    data = fs.Dataset(frame, "y", time="t", warn=False)
    one_class = data.take(data.plan.splits[0][0])
    assert not one_class.y.any()
    assert fs.Lasso().run(one_class).selected == []
