import streamlit as st

from featsel_ui import questions, session, shell, show
from featsel_ui.upload import checks, columns, preview, start

shell.ensure()
shell.heading("Feature Selection Lab", "Find out which columns matter, and how far to trust that.")
data, current = session.dataset(), session.in_use()

with st.container():
    if refusal := session.refusal():
        show.problem(refusal)
        st.toast("Nothing was changed. The reason is at the top of the page.")
    if unread := session.unread_file():
        preview.second_try(unread)

if awaited := session.awaited_file():
    session.ask_for_file(awaited)
else:
    left, right = st.columns(2, border=True)
    with left.container(gap="xsmall"):
        start.choose_table()
    with right.container(gap="xsmall", height="stretch"):
        start.choose_target(data)
    start.summary(data)
    questions.ask(data.questions, session.apply)

    left, right = st.columns([11, 4], gap="medium")
    with left:
        columns.editor(data)
    with right:
        checks.findings(data)
    preview.section(current)
