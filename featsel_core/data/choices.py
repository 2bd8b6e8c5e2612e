"""What the user has said about a table: a Dataset's keyword arguments, checked."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, fields
from difflib import get_close_matches
from numbers import Integral
from typing import Any, Literal, TypeAlias, get_args

import numpy as np
from pandas import isna
from pandas.api.types import is_scalar

from featsel_core.data.series import LARGEST, label
from featsel_core.messages import DataError, listed

Task: TypeAlias = Literal["classification", "regression"]

_MOST_FOLDS = 10_000
_COLUMN_LISTS = ("exclude", "include", "categorical", "numeric", "date_parts", "known")
_CONFLICTS = (("exclude", "include"), ("categorical", "numeric"))


@dataclass(frozen=True)
class Choices:
    """Every value can be written as JSON, and every name is a column of the table."""

    task: Task | None = None
    exclude: list[str] = field(default_factory=list)
    include: list[str] = field(default_factory=list)
    categorical: list[str] = field(default_factory=list)
    numeric: list[str] = field(default_factory=list)
    date_parts: list[str] = field(default_factory=list)
    known: list[str] = field(default_factory=list)
    missing_codes: dict[str, list[float]] = field(default_factory=dict)
    segment: dict[str, Any] = field(default_factory=dict)
    log_target: bool = False
    groups: str | None = None
    time: str | None = None
    folds: str | int = 5
    independent: bool = False
    split_copies: bool = False
    seed: int = 0

    @classmethod
    def checked(cls, columns: Collection[str], **given: Any) -> "Choices":
        """From the arguments as a caller writes them."""
        given = vars(cls()) | given
        for name in ("log_target", "independent", "split_copies"):
            if given[name] not in (True, False):
                raise DataError(f"{name} must be True or False, not {given[name]!r}.")
            given[name] = bool(given[name])
        for name in _COLUMN_LISTS:
            given[name] = [column_named(one, columns) for one in _several(given[name])]
        for name in ("groups", "time"):
            given[name] = None if given[name] is None else column_named(given[name], columns)
        given["missing_codes"] = {
            column: _codes(codes) for column, codes in _by_column("missing_codes", given, columns)
        }
        given["segment"] = {
            column: _kept(kept) for column, kept in _by_column("segment", given, columns)
        }
        if isinstance(given["folds"], str):
            given["folds"] = column_named(given["folds"], columns)
        else:
            given["folds"] = _whole("folds", given["folds"], 2, _MOST_FOLDS)
        given["seed"] = _whole("seed", given["seed"], 0, 2**32 - 1)
        return cls(**given)

    def __post_init__(self) -> None:
        if self.task not in (None, *get_args(Task)):
            raise DataError(f"task must be 'classification' or 'regression', not {self.task!r}.")
        if sum(key is not None for key in (self.groups, self.time, self.fold_column)) > 1:
            raise DataError("Folds can follow groups, time or a fold column. Choose only one.")
        for one, other in _CONFLICTS:
            if both := sorted(set(getattr(self, one)) & set(getattr(self, other))):
                raise DataError(f"{listed(both)} cannot be in both {one} and {other}. Choose one.")

    @property
    def fold_column(self) -> str | None:
        return self.folds if isinstance(self.folds, str) else None

    @property
    def plan_column(self) -> str | None:
        """The column that the folds follow, if any."""
        return self.groups or self.time or self.fold_column

    @property
    def options(self) -> dict[str, Any]:
        """The choices that differ from their defaults, as keyword arguments."""
        default = Choices()
        changed = (f.name for f in fields(self) if vars(self)[f.name] != vars(default)[f.name])
        return {name: getattr(self, name) for name in changed}


def column_named(name: object, columns: Collection[str]) -> str:
    """The column that `name` means: 3 finds "3", and spaces around a name may be left off."""
    if not is_scalar(name) and not isinstance(name, tuple):
        raise DataError("Give a column's name, not its values. Add them to the table first.")
    text = str(name)
    if text in columns:
        return text
    if len(alike := [column for column in columns if column.strip() == text.strip()]) == 1:
        return alike[0]
    folded = {column.casefold(): column for column in columns}
    if close := get_close_matches(text.casefold(), folded, n=1):
        raise DataError(f"There is no column named “{text}”. Did you mean “{folded[close[0]]}”?")
    raise DataError(f"There is no column named “{text}”. The table has {listed(list(columns))}.")


def _several(values: Any) -> list[Any]:
    if values is None:
        return []
    if isinstance(values, str) or not isinstance(values, Iterable):
        values = [values]
    ordered = sorted(values, key=str) if isinstance(values, set | frozenset) else values
    return list(ordered)


def _kept(given: Any) -> Any:
    """One column's part of a segment: a range, or a list of values."""
    if isinstance(given, Mapping):
        return {end: _plain(bound) for end, bound in given.items() if bound is not None}
    return [_plain(value) for value in _several(given)]


def _plain(value: Any) -> Any:
    if not is_scalar(value):
        raise DataError(f"A segment is made of single values, not of {value!r}.")
    if isna(value):
        return None
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    return value if isinstance(value, str | int | float) else label(value)


def _by_column(
    name: str, given: Mapping[str, Any], columns: Collection[str]
) -> list[tuple[str, Any]]:
    mapping = given[name] or {}
    if not isinstance(mapping, Mapping):
        raise DataError(f"{name} must map column names to values, not be {mapping!r}.")
    return [(column_named(column, columns), value) for column, value in mapping.items()]


def _codes(given: Any) -> list[float]:
    codes = _several(given)
    if not all(
        isinstance(code, int | float | np.number) and -LARGEST < code < LARGEST for code in codes
    ):
        raise DataError(f"A code for missing must be a number, not {given!r}.")
    return [float(code) for code in codes]


def _whole(name: str, value: Any, least: int, most: int) -> int:
    if not isinstance(value, Integral) or not least <= int(value) <= most:
        raise DataError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}.")
    return int(value)
