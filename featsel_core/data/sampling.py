"""A seeded sample of the rows, for work that would be slow on all of them."""

import numpy as np

from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice


def sampled(data: Dataset, most: int) -> tuple[Dataset, list[Notice]]:
    """All the rows or, past `most`, a seeded sample with the notice that says so."""
    if len(data.y) <= most:
        return data, []
    rows = np.sort(data.rng("sample").choice(len(data.y), most, replace=False))
    message = (
        f"Scored on a random sample of {most:,} of the {len(data.y):,} rows, to save time. "
        "Switch on “Use all rows” for the full answer."
    )
    return data.take(rows), [Notice("sampled", (), message)]
