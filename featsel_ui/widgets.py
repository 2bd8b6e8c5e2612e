"""What the parts of the Upload page share, some of it with pages that must ask for a file."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from featsel_core.data import limits
from featsel_core.data.findings import Remedy
from featsel_ui.visit import release_upload


def file_box(label: str, receive: Callable[[str, bytes], object], **widget: Any) -> None:
    """An uploader that hands each file over and is then empty again."""
    key = f"table{st.session_state.setdefault('files_received', 0)}"

    def hand_over() -> None:
        if file := st.session_state[key]:
            st.session_state["files_received"] += 1
            release_upload(file.file_id)
            receive(file.name, file.getvalue())

    most = limits.FILE_MB.most
    st.file_uploader(label, key=key, on_change=hand_over, max_upload_size=most, **widget)


def remedy_buttons(
    key: str, remedies: Sequence[Remedy], apply: Callable[[Remedy], None], **button: Any
) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for place, remedy in enumerate(remedies):
            st.button(remedy.label, f"{key}.{place}", on_click=apply, args=(remedy,), **button)
