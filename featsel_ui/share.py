"""The Share menu: what a link holds, and settings as a file."""

from collections.abc import Collection

import streamlit as st

from featsel_core.messages import DataError
from featsel_ui import settings, show


def menu(page: str) -> None:
    with st.popover("Share", icon=":material/share:", type="tertiary"):
        st.markdown(
            "**Copy the address** from your browser: it holds this page, the sample and every "
            "setting. It never holds an uploaded table, only the names that you chose from it; "
            "whoever opens it is asked for the file."
        )
        show.download("Save settings", settings.saver(page), "featsel-settings.json")
        st.file_uploader(
            "Load settings", "json", key="settings_file", on_change=_load, max_upload_size=1
        )
        if refusal := st.session_state.pop("settings_refusal", None):
            show.problem(refusal)


def page_of_loaded_settings(pages: Collection[str]) -> str | None:
    """The page to go to, just after a settings file has been loaded."""
    page = st.session_state.pop("settings_page", None)
    return page if page in pages else None


def _load() -> None:
    if file := st.session_state["settings_file"]:
        try:
            st.session_state["settings_page"] = settings.load(file.getvalue())
        except DataError as refusal:
            st.session_state["settings_refusal"] = str(refusal)
