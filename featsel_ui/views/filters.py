"""The tabs of the Filter page."""

from typing import cast

import streamlit as st

from featsel_core.charts import filters as charts
from featsel_core.charts import style
from featsel_core.charts.against_target import against_target_chart
from featsel_core.data.dataset import Dataset
from featsel_core.filters.against_target import Cloud, Spreads, against_target
from featsel_core.filters.chi_square import ChiSquare
from featsel_core.filters.clusters import clustered_associations
from featsel_core.filters.correlation import Correlation
from featsel_core.filters.mic import MIC
from featsel_core.filters.mrmr import MRMR
from featsel_core.selection import Selection
from featsel_ui import controls, jobs, show
from featsel_ui.views import refinement, view

MOST_OFFERED = 2000  # columns in a drop-down
BOX = "A box holds the middle half of the rows, with a line at the median; its whiskers hold 90%."


def shuffling_seconds(result: Selection, data: Dataset) -> float:
    return cast(MIC, result.method).seconds_for_p_values(data, result.details.kinds)


@refinement("Shuffling for p-values", of=MIC, seconds=shuffling_seconds)
def mic_p_values(result: Selection, data: Dataset) -> Selection:
    return cast(MIC, result.method).with_p_values(result, data)


@view("Noise floor", of=MIC, place=-1, instead_of="Ranking")
def noise_floor(result: Selection, data: Dataset) -> None:
    show.chart(charts.noise_floor_chart(result), alt="Each column's MIC beside what noise scores")
    note = "Even pure noise scores above 0, and more so with many values, so columns are ranked "
    note += "by how far they pass their own dot."
    if "noise_floor" in result.table:
        note += " 95% of unrelated columns stay under the noise floor."
    show.aside(note)


@view("P-values", of=(Correlation, ChiSquare, MIC))
def p_values(result: Selection, data: Dataset) -> None:
    if result.ranking.log_p is None:
        pending = "The p-values appear here once the shuffling is done."
        st.text(pending if data.plan.independent else "There are no p-values for these rows.")
        return
    show.chart(charts.p_value_chart(result), alt="Each column's p-value, with the cut")
    show.aside(
        "A p-value is how often a column unrelated to the target would score this high by luck. "
        "It says how sure a link is, and not how strong."
    )


@view("Observed and expected", of=ChiSquare)
def observed_and_expected(result: Selection, data: Dataset) -> None:
    method, (left, right) = cast(ChiSquare, result.method), show.chart_columns()
    with left:
        column = _chosen_column(result)
    with right:
        counts = jobs.result(
            "Counting", (method, column), lambda: method.counts(data, column), data=data
        )
    if counts is None:
        return
    outcomes = list(counts.observed.columns)
    with left:
        outcome = controls.choice("Value of the target", "filter.outcome", outcomes, outcomes[-1])
    with right:
        figure = charts.counts_chart(counts, column, data.target, outcomes.index(outcome))
        show.chart(figure, alt="Observed counts beside those expected by chance")
    show.aside(
        "The further the two bars differ, for all values of the target, the higher the score."
    )


@view("Relevance and redundancy", of=MRMR)
def relevance_and_redundancy(result: Selection, data: Dataset) -> None:
    show.chart(
        charts.redundancy_chart(result), alt="Each column's relevance against its redundancy"
    )
    show.aside(
        "The best columns are at the top left: related to the target, and unlike those picked "
        "before. At the top right are useful columns that an earlier pick already stands in for."
    )


@view("Against the target", of="filter", place=2)
def column_against_target(result: Selection, data: Dataset) -> None:
    left, right = show.chart_columns()
    with left:
        column = _chosen_column(result)
    with right:
        summary = jobs.result(
            "Summarising", column, lambda: against_target(data, column), data=data
        )
        if summary is None:
            return
        figure = against_target_chart(summary, column, data.target)
        show.chart(figure, alt="A column against the target")
    if isinstance(summary, Spreads) or (isinstance(summary, Cloud) and summary.gaps):
        show.aside(BOX)


@view("Among themselves", of=(Correlation, MRMR), place=3)
def among_themselves(result: Selection, data: Dataset) -> None:
    scored = result.table["rank"][result.table["score"].notna()]
    names = tuple(sorted(scored.nsmallest(style.MOST_BARS).index))
    if len(names) < 2:
        st.text("It takes two columns to compare.")
        return
    matrix = jobs.result(
        "Clustering", names, lambda: clustered_associations(data, names), data=data
    )
    if matrix is None:
        return
    show.chart(charts.association_chart(matrix), alt="How closely the columns follow one another")
    which = f"The top {len(names)} of {len(scored):,} columns. " if len(names) < len(scored) else ""
    show.aside(
        f"{which}0 is unrelated, and 1 means that one column fixes the other. Alike columns sit "
        "together: one from each strongly coloured block is often enough."
    )


def _chosen_column(result: Selection) -> str:
    names = result.table["rank"].nsmallest(MOST_OFFERED).index.tolist()
    return controls.choice("Column", "filter.column", names)
