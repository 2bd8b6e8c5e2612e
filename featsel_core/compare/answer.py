"""The answer that `compare` gives."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd

from featsel_core.compare.effects import Effect, effect_of
from featsel_core.compare.findings import Entry, Findings, methods_table
from featsel_core.compare.metrics import METRICS, choose_metric
from featsel_core.compare.scorer import Scorer, focus_position
from featsel_core.data.dataset import Dataset
from featsel_core.messages import Notice, counted, listed
from featsel_core.notebook import Parts, Shown
from featsel_core.selection import Selection


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Shown):
    """The columns to keep, how well they predict, and how each method and column fared."""

    data: Dataset
    findings: Findings
    metric: str  # a name in METRICS
    focus: Any  # the class of interest, or None for a number
    settings: Mapping[str, Any]  # the arguments that decided what was fitted, if not the defaults

    def scored(self, metric: str | None = None, focus: object = None) -> "Comparison":
        """The same comparison in another metric or for another class. Nothing is fitted again."""
        focus_position(self.data, focus)
        metric = choose_metric(self.data, metric or self.metric)
        return replace(self, metric=metric, focus=self.focus if focus is None else focus)

    @property
    def recommended(self) -> list[str]:
        """The columns to keep, the most important first."""
        return list(self.findings.recommended)

    @cached_property
    def score(self) -> float:
        """What to expect on new rows: the held-out score of the whole recommending procedure."""
        return self._scorer.score(self.findings.predictions.honest)

    @cached_property
    def margin(self) -> float:
        """`score` plus or minus this is a 95% interval."""
        return self._scorer.margin(self.findings.predictions.honest)

    @cached_property
    def baseline(self) -> float:
        """The score of guessing."""
        return self._scorer.score(self.findings.held.guessed)

    @cached_property
    def score_of_all(self) -> float:
        """The score with every column."""
        return self._scorer.score(self.findings.everything)

    @cached_property
    def flattering_score(self) -> float:
        """What selecting on all rows and then cross-validating would have reported."""
        return self._scorer.score(self.findings.predictions.flattering)

    @cached_property
    def methods(self) -> pd.DataFrame:
        return methods_table(self.findings.entries, self._scorer)

    @property
    def features(self) -> pd.DataFrame:
        """A row a column, in the user's order, with its verdict and the evidence for it."""
        return self.findings.columns

    @property
    def selections(self) -> dict[str, Selection]:
        """Each method's selection on all rows, by its name in `methods`."""
        return {e.name: e.selection for e in self.findings.entries if isinstance(e, Entry)}

    @cached_property
    def ranks(self) -> pd.DataFrame:
        """Columns by methods. A column that was screened out has no rank."""
        ranks = {name: chosen.table["rank"] for name, chosen in self.selections.items()}
        return pd.DataFrame(ranks, self.features.index, dtype="Int64")

    @cached_property
    def picks(self) -> pd.DataFrame:
        """Columns by methods: whether each kept it."""
        index = self.features.index
        picks = {name: index.isin(chosen.selected) for name, chosen in self.selections.items()}
        return pd.DataFrame(picks, index)

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The honest score, its margin and the flattering score, by the number of columns."""
        score, margin = self._scorer.score, self._scorer.margin
        by_size = self.findings.by_size
        rows = [(score(p.honest), margin(p.honest), score(p.flattering)) for p in by_size.values()]
        return pd.DataFrame(rows, pd.Index(by_size, name="size"), ["score", "margin", "flattering"])

    @cached_property
    def effects(self) -> dict[str, Effect]:
        """How the target varies with each recommended column."""
        return {name: effect_of(self.data, name, self._scorer.focus) for name in self.recommended}

    @property
    def model(self) -> str:
        """What the score was reached with: "linear", "boosted" or "forest"."""
        return self.findings.judge.kind

    @property
    def notices(self) -> list[Notice]:
        return list(self.findings.notices)

    @property
    def arguments(self) -> dict[str, Any]:
        """The keyword arguments with which `compare` gives this answer again."""
        focus = {} if self.focus is None else {"focus": self.focus}
        return {**self.settings, "metric": self.metric, **focus}

    @property
    def metric_title(self) -> str:
        return METRICS[self.metric].title

    @property
    def sentence(self) -> str:
        kept, total = self.recommended, len(self.features)
        score, margin, everything, guessing = (
            METRICS[self.metric].written(value, self.margin)
            for value in (self.score, self.margin, self.score_of_all, self.baseline)
        )
        if not kept:
            margin_of_all = self._scorer.margin(self.findings.everything)
            if total == 1 or not self._beats_guessing(self.score_of_all, margin_of_all):
                return "No column predicts the target."
            return (
                f"No column can be singled out, but all {total:,} together give "
                f"{self.metric_title} {everything}, and guessing {guessing}."
            )
        expect = f"Expect {self.metric_title} {score} ± {margin}"
        every = "both" if total == 2 else f"all {total:,}"
        if len(kept) == total:
            which = "the one column" if total == 1 else f"{every} columns"
            return f"Keep {which}: {listed(kept)}. {expect}; guessing gives {guessing}."
        return (
            f"Keep {'this' if len(kept) == 1 else 'these'} {len(kept):,} of {total:,} columns: "
            f"{listed(kept)}. {expect}; {every} give {everything}, and guessing {guessing}."
        )

    @property
    def explanation(self) -> str:
        """What the sentence's terms mean, and where its figures come from."""
        if not self.recommended:
            return (
                "On rows held out from the search, no choice of columns reliably beat guessing. "
                f"A weak effect can hide in {counted(len(self.data.y), 'row')}; more may show it."
            )
        metric = METRICS[self.metric]
        meaning = metric.meaning.format(focus=f"{self.data.target} = {self.focus}")
        doubt = " It is too near guessing to be sure of: take these columns as leads to check."
        return (
            f"{metric.heading} is {meaning}. It was measured on rows that took no "
            "part in choosing the columns. ± is a margin of error, meant to hold 19 times in 20."
            + ("" if self._beats_guessing(self.score, self.margin) else doubt)
        )

    def shown(self) -> Parts:
        methods = self.methods if self.methods["note"].any() else self.methods.drop(columns="note")
        return [
            self.sentence,
            self.explanation,
            *(notice.message for notice in self.notices),
            self.features.sort_values("rank")[["verdict", "evidence"]],
            "The methods compared. The flattering score comes from choosing once, on all rows. "
            "Stability is 1 if every fold keeps the same columns, and 0 for chance.",
            methods,
        ]

    def _beats_guessing(self, score: float, margin: float) -> bool:
        sign = 1 if METRICS[self.metric].higher_is_better else -1
        return sign * (score - self.baseline) > margin

    @cached_property
    def _scorer(self) -> Scorer:
        position = focus_position(self.data, self.focus)
        return Scorer(self.findings.held, METRICS[self.metric], position)
