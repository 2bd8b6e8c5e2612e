"""The parts that pages are made of. Text given to these shows as typed, whoever wrote it."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator
from streamlit.elements.lib.mutable_expander_container import ExpanderContainer

from featsel_core.export import tables
from featsel_core.glossary import terms_in
from featsel_core.headings import Headings, heading
from featsel_core.messages import Notice
from featsel_ui.bare_figure import BareFigure

# Streamlit's alerts and headings read Markdown, so a column's name could be a link or an image.
# Plain text is safe but has one look; these rules give an answer and a problem their own.
# No rule may end in *: the browser would then restyle the whole page whenever a class changes.
# Streamlit hides a chart's first drawing until it has measured it, and draws it again unless its
# width is whole. A chart loses its white paper, and text in Plotly's grey takes the page's colour.
# On a phone the columns stack, and the last rule lifts the answer above the controls.
STYLE = """<style>
[class*="st-key-answer"], [class*="st-key-problem"] { padding: .7rem 1rem; border-radius: .5rem }
[class*="st-key-answer"] { background: #2f7ed81f }
[class*="st-key-problem"] { background: #e08a0026 }
[class*="st-key-entry"] > .stElementContainer:first-child .stText span,
[class*="st-key-answer"] > .stElementContainer:first-child .stText span {
  font-size: 1.15rem; font-weight: 600
}
[class*="st-key-aside"], [class*="st-key-entry"] > .stElementContainer:last-child {
  opacity: .8;
  .stText span { font-size: .9rem }
}
[class*="st-key-chart"] { width: round(down, 100%, 1px) }
.js-plotly-plot { visibility: inherit !important }
.stPlotlyChart .main-svg { background: none !important }
.stPlotlyChart text[style*="rgb(68, 68, 68)"] {
  fill: currentColor !important; fill-opacity: .8 !important
}
@media (max-width: 640px) {
  .stHorizontalBlock:has(.st-key-answer-1) {
    row-gap: 1rem;
    :has(.st-key-answer-1) { display: contents; > div { flex: 100% } }
    .st-key-answer-1 { order: -1 }
  }
}
</style>"""
MOST_NOTICES = 3  # more are folded away
WIDEST_NAMES = 320  # pixels, for a table's column of them


@dataclass
class Drawn:
    """What a run has drawn so far."""

    parts: Counter[str] = field(default_factory=Counter)  # how many of each kind
    charts: list[Any] = field(default_factory=list)
    words: list[str] = field(default_factory=list)


def begin() -> None:
    """Once a run, before anything is shown."""
    resume(Drawn())
    st.html(STYLE)


def so_far() -> Drawn:
    return st.session_state["shown"]


def resume(shown: Drawn) -> None:
    """Carry on from `shown`, which stays as it is."""
    st.session_state["shown"] = Drawn(shown.parts.copy(), [*shown.charts], [*shown.words])


def page_columns() -> list[DeltaGenerator]:
    """A page's two parts: its controls, and what they give."""
    return st.columns([3, 8], gap="medium")


def chart_columns() -> list[DeltaGenerator]:
    """A chart's own controls go beside it, where they do not push it off a projector's screen."""
    return st.columns([2, 7])


def control_bar() -> DeltaGenerator:
    """A row of controls over something that needs the whole width."""
    return st.container(horizontal=True, vertical_alignment="bottom", gap="medium")


def answer(sentence: str, detail: str = "") -> None:
    """The one plain sentence that answers the page's question, and a smaller one under it."""
    with st.container(key=_key("answer"), gap="xxsmall"):
        terms = _meanings(_noted(f"{sentence} {detail}")) or None
        st.text(sentence, help=None if detail else terms)
        if detail:
            st.text(detail, help=terms)


def problem(message: str) -> None:
    """A refusal or a warning."""
    _with_icon(":material/warning:", message, _key("problem"))


def entry(lead: str, text: str, small_print: str) -> None:
    """An item of a list, under a heading in the user's own words."""
    with st.container(key=_key("entry"), gap=None):
        for line in (lead, text, _noted(small_print)):
            st.text(line)


def aside(text: str) -> None:
    """Small print, as under a chart."""
    st.container(key=_key("aside")).text(_noted(text))


def notices(items: Iterable[Notice], fold: bool = True) -> None:
    messages = [_noted(notice.message) for notice in items]
    if not messages:
        return
    many = fold and len(messages) > MOST_NOTICES
    with st.expander(f"{len(messages)} notes", icon=":material/info:") if many else st.container():
        for message in messages:
            _with_icon(":material/info:", message, _key("aside"))


def chart(figure: Any, alt: str | None = None) -> None:
    config = {"modeBarButtonsToRemove": ["zoomIn2d", "zoomOut2d", "autoScale2d"]}
    st.plotly_chart(BareFigure(figure), theme=None, key=_key("chart"), config=config, alt=alt)
    so_far().charts.append(figure)
    titles = f"{figure.layout.xaxis.title.text} {figure.layout.yaxis.title.text}"
    _noted(titles.replace("<br>", " "))


def table(
    frame: pd.DataFrame, headings: Headings | None = None, digits: int = 4, **options: Any
) -> None:
    """A table whose numbers show that many significant digits, or more if they are large.

    Without `headings`, its columns' names are the user's, and show as typed.
    """
    typical = frame.select_dtypes("float").abs().median()
    columns = {}
    names = {"column": frame.get("column"), frame.index.name: frame.index.to_series()}
    for name in filter(None, [frame.index.name, *frame.columns]):
        title, meaning = (None, "") if headings is None else heading(name, headings)
        if name in typical:
            whole = len(f"{typical[name]:.0f}") if typical[name] < 1e15 else 0
            number = "%.2g" if title and name == "p" else f"%,.{max(digits, whole)}g"
            columns[name] = st.column_config.NumberColumn(title, help=meaning, format=number)
        else:
            width = _width(title or name, names.get(name))
            columns[name] = st.column_config.Column(title, help=meaning, width=width)
    columns |= options.pop("column_config", {})
    st.dataframe(frame, column_config=columns, placeholder="", **options)


def download(label: str, content: Callable[[], Any], file_name: str, **button: Any) -> None:
    """A button whose file is made only when it is pressed. `content` must not call Streamlit."""
    button.setdefault("icon", ":material/download:")
    st.download_button(
        label, content, file_name, key=f"download.{file_name}", on_click="ignore", **button
    )


def downloads(
    label: str, frame: Callable[[], pd.DataFrame], stem: str, rows: int = 0, columns: int = 0
) -> None:
    """A table to take away as CSV or, if its `rows` and `columns` fit a sheet, as Excel.

    The index is left out. `label` is Markdown.
    """
    with st.popover(label, icon=":material/download:"):
        download("CSV", lambda: tables.to_csv(frame()), f"{stem}.csv", width="stretch")
        fits = tables.fits_excel(rows, columns)
        why = None if fits else "Too large for one Excel sheet."
        content = lambda: tables.to_excel(frame())  # noqa: E731
        download("Excel", content, f"{stem}.xlsx", width="stretch", disabled=not fits, help=why)


def how_it_works(markdown: str) -> None:
    """The end of a page: the explanation, and the meaning of each term that was shown above."""
    if (folded := fold("How it works", "school")).open:
        folded.markdown(markdown)
        if meanings := _meanings(" ".join(so_far().words)):
            folded.markdown(f"### What the words mean\n\n{meanings}", anchors=False)


def fold(title: str, icon: str) -> ExpanderContainer:
    """An expander to fill only while it is `open`: the browser draws even what is folded away."""
    return st.expander(title, icon=f":material/{icon}:", key=f"fold.{title}", on_change="rerun")


def _width(title: str, names: pd.Series | None) -> int | None:
    """Room for the longest name: the table would fit the usual one, and cut the others short."""
    if names is None or names.empty or names.dtype != "str":
        return None
    return min(24 + 8 * int(max(len(str(title)), names.str.len().max())), WIDEST_NAMES)


def _noted(text: str) -> str:
    so_far().words.append(text)
    return text


def _meanings(text: str) -> str:
    return "\n\n".join(f"**{term}.** {meaning}" for term, meaning in terms_in(text).items())


def _with_icon(icon: str, text: str, key: str) -> None:
    with st.container(key=key, horizontal=True, wrap=False, gap="xsmall"):
        st.markdown(icon, width="content")
        st.text(text, width="stretch")


def _key(kind: str) -> str:
    shown = so_far().parts
    shown[kind] += 1
    return f"{kind}-{shown[kind]}"
