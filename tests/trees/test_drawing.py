"""The drawn tree, its PDF, and the tree methods' charts."""

from functools import partial
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pypdfium2
import pytest
import typst

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.charts.boruta import shadows_chart
from featsel_core.charts.importance import measures_chart, places_chart
from featsel_core.charts.tree import tree_svg
from featsel_core.data.samples import SAMPLES
from featsel_core.export.pdf import svg_to_pdf
from featsel_core.models.trees.boosting import fit_boosting
from featsel_core.models.trees.tree import fit_tree

NAMES = [
    "医疗费用",
    "價格 ねだん 가격",
    "Qualité Łódź ğ",
    "άλφα Доход",
    "גיל",
    "<b>$x$ #y &amp;</b>",
]


def texts(svg):
    return [element.text for element in ElementTree.fromstring(svg) if element.text]


def stump(name, column, y):
    data = fs.Dataset(pd.DataFrame({name: column, "y": y}), "y", include=[name])
    return tree_svg(fit_tree(data), data)


def test_iris_reads_as_in_the_textbooks():
    data = SAMPLES["iris"].dataset()
    drawn = texts(tree_svg(fit_tree(data), data, depth=2))
    assert {"petal length (cm) ≤ 2.45", "petal width (cm) > 1.75"} <= set(drawn)
    assert any(text.startswith("46 rows, 98%") for text in drawn)
    assert drawn.count("···") == 2


@pytest.mark.parametrize(
    ("column", "answers"),
    [
        ([1, 1, 2, 2], {"x ≤ 1.5", "x > 1.5"}),
        ([1e9 + 0.1, 1e9 + 0.1, 1e9 + 0.2, 1e9 + 0.2], {"x ≤ 1,000,000,000.15"}),
        ([1, 2, np.nan, np.nan], {"x is missing", "x is present"}),
        ([1, 1, 2, np.nan], {"x ≤ 1.5", "x > 1.5 or missing"}),
        (["a", "c", "b", "b"], {"x is b", "x is not b"}),
    ],
)
def test_each_kind_of_question_is_put_in_words(column, answers):
    assert answers <= set(texts(stump("x", column * 10, [0, 0, 1, 1] * 10)))


@pytest.mark.parametrize("name", NAMES)
def test_a_name_shows_as_typed_and_needs_no_system_font(name, monkeypatch):
    svg = stump(name, [1, 2, 3, 4] * 10, [0, 0, 1, 1] * 10)
    assert any(text.startswith(name) for text in texts(svg))
    monkeypatch.setattr(typst, "compile", partial(typst.compile, ignore_system_fonts=True))
    page = pypdfium2.PdfDocument(svg_to_pdf(svg))[0]
    assert set(name) <= set(page.get_textpage().get_text_range())

    # A letter with no glyph is drawn as a box, the same for any letter.
    def picture(text):
        drawing = svg[: svg.index("<rect")] + f'<text y="20">&#{ord(text)};</text></svg>'
        return pypdfium2.PdfDocument(svg_to_pdf(drawing))[0].render().to_numpy().tobytes()

    assert picture("\u0378") == picture("\u0379")
    assert picture("\u0378") not in {picture(letter) for letter in name.replace(" ", "")[:8]}


def test_a_boosted_tree_shows_what_its_leaves_add():
    data = SAMPLES["fifteen_rows"].dataset()
    tree = fit_boosting(data, learning_rate=0.3, base_score=0.5).tree(0)
    drawn = texts(tree_svg(tree, data, boosted=True))
    assert {"A3 > 1.5", "cover 1.5, adds +0.36"} <= set(drawn)


def test_the_charts_show_every_measure_and_each_ones_leaders():
    result = fs.XGBoost(rounds=10).run(fs.Dataset(table(300, 60, 2), "y"))
    bars, grid = measures_chart(result), places_chart(result)
    shown = result.table.loc[list(bars.layout.yaxis.ticktext)]
    lengths = np.concatenate([bar.x for bar in bars.data[:2]]).reshape(len(shown), 5)
    shown = shown.sort_values("selected", ascending=False, kind="stable")
    for panel, measure in enumerate(["permutation", "weight", "gain", "cover", "total_gain"]):
        assert lengths[:, panel] / lengths[:, panel].max() == pytest.approx(
            shown[measure].to_numpy() / result.table[measure].max()
        )
    assert np.min(grid.data[0].text, axis=0).tolist() == [1] * 5


def test_borutas_chart_has_every_round_of_every_column():
    result = fs.Boruta(trees=20, rounds=15).run(SAMPLES["diabetes"].dataset())
    shadow, *columns = shadows_chart(result).data
    assert len(shadow.x) == result.table["rounds"].max()
    assert sum(len(box.x) for box in columns) == result.table["rounds"].sum()
