"""From the user's choices to a fold plan."""

import numpy as np
import pandas as pd

from featsel_core.arrays import Ints
from featsel_core.data.choices import Choices
from featsel_core.data.copies import Repeats
from featsel_core.data.folds import FoldPlan
from featsel_core.data.series import NUMBER_KINDS, understood
from featsel_core.data.target import Target
from featsel_core.messages import DataError, counted

_MOST_GIVEN_FOLDS = 100


def plan_folds(
    frame: pd.DataFrame, rows: Ints, target: Target, repeats: Repeats, choices: Choices
) -> FoldPlan:
    strata = target.y if target.classes else None
    count = choices.folds if isinstance(choices.folds, int) else Choices.folds
    assert isinstance(count, int)
    if not (name := choices.plan_column):
        together = repeats.copied and not choices.split_copies
        unit = repeats.original if together else np.arange(len(rows))
        return FoldPlan("shuffled", unit, strata, count, choices.seed)
    if name == target.outcome.feature.name:
        raise DataError(f"The folds cannot follow the target, {name}. Choose another column.")
    column = frame[name]
    if choices.time and column.dtype == "category" and not column.cat.ordered:
        column = column.astype("str")  # its levels are in the alphabet's order, not the calendar's
    column = understood(column)[0].iloc[rows]
    if choices.time and column.dtype.kind not in NUMBER_KINDS + "M" and column.dtype != "category":
        raise DataError(f"{name} holds neither dates nor numbers, so it cannot order the rows.")
    unit, values = pd.factorize(column, sort=True)
    if gaps := np.count_nonzero(unit < 0):
        raise DataError(
            f"{name} is blank in {counted(int(gaps), 'row')}, so the folds cannot follow it. "
            "Fill it in, keep only the segment where it is filled in, or choose another column."
        )
    if len(values) < 2:
        raise DataError(f"{name} has one value only, so it cannot divide the rows. Choose another.")
    if choices.fold_column and len(values) > _MOST_GIVEN_FOLDS:
        raise DataError(f"{name} has {len(values):,} values, too many for folds. Use it as groups.")
    if choices.fold_column:
        return FoldPlan("column", unit, strata, len(values), choices.seed)
    return FoldPlan("groups" if choices.groups else "time", unit, strata, count, choices.seed)
