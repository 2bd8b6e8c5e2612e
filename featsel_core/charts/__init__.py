"""Result in, Plotly figure out. Nothing here computes a result."""

from typing import Any


def chart(result: Any) -> Any:
    """The main chart of a selection or a comparison, as a Plotly figure."""
    from featsel_core.charts.ranking import ranking_chart

    return ranking_chart(result)
