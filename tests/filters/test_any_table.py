"""Every filter and every picture, on real files and on awkward shapes."""

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.charts import filters as charts
from featsel_core.charts.against_target import against_target_chart
from featsel_core.data.samples import SAMPLES
from featsel_core.filters import mic
from featsel_core.filters.against_target import against_target
from featsel_core.filters.clusters import clustered_associations

SUPERVISED = [
    fs.Correlation(),
    fs.ChiSquare(),
    fs.MutualInformation(),
    fs.MIC(),
    fs.MRMR(),
    fs.ReliefF(),
]
VARIANTS = [
    fs.Variance(scale="range"),
    fs.Correlation(kind="spearman"),
    fs.ChiSquare(form="counts"),
    fs.MIC(p_values=True),
    fs.MRMR(scheme="quotient", relevance="information"),
]
pytestmark = pytest.mark.filterwarnings("ignore:Will you")  # the leaks here are planted
HOSTILE = "<a href='x'>%{y}$"


@pytest.mark.parametrize("method", [fs.Variance(), *SUPERVISED], ids=repr)
def test_seven_pools_do_not_top_ames(method, ames):
    assert method.run(ames).table["rank"]["PoolQC"] > 20


@pytest.mark.parametrize("method", SUPERVISED, ids=repr)
def test_titanics_cabin_matters_by_being_absent(method, titanic):
    frame = titanic.frame[["Cabin", "Sex", "Survived"]]
    frame = frame.assign(shuffled=frame["Cabin"].sample(frac=1, random_state=0).to_numpy())
    table = method.run(fs.Dataset(frame, "Survived", include=["Cabin", "shuffled"])).table
    assert table["rank"].tolist() == [2, 1, 3]
    assert table["score"]["Cabin"] > 2 * abs(table["score"]["shuffled"])


@pytest.mark.parametrize("method", SUPERVISED, ids=repr)
def test_a_houses_quality_and_area_lead_among_ames_many_categories(method, ames):
    assert {"OverallQual", "GrLivArea"} <= set(method.run(ames).keep(top=10).selected)


def awkward(classes):
    rng, row = np.random.default_rng(0), np.arange(200)
    x = rng.normal(size=200)
    frame = pd.DataFrame(
        {
            HOSTILE: x,
            "copy": x,
            "late": np.where(row < 100, np.nan, x),
            "one filled": np.where(row % 100 == 0, row, np.nan),
            "ticked": np.where(row % 3, np.nan, 1 + (row > 150)),
            "flat at first": np.maximum(row % 150, 120) * 1e12,
            "levels": [f"{HOSTILE}{level}" for level in rng.integers(90, size=200)],
            "y": np.digitize(x, [0, 1, 2]) if classes else x + rng.normal(size=200),
        }
    )
    return fs.Dataset(frame, "y", include=list(frame.columns[:-1]))


@pytest.mark.parametrize("method", [fs.Variance(), *SUPERVISED, *VARIANTS], ids=repr)
@pytest.mark.parametrize("classes", [False, True])
def test_awkward_columns_in_any_part_of_the_rows(method, classes, monkeypatch):
    monkeypatch.setattr(mic, "SHUFFLES", (20, 20))
    whole = awkward(classes)
    parts = [whole.take(np.arange(rows)) for rows in (12, 101, 200)]
    for data in [*parts, whole.only(["levels"]), parts[0].only(["late"])]:
        result = method.run(data)
        table = result.table.loc[data.names]
        assert np.isfinite(table["score"]).tolist() == data.varies.tolist()
        if "p" in table:
            assert table["p"][data.varies].between(0, 1).all()
            assert HOSTILE not in charts.p_value_chart(result).to_json(engine="json")
    assert method.run(whole.only([])).selected == []


@pytest.mark.parametrize("classes", [False, True])
def test_every_picture_is_drawn_and_shows_names_as_text(classes):
    data = awkward(classes).take(np.arange(100))
    figures = [
        charts.association_chart(clustered_associations(data, data.names)),
        charts.noise_floor_chart(fs.MIC().run(data)),
        charts.redundancy_chart(fs.MRMR().run(data)),
    ]
    for name in data.names:
        figures.append(against_target_chart(against_target(data, name), name, HOSTILE))
        figures.append(charts.counts_chart(fs.ChiSquare().counts(data, name), name, HOSTILE, 0))
    for figure in figures:
        assert figure.data
        assert figure.layout.xaxis.title.text
        assert "<a " not in repr(figure.to_dict())


def test_the_cut_lies_between_the_kept_and_the_dropped_p_values():
    result = fs.Correlation().run(SAMPLES["subscribers"].dataset())
    for cut in (result, result.keep(fdr=1e-8), result.keep(top=2)):
        figure = charts.p_value_chart(cut)
        kept, dropped = figure.data
        assert max(dropped.x) < figure.layout.shapes[0].x0 <= min(kept.x)


def test_gaps_are_shown_against_either_kind_of_target():
    frame = SAMPLES["subscribers"].frame()
    blank = frame["Age"].isna()
    shares = against_target(fs.Dataset(frame, "Left"), "Age")
    assert (shares.labels[-1], shares.rows[-1]) == ("(missing)", blank.sum())
    assert shares.shares[-1, 1] == pytest.approx((frame["Left"][blank] == "Yes").mean())
    cloud = against_target(fs.Dataset(frame, "Monthly fee"), "Age")
    assert cloud.gaps.quantiles[0, 2] == pytest.approx(frame["Monthly fee"][blank].median())
    assert len(cloud.x) == 1000 - blank.sum()


def test_clustering_puts_alike_columns_side_by_side():
    data = SAMPLES["subscribers"].dataset()
    order = clustered_associations(data, data.names).index
    assert abs(order.get_loc("Monthly fee") - order.get_loc("Yearly spend")) == 1
