"""Boruta's rounds: each column's importance against the best shadow's."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.selection import Selection
from featsel_core.wrappers.boruta import DECISIONS, BorutaHistory

COLOURS = dict(zip(DECISIONS, (style.DROPPED, style.ACCENT, style.KEPT, style.KEPT), strict=True))
SHADOW = style.SERIES[3]


def shadows_chart(result: Selection) -> go.Figure:
    """A box a column over the rounds that it played, under one for the best shadow."""
    history: BorutaHistory = result.details
    top = result.table.nsmallest(style.MOST_BARS, "rank")
    scores = history.importance[:, [history.names.index(name) for name in top.index]]
    places = np.broadcast_to(np.arange(1, len(top) + 1), scores.shape)
    groups = [("Best shadow", SHADOW, history.best_shadow, np.zeros(len(scores)))]
    for decision, colour in reversed(COLOURS.items()):
        played = ~np.isnan(scores) & (top["decision"] == decision).to_numpy()
        groups.append((decision.capitalize(), colour, scores[played], places[played]))
    boxes = [
        go.Box(
            name=name,
            x=x,
            y=y,
            orientation="h",
            marker={"color": colour},
            line={"width": 1.5},
            boxpoints=False,
            hoverinfo="name",
        )
        for name, colour, x, y in groups
        if len(x)
    ]
    title = style.top_of(len(top), len(result.table))
    return style.figure(
        boxes,
        x="Permutation importance in each round",
        **style.named_rows(["(best shadow)", *top.index]) | {"y": title},
        showlegend=True,
        shapes=[style.upright(np.median(history.best_shadow), SHADOW)] if len(scores) else [],
    )
