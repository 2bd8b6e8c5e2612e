"""Coefficients along a path, and the cross-validated curve over its penalties."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import plotly.graph_objects as go

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.charts import style
from featsel_core.charts.curve import curve_chart
from featsel_core.charts.marks import dots
from featsel_core.embedded.penalised import MEASURE, Shrinkage
from featsel_core.models.linear.path import PENALTY
from featsel_core.selection import Selection

MOST_LINES = 40
MOST_NAMED = 10
_HOVER = "%{y:.4g} at %{x:.4g}<extra></extra>"
_EARLY = 20  # penalties from the start of a path


def path_chart(
    settings: Floats,
    values: Floats,
    names: Sequence[str],
    chosen: float,
    *,
    y: str,
    x: str = PENALTY,
    log: bool = True,
    order: Sequence[int] | None = None,
    kept: Mask | None = None,
) -> go.Figure:
    """A line for each column of `values`, which is settings by lines.

    The first lines in `order` (by default the largest) are drawn, and the first of those named.
    Lines that are not `kept` are grey. `chosen` is the setting to mark as in use.
    """
    ranked = np.argsort(-np.abs(values).max(axis=0), kind="stable") if order is None else order
    drawn = np.asarray(ranked[:MOST_LINES], dtype=np.int64)
    dropped = np.zeros(len(drawn), dtype=bool) if kept is None else ~kept[drawn]
    named = (np.arange(len(drawn)) < MOST_NAMED) & ~dropped
    lines = [
        _thin_lines(settings, values, names, drawn[own], colour)
        for own, colour in ((dropped, style.DROPPED), (~dropped & ~named, style.KEPT))
        if own.any()
    ]
    for place in np.flatnonzero(named)[::-1].tolist():
        j, (again, colour) = drawn[place], divmod(place, len(style.SERIES))
        look = {"color": style.SERIES[colour], "width": 2.5, "dash": "dash" if again else None}
        lines.append(
            go.Scatter(
                name=style.label(names[j]),
                x=settings,
                y=values[:, j],
                mode="lines",
                line=look,
                showlegend=True,
                legendrank=place,
                hovertemplate=f"{style.text(names[j])}: {_HOVER}",
            )
        )
    some = f"{len(drawn)} of {len(names):,} drawn" if len(drawn) < len(names) else None
    return style.figure(
        lines,
        x=x,
        y=y,
        xaxis=_log_axis(settings) if log else {},
        yaxis={"zeroline": True},
        legend={"title": {"text": some}},
        shapes=[style.upright(chosen)],
    )


def shrinkage_chart(result: Selection, penalty: float) -> go.Figure:
    """Each column's effect as the penalty grows, for the lasso, ridge or the elastic net."""
    path: Shrinkage = result.details
    # By size up to the usual penalty, not by rank, so that a line keeps its colour as λ moves.
    weight = np.abs(path.effects[: max(path.curve.within_one_error, _EARLY) + 1]).sum(axis=0)
    order = np.lexsort((-np.abs(path.effects[-1]), -weight))
    signs = path.directions
    marked = [
        f"{name} (size)" if not sign else name
        for name, sign in zip(path.labels, signs, strict=True)
    ]
    return path_chart(
        path.penalties,
        path.effects * np.where(signs, signs, 1),
        marked if signs.any() else path.labels,
        penalty,
        x=f"{PENALTY}: stronger to the right",
        y="Standardised coefficient" if signs.any() else MEASURE,
        order=order.tolist(),
        kept=result.table["selected"].loc[result.names].to_numpy(),
    )


def penalty_curve_chart(path: Shrinkage, penalty: float) -> go.Figure:
    """The cross-validated error, with λ at its minimum, at one standard error and in use."""
    figure = curve_chart(path.curve, penalty, log=True)
    at = [path.one_error_penalty], [path.curve.mean[path.curve.within_one_error]]
    figure.add_trace(dots("One standard error from the best", *at, style.ACCENT, 9, "square"))
    return figure.update_xaxes(_log_axis(path.penalties))


def _thin_lines(
    settings: Floats, values: Floats, names: Sequence[str], columns: Ints, colour: str
) -> go.Scatter:
    """Many lines as one trace, which a browser draws far sooner. A gap ends each."""
    y = np.vstack([values[:, columns], np.full(len(columns), np.nan)]).T.ravel()
    needed = np.ones(len(y), dtype=bool)
    needed[1:-1] = (y[1:-1] != y[:-2]) | (y[1:-1] != y[2:])  # a level stretch needs only its ends
    texts = np.array([style.text(names[j]) for j in columns], dtype=object)
    return go.Scatter(
        x=np.tile([*settings, settings[-1]], len(columns))[needed],
        y=y[needed],
        mode="lines",
        line={"color": colour, "width": 1},
        showlegend=False,
        hovertext=texts.repeat(len(settings) + 1)[needed],
        hovertemplate=f"%{{hovertext}}: {_HOVER}",
    )


def _log_axis(settings: Floats) -> dict[str, Any]:
    """Ticks at powers of ten, few enough to stay level on a phone."""
    decades = np.ptp(np.log10(settings[settings > 0]))
    return {"type": "log", "dtick": 1 + int(decades // 6)}
