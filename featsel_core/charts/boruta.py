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
    total = len(result.table)
    figure = style.figure(
        boxes,
        x="Permutation importance in each round",
        y=f"Top {len(top)} of {total:,} columns" if len(top) < total else "Column",
        yaxis=style.name_axis(["(best shadow)", *top.index], range=[len(top) + 0.6, -0.6]),
        height=style.bars_height(len(top) + 1),
        showlegend=True,
    )
    if len(scores):
        figure.add_vline(
            np.median(history.best_shadow), line={"color": SHADOW, "dash": "dash", "width": 1}
        )
    return figure
