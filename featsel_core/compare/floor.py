"""Guards against advice that is too lean.

A search flatters what it keeps. So the advice is held against broad models, whose columns were
not chosen on the rows that score them.
"""

from itertools import pairwise

import numpy as np

from featsel_core.arrays import Floats, ladder
from featsel_core.compare.bench import Bench
from featsel_core.compare.evidence import Evidence
from featsel_core.compare.judges import LINEAR, Judge
from featsel_core.registry import Correlation, Stepwise

MOST_FOR_TREES = 120  # columns
STEADY_SIZE = 15  # fewer columns would not average out their luck
# How far a broad model must be ahead, in log likelihood and standard errors, for more to join.
SHORTFALL = (3.0, 0.5)
ANY_SIGNAL = (3.0, 1.0)  # ahead of guessing
OVER_A_SEARCH = (1.0, 0.5)  # ahead of both guessing and a search redone in each fold
NEGLIGIBLE = 0.25  # of the score's own error: a long table shows gaps that no one would feel


def steadied(evidence: Evidence, kept: list[str], room: int) -> list[str]:
    """With the columns that go most with the target, if a search of a wide table is mostly luck.

    Among thousands of columns a few fit any rows. Only redoing a search in each fold shows it.
    """
    bench = evidence.bench
    if len(bench.data.names) <= len(bench.data.y):
        return kept
    broad = _broad_losses(bench, LINEAR)
    guessed, searched = bench.losses(LINEAR, []), bench.redone(LINEAR, Stepwise(criterion="ebic"))
    if not all(evidence.is_better(broad, other, *OVER_A_SEARCH) for other in (guessed, searched)):
        return kept
    related = Correlation(kind="spearman").run(bench.data)
    size = min(max(len(related.selected), STEADY_SIZE), room)
    return list(dict.fromkeys(kept + related.keep(top=size).selected))


def not_below_all(evidence: Evidence, kept: list[str], others: list[str]) -> list[str]:
    """With more columns if a model on very many does better, as when many have faint effects.

    Where a few columns carry the signal, the rest only make such a model worse.
    """
    bench, judge = evidence.bench, evidence.judge
    broad, losses = _broad_losses(bench, judge), bench.losses(judge, kept)
    if not evidence.is_better(broad, losses, *(SHORTFALL if kept else ANY_SIGNAL)):
        return kept
    if kept and (losses - broad).sum() < NEGLIGIBLE * bench.held.error_of_sum(broad):
        return kept
    error = bench.held.error_of_sum(losses - broad)
    for start, end in pairwise([0, *ladder(len(others))]):
        loss, more = bench.losses(judge, kept).sum(), kept + others[start:end]
        if loss <= broad.sum():
            break
        if bench.losses(judge, more).sum() < loss - error / 4:
            kept = more
    return kept


def _broad_losses(bench: Bench, judge: Judge) -> Floats:
    """Of the best model on all the columns, or on those that correlate with the target."""
    names, judges = bench.data.names, dict.fromkeys([LINEAR, judge])
    on_all = [bench.losses(j, names) for j in judges if j == LINEAR or len(names) <= MOST_FOR_TREES]
    return min(*on_all, *(bench.redone(j, Correlation()) for j in judges), key=np.sum)
