"""The view that every selection has."""

from featsel_core.charts.ranking import ranking_chart
from featsel_core.data.dataset import Dataset
from featsel_core.selection import Method, Selection
from featsel_ui import show
from featsel_ui.views import view


@view("Ranking", of=Method, place=0)
def ranking(result: Selection, data: Dataset) -> None:
    show.chart(ranking_chart(result), alt=result.sentence)
