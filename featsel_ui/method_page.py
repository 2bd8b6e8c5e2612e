"""The page of a family of methods: controls, the answer, its pictures, the table, downloads."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.data.dataset import Dataset
from featsel_core.embedded.trees import TreeMethod
from featsel_core.export.kept import ranking
from featsel_core.headings import RANKING, Heading
from featsel_core.registry import METHODS
from featsel_core.selection import Family, Method, Selection
from featsel_core.wrappers.search import SearchPath
from featsel_ui import (
    controls,
    cuts,
    jobs,
    options,
    session,
    settings,
    shell,
    show,
    takeaway,
    views,
)

FIRST = {"filter": "Correlation", "wrapper": "RFE", "embedded": "Lasso"}
IN_VIEW = ("model", "direction")  # options that change what a method is
# Options whose work the cut's slider does. Only a link or a settings file sets them.
ON_A_SLIDER = {"filter": [], "wrapper": ["size"], "embedded": []}
EMPTY_BOXES = {"penalty": "As on the slider"}


def method_page(family: Family, purpose: str) -> None:
    shell.heading(f"{family.title()} methods", purpose)
    data = shell.data_in_use()
    side, main = show.page_columns()
    with side:
        titles = {name: kind.title for name, kind in METHODS.items() if kind.family == family}
        name = controls.choice("Method", family, titles, FIRST[family])
        kind = METHODS[name]
        st.caption(kind.summary)
        method, cutting = options.with_settings(
            kind,
            name,
            data.features,
            in_view=IN_VIEW,
            only_if_set=ON_A_SLIDER[family],
            empty=EMPTY_BOXES,
        )
    with main:
        if not (result := _run(method, data)):
            show.how_it_works(kind.explanation)
            return
        with side:
            options.offer_all_rows(method, name, result.notices)
        shell.redrawn_alone(lambda: _cut_and_show(result, data, cutting, side))


def open_on(method: Method) -> None:
    """Go to the method's page, with these very settings."""
    name = type(method).__name__
    settings.put(method.family, name, FIRST[method.family])
    settings.forget(f"view.{name}")
    options.preset(method, name)
    st.switch_page(f"pages/{method.family}.py")


def _run(method: Method, data: Dataset) -> Selection | None:
    seconds = method.seconds(data)
    result = jobs.result(
        method.title,
        method,
        lambda: method.run(data),
        data=data,
        seconds=seconds,
        slot=method.family,
    )
    if result is None:
        return None
    for part in views.parts("refinement", result):
        result = _refined(part, result, data)
    return result


def _refined(part: views.Part, result: Selection, data: Dataset) -> Selection:
    def work() -> Selection:
        return part.function(result, data)

    seconds = part.seconds(result, data)
    refined = jobs.result(
        part.title, result.method, work, data=data, seconds=seconds, patient=False
    )
    return refined or result


def _cut_and_show(
    result: Selection, data: Dataset, cutting: DeltaGenerator, side: DeltaGenerator
) -> None:
    with cutting:
        for part in views.parts("control", result):
            result = part.function(result, data)
        result = cuts.cut(result)
    with side.container():  # a fragment may write only where it wrote at first
        show.notices(result.notices)
    session.remember(result, data)
    show.answer(result.sentence, f"Kept: {result.rule}.")
    ordered = sorted(views.parts("view", result), key=lambda part: part.place)
    parts = {part.title: part for part in ordered}
    title, container = controls.tab(f"view.{type(result.method).__name__}", list(parts))
    with container:
        parts[title].function(result, data)
    _table(result)
    takeaway.of_selection(result, data, {title: show.so_far().charts})
    show.how_it_works(result.method.explanation)


def _table(result: Selection) -> None:
    table = ranking(result.table)
    if "p" in table:
        underflows = (table["p"] == 0).any()
        table = table.drop(columns="p" if underflows else "log10_p")
    if isinstance(result.details, SearchPath) or isinstance(result.method, TreeMethod):
        table = table.drop(columns="score")  # it repeats the rank, or one of the measures
    first = ["rank", "column", "selected"]
    show.table(
        table[[*first, *table.columns.drop(first)]],
        {**RANKING, "score": Heading("Score", result.ranking.measure)},
        digits=3,
        hide_index=True,
        alt="The ranking of the columns",
    )
