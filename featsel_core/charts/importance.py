"""A tree method's measures of importance, side by side."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.embedded.trees import TreeMethod
from featsel_core.selection import Selection

MOST_COLUMNS = 20
LEADERS = 3  # of each measure, shown wherever the measure in use ranks them
GAP = 0.025  # between panels, as a share of the width


def measures_chart(result: Selection) -> go.Figure:
    """A panel a measure with the columns in one order, and each bar's place by its own measure."""
    titles, places = _places(result)
    shown = _shown(result, places, MOST_COLUMNS)
    table, places = result.table.loc[shown], places.loc[shown]
    traces, axes = [], {}
    for panel, (measure, title) in enumerate(titles.items()):
        axis, values = panel + 1 if panel else "", table[measure].to_numpy()
        error = table["standard_error"].to_numpy() if measure == "permutation" else 0 * values
        traces.append(
            go.Bar(
                x=values,
                y=np.arange(len(shown)),
                xaxis=f"x{axis}",
                orientation="h",
                marker={"color": np.where(table["selected"], style.KEPT, style.DROPPED)},
                error_x={
                    "array": error,
                    "visible": bool(error.any()),
                    "color": style.GUIDE,
                    "width": 0,
                    "thickness": 1.5,
                },
                hovertext=[
                    f"{style.text(name)}: place {place} by {title}"
                    for name, place in places[measure].items()
                ],
                hovertemplate="%{hovertext}, %{x:.4g}<extra></extra>",
                showlegend=False,
            )
        )
        axes[f"xaxis{axis}"] = {
            "domain": [panel / len(titles), (panel + 1) / len(titles) - GAP],
            "anchor": "y",
            "title": {"text": title},
            "side": "top",
            "nticks": 3,
            "tickangle": 0,
            "tickfont": {"size": 10},
            "automargin": True,
        }
    traces += [
        go.Bar(name=name, x=[None], y=[None], marker={"color": colour})
        for name, colour in (("Kept", style.KEPT), ("Dropped", style.DROPPED))
    ]
    return style.figure(
        traces,
        x=titles["permutation"],
        y=_column_title(result, shown),
        yaxis=style.name_axis(shown, range=[len(shown) - 0.4, -0.6]),
        height=style.bars_height(len(shown)) + 20,
        barmode="overlay",
        legend={"orientation": "h", "x": 0, "y": 0, "yanchor": "top"},
        **axes,
    )


def places_chart(result: Selection) -> go.Figure:
    """Each column's place by each measure, coloured by how far that is from permutation's."""
    titles, places = _places(result)
    shown = _shown(result, places, MOST_COLUMNS)
    grid = places.loc[shown].to_numpy()
    cells = go.Heatmap(
        z=np.log2(grid / grid[:, :1]),
        text=grid,
        texttemplate="%{text}",
        hovertemplate="Place %{text}<extra></extra>",
        colorscale=[
            [0, "rgba(213, 94, 0, 0.7)"],
            style.DIVERGING[1],
            [1, "rgba(138, 111, 223, 0.7)"],
        ],
        zmin=-2,
        zmax=2,
        xgap=2,
        ygap=2,
        colorbar={
            "tickvals": [-1.7, 0, 1.7],
            "ticktext": ["Flattered", "Agrees", "Underrated"],
            "thickness": 10,
        },
        textfont={"size": 13},
    )
    return style.figure(
        [cells],
        x="Place by each measure (1 is best)",
        y=_column_title(result, shown),
        xaxis=style.name_axis(titles.values(), side="top"),
        yaxis=style.name_axis(shown, autorange="reversed"),
        height=style.bars_height(len(shown)) + 20,
    )


def _places(result: Selection) -> tuple[dict[str, str], pd.DataFrame]:
    """The titles of the measures at hand, and each column's place by them."""
    assert isinstance(result.method, TreeMethod), "only tree methods have several measures"
    titles = {name: title for name, title in result.method.measures.items() if name in result.table}
    scores = result.table[list(titles)]
    first, last = (scores.rank(ascending=False, method=tie) for tie in ("min", "max"))
    return titles, first.where(scores != 0, last).astype(int)  # unused columns tie in hundreds


def _shown(result: Selection, places: pd.DataFrame, most: int) -> pd.Index:
    ranks = result.table["rank"]
    leads = (places <= LEADERS).any(axis=1)
    return ranks[ranks.where(~leads, 0).nsmallest(most).index].sort_values().index


def _column_title(result: Selection, shown: pd.Index) -> str:
    total = len(result.table)
    return f"Leading {len(shown)} of {total:,} columns" if len(shown) < total else "Column"
