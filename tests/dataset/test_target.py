import json

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.data.names import likely_targets
from tests.dataset.tables import kinds, notice, plain, quiet, remedied

ROWS = np.arange(200)


@pytest.mark.parametrize(
    ("name", "values", "task", "says_so"),
    [
        ("y", ROWS % 2, "classification", False),
        ("y", ROWS % 2 == 0, "classification", False),
        ("y", np.where(ROWS % 2, -1.0, 1.0), "classification", False),
        ("y", ROWS % 6 + 1, "classification", True),
        ("y", ROWS % 10, "classification", True),
        ("y", ROWS % 3 * 10, "classification", True),
        ("label", ROWS % 26, "classification", True),
        ("y", pd.Categorical(ROWS % 15), "classification", False),
        ("y", ROWS % 6 + 3, "regression", True),
        ("rating", ROWS % 5 + 1, "regression", True),
        ("y", ROWS % 4 / 3, "regression", False),
        ("y", ROWS % 29, "classification", True),
        ("age", ROWS % 29, "regression", True),
        ("y", ROWS % 29 + 18, "regression", False),
        ("y", ROWS % 13 + ROWS % 17, "regression", False),
        ("y", (ROWS / 7).astype(str), "regression", False),
    ],
)
def test_the_task_follows_the_values_and_a_doubt_is_said(name, values, task, says_so):
    data = quiet(plain().drop(columns="y").assign(**{name: values}), name)
    assert data.task == task
    assert ("task" in kinds(data)) == says_so
    if says_so:
        other = remedied(data, "task")
        assert other.task != task
        assert "task" not in kinds(other)


def test_classes_keep_the_users_labels_even_with_gaps_and_one_row():
    data = quiet(plain(y=[7.0, np.nan, *(ROWS[2:] % 6 + 1)]))
    assert [repr(label) for label in data.classes] == list("1234567")
    assert [data.classes[k] for k in data.y[:3]] == [7, 3, 4]
    assert "7 (1 row)" in notice(data, "rare_class").message
    assert remedied(data, "rare_class").classes == (1, 2, 3, 4, 5, 6)


@pytest.mark.parametrize("blank", [None, "", " ", "?"])
def test_blank_targets_are_dropped_once_and_counted(blank):
    frame = plain(classes=True)
    frame.loc[[3, 50, 51], "y"] = blank
    data = quiet(frame)
    assert data.rows.tolist() == [row for row in ROWS if row not in (3, 50, 51)]
    assert len(data.x) == len(data.y) == len(data.plan.unit) == 197
    assert "3 rows" in notice(data, "blank_target").message


@pytest.mark.parametrize(
    ("frame", "target", "options", "message"),
    [
        (plain(), "Y", {}, "Did you mean “y”"),
        (plain(), "price", {}, "no column named “price”. The table has a, b, c and y"),
        (plain(y=1), "y", {}, "same value in every row"),
        (plain(y=np.nan), "y", {}, "value in 0 rows"),
        (plain(y=[f"case {row}x" for row in ROWS]), "y", {}, "looks like an identifier"),
        (plain(y=pd.date_range("2020", periods=200)), "y", {}, "holds dates"),
        (plain()[["y"]], "y", {}, "one column only"),
        (plain()[:0], "y", {}, "no rows"),
        (plain()[:3], "y", {}, "at least 4"),
        (plain(id=ROWS, k=1)[["id", "k", "y"]], "y", {}, "No column is left"),
        (plain().to_numpy(), "y", {}, "must be a pandas DataFrame"),
        (plain(), "y", {"task": "classification"}, "too many for classes"),
        (plain(classes=True), "y", {"task": "regression"}, "labels, not numbers"),
        (plain(), "y", {"task": "ranking"}, "task must be"),
        (plain(), "y", {"exclude": ["d"]}, "no column named “d”"),
        (plain(), "y", {"exclude": ["a"], "include": ["a"]}, "both exclude and include"),
        (plain(), "y", {"folds": 1}, "folds must be"),
        (plain(), "y", {"seed": 0.5}, "seed must be"),
        (plain(), "y", {"log_target": "yes"}, "True or False"),
        (plain(), "y", {"log_target": True}, "negative values"),
        (plain(classes=True), "y", {"log_target": True}, "no logarithm"),
        (plain(), "y", {"groups": "a", "time": "b"}, "only one"),
        (plain(), "y", {"groups": "y"}, "cannot follow the target"),
        (plain(), "y", {"folds": "a"}, "too many for folds"),
        (plain(g=1), "y", {"groups": "g"}, "one value only"),
        (plain(g=[None, *ROWS[1:] % 9]), "y", {"folds": "g"}, "blank in 1 row"),
        (plain(g=["early", "late"] * 100), "y", {"time": "g"}, "neither dates nor numbers"),
        (plain(g=["u", "v"] * 100), "y", {"numeric": ["g"]}, "g holds no numbers"),
        (plain(g=["u", "v"] * 100), "y", {"date_parts": ["g"]}, "g holds no dates"),
        (plain(), "y", {"segment": {"a": {"min": 9}}}, "Widen the segment"),
        (plain(), "y", {"segment": {"a": {"least": 0}}}, "segment of a cannot be"),
        (plain(), "y", {"segment": ["a"]}, "must map column names"),
        (plain(), "y", {"missing_codes": {"a": ["none"]}}, "must be a number"),
    ],
)
def test_a_refusal_names_its_cause(frame, target, options, message):
    with pytest.raises(fs.DataError, match=message):
        fs.Dataset(frame, target, **options)


@pytest.mark.parametrize("least", [0, 1])
def test_a_skewed_target_is_offered_its_logarithm(least):
    frame = plain()
    frame["y"] = np.exp(1.5 * frame["y"] + 6).round()
    frame.loc[0, "y"] = least
    data = remedied(quiet(frame), "skewed")
    np.testing.assert_allclose(data.y, np.log(frame["y"] + 1 - least))
    np.testing.assert_allclose(data.outcome.encode(frame), data.y)
    np.testing.assert_allclose(data.outcome.restore(data.y), frame["y"], atol=1e-9)
    np.testing.assert_array_equal(remedied(data, "log_target").y, frame["y"])


def test_a_segment_keeps_the_rows_that_meet_every_condition():
    days = pd.date_range("2020-01-01", periods=200)
    frame = plain(region=["North", "South", None, "East"] * 50, day=days)
    segment = {"region": ["north", None], "a": {"min": 0}, "day": {"max": pd.Timestamp("2020-05")}}
    data = quiet(frame, segment=segment)
    wanted = (ROWS % 2 == 0) & (frame["a"] >= 0) & (days <= "2020-05-01")
    assert data.rows.tolist() == ROWS[wanted].tolist()
    assert len(remedied(data, "segment").y) == 200


def test_options_rebuild_the_dataset_through_json():
    frame = plain(k=ROWS % 4, site=ROWS % 9)
    segment = {"k": np.array([0, 1, 2])}
    data = quiet(
        frame, exclude={"c"}, categorical="k", groups="site", seed=np.int64(3), segment=segment
    )
    options = json.loads(json.dumps(data.options))
    assert set(options) == {"exclude", "categorical", "groups", "seed", "segment"}
    assert quiet(frame, **options).digest == data.digest != quiet(frame).digest


@pytest.mark.parametrize(
    ("columns", "target"),
    [
        ("PassengerId Survived Pclass Fare Embarked", "Survived"),
        ("survived age class alone", "survived"),
        ("Churn tenure TotalCharges", "Churn"),
        ("Id SalePrice YrSold", "SalePrice"),
        ("age default balance y", "y"),
        ("carat price x y z", "price"),
        ("type odor habitat", "type"),
        ("a type c", "c"),
    ],
)
def test_the_target_is_guessed_by_name_and_else_is_last(columns, target):
    assert likely_targets(columns.split())[0] == target
