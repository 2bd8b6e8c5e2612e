import csv
from dataclasses import asdict

import pandas as pd
import pytest

import featsel_core as fs
from tests.reading.files import said
from tests.tables import real_file

# The columns of text and of dates in each file; all the others are numbers.
NOT_NUMBERS = {
    "titanic_train.csv": (5, 0),
    "telco_churn.csv": (17, 0),
    "winequality-red.csv": (0, 0),
    "wdbc_kaggle_data.csv": (1, 0),
    "adult-train.csv": (9, 0),
    "mushrooms.csv": (23, 0),
    "iris.data": (1, 0),
    "abalone.txt": (0, 0),
    "ex0.txt": (0, 0),
    "housing.data": (0, 0),
    "insurance-chinese_gbk.csv": (3, 0),
    "Concrete_Data.xls": (0, 0),
    "ENB2012_data.xlsx": (0, 0),
    "vote.arff": (17, 0),
    "colon_62x2000.csv": (0, 0),
    "Longley.dat": (0, 0),
    "Filip.dat": (0, 0),
    "Wampler1.dat": (0, 0),
    "Algerian_forest_fires.csv": (1, 0),
    "ames_train.csv": (43, 0),
    "AirQualityUCI.csv": (1, 1),
    "parkinsons_updrs.data": (0, 0),
    "madelon.csv": (0, 0),
    "tableau_export_utf16.csv": (1, 0),
    "bike_day.csv": (0, 1),
    "student-mat_stray_semicolon.csv": (17, 0),
    "QteVie_cp1252.csv": (2, 0),
}


def manifest():
    lines = real_file("MANIFEST.tsv").read_text(encoding="utf-8").splitlines()
    return {
        row["file"]: row for row in csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE)
    }


def opened(name):
    return fs.read_table(real_file(name))


def test_every_file_of_the_manifest_is_tried():
    assert manifest().keys() == NOT_NUMBERS.keys()


@pytest.mark.parametrize("name", NOT_NUMBERS)
def test_opens_with_no_options(name):
    about, table = manifest()[name], opened(name)
    frame = table.frame
    assert frame.shape == (int(about["rows"]), int(about["columns"]))
    if about["header"] == "yes":
        assert about["target"] in frame
    else:
        assert table.assumed.header is False
    texts, dates = NOT_NUMBERS[name]
    counts = [frame.select_dtypes(kind).shape[1] for kind in ("str", "datetime", "number")]
    assert counts == [texts, dates, frame.shape[1] - texts - dates]
    assert fs.read_table(real_file(name), **asdict(table.assumed)).frame.equals(frame)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("titanic_train.csv", {"usecols": lambda name: name != "Name"}),
        ("telco_churn.csv", {"na_values": " "}),
        ("QteVie_cp1252.csv", {"sep": ";", "encoding": "cp1252"}),
        ("insurance-chinese_gbk.csv", {"encoding": "gbk"}),
        ("student-mat_stray_semicolon.csv", {"sep": ";", "usecols": range(33), "index_col": False}),
        ("ames_train.csv", {"keep_default_na": False, "na_values": "NA"}),
    ],
)
def test_values_are_those_of_pandas_told_how(name, options):
    expected = pd.read_csv(real_file(name), **options).filter(regex="^(?!Unnamed)")
    pd.testing.assert_frame_equal(opened(name).frame[expected.columns], expected, check_dtype=False)


def test_two_regions_joined_end_to_end():
    table = opened("Algerian_forest_fires.csv")
    assert set(table.frame["Classes  "]) == {"fire", "not fire"}
    assert "127" in said(table, "stray_rows")
    assert "14.6 9" in said(table, "words")
    assert "14.6 9" in set(table.originals["DC"])


def test_decimal_commas_and_day_first_dates():
    first = opened("AirQualityUCI.csv").frame.iloc[0]
    assert (first["Date"], first["AH"]) == (pd.Timestamp("2004-03-10"), 0.7578)
