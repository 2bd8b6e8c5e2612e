"""A table with its target, roles and fold plan: what every method takes."""

import hashlib
import warnings
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.audit import Audit
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.choices import Choices, column_named
from featsel_core.data.choices import Task as Task
from featsel_core.data.columns import Columns
from featsel_core.data.copies import repeats
from featsel_core.data.features import Feature
from featsel_core.data.findings import DataWarning, Question
from featsel_core.data.folds import FoldPlan
from featsel_core.data.missing_codes import blank_codes
from featsel_core.data.planning import plan_folds
from featsel_core.data.roles import Role, kinds_of, settled
from featsel_core.data.rows import rows_in_use
from featsel_core.data.schema import features_of
from featsel_core.data.series import named
from featsel_core.data.target import Outcome, read_target
from featsel_core.messages import DataError, Notice, counted, listed
from featsel_core.notebook import Parts, Shown


class Dataset(Shown):
    """The rows that have a target, encoded once and never changed.

    `features` is in the user's order. `names`, `schema`, `level_counts` and the columns of `x`
    are in name order, which methods work in so that the order of columns changes nothing.

    Args:
        task: "classification" or "regression"; by default it follows the target's values.
        exclude: columns to leave out.
        include: columns to use although they look like identifiers, free text or constants.
        categorical: columns whose numbers are labels.
        numeric: columns to read as numbers, whatever they look like.
        date_parts: dates that give their year, month, day, weekday and hour as features.
        known: suspected leaks that are known at the time of a prediction.
        missing_codes: for a column, the numbers that mean missing; [] keeps all its values.
        segment: for a column, the values of the rows to keep, or {"min": ..., "max": ...}.
        log_target: whether to predict the target's logarithm.
        groups: a column whose rows with one value are held out together.
        time: a column that orders the rows, so that models learn from the past only.
        folds: the number of folds, or a column that gives each row's.
        independent: that rows may be shuffled, even if they look grouped or ordered in time.
        split_copies: that copies of a row may fall in different folds.
        warn: whether to raise a DataWarning while there are `questions`.
    """

    frame: pd.DataFrame  # the user's table as it was, with distinct text for names
    options: dict[str, Any]  # the keyword arguments that were given, fit for JSON
    rows: Ints  # the positions in `frame` that are in use
    roles: dict[str, Role]  # of every column but the target, in the user's order
    features: list[str]
    schema: tuple[Feature, ...]
    x: Floats  # column-major; a number's gaps are NaN; a category holds positions in its levels
    y: NDArray[Any]  # floats, or int64 positions in `classes`
    classes: tuple[Any, ...]  # the user's own labels; empty for regression
    outcome: Outcome  # gives `y` for new rows
    plan: FoldPlan
    questions: list[Question]  # what only the user can know; each is among `notices` too
    suspects: dict[str, str]  # the features that may be leaks, each with the evidence

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        *,
        task: Task | None = None,
        exclude: Collection[str] = (),
        include: Collection[str] = (),
        categorical: Collection[str] = (),
        numeric: Collection[str] = (),
        date_parts: Collection[str] = (),
        known: Collection[str] = (),
        missing_codes: Mapping[str, Collection[float]] | None = None,
        segment: Mapping[str, Any] | None = None,
        log_target: bool = False,
        groups: str | None = None,
        time: str | None = None,
        folds: str | int = 5,
        independent: bool = False,
        split_copies: bool = False,
        seed: int = 0,
        warn: bool = True,
    ) -> None:
        self.frame = _with_index(named(frame), groups, time, folds).copy(deep=False)
        columns = {name: place for place, name in enumerate(self.frame.columns.tolist())}
        self.target = column_named(target, columns)
        choices = Choices.checked(
            columns,
            task=task,
            exclude=exclude,
            include=include,
            categorical=categorical,
            numeric=numeric,
            date_parts=date_parts,
            known=known,
            missing_codes=missing_codes,
            segment=segment,
            log_target=log_target,
            groups=groups,
            time=time,
            folds=folds,
            independent=independent,
            split_copies=split_copies,
            seed=seed,
        )
        self.options, self.seed = choices.options, choices.seed
        self._build(columns, choices)
        if warn and self.questions:
            asked = "\n".join(question.warning for question in self.questions)
            warnings.warn(asked, DataWarning, stacklevel=2)

    def _build(self, place_of: dict[str, int], choices: Choices) -> None:
        others = [name for name in place_of if name != self.target]
        if not others or not len(self.frame):
            lack = "no rows" if others else "one column only"
            raise DataError(f"The table has {lack}. It needs a target and columns to predict it.")
        columns, cells = (
            Columns.of(self.frame, names, np.array([place_of[name] for name in names]), choices)
            for names in (sorted(others), [self.target])
        )
        coded = blank_codes([columns, cells], choices.missing_codes)
        kinds = kinds_of(columns)
        self.rows, dropped = rows_in_use(self.frame, cells, choices.segment)
        columns, cells = columns.take(self.rows), cells.take(self.rows)

        target = read_target(cells, choices)
        self.y, self.classes, self.outcome = target.y, target.classes, target.outcome
        self.task: Task = "classification" if self.classes else "regression"

        roles, left_out = settled(kinds, columns, cells.values[:, 0], choices)
        self.roles = dict.fromkeys(others, roles[0])
        self.roles.update(zip(columns.names, roles, strict=True))
        self.schema, self.x, self.gaps = features_of(columns, roles, place_of)
        self.features = self._in_users_order(place_of)

        identifiers = [columns.values[:, j] for j, r in enumerate(roles) if r.kind == "identifier"]
        repeated = repeats(self.x, self.y, identifiers)
        self.plan = plan_folds(self.frame, self.rows, target, repeated, choices)

        table = Encoded(
            self.target,
            self.y,
            self.classes,
            self.schema,
            self.names,
            self.level_counts,
            self.x,
            self.plan,
        )
        said = [*target.findings, *dropped, *coded, *left_out, *cells.notices, *columns.notices]
        self._audit = Audit(table, self.outcome, columns, roles, repeated, choices, said)
        self.questions, self.suspects = self._audit.questions, self._audit.suspects

    def _in_users_order(self, place_of: dict[str, int]) -> list[str]:
        if not self.schema:
            reasons = [f"{name}: {role.reason}" for name, role in list(self.roles.items())[:4]]
            raise DataError(
                f"No column is left to predict {self.target} from. {' '.join(reasons)} "
                "Include a column, or choose another table."
            )
        order = np.argsort([place_of[feature.source] for feature in self.schema], kind="stable")
        return [self.names[j] for j in order.tolist()]

    @cached_property
    def notices(self) -> list[Notice]:
        """What was decided about the whole table and what the audit found, questions first."""
        return self._audit.notices

    @cached_property
    def names(self) -> list[str]:
        return [feature.name for feature in self.schema]

    @cached_property
    def level_counts(self) -> Ints:
        """The number of levels of each feature; 0 for a number."""
        return np.array([len(feature.levels) for feature in self.schema], dtype=np.int64)

    @cached_property
    def gaps(self) -> Ints:
        """The number of NaN in each column of `x`."""
        return np.isnan(self.x).sum(axis=0)

    @cached_property
    def varies(self) -> Mask:
        """Whether each feature has two values or more in these rows, a gap counting as one."""
        varies = np.abs(self.x[0] - self.x[-1]) > 0  # which settles most columns
        for rows in (self.x[:64], self.x):
            if len(rest := np.flatnonzero(~varies)):
                varies[rest] = _differ(rows.T[rest].T)
        return varies

    @cached_property
    def digest(self) -> str:
        """Equal only for datasets on which every method gives the same result."""
        plan = (self.plan.kind, self.plan.wanted, self.plan.seed)
        about = (self.target, self.classes, self.features, self.schema, self.seed, plan)
        digest = hashlib.sha256(repr((about, self.options, self.notices)).encode())
        for array in (self.x.T, self.y, self.plan.unit):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    @cached_property
    def _position(self) -> dict[str, int]:
        return {name: j for j, name in enumerate(self.names)}

    def positions(self, names: Iterable[str]) -> Ints:
        """Where `names` are among the columns of `x`."""
        wanted, position = list(names), self._position
        if unknown := [name for name in wanted if name not in position]:
            raise DataError(
                f"{listed(unknown)}: not among the features. Choose from {listed(self.features)}."
            )
        return np.array([position[name] for name in wanted], dtype=np.int64)

    def source_columns(self, names: Iterable[str]) -> list[str]:
        """The columns of `frame` behind some features; the parts of a date share one."""
        return list(dict.fromkeys(self.schema[j].source for j in self.positions(names)))

    def rng(self, *keys: object) -> np.random.Generator:
        """A random stream that depends only on the seed and `keys`, such as a column's name."""
        key = hashlib.sha256("\0".join(map(str, (self.seed, *keys))).encode()).digest()
        return np.random.default_rng(int.from_bytes(key[:16]))

    def take(self, rows: Ints) -> "Dataset":
        """Some of the rows, with a plan of the same kind. A level or class may have none left."""
        return self.changed(
            x=self.x.T.take(rows, axis=1).T,
            y=self.y[rows],
            rows=self.rows[rows],
            plan=self.plan.take(rows),
            names=self.names,
            level_counts=self.level_counts,
        )

    def only(self, names: Iterable[str]) -> "Dataset":
        """Some of the features, or none."""
        kept = set(names)
        columns = self.positions(kept)
        columns.sort()
        return self.changed(
            x=self.x.T.take(columns, axis=0).T,
            schema=tuple(self.schema[j] for j in columns.tolist()),
            level_counts=self.level_counts[columns],
            features=[name for name in self.features if name in kept],
        )

    def changed(self, **attributes: Any) -> "Dataset":
        """A copy with other attributes, and with nothing remembered from the old ones."""
        other = object.__new__(Dataset)
        vars(other).update(vars(self))
        for name in _REMEMBERED:
            vars(other).pop(name, None)
        vars(other).update(attributes)
        return other

    def shown(self) -> Parts:
        size = f"{counted(len(self.y), 'row')} and {counted(len(self.features), 'feature')}"
        task = f"{self.task.capitalize()} of {self.target}, from {size}."
        return [task, *(notice.message for notice in self.notices)]


_REMEMBERED = [name for name, it in vars(Dataset).items() if isinstance(it, cached_property)]


def require_dataset(data: object) -> None:
    if not isinstance(data, Dataset):
        raise DataError(
            f"This takes a Dataset, not a {type(data).__name__}. "
            "Make one with fs.Dataset(frame, target=...)."
        )


def _differ(x: Floats) -> Mask:
    gaps = np.isnan(x)
    spread = np.fmax.reduce(x, axis=0) > np.fmin.reduce(x, axis=0)
    return spread | (gaps.any(axis=0) & ~gaps.all(axis=0))


def _with_index(frame: pd.DataFrame, *wanted: object) -> pd.DataFrame:
    """With a column for each level of the index that is `wanted` by name."""
    levels = {n for n in wanted if isinstance(n, str) and n in frame.index.names and n not in frame}
    return frame.assign(**{n: frame.index.get_level_values(n) for n in levels}) if levels else frame
