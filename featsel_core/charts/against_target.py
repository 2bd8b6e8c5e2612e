"""One column against the target, for every pairing of types."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import line, points
from featsel_core.filters.against_target import ClassShares, Cloud, Spreads


def against_target_chart(
    summary: ClassShares | Spreads | Cloud, column: str, target: str
) -> go.Figure:
    if isinstance(summary, Cloud):
        return _cloud(summary, column, target)
    groups = zip(summary.labels, summary.rows, strict=True)
    ticks = [f"{style.label(label)} ({rows:,})" for label, rows in groups]
    layout = style.named_rows(summary.labels, ticktext=ticks)
    layout.update(y=f"{column} (rows)", height=layout["height"] + 40)
    if isinstance(summary, Spreads):
        box = _boxes(summary, style.KEPT, y=np.arange(len(summary.labels)), orientation="h")
        return style.figure([box], x=target, **layout)
    bars = [
        go.Bar(
            name=style.label(name),
            x=shares,
            orientation="h",
            hovertemplate=f"{style.text(name)}: %{{x:.1%}}<extra></extra>",
        )
        for name, shares in zip(summary.classes, summary.shares.T, strict=True)
    ]
    return style.figure(
        bars,
        x=f"Share of rows by {target}",
        xaxis={"tickformat": ".0%", "range": [0, 1]},
        barmode="stack",
        legend={"traceorder": "normal", "title": {"text": style.label(target)}},
        **layout,
    )


def _boxes(spreads: Spreads, colour: str, **placing: Any) -> go.Box:
    parts = ("lowerfence", "q1", "median", "q3", "upperfence")
    quantiles = dict(zip(parts, spreads.quantiles.T, strict=True))
    return go.Box(**quantiles, name="", marker={"color": colour}, showlegend=False, **placing)


def _cloud(cloud: Cloud, column: str, target: str) -> go.Figure:
    shown = style.thinned(len(cloud.x))
    name = "Rows" if len(shown) == len(cloud.x) else f"{len(shown):,} of the rows"
    traces = [
        points(name, cloud.x[shown], cloud.y[shown]),
        line("Running median", cloud.medians[:, 0], cloud.medians[:, 1], style.ACCENT, marked=True),
    ]
    if cloud.gaps is None:
        return style.figure(traces, x=column, y=target)
    return style.figure(
        [*traces, _boxes(cloud.gaps, style.GUIDE, x=[0], xaxis="x2")],
        x=column,
        y=target,
        xaxis={"domain": [0, 0.86]},
        xaxis2={
            **style.name_axis(cloud.gaps.labels, domain=[0.89, 1], zeroline=False),
            "title": {"text": f"{cloud.gaps.rows[0]:,} rows"},
        },
    )
