"""The Projection page: PCA and LDA."""

import pandas as pd
import streamlit as st

from featsel_core.charts.projection import loadings_chart, scores_chart, scree_chart
from featsel_core.data.dataset import Dataset
from featsel_core.models.projections.lda import LDA, Discriminants
from featsel_core.models.projections.pca import PCA, USUAL_SHARE, Components
from featsel_core.models.projections.projection import Projection
from featsel_ui import controls, jobs, options, shell, show

KINDS: dict[str, type[PCA] | type[LDA]] = {"PCA": PCA, "LDA": LDA}
MIXES = "Each new axis mixes all the columns. None is dropped: a new row still needs them all."
MORE_AXES = " Levels and gaps count separately, so there can be more axes than columns."
FLATTERING = 0.05  # a gap in accuracy between training and unseen rows that earns a warning


def projection_page() -> None:
    shell.heading("Projection", "Mix the columns into a few new axes, and see the rows on them.")
    data = shell.data_in_use()
    side, main = show.page_columns()
    with side:
        name = controls.choice("Method", "projection", {n: k.title for n, k in KINDS.items()})
        st.caption(KINDS[name].summary)
        method, sizing = options.with_settings(KINDS[name], name)
    with main:
        seconds = method.seconds(data)
        found = jobs.result(name, method, lambda: method.fit(data), data=data, seconds=seconds)
        if found:
            with sizing:
                kept = _axes_to_keep(found, name)
            _show(found, data, name, kept)
        show.how_it_works(method.explanation)


def _axes_to_keep(found: Projection, name: str) -> int:
    total = len(found.shares)
    usual = total if isinstance(found, Discriminants) else found.needed_for(USUAL_SHARE)
    return controls.count("Axes to download", f"cut.{name}.axes", 1, total, usual)


def _show(found: Components | Discriminants, data: Dataset, name: str, kept: int) -> None:
    more_axes = MORE_AXES if len(found.shares) > len(data.features) else ""
    show.answer(found.sentence, MIXES + more_axes)
    classes = isinstance(found, Discriminants)
    scree, scores = ("Axes", "Class separation") if classes else ("Scree plot", "Scores")
    titles = [scores, "Loadings", scree] if classes else [scree, "Loadings", scores]
    title, container = controls.tab(f"view.{name}", titles)
    with container:
        if title == scores:
            _scores(found, data, name)
        elif title == scree:
            of = "the separation of the classes" if classes else "the variation"
            show.chart(scree_chart(found, kept, of=of), alt=f"Each new axis's share of {of}")
            show.aside(f"The download holds {found.cumulative.iloc[kept - 1]:.1%} of {of}.")
            shares = {"Share (%)": found.shares, "Running total (%)": found.cumulative}
            show.table(100 * pd.DataFrame(shares), {}, alt="Each new axis's share")
        else:
            show.chart(loadings_chart(found), alt="How the columns go with the new axes")
            show.aside(
                "A loading is the correlation between a column and a new axis: near 1 they rise "
                "together, near −1 one falls as the other rises, and near 0 they are unrelated."
            )
            show.table(found.loadings, alt="The loadings")
    _downloads(found, data, name.lower(), kept)


def _scores(found: Projection, data: Dataset, name: str) -> None:
    axes = list(found.scores)
    across, up = axes[0], axes[1] if len(axes) > 1 else None
    if isinstance(found, Discriminants) and _flatters(found):
        show.problem(
            f"The picture flatters. It shows the rows that made the axes, of which "
            f"{found.training_accuracy:.0%} fall in their own class; of unseen rows, "
            f"{found.held_out_accuracy:.0%} do."
        )
    left, right = show.chart_columns() if len(axes) > 2 else (None, st.container())
    if left:
        with left:
            across = controls.choice("Across", f"cut.{name}.across", axes)
            up = controls.choice("Up", f"cut.{name}.up", axes, axes[1])
    with right:
        show.chart(scores_chart(found, data, across, up), alt="The rows on the new axes")
    if isinstance(found, Discriminants):
        shrunk = f" With few rows for so many columns, the shrinkage is {found.shrinkage:.2f}."
        show.aside(
            f"These are the rows that made the axes, and {found.training_accuracy:.0%} of them "
            "fall in their own class. The table is for unseen rows."
            + (shrunk if found.shrinkage else "")
        )
        by_class = found.by_class.assign(accuracy=100 * found.by_class["accuracy"])
        names = {"rows": "Unseen rows", "accuracy": "In their own class (%)"}
        show.table(by_class.rename(index=str, columns=names), alt="The accuracy for each class")
    else:
        show.aside("Each dot is a row. The colour shows the target, which PCA never looked at.")


def _flatters(found: Discriminants) -> bool:
    return found.training_accuracy > found.held_out_accuracy + FLATTERING


def _downloads(found: Projection, data: Dataset, stem: str, kept: int) -> None:
    with st.container(horizontal=True):
        size = (len(data.y), kept + data.frame.shape[1] - len(data.features))
        show.downloads("Projected table", lambda: found.table(data, kept), f"{stem}_table", *size)
        loadings = found.loadings.rename_axis("column").reset_index
        show.downloads("Loadings", loadings, f"{stem}_loadings", *found.loadings.shape)
