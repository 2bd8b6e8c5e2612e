"""A fitted model: its curve through the rows, its coefficients, and how it was tuned."""

from collections.abc import Callable

import numpy as np
import plotly.graph_objects as go

from featsel_core.arrays import Floats
from featsel_core.charts import style
from featsel_core.charts.curve import MEAN, curve_chart
from featsel_core.charts.marks import MODEL, TRAINING, dots, guide, line, named, padded, points
from featsel_core.regression.kinds.curved import TrainingError
from featsel_core.regression.model import Model
from featsel_core.regression.profile import LocalLine, Profile
from featsel_core.regression.wording import effects

MOST_COEFFICIENTS = 10
MOST_MISSES = 150  # rows, past which a line for each miss would hide the points
_CEILING = 3.0  # times the simplest model's error; a wild setting runs off the chart above it


def profile_chart(
    model: Model,
    profile: Profile,
    truth: Callable[[Floats], Floats] | None = None,
    local: LocalLine | None = None,
) -> go.Figure:
    x, y, grid = profile.x, profile.y, profile.grid
    traces = []
    if local:
        size = (5 + 13 * np.sqrt(local.weights)) * (1.0 if len(x) <= MOST_MISSES else 0.5)
        traces.append(points("Rows: the larger, the more weight", x, y, size=size))
    else:
        if len(x) <= MOST_MISSES:
            across = np.column_stack([x, x, x]).ravel()
            down = np.column_stack([y, profile.fitted, np.full(len(x), np.nan)]).ravel()
            traces.append(line("Misses", across, down, style.DROPPED, width=1))
        traces.append(points("Rows", x, y))
    if truth:
        traces.append(guide("The true curve", grid, truth(grid)))
    traces.append(line("Prediction", grid, profile.curve, MODEL))
    if local:
        reach = np.array([-0.12, 0.12]) * np.ptp(grid)
        traces += [
            line(
                "This point's line", local.at + reach, local.height + local.slope * reach, TRAINING
            ),
            dots("", [local.at], [local.height], TRAINING, 14, "diamond", showlegend=False),
        ]
    return style.figure(
        traces,
        x=profile.column,
        y=model.outcome.title + ("" if profile.alone else ", adjusted"),
        xaxis={"range": padded(grid[0], grid[-1], 0.02)},
        yaxis={"range": padded(y.min(), y.max(), 0.15) if len(y) else None},
    )


def coefficient_chart(model: Model) -> go.Figure:
    """Of a linear model without basis functions: the largest effects, on one scale."""
    table = effects(model)
    top = table.head(MOST_COEFFICIENTS).reset_index()
    groups = [("Coefficient", style.KEPT, top)]
    if "margin" in top:
        clear = top["effect"].abs() > top["margin"]
        groups = [
            ("Clearly not zero (95% interval)", style.KEPT, top[clear]),
            ("Could be zero", style.DROPPED, top[~clear]),
        ]
    marks = []
    for name, colour, rows in groups:
        x, y = rows["effect"].to_numpy(), rows.index.to_numpy()
        interval = {"array": rows["margin"], "color": colour} if "margin" in rows else None
        marks.append(
            dots(name, x, y, colour, 11, error_x=interval, **named(rows["name"], "%{x:.4g}"))
        )
    layout = style.named_rows(top["name"], len(table), "term", showgrid=True)
    layout["height"] = max(170, 100 + 17 * len(top))
    return style.figure(
        marks,
        x=f"Change in {model.outcome.title} for one standard deviation more",
        **layout,
        xaxis={"zeroline": True, "zerolinecolor": style.GUIDE, "rangemode": "tozero"},
        showlegend="margin" in top,
    )


def tuning_chart(tuned: Model, in_use: float, log: bool) -> go.Figure:
    """The curve of a model that chose its own setting, with its training error if that is known."""
    curve = tuned.curve
    assert curve
    figure = curve_chart(curve, in_use, log=log)
    if isinstance(tuned.details, TrainingError):
        figure.update_traces(name="Held-out rows", selector={"name": MEAN})
        figure.add_trace(
            line("Training rows", curve.settings, tuned.details.mean, TRAINING, dash="dot")
        )
        figure.update_yaxes(title_text=curve.measure)
    if curve.by_fold.shape[1] > 1 and np.max(curve.mean) > _CEILING * curve.mean[0]:
        figure.update_yaxes(range=[0, _CEILING * curve.mean[0]])
    return figure
