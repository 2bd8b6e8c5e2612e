"""The filters' own pictures: p-values, associations, counts, the noise floor and redundancy."""

from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.arrays import Floats
from featsel_core.charts import style
from featsel_core.charts.marks import dots
from featsel_core.charts.ranking import leading, ranking_chart
from featsel_core.filters.chi_square import Counts
from featsel_core.selection import DEFAULT_FDR, DEFAULT_TOP, Selection

MOST_WRITTEN_CELLS = 10  # a side; a larger heatmap shows its numbers on hover


def p_value_chart(result: Selection) -> go.Figure:
    """Every tested column, the smallest p-value first, with the cut."""
    table = result.table[result.table["score"].notna()].sort_values(["log10_p", "rank"])
    tested, kept = len(table), table["log10_p"][table["selected"]]
    if set(result.cut) <= {"fdr"}:
        cut = np.log10(result.cut.get("fdr", DEFAULT_FDR) * max(len(kept), 1) / max(tested, 1))
    else:
        cut = kept.max() if len(kept) else table["log10_p"].min()
    named = tested <= style.MOST_BARS
    places = np.arange(tested)
    if tested > style.MOST_POINTS:
        places = np.unique(np.geomspace(1, tested, style.MOST_POINTS).round().astype(int)) - 1
    table = table.iloc[places]
    hover = [f"{style.text(name)}: p = {_p(log)}" for name, log in table["log10_p"].items()]
    x, size = _stretched(table["log10_p"].to_numpy()), 11 if named else 6
    reach = 1.06 * max(x.max(initial=0), _stretched(cut), _stretched(-3))
    powers = [0, -1, -2, -5, -10, -30, -100, -300, -1000, -3000, -10_000, -100_000]
    powers = powers if reach < _stretched(-100) else [0, -2, -10, *powers[6::2]]
    by_place = {
        "y": f"Place among {tested:,} columns",
        "yaxis": {"type": "log", "autorange": "reversed", "dtick": 1},
    }
    return style.figure(
        _points(table, x, places if named else places + 1, hover, size),
        x="p-value (surer to the right)",
        **style.named_rows(table.index, showgrid=True) if named else by_place,
        xaxis={
            "tickvals": _stretched(np.array(powers)),
            "ticktext": [_p(power) for power in powers],
            "range": [-0.03 * reach, reach],
            "showgrid": True,
        },
        showlegend=True,
        shapes=[style.upright(_stretched(cut), style.ACCENT, f"Cut: p = {_p(cut)}")],
    )


def association_chart(matrix: pd.DataFrame) -> go.Figure:
    names = [style.text(name) for name in matrix.index]
    written = len(names) <= MOST_WRITTEN_CELLS
    heatmap = go.Heatmap(
        z=matrix.to_numpy(),
        zmin=0,
        zmax=1,
        colorscale=style.RISING,
        showscale=not written,
        colorbar={"title": {"text": "Association", "side": "right"}, "thickness": 12},
        xgap=1,
        ygap=1,
        hovertext=[[f"{row} and {column}" for column in names] for row in names],
        hovertemplate="%{hovertext}: %{z:.2f}<extra></extra>",
    )
    return style.figure(
        [heatmap, style.cell_texts(matrix.map(style.fraction))] if written else [heatmap],
        x="Column",
        y="Column",
        xaxis=style.cell_axis(matrix.index),
        yaxis=style.cell_axis(matrix.index, down=True),
        height=max(340, 160 + 18 * len(names)),
    )


def counts_chart(counts: Counts, column: str, target: str, outcome: int) -> go.Figure:
    """Observed against expected, for the target's group at position `outcome`."""
    observed = counts.observed.iloc[: style.MOST_BARS, outcome]
    expected = counts.expected.iloc[: style.MOST_BARS, outcome]
    bars = [
        go.Bar(
            name=name,
            x=values.to_numpy(),
            orientation="h",
            marker={"color": colour},
            hovertemplate=f"{name}: %{{x:,.4~r}}<extra></extra>",
        )
        for name, values, colour in (
            ("Observed", observed, style.KEPT),
            ("Expected if unrelated", expected, style.ACCENT),
        )
    ]
    what, total = "Sum of the values" if counts.summed else "Rows", len(counts.observed)
    return style.figure(
        bars,
        x=f"{what} where {target} is {observed.name}",
        y=column if len(observed) == total else f"{column}: {len(observed)} of {total:,} levels",
        yaxis=style.name_axis(observed.index, range=[len(observed) - 0.4, -0.6]),
        height=style.bars_height(int(1.5 * len(observed))),
    )


def noise_floor_chart(result: Selection) -> go.Figure:
    """The ranking, with what an unrelated column like each would score."""
    top = leading(result)
    top = top.where(top["score"].notna())
    marks = (
        ("chance", "Typical noise", "circle", 7),
        ("noise_floor", "Noise floor", "line-ns", 16),
    )
    bars = ranking_chart(result).update_traces(textposition="none")
    return bars.add_traces(
        [
            go.Scatter(
                name=name,
                x=top[column].to_numpy(float),
                y=np.arange(len(top)),
                mode="markers",
                marker={
                    "symbol": symbol,
                    "size": size,
                    "color": style.ACCENT,
                    "line": {"color": style.ACCENT, "width": 3 * (symbol != "circle")},
                },
                hovertemplate=f"{name}: %{{x:.3f}}<extra></extra>",
            )
            for column, name, symbol, size in marks
            if column in top
        ]
    )


def redundancy_chart(result: Selection) -> go.Figure:
    """Each column's relevance against its redundancy when it was picked or last passed over."""
    table = result.table[result.table["score"].notna()].nsmallest(style.MOST_POINTS, "rank")
    hover = [
        f"{row.rank}. {style.text(row.Index)}"
        + (f"<br>most like {style.text(row.most_like)}" if row.most_like else "")
        for row in table.itertuples()
    ]
    x, y = table["redundancy"].to_numpy(), table["relevance"].to_numpy()
    top = 1.12 * y.max(initial=0.01)
    figure = style.figure(
        _points(table, x, y, hover, 11 if len(table) <= 100 else 6)[::-1],
        x="Redundancy with earlier picks",
        y="Relevance to the target (0 to 1)",
        xaxis={"range": [-0.03, 1.03]},
        yaxis={"range": [-0.03 * top, top]},
        showlegend=True,
    )
    named: list[int] = []
    for at in range(len(table) if len(table) <= style.MOST_BARS else DEFAULT_TOP):
        crowded = (abs(x[named] - x[at]) < 0.22) & (abs(y[named] - y[at]) < 0.06 * top)
        if not crowded.any():
            named.append(at)
            text, left = f"{at + 1}. {style.label(table.index[at])}", x[at] < 0.75
            side = {"xanchor": "left" if left else "right", "xshift": 7 if left else -7}
            figure.add_annotation(x=x[at], y=y[at], text=text, showarrow=False, **side)
    return figure


def _points(table: pd.DataFrame, x: Any, y: Any, hover: list[str], size: int) -> list[go.Scatter]:
    texts, template = np.array(hover), "%{hovertext}<extra></extra>"
    return [
        dots(name, x[rows], y[rows], colour, size, hovertext=texts[rows], hovertemplate=template)
        for name, colour, rows in style.kept_and_dropped(table["selected"])
    ]


def _stretched(log10_p: Floats | float) -> Any:
    """A scale on which 0.05 is still clear of 1 when the smallest p-value is 1e-1000."""
    return np.log1p(-log10_p)


def _p(log10_p: float) -> str:
    """A p-value in writing, even one too small for a float."""
    if log10_p > -4:
        return f"{10**log10_p:.2g}"
    power = int(np.floor(log10_p))
    lead = f"{10 ** (log10_p - power):.2g}"
    return f"{'' if lead == '1' else lead + ' × '}10<sup>−{-power}</sup>"
