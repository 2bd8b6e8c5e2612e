import streamlit as st

from featsel_core.lessons import LESSONS
from featsel_ui import controls, jobs, method_page, options, session, shell, show

shell.ensure()
shell.heading("Lessons", "Short demonstrations on tables whose truth is known.")
question = st.container()
side, main = show.page_columns()

with side:
    titles = {name: f"{n}. {kind.title}" for n, (name, kind) in enumerate(LESSONS.items(), 1)}
    with st.container(gap=None):
        name = controls.choice("Lesson", "lesson", titles, label_visibility="collapsed")
        controls.next_button("lesson", titles, name)
    lesson = options.configured(LESSONS[name], name)
    show.aside(lesson.truth)
    where = lesson.method.family.title() if lesson.method else "Compare"
    replaces = "It takes the place of the table now in use, on every page."
    if st.button(f"Open this table in {where}", icon=":material/open_in_new:", help=replaces):
        session.open_sample(repr(lesson))
        if lesson.method:
            method_page.open_on(lesson.method)
        st.switch_page("pages/compare.py")

question.subheader(lesson.question, anchor=False)
with main:
    if shown := jobs.result("The demonstration", lesson, lesson.run, shared=True):
        show.answer(shown.takeaway, shown.detail)
        grid = st.grid(len(shown.charts), min_column_width=600 // max(len(shown.charts), 2))
        for caption, figure in shown.charts.items():
            with grid.container(gap=None):
                st.markdown(caption)
                show.chart(figure, alt=shown.takeaway)
        if shown.drawing:
            st.image(shown.drawing, alt="One of the trees")
        if shown.table is not None:
            show.table(shown.table, {}, digits=7, alt="The figures behind the charts")
    show.how_it_works(lesson.explanation)
