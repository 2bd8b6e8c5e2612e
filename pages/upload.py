import streamlit as st

from featsel_ui import questions, session, shell, show
from featsel_ui.upload import checks, columns, preview, start

shell.ensure()
shell.heading("Feature Selection Lab", "Find out which columns matter, and how far to trust that.")
data, current = session.dataset(), session.in_use()

if refusal := session.refusal():
    show.problem(refusal)
if unread := session.unread_file():
    preview.second_try(unread)

if awaited := session.awaited_file():
    session.ask_for_file(awaited)
else:
    left, right = st.columns(2, border=True)
    with left:
        start.choose_table()
    with right:
        start.choose_target(data)
    start.summary(data)
    questions.ask(data.questions, session.apply)

    left, right = st.columns([2, 1], gap="medium")
    with left:
        st.subheader(
            "Columns",
            anchor=False,
            help="Untick a column to leave it out, or double-click its role to change it.",
        )
        columns.editor(data)
    with right:
        st.subheader("Checks", anchor=False)
        checks.findings(data)

    left, right = (
        st.columns([2, 1], gap="medium")
        if current.file or current.table.notices
        else (st.container(), st.container())
    )
    with left:
        st.subheader("Preview", anchor=False)
        preview.first_rows(current.table)
    with right:
        if current.file:
            st.subheader("How the file was read", anchor=False)
            preview.assumptions(current.file, current.table)
        preview.reader_notices(current.table)
