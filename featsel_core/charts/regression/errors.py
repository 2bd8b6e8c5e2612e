"""Error on training rows beside error on held-out rows: by model, by rows and by degree."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import HELD_OUT, MODEL, TRAINING, dots, guide, line, padded
from featsel_core.regression.known_curve import TradeOff
from featsel_core.regression.learning import LearningCurve

_MISS = "Typical miss (RMSE)"
_FITS_DRAWN = 25
_FAR = 3.0  # times the usual error, past which one wild value would squash the rest


def scores_chart(table: pd.DataFrame, what: str) -> go.Figure:
    """Of a table with a "training RMSE" and a "held-out RMSE" in each row."""
    table = table.dropna(subset="held-out RMSE")
    seen, unseen = table["training RMSE"].to_numpy(), table["held-out RMSE"].to_numpy()
    edge = min(max(seen.max(), unseen.max()), _FAR * max(np.median(unseen), seen.max()))
    place = np.arange(len(table))
    across = np.column_stack([np.minimum(seen, edge), np.minimum(unseen, edge), np.nan * place])
    gaps = line("", across.ravel(), np.repeat(place, 3), style.DROPPED, width=2)
    marks = []
    for name, errors, colour, shape in (
        ("Training rows", seen, TRAINING, "diamond"),
        ("Held-out rows", unseen, HELD_OUT, "circle"),
    ):
        symbols = np.where(errors > edge, "arrow-right", shape)
        hover = {"customdata": errors, "hovertemplate": "%{customdata:.4g}<extra></extra>"}
        marks.append(dots(name, np.minimum(errors, edge), place, colour, 12, symbols, **hover))
    names = [style.text(name) for name in table.index]  # ours, and wanted whole
    return style.figure(
        [gaps.update(showlegend=False, hoverinfo="skip"), *marks],
        x=f"{_MISS}; lower is better",
        **style.named_rows(table.index, what=what, ticktext=names),
    )


def learning_chart(curve: LearningCurve) -> go.Figure:
    seen, unseen, best = np.sqrt(curve.training), np.sqrt(curve.held_out), np.sqrt(curve.reachable)
    traces = [
        line("Held-out rows", curve.rows, unseen, HELD_OUT, marked=True),
        line("Training rows", curve.rows, seen, TRAINING, marked=True, dash="dot"),
        guide("Best other model tried", curve.rows[[0, -1]], [best, best]),
    ]
    top = min(max(unseen.max(), seen.max(), best), 2 * max(unseen[-1], best))
    axis = {"range": [0, 1.1 * top or 1.0]}
    return style.figure(traces, x="Rows to learn from", y=_MISS, yaxis=axis)


def fits_chart(trade: TradeOff, degree: int) -> go.Figure:
    fits = trade.fits[degree]
    gap = np.full((_FITS_DRAWN, 1), np.nan)
    x, y = np.tile(np.append(trade.x, np.nan), _FITS_DRAWN), np.hstack([fits[:_FITS_DRAWN], gap])
    traces = [
        line("One sample's fit", x, y.ravel(), "rgba(47, 126, 216, 0.45)", width=1),
        line("Average fit", trade.x, fits.mean(axis=0), MODEL),
        guide("Truth", trade.x, trade.truth),
    ]
    spread = np.sqrt(trade.noise)
    axis = {"range": padded(trade.truth.min() - spread, trade.truth.max() + spread, 0.2)}
    return style.figure(traces, x="x", y="y", yaxis=axis)


def trade_off_chart(trade: TradeOff, degree: int) -> go.Figure:
    degrees = np.arange(len(trade.total))
    parts = (
        ("Noise", np.full(len(degrees), trade.noise), style.DROPPED),
        ("Bias²", trade.squared_bias, MODEL),
        ("Variance", trade.variance, style.KEPT),
    )
    bars = [
        go.Bar(
            name=name,
            x=degrees,
            y=values,
            marker={"color": colour, "opacity": np.where(degrees == degree, 1.0, 0.55)},
            hovertemplate="%{y:.3g}<extra></extra>",
        )
        for name, values, colour in parts
    ]
    top = 1.05 * min(trade.total.max(), max(trade.total[1], _FAR * trade.total.min()))
    return style.figure(
        bars,
        x="Degree",
        y="Mean squared error on new rows",
        yaxis={"range": [0, top]},
        barmode="stack",
    )
