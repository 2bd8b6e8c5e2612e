"""Boruta (Kursa and Rudnicki, 2010): every column that beats shuffled copies, round after round."""

from dataclasses import dataclass

import numpy as np
from scipy.special import bdtr

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.messages import Notice, counted, listed
from featsel_core.models.trees.bins import Codes
from featsel_core.models.trees.coded import Coded
from featsel_core.models.trees.forest import (
    enough_trees,
    forest_seconds,
    judge_forest,
    trees_option,
)
from featsel_core.models.trees.groves import Settings
from featsel_core.models.trees.growing import steady_leaf
from featsel_core.options import option
from featsel_core.selection import Ranking
from featsel_core.work import stage
from featsel_core.wrappers.search import Wrapper

REJECTED, UNDECIDED, CONFIRMED, PINNED = range(4)
DECISIONS = ("rejected", "undecided", "confirmed", "pinned")
LEAST_SHADOWS = 40  # the best of fewer is a bar that noise often clears
LEAST_TREES = 100
MOST_ROWS = 10_000


@dataclass(frozen=True, eq=False)
class BorutaHistory:
    """Features follow `names`, which is `Dataset.names`."""

    names: list[str]
    importance: Floats  # rounds by features; NaN once a feature is out
    best_shadow: Floats  # in each round
    decision: Ints  # positions in DECISIONS

    @property
    def wins(self) -> Ints:
        return np.sum(self.importance > self.best_shadow[:, None], axis=0)

    @property
    def played(self) -> Ints:
        return np.sum(~np.isnan(self.importance), axis=0)


@dataclass(frozen=True, kw_only=True)
class Boruta(Wrapper):
    title = "Boruta"
    summary = "Does the column beat the best of many shuffled copies, round after round?"
    explanation = r"""
In each round the table gets **shadows**: copies of the columns, shuffled so that they can mean
nothing. A random forest is grown on both, and a column wins the round if its permutation importance
is above that of the best shadow.

A column that was only as good as that shadow would win half its rounds. So after $n$ rounds the
wins are tested against $\text{Binomial}(n, \tfrac12)$, allowing for the number of columns. With
clearly more, the column is **confirmed** and kept. With clearly fewer it is **rejected** and leaves
the forest. What is still **undecided** after the last round is not kept.

Boruta looks for *all* relevant columns, so it keeps those that repeat each other. Every round uses
the same rows, so the luckiest of many noise columns is sometimes confirmed too.
"""

    rounds: int = option(
        50, "Most rounds", "It stops once all are decided.", span=(10, 200), limits=(1, 10_000)
    )
    alpha: float = option(
        0.01,
        "Significance level",
        "Lower asks for more rounds before a column is decided.",
        span=(0.001, 0.2),
        limits=(1e-12, 0.5),
        log=True,
    )
    trees: int | None = trees_option(
        f"In each round. Automatic is {LEAST_TREES}, and more on a very wide table."
    )
    all_rows: bool = option(False, "Use all rows", f"Otherwise a sample of {MOST_ROWS:,} at most.")

    def rank(self, data: Dataset) -> Ranking:
        pinned, free = self.searched(data)
        data, notices = sampled(data, self._rows(data))
        history = self._play(data, pinned, free)
        undecided = [data.names[j] for j in np.flatnonzero(history.decision == UNDECIDED)]
        if undecided:
            message = (
                f"Undecided after {counted(len(history.best_shadow), 'round')}, and not kept: "
                f"{listed(undecided)}. More rounds may settle it."
            )
            notices.append(Notice("undecided", tuple(undecided), message))
        return Ranking(
            measure="Permutation importance, mean over rounds",
            score=np.nansum(history.importance, axis=0) / np.maximum(history.played, 1),
            order_by=history.decision.astype(float),
            kept=history.decision >= CONFIRMED,
            rule="those that beat the best shuffled copy in clearly more than half the rounds",
            columns={
                "decision": np.take(DECISIONS, history.decision),
                "wins": history.wins,
                "rounds": history.played,
            },
            pinned=self.pinned,
            details=history,
            notices=notices,
        )

    def _play(self, data: Dataset, pinned: Ints, free: Ints) -> BorutaHistory:
        coded, decision = Coded.of(data), np.full(len(data.names), REJECTED)
        decision[free], decision[pinned] = UNDECIDED, PINNED
        importance = np.full((self.rounds, len(decision)), np.nan)
        best_shadow, level = np.empty(self.rounds), self.alpha / max(len(free), 1)
        # Rejected columns keep their shadows, or the bar would fall to the luckiest noise left.
        shadows, played = np.resize(free, max(len(free), LEAST_SHADOWS)), 0
        while played < self.rounds and UNDECIDED in decision:
            playing = np.flatnonzero(decision != REJECTED)
            with stage(played / self.rounds, (played + 1) / self.rounds):
                scores = self._round(data, coded, playing, shadows, played)
            importance[played, playing] = scores[: len(playing)]
            best_shadow[played] = max(scores[len(playing) :].max(), 0.0)
            played += 1
            wins = np.sum(importance[:played] > best_shadow[:played, None], axis=0)
            for verdict, against in (CONFIRMED, played - wins), (REJECTED, wins):
                decision[(decision == UNDECIDED) & (bdtr(against, played, 0.5) < level)] = verdict
        return BorutaHistory(data.names, importance[:played], best_shadow[:played], decision)

    def _round(
        self, data: Dataset, coded: Coded, playing: Ints, shadows: Ints, seed: int
    ) -> Floats:
        """The importance of the columns in play, then of the shadows."""
        both = coded.only(np.concatenate([playing, shadows]))
        _shuffle(both.codes[len(playing) :], data.plan.cluster, data.rng("shadows", seed))
        settings = Settings(self._trees(data), min_leaf=steady_leaf(len(data.y)), seed=seed)
        return judge_forest(data, both, settings, blocks=1).permutation.mean

    def seconds(self, data: Dataset) -> float:
        features = len(data.names) + max(len(data.names), LEAST_SHADOWS)
        rows, trees = self._rows(data), self._trees(data)
        a_round = forest_seconds(rows, features, len(data.classes), trees, steady_leaf(rows))
        return min(self.rounds, 20 + 0.25 * self.rounds) * a_round  # some are settled early

    def _rows(self, data: Dataset) -> int:
        return len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS)

    def _trees(self, data: Dataset) -> int:
        return self.trees or enough_trees(len(data.y), len(data.names), LEAST_TREES)


def _shuffle(shadows: Codes, block: Ints, rng: np.random.Generator) -> None:
    """Move each feature's codes to other rows, a block of related rows at a time.

    A column that is constant within groups meets the target by chance far more than one that is
    not, and so must its shadow.
    """
    place = rng.permutation(block.max() + 1)[block]
    lenders, takers = np.lexsort((rng.random(len(block)), place)), np.argsort(block, kind="stable")
    starts = np.flatnonzero(np.diff(place[lenders], prepend=-1))
    for shadow, start in zip(shadows, rng.choice(starts, len(shadows)), strict=True):
        shadow[takers] = shadow[np.concatenate([lenders[start:], lenders[:start]])]
