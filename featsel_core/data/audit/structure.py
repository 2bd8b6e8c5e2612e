"""Signs that rows are not independent, so that folds should go by group or by time."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from featsel_core.arrays import Ints, Mask, average_ranks, sample
from featsel_core.data import names
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.audit.resemblance import resemblance
from featsel_core.data.columns import Columns
from featsel_core.data.findings import Question, Remedy
from featsel_core.data.roles import Role

_MOST_ROWS = 20_000
_FEWEST_GROUPS = 5
_FEWEST_UNNAMED_GROUPS = 10
_ALIKE = 0.1  # the resemblance of targets at which shuffled folds start to flatter
_VERY_ALIKE = 0.4  # what it takes to suspect a column whose name gives no hint
_FINGERPRINT = 0.97  # the resemblance of a feature that hardly changes within a group

_SHUFFLE = Remedy("No, shuffle the rows", {"independent": True})


def structure(table: Encoded, columns: Columns, roles: Sequence[Role]) -> list[Question]:
    """At most one question, since folds can follow one column only."""
    group = max(_groups(table, columns, roles), default=None)
    time = max(_times(table, columns), default=None)
    signs = {kind: sign[1] for kind, sign in (("groups", group), ("time", time)) if sign}
    if not signs:
        return []
    cases, sentences, answers = [], [], []
    for kind, j in signs.items():
        name = columns.names[j]
        options: dict[str, object] = {kind: name}
        if columns.gaps[j]:
            options["segment"] = {name: {}}  # a row without a group or a time fits no fold
        if kind == "groups":
            cases.append(f"a new {name}")
            sentences.append(
                f"The rows come in {len(pd.unique(columns.filled(j))):,} groups by {name}, and "
                "rows of one group are alike, so shuffled rows give far too good a score for new "
                "groups."
            )
            answers.append(Remedy("Yes, hold out whole groups", options))
        else:
            cases.append("the future")
            sentences.append(
                f"Rows close in {name} have similar values of {table.target}, so shuffled rows "
                "give too good a score for a forecast."
            )
            answers.append(Remedy("Yes, test on later rows", options))
    about = tuple(columns.names[j] for j in signs.values())
    asks = f"Will you predict for {' or '.join(cases)}?"
    return [
        Question(next(iter(signs)), about, " ".join(sentences), (*answers, _SHUFFLE), asks=asks)
    ]


def _groups(table: Encoded, columns: Columns, roles: Sequence[Role]) -> Iterator[tuple[float, int]]:
    """The strength of each sign, with its column. A telling name outweighs any resemblance."""
    rows = len(table.y)
    numbered = columns.whole_ends & (columns.high - columns.low >= _FEWEST_GROUPS - 1)
    in_runs = numbered & ((columns.low == 0) | (columns.low == 1))
    head = columns.values[:64, in_runs]
    in_runs[in_runs] = (head[1:] == head[:-1]).mean(axis=0) >= 0.4
    labelled = [j for j, labels in columns.labels.items() if len(labels) >= _FEWEST_GROUPS]
    for j in [*labelled, *np.flatnonzero(numbered).tolist()]:
        named = names.says_entity(columns.names[j])
        if not named and not (
            len(columns.labels.get(j, ())) >= _FEWEST_UNNAMED_GROUPS or in_runs[j]
        ):
            continue
        group, distinct = pd.factorize(columns.cells(j))
        fewest = _FEWEST_GROUPS if named else _FEWEST_UNNAMED_GROUPS
        if not fewest <= len(distinct) <= np.count_nonzero(group >= 0) / 1.5:
            continue
        if not named and (roles[j].kind == "free text" or _is_quantity(columns, j, group)):
            continue
        order, pairs = _within_groups(group, table.plan.unit)
        if pairs.sum() < 0.2 * min(rows, _MOST_ROWS):
            continue
        alike = _target_resemblance(table, order, pairs)
        if named and alike >= _noticeable(pairs.sum()):
            yield 1 + alike, j
        elif alike >= _VERY_ALIKE and _has_fingerprint(table, columns.names[j], order, pairs):
            yield alike, j


def _is_quantity(columns: Columns, j: int, group: Ints) -> bool:
    """Numbers that name groups count up from 0 or 1, a run of rows each."""
    if j in columns.labels:
        return False
    count, runs = group.max() + 1, 1 + np.count_nonzero(np.diff(group))
    dense = columns.high[j] - columns.low[j] < 1.25 * count
    return names.says_measurement(columns.names[j]) or not dense or runs > 2 * count


def _within_groups(group: Ints, unit: Ints) -> tuple[Ints, Mask]:
    """Rows in order of group, and which neighbours share a group without being copies."""
    rows = sample(len(group), 10 * _MOST_ROWS)
    order = rows[np.argsort(group[rows], kind="stable")]
    same = (np.diff(group[order]) == 0) & (group[order][1:] >= 0)
    return order, same & (np.diff(unit[order]) != 0)


def _target_resemblance(table: Encoded, order: Ints, pairs: Mask) -> float:
    y = table.y[order]
    return float(
        resemblance(y if table.classes else average_ranks(y), np.arange(len(order)), pairs)
    )


def _noticeable(pairs: int) -> float:
    return max(_ALIKE, 3 / np.sqrt(pairs))


def _has_fingerprint(table: Encoded, name: str, order: Ints, pairs: Mask) -> bool:
    """Whether a number tells the groups apart and hardly changes within one, as a subject's age."""
    first = np.flatnonzero(pairs)[sample(int(pairs.sum()), 500)]
    numbers = np.flatnonzero(table.level_counts == 0)
    one, other = table.cells(order[first], numbers), table.cells(order[first + 1], numbers)
    steady = np.mean((one - other) ** 2, axis=1) < 2 * (1 - _FINGERPRINT) * one.var(axis=1)
    return any(
        table.names[j] != name and len(np.unique(values)) >= _FEWEST_GROUPS
        for j, values in zip(numbers[steady], one[steady], strict=True)
    )


def _times(table: Encoded, columns: Columns) -> Iterator[tuple[float, int]]:
    """The strength of each sign, with its column: a date, or a rising number named like one."""
    head = columns.values[:8]
    rising = columns.numbers & (head[1:] >= head[:-1]).all(axis=0)
    clocks = [
        j
        for j in np.flatnonzero(rising).tolist()
        if names.says_time(columns.names[j]) and (np.diff(columns.cells(j)) >= 0).all()
    ]
    for j in [*columns.dates, *clocks]:
        moments = columns.cells(j)
        rows = sample(len(moments), _MOST_ROWS)
        rows = rows[~np.isnan(moments[rows])]
        if len(rows) < max(30, 0.8 * min(len(moments), _MOST_ROWS)):
            continue
        if len(pd.unique(moments[rows])) >= _FEWEST_GROUPS:
            order = rows[np.argsort(moments[rows], kind="stable")]
            alike = _target_resemblance(table, order, np.diff(table.plan.unit[order]) != 0)
            if alike >= _noticeable(len(order)):
                yield (j in columns.dates) + alike, j
