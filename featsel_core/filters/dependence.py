"""P-values for rows that are not independent: copies count once, groups and time get none."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice, counted
from featsel_core.selection import Ranking

HARMLESS_COPIES = 1.1  # copies that inflate a test statistic by less than this are left in


def tested(ranking: Ranking, data: Dataset, test: Callable[[Dataset], Floats]) -> Ranking:
    """`ranking` with only such p-values as hold for these rows.

    Its own `log_p` takes the rows as independent. `test` gives the same for another set of rows.
    """
    if not data.plan.independent:
        return replace(ranking, log_p=None, notices=[*ranking.notices, withheld(data)])
    distinct, notices = without_copies(data)
    if not notices:
        return ranking
    log_p = test(distinct)
    return replace(ranking, log_p=log_p, order_by=-log_p, notices=[*ranking.notices, *notices])


def withheld(data: Dataset) -> Notice:
    alike = "in one group" if data.plan.kind == "groups" else "close in time"
    message = (
        f"No p-values are given. They assume independent rows, and rows {alike} resemble each "
        "other, which makes chance patterns look certain. Compare tests columns on held-out rows."
    )
    return Notice("p_values_withheld", (), message)


def without_copies(
    data: Dataset, what: str = "The ranks and p-values"
) -> tuple[Dataset, list[Notice]]:
    """One of each set of copied rows, since a copy is no new evidence."""
    if data.plan.copies < HARMLESS_COPIES:
        return data, []
    first = np.sort(np.unique(data.plan.unit, return_index=True)[1])
    message = (
        f"{what} leave out {counted(len(data.y) - len(first), 'copied row')}, "
        "since a copy is no new evidence."
    )
    return data.take(first), [Notice("copies_counted_once", (), message)]
