import streamlit as st

from featsel_ui import shell, show, takeaway
from featsel_ui.compare import detail, running, summary

shell.ensure()
shell.heading("Compare", "Which columns to keep, and how well they predict rows not seen before.")
data = shell.data_in_use()
bar = st.container(horizontal=True, vertical_alignment="bottom")
if answer := running.comparison(data, bar):
    summary.draw(answer)
    takeaway.of_comparison(answer, data, bar)
    detail.draw(answer)
show.how_it_works(detail.HOW_IT_WORKS)
