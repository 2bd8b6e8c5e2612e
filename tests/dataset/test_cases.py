"""Awkward tables that every method must get right."""

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from tests.dataset.tables import notice, plain

ROWS = np.arange(90)


def table(classes=False):
    frame = plain(len(ROWS))
    y = 3 * frame["a"] + 0.5 * frame["y"] + frame["y"].to_numpy()[::-1] / 2
    return frame.assign(y=np.where(y > 0, "yes", "no") if classes else y)


def opened(frame):
    """By way of a file, as a visitor's table comes."""
    return fs.read_table(frame.to_csv(index=False).encode(), name="table.csv")


@pytest.fixture(params=list(fs.METHODS))
def method(request):
    return fs.METHODS[request.param]()


def finds(method, data, name):
    """Whether every column is scored and `name` ranks first; variance never looks at the target."""
    result = method.run(data)
    assert list(result.table.index) == data.features
    assert result.table["score"].notna().all()
    return isinstance(method, fs.Variance) or result.table["rank"][name] == 1


def test_blank_targets_give_what_the_other_rows_give(method):
    frame = table()
    data = fs.Dataset(opened(frame.assign(y=frame["y"].mask(ROWS % 9 == 0))).frame, "y")
    assert "10 rows" in notice(data, "blank_target").message
    without = fs.Dataset(opened(frame[ROWS % 9 > 0]).frame, "y")
    pd.testing.assert_frame_equal(method.run(data).table, method.run(without).table)


def test_classes_named_one_to_six_of_which_one_has_a_single_row(method):
    frame = table()
    frame["y"] = pd.qcut(frame["y"], 5, labels=False) + 1
    frame.loc[0, "y"] = 6
    data = fs.Dataset(frame, "y")
    assert data.classes == (1, 2, 3, 4, 5, 6)
    assert finds(method, data, "a")


def test_a_text_target_that_always_differs_is_refused_before_any_method():
    with pytest.raises(fs.DataError, match="looks like an identifier"):
        fs.Dataset(opened(table().assign(y=[f"case-{row}x" for row in ROWS])).frame, "y")


def test_rows_sorted_by_class_do_as_well_as_shuffled(method):
    data = fs.Dataset(table(classes=True).sort_values("y"), "y")
    assert finds(method, data, "a")
    assert "a" in method.run(data).selected


def test_names_show_as_typed(method):
    frame = table().assign(d=np.cos(ROWS), e=np.sin(ROWS * 3), f=np.cos(ROWS * 7))
    data = fs.Dataset(
        opened(frame.set_axis(["年龄 [<5]", "v", "v", "y", "", "2020", "[x]"], axis=1)).frame, "y"
    )
    assert data.features == ["年龄 [<5]", "v", "v (2)", "Column 5", "2020", "[x]"]
    assert finds(method, data, "年龄 [<5]")


def test_a_few_words_among_numbers_are_gaps(method):
    frame = table().astype({"a": object})
    frame.loc[[4, 40], "a"] = ["pending", "refused"]
    data = fs.Dataset(frame, "y")
    assert (data.level_counts[0], data.gaps[0]) == (0, 2)
    assert any("pending" in one.message and "refused" in one.message for one in data.notices)
    assert finds(method, data, "a")


def test_postal_codes_are_a_category_with_their_zeros(method):
    frame = table()
    frame["a"] = np.array(["20500", "01234", "90210", "00501"])[
        pd.qcut(frame["a"], 4, labels=False)
    ]
    file = opened(frame)
    data = fs.Dataset(file.frame, "y")
    assert data.schema[0].levels == ("00501", "01234", "20500", "90210")
    assert file.originals["a"].tolist() == frame["a"].tolist()
    assert finds(method, data, "a")


@pytest.mark.parametrize("classes", [False, True])
def test_chi_square_takes_negative_values(classes):
    frame = table(classes).assign(a=lambda frame: frame["a"] - 100)
    assert finds(fs.ChiSquare(), fs.Dataset(frame, "y"), "a")


@pytest.mark.parametrize("name", ["DecisionTree", "RandomForest", "XGBoost"])
def test_trees_that_never_split_say_that_nothing_was_learned(name):
    frame = pd.DataFrame({"a": 1.0, "b": 2.0, "y": ROWS % 2})
    result = fs.METHODS[name]().run(fs.Dataset(frame, "y", include=["a", "b"]))
    assert not result.selected
    assert not result.table["score"].fillna(0).any()
    assert any("nothing was learn" in one.message.casefold() for one in result.notices)


def wide(classes=False):
    x = np.random.default_rng(0).standard_normal((40, 50))
    y = 3 * x[:, 7] + np.random.default_rng(1).standard_normal(40)
    return fs.Dataset(pd.DataFrame(x).assign(y=y > 0 if classes else y), "y")


def assert_sound_or_redirected(method, data):
    try:
        result = method.run(data)
    except fs.DataError as refusal:
        assert any(
            other in str(refusal).casefold() for other in ("forward", "lasso", "cross-validation")
        )
    else:
        assert "7" in result.selected
        assert isinstance(method, fs.Variance) or len(result.selected) <= 15


def test_more_columns_than_rows(method):
    assert_sound_or_redirected(method, wide())


@pytest.mark.parametrize("classes", [False, True])
@pytest.mark.parametrize("criterion", ["cv", "aic", "bic"])
@pytest.mark.parametrize("direction", ["forward", "backward", "both"])
def test_more_columns_than_rows_in_a_stepwise_search(direction, criterion, classes):
    assert_sound_or_redirected(fs.Stepwise(direction=direction, criterion=criterion), wide(classes))


@pytest.mark.parametrize(
    "column",
    [
        pd.Series([b"\xff\xfe", b"caf\xe9"] * 10),
        pd.Series([b"\xff", 1] * 10),
        pd.Series([b"\xff", b"a"] * 10, dtype="binary[pyarrow]"),
        pd.Series(["caf\udce9", "a"] * 10, dtype=object),
        pd.Series(["caf\udce9", "a"] * 10, dtype="string[python]"),
    ],
)
@pytest.mark.parametrize(
    "options",
    [{}, {"target": "raw"}, {"numeric": ["raw"]}, {"groups": "raw"}, {"segment": {"raw": ["a"]}}],
)
def test_bytes_that_are_not_text_are_refused_by_name(column, options):
    frame = pd.DataFrame({"raw": column, "x": np.arange(20) % 7, "y": np.arange(20) % 3})
    with pytest.raises(fs.DataError, match="raw holds bytes"):
        fs.Dataset(frame, **{"target": "y"} | options)
