"""A verdict on each column, with the evidence for it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core import registry
from featsel_core.arrays import Floats
from featsel_core.compare.recommend import consensus
from featsel_core.data.dataset import Dataset
from featsel_core.messages import counted
from featsel_core.models.association import Associations
from featsel_core.selection import Selection

KEEP, REDUNDANT, NO_EVIDENCE, SUSPECT = "keep", "redundant", "no evidence", "suspect"
NEAR_COPY = 0.8  # an association this strong makes a column redundant, whatever else is known
LINKED = 0.2  # and this strong if it is also related to the target


def verdicts(
    data: Dataset,
    importance: pd.Series,
    fold_advice: Sequence[Sequence[str]],
    selections: Sequence[Selection],
) -> pd.DataFrame:
    """A row a feature, in the user's order. `importance` has the kept columns, in their order."""
    kept, names = list(importance.index), pd.Index(data.names, name="column")
    table = pd.DataFrame({"recommended": names.isin(kept)}, names)
    rises = importance.clip(lower=1e-300)
    table["importance"] = rises / rises.sum()
    table["folds"] = np.sum([names.isin(advice) for advice in fold_advice], axis=0)
    table["votes"] = sum(names.isin(chosen.selected).astype(int) for chosen in selections)
    table["consensus"] = consensus(selections).astype("Int64")
    order = list(dict.fromkeys([*kept, *table["consensus"].sort_values(kind="stable").index]))
    table["rank"] = pd.Series(np.arange(1, len(order) + 1), order)

    tests = (registry.Correlation(), registry.ChiSquare())
    related = names.isin([name for test in tests for name in _discoveries(test.run(data))])
    closest, link = _closest(data, kept)
    linked = link > max(LINKED, 3 / np.sqrt(len(data.y)))
    redundant = ~table["recommended"] & ((link > NEAR_COPY) | (related & linked))
    table["stand_in"] = np.where(redundant, closest, "")
    cases = [names.isin(data.suspects), table["recommended"], redundant]
    table["verdict"] = np.select(cases, [SUSPECT, KEEP, REDUNDANT], NO_EVIDENCE)

    reruns = len(fold_advice)

    def evidence(j: int, row: Any) -> str:
        support = (
            f"kept in {row.folds} of {reruns} reruns on part of the rows, "
            f"and by {row.votes} of {counted(len(selections), 'method')}."
        )
        if row.verdict == SUSPECT:
            return f"{data.suspects[row.Index]} It was {support}"
        if row.verdict == KEEP:
            share = row.folds / reruns
            sure = "Sure" if share == 1 else "Fairly sure" if share > 0.5 else "Not sure"
            return f"{sure} that it helps: {support}"
        if row.verdict == REDUNDANT:
            close = f" A close call: {support}" if row.folds > reruns / 2 else ""
            return f"{row.stand_in} stands in for it (overlap {link[j]:.0%}).{close}"
        if row.folds:
            return f"A close call: {support}"
        if related[j]:
            return "It is related to the target, but improves predictions too little to be sure of."
        return "No sign that it helps to predict the target."

    table["evidence"] = [evidence(j, row) for j, row in enumerate(table.itertuples())]
    first = ["verdict", "rank", "recommended", "importance", "stand_in"]
    return table[[*first, *table.columns.drop(first)]].iloc[data.positions(data.features)]


def _discoveries(result: Selection) -> list[str]:
    """What a test finds; nothing if the fold plan made it withhold its p-values."""
    return [] if result.ranking.log_p is None else result.selected


def _closest(data: Dataset, kept: list[str]) -> tuple[NDArray[Any], Floats]:
    """For each feature, the kept column that it follows most closely, and how closely."""
    if not kept:
        return np.full(len(data.names), ""), np.zeros(len(data.names))
    associations = Associations.of(data)
    links = np.array([associations.row(j) for j in data.positions(kept)]).round(10)
    return np.array(kept, dtype=object)[links.argmax(axis=0)], links.max(axis=0)
