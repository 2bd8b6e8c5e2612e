"""Sets of columns put to the test on held-out rows."""

from collections.abc import Iterable, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.compare.held_out import HeldOut
from featsel_core.compare.judges import FOREST, LINEAR, Judge, suits_boosting
from featsel_core.data.dataset import Dataset
from featsel_core.models.scoring import row_losses
from featsel_core.models.trees.permutation import loss_rises
from featsel_core.selection import Method

DEPTHS = (2, 4)
ROUNDS = (5, 10, 20, 35, 60)
HOPELESS = 1.5  # standard errors behind another model


class Bench:
    """Held-out predictions on one Dataset's folds. No fit is made twice."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.folds = data, range(len(data.plan.splits))
        self._predicted: dict[tuple[int, Judge, frozenset[str]], Floats] = {}
        self._picks: dict[Method, list[list[str]]] = {}

    @cached_property
    def held(self) -> HeldOut:
        return HeldOut.of(self.data)

    def fold(self, fold: int, judge: Judge, columns: Iterable[str]) -> Floats:
        key = (fold, judge, frozenset(columns))
        if key not in self._predicted:
            train, test = self._split(fold, key[2])
            with work.stage(0.0, 0.0):  # one fit is no measure of progress, but can be cancelled
                self._predicted[key] = judge.predict(train, test.x)
        return self._predicted[key]

    def predictions(self, judge: Judge, columns: list[str]) -> Floats:
        return np.concatenate([self.fold(fold, judge, columns) for fold in self.folds])

    def losses(self, judge: Judge, columns: list[str]) -> Floats:
        return row_losses(self.held.y, self.predictions(judge, columns))

    def redone(self, judge: Judge, method: Method) -> Floats:
        """The losses with the columns that `method` keeps on each fold's training rows."""
        if method not in self._picks:
            with work.stage(0.0, 0.0):
                rows = (self.data.take(train) for train, _ in self.data.plan.splits)
                self._picks[method] = [method.run(train).selected for train in rows]
        predicted = [self.fold(f, judge, picks) for f, picks in enumerate(self._picks[method])]
        return row_losses(self.held.y, np.concatenate(predicted))

    def rises(self, fold: int, judge: Judge, columns: list[str], repeats: int = 1) -> pd.Series:
        """How much a fold's held-out loss rises when each column is shuffled."""
        train, test = self._split(fold, columns)
        rises = loss_rises(judge.fit(train), test, repeats) if columns else np.zeros(0)
        return pd.Series(rises, train.names)

    def importance(self, judge: Judge, columns: list[str], repeats: int = 1) -> pd.Series:
        """The mean of `rises` over the folds, the largest first."""
        rises = work.each(lambda fold: self.rises(fold, judge, columns, repeats), self.folds)
        return pd.DataFrame(rises).mean().sort_values(ascending=False, kind="stable")

    def best_judge(self, columns: list[str], kind: str | None = None) -> Judge:
        """The best model of `kind`, or of any: the linear one unless trees beat it by an error."""
        if not columns or kind == "linear":
            return LINEAR
        if kind == "forest":
            return FOREST
        depths = DEPTHS if kind or suits_boosting(self.data) else ()
        rivals = [self.boosted(columns, depth) for depth in depths]
        best = self.best_of(columns, rivals if kind else [LINEAR, *rivals, FOREST])
        gain = self.losses(LINEAR, columns) - self.losses(best, columns)
        return best if kind or gain.sum() > self.held.error_of_sum(gain) else LINEAR

    def best_of(self, columns: list[str], judges: Sequence[Judge]) -> Judge:
        """The one with the least loss.

        A rival starts on the fold where the leader does worst, and stops if it falls far behind.
        """
        best = judges[0]
        for judge in judges[1:]:
            to_beat, behind = self.losses(best, columns), np.zeros(len(self.held.y))
            for fold in np.argsort(-np.bincount(self.held.fold, to_beat)).tolist():
                rows, predicted = self.held.fold == fold, self.fold(fold, judge, columns)
                behind[rows] = row_losses(self.held.y[rows], predicted) - to_beat[rows]
                if behind.sum() > HOPELESS * self.held.error_of_sum(behind):
                    break
            best = judge if behind.sum() < 0 else best
        return best

    def boosted(self, columns: list[str], depth: int) -> Judge:
        """Trees of this depth with the best number of rounds, from one fit a fold."""
        judges = [Judge("boosted", depth, rounds) for rounds in ROUNDS]
        for fold in self.folds:
            keys = [(fold, judge, frozenset(columns)) for judge in judges]
            if any(key not in self._predicted for key in keys):
                train, test = self._split(fold, columns)
                with work.stage(0.0, 0.0):
                    stages = judges[-1].stages(train, test.x, ROUNDS)
                self._predicted.update(zip(keys, stages, strict=True))
        return min(judges, key=lambda judge: self.losses(judge, columns).sum())

    def _split(self, fold: int, columns: Iterable[str]) -> tuple[Dataset, Dataset]:
        data, (train, test) = self.data.only(columns), self.data.plan.splits[fold]
        return data.take(train), data.take(test)
