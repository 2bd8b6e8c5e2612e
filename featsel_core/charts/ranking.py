"""The chart that every selection has: its scores, best first."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.selection import Selection

MOST_ZEROS = 3  # of a long table's; more would be rows of nothing


def leading(result: Selection) -> pd.DataFrame:
    """The rows of the result's table that its chart shows, best first."""
    top = result.table.nsmallest(style.MOST_BARS, "rank")
    if len(top) == len(result.table):
        return top
    return top[((top["score"] == 0) & ~top["selected"]).cumsum() <= MOST_ZEROS]


def ranking_chart(result: Selection) -> go.Figure:
    top = leading(result)
    scores = top["score"].to_numpy()
    figures = np.where(scores < 0, "none", "outside")  # below zero, one would run into the name
    bars = [
        go.Bar(
            name=name,
            x=scores[rows],
            y=np.flatnonzero(rows),
            orientation="h",
            marker={"color": colour},
            texttemplate="%{x:,.3~r}",
            textposition=figures[rows].tolist(),
            cliponaxis=False,
            hovertext=[style.text(column) for column in top.index[rows]],
            hovertemplate="%{hovertext}: %{x:.4g}<extra></extra>",
        )
        for name, colour, rows in style.kept_and_dropped(top["selected"])
    ]
    threshold = result.cut.get("threshold")
    return style.figure(
        bars,
        x=result.ranking.measure,
        **style.named_rows(top.index, len(result.table)),
        margin={"r": 40},  # room for the longest bar's figure
        barmode="overlay",
        showlegend=True,
        shapes=[] if threshold is None else [style.upright(threshold, style.ACCENT)],
    )
