"""A table with its target, roles and fold plan: what every method takes."""

import copy
import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.features import Feature, encode, labels
from featsel_core.data.folds import FoldPlan
from featsel_core.messages import DataError, Notice, listed

Task: TypeAlias = Literal["classification", "regression"]


class Dataset:
    """The rows that have a target, encoded once and never changed.

    `features` is in the user's order. `names`, `schema`, `level_counts` and the columns of `x`
    are in name order, which methods work in so that the order of columns changes nothing.
    """

    frame: pd.DataFrame  # the user's table, untouched
    rows: Ints  # the positions in `frame` that are in use
    features: list[str]
    schema: tuple[Feature, ...]
    x: Floats  # column-major; a number's gaps are NaN; a category holds positions in its levels
    y: NDArray[Any]  # floats, or int64 positions in `classes`
    classes: tuple[Any, ...]  # the user's own labels; empty for regression
    plan: FoldPlan
    notices: list[Notice]

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        *,
        task: Task | None = None,
        exclude: Collection[str] = (),
        include: Collection[str] = (),
        categorical: Collection[str] = (),
        groups: str | None = None,
        time: str | None = None,
        folds: str | int = 5,
        seed: int = 0,
    ) -> None:
        self.frame, self.target, self.seed, self.notices = frame, target, seed, []
        self.rows = np.flatnonzero(frame[target].notna())
        used = frame.iloc[self.rows]
        numeric = pd.api.types.is_numeric_dtype
        many = numeric(used[target]) and used[target].nunique() > 10
        self.task: Task = task or ("regression" if many else "classification")
        if self.task == "regression":
            self.y, self.classes = used[target].to_numpy(float), ()
        else:
            self.y, classes = pd.factorize(used[target], sort=True)
            self.classes = tuple(classes)
        left_out = {target, groups, time, folds, *exclude}
        self.features = [name for name in frame if name not in left_out]
        self.schema = tuple(
            Feature(name)
            if numeric(used[name]) and name not in categorical
            else Feature(name, tuple(sorted(labels(used[name]).unique())))
            for name in sorted(self.features, key=str)
        )
        self.x = encode(used, self.schema)
        key = groups or time or (folds if isinstance(folds, str) else None)
        self.plan = FoldPlan(
            "groups" if groups else "time" if time else "column" if key else "shuffled",
            pd.factorize(used[key], sort=True)[0] if key else np.arange(len(used)),
            self.y if self.classes else None,
            folds if isinstance(folds, int) else 5,
            seed,
        )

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
        spread = np.fmax.reduce(self.x, axis=0) > np.fmin.reduce(self.x, axis=0)
        return spread | ((self.gaps > 0) & (self.gaps < len(self.y)))

    @cached_property
    def digest(self) -> str:
        """Equal only for datasets on which every method gives the same result."""
        plan = (self.plan.kind, self.plan.wanted, self.plan.seed)
        about = (self.target, self.classes, self.features, self.schema, self.seed, plan)
        digest = hashlib.sha256(repr((about, self.notices)).encode())
        for array in (self.x.T, self.y, self.plan.unit):
            digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()

    def positions(self, names: Iterable[str]) -> Ints:
        """Where `names` are among the columns of `x`."""
        wanted, position = list(names), {name: j for j, name in enumerate(self.names)}
        if unknown := [name for name in wanted if name not in position]:
            raise DataError(
                f"{listed(unknown)}: not among the features. Choose from {listed(self.features)}."
            )
        return np.array([position[name] for name in wanted], dtype=np.int64)

    def rng(self, *keys: object) -> np.random.Generator:
        """A random stream that depends only on the seed and `keys`, such as a column's name."""
        key = hashlib.sha256("\0".join(map(str, (self.seed, *keys))).encode()).digest()
        return np.random.default_rng(int.from_bytes(key[:16]))

    def take(self, rows: Ints) -> "Dataset":
        """Some of the rows, with a plan of the same kind. A level or class may have none left."""
        x = self.x.T.take(rows, axis=1).T
        return self.changed(x=x, y=self.y[rows], rows=self.rows[rows], plan=self.plan.take(rows))

    def only(self, names: Iterable[str]) -> "Dataset":
        """Some of the features, or none."""
        kept = set(names)
        columns = np.sort(self.positions(kept))
        return self.changed(
            x=self.x.T[columns].T,
            schema=tuple(self.schema[j] for j in columns),
            features=[name for name in self.features if name in kept],
        )

    def changed(self, **attributes: Any) -> "Dataset":
        """A copy with other attributes, and with nothing remembered from the old ones."""
        other = copy.copy(self)
        for name, member in vars(Dataset).items():
            if isinstance(member, cached_property):
                vars(other).pop(name, None)
        vars(other).update(attributes)
        return other

    def __repr__(self) -> str:
        shape = f"{len(self.y):,} rows, {len(self.features):,} features"
        return f"<Dataset: {self.task} of {self.target!r}, {shape}>"
