"""The features among themselves, in an order that puts alike ones side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.models.association import Associations

MOST_ROWS = 50_000  # enough for the two decimals that a heatmap shows


def clustered_associations(data: Dataset, names: Sequence[str]) -> pd.DataFrame:
    """The association, from 0 to 1, of each of `names` with each, by average-linkage clustering."""
    from scipy.cluster import hierarchy

    some = sampled(data.only(names), MOST_ROWS)[0]
    matrix, order = Associations.of(some).matrix(), np.arange(len(names))
    if len(names) > 2:
        distances = 1 - np.round(matrix[np.triu_indices(len(names), 1)], 10)
        tree = hierarchy.linkage(distances, "average", optimal_ordering=True)
        order = hierarchy.leaves_list(tree)
    return pd.DataFrame(matrix, some.names, some.names).iloc[order, order]
