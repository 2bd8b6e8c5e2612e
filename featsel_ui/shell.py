"""The frame around every page: navigation, the title row and the address."""

from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path

import streamlit as st

from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError, counted
from featsel_ui import delivery, session, settings, share, show, visit, warm_up

ICON = Path(__file__).with_name("icon.svg")
PAGES = {
    "upload": "Upload",
    "compare": "Compare",
    "filter": "Filter",
    "wrapper": "Wrapper",
    "embedded": "Embedded",
    "projection": "Projection",
    "regression_lab": "Regression lab",
    "lessons": "Lessons",
}

_page: ContextVar[str | None] = ContextVar("page", default=None)


def run() -> None:
    # First, or the navigation would fetch the page's own icon from another host.
    st.set_page_config(page_icon=ICON, layout="wide")
    pages = [st.Page(f"pages/{name}.py", title=title) for name, title in PAGES.items()]
    page = st.navigation(pages, position="top")
    st.set_page_config(page_title=f"{page.title} · Feature Selection Lab")
    st.logo(ICON)
    visit.begin()
    delivery.begin()
    show.begin()
    if wanted := share.page_of_loaded_settings(PAGES):
        st.switch_page(f"pages/{wanted}.py")
    settings.mirror_to_address()
    top, token = st.empty(), _page.set(page.url_path or "upload")
    try:
        page.run()
    except DataError as refusal:
        show.problem(str(refusal))
    finally:
        _page.reset(token)
    if complaint := settings.complaint():
        with top:
            show.problem(complaint)
    settings.mirror_to_address()
    warm_up.start()


def ensure() -> None:
    """Every page's first call: on a fresh server, a link runs the page without `app.py`."""
    if _page.get() is None:
        run()
        st.stop()


def redrawn_alone(draw: Callable[[], None]) -> None:
    """The last part of a page, whose own controls leave all before it as it is."""
    before = show.so_far()

    @st.fragment
    def part() -> None:
        show.resume(before)
        try:
            draw()
        except DataError as refusal:
            show.problem(str(refusal))
        settings.mirror_to_address()

    part()


def heading(title: str, purpose: str) -> None:
    """The title row. Both texts are ours, and may be Markdown."""
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.title(title, anchor=False, width="content")
            st.caption(purpose, width="content")
        share.menu(_page.get() or "upload")


def data_in_use() -> Dataset:
    """The visitor's Dataset, with a line that says which it is."""
    data, source = session.ready_dataset(), session.source()
    name = f"Sample: {source.name}" if settings.get("file", None) is None else source.name
    size = f"{counted(len(data.y), 'row')}, {counted(len(data.features), 'column')}"
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.text(f"{name} · {size} · predicting {data.target} ({data.task})")
        st.page_link("pages/upload.py", label="Change", icon=":material/edit:")
    return data
