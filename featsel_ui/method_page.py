"""The page of a family of methods: controls, the answer, its pictures, the table, downloads."""

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.export.kept import ranking
from featsel_core.registry import METHODS
from featsel_core.selection import Family, Method, Selection
from featsel_ui import controls, cuts, jobs, session, shell, show, takeaway, views

FIRST = {"filter": "Correlation", "wrapper": "RFE", "embedded": "Lasso"}
HEADINGS = {
    "selected": "Kept",
    "p": "p-value",
    "r": "r",
    "df": "df",
    "shap": "SHAP",
    "log10_p": None,
}


def method_page(family: Family, purpose: str) -> None:
    shell.heading(f"{family.title()} methods", purpose)
    data = shell.data_in_use()
    side, main = st.columns([3, 8], gap="medium")
    with side:
        titles = {name: kind.title for name, kind in METHODS.items() if kind.family == family}
        first = FIRST[family] if FIRST[family] in titles else next(iter(titles))
        name = controls.choice("Method", family, titles, first)
        kind = METHODS[name]
        st.caption(kind.summary)
        cutting = st.container()
        with st.expander("Settings", icon=":material/tune:", key=f"options.{family}"):
            method = controls.configured(kind, name, data.features)
    with main:
        if result := _run(method, data):
            with cutting:
                for part in views.parts("control", result):
                    result = part.function(result, data)
                result = cuts.cut(result)
            session.remember(result, data)
            _show(result, data)
        show.how_it_works(kind.explanation)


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
    for part in views.parts("refinement", result) if result else ():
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


def _show(result: Selection, data: Dataset) -> None:
    show.answer(result.sentence, f"Kept: {result.rule}.")
    show.notices(result.notices)
    ordered = sorted(views.parts("view", result), key=lambda part: part.place)
    parts = {part.title: part for part in ordered}
    title, container = controls.tab(f"view.{type(result.method).__name__}", list(parts))
    with container:
        parts[title].function(result, data)
    _table(result)
    takeaway.of_selection(result, data, {title: show.charts_so_far()})


def _table(result: Selection) -> None:
    table = ranking(result.table)
    headings = {name: HEADINGS.get(name, name[0].upper() + name[1:]) for name in table}
    if "p" in table and (table["p"] == 0).any():  # too small for a float
        headings |= {"p": None, "log10_p": "p-value, as a power of ten"}
    shown = {name: title.replace("_", " ") for name, title in headings.items() if title}
    show.table(
        table[list(shown)].rename(columns=shown),
        hide_index=True,
        alt="The ranking of the columns",
    )
