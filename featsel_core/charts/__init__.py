"""Result in, Plotly figure out. Nothing here computes a result."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from featsel_core.compare.answer import Comparison
    from featsel_core.selection import Selection


def chart(result: "Selection | Comparison") -> "go.Figure":
    """The main chart of a selection or a comparison."""
    # Imported here so that a page that draws one kind of chart loads no other's machinery.
    from featsel_core.charts.comparison import importance_chart, size_chart
    from featsel_core.charts.ranking import ranking_chart
    from featsel_core.charts.search import order_chart
    from featsel_core.compare.answer import Comparison
    from featsel_core.messages import DataError
    from featsel_core.selection import Selection
    from featsel_core.wrappers.search import SearchPath

    if isinstance(result, Comparison):
        return importance_chart(result) if result.recommended else size_chart(result)
    if not isinstance(result, Selection):
        raise DataError(f"chart draws a Selection or a Comparison, not a {type(result).__name__}.")
    if isinstance(result.details, SearchPath):
        return order_chart(result.details, result.selected)
    return ranking_chart(result)
