"""How much a selection changes from fold to fold."""

import numpy as np

from featsel_core.arrays import Mask


def stability(picks: Mask) -> float:
    """Nogueira, Sechidis and Brown's measure (2018) for selections by features.

    It is 1 when every selection is the same and 0 when they agree no more than chance would.
    It is undefined, so NaN, for one selection, or if all take nothing or all take everything.
    """
    share = picks.mean()
    if len(picks) < 2 or share in (0, 1):
        return np.nan
    return float(1 - picks.var(axis=0, ddof=1).mean() / (share * (1 - share)))
