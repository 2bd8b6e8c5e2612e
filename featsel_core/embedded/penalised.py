"""What the lasso, ridge and the elastic net share: a path, and a cut across it at one penalty."""

import math
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from featsel_core.arrays import Floats, Ints, Mask
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import GAP, VALUE, Design, design_of
from featsel_core.messages import DataError, Notice
from featsel_core.models.curve import Curve
from featsel_core.models.linear.spectrum import spectrum
from featsel_core.models.scoring import output_count
from featsel_core.models.sparse.groups import Groups
from featsel_core.options import option
from featsel_core.selection import Family, Method, Ranking, Selection

MEASURE = "Size of the standardised effect"
NOTHING_HELPS = (
    "none, since no set of them predicts held-out rows clearly better than a plain guess"
)
CLEAR_ODDS = 20
RULES = {"one_se": "The strongest within one standard error", "best": "The best"}


@dataclass(frozen=True, eq=False)
class Problem:
    """A Dataset as a penalised fit takes it: the terms of each feature are orthonormal.

    The length of a feature's coefficients is then the standard deviation of its contribution,
    whichever level is the reference. A number's value and its gap marker are orthogonal already.
    """

    design: Design
    groups: Groups
    turns: dict[int, Floats]  # by category: what makes its standardised terms orthonormal
    outputs: int  # one, or one for each of several classes

    @classmethod
    def of(cls, data: Dataset) -> "Problem":
        design = design_of(data)
        spread = np.fmax.reduce(data.x) > np.fmin.reduce(data.x) if data.gaps.any() else data.varies
        marks_some = (design.mean > 0) & (design.mean < 1)
        varies = np.where(design.holds == VALUE, spread[design.owner], marks_some)
        groups = Groups(design.starts, np.bincount(design.owner[varies], minlength=len(spread)))
        turns = {}
        for j in np.flatnonzero((groups.degrees > 1) & (data.level_counts > 0)).tolist():
            shares, scale = (values[groups.terms(j)] for values in (design.mean, design.scale))
            covariance = (np.diag(shares) - np.outer(shares, shares)) / np.outer(scale, scale)
            variances, axes = spectrum(covariance)
            turns[j] = (axes / np.sqrt(variances)) @ axes.T
        return cls(design, groups, turns, output_count(data))

    def responses(self, y: NDArray[Any]) -> Floats:
        """Rows by outputs: the number, or the marks of the second of two classes or of each."""
        return np.eye(self.outputs)[y] if self.outputs > 1 else y[:, None].astype(float)

    def terms(self, x: Floats) -> Floats:
        """For any rows. Those of all rows can be many times the table, so they are not kept."""
        terms = self.design.matrix(x)
        for j, turn in self.turns.items():
            block = terms.T[self.groups.terms(j)]
            block[:] = turn @ block
        return terms

    @property
    def signed(self) -> Mask:
        """Whether each feature has one coefficient, and so a direction."""
        return (self.groups.sizes == 1) & (self.outputs == 1)

    @property
    def gappy(self) -> Ints:
        """The numbers whose value has one coefficient, and whose gaps have another."""
        return self.design.owner[(self.design.holds == GAP) & (self.outputs == 1)]

    @property
    def labels(self) -> list[str]:
        """Each feature's name; a category with a direction is named by the level that it marks."""
        design = self.design
        labels, first = [feature.name for feature in design.schema], design.starts[:-1]
        for j in np.flatnonzero(self.signed & (design.holds[first] != VALUE)):
            labels[j] = design.terms[first[j]]
        return labels


@dataclass(frozen=True, eq=False, kw_only=True)
class Shrinkage:
    """The `details` of a penalised method: every feature at every penalty, strongest first."""

    curve: Curve
    effects: Floats  # penalties by features: the coefficient if `signed`, and else their length
    signed: Mask
    labels: list[str]
    gappy: Ints  # the numbers with gaps, if there is one output
    slopes: Floats  # penalties by those: the coefficient of the value, without that of the gaps
    helps: bool  # whether any of the models is clearly better than a guess

    @property
    def penalties(self) -> Floats:
        return self.curve.settings

    @property
    def best_penalty(self) -> float:
        return float(self.penalties[self.curve.best])

    @property
    def one_error_penalty(self) -> float:
        return float(self.penalties[self.curve.within_one_error])

    @property
    def directions(self) -> Floats:
        """What gives each line of `effects` its sign; 0 where it is a size with no direction.

        A number with gaps has its value's direction, if the value counts for more than the gaps.
        """
        signs, slopes = self.signed.astype(float), self.slopes.sum(axis=0)
        mostly_value = 2 * slopes**2 > self.effects[:, self.gappy].sum(axis=0) ** 2
        signs[self.gappy] = np.sign(slopes) * mostly_value
        return signs

    def nearest(self, penalty: float) -> int:
        return int(np.argmin(np.abs(np.log(self.penalties / penalty))))

    def coefficients(self, at: int) -> dict[str, Floats]:
        """The table's column of coefficients, blank for a category with several."""
        column = np.where(self.signed, self.effects[at], np.nan)
        column[self.gappy] = self.slopes[at]
        return {} if np.isnan(column).all() else {"coefficient": column}


@dataclass(frozen=True, kw_only=True)
class Penalised(Method):
    """A linear model whose coefficients are held back by a penalty of strength λ."""

    family: ClassVar[Family] = "embedded"

    rule: str = option(
        "one_se",
        "Penalty chosen by cross-validation",
        "Errors within one standard error of the best are too close to tell apart, "
        "so the strongest such penalty, which gives the simplest model, is the safer choice.",
        choices=RULES,
    )
    penalty: float | None = option(
        None,
        "Fixed penalty λ",
        "Type a value to use it in place of the one that cross-validation chooses.",
        span=(1e-12, 1e15),
        limits=(1e-100, 1e100),
        log=True,
    )

    @abstractmethod
    def cut_at(self, path: Shrinkage, notices: Sequence[Notice]) -> Ranking:
        """The ranking at this method's penalty, which is on the path."""

    def place(self, path: Shrinkage) -> int:
        """The position on the path of the penalty in use."""
        if self.penalty is not None:
            return path.nearest(self.penalty)
        return self.chosen(path.curve, path.helps)

    def chosen(self, curve: Curve, helps: bool) -> int:
        """What the rule picks on a curve that starts at the empty model."""
        if self.rule == "best":
            return curve.best
        return curve.within_one_error if helps else 0

    def why(self, path: Shrinkage) -> str:
        """The penalty in use, and how it was chosen."""
        at = self.place(path)
        if self.penalty is not None:
            how = "as you set it"
        elif self.rule == "best":
            how = "which has the lowest cross-validated error"
        elif not path.helps:
            how = "the strongest, since no model is clearly better than a guess"
        else:
            how = "the strongest whose error is within one standard error of the lowest"
        return f"λ = {written(path.penalties[at])}, {how}"


def written(penalty: float) -> str:
    """To three digits: 0.0228 or 6,950."""
    return f"{float(f'{penalty:.3g}'):,.9g}"


def at_penalty(result: Selection, data: Dataset, penalty: float) -> Selection:
    """A penalised method's `result` on `data`, cut at the nearest penalty on its path."""
    if not isinstance(result.method, Penalised):
        raise DataError(f"{result.method.title} has no penalty. Use the lasso or ridge.")
    if not 0 < penalty < math.inf:
        raise DataError(f"penalty must be a number above 0, not {penalty!r}.")
    path = result.details
    method = replace(result.method, penalty=float(path.penalties[path.nearest(penalty)]))
    return Selection.of(method, data, method.cut_at(path, result.notices))


def beats_a_guess(curve: Curve, data: Dataset, *, log_loss: bool) -> bool:
    """Whether the best model makes the held-out rows far likelier than the first, empty one does.

    Stratified folds give the empty model the same loss in each, so a model near it has next to no
    standard error, and the rule of one standard error alone would often let noise in.
    """
    rows = sum(len(held_out) for _, held_out in data.plan.splits)
    guess, best = curve.mean[0], curve.mean[curve.best]
    if log_loss:
        return bool(rows * (guess - best) > math.log(CLEAR_ODDS))
    return bool(guess > best * CLEAR_ODDS ** (2 / (rows * max(len(data.classes) - 1, 1))))
