"""What an analyst takes from a comparison: the answer, the effects and the verdicts."""

import streamlit as st

from featsel_core.charts.comparison import effect_chart, importance_chart
from featsel_core.compare.answer import Comparison
from featsel_core.headings import Heading
from featsel_ui import controls, show

TOLD = 5  # the leading columns that are put into words


def draw(answer: Comparison) -> None:
    show.answer(answer.sentence, answer.explanation)
    for notice in answer.notices:
        if notice.kind == "suspect":
            show.problem(notice.message)
    show.notices(notice for notice in answer.notices if notice.kind != "suspect")
    if answer.recommended:
        _leaders(answer)
        _effect(answer)
    _verdicts(answer)


def _leaders(answer: Comparison) -> None:
    st.subheader("What matters most", anchor=False)
    words, picture = st.columns([3, 2], gap="large")
    for place, name in enumerate(answer.recommended[:TOLD], start=1):
        with words.container(gap=None):
            show.lead(f"{place}. {name}")
            st.text(answer.effects[name].sentence)
            show.aside(answer.features.at[name, "evidence"])
    with picture:
        show.chart(importance_chart(answer), "How much the model relies on each kept column")
        show.aside(
            "A bar is how much worse the predictions get when that column is scrambled. A rerun "
            "repeats the whole search with some rows set aside; a column that matters comes back."
        )


def _effect(answer: Comparison) -> None:
    st.subheader("Each kept column against the target", anchor=False)
    words, picture = st.columns([2, 3], gap="large")
    with words:
        effect = answer.effects[controls.choice("Column", "effect", answer.recommended)]
        st.text(effect.sentence)
        show.aside(
            "This is what was seen in the rows, with other columns left as they came. It shows "
            "what goes with the target, which need not be its cause. A line through a dot is the "
            "range in which the true figure probably lies."
        )
    with picture:
        show.chart(effect_chart(effect), "The target in each group of the column's values")


def _verdicts(answer: Comparison) -> None:
    st.subheader("A verdict on every column", anchor=False)
    table = answer.features.sort_values("rank")[["verdict", "evidence"]].reset_index()
    headings = {"evidence": Heading("Why")}
    show.table(table, headings, hide_index=True, alt="The verdict on each column")
    show.aside(
        "Keep: predictions are worse without it. Redundant: it adds too little to a kept column "
        "that it overlaps, where 100% would be a copy. No evidence: nothing shows that it helps. "
        "Suspect: it may give the answer away."
    )
