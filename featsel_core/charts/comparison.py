"""The pictures of a comparison."""

import textwrap

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import dots, named, whiskers
from featsel_core.compare.answer import Comparison
from featsel_core.compare.effects import Effect
from featsel_core.compare.metrics import METRICS

SYMBOLS = {"filter": "square", "wrapper": "diamond", "embedded": "triangle-up"}


def importance_chart(answer: Comparison) -> go.Figure:
    kept = answer.features.loc[answer.recommended[: style.MOST_BARS]]
    bars = go.Bar(
        x=kept["importance"].to_numpy(),
        y=np.arange(len(kept)),
        orientation="h",
        marker={"color": style.KEPT},
        text=[f"{share:.0%}" if share >= 0.005 else "under 1%" for share in kept["importance"]],
        textposition="outside",
        **named(kept.index, "%{x:.1%}"),
    )
    return style.figure(
        [bars],
        x="Share of what the model relies on",
        **style.named_rows(kept.index, len(answer.recommended), "kept column"),
        xaxis={"tickformat": ".0%", "range": [0, 1.18 * kept["importance"].max()]},
        margin={"t": 10},
    )


def effect_chart(effect: Effect) -> go.Figure:
    """A point and its 95% interval for each group, beside the figure for all rows."""
    table, number = effect.table, ".1%" if effect.is_share else ",.4~r"
    x, y = table["value"].to_numpy(), np.arange(len(table))
    groups = (f"{group}, {rows:,} rows" for group, rows in table["rows"].items())
    interval = whiskers(table["value"], table["low"], table["high"])
    points = dots(
        "Each group", x, y, style.KEPT, 11, error_x=interval, **named(groups, f"%{{x:{number}}}")
    )
    return style.figure(
        [points],
        x=effect.measure,
        **style.named_rows(table.index, title={"text": style.label(effect.column)}),
        xaxis={"tickformat": "~%", "rangemode": "tozero"} if effect.is_share else {},
        shapes=[style.upright(effect.overall, name="All rows")],
    )


def size_chart(answer: Comparison) -> go.Figure:
    """The honest and the flattering score by size, with each method where it stopped."""
    curve = answer.curve
    sizes, score, margin = curve.index.to_numpy(), curve["score"], curve["margin"]
    hover = "%{fullData.name}: %{y:.4g} with %{customdata:,}<extra></extra>"

    def trace(name: str, size: object, y: object, mode: str, **look: object) -> go.Scatter:
        at = np.atleast_1d(np.asarray(size))
        values = {"x": np.log1p(at), "y": np.atleast_1d(np.asarray(y)), "customdata": at}
        return go.Scatter(name=name, mode=mode, hovertemplate=hover, **values, **look)

    dashed = {"color": style.ACCENT, "dash": "dash"}
    traces = [
        style.error_band(np.log1p(sizes), score.to_numpy(), margin.to_numpy()),
        trace("Honest", sizes, score, "lines", line={"color": style.KEPT}),
        trace("Flattering", sizes, curve["flattering"], "lines", line=dashed),
    ]
    methods, total = answer.methods.loc[list(answer.selections)], len(answer.features)
    for at, (name, method) in enumerate(methods.iterrows()):
        colour = style.SERIES[2:][at % len(style.SERIES[2:])]
        look = {"color": colour, "size": 10, "symbol": SYMBOLS.get(method["family"], "cross")}
        traces += [
            trace(_wrapped(name, 40), method["kept"], method["score"], "markers", marker=look)
        ]
    ring = {"color": style.KEPT, "symbol": "circle-open", "size": 22, "line": {"width": 3}}
    dot = {"color": style.GUIDE, "size": 11}
    traces += [
        trace("All columns", total, answer.score_of_all, "markers", marker=dot),
        trace("Recommended", len(answer.recommended), answer.score, "markers", marker=ring),
    ]
    ticks = [0, *(lead * 10**power for power in range(6) for lead in (1, 2, 5))]
    return style.figure(
        traces,
        x="Columns kept",
        y=METRICS[answer.metric].heading,
        xaxis={"tickvals": np.log1p(ticks), "ticktext": [f"{tick:,}" for tick in ticks]},
        height=440,
    )


def grid_chart(answer: Comparison) -> go.Figure:
    """Each method's rank for the leading columns, coloured where it kept the column."""
    top = answer.features.nsmallest(style.MOST_BARS, "rank")
    ranks = answer.ranks.loc[top.index].assign(Consensus=top["consensus"], Recommended=top["rank"])
    picks = answer.picks.loc[top.index].assign(
        Consensus=top["votes"] > len(answer.selections) / 2, Recommended=top["recommended"]
    )
    cells = go.Heatmap(
        z=picks.to_numpy(int),
        zmin=0,
        zmax=1,
        colorscale=[[0, style.EMPTY], style.RISING[-1]],
        showscale=False,
        xgap=3,
        ygap=3,
        hoverinfo="skip",
    )
    return style.figure(
        [cells, style.cell_texts(ranks.astype("string").fillna(""))],
        x="Rank by method (blue is kept)",
        y=style.top_of(len(top), len(answer.features)),
        xaxis=style.cell_axis(
            ranks.columns, side="top", ticktext=[_wrapped(name, 12) for name in ranks]
        ),
        yaxis=style.cell_axis(top.index, down=True),
        height=style.bars_height(len(top)) + 60,
    )


def _wrapped(name: str, width: int) -> str:
    return "<br>".join(map(style.text, textwrap.wrap(name, width, max_lines=3, placeholder="…")))
