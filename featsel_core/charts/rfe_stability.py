"""How far each column's rank moves between resamples, least squares beside ridge."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import dots, named, whiskers
from featsel_core.wrappers.rfe_stability import OrderStability

MOST_COLUMNS = 15


def rank_spread_chart(stability: OrderStability) -> go.Figure:
    """A dot at the median rank, and a line that covers eight resamples in ten."""
    plain, ridge = stability.plain.spread(), stability.ridge.spread()
    names = np.minimum(plain["median"], ridge["median"]).nsmallest(MOST_COLUMNS).index
    traces, hover = [], named(names, "median rank %{x}")
    for model, ranks, shift, colour, symbol in (
        (stability.plain.model, plain.loc[names], -0.17, style.ACCENT, "circle"),
        (stability.ridge.model, ridge.loc[names], 0.17, style.KEPT, "diamond"),
    ):
        x, y = ranks["median"].to_numpy(), np.arange(len(names)) + shift
        spread = whiskers(ranks["median"], ranks["low"], ranks["high"]) | {"thickness": 2.5}
        traces.append(dots(model, x, y, colour, 9, symbol, error_x=spread, **hover))
    many = len(plain) > 100
    return style.figure(
        traces,
        x="Rank (1 is the last one left)",
        **style.named_rows(names, len(plain)),
        xaxis={"type": "log"} if many else {"tick0": 0, "dtick": 1 + len(plain) // 11},
    )
