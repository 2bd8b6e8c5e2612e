"""A seeded sample of the rows, for work that would be slow on all of them."""

import numpy as np

from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice

RARE_CLASS_ROWS = 200
GROWTH = 5
USE_ALL_ROWS = "Switch on “Use all rows” for the full answer."


def sampled(data: Dataset, most: int, remedy: str = USE_ALL_ROWS) -> tuple[Dataset, list[Notice]]:
    """All the rows or, past `most`, a sample with the classes in proportion and its notice."""
    rows = len(data.y)
    if rows <= most:
        return data, []
    order = data.rng("sample").permutation(rows)
    if data.classes:  # small integers sort in linear time
        classes = data.y.astype(np.min_scalar_type(len(data.classes)))
        order = order[np.argsort(classes[order], kind="stable")]
    taken = np.sort(order[np.arange(most) * rows // most])
    message = f"Scored on a random sample of {most:,} of the {rows:,} rows, to save time. {remedy}"
    return data.take(taken), [Notice("sampled", (), message)]


def grown_for_rare_classes(data: Dataset, most: int) -> int:
    """The size of a sample that holds RARE_CLASS_ROWS of each class, up to GROWTH times `most`."""
    rows = len(data.y)
    if data.classes:
        counts = np.bincount(data.y)
        most = int(np.clip(RARE_CLASS_ROWS * rows // counts[counts > 0].min(), most, GROWTH * most))
    return min(rows, most)
