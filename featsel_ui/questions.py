"""The questions about a table that come before any score."""

from collections.abc import Callable, Sequence

import streamlit as st

from featsel_core.data.findings import Question, Remedy
from featsel_ui import show
from featsel_ui.widgets import remedy_buttons

MOST_AT_ONCE = 4


def ask(questions: Sequence[Question], answer: Callable[[Remedy], None]) -> None:
    for place, question in enumerate(questions[:MOST_AT_ONCE]):
        with st.container(key=f"problem-question-{place}", gap="xsmall"):
            st.container(key=f"lead-question-{place}").text(question.asks)
            st.text(question.message)
            remedy_buttons(f"reply.{place}", question.remedies, answer)
    leaks = [question for question in questions if question.kind == "leak"]
    if len(questions) > MOST_AT_ONCE:
        columns = [name for question in leaks for name in question.columns]
        show.aside(f"In all, {len(columns):,} columns may be leaks.")
        for_all = (
            Remedy("Leave them all out", {"exclude": columns}),
            Remedy("Keep them all", {"known": columns}),
        )
        remedy_buttons("reply.all", for_all, answer)
