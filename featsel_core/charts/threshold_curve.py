"""The learning curve over a threshold on importance."""

from dataclasses import replace

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts.curve import curve_chart
from featsel_core.embedded.threshold_curve import ThresholdCurve


def threshold_chart(found: ThresholdCurve) -> go.Figure:
    """Thresholds are evenly spaced, since a few scores often dwarf the rest."""
    steps = np.arange(float(len(found.sizes)))
    title = "Importance threshold, and the columns that score above it"
    figure = curve_chart(replace(found.curve, setting=title, settings=steps))
    pairs = zip(found.curve.settings, found.sizes, strict=True)
    ticks = [f"{threshold:.3g}<br>({size:,})" for threshold, size in pairs]
    figure.update_traces(hovertemplate="%{y:.4g}<extra></extra>")
    return figure.update_xaxes(tickvals=steps, ticktext=ticks)
