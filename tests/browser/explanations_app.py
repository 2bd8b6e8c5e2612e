"""Every text of "How it works" on one page."""

import streamlit as st

import featsel_core as fs
from featsel_core.lessons import LESSONS
from featsel_ui.compare.detail import HOW_IT_WORKS
from featsel_ui.lab import check_tab, compare_tab, improve_tab, predict_tab, trade_off_tab
from featsel_ui.projection_page import KINDS

st.title("Explanations")
for registry in (fs.METHODS, fs.regression.MODELS, LESSONS, KINDS):
    for kind in registry.values():
        st.markdown(kind.explanation)
for tab in (check_tab, compare_tab, improve_tab, predict_tab, trade_off_tab):
    st.markdown(tab.EXPLANATION)
st.markdown(HOW_IT_WORKS)
