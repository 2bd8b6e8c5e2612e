import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from featsel_core import Dataset
from featsel_core.data.features import MISSING, RARE
from featsel_core.data.profile import profiles
from tests.dataset.tables import column, notice, plain, quiet, remedied

ROWS = np.arange(200)
RNG = np.random.default_rng(1)
DISTINCT = RNG.choice(50_000, 200, replace=False)


@pytest.mark.parametrize(
    ("name", "values", "kind", "used"),
    [
        ("instant", ROWS + 1, "identifier", False),
        ("k", ROWS, "identifier", False),
        ("k", ROWS + 892.0, "identifier", False),
        ("k", RNG.permutation(200), "identifier", False),
        ("customerID", DISTINCT, "identifier", False),
        ("Invoice no", DISTINCT, "identifier", False),
        ("Unnamed: 0", np.sort(DISTINCT), "identifier", False),
        ("Column 1", DISTINCT, "identifier", False),
        ("Column 1", ROWS % 120, "identifier", False),
        ("X", np.sort(DISTINCT), "identifier", False),
        ("x", ROWS, "number", True),
        ("Reynolds number", DISTINCT, "number", True),
        ("subject#", ROWS % 40, "identifier", False),
        ("k", [f"C-{number}x" for number in DISTINCT], "identifier", False),
        ("k", [f"we were told to wait {number} days" for number in DISTINCT], "free text", False),
        ("k", 3.5, "constant", False),
        ("k", "same", "constant", False),
        ("k", np.nan, "constant", False),
        ("k", pd.date_range("2020", periods=200), "date", False),
        ("income", DISTINCT, "number", True),
        ("income", np.sort(DISTINCT), "number", True),
        ("k", np.linspace(0, 199.5, 200), "number", True),
        ("number of visitors", DISTINCT, "number", True),
        ("lipid", DISTINCT, "number", True),
        ("price index", DISTINCT, "number", True),
        ("Year", ROWS + 1800, "number", True),
        ("k", ROWS % 3, "number", True),
        ("k", np.where(ROWS % 3, 1, np.nan), "number", True),
        ("k", (ROWS % 17 / 4).astype(str), "number", True),
        ("k", pd.to_timedelta(ROWS % 17, "h"), "number", True),
        ("k", pd.array([None, *ROWS[1:] % 7], "Int64"), "number", True),
        ("store_id", ROWS % 7, "category", True),
        ("ZIP code", 90_000 + ROWS % 12, "category", True),
        ("k", ROWS % 3 == 0, "category", True),
        ("k", pd.Categorical(ROWS % 7), "category", True),
        ("k", [[1], {"a": 2}, None, "x"] * 50, "category", True),
    ],
)
def test_a_column_gets_its_role(name, values, kind, used):
    data = quiet(plain(**{name: values}))
    role = data.roles[name]
    assert (role.kind, role.used, name in data.features) == (kind, used, used)
    assert used or any(name in one.columns for one in data.notices)
    assert 0 <= profiles(data, [name])[0].gaps <= 1


def test_the_user_overrules_every_role():
    frame = plain(id=ROWS, k=ROWS % 3, store_id=ROWS % 7, same=1)
    data = quiet(
        frame, include=["id", "same"], categorical=["k"], numeric=["store_id"], exclude=["b"]
    )
    assert data.features == ["a", "c", "id", "k", "store_id", "same"]
    assert {f.name: f.levels for f in data.schema if f.levels} == {"k": ("0", "1", "2")}
    assert "id" in remedied(quiet(frame), "identifier").features


@pytest.mark.parametrize("relabel", [{"yes": 1, "no": 0}, {"yes": "left", "no": "stayed"}])
def test_a_relabelled_target_stays_out(relabel):
    frame = plain(classes=True)
    data = quiet(frame.assign(status=frame["y"].map(relabel)))
    assert data.features == ["a", "b", "c"]
    assert notice(data, "target_copy").columns == ("status",)


def test_a_numeric_target_under_another_name_stays_out():
    assert quiet(plain(again=lambda frame: frame["y"])).features == ["a", "b", "c"]


def test_a_match_that_chance_explains_is_no_copy_of_the_target():
    assert "k" in quiet(plain(6, y=[0, 1] * 3, k=[0, 1] * 3)).features


def test_a_lone_counter_or_date_is_used():
    assert quiet(pd.DataFrame({"x": ROWS, "y": ROWS**2})).features == ["x"]
    dated = pd.DataFrame({"day": pd.date_range("2020", periods=200), "y": ROWS % 13})
    assert "day (month)" in quiet(dated).features


def test_a_constant_is_judged_within_the_segment():
    data = quiet(plain(k=["u", "v"] * 100), segment={"k": ["u"]})
    assert data.roles["k"].kind == "constant"


def test_levels_too_rare_to_learn_from_are_pooled_and_gaps_stay_apart():
    cabins = [*(f"cabin {k}x" for k in range(40)), *["suite"] * 10, *[None] * 150]
    data = quiet(plain(cabin=cabins))
    assert data.schema[data.names.index("cabin")].levels == ("suite", RARE, MISSING)
    assert np.bincount(column(data, "cabin").astype(int)).tolist() == [10, 40, 150]


def test_a_date_gives_the_parts_that_vary():
    days = pd.date_range("2020-11-01", periods=200, tz="Asia/Tokyo")
    data = remedied(quiet(plain(day=days)[["a", "day", "b", "y"]]), "date")
    parts = ["day (day)", "day (month)", "day (weekday)", "day (year)"]
    assert data.features == ["a", *parts, "b"]
    assert data.source_columns(["b", *parts]) == ["b", "day"]
    np.testing.assert_array_equal(column(data, "day (day)"), days.day)


def test_infinities_are_gaps_and_the_frame_is_untouched():
    frame = plain()[["a", "b", "y"]]
    frame.loc[[0, 1], "a"] = [np.inf, -np.inf]
    before = frame.copy()
    data = quiet(frame)
    assert data.gaps.tolist() == [2, 0]
    assert notice(data, "infinite").columns == ("a",)
    pd.testing.assert_frame_equal(frame, before)


def test_any_names_and_any_index_will_do():
    frame = plain(d=ROWS % 5).set_axis([2020, "", "v", 7, "v"], axis=1).set_axis(["same"] * 200)
    data = quiet(frame, 7, exclude=[2020])
    assert (data.target, data.features) == ("7", ["Column 2", "v", "v (2)"])
    np.testing.assert_array_equal(data.frame["v (2)"], column(data, "v (2)"))


def test_the_order_of_columns_changes_nothing_but_the_order_of_features():
    frame = plain(k=["u", "v", None, "w"] * 50, id=ROWS)
    frame = pd.concat([frame, frame[:20]])
    one, other = quiet(frame), quiet(frame[frame.columns[::-1]])
    assert one.features == other.features[::-1]
    assert (one.schema, one.notices) == (other.schema, other.notices)
    np.testing.assert_array_equal(one.x, other.x)
    np.testing.assert_array_equal(one.plan.block, other.plan.block)


def test_a_profile_counts_codes_as_gaps():
    data = quiet(plain(k=np.where(ROWS < 50, -999, ROWS % 3), g=["u", "u", "v", None] * 50))
    number, category = profiles(data, ["k", "g"])
    assert (number.bars, number.gaps, number.values) == ([50, 50, 50], 0.25, "0 to 2")
    assert (category.bars, category.gaps, category.values) == ([100, 50], 0.25, "u and v")


@pytest.mark.parametrize("rows", [50, 20_000])
def test_a_dataset_outlives_edits_to_the_frame(rows):
    cells = np.asfortranarray(np.random.default_rng(0).normal(size=(rows, 3)))
    before = cells.copy()
    frame = pd.DataFrame(cells, columns=["a", "b", "y"], copy=False)
    data = Dataset(frame, "y")
    del frame["a"]
    cells[0] = 0
    assert np.array_equal(np.column_stack([data.x, data.y]), before)
    assert list(data.frame) == ["a", "b", "y"]


def test_a_table_copied_in_blocks_keeps_its_cells_and_counts_its_gaps():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(30_000, 37))).add_prefix("x")
    frame = frame.mask(rng.random(frame.shape) < np.linspace(-0.2, 0.2, 37))
    frame = frame.assign(count=rng.integers(9, size=len(frame)), y=rng.normal(size=len(frame)))
    data = Dataset(frame, "y")
    assert np.array_equal(data.x, frame[data.names], equal_nan=True)
    assert data.gaps.tolist() == frame[data.names].isna().sum().tolist()


def test_building_a_dataset_loads_no_heavy_library():
    script = """
import sys
from featsel_core.data.samples import SAMPLES
assert SAMPLES["subscribers"].dataset().notices
assert not {"numba", "scipy", "sklearn"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_span_has_commas_at_both_ends_or_at_neither():
    steps = np.arange(30.0)
    frame = pd.DataFrame({"year": 1915 + steps, "area": 1300 + 1000 * steps, "y": np.sin(steps)})
    found = profiles(Dataset(frame, "y", warn=False), ["year", "area"])
    assert [profile.values for profile in found] == ["1915 to 1944", "1,300 to 30,300"]
