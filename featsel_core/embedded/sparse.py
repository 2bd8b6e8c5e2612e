"""The penalised methods that set coefficients to exactly zero: the lasso and the elastic net."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import chdtri

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.embedded.penalised import (
    MEASURE,
    NOTHING_HELPS,
    Penalised,
    Problem,
    Shrinkage,
    beats_a_guess,
    written,
)
from featsel_core.messages import Notice, listed
from featsel_core.models.cost import all_rows_option, rows_for_search
from featsel_core.models.curve import Curve
from featsel_core.models.learners import model_for
from featsel_core.models.linear.importance import beyond_chance
from featsel_core.models.linear.path import reaching
from featsel_core.models.scoring import output_count
from featsel_core.models.sparse.lasso import Lassos, SparsePath
from featsel_core.selection import Ranking

UNSETTLED = Notice(
    "not_converged",
    (),
    "At some of the weakest penalties the fit had not quite settled, so coefficients there are "
    "approximate. Columns that nearly repeat each other are the usual cause.",
)


@dataclass(frozen=True, eq=False, kw_only=True)
class SparseShrinkage(Shrinkage):
    entry: Floats  # the penalty at which each feature first leaves zero, or about where it would
    promise: Floats  # what ranks those at zero: `entry`, less what many levels earn by chance
    quiet: int  # the position past which columns of noise would enter, with several classes

    @property
    def sizes(self) -> Ints:
        """The number of features away from zero at each penalty."""
        return np.count_nonzero(self.effects, axis=1)


@dataclass(frozen=True, kw_only=True)
class Sparse(Penalised):
    all_rows: bool = all_rows_option()

    @property
    def lasso_share(self) -> float:
        """How much of the penalty is the lasso's; the rest is ridge's."""
        return 1.0

    def rank(self, data: Dataset) -> Ranking:
        data, notices = rows_for_search(model_for(None, data), data, self.all_rows)
        problem = Problem.of(data)
        classes, share = len(data.classes), self.lasso_share
        fits = Lassos(data.x, data.y, classes, problem.groups, data.plan, share, problem.terms)
        notices += _copies_notices(data, fits.originals)
        found = fits.path(reaching(fits.penalties(), self.penalty), self.penalty or np.inf)
        notices += [] if found.converged else [UNSETTLED]
        return self.cut_at(self._by_feature(found, problem, data), notices)

    def place(self, path: Shrinkage) -> int:
        assert isinstance(path, SparseShrinkage)
        at = super().place(path)
        automatic = self.penalty is None and self.rule == "one_se"
        return min(at, path.quiet) if automatic and path.sizes[path.quiet] else at

    def why(self, path: Shrinkage) -> str:
        at = self.place(path)
        if at == super().place(path):
            return super().why(path)
        return (
            f"λ = {written(path.penalties[at])}, the weakest that should keep columns of noise out"
        )

    def cut_at(self, path: Shrinkage, notices: Sequence[Notice]) -> Ranking:
        assert isinstance(path, SparseShrinkage)
        at = self.place(path)
        score = np.abs(path.effects[at])
        nothing = at == 0 and self.penalty is None
        return Ranking(
            measure=MEASURE,
            score=score,
            order_by=np.where(score > 0, score, -1 / np.maximum(path.promise, 1e-200)),
            kept=score > 0,
            rule=NOTHING_HELPS if nothing else f"those not at zero at {self.why(path)}",
            columns=path.coefficients(at) | {"enters_at": path.entry},
            details=path,
            notices=notices,
        )

    def seconds(self, data: Dataset) -> float:
        data = rows_for_search(model_for(None, data), data, self.all_rows)[0]
        rows, fits = len(data.y), len(data.plan.splits) + 1
        terms, outputs = term_count(data), output_count(data)
        if not data.classes and terms < rows:
            return 0.008 + 4e-9 * rows * terms + (1e-11 * rows + 6e-8 * fits) * terms**2
        working = min(terms, rows)
        passes = outputs * (1.1e-8 * (working + 50) + 5e-11 * working**2)
        return 0.015 + fits * rows * (passes + 9e-9 * terms * outputs**0.7)

    def _by_feature(self, found: SparsePath, problem: Problem, data: Dataset) -> SparseShrinkage:
        curve, groups, fitted = found.path.curve, problem.groups, found.path.coefficients
        entered, first = np.unique(groups.owner[found.used], return_index=True)
        lengths = np.sqrt(np.add.reduceat(np.sum(fitted**2, axis=2), first, axis=1))
        effects = np.zeros((len(fitted), len(groups.sizes)))
        effects[:, entered] = np.where(problem.signed[entered], fitted[:, first, 0], lengths)
        slopes = np.zeros((len(fitted), len(problem.gappy)))
        values = groups.starts[problem.gappy]
        _, here, there = np.intersect1d(values, found.used, return_indices=True)
        slopes[:, here] = fitted[:, there, 0]
        entry = np.minimum(found.pulls, curve.settings[-1])
        entry[entered] = _entry(curve.settings, lengths)

        unexplained = curve.mean[curve.best] / (curve.mean[0] or 1.0)
        noise = unexplained * problem.responses(data.y).var(axis=0).sum() / len(data.y)
        fair = beyond_chance(groups.degrees * entry**2, groups.degrees, noise / self.lasso_share**2)
        return SparseShrinkage(
            curve=curve,
            effects=effects,
            signed=problem.signed,
            labels=problem.labels,
            gappy=problem.gappy,
            slopes=slopes,
            helps=beats_a_guess(curve, data, log_loss=bool(data.classes)),
            entry=entry,
            promise=np.minimum(entry, fair),
            quiet=_quiet(curve, data, self.lasso_share),
        )


def _quiet(curve: Curve, data: Dataset, lasso_share: float) -> int:
    """The last position at which a column of noise is unlikely to enter a model of many classes.

    So many coefficients suffer from a penalty that the error goes on falling while nearly all the
    noise comes in. Its pull is a chi-square in the residuals, whose variance the log loss bounds.
    """
    freedom = len(data.classes) - 1
    if freedom < 2:
        return len(curve.settings) - 1
    luckiest = chdtri(freedom, min(0.05, 1 / max(len(data.names), 1))) / freedom
    pull = np.sqrt(luckiest * -np.expm1(-curve.mean) / len(data.y))
    return int(np.flatnonzero(lasso_share * curve.settings >= pull).max(initial=0))


def _entry(penalties: Floats, lengths: Floats) -> Floats:
    """Where each line of `lengths` leaves zero: back along the slope that it first has."""
    lines, first = np.arange(lengths.shape[1]), np.argmax(lengths > 0, axis=0)
    before, after = np.maximum(first - 1, 0), np.minimum(first + 1, len(penalties) - 1)
    start, rise = lengths[first, lines], lengths[after, lines] - lengths[first, lines]
    back = start / np.where(rise > 0, rise, np.inf) * (penalties[first] - penalties[after])
    return np.minimum(penalties[first] + back, penalties[before])


def _copies_notices(data: Dataset, first: Ints) -> list[Notice]:
    copies = np.flatnonzero(first != np.arange(len(first)))
    if not len(copies):
        return []
    pairs = listed([f"{data.names[j]} (as {data.names[first[j]]})" for j in copies], most=3)
    message = f"Left at zero for saying exactly the same as another column: {pairs}."
    return [Notice("copies", tuple(data.names[j] for j in copies), message)]
