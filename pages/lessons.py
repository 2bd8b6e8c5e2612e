import streamlit as st

from featsel_core.lessons import LESSONS
from featsel_ui import controls, jobs, session, shell, show

shell.ensure()
shell.heading("Lessons", "Short demonstrations on tables whose truth is known.")
side, main = st.columns([3, 8], gap="medium")

with side:
    titles = {name: f"{n}. {kind.title}" for n, (name, kind) in enumerate(LESSONS.items(), 1)}
    name = controls.choice("Lesson", "lesson", titles)
    lesson = controls.configured(LESSONS[name], name)
    show.aside(lesson.truth)
    if st.button("Open this table in the full pages", icon=":material/open_in_new:", wrap=True):
        session.open_sample(repr(lesson))
        st.switch_page(f"pages/{lesson.page}.py")

with main:
    st.subheader(lesson.question, anchor=False)
    if shown := jobs.result("The demonstration", lesson, lesson.run, shared=True):
        show.answer(shown.takeaway)
        grid = st.grid(2 if len(shown.charts) == 4 else len(shown.charts), min_column_width=240)
        for caption, figure in shown.charts.items():
            with grid.container(gap=None):
                st.markdown(caption)
                show.chart(figure, alt=shown.takeaway)
        if shown.drawing:
            st.image(shown.drawing, alt="One of the trees")
        if shown.table is not None:
            show.table(shown.table, digits=6, alt="The figures behind the charts")
    show.how_it_works(lesson.explanation)
