"""Result in, Plotly figure out. Nothing here computes a result."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from featsel_core.compare.answer import Comparison
    from featsel_core.selection import Selection


def chart(result: "Selection | Comparison") -> "go.Figure":
    """The main chart of a selection or a comparison."""
    # Imported here so that a page that draws one kind of chart loads no other's machinery.
    from featsel_core.charts.comparison import comparison_charts
    from featsel_core.charts.ranking import ranking_chart
    from featsel_core.selection import Selection

    if isinstance(result, Selection):
        return ranking_chart(result)
    return next(iter(comparison_charts(result).values()))
