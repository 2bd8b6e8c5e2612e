"""The chart that every selection has: its scores, best first."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.selection import Selection


def ranking_chart(result: Selection) -> go.Figure:
    top = result.table.nsmallest(style.MOST_BARS, "rank")
    bars = [
        go.Bar(
            name=name,
            x=top["score"][rows].to_numpy(),
            y=np.flatnonzero(rows),
            orientation="h",
            marker={"color": colour},
            texttemplate="%{x:,.3~r}",
            textposition="outside",
            cliponaxis=False,
            hovertext=[style.text(column) for column in top.index[rows]],
            hovertemplate="%{hovertext}: %{x:.4g}<extra></extra>",
        )
        for name, colour, rows in (
            ("Kept", style.KEPT, top["selected"]),
            ("Dropped", style.DROPPED, ~top["selected"]),
        )
    ]
    shown = len(top) < len(result.table)
    figure = style.figure(
        bars,
        x=result.ranking.measure,
        y=f"Top {len(top)} of {len(result.table):,} columns" if shown else "Column",
        yaxis=style.name_axis(top.index, range=[len(top) - 0.4, -0.6]),
        height=style.bars_height(len(top)),
        margin={"l": 10, "r": 40, "t": 30, "b": 10},  # room for the longest bar's figure
        barmode="overlay",
        showlegend=True,
    )
    if "threshold" in result.cut:
        figure.add_vline(result.cut["threshold"], line={"color": style.ACCENT, "dash": "dash"})
    return figure
