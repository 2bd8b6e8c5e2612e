import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featsel_core as fs
from featsel_core.data.features import MISSING, RARE, Feature, encode
from featsel_core.data.profile import profiles
from tests.dataset.tables import plain, quiet


@pytest.mark.parametrize("cells", [[1, 2], [1.0, 2.0], ["1", "2.0"], [" 1", "2 "]])
def test_a_number_matches_its_level_however_it_is_written(cells):
    assert Feature("k", ("1", "2")).encode(pd.DataFrame({"k": cells})).tolist() == [0, 1]


def test_labels_match_but_for_case_and_spaces_and_the_rest_are_rare_or_unknown():
    frame = pd.DataFrame({"k": [" new  YORK", "Oslo", "?", None, "Lima"]})
    levels = ("New York", "Oslo")
    np.testing.assert_array_equal(Feature("k", levels).encode(frame), [0, 1, *[np.nan] * 3])
    assert Feature("k", (*levels, RARE, MISSING)).encode(frame).tolist() == [0, 1, 3, 3, 2]


def test_an_infinite_number_in_a_category_is_a_gap():
    assert Feature("k", ("1", MISSING)).encode(pd.DataFrame({"k": [np.inf, 1]})).tolist() == [1, 0]


def test_postal_codes_match_after_losing_their_zeros():
    feature = Feature("zip", ("01234", "20500"))
    assert feature.encode(pd.DataFrame({"zip": [20500, 1234]})).tolist() == [1, 0]


def test_one_new_row_of_text_gets_codes_and_date_parts():
    rows = np.arange(200)
    frame = plain(k=np.where(rows < 9, -999, rows % 7), day=pd.date_range("2020", periods=200))
    data = quiet(frame, date_parts=["day"])
    assert json.dumps(data.schema)
    for row in (0, 150):
        new = frame.iloc[[row], ::-1].astype("str").rename(columns={"a": "a "})
        np.testing.assert_allclose(encode(new, data.schema), data.x[[row]])


def test_a_missing_column_is_named():
    with pytest.raises(fs.DataError, match="lacks a and c"):
        encode(plain()[["b"]], quiet(plain()).schema)


CELLS = [
    st.floats(),
    st.integers(-3, 3),
    st.sampled_from([-999, 99, 0, 1, 2, 3.5, None]),
    st.sampled_from(["a", "A ", "b", "", "?", "1", "2.0", "01", "None", MISSING, None]),
    st.sampled_from([True, False, None]),
    st.sampled_from([pd.Timestamp("2020-01-01"), pd.Timestamp("2021-06-05 10:00"), None]),
    st.sampled_from([1, "x", 2.5, None, (1, 2)]),
]


@st.composite
def tables(draw):
    rows = draw(st.integers(4, 40))
    cells = draw(st.lists(st.sampled_from(CELLS), min_size=2, max_size=5))
    columns = [draw(st.lists(cell, min_size=rows, max_size=rows)) for cell in cells]
    frame = pd.DataFrame(dict(zip("yabcd", columns, strict=False)))
    option = draw(
        st.sampled_from(["include", "categorical", "numeric", "exclude", "groups", "time"])
    )
    return frame, {option: "a"}


@pytest.mark.filterwarnings("error")
@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(tables())
def test_any_table_is_refused_or_its_rows_encode_again_to_the_same(table):
    frame, options = table
    try:
        data = quiet(frame, **options)
    except fs.DataError:
        return
    used = frame.iloc[data.rows]
    np.testing.assert_array_equal(encode(used, data.schema), data.x)
    np.testing.assert_array_equal(data.outcome.encode(used), data.y)
    assert data.x.flags.f_contiguous
    assert not np.isnan(data.x[:, data.level_counts > 0]).any()
    assert all(len(train) and len(test) for train, test in data.plan.splits)
    assert all(notice.message for notice in data.notices)
    assert len(profiles(data, list(data.roles))) == len(data.roles)


def test_true_and_false_may_come_back_as_one_and_zero():
    frame = plain().assign(flag=lambda frame: frame["c"] > 0)
    data = quiet(frame)
    assert np.array_equal(encode(frame.astype({"flag": int}), data.schema), data.x)
