"""What the roles and the audit make of real files."""

from functools import cache

import numpy as np
import pytest

import featsel_core as fs
from featsel_core.data.features import MISSING, encode
from tests.dataset.tables import column, kinds, notice, quiet, remedied
from tests.tables import real_file

# The target, the task, the columns left out, and those that a question is about.
FILES = {
    "titanic_train.csv": ("Survived", "classification", ["PassengerId", "Name", "Ticket"], []),
    "telco_churn.csv": ("Churn", "classification", ["customerID"], []),
    "winequality-red.csv": ("quality", "regression", [], []),
    "wdbc_kaggle_data.csv": ("diagnosis", "classification", ["id"], []),
    "adult-train.csv": ("Column 15", "classification", [], []),
    "mushrooms.csv": ("type", "classification", ["veil_type"], []),
    "iris.data": ("Column 5", "classification", [], []),
    "abalone.txt": ("Column 9", "regression", [], []),
    "ex0.txt": ("Column 3", "regression", ["Column 1"], []),
    "housing.data": ("Column 14", "regression", [], []),
    "insurance-chinese_gbk.csv": ("医疗费用", "regression", [], []),
    "Concrete_Data.xls": ("Concrete compressive strength(MPa, megapascals)", "regression", [], []),
    "ENB2012_data.xlsx": ("Y1", "regression", [], ["Y2"]),
    "vote.arff": ("Class", "classification", [], []),
    "colon_62x2000.csv": ("Column 2001", "classification", [], []),
    "Algerian_forest_fires.csv": ("Classes", "classification", ["year"], ["FFMC"]),
    "ames_train.csv": ("SalePrice", "regression", ["Id"], []),
    "AirQualityUCI.csv": ("C6H6(GT)", "regression", ["Date"], ["Date", "PT08.S2(NMHC)"]),
    "parkinsons_updrs.data": (
        "total_UPDRS",
        "regression",
        ["subject#"],
        ["subject#", "motor_UPDRS"],
    ),
    "madelon.csv": ("Y", "classification", [], []),
    "bike_day.csv": (
        "cnt",
        "regression",
        ["instant", "dteday"],
        ["dteday", "casual", "registered"],
    ),
    "QteVie_cp1252.csv": ("Satisfaction sur la vie", "regression", ["Column 1"], []),
}


@cache
def opened(name):
    return quiet(fs.read_table(real_file(name)).frame, FILES[name][0])


@pytest.mark.parametrize("name", FILES)
def test_a_file_gets_its_task_roles_and_questions(name):
    data = opened(name)
    left_out = [column for column, role in data.roles.items() if not role.used]
    asked = [column for question in data.questions for column in question.columns]
    assert (data.task, left_out, asked) == FILES[name][1:]
    np.testing.assert_array_equal(encode(data.frame.iloc[data.rows], data.schema), data.x)


@pytest.mark.parametrize("name", FILES)
def test_every_remedy_gives_a_dataset_without_its_notice(name):
    data = opened(name)
    for found in data.notices:
        for remedy in getattr(found, "remedies", ()):
            after = quiet(data.frame, data.target, **remedy.applied_to({}))
            assert found not in after.notices


def test_titanics_cabin_matters_by_being_absent():
    data = opened("titanic_train.csv")
    levels = data.schema[data.names.index("Cabin")].levels
    absent = column(data, "Cabin") == levels.index(MISSING)
    assert (len(levels), absent.sum()) == (2, 687)
    assert data.y[~absent].mean() > 2 * data.y[absent].mean()


def test_minus_200_is_a_gap_in_every_column_of_the_air_quality_file():
    data = opened("AirQualityUCI.csv")
    assert len(notice(data, "missing_code").columns) == 13
    assert len(data.y) == 9357 - 366
    assert np.nanmin(data.x) > -200
    assert remedied(data, "missing_code").y.min() == -200


@pytest.mark.parametrize(
    ("name", "copied"),
    [
        ("winequality-red.csv", 240),
        ("vote.arff", 0),
        ("titanic_train.csv", 0),
        ("telco_churn.csv", 0),
    ],
)
def test_only_copies_share_a_fold(name, copied):
    data = opened(name)
    assert "duplicate_rows" in kinds(data)
    assert len(data.y) - len(np.unique(data.plan.unit)) == copied


def test_exact_relations_between_columns_are_found():
    assert notice(opened("ENB2012_data.xlsx"), "collinear").columns == ("X2", "X3", "X4")
    assert "duplicate_columns" in kinds(opened("colon_62x2000.csv"))
