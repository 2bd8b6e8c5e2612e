import warnings

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from benchmarks.planted import PROBLEMS
from featsel_core.data.findings import DataWarning
from featsel_core.data.samples import SAMPLES
from tests.dataset.tables import column, kinds, notice, plain, quiet, remedied

ROWS = np.arange(400)
NOISE = np.random.default_rng(5).standard_normal(400)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_sample_raises_no_alarm(name):
    assert kinds(SAMPLES[name].dataset()) <= {"identifier", "duplicate_rows"}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("problem", PROBLEMS)
def test_a_planted_problem_raises_no_alarm(problem, seed):
    assert not quiet(PROBLEMS[problem](seed)[0]).notices


@pytest.mark.parametrize(
    "y",
    [
        lambda f: f["a"] + 0.2 * NOISE,
        lambda f: 2 * f["a"] - 3 * f["b"],
        lambda f: 20 * f["flag"] + NOISE,
        lambda f: f["a"] + 0.2 * NOISE > 0,
    ],
)
def test_a_strong_honest_predictor_is_no_leak(y):
    assert not quiet(plain(400, flag=ROWS % 2).assign(y=y)).questions


@pytest.mark.parametrize(
    ("classes", "leak"),
    [
        (False, lambda f: f["y"] + 0.05 * NOISE),
        (False, lambda f: np.exp(-3 * f["y"])),
        (False, lambda f: pd.qcut(f["y"], 3, labels=["low", "middle", "high"]).astype("str")),
        (False, lambda f: (f["y"] > 1).astype(int)),
        (True, lambda f: (f["y"] == "yes") + 0.1 * NOISE),
        (True, lambda f: (f["y"] == "yes") ^ (ROWS < 3)),
        (True, lambda f: np.where(f["y"] == "yes", 1 + ROWS % 9, 0)),
        (True, lambda f: np.where((f["y"] == "yes") ^ (ROWS < 10), NOISE, np.nan)),
        (True, lambda f: pd.Series(["price", "moved"] * 200).where(f["y"] == "yes")),
    ],
)
def test_a_leak_is_a_question_until_it_is_answered(classes, leak):
    data = quiet(plain(400, classes).assign(after=leak))
    assert [question.columns for question in data.questions] == [("after",)]
    assert list(data.suspects) == ["after"]
    left_out, known = remedied(data, "leak", 0), remedied(data, "leak", 1)
    assert not [*left_out.questions, *known.questions, *known.suspects]
    assert (left_out.features, known.features) == (["a", "b", "c"], data.features)


def test_a_leak_is_found_for_a_rare_class_in_a_long_sorted_table():
    rare = np.arange(50_000) < 60
    frame = plain(50_000, y=rare).assign(refund=lambda f: rare * (1 + f["c"].abs()))
    assert list(quiet(frame).suspects) == ["refund"]


@pytest.mark.parametrize(("columns", "terms"), [(10, [1, 1]), (10, [1, 1, -1]), (900, [1, -1])])
def test_an_exact_sum_is_a_leak_even_under_a_logarithm(columns, terms):
    frame = pd.DataFrame(np.random.default_rng(0).uniform(0, 50, (120, columns)).round(2))
    frame[0] += 100
    frame["y"] = frame.iloc[:, : len(terms)] @ terms
    for log_target in (False, True):
        assert set(quiet(frame, log_target=log_target).suspects) == set("012"[: len(terms)])


def test_a_sum_is_found_although_its_terms_have_gaps():
    frame = pd.DataFrame(np.random.default_rng(0).uniform(0, 50, (400, 30)))
    y = frame[3] + frame[7] + frame[20]
    frame = frame.mask(np.random.default_rng(1).random(frame.shape) < 0.1).assign(y=y)
    assert set(quiet(frame).suspects) == {"3", "7", "20"}


def test_questions_come_as_one_warning_that_says_what_to_pass():
    frame = plain(one=lambda f: 2 * f["y"], two=lambda f: 5 * f["y"])
    with pytest.warns(DataWarning, match=r"exclude=\['one'\] or known=\['one'\]") as caught:
        fs.Dataset(frame, "y")
    assert [warning.filename for warning in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        assert len(fs.Dataset(frame, "y", warn=False).questions) == 2
        fs.Dataset(frame, "y", known=["one", "two"])


def visits(name, labels, effect=2.0):
    """Twenty people of one age each, with twenty rows each."""
    rng, person = np.random.default_rng(2), ROWS // 20
    frame = plain(400, age=rng.uniform(20, 80, 20)[person], **{name: labels(person)})
    return frame.assign(y=frame["y"] + effect * rng.standard_normal(20)[person])


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("patient_id", lambda person: 1000 + 7 * person),
        ("subject", lambda person: person),
        ("Column 1", lambda person: person + 1),
        ("who", lambda person: [f"p{number}x" for number in person]),
    ],
)
def test_rows_in_groups_raise_the_question(name, labels):
    data = quiet(visits(name, labels))
    assert [(question.kind, question.columns) for question in data.questions] == [
        ("groups", (name,))
    ]
    grouped, shuffled = remedied(data, "groups", 0), remedied(data, "groups", 1)
    assert (grouped.plan.kind, shuffled.plan.kind) == ("groups", "shuffled")
    assert not grouped.questions + shuffled.questions


def test_groups_that_are_not_alike_and_a_telling_category_raise_none():
    assert not quiet(visits("patient_id", lambda person: person, effect=0)).questions
    assert not quiet(visits("town", lambda k: [f"t{n}x" for n in k]).drop(columns="age")).questions


@pytest.mark.parametrize("gap", [False, True])
def test_a_target_that_drifts_with_a_date_raises_the_question(gap):
    frame = plain(400, day=pd.date_range("2020", periods=400))
    frame.loc[: gap - 1, "day"] = pd.NaT
    assert not quiet(frame).questions
    data = quiet(frame.assign(y=frame["y"] + ROWS / 80).sample(frac=1, random_state=0))
    by_time = remedied(data, "time")
    assert (by_time.plan.kind, len(by_time.y), by_time.questions) == ("time", 400 - gap, [])


def few_values(rows, seed=0):
    """Related columns of few values, in which rows repeat by chance."""
    rng = np.random.default_rng(seed)
    side = rng.random((rows, 1)) < 0.5
    return pd.DataFrame(side ^ (rng.random((rows, 13)) < 0.15)).rename(columns={12: "y"})


@pytest.mark.parametrize(
    "frame", [plain(), plain(classes=True).round(1), few_values(200).assign(id=ROWS[:200] * 3)]
)
@pytest.mark.parametrize("copied", [30, 200])
def test_copied_rows_share_a_fold_unless_that_is_undone(frame, copied):
    data = quiet(pd.concat([frame, frame[:copied]]))
    assert np.array_equal(data.plan.block[:copied], data.plan.block[200:])
    undone = remedied(data, "duplicate_rows")
    assert not np.array_equal(undone.plan.block[:copied], undone.plan.block[200:])
    assert remedied(undone, "duplicate_rows").digest == data.digest


@pytest.mark.parametrize("rows", [200, 1000, 20_000])
def test_chance_repeats_are_counted_and_left_free(rows):
    frame = few_values(rows)
    data = quiet(frame)
    assert f"{frame.duplicated().sum():,} rows repeat" in notice(data, "duplicate_rows").message
    assert len(np.unique(data.plan.unit)) == rows


def test_repeated_and_collinear_columns_have_a_remedy():
    frame = plain(k=["u", "v", "w", "u"] * 50)
    frame = frame.assign(a2=frame["a"], k2=frame["k"].map({"u": "z", "v": "t", "w": "x"}))
    data = quiet(
        frame.assign(sum=1e6 + frame["b"] + 2 * frame["c"], near=frame["b"] + 1e-3 * NOISE[:200])
    )
    assert notice(data, "duplicate_columns").columns == ("a", "a2", "k", "k2")
    assert notice(data, "collinear").columns == ("b", "c", "sum")
    cleaned = remedied(remedied(data, "duplicate_columns"), "collinear")
    assert (cleaned.features, cleaned.notices) == (["a", "b", "c", "k", "near"], [])


def coded(values, *codes):
    values = np.array(values, dtype=float)
    values[: 12 * len(codes)] = np.repeat(codes, 12)
    return values


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (50 + 10 * NOISE, [-200]),
        (NOISE, [-999]),
        (NOISE, [-999, -99]),
        (ROWS % 5, [99]),
        (ROWS % 2, [-9999]),
        (18 + ROWS % 60, [-1]),
        (18 + ROWS % 60, [999]),
    ],
)
def test_a_clear_code_is_a_gap_until_that_is_undone(values, codes):
    frame = plain(400, k=coded(values, *codes))
    data = quiet(frame)
    assert np.flatnonzero(np.isnan(column(data, "k"))).tolist() == list(range(12 * len(codes)))
    (undo,) = next(one for one in data.notices if one.kind == "missing_code").remedies
    np.testing.assert_array_equal(column(quiet(frame, **undo.applied_to({})), "k"), frame["k"])


@pytest.mark.parametrize(
    "values",
    [
        ROWS % 3 - 1,
        ROWS % 11 - 1,
        ROWS % 100,
        np.clip(100 * NOISE, -200, 99).round(),
        np.resize([99, 149, 199, 299, 999], 400),
        np.maximum(0, NOISE),
    ],
)
def test_a_real_extreme_is_no_code(values):
    assert not quiet(plain(400, k=values)).notices


def test_a_doubtful_code_is_offered_and_not_applied():
    data = quiet(plain(400, pressure=coded(70 + 10 * NOISE, 0)))
    assert not data.gaps.any()
    assert remedied(data, "possible_missing_code").gaps.sum() == 12


def test_a_code_in_the_target_drops_its_rows():
    data = quiet(plain(400, y=lambda f: coded(f["y"], -999)))
    assert data.rows.tolist() == list(range(12, 400))
    assert len(remedied(data, "missing_code").y) == 400


def test_a_fold_column_is_recognised():
    data = remedied(quiet(SAMPLES["boston"].frame(), "medv"), "fold_column")
    assert data.digest == SAMPLES["boston"].dataset().digest


@pytest.mark.parametrize(
    ("y", "formula"),
    [(lambda f: (f["p"] * f["q"]).round(2), "p × q"), (lambda f: f["q"] / f["p"], "q ÷ p")],
)
def test_a_product_or_a_ratio_is_a_leak(y, formula):
    frame = plain(400, p=np.exp(NOISE / 2 + 3), q=ROWS % 9 + 1, r=ROWS % 7 + 1).assign(y=y)
    assert f"{formula} equals y" in notice(quiet(frame), "leak").message


def test_a_column_for_each_class_is_a_leak_but_one_telling_trait_is_not():
    frame = plain(400, y=ROWS % 4, one=ROWS % 4 == 1)
    assert not quiet(frame).questions
    frame = frame.assign(two=ROWS % 4 == 2, three=(ROWS % 4 == 3) * 1)
    assert set(notice(quiet(frame), "leak").columns) == {"one", "two", "three"}


def test_a_date_that_leaks_is_asked_about_once():
    frame = plain(400, classes=True)
    frame["left"] = pd.Series(pd.date_range("2020", periods=400)).where(frame["y"] == "yes")
    assert notice(quiet(frame, date_parts=["left"]), "leak").columns == ("left",)


@pytest.mark.parametrize("name", ["a", "y"])
def test_one_wild_value_is_shown_and_can_be_made_a_gap(name):
    frame = plain(400)
    frame.loc[5, name] = -31250.5
    assert f"-31250.5 in {name}" in notice(quiet(frame), "outlier").message
    mended = remedied(quiet(frame), "outlier")
    assert min(np.nanmin(mended.x), mended.y.min()) > -10
    assert "outlier" not in kinds(quiet(plain(400, tail=np.exp(2 * NOISE))))


def test_groups_with_gaps_and_small_groups_are_counted_and_can_be_held_out():
    frame = visits("patient", lambda person: [f"p{number}x" for number in person])
    frame.loc[:3, "patient"] = ["lone", "single", None, None]
    data = quiet(frame)
    assert "22 groups" in data.questions[0].message
    assert len(remedied(data, "groups").y) == len(frame) - 2
