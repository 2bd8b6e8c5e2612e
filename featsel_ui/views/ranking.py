"""The view that every selection has."""

from featsel_core.charts.ranking import ranking_chart
from featsel_core.data.dataset import Dataset
from featsel_core.selection import Method, Selection
from featsel_ui import show
from featsel_ui.views import view


@view("Ranking", of=Method, place=0)
def ranking(result: Selection, data: Dataset) -> None:
    show.chart(ranking_chart(result), alt=result.sentence)
    if not result.table.sort_values("rank")["score"].dropna().round(9).is_monotonic_decreasing:
        show.aside(
            "A shorter bar can rank higher, since the order allows for more than the score, such "
            "as what a column with many values earns by luck."
        )
