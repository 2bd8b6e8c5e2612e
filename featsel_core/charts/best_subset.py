"""The best subset beside forward stepwise, size for size."""

import plotly.graph_objects as go

from featsel_core.charts import style
from featsel_core.charts.marks import line, ring
from featsel_core.wrappers.best_subset import BestSubsetPath
from featsel_core.wrappers.search import SIZE


def beside_forward_chart(path: BestSubsetPath) -> go.Figure:
    table = path.beside_forward()
    differing = table[table["only in best"] != ""]
    traces = [
        line("Best subset", table.index, table["best R²"], style.KEPT, marked=True, width=2),
        line(
            "Forward stepwise", table.index, table["forward R²"], style.ACCENT, width=2, dash="dash"
        ),
        ring("Different columns", differing.index, differing["best R²"]),
    ]
    ticks = {"tick0": 0, "dtick": 1 + len(table) // 16}
    return style.figure(traces, x=SIZE, y="Share explained (R²), on all rows", xaxis=ticks)
