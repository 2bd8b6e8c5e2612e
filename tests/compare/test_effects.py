import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.compare.effects import effect_of
from featsel_core.data.samples import SAMPLES


def effect(x, y):
    return effect_of(
        fs.Dataset(pd.DataFrame({"x": x, "y": y}), "y", include=["x"], warn=False), "x", 1
    )


def test_a_category_gives_the_rate_of_the_class_of_interest():
    data = SAMPLES["subscribers"].dataset()
    rates = (data.frame["Left"] == "Yes").groupby(data.frame["Contract"]).mean()
    left, stayed = (effect_of(data, "Contract", data.classes.index(c)) for c in ("Yes", "No"))
    assert left.table["value"].to_dict() == pytest.approx(rates.to_dict())
    assert stayed.table["value"].to_dict() == pytest.approx((1 - rates).to_dict())
    assert f"{rates['Monthly']:.0%} where Contract is “Monthly”" in left.sentence


def test_a_number_gives_a_direction_in_its_own_units():
    years = np.arange(1900.0, 2000.0).repeat(2)
    found = effect(years, 50_000 - 100 * (years - 1900) + np.tile([-7, 7], 100))
    assert found.sentence == (
        "The average y falls as x goes up: 49,050 at 1900–1919, against 41,050 at 1980–1999."
    )


def test_a_u_shape_is_given_no_direction():
    x = np.linspace(-1, 1.1, 300)
    assert "goes up" not in effect(x, x**2).sentence


def test_a_column_that_works_only_with_another_says_so():
    x, other = np.tile([0, 1], 100), np.tile([0, 0, 1, 1], 50)
    assert "together with others" in effect(x, x ^ other).sentence


def test_gaps_and_a_heap_of_zeros_are_groups_of_their_own():
    x = np.concatenate([np.zeros(300), np.arange(1.0, 101), np.full(50, np.nan)])
    rows = effect(x, np.sin(np.arange(450))).table["rows"]
    assert (rows["0"], rows["(missing)"], rows.sum()) == (300, 50, 450)


def test_a_few_odd_rows_are_not_quoted():
    x = ["a"] * 100 + ["b"] * 100 + ["odd"] * 2
    y = [0] * 80 + [1] * 20 + [0] * 40 + [1] * 62
    assert effect(x, y).sentence.endswith("60% where x is “b”, against 20% where it is “a”.")
