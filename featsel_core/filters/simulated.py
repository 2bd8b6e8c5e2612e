"""P-values from the scores of shuffled rows, finer than one over the number of shuffles."""

import numpy as np

from featsel_core.arrays import Floats

_TAIL = 40  # how many of the highest shuffles show how fast the tail falls
_CAUTION = 1.1  # tails like chi-square's with one degree of freedom flatten further out


def simulated_log_p(scores: Floats, shuffled: Floats) -> Floats:
    """The share of `shuffled` that reach each score, continued past the highest few.

    The tail is taken as exponential, which errs on the safe side for a bell-shaped one. Averaging
    over the doubt about its rate gives the power law used here.
    """
    rising, count = np.sort(shuffled), len(shuffled)
    reaching = count - np.searchsorted(rising, scores - 1e-10)
    tail = min(_TAIL, count // 5)
    edge = rising[-tail - 1]
    # Where few scores are possible, the highest may all be equal.
    scale = _CAUTION * max(rising[-tail:].mean() - edge, 0.3 * rising.std(), 1e-3 * edge, 1e-9)
    beyond = np.maximum(scores - edge, 0)
    continued = np.log((tail + 1) / (count + 1)) - tail * np.log1p(beyond / (tail * scale))
    counted = np.log((reaching + 1) / (count + 1))
    return np.where(reaching > 0, counted, np.minimum(counted, continued))
