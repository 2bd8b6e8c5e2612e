"""Nested validation: everything that chooses is redone without the rows that score it.

Round 0 has all the rows, and its choices are the ones reported. Each fold has a round of its own,
on its training rows, and only those rounds' choices are scored.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from featsel_core import work
from featsel_core.arrays import Floats, ladder
from featsel_core.compare.bench import Bench
from featsel_core.compare.findings import Entry, Findings, Predictions, Refusal
from featsel_core.compare.judges import FOREST, LINEAR, Judge
from featsel_core.compare.narrowing import room, screened
from featsel_core.compare.panel import Member
from featsel_core.compare.recommend import Advice, recommend
from featsel_core.compare.verdicts import verdicts
from featsel_core.data.dataset import Dataset
from featsel_core.messages import DataError
from featsel_core.models.scoring import row_losses
from featsel_core.selection import Selection

LONGEST_CURVE = 64
LEADING = 5  # the curve has this size too, as people ask for the top five
SHUFFLES = 3


class Rounds:
    """Call `screen`, `enter` for each method, `advise` and `findings`, in that order."""

    def __init__(self, data: Dataset) -> None:
        self.data, self.bench = data, Bench(data)
        self.entries: list[Entry | Refusal] = []
        self._rounds = range(len(data.plan.splits) + 1)
        self._shown: list[Dataset] = []  # to the methods, by round
        self._selections: dict[str, list[Selection]] = {}  # by method, then by round

    def screen(self, spared: Collection[str]) -> None:
        size = room(self.data)
        self._shown = work.parallel(lambda at: screened(self._rows(at), size, spared), self._rounds)

    def enter(self, name: str, member: Member) -> None:
        """Run a method in every round, and score its picks with a linear model and a forest."""
        try:
            with work.stage(0.0, 0.7):
                selections = work.parallel(member.select, self._shown)
        except DataError as refusal:
            self.entries.append(Refusal(name, member.method, str(refusal)))
            return
        self._selections[name] = selections
        picks = [chosen.selected for chosen in selections[1:]]
        with work.stage(0.7, 1.0):
            linear, trees = (self._predict([j] * len(picks), picks) for j in (LINEAR, FOREST))
        fold_picks = np.zeros((len(picks), len(self.data.names)), dtype=bool)
        for row, columns in zip(fold_picks, picks, strict=True):
            row[self.data.positions(columns)] = True
        self.entries.append(Entry(name, selections[0], fold_picks, linear, trees))

    def advise(self) -> list[Advice]:
        if not self._selections:
            reasons = [f"{e.name}: {e.reason}" for e in self.entries if isinstance(e, Refusal)]
            raise DataError(f"None of the methods can run on this table. {' '.join(reasons)}")

        def advice(at: int) -> Advice:
            bench = Bench(self._rows(at)) if at else self.bench
            return recommend(bench, [selections[at] for selections in self._selections.values()])

        return work.parallel(advice, self._rounds)

    def findings(self, advice: Sequence[Advice]) -> Findings:
        held, final, judges = self.bench.held, advice[0], [one.judge for one in advice]

        def scored(columns: Sequence[list[str]]) -> Predictions:
            """Given a list of columns for each round."""
            honest = self._predict(judges[1:], columns[1:])
            return Predictions(honest, self.bench.predictions(final.judge, columns[0]))

        def judged(entry: Entry | Refusal) -> Entry | Refusal:
            if isinstance(entry, Refusal):
                return entry
            return replace(entry, judged=scored([s.selected for s in self._selections[entry.name]]))

        guessing = Predictions(held.guessed, held.guessed)
        kept, predictions = final.columns, scored([one.columns for one in advice])
        # Advice that loses to guessing when it is put to the test was luck.
        if not kept or not self._beats_guessing(predictions.honest):
            kept, predictions = [], guessing
        longest = min(len(final.order), LONGEST_CURVE)
        sizes = sorted({len(kept) or 1, min(LEADING, longest), *ladder(longest, 1.6)})
        with work.stage(0.0, 0.25):
            entries = work.parallel(judged, self.entries)
        with work.stage(0.25, 0.7):
            curve = work.parallel(lambda k: scored([one.order[:k] for one in advice]), sizes)
        with work.stage(0.7, 0.9):
            everything = self._with_all_columns(final.judge)
        with work.stage(0.9, 0.97):
            importance = self._importance(kept, advice)
        with work.stage(0.97, 0.97):
            selections = [by_round[0] for by_round in self._selections.values()]
            columns = verdicts(self.data, importance, [a.columns for a in advice[1:]], selections)
        by_size = {0: guessing} | dict(zip(sizes, curve, strict=True))
        return Findings(
            held,
            entries,
            list(importance.index),
            final.judge,
            predictions,
            everything,
            by_size,
            columns,
        )

    def _rows(self, at: int) -> Dataset:
        return self.data.take(self.data.plan.splits[at - 1][0]) if at else self.data

    def _predict(self, judges: Sequence[Judge], columns: Sequence[list[str]]) -> Floats:
        """With a model and columns of its own for each fold."""
        folds = work.parallel(lambda f: self.bench.fold(f, judges[f], columns[f]), self.bench.folds)
        return np.concatenate(folds)

    def _with_all_columns(self, judge: Judge) -> Floats:
        """From whichever model does best, which if anything flatters using all columns."""
        names = self.data.names
        judges = [LINEAR, *([judge] if room(self.data) == len(names) else []), FOREST]
        return self.bench.predictions(self.bench.best_of(names, judges), names)

    def _importance(self, kept: list[str], advice: Sequence[Advice]) -> pd.Series:
        """Summed over the rounds, so that a column that few of them keep counts for less."""

        def rises(at: int) -> pd.Series:
            judge, columns = advice[at].judge, advice[at].columns
            if not at:
                return self.bench.importance(judge, kept, SHUFFLES)
            return self.bench.rises(at - 1, judge, columns, SHUFFLES).reindex(kept, fill_value=0.0)

        total = pd.DataFrame(work.parallel(rises, self._rounds if kept else [0])).sum()
        return total.sort_values(ascending=False, kind="stable")

    def _beats_guessing(self, predicted: Floats) -> bool:
        """Taken halfway back to the guess, since on few rows good advice can be too sure."""
        held = self.bench.held
        tempered = row_losses(held.y, (predicted + held.guessed) / 2)
        return bool(tempered.sum() < row_losses(held.y, held.guessed).sum())
