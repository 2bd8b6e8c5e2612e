"""A frozen selection, scored on a separate table."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from featsel_core.data.dataset import Dataset


@dataclass(frozen=True)
class HoldoutScore:
    metric: str
    model: str
    rows: int
    score: float
    margin: float
    score_of_all: float  # NaN if the table lacks some of the other columns
    baseline: float
    sentence: str


def score_on(
    data: Dataset,
    columns: Sequence[str],
    test_frame: pd.DataFrame,
    metric: str | None = None,
    model: str | None = None,
    focus: object = None,
) -> HoldoutScore:
    raise NotImplementedError
