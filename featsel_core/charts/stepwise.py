"""A stepwise search: the way that it went, and the candidates at one step."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.wrappers.stepwise import StepwisePath
from featsel_core.wrappers.walk import ADD

MOST_CANDIDATES = 20


def path_chart(path: StepwisePath, kept: list[str]) -> go.Figure:
    """The error after each step, top to bottom. A long path shows the steps around `kept`."""
    steps = path.steps
    moves = ["Start", *(f"{'+' if s.change == ADD else '−'} {path.names[s.moved]}" for s in steps)]
    errors = np.array([steps[0].error_before.mean(), *(s.errors[s.taken].mean() for s in steps)])
    subsets = [steps[0].before, *(step.after for step in steps)]
    in_use = [at for at, subset in enumerate(subsets) if {path.names[j] for j in subset} == {*kept}]
    first = int(np.clip((in_use or [0])[0] - 20, 0, max(len(moves) - style.MOST_BARS, 0)))
    shown = np.arange(first, min(first + style.MOST_BARS, len(moves)))
    traces = [
        go.Scatter(
            name="After the step",
            x=errors[shown],
            y=shown - first,
            mode="lines+markers",
            line={"color": style.KEPT},
            hovertext=[f"Step {at}, {style.text(moves[at])}" for at in shown],
            hovertemplate="%{hovertext}: %{x:.4g}<extra></extra>",
        ),
        go.Scatter(
            name="In use",
            x=errors[in_use[:1]],
            y=[at - first for at in in_use[:1]],
            mode="markers",
            marker={
                "color": style.ACCENT,
                "symbol": "circle-open",
                "size": 18,
                "line": {"width": 2},
            },
            hoverinfo="skip",
        ),
    ]
    layout = style.named_rows([moves[at] for at in shown], what="step", showgrid=True)
    if len(shown) < len(moves):
        layout["y"] = f"Steps {shown[0]} to {shown[-1]} of {len(steps):,}"
    return style.figure(traces, x=_measure(path), **layout)


def candidates_chart(path: StepwisePath, step: int, *, summed: bool = False) -> go.Figure:
    """Each candidate's error at `step` (from 0): a dot for each fold, and their mean."""
    table, before = path.candidates(step, summed=summed), path.steps[step].error_before
    top, validated = table.head(MOST_CANDIDATES), len(before) > 1
    names, rows = [style.text(name) for name in top.index], np.arange(len(top))
    hover = "%{hovertext}: %{x:.5g}<extra></extra>"
    folds = top.iloc[:, :-1]
    traces = [
        go.Scatter(
            name="One fold",
            x=folds.to_numpy().ravel(),
            y=rows.repeat(folds.shape[1]),
            mode="markers",
            marker={"color": style.DROPPED, "size": 6},
            hovertext=[f"{name}, {fold}" for name in names for fold in folds],
            hovertemplate=hover,
        )
    ]
    traces += [
        go.Scatter(
            name=title,
            x=top.iloc[which, -1].to_numpy(),
            y=rows[which],
            mode="markers",
            marker={"color": colour, "symbol": "diamond", "size": 12},
            hovertext=names[which],
            hovertemplate=hover,
        )
        for title, colour, which in (
            ("Mean" if validated else "Not taken", style.GUIDE, slice(1, None)),
            ("Taken", style.ACCENT, slice(1)),
        )
    ]
    verb = "added" if path.steps[step].change == ADD else "dropped"
    title = f"Best {len(top)} of {len(table):,}, if" if len(top) < len(table) else "If"
    level = float(np.mean(before * path.fold_rows if summed and validated else before))
    return style.figure(
        traces,
        x="Error summed over a held-out fold" if summed and validated else _measure(path),
        **style.named_rows(top.index, showgrid=True) | {"y": f"{title} {verb}"},
        showlegend=True,
        shapes=[style.upright(level, name="Before the step")],
    )


def _measure(path: StepwisePath) -> str:
    folds = ", held-out folds" if path.curve.by_fold.shape[1] > 1 else ""
    return f"{path.curve.measure}{folds} (lower is better)"
