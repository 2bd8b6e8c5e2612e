"""Keeps what a visitor uploads off the disk, and out of memory once they have gone.

Like `delivery`, this reaches under Streamlit's public interface.
"""

import asyncio
import gc
import sys

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

GRACE_SECONDS = 30  # for a dropped connection to come back

# Past this size the server would spool an upload through a temporary file.
MultiPartParser.spool_max_size = sys.maxsize


def release_upload(file_id: str) -> None:
    """Streamlit would hold every file that a visitor has uploaded until they leave."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def _close_soon(session_id: str) -> None:
    """Streamlit would hold a closed tab's session until later visitors push it out."""
    loop = asyncio._get_running_loop()
    if loop is None or not runtime.exists():
        return
    server = runtime.get_instance()

    def close() -> None:
        if not server.is_active_session(session_id):
            server.close_session(session_id)
            loop.call_later(1, gc.collect)

    loop.call_later(GRACE_SECONDS, close)


@st.cache_resource(scope="session", on_release=_close_soon, show_spinner=False)
def begin() -> str:
    """Called on every run. Streamlit releases the value when the connection ends."""
    context = get_script_run_ctx()
    return context.session_id if context else ""
