"""All that a comparison has to fit, kept so that it can be read in any metric.

Predictions are for held-out rows, in the order of `HeldOut`.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from featsel_core.arrays import Floats, Mask
from featsel_core.compare.held_out import HeldOut
from featsel_core.compare.judges import Judge
from featsel_core.compare.scorer import Scorer
from featsel_core.compare.stability import stability
from featsel_core.messages import Notice
from featsel_core.selection import Method, Selection


@dataclass(frozen=True, eq=False)
class Predictions:
    honest: Floats  # the columns were chosen without the rows that are predicted
    flattering: Floats  # the columns were chosen once, on all rows


@dataclass(frozen=True, eq=False)
class Entry:
    """How one method fared."""

    name: str
    selection: Selection  # on all rows
    fold_picks: Mask  # folds by features, in name order
    linear: Floats
    trees: Floats
    judged: Predictions | None = None  # with the recommendation's model, once that is known


@dataclass(frozen=True)
class Refusal:
    name: str
    method: Method
    reason: str


@dataclass(frozen=True, eq=False)
class Findings:
    held: HeldOut
    entries: Sequence[Entry | Refusal]
    recommended: list[str]  # the most important first
    judge: Judge  # the model that suits them
    predictions: Predictions
    everything: Floats  # from all columns
    by_size: dict[int, Predictions]
    columns: pd.DataFrame  # the verdicts and their evidence
    notices: Sequence[Notice] = ()


def methods_table(entries: Sequence[Entry | Refusal], scorer: Scorer) -> pd.DataFrame:
    """A row a method. One that refused the table has only its reason, under "note"."""

    def row(entry: Entry | Refusal) -> dict[str, object]:
        if isinstance(entry, Refusal):
            return {"family": entry.method.family, "note": entry.reason}
        cells: dict[str, object] = {
            "family": entry.selection.method.family,
            "kept": len(entry.selection.selected),
            "linear": scorer.score(entry.linear),
            "trees": scorer.score(entry.trees),
            "stability": stability(entry.fold_picks),
            "note": "",
        }
        if judged := entry.judged:
            cells["score"] = scorer.score(judged.honest)
            cells["margin"] = scorer.margin(judged.honest)
            cells["flattering"] = scorer.score(judged.flattering)
        return cells

    names = pd.Index([entry.name for entry in entries], name="method")
    order = ["family", "kept", "score", "margin", "flattering", "linear", "trees", "stability"]
    table = pd.DataFrame([row(entry) for entry in entries], names, [*order, "note"])
    return table.astype({"kept": "Int64"})
