"""What a reader of a comparison should know before trusting it."""

from featsel_core.compare.findings import Entry, Findings, Refusal
from featsel_core.compare.panel import OwnColumns
from featsel_core.compare.recommend import has_tails
from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice, counted, listed

FEW_ROWS = 50
EXTREME_TAILS = 30  # kurtosis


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
