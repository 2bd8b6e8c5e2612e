"""Each column's role, and the reason for it."""

from dataclasses import dataclass, replace
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.data import names
from featsel_core.data.choices import Choices
from featsel_core.data.columns import Columns
from featsel_core.data.findings import Finding, Remedy
from featsel_core.messages import counted, listed

Kind: TypeAlias = Literal["number", "category", "date", "identifier", "free text", "constant"]

KINDS: tuple[Kind, ...] = get_args(Kind)

MANY_LEVELS = 20  # a category with more has its rare levels pooled
RARE_ROWS = 5  # a level with fewer rows is rare
_WORDS_OF_PROSE = 5


@dataclass(frozen=True)
class Role:
    kind: Kind
    reason: str
    used: bool = True  # whether the column, or its parts, are among the features


_NUMBER = Role("number", "It holds numbers.")
_DATE = Role("date", "It holds dates. Use it to get their parts.", False)
_TARGET_COPY = "It is the target, relabelled."


def kinds_of(columns: Columns) -> list[Role]:
    """What each column is, going by all the table's rows."""
    roles = [_NUMBER] * len(columns.names)
    for j in columns.dates:
        roles[j] = _DATE
    for j in columns.labels:
        roles[j] = _of_labels(columns, j)
    for j in np.flatnonzero(columns.whole_ends & (columns.high > columns.low + 1)).tolist():
        roles[j] = _of_whole_numbers(columns, j)
    return roles


def _of_labels(columns: Columns, j: int) -> Role:
    labels, rows = columns.labels[j], len(columns.values)
    category = Role("category", f"It has {counted(len(labels), 'label')}.")
    if len(labels) <= min(MANY_LEVELS, rows // 2):
        return category
    counts = np.bincount(columns.filled(j).astype(np.int64))
    if len(labels) > counts.sum() / 2 and len(labels) > 5:
        words = np.mean([len(str(label).split()) for label in labels[:200]])
        if words >= _WORDS_OF_PROSE:
            return Role("free text", "It holds sentences.", False)
    if len(labels) >= 0.9 * rows:
        return Role("identifier", "Its values hardly ever repeat.", False)
    if len(labels) <= MANY_LEVELS or names.says_postal_code(columns.names[j]):
        return category
    if names.says_identifier(columns.names[j]):
        return Role("identifier", "It is named like one.", False)
    if counts.sum() > 0.9 * rows and (len(labels) > rows / 2 or counts.max() < RARE_ROWS):
        return Role("identifier", f"Its {len(labels):,} values seldom repeat.", False)
    return category


def _of_whole_numbers(columns: Columns, j: int) -> Role:
    name, rows = columns.names[j], len(columns.values)
    span = columns.high[j] - columns.low[j] + 1
    hinted = names.may_say_identifier(name) or names.says_postal_code(name)
    index = names.says_saved_index(name, columns.names) and columns.low[j] >= 0 and rows >= 30
    if not hinted and not index and not 0.8 * rows <= span <= rows:
        return _NUMBER
    values = columns.filled(j)
    if (values != np.rint(values)).any():
        return _NUMBER
    distinct = len(pd.unique(values))
    if names.says_postal_code(name):
        return Role("category", "It is named like postal codes.")
    if distinct == span >= 0.8 * rows and not names.says_measurement(name):
        in_order = bool((np.diff(values[:distinct]) == 1).all())
        from_start = columns.low[j] in (0, 1)
        if (in_order and from_start) or ((in_order or from_start) and distinct >= 50):
            return Role("identifier", "It numbers the rows.", False)
    if index and (distinct == rows or np.mean(np.diff(values) == 1) > 0.8):  # cut down or joined
        return Role("identifier", "It holds the row numbers of an earlier table.", False)
    if hinted and (distinct >= 0.9 * len(values) or distinct == span >= 50):
        return Role("identifier", "It is named like one.", False)
    if not names.says_identifier(name):
        return _NUMBER
    if distinct > MANY_LEVELS:
        return Role("identifier", "It is named like one.", False)
    return Role("category", "Its name says the numbers are labels.")


def settled(
    kinds: list[Role], columns: Columns, y: NDArray[Any], choices: Choices
) -> tuple[list[Role], list[Finding]]:
    """The roles in the rows that are used, with the user's choices on top."""
    roles = list(kinds)
    for j in np.flatnonzero(~(columns.low < columns.high)).tolist():
        filled = len(y) - columns.gaps[j]
        if filled in (0, len(y)):
            reason = "It never changes." if filled else "It is empty."
            roles[j] = Role("constant", reason, False)
    for j in _copies_of_target(columns, y):
        roles[j] = replace(roles[j], reason=_TARGET_COPY, used=False)
    asked = {*choices.include, *choices.categorical, *choices.numeric, *choices.date_parts}
    if not any(role.used for role in roles):  # a lone date, or x = 0, 1, 2..., is there to be used
        asked |= {columns.names[j] for j in columns.dates} - {choices.plan_column}
        for j in np.flatnonzero(columns.numbers).tolist():
            if roles[j].kind == "identifier" and not names.may_say_identifier(columns.names[j]):
                roles[j] = _NUMBER
    for j in columns.positions(asked):
        roles[j] = _as_asked(roles[j], columns, j, choices)
    decided = dict.fromkeys(choices.exclude, "You left it out.")
    if (key := choices.plan_column) and key not in {*choices.include, *choices.date_parts}:
        decided[key] = "The folds follow it."
    for j in columns.positions(decided):
        roles[j] = replace(roles[j], reason=decided[columns.names[j]], used=False)
    left_out = {
        name: role
        for name, role in zip(columns.names, roles, strict=True)
        if not role.used and name not in decided
    }
    return roles, _findings(left_out)


def _as_asked(role: Role, columns: Columns, j: int, choices: Choices) -> Role:
    name = columns.names[j]
    if name in choices.categorical:
        return Role("category", "You chose this.")
    if j in columns.dates:
        return Role("date", "It gives parts, such as the month.")
    if role.used and name not in choices.numeric:
        return role
    repeats = len(pd.unique(columns.filled(j))) < len(columns.values) / 2
    repeated_id = repeats and names.says_identifier(name)
    labels = j in columns.labels or (repeated_id and name not in choices.numeric)
    return Role("category" if labels else "number", "You chose this.")


def _copies_of_target(columns: Columns, y: NDArray[Any]) -> list[int]:
    """The columns that equal the target, or whose values pair off with its values."""
    head = columns.values[:64]
    _, first, level = np.unique(y[:64], return_index=True, return_inverse=True)
    alike = head[0] == y[0]
    alike[alike] = (head[:, alike] == y[:64, None]).all(axis=0)
    if len(first) <= len(head) / 2:
        alike |= (head == head[first[level]]).all(axis=0)
    candidates = np.flatnonzero(alike & (columns.low < columns.high))
    if not len(candidates):
        return []
    cells, levels = pd.factorize(y)
    shares = np.bincount(cells) / len(y)
    by_chance = len(columns.names) * np.exp(len(y) * shares @ np.log(shares))
    if by_chance > 1e-3:
        return []
    example = np.empty(len(levels), dtype=np.int64)
    example[cells] = np.arange(len(y))

    def copies(values: NDArray[Any]) -> bool:
        one_each = len(levels) <= len(y) / 2 and len(np.unique(values[example])) == len(levels)
        return np.array_equal(values, values[example][cells] if one_each else y)

    return [j for j in candidates.tolist() if copies(columns.values[:, j])]


def _findings(left_out: dict[str, Role]) -> list[Finding]:
    why = {
        "identifier": "an identifier names a row and says nothing about new ones",
        "free_text": "free text cannot be compared between rows",
        "constant": "a column that never changes cannot explain anything",
        "date": "a date is of use through its parts, such as the month and the weekday",
        "target_copy": "a copy of the target under other labels gives the answer away",
    }
    by_kind: dict[str, list[str]] = {}
    for name, role in left_out.items():
        kind = "target_copy" if role.reason == _TARGET_COPY else role.kind.replace(" ", "_")
        by_kind.setdefault(kind, []).append(name)
    findings = []
    for kind, columns in by_kind.items():
        remedy = Remedy("Use anyway", {"include": columns})
        if kind == "date":
            remedy = Remedy("Use the parts", {"date_parts": columns})
        message = f"Left out {listed(columns)}: {why[kind]}."
        remedies = () if kind == "constant" else (remedy,)
        findings.append(Finding(kind, tuple(columns), message, remedies))
    return findings
