"""The downloads under a result."""

from featsel_core.data.dataset import Dataset
from featsel_core.selection import Selection


def of_selection(result: Selection, data: Dataset) -> None:
    pass


def of_comparison(answer: object, data: Dataset) -> None:
    pass
