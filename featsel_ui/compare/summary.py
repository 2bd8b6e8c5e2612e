"""What an analyst takes from a comparison: the answer, the effects and the verdicts."""

import streamlit as st

from featsel_core.charts import captions
from featsel_core.charts.comparison import effect_chart, importance_chart
from featsel_core.compare.answer import Comparison
from featsel_core.compare.nested import LEADING
from featsel_core.export.kept import verdicts
from featsel_core.headings import VERDICTS
from featsel_ui import controls, show
from featsel_ui.remembered import remembered


def draw(answer: Comparison) -> None:
    show.answer(answer.sentence, " ".join([*captions.shorter_lists(answer), answer.explanation]))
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
    with words:
        for place, name in enumerate(answer.recommended[:LEADING], start=1):
            evidence = answer.features.at[name, "evidence"]
            show.entry(f"{place}. {name}", answer.effects[name].sentence, evidence)
    with picture:
        chart = remembered("importance", answer, lambda: importance_chart(answer))
        show.chart(chart, "How much the model relies on each kept column")
        show.aside(f"{captions.IMPORTANCE} {captions.RERUNS}")


def _effect(answer: Comparison) -> None:
    st.subheader("Each kept column against the target", anchor=False)
    words, picture = st.columns([2, 3], gap="large")
    with words:
        effect = answer.effects[controls.choice("Column", "effect", answer.recommended)]
        st.text(effect.sentence)
        show.aside(captions.EFFECT)
    with picture:
        chart = remembered(("effect", effect.column), answer, lambda: effect_chart(effect))
        show.chart(chart, "The target in each group of the column's values")


def _verdicts(answer: Comparison) -> None:
    st.subheader("A verdict on every column", anchor=False)
    table = verdicts(answer.features)
    show.table(table, VERDICTS, hide_index=True, alt="The verdict on each column")
    show.aside(captions.VERDICTS)
