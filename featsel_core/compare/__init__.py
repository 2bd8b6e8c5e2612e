"""Methods judged side by side on rows that none of them saw, and the columns to keep."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

    from featsel_core.compare.answer import Comparison
    from featsel_core.compare.panel import Wanted
    from featsel_core.data.dataset import Dataset
    from featsel_core.work import Progress

MOST_ROWS = 20_000


def compare(
    data: "Dataset",
    methods: "Sequence[Wanted] | None" = None,
    *,
    metric: str | None = None,
    focus: object = None,
    rows: int | None = MOST_ROWS,
    progress: "Progress | None" = None,
    partial: "Callable[[pd.DataFrame], object] | None" = None,
) -> "Comparison":
    """Recommend the columns to keep, and score that advice on rows that took no part in it.

    `methods` holds methods, their names in `METHODS`, selections (whose method and cut are redone)
    or lists of columns of your own; the default suits the table. `focus` is the class of interest.
    A table of more than `rows` rows is sampled.
    `progress` gets the share done, and cancels by raising; `partial` gets the table of methods
    each time that one finishes.
    """
    from featsel_core.compare.run import run
    from featsel_core.work import running

    with running(progress):
        return run(data, methods, metric, focus, rows, partial)
