"""Whether the model is too stiff or too free, and what to do about it."""

import streamlit as st

from featsel_core.charts.regression import errors
from featsel_core.headings import FIT
from featsel_core.regression.judging import judging_seconds
from featsel_core.regression.learning import LearningCurve, learning_curve, learning_seconds
from featsel_core.regression.remedy import Remedy, Trials, remedies, try_remedies
from featsel_ui import settings, show
from featsel_ui.lab.fitted import Fitted

EXPLANATION = """
A *learning curve* fits the model to more and more of each fold's training rows.

- A wide gap between the two lines is **variance**: the model has learnt things that hold only for
  its own rows. More rows, fewer columns or a larger penalty λ close the gap.
- Two lines that meet at a high error are **bias**: the model cannot take the data's shape, and
  more rows will not help. More columns, polynomial terms or a smaller λ can.

To tell a high error from plain noise, a few other models are scored on the same folds: ridge,
splines, a quadratic and boosted trees. Bias is how far the training error is above the best of
them, and variance is half the gap. The larger is high if it exceeds 15% of the held-out squared
error. A model that explains under 10% even of its own rows has high bias too.
"""


def draw(fitted: Fitted) -> None:
    bench, regressor = fitted.bench, fitted.regressor

    def work() -> LearningCurve:
        return learning_curve(regressor, bench.data, after=bench.after)

    seconds = learning_seconds(regressor, bench.data, bench.after)
    if not (curve := bench.job("Drawing the learning curve", regressor, work, seconds)):
        return
    show.answer(curve.sentence, "Bias is error from being too stiff; variance, from chasing noise.")
    options = remedies(regressor, fitted.model, curve.verdict, bench.data, after=bench.after)
    left, right = st.columns([5, 3])
    with left:
        show.chart(errors.learning_chart(curve), "The learning curve")
    with right:
        st.subheader("What to do", anchor=False)
        for remedy in options:
            st.text(f"• {remedy.advice}" + ("" if remedy.regressor else " (cannot be tried here)"))
        if not options:
            st.text("Nothing: more rows or a freer model would gain little. New columns might.")
            return
        asked = settings.get("lab.remedies", False, lambda got: got is True)
        st.button(
            "Hide the trial" if asked else "Try them",
            type="secondary" if asked else "primary",
            on_click=settings.put,
            args=("lab.remedies", not asked, False),
        )
    if asked:
        _trials(fitted, options)


def _trials(fitted: Fitted, options: list[Remedy]) -> None:
    bench, regressor = fitted.bench, fitted.regressor

    def work() -> Trials:
        return try_remedies(regressor, options, bench.data, after=bench.after)

    tried = [regressor, *(remedy.regressor for remedy in options if remedy.regressor)]
    seconds = judging_seconds(tried, bench.data, bench.after)
    if trials := bench.job("Trying the remedies", regressor, work, seconds):
        show.answer(trials.sentence)
        show.chart(errors.scores_chart(trials.table, "Remedy"), "The error with each remedy")
        show.table(trials.table, FIT, alt="The error with each remedy")
