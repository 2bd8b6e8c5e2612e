"""A stepwise search: the way that it went, and the candidates at one step."""

import numpy as np
import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import dots, line, named, ring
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
    walk = line("After the step", errors[shown], shown - first, style.KEPT, marked=True, width=2)
    traces = [
        walk.update(named((f"Step {at}, {moves[at]}" for at in shown), "%{x:.4g}")),
        ring("In use", errors[in_use[:1]], [at - first for at in in_use[:1]]),
    ]
    layout = style.named_rows([moves[at] for at in shown], what="step", showgrid=True)
    if len(shown) < len(moves):
        layout["y"] = f"Steps {shown[0]} to {shown[-1]} of {len(steps):,}"
    return style.figure(traces, x=_measure(path), **layout)


def candidates_chart(path: StepwisePath, step: int, *, summed: bool = False) -> go.Figure:
    """Each candidate's error at `step` (from 0): a dot for each fold, and their mean."""
    table, before = path.candidates(step, summed=summed), path.steps[step].error_before
    top, validated = table.head(MOST_CANDIDATES), len(before) > 1
    rows, folds = np.arange(len(top)), top.iloc[:, :-1]
    hover = named((f"{name}, {fold}" for name in top.index for fold in folds), "%{x:.5g}")
    x, y = folds.to_numpy().ravel(), rows.repeat(folds.shape[1])
    traces = [dots("One fold", x, y, style.DROPPED, 6, **hover)]
    for title, colour, which in (
        ("Mean" if validated else "Not taken", style.GUIDE, slice(1, None)),
        ("Taken", style.ACCENT, slice(1)),
    ):
        means, hover = top.iloc[which, -1].to_numpy(), named(top.index[which], "%{x:.5g}")
        traces.append(dots(title, means, rows[which], colour, 12, "diamond", **hover))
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
