"""The views of the searches: their order and curve, and what each one adds of its own."""

from typing import cast

from featsel_core.charts.best_subset import beside_forward_chart
from featsel_core.charts.rfe_stability import rank_spread_chart
from featsel_core.charts.search import order_chart, size_chart
from featsel_core.charts.stepwise import candidates_chart, path_chart
from featsel_core.data.dataset import Dataset
from featsel_core.messages import counted, listed
from featsel_core.selection import Selection
from featsel_core.wrappers.best_subset import BestSubsetPath
from featsel_core.wrappers.rfe import RFE
from featsel_core.wrappers.rfe_stability import RESAMPLES, order_stability, usual_penalty
from featsel_core.wrappers.search import SearchPath
from featsel_core.wrappers.stepwise import StepwisePath
from featsel_core.wrappers.walk import ADD
from featsel_ui import controls, jobs, show
from featsel_ui.views import view

NOTHING_TO_SEARCH = "There is nothing to search: every column is pinned or has one value only."


@view("Order", of=SearchPath, place=-2, instead_of="Ranking")
def order(result: Selection, data: Dataset) -> None:
    chart = order_chart(result.details, result.selected)
    show.chart(chart, alt="Which columns the search holds at each size")
    show.aside(
        "The bars that cross a size are the search's subset of that size. The further left a bar "
        "reaches, the earlier its column enters, or the later it is dropped."
    )


@view("Error by size", of=SearchPath, place=-1)
def error_by_size(result: Selection, data: Dataset) -> None:
    chart = size_chart(result.details, len(result.selected))
    show.chart(chart, alt="The search's own error at each size")
    show.aside(
        "This is the search's own curve; lower is better. It guided the choice, so it flatters "
        "the kept columns. Compare gives the score to expect on new rows."
    )


@view("Path", of=StepwisePath, place=-4)
def stepwise_path(result: Selection, data: Dataset) -> None:
    if not result.details.steps:
        show.aside(NOTHING_TO_SEARCH)
        return
    show.chart(path_chart(result.details, result.selected), alt="The error after each step")
    show.aside(
        "Read from the top: + adds a column and − drops one. This is the search's own error, "
        "which flatters. Compare gives the score to expect on new rows."
    )


@view("Step by step", of=StepwisePath, place=-3)
def step_by_step(result: Selection, data: Dataset) -> None:
    path: StepwisePath = result.details
    if not path.steps:
        show.aside(NOTHING_TO_SEARCH)
        return
    left, right = show.chart_columns()
    with left:
        at = controls.slider("Step", "Stepwise.view.step", 1, len(path.steps), 1) - 1
        step = path.steps[at]
        held = listed([path.names[j] for j in step.before]) or "no column"
        verb = "adds" if step.change == ADD else "drops"
        show.aside(
            f"Step {at + 1} starts from {held}, tries {counted(len(step.candidates), 'candidate')} "
            f"and {verb} {path.names[step.moved]}."
        )
        summed = len(step.error_before) > 1 and controls.toggle(
            "Add up",
            "Stepwise.view.summed",
            help="Add up the error over each fold's rows, in place of averaging it. When the "
            "target is a number, this is the held-out sum of squares.",
        )
    about = "Every candidate's error at this step"
    with right:
        show.chart(candidates_chart(path, at, summed=summed), alt=about)
    show.table(path.candidates(at, summed=summed), {}, alt=about)


@view("Beside forward stepwise", of=BestSubsetPath, place=-1)
def beside_forward(result: Selection, data: Dataset) -> None:
    table = result.details.beside_forward()
    differing = table[table["only in best"] != ""]
    about = "The best subset and forward stepwise at each size"
    show.chart(beside_forward_chart(result.details), alt=about)
    if differing.empty:
        show.aside("Adding one column at a time finds the best subset at every size.")
        return
    show.aside(
        f"Adding one column at a time misses the best subset at {len(differing)} of "
        f"{len(table)} sizes, first at size {differing.index[0]}."
    )
    show.table(differing, {}, alt="The sizes at which the two differ")


@view("Stability", of=RFE, place=2)
def stability(result: Selection, data: Dataset) -> None:
    rfe = cast(RFE, result.method)
    method = RFE(pinned=rfe.pinned, step=rfe.step)
    left, right = show.chart_columns()
    with left:
        penalty = controls.stops(
            "Ridge's penalty",
            "RFE.view.penalty",
            controls.log_stops(0.1, 10 * len(data.y)),
            float(f"{usual_penalty(data):.1g}"),
            help="A larger penalty shares the credit more evenly among columns that are alike.",
        )
    with right:
        found = jobs.result(
            "Resampling",
            (method, penalty),
            lambda: order_stability(data, method, penalty=penalty),
            data=data,
            seconds=method.seconds(data) * RESAMPLES / 2,
        )
        if found is None:
            return
        if found.plain.ranks.empty:
            show.aside(NOTHING_TO_SEARCH)
            return
        show.chart(rank_spread_chart(found), alt="Each column's ranks over the resamples")
    size = max(len(result.selected), 1)
    with left:
        show.aside(
            f"Keeping {counted(size, 'column')}, two resamples share "
            f"{found.plain.overlap(size):.0%} with {found.plain.model.lower()} and "
            f"{found.ridge.overlap(size):.0%} with {found.ridge.model.lower()}."
        )
    show.aside(
        f"The elimination was repeated on {RESAMPLES} random resamples of the rows. A dot is a "
        "column's middle rank, and its line covers eight resamples in ten."
    )
