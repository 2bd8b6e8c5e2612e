import datetime

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from featsel_core.data.cells import read_column
from featsel_core.data.cells.column import Distinct, Habits
from featsel_core.data.series import as_labels, dates_of, numbers_of, understood, unique_names

MANY = [str(number) for number in range(100, 130)]


def read(texts, **options):
    reading = read_column(Distinct("c", pa.array(texts, pa.large_string())), Habits(**options))
    column, notices = pd.Series(reading.values), reading.notices
    values = column.astype(object).where(column.notna(), None).tolist()
    return values, {notice.kind: notice.message for notice in notices}


@pytest.mark.parametrize(
    ("texts", "numbers"),
    [
        (["1", " 2 ", "1e3", ".5", "+4"], [1, 2, 1000, 0.5, 4]),
        (["1,5", "1.234", "1.234.567,8"], [1.5, 1234, 1234567.8]),
        (["1.5", "1,234", "1,23,456"], [1.5, 1234, 123456]),
        (["1\u00a0234,5", "2'000"], [1234.5, 2000]),
        (["$1,200.50", "-$3", "($4.00)", "5"], [1200.5, -3, -4, 5]),
        (["$ -", "$5.00", "$(2.00)"], [0, 5, -2]),
        (["€110.5M", "€565K", "€0"], [110_500_000, 565_000, 0]),
        (["1 200 SEK", "5 SEK"], [1200, 5]),
        (["12%", "3,5 %", "0"], [12, 3.5, 0]),
        (["−1", "2-", "(3)", "１２．５"], [-1, -2, -3, 12.5]),
        (["1 year", "2 years", "3 years"], [1, 2, 3]),
        (["1", "?", "", "n/a", "NULL", "None", "#DIV/0!", "-"], [1] + [None] * 7),
        (["05", "4", "12"], [5, 4, 12]),
        (["12345678901234567", "12345678901234568"], [12345678901234567, 12345678901234568]),
    ],
)
def test_spellings_of_numbers(texts, numbers):
    values, notices = read(texts)
    assert values == numbers
    assert notices.keys() <= {"unit"}


@pytest.mark.parametrize(
    "texts",
    [
        ["01234", "12345"],
        ["0", "1", "2", "3+"] * 9,
        ["1 yes"] * 40 + ["0 no"],
        ["1st", "2nd", "3rd"],
        ["1.2K", "3M", "950"],
        ["1.2.3", "1.2.10"],
        ["192.168.1.1", "10.0.0.1"],
        ["20-29", "30-39"],
        ["18.00.00", "19.00.00"],
        ["May", "June"],
        ["1" * 20, "1" * 19 + "2"],
        ["US", "NA", "DE"],
        ["EU", "NA"],
        ["None", "Stone", "Na"],
        ["+", "-"],
        ["AA", "Aa", "aa"],
        ["x7Qa", "X7qA"],
    ],
)
def test_codes_and_labels_stay_as_written(texts):
    assert read(texts)[0] == texts


def test_a_few_words_among_numbers_are_gaps_and_are_shown():
    values, notices = read([*MANY, "refused", "refused", "<5", "inf"])
    assert values == [*range(100, 130), None, None, None, None]
    assert '"refused", "<5" and "inf" (4 cells)' in notices["words"]


def test_another_unit_is_not_taken_for_the_usual_one():
    values, notices = read([f"{number} kg" for number in MANY] + ["300 g"])
    assert values[-2:] == [129, None]
    assert "300 g" in notices["words"]


def test_labels_lose_stray_spaces_case_and_spellings_of_missing():
    values, notices = read(["New York", "New York ", "new  york", "Rome", "NA", "?"])
    assert values == ["New York"] * 3 + ["Rome", None, None]
    assert '"new york" as "New York"' in notices["case_joined"]
    assert read(["Zu\u0308rich", "Zürich"])[0] == ["Zürich"] * 2


@pytest.mark.parametrize(
    "text",
    [
        *("2024-01-31", "2024/1/31", "31/01/2024", "1/31/24", "31.01.2024", "31-Jan-24"),
        *("Jan 31, 2024", "Wednesday, 31st January 2024", "31. Januar 2024", "2024年1月31日"),
    ],
)
@pytest.mark.parametrize(("clock", "hour"), [("", 0), (" 14:00", 14), (" 2:00:00 PM", 14)])
def test_spellings_of_dates(text, clock, hour):
    assert read([text + clock, "?"]) == ([datetime.datetime(2024, 1, 31, hour), None], {})


@pytest.mark.parametrize("text", ["2024-03", "2024M03", "03/2024", "Mar-24", "March 2024"])
def test_a_month_is_its_first_day(text):
    assert read([text])[0] == [datetime.datetime(2024, 3, 1)]


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%y", "%y-%m-%d", "%d %b %Y %I:%M %p"])
def test_dates_survive_being_written_and_read(spelling):
    dates = pd.date_range("2019-01-01", periods=900, freq="2D")
    assert read(dates.strftime(spelling)) == (list(dates), {})


def test_several_time_zones_become_utc_and_one_is_left_alone():
    assert read(["2024-01-31T10:00:00+01:00"])[0][0].hour == 10
    values, notices = read(["2024-01-31T10:00:00+01:00", "2024-01-31T10:00:00-05:30"])
    assert [f"{value:%H:%M}" for value in values] == ["09:00", "15:30"]
    assert "time_zones" in notices


def test_a_day_that_does_not_exist_is_a_gap():
    values, notices = read(["2023-02-29"] + ["2023-02-28"] * 20)
    assert values[0] is None
    assert "2023-02-29" in notices["words"]


def test_an_ambiguous_date_names_the_value_and_the_fix():
    values, notices = read(["01/02/2024", "03/04/2024"])
    assert values[0].month == 1
    assert all(word in notices["ambiguous_date"] for word in ("c:", "01/02/2024", "day first"))
    assert read(["01/02/2024"], day_first=True) == ([datetime.datetime(2024, 2, 1)], {})


@pytest.mark.parametrize("spelling", ["%d/%m/%Y", "%m/%d/%Y"])
def test_a_monthly_series_is_read_as_one(spelling):
    months = pd.date_range("2020-01-01", periods=36, freq="MS")
    assert read(months.strftime(spelling))[0] == list(months)


def test_an_ambiguous_number_names_the_value_and_the_fix():
    values, notices = read(["1.234", "12"])
    assert values == [1.234, 12]
    assert all(word in notices["ambiguous_number"] for word in ("c:", "1.234", "1234", "comma"))
    assert read(["1.234", "12"], decimal=",") == ([1234, 12], {})


def test_keeps_the_index_and_takes_mixed_objects():
    column, _ = understood(pd.Series([1, "2.5", None], index=[7, 8, 9], name="c", dtype=object))
    pd.testing.assert_series_equal(column, pd.Series([1, 2.5, np.nan], [7, 8, 9], name="c"))


def test_a_decided_kind_converts_even_one_row():
    assert numbers_of(pd.Series(["$01,5"])).tolist() == [1.5]
    assert np.isnan(numbers_of(pd.Series(["word"]))).all()
    assert dates_of(pd.Series(["31 Jan 2024", "word"])).isna().tolist() == [False, True]
    assert as_labels(pd.Series([" 12 "])).tolist() == ["12"]


def test_unique_names():
    names = unique_names(["a", "a", "", None, 1, "a (2)", "<b> ", "a", "Column 3"])
    assert names == [
        *("a", "a (3)", "Column 3 (2)", "Column 4", "1", "a (2)", "<b> ", "a (4)", "Column 3")
    ]


PIECES = st.sampled_from([*"0159.,-/: %$(e", "NA", "na", "US", "Yes", "yes", "Jan", "2024", "é"])


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.none() | st.lists(PIECES, max_size=5).map("".join), max_size=8))
def test_typing_twice_changes_nothing(texts):
    once, _ = understood(pd.Series(texts, dtype="str"))
    pd.testing.assert_series_equal(understood(once)[0], once)


@pytest.mark.parametrize(
    "text",
    [
        *("20240131T140000", "31JAN2024:14:00:00", "31/Jan/2024:14:00:00 +0100", "1/31/2024 2 PM"),
        *("Wed Jan 31 14:00:00 +0000 2024", "2024-01-31 14:00:00 EST", "2024. 01. 31. 14:00"),
        *("2024/01/31 2:00:00 PM GMT+2", "2024년 1월 31일 14:00"),
    ],
)
def test_dates_as_other_programs_write_them(text):
    assert read([text, "?"]) == ([datetime.datetime(2024, 1, 31, 14), None], {})


def test_a_quarter_is_its_first_day():
    values, _ = read(["2024Q1", "Q2 2024", "2024-Q3", "2024 q4"])
    assert values == [datetime.datetime(2024, month, 1) for month in (1, 4, 7, 10)]
