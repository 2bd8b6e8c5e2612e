"""From what the methods propose to the columns to keep.

The methods only nominate. Their picks are pooled, the model that suits the pool orders it, and
a column stays only if held-out rows say that the others cannot do without it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np
import pandas as pd
from scipy.special import ndtri

from featsel_core import work
from featsel_core.arrays import Ints, average_ranks, ladder
from featsel_core.compare.bench import Bench
from featsel_core.compare.evidence import Evidence
from featsel_core.compare.floor import not_below_all, steadied
from featsel_core.compare.judges import LINEAR, Judge
from featsel_core.data.dataset import Dataset
from featsel_core.selection import Selection

LARGEST_POOL = 120
ROWS_A_COLUMN = 3
SECOND_CHANCES = 4  # for trees; a linear model is cheap enough to give every column one
HEAVY_TAILS = 8  # kurtosis; a normal distribution has 3


@dataclass(frozen=True)
class Advice:
    columns: list[str]
    judge: Judge  # the model that suits them
    order: list[str]  # these columns, then the other nominees, then the rest


def recommend(bench: Bench, selections: Sequence[Selection]) -> Advice:
    """`selections` were made on the bench's rows, and maybe on only some of its columns."""
    data, search = bench.data, _tamed(bench)
    room = min(LARGEST_POOL, max(len(data.y) // ROWS_A_COLUMN, 5))
    pool = _pooled(selections)[:room]
    with work.stage(0.0, 0.2):
        evidence = Evidence(search, search.best_judge(pool), len(data.names))
    with work.stage(0.2, 0.25):
        pool = list(search.importance(evidence.judge, pool).index)
    with work.stage(0.25, 0.55):
        kept = _best_start(evidence, pool, selections)
        if kept:  # the model that best bears the pool's noise need not suit what is left
            evidence = replace(evidence, judge=search.best_judge(kept))
    with work.stage(0.55, 0.65):
        kept = _extended(evidence, kept, pool)
    with work.stage(0.65, 0.85):
        kept = _pruned(evidence, kept, pool)
    order = list(dict.fromkeys([*pool, *consensus(selections).index]))
    seconded = _seconded(selections)
    with work.stage(0.85, 1.0):
        kept = steadied(evidence, kept, room)
        kept = not_below_all(evidence, kept, [n for n in order if n in seconded and n not in kept])
        order = list(dict.fromkeys([*order, *kept]))
        order.sort(key=lambda name: name not in kept)
        return Advice(order[: len(kept)], bench.best_judge(kept), order)


def consensus(selections: Sequence[Selection]) -> pd.Series:
    """Each column's rank by how many methods keep it, and then by its mean rank; in that order."""
    names = selections[0].names
    votes = _votes(selections)
    ranks = np.sum([np.where(np.isnan(s.score), len(names), s.rank) for s in selections], axis=0)
    return pd.Series(np.arange(1, len(names) + 1), [names[j] for j in np.lexsort((ranks, -votes))])


def has_tails(data: Dataset, kurtosis: float) -> bool:
    y = data.y
    return not data.classes and bool(np.mean((y - y.mean()) ** 4) > kurtosis * y.var() ** 2)


def _tamed(bench: Bench) -> Bench:
    """With normal scores for a target whose few far values would drown all other evidence.

    Any function of the target depends on the same columns, or on fewer.
    """
    if not has_tails(bench.data, HEAVY_TAILS):
        return bench
    y = bench.data.y
    return Bench(bench.data.changed(y=ndtri(average_ranks(y) / (len(y) + 1))))


def _pooled(selections: Sequence[Selection]) -> list[str]:
    """Every method's first pick, then every second pick, and so on."""
    turns = [(turn, name) for chosen in selections for turn, name in enumerate(chosen.selected)]
    return list(dict.fromkeys(name for _, name in sorted(turns)))


def _votes(selections: Sequence[Selection]) -> Ints:
    return np.sum([chosen.kept for chosen in selections], axis=0)


def _seconded(selections: Sequence[Selection]) -> set[str]:
    """The columns that about a quarter of the methods keep. Noise seldom gets that far."""
    votes = _votes(selections)
    return set(compress(selections[0].names, votes >= round(len(selections) / 4)))


def _best_start(evidence: Evidence, pool: list[str], selections: Sequence[Selection]) -> list[str]:
    """The best for its size of the pool's leading columns, the methods' own picks and nothing."""
    picks = [chosen.selected for chosen in selections if set(chosen.selected) <= set(pool)]
    leading = [pool[:size] for size in ladder(len(pool))]
    best: list[str] = []

    def challenge(candidate: list[str]) -> None:
        if evidence.favours(candidate, best):
            best[:] = candidate

    work.each(challenge, sorted(leading + picks, key=len))
    return best


def _extended(evidence: Evidence, kept: list[str], pool: list[str]) -> list[str]:
    left_out, kept = [name for name in pool if name not in kept], list(kept)

    def try_with(name: str) -> None:
        if evidence.favours([*kept, name], kept):
            kept.append(name)

    work.each(try_with, left_out if evidence.judge == LINEAR else left_out[:SECOND_CHANCES])
    return kept


def _pruned(evidence: Evidence, start: list[str], pool: list[str]) -> list[str]:
    """Without the columns that are not missed, the least important going first."""
    kept = list(start)

    def try_without(name: str) -> None:
        rest = [other for other in kept if other != name]
        if not evidence.favours(kept, rest) and not evidence.favours(start, rest):
            kept.remove(name)

    work.each(try_without, [name for name in reversed(pool) if name in start])
    return kept
