"""A second file, as rows for features that were learnt from the first."""

from collections.abc import Iterable

import pandas as pd

from featsel_core.data.features import Feature
from featsel_core.data.reading.table import Table


def new_rows(table: Table, features: Iterable[Feature]) -> pd.DataFrame:
    """With categories as written: in a few rows, labels can pass for numbers."""
    labels = {feature.name for feature in features if feature.levels}
    rows = table.frame.copy(deep=False)
    for name in labels.intersection(rows):
        rows[name] = table.originals[name]
    return rows
