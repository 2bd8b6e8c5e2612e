"""The path of the lasso and the elastic net, cross-validated, for numbers and for classes.

It minimises the mean loss (half the squared error, or the log loss) plus λ times the sum over
groups of l1_ratio·√degrees·‖b‖ + (1 − l1_ratio)·‖b‖²/2. For the lasso on lone terms that is
scikit-learn's scaling. As in glmnet, the squared part is divided by a numeric target's standard
deviation, so that the target's unit does not change the mix.
"""

from dataclasses import dataclass, replace

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.folds import FoldPlan
from featsel_core.models.curve import Curve
from featsel_core.models.linear.moments import Expand, as_they_are, fold_moments
from featsel_core.models.linear.path import PENALTY, SQUARED_ERROR, Path
from featsel_core.models.linear.rows import RowsByBlock
from featsel_core.models.sparse.fits import Fit, MomentFit, RowFit, Stretch
from featsel_core.models.sparse.groups import Groups
from featsel_core.work import each, parallel, stage

PENALTIES = 100
FEW_TERMS = 50  # a path is followed to its end while it has no more than these
MOST_TERMS = 2000
_ROUNDING = 1e-9  # a weaker pull on a model of classes is none
_STRETCH = 10  # penalties between looks at the curve
_ROUGH = 0.02  # of λ, where neighbouring penalties are 5 to 7% apart


@dataclass(frozen=True, eq=False)
class SparsePath:
    """A path whose coefficients are held only for the terms that it ever used."""

    used: Ints
    path: Path
    pulls: Floats  # for each group that is at zero in the end, about the λ that would let it in
    converged: bool


def lasso_path(
    x: Floats,
    y: Floats,
    plan: FoldPlan,
    penalties: Floats | None = None,
    expand: Expand = as_they_are,
) -> Path:
    """The least-squares lasso on the standardised terms `expand(x)`, each penalised alone.

    Given `penalties` must be positive and falling. The default ones start at the empty model.
    """
    width = expand(x[:1]).shape[1]
    fits = Lassos(x, y, 0, Groups.lone(width), plan, expand=expand)
    found = (
        fits.path(fits.penalties()) if penalties is None else fits.path(penalties, penalties[-1])
    )
    coefficients = np.zeros((len(found.path.penalties), width, 1))
    coefficients[:, found.used] = found.path.coefficients
    return Path(coefficients, found.path.intercepts, found.path.curve)


class Lassos:
    """The fit on all rows and the fit in each fold, to be taken down one path together.

    `y` is a number or a position among `classes`. Any split between exact copies suits the lasso
    as well, so it gives all to the first, which `originals` names for each group.
    """

    def __init__(
        self,
        x: Floats,
        y: Floats,
        classes: int,
        groups: Groups,
        plan: FoldPlan,
        l1_ratio: float = 1.0,
        expand: Expand = as_they_are,
    ) -> None:
        rows, columns, logistic = len(x), groups.starts[-1], bool(classes)
        self.logistic, self.l1_ratio, self.wide = logistic, l1_ratio, columns >= rows
        self.l2_ratio = (1 - l1_ratio) / (1.0 if logistic else y.std() or 1.0)
        self.tolerance = 1e-4 if logistic else 1e-6
        self.fold_tolerance = _ROUGH if logistic and not self.wide else _ROUGH / 10
        self.fits: list[Fit]
        with stage(0.0, 0.2):
            if logistic or columns > max(400, rows / 5):
                by_block = RowsByBlock.of(expand(x), y.astype(float), plan)
                groups = self._without_copies(groups, by_block.terms)
                folds = [None, *range(len(plan.splits))]
                self.fits = each(lambda fold: RowFit(by_block, fold, classes, groups), folds)
                self.map = parallel if rows * columns * max(classes - 1, 1) > 50_000 else each
            else:
                moments = fold_moments(x, y, plan, expand)
                groups = self._without_copies(groups, moments.total.scatter[:-1, :-1] / rows)
                pairs = [(moments.total, moments.total), *moments.folds]
                self.fits = [MomentFit(train, test, groups) for train, test in pairs]
                self.map = parallel if columns > 150 else each
        pull = max(fit.pulls().max(initial=0.0) for fit in self.fits)
        if logistic and pull < _ROUNDING:  # as when every row has one class
            pull = 0.0
        self.emptying = pull / l1_ratio * (1 + 1e-9) or 1.0

    def penalties(self) -> Floats:
        """From the weakest that leaves every fit empty, in the folds too."""
        return self.emptying * np.geomspace(1.0, 1e-2 if self.wide else 1e-3, PENALTIES)

    def path(self, penalties: Floats, least: float = np.inf) -> SparsePath:
        """Down `penalties` as far as `least`, and then for as long as it is worth going on."""
        stretches: list[Stretch] = []
        errors = np.empty((0, len(self.fits) - 1))
        for start in range(0, len(penalties), _STRETCH):
            end = min(start + _STRETCH, len(penalties))
            with stage(*(0.2 + 0.8 * np.array([start, end]) / len(penalties))):
                whole, *folds = self._follow(penalties[start:end])
            stretches.append(whole)
            errors = np.vstack([errors, np.column_stack([fold.errors for fold in folds])])
            measure = "Log loss" if self.logistic else SQUARED_ERROR
            curve = Curve(PENALTY, penalties[:end], measure, errors)
            if penalties[end - 1] <= least and _far_enough(curve, whole):
                break
        misses = np.concatenate([stretch.misses for stretch in stretches])
        converged = np.all(misses <= self._tolerances(curve.settings, _ROUGH))
        pulls = self.fits[0].pulls() / self.l1_ratio
        return SparsePath(*_joined(stretches, curve), pulls, bool(converged))

    def _without_copies(self, groups: Groups, terms: Floats) -> Groups:
        themselves = np.arange(len(groups.degrees))
        self.originals = groups.originals(terms) if self.l1_ratio == 1 else themselves
        return replace(groups, degrees=np.where(self.originals == themselves, groups.degrees, 0))

    def _follow(self, penalties: Floats) -> list[Stretch]:
        def follow(fit: Fit) -> Stretch:
            share = self.tolerance if fit is self.fits[0] else self.fold_tolerance
            tolerances = self._tolerances(penalties, share)
            return fit.follow(penalties * self.l1_ratio, penalties * self.l2_ratio, tolerances)

        return self.map(follow, self.fits)

    def _tolerances(self, penalties: Floats, share: float) -> Floats:
        """A share of each penalty, but none so small that rounding puts it out of reach."""
        return share * self.l1_ratio * np.maximum(penalties, 1e-4 * self.emptying)


def _joined(stretches: list[Stretch], curve: Curve) -> tuple[Ints, Path]:
    used = np.unique(np.concatenate([s.used[s.coefficients.any(axis=(0, 2))] for s in stretches]))
    intercepts = np.concatenate([stretch.intercepts for stretch in stretches])
    coefficients = np.zeros((len(intercepts), len(used), intercepts.shape[1]))
    for at, stretch in enumerate(stretches):
        _, here, there = np.intersect1d(used, stretch.used, return_indices=True)
        coefficients[at * _STRETCH : (at + 1) * _STRETCH, here] = stretch.coefficients[:, there]
    return used, Path(coefficients, intercepts, curve)


def _far_enough(curve: Curve, latest: Stretch) -> bool:
    """Whether the fits have grown costly while the held-out error has stopped falling."""
    last = latest.coefficients[-1]
    if np.count_nonzero(last.any(axis=1)) > MOST_TERMS:
        return True
    past_the_best = len(curve.settings) - curve.best > 1.5 * _STRETCH
    return past_the_best and int(np.count_nonzero(last)) > FEW_TERMS
