"""Any selection method as a scikit-learn transformer."""

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils import Tags, check_consistent_length, column_or_1d
from sklearn.utils._set_output import _get_output_config
from sklearn.utils.validation import check_is_fitted, validate_data

from featsel_core.arrays import Mask
from featsel_core.data.dataset import Dataset, Task
from featsel_core.data.limits import check_shape
from featsel_core.data.rows import FEWEST_ROWS
from featsel_core.data.series import named
from featsel_core.filters.variance import Variance
from featsel_core.messages import DataError, listed
from featsel_core.selection import Method

_CUTS = ("top", "threshold", "share", "fdr")
_OF_THE_DATASET = ("task", "exclude", "include", "categorical", "groups", "time", "folds", "seed")
_OF_THE_METHOD = "method__"


class Selector(SelectorMixin, BaseEstimator):
    """A Pipeline step that keeps the columns which `method` selects, with their values untouched.

    It takes arrays, and DataFrames with text and gaps. A search reaches the method's own
    parameters as `method__<name>`. An array's columns are named x0, x1 and so on.

    Args:
        top, threshold, share, fdr: one cut, as for `Selection.keep`; by default the method's own.
        at_least: how many of the best columns to keep even if the cut leaves fewer, for a next
            step that cannot do without any.
        task, exclude, include, categorical, groups, time, folds, seed: as for `Dataset`. Groups
            that are not a column of X go to `fit`.

    Attributes:
        selection_: the fitted Selection, with its table and details.
        support_: whether each column of X is kept.
    """

    def __init__(
        self,
        method: Method,
        *,
        top: int | None = None,
        threshold: float | None = None,
        share: float | None = None,
        fdr: float | None = None,
        at_least: int = 0,
        task: Task | None = None,
        exclude: Collection[str] = (),
        include: Collection[str] = (),
        categorical: Collection[str] = (),
        groups: str | None = None,
        time: str | None = None,
        folds: str | int = 5,
        seed: int = 0,
    ) -> None:
        self.method = method
        self.top, self.threshold, self.share, self.fdr = top, threshold, share, fdr
        self.at_least = at_least
        self.task, self.exclude, self.include = task, exclude, include
        self.categorical, self.groups, self.time = categorical, groups, time
        self.folds, self.seed = folds, seed

    def fit(self, X: Any, y: Any = None, groups: Any = None) -> Self:
        """Rows that share a value of `groups` are held out together within the method."""
        if not isinstance(self.method, Method):
            raise DataError(f"method must be one such as fs.Lasso(), not {self.method!r}.")
        frame = self._frame(X)
        data = self._dataset(frame, y, groups)
        selection = self.method.run(data)
        if cut := {way: value for way in _CUTS if (value := getattr(self, way)) is not None}:
            selection = selection.keep(**cut)
        if len(selection.selected) < self.at_least:
            selection = selection.keep(top=self.at_least)
        self.selection_ = selection
        self.support_ = frame.columns.isin(data.source_columns(selection.selected))
        return self

    def transform(self, X: Any) -> Any:
        """A DataFrame is cut before it is converted, so a dropped column's type does not count."""
        check_is_fitted(self)
        if not isinstance(X, pd.DataFrame):
            return super().transform(X)
        kept = self._transform(validate_data(self, X, skip_check_array=True, reset=False))
        as_array = _get_output_config("transform", self)["dense"] == "default"
        return kept.to_numpy() if as_array else kept

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        params = super().get_params(deep)
        if deep and isinstance(self.method, Method):
            own = fields(self.method)
            params |= {_OF_THE_METHOD + f.name: getattr(self.method, f.name) for f in own}
        return params

    def set_params(self, **params: Any) -> Self:
        """A method is frozen, so its parameters are set by making a changed copy."""
        nested = [name for name in params if name.startswith(_OF_THE_METHOD)]
        changes = {name.removeprefix(_OF_THE_METHOD): params.pop(name) for name in nested}
        super().set_params(**params)
        if changes:
            known = [f.name for f in fields(self.method)]
            if unknown := [name for name in changes if name not in known]:
                raise DataError(
                    f"{self.method!r} has no parameter {listed(unknown)}. "
                    f"It has {listed(known, most=20) or 'none'}."
                )
            self.method = replace(self.method, **changes)
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = tags.input_tags.sparse = True
        tags.target_tags.required = not isinstance(self.method, Variance)
        tags.transformer_tags.preserves_dtype = ["float64", "float32"]
        return tags

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def _frame(self, X: Any) -> pd.DataFrame:
        if isinstance(X, pd.DataFrame):
            return named(validate_data(self, X, skip_check_array=True))
        rules = {"dtype": None, "accept_sparse": "csr", "ensure_all_finite": False}
        X = validate_data(self, X, ensure_min_samples=FEWEST_ROWS, **rules)
        check_shape(*X.shape)  # before a sparse matrix is filled in
        names = getattr(self, "feature_names_in_", [f"x{j}" for j in range(X.shape[1])])
        return pd.DataFrame(X.toarray() if sparse.issparse(X) else X, columns=names)

    def _dataset(self, frame: pd.DataFrame, y: Any, groups: Any) -> Dataset:
        if y is None:
            if self.__sklearn_tags__().target_tags.required:
                raise DataError("Selector requires y to be passed, but the target y is None.")
            y = np.random.default_rng(0).random(len(frame))  # a stand-in, which is never looked at
        options = {name: getattr(self, name) for name in _OF_THE_DATASET}
        check_consistent_length(frame, y, groups)
        frame, target = _appended(frame, y, "y")
        if groups is not None:
            if self.groups is not None:
                raise DataError("Give groups as a column's name or to fit, but not both.")
            frame, options["groups"] = _appended(frame, groups, "groups")
        return Dataset(frame, target, **options)


def _appended(frame: pd.DataFrame, values: Any, usual_name: str) -> tuple[pd.DataFrame, str]:
    """With one more column, matched by position, under a name that is free; and that name."""
    own = isinstance(values, pd.Series)
    name = str(values.name) if own and values.name else usual_name
    while name in frame:
        name += "_"
    cells = values.array if own else column_or_1d(values, warn=True)
    # Assigning a column would make pandas warn that a wide table from a file is fragmented.
    return pd.concat([frame, pd.Series(cells, frame.index, name=name)], axis=1), name
