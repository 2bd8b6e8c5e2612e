from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from benchmarks import problems
from featsel_core import work
from featsel_core.charts.comparison import effect_chart, grid_chart, importance_chart, size_chart
from featsel_core.compare import judges, narrowing
from featsel_core.compare.bench import Bench
from featsel_core.compare.evidence import Evidence
from featsel_core.compare.floor import not_below_all
from featsel_core.compare.holdout import score_on
from featsel_core.compare.panel import default_methods
from featsel_core.compare.recommend import recommend
from featsel_core.selection import Method, Ranking
from tests.tables import real_file

QUICK = [fs.Correlation(), fs.Stepwise(criterion="ebic")]
ODD = "<b>[a]</b>"


def customers(rows=300, seed=0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.standard_normal((rows, 4)), columns=[ODD, "twin", "n1", "n2"])
    frame["twin"] = frame[ODD] + 0.6 * frame["twin"]
    frame["plan"] = rng.choice(["basic", "plus", "top"], rows)
    logit = 2.5 * frame[ODD] + 2.2 * (frame["plan"] == "basic") - 0.7
    return frame.assign(y=np.where(rng.logistic(size=rows) < logit, "left", "stayed"))


def dataset(frame, **options):
    return fs.Dataset(frame, "y", folds=3, warn=False, **options)


@dataclass(frozen=True, kw_only=True)
class Spy(Method):
    title, family = "Spy", "filter"
    seen: ClassVar[list] = []

    def rank(self, data):
        self.seen.append(data)
        return Ranking(measure="", score=np.ones(len(data.names)))


@dataclass(frozen=True, kw_only=True)
class Fussy(Method):
    title, family = "Fussy", "filter"

    def rank(self, data):
        raise fs.DataError("Not this table.")


@pytest.fixture(scope="module")
def answer():
    return fs.compare(dataset(customers()))


def test_it_keeps_what_matters_and_says_why_the_rest_go(answer):
    assert answer.recommended == [ODD, "plan"]
    verdicts = answer.features["verdict"].to_dict()
    assert verdicts == {
        ODD: "keep",
        "twin": "redundant",
        "n1": "no evidence",
        "n2": "no evidence",
        "plan": "keep",
    }
    assert answer.features.at["twin", "stand_in"] == ODD
    assert answer.sentence.startswith(f"Keep these 2 of 5 columns: {ODD} and plan. Expect accuracy")
    assert answer.score - answer.margin > answer.baseline


def test_the_default_panel_has_every_family_judged_by_both_models(answer):
    assert set(answer.methods["family"]) == {"filter", "wrapper", "embedded"}
    assert (answer.methods[["linear", "trees", "score"]] > 0.7).all(axis=None)
    assert answer.picks.sum().tolist() == answer.methods["kept"].tolist()
    assert answer.curve.at[0, "score"] == answer.baseline


def test_the_stated_score_holds_on_a_separate_table(answer):
    fresh = customers(4000, seed=1)
    found = score_on(answer.data, answer.recommended, fresh)
    assert abs(found.score - answer.score) < answer.margin
    assert found.baseline == pytest.approx(0.5, abs=0.03)
    fewer = score_on(answer.data, answer.recommended, fresh[["y", "plan", ODD]])
    assert fewer.score == found.score
    assert np.isnan(fewer.score_of_all)
    with pytest.raises(fs.DataError, match="plan"):
        score_on(answer.data, answer.recommended, fresh.drop(columns="plan"))


def test_a_test_table_that_repeats_the_first_is_pointed_out(answer):
    data, fresh = answer.data, customers(200, seed=1)
    assert "flatters" not in score_on(data, ["plan"], fresh).sentence
    mixed = pd.concat([fresh, data.frame[:70]])
    assert "But 70 of those rows are in the first" in score_on(data, ["plan"], mixed).sentence
    alike_by_chance = score_on(dataset(data.frame[["plan", "y"]]), ["plan"], fresh)
    assert "flatters" not in alike_by_chance.sentence


def test_columns_that_only_firm_up_a_faultless_prediction_stay_out():
    data = fs.Dataset(fs.read_table(real_file("mushrooms.csv")).frame, "type", warn=False)
    enough = ["odor", "spore_print_color", "gill_size", "stalk_surface_below_ring", "bruises"]
    evidence = Evidence(Bench(data), judges.LINEAR, len(data.names))
    others = [name for name in data.names if name not in enough]
    assert evidence.bench.losses(judges.LINEAR, enough).max() < np.log(2)
    assert not_below_all(evidence, enough, others) == enough


def test_another_metric_or_class_fits_nothing(answer, monkeypatch):
    monkeypatch.delattr(judges.Judge, "fit")
    other = answer.scored("auc", "left")
    assert (other.baseline, other.recommended) == (0.5, answer.recommended)
    assert other.score > answer.score
    assert "y = left" in other.effects["plan"].sentence
    assert other.arguments == {"metric": "auc", "focus": "left"}


def test_names_stay_text_in_html_and_charts(answer):
    assert "&lt;b&gt;[a]" in answer._repr_html_()
    assert ODD not in answer._repr_html_()
    charts = [draw(answer) for draw in (importance_chart, size_chart, grid_chart)]
    for figure in [*charts, *map(effect_chart, answer.effects.values())]:
        assert ODD not in str(figure.to_dict())
        assert figure.layout.xaxis.title.text and figure.layout.yaxis.title.text


def test_the_answer_is_the_same_in_any_column_order_on_any_cores(answer, monkeypatch):
    monkeypatch.setattr(work, "CORES", 1 if work.CORES > 1 else 2)
    again = fs.compare(dataset(customers().iloc[:, ::-1]), **answer.arguments)
    assert (again.recommended, again.score) == (answer.recommended, answer.score)
    pd.testing.assert_frame_equal(again.methods, answer.methods)
    pd.testing.assert_frame_equal(again.features.iloc[::-1], answer.features)


def test_noise_gives_nothing_though_the_flattering_score_finds_plenty():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.standard_normal((100, 600))).assign(y=np.arange(100) % 2)
    top = fs.Correlation().run(data := dataset(frame)).keep(top=20)
    answer = fs.compare(data, [top])
    assert (answer.recommended, answer.sentence) == ([], "No column predicts the target.")
    assert answer.score == answer.baseline
    method = answer.methods.iloc[0]
    assert method["kept"] == 20
    assert method["flattering"] > 0.75 > 0.62 > method["score"]


def test_a_signal_that_many_columns_share_is_not_left_to_a_lucky_few():
    rng = np.random.default_rng(0)
    x, y = rng.standard_normal((2060, 800)), np.arange(2060) % 2
    x[:, :40] += y[:, None]
    frame = pd.DataFrame(x).rename(columns=str).assign(y=y)
    data = dataset(frame[:60])
    searched = fs.Stepwise(criterion="ebic").run(data)
    answer = fs.compare(data, [searched])
    assert np.mean([int(name) < 40 for name in answer.recommended]) >= 0.9
    ours, theirs = (
        score_on(data, columns, frame[60:], model="linear").score
        for columns in (answer.recommended, searched.selected)
    )
    assert ours > theirs + 0.05


@pytest.mark.parametrize("seed", range(3))
def test_a_few_dozen_tissue_samples_still_get_useful_advice(seed):
    frame = fs.read_table(real_file("colon_62x2000.csv")).frame.sample(46, random_state=seed)
    data = fs.Dataset(frame, frame.columns[-1], independent=True, warn=False)
    answer = fs.compare(data, [fs.Stepwise(criterion="ebic")], metric="auc")
    assert len(answer.recommended) >= 15
    assert answer.score > 0.7


def test_a_model_that_falls_behind_is_dropped_and_one_that_leads_is_not(monkeypatch):
    x = np.random.default_rng(0).standard_normal((1000, 4))
    forests, fit = [], judges.fit_forest
    monkeypatch.setattr(judges, "fit_forest", lambda *a, **k: forests.append(1) or fit(*a, **k))
    rivals = [judges.LINEAR, judges.FOREST]
    for signal, best, fits in [
        (x[:, :3].sum(axis=1), rivals[0], 1),
        (x[:, 0] * x[:, 1], rivals[1], 3),
    ]:
        data = dataset(pd.DataFrame(x[:, :3]).assign(y=signal + x[:, 3] / 4))
        forests.clear()
        assert (Bench(data).best_of(data.names, rivals), len(forests)) == (best, fits)


def test_screening_is_redone_without_each_folds_rows(monkeypatch):
    monkeypatch.setattr(narrowing, "MOST_COLUMNS", 60)
    monkeypatch.setattr(Spy, "seen", [])
    x = np.random.default_rng(0).standard_normal((90, 200))
    data = dataset(pd.DataFrame(x[:, 1:]).assign(y=x[:, 0] + 2 * x[:, 7]))
    answer = fs.compare(data, [Spy(), fs.Correlation(), ["150"]])
    rows = [np.arange(90), *(train for train, _ in data.plan.splits)]
    assert sorted(seen.rows.tolist() for seen in Spy.seen) == sorted(part.tolist() for part in rows)
    assert len({tuple(seen.names) for seen in Spy.seen}) == 4
    assert all("150" in seen.names and len(seen.names) <= 61 for seen in Spy.seen)
    assert answer.recommended == ["6"]
    assert [notice.kind for notice in answer.notices] == ["screened", "own_list"]


def test_a_refusal_is_reported_and_results_arrive_one_by_one():
    tables, shares = [], []
    methods = [Fussy, "Correlation", ["n1", "n2"]]
    answer = fs.compare(
        dataset(customers()), methods, partial=tables.append, progress=shares.append
    )
    assert [len(table) for table in tables] == [1, 2, 3]
    assert answer.methods["note"].tolist() == ["Not this table.", "", ""]
    assert answer.methods.at["Your own list", "score"] < 0.6
    assert answer.recommended == [ODD, "plan"]
    assert shares == sorted(shares) and shares[-1] == 1


def test_it_can_be_cancelled_late():
    def progress(done):
        if done > 0.5:
            raise fs.Cancelled

    with pytest.raises(fs.Cancelled):
        fs.compare(dataset(customers()), QUICK, progress=progress)


def test_a_sample_keeps_the_classes_in_proportion_and_grows_for_a_rare_one():
    x = np.random.default_rng(0).standard_normal(50_000)
    data = dataset(pd.DataFrame({"x": x, "y": np.arange(50_000) % 10 == 0}))
    sample, (notice,) = narrowing.some_rows(data, 1000)
    assert np.bincount(sample.y).tolist() == [1800, 200]
    assert "2,000 of the 50,000" in notice.message
    assert narrowing.some_rows(data, None) == (data, [])


def test_a_likely_leak_is_called_suspect():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.poisson(40, (120, 3)), columns=["casual", "members", "wind"])
    answer = fs.compare(dataset(frame.assign(y=frame["casual"] + frame["members"])), QUICK)
    assert answer.features["verdict"].tolist() == ["suspect", "suspect", "no evidence"]
    assert answer.notices[0].kind == "suspect"


@pytest.mark.parametrize("y", [[0, 1] * 5 + [0, 2], [0] * 11 + [1], np.sin(np.arange(12))])
def test_tiny_tables_and_one_row_classes_run(y):
    frame = pd.DataFrame({"x": np.cos(np.arange(12) ** 2), "c": list("ab") * 5 + [None, "z"]})
    answer = fs.compare(dataset(frame.assign(y=y)))
    assert np.isfinite([answer.score, answer.margin, answer.baseline]).all()
    assert "few_rows" in [notice.kind for notice in answer.notices]
    assert all(draw(answer).data for draw in (fs.chart, size_chart, grid_chart))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"metric": "r2"}, "'accuracy'"),
        ({"focus": "gone"}, "left and stayed"),
        ({"methods": []}, "one method or more"),
        ({"methods": ["plan"]}, "go in a list"),
        ({"methods": [["plam"]]}, "plam"),
        ({"methods": [3]}, "not a method"),
        ({"methods": [Fussy()]}, "Not this table"),
        ({"rows": 0}, "whole number"),
    ],
)
def test_bad_arguments_are_refused_with_a_remedy(arguments, message):
    with pytest.raises(fs.DataError, match=message):
        fs.compare(dataset(customers()), **arguments)


@pytest.mark.parametrize(
    "shape", ["products", "near_copies", "lines_and_a_curve", "skewed_target", "groups", "time"]
)
def test_the_recommendation_finds_planted_columns(shape):
    frame, _, useful, options = problems.draw(shape, seed=0)
    data = fs.Dataset(frame, "y", **options)
    with work.running():
        selections = [method.run(data) for method in default_methods(data).values()]
        assert set(recommend(Bench(data), selections).columns) == useful


def test_a_bare_frame_is_refused():
    with pytest.raises(fs.DataError, match="Dataset"):
        fs.compare(customers())


def test_many_classes_are_judged_without_boosting(monkeypatch):
    monkeypatch.delattr(judges, "fit_corrections")
    x = np.random.default_rng(0).random((150, 2))
    data = dataset(pd.DataFrame(x).assign(y=[f"c{value:.0f}" for value in 12 * x[:, 0]]))
    assert "XGBoost" not in default_methods(data)
    assert fs.compare(data, [fs.Correlation()]).recommended == ["0"]


def test_a_line_is_not_followed_far_beyond_the_values_seen_except_over_time():
    frame = pd.DataFrame({"x": np.linspace(0, 1, 60), "when": range(60)})
    frame["y"], far = 10 * frame["x"], np.array([[1.05], [1.4]])
    shuffled, timed = dataset(frame, exclude=["when"]), dataset(frame, time="when")
    assert judges.LINEAR.predict(shuffled, far) == pytest.approx([10.5, 11], abs=0.01)
    assert judges.LINEAR.predict(timed, far) == pytest.approx([10.5, 14], abs=0.01)


def test_a_few_huge_misses_are_pointed_out():
    x = np.random.default_rng(0).standard_normal((300, 2))
    frame = pd.DataFrame(x[:, :1]).assign(y=x[:, 0] + x[:, 1] / 3)
    assert not fs.compare(dataset(frame), QUICK).notices
    frame.loc[x[:, 0].argmax(), "y"] = -3
    assert [notice.kind for notice in fs.compare(dataset(frame), QUICK).notices] == ["huge_misses"]


def test_an_extreme_target_is_pointed_out():
    x = np.random.default_rng(0).standard_normal((100, 3))
    y = np.append(3 * x[1:, 0] + x[1:, 2], 500)
    answer = fs.compare(dataset(pd.DataFrame(x[1:, :2]).reindex(range(100)).assign(y=y)), QUICK)
    assert "extreme_target" in [notice.kind for notice in answer.notices]
