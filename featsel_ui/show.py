"""The parts that pages are made of. Text given to these shows as typed, whoever wrote it."""

from collections.abc import Callable, Iterable
from typing import Any

import pandas as pd
import streamlit as st

from featsel_core.export import tables
from featsel_core.messages import Notice

# Streamlit's alerts and headings read Markdown, so a column's name could be a link or an image.
# Plain text is safe but has one look; these rules give an answer and a problem their own.
STYLE = """<style>
[class*="st-key-answer"], [class*="st-key-problem"] { padding: .7rem 1rem; border-radius: .5rem }
[class*="st-key-answer"] { background: #2f7ed81f }
[class*="st-key-problem"] { background: #e08a0026 }
[class*="st-key-lead"] * { font-size: 1.15rem; font-weight: 600 }
[class*="st-key-aside"] * { font-size: .9rem }
[class*="st-key-aside"] { opacity: .8 }
</style>"""


def begin() -> None:
    """Once a run, before anything is shown."""
    st.session_state["parts_shown"] = 0
    st.session_state["charts_shown"] = []
    st.html(STYLE)


def answer(sentence: str, detail: str = "") -> None:
    """The one plain sentence that answers the page's question, and a smaller one under it."""
    with st.container(key=_key("answer"), gap="xxsmall"):
        st.container(key=_key("lead")).text(sentence)
        if detail:
            st.text(detail)


def problem(message: str) -> None:
    """A refusal or a warning."""
    _with_icon(":material/warning:", message, _key("problem"))


def aside(text: str) -> None:
    """Small print, as under a chart."""
    st.container(key=_key("aside")).text(text)


def notices(items: Iterable[Notice]) -> None:
    for notice in items:
        _with_icon(":material/info:", notice.message, _key("aside"))


def chart(figure: Any, alt: str | None = None) -> None:
    config = {"displaylogo": False, "modeBarButtonsToRemove": ["select2d", "lasso2d"]}
    st.plotly_chart(figure, key=_key("chart"), config=config, alt=alt)
    st.session_state["charts_shown"].append(figure)


def charts_so_far() -> list[Any]:
    """The figures drawn in this run."""
    return list(st.session_state["charts_shown"])


def table(frame: pd.DataFrame, digits: int = 4, **options: Any) -> None:
    """A table whose numbers show that many significant digits, and all those before the point."""
    large = frame.select_dtypes("float").abs().max().between(10**digits, 1e15)
    formats = {
        name: st.column_config.NumberColumn(format="localized" if wide else f"%.{digits}g")
        for name, wide in large.items()
    }
    formats |= options.pop("column_config", {})
    st.dataframe(frame, column_config=formats, placeholder="", **options)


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
    with st.expander("How it works", icon=":material/school:"):
        st.markdown(markdown)


def _with_icon(icon: str, text: str, key: str) -> None:
    with st.container(key=key, horizontal=True, wrap=False, gap="xsmall"):
        st.markdown(icon, width="content")
        st.text(text, width="stretch")


def _key(kind: str) -> str:
    st.session_state["parts_shown"] += 1
    return f"{kind}-{st.session_state['parts_shown']}"
