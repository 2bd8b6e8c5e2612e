"""The bias-variance trade-off, on a curve whose truth is known."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from featsel_core.charts.regression.errors import fits_chart, trade_off_chart
from featsel_core.regression.known_curve import HIGHEST_DEGREE, REPEATS, KnownCurve
from featsel_ui import controls, jobs, show
from featsel_ui.lab.bench import curve_controls

FEW_NOISY_ROWS = KnownCurve(rows=20, noise=1.5)
EXPLANATION = r"""
Suppose you could collect your table again and again, and fit the model each time. At any point,
the expected squared miss on a new row is the sum of three parts:

$$
\underbrace{(\text{average fit} - \text{truth})^2}_{\text{bias}^2} +
\underbrace{\text{spread of the fits}}_{\text{variance}} + \text{noise}
$$

A freer model lowers the first and raises the second, and nothing lowers the third. More rows
lower the variance only, which is why they let you afford a freer model. With real data the truth
is unknown and there is one sample, so the Improve tab reads the same parts from a learning curve.
"""


def draw(side: DeltaGenerator, main: DeltaGenerator) -> None:
    with side:
        st.caption(f"A polynomial is fitted to each of {REPEATS} samples of a known curve.")
        degree = controls.slider("Degree", "lab.trade.degree", 0, HIGHEST_DEGREE, 1)
        curve = curve_controls("lab.trade", FEW_NOISY_ROWS)
    with main:
        if not (trade := jobs.result("Drawing samples", curve, curve.trade_off, shared=True)):
            return
        degree = min(degree, len(trade.total) - 1)
        show.answer(trade.sentence(degree), "Move the degree, and then add rows or noise.")
        left, right = st.columns(2)
        with left:
            show.chart(fits_chart(trade, degree), "Fits to many samples")
        with right:
            show.chart(trade_off_chart(trade, degree), "Bias and variance by degree")
