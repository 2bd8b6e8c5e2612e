"""A tree method's measures of importance, side by side."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.embedded.trees import TreeMethod
from featsel_core.selection import Selection

MOST_COLUMNS = 20
LEADERS = 3  # of each measure, shown wherever the measure in use ranks them
UNDERRATED = "rgba(138, 111, 223, 0.6)"  # not blue, which means kept
PANEL = 0.88  # the share of its room that a panel fills


def measures_chart(result: Selection) -> go.Figure:
    """A panel a measure, with the columns in one order and each panel's longest bar alike.

    The panels share an axis, whose labels turn on a narrow screen as titles would not.
    """
    titles, places = _places(result)
    shown = _shown(result, places)
    table = result.table.loc[shown]
    values = table[list(titles)].to_numpy()
    errors = np.outer(table["standard_error"], [name == "permutation" for name in titles])
    low, high = np.minimum(values - errors, 0).min(axis=0), (values + errors).max(axis=0)
    unit = PANEL / np.where(high > low, high - low, 1.0)
    zero = np.arange(len(titles)) - PANEL / 2 - low * unit
    notes = np.array(
        [
            [
                f"{style.text(name)}: {title} {table.at[name, measure]:.4g}, "
                f"place {places.at[name, measure]}"
                for measure, title in titles.items()
            ]
            for name in shown
        ]
    )
    traces = [
        go.Bar(
            name=name,
            base=np.tile(zero, rows.sum()),
            x=(values * unit)[rows].ravel(),
            y=np.repeat(np.flatnonzero(rows), len(titles)),
            orientation="h",
            marker={"color": colour},
            hovertext=notes[rows].ravel(),
            hoverinfo="text",
        )
        for name, colour, rows in style.kept_and_dropped(table["selected"])
    ]
    whiskers = go.Scatter(
        name="± one standard error",
        x=(zero[0] + unit[0] * (values[:, :1] + errors[:, :1] * [-1, 1, np.nan])).ravel(),
        y=np.repeat(np.arange(len(shown)), 3),
        mode="lines",
        line={"color": style.ACCENT},
        hoverinfo="skip",
    )
    return style.figure(
        [*traces, whiskers],
        x="Each measure on its own scale",
        y=_column_title(result, shown),
        xaxis=style.name_axis(titles.values(), side="top", range=[-0.5, len(titles) - 0.5]),
        yaxis=style.name_axis(shown, range=[len(shown) - 0.4, -0.6]),
        height=style.bars_height(len(shown)) + 30,
        barmode="overlay",
        legend={"y": 0, "yanchor": "top"},
        margin={"t": 60, "b": 40},
    )


def places_chart(result: Selection) -> go.Figure:
    """Each column's place by each measure, coloured by how far that is from permutation's."""
    titles, places = _places(result)
    shown = _shown(result, places)
    grid = places.loc[shown].to_numpy()
    cells = go.Heatmap(
        z=np.log2(grid / grid[:, :1]),
        text=grid,
        hovertemplate="Place %{text}<extra></extra>",
        colorscale=[*style.DIVERGING[:2], [1, UNDERRATED]],
        zmin=-2,
        zmax=2,
        xgap=2,
        ygap=2,
        colorbar={
            "tickvals": [-1.7, 0, 1.7],
            "ticktext": ["Flattered", "Agrees", "Underrated"],
            "thickness": 10,
        },
    )
    return style.figure(
        [cells, style.cell_texts(grid)],
        x="Place by each measure (1 is best)",
        y=_column_title(result, shown),
        xaxis=style.cell_axis(titles.values(), side="top"),
        yaxis=style.cell_axis(shown, down=True),
        height=style.bars_height(len(shown)) + 20,
    )


def _places(result: Selection) -> tuple[dict[str, str], pd.DataFrame]:
    """The titles of the measures at hand, and each column's place by them."""
    assert isinstance(result.method, TreeMethod), "only tree methods have several measures"
    titles = {name: title for name, title in result.method.measures.items() if name in result.table}
    scores = result.table[list(titles)]
    first, last = (scores.rank(ascending=False, method=tie) for tie in ("min", "max"))
    return titles, first.where(scores != 0, last).astype(int)  # unused columns tie in hundreds


def _shown(result: Selection, places: pd.DataFrame) -> pd.Index:
    ranks = result.table["rank"]
    leads = (places <= LEADERS).any(axis=1)
    return ranks[ranks.where(~leads, 0).nsmallest(MOST_COLUMNS).index].sort_values().index


def _column_title(result: Selection, shown: pd.Index) -> str:
    total = len(result.table)
    return f"Leading {len(shown)} of {total:,} columns" if len(shown) < total else "Column"
