"""Results show themselves as sentences and tables."""

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core import regression as lab
from featsel_core.notebook import MOST_ROWS, Shown
from tests.regression.tables import dataset, houses

HOSTILE = "<b>$x$</b>"


class Listing(Shown):
    def shown(self):
        return [HOSTILE, "", pd.DataFrame({HOSTILE: [HOSTILE * 20] * 1234}, np.full(1234, 24e3))]


def test_a_long_table_says_that_it_is_cut_and_text_stays_whole_and_plain():
    html = Listing()._repr_html_()
    assert f"The first {MOST_ROWS} of 1,234 rows" in html
    assert HOSTILE not in html
    assert "<th>24,000</th>" in html
    assert html.count("&lt;b&gt;$x$") == 2 + 20 * MOST_ROWS
    assert len(repr(Listing()).splitlines()) == 3 + MOST_ROWS


def test_the_labs_results_show_their_sentence_and_a_table():
    data, line = dataset(houses()), lab.LeastSquares()
    model = line.fit(data)
    assert "Least squares of y on 3 columns, with degree=1" in repr(model)
    assert "standard_error" in model._repr_html_()
    assert "<table" not in lab.RegressionTree().fit(data)._repr_html_()
    for result in (
        lab.judge(line, data),
        lab.leaderboard(data, [line]),
        lab.influence(model, data),
        lab.inflation(model, data),
        lab.learning_curve(line, data),
        lab.try_remedies(line, [], data),
    ):
        assert repr(result).startswith(result.sentence)
        assert "<table" in result._repr_html_()


def test_a_table_and_a_dataset_show_their_notices_and_projections_their_shares():
    frame = houses().assign(same=1)
    table = fs.read_table(frame.to_csv(index=False, header=False).encode(), name="houses.csv")
    data = dataset(frame)
    for result in (table, data):
        assert result.notices[0].message in repr(result)
    classes = fs.Dataset(frame, "town")
    for projection in (fs.PCA().fit(data), fs.LDA().fit(classes)):
        assert repr(projection).startswith(projection.sentence)
        assert "cumulative" in projection._repr_html_()


@pytest.mark.filterwarnings("error")
def test_a_selector_is_silent_on_a_wide_table_with_a_block_for_each_column():
    columns = np.random.default_rng(0).normal(size=(150, 30))
    frame = pd.concat(
        [pd.Series(c, [0, 1, 2] * 10, name=f"x{j}") for j, c in enumerate(columns)], axis=1
    )
    step = fs.Selector(fs.Correlation(), top=1).fit(frame, columns[7] + columns[8] / 3)
    assert step.get_feature_names_out().tolist() == ["x7"]


def test_tab_completion_offers_the_public_names():
    assert {"Lasso", "Selector", "read_table", "chart", "regression"} <= set(dir(fs))
    assert all(hasattr(fs, name) for name in dir(fs))
