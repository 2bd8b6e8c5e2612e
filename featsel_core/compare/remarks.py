"""What a reader of a comparison should know before trusting it."""

import numpy as np

from featsel_core.compare.findings import Entry, Findings, Refusal
from featsel_core.compare.panel import OwnColumns
from featsel_core.compare.recommend import has_tails
from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice, counted, listed

FEW_ROWS = 50
EXTREME_TAILS = 30  # kurtosis
FELT = 0.03  # of R²


def remarks(data: Dataset, findings: Findings) -> list[Notice]:
    notices = []
    if suspects := [name for name in findings.recommended if name in data.suspects]:
        message = (
            f"The score leans on {listed(suspects)}, which may give the target away. "
            "Leave out any column that is not known when a prediction is made, and compare again."
        )
        notices.append(Notice("suspect", tuple(suspects), message))
    if len(data.y) < FEW_ROWS:
        message = f"With only {counted(len(data.y), 'row')}, all of this is rough."
        notices.append(Notice("few_rows", (), message))
    if has_tails(data, EXTREME_TAILS):
        message = (
            f"A few extreme values of {data.target} swamp R² and RMSE. Average error (MAE) is "
            "steadier; or check those rows, or predict the logarithm."
        )
        notices.append(Notice("extreme_target", (data.target,), message))
    elif not data.classes and findings.recommended and _has_huge_misses(findings):
        message = (
            "A few rows are predicted so badly that they widen the margins of R² and RMSE. Average "
            "error (MAE) is steadier; or check those rows, or predict the logarithm."
        )
        notices.append(Notice("huge_misses", (data.target,), message))
    for entry in findings.entries:
        if isinstance(entry, Refusal):
            notices.append(Notice("refused", (), f"{entry.name} took no part. {entry.reason}"))
    if any(
        isinstance(entry, Entry) and isinstance(entry.selection.method, OwnColumns)
        for entry in findings.entries
    ):
        message = (
            "Your own list is the same in every fold. If you chose it by looking at these rows, "
            "its score flatters, and so may the recommendation's."
        )
        notices.append(Notice("own_list", (), message))
    return notices


def _has_huge_misses(findings: Findings) -> bool:
    """Whether the worst hundredth of the rows has a third of the squared error."""
    y = findings.held.y
    squares = np.sort((y - findings.predictions.honest) ** 2)
    worst = squares[len(y) - len(y) // 100 :].sum()
    return bool(worst > squares.sum() / 3 and worst > FELT * len(y) * y.var())
