"""The least that a Streamlit app with a Plotly chart can be: the yardstick for our pages."""

import plotly.express as px
import streamlit as st


def page():
    st.title("Minimal")
    kept = st.slider("Columns to keep", 0, 10, 5)
    st.plotly_chart(px.bar(x=range(1, 11), color=[bar < kept for bar in range(10)]))


pages = [st.Page(page, title=title, url_path=title.lower()) for title in ("Filter", "Wrapper")]
st.navigation(pages, position="top").run()
