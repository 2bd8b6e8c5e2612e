"""Basis functions: further terms, made from the standardised ones, that let a linear model bend."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import TypeAlias

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.design import VALUE, Design
from featsel_core.messages import DataError

MOST_ADDED_TERMS = 1000
MOST_CELLS = 50_000_000  # of added terms, where all rows are needed at once
_SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Product:
    """Terms multiplied together; one that is listed twice is squared."""

    factors: tuple[int, ...]

    def values(self, z: Floats) -> Floats:
        return math.prod((z[:, term] for term in self.factors[1:]), start=z[:, self.factors[0]])

    def name(self, design: Design) -> str:
        return " × ".join(
            design.terms[term] + (str(power).translate(_SUPERSCRIPTS) if power > 1 else "")
            for term, power in Counter(self.factors).items()
        )


@dataclass(frozen=True)
class Bump:
    """exp(−(z − centre)² / 2·width²)."""

    term: int
    centre: float
    width: float

    def values(self, z: Floats) -> Floats:
        return np.exp(-0.5 * ((z[:, self.term] - self.centre) / self.width) ** 2)

    def name(self, design: Design) -> str:
        return _placed("bump", self.term, self.centre, design)


@dataclass(frozen=True)
class Bend:
    """A natural cubic spline's term: 0 up to `knot`, and straight beyond the `last` knot.

    It is d(knot) − d(next_to_last), where d(k) = ((z − k)₊³ − (z − last)₊³) / (last − k).
    """

    term: int
    knot: float
    next_to_last: float
    last: float

    def values(self, z: Floats) -> Floats:
        column = z[:, self.term]
        inside, beyond = np.minimum(column, self.last), np.maximum(column - self.last, 0.0)
        cubic = self._cubed(inside, self.knot) - self._cubed(inside, self.next_to_last)
        return cubic + 3 * (self.next_to_last - self.knot) * beyond

    def _cubed(self, column: Floats, knot: float) -> Floats:
        past = np.maximum(column - knot, 0.0)
        return past * past * past / (self.last - knot)  # many times as fast as ** 3

    def name(self, design: Design) -> str:
        return _placed("bend", self.term, self.knot, design)


Basis: TypeAlias = Product | Bump | Bend


def expanded(design: Design, bases: Sequence[Basis], x: Floats) -> Floats:
    """Rows by terms, column-major: the standardised ones, and then the basis functions."""
    if len(x) * len(bases) > MOST_CELLS:
        raise DataError(
            f"{len(bases):,} added terms for {len(x):,} rows are more than the {MOST_CELLS:,} "
            "cells that this can hold. Use fewer terms, or keep a segment of the rows."
        )
    z = design.matrix(x)
    if not bases:
        return z
    terms = np.empty((z.shape[1] + len(bases), len(z)))
    terms[: z.shape[1]] = z.T
    for term, basis in zip(terms[z.shape[1] :], bases, strict=True):
        term[:] = basis.values(z)
    return terms.T


def products(design: Design, x: Floats, degree: int, interactions: bool) -> tuple[Basis, ...]:
    """All powers, and with `interactions` all products, of 2 to `degree` terms."""
    if degree == 1:
        return ()
    made = _products(design, x, degree, interactions)
    remedy = "Lower the degree, turn interactions off" if interactions else "Lower the degree"
    return _limited(made, f"Degree {degree}", remedy)


def _products(design: Design, x: Floats, degree: int, interactions: bool) -> Iterator[Product]:
    highest = _distinct(design, x, degree + 1) - 1  # a power beyond this repeats the lower ones
    usable = np.flatnonzero(highest).tolist()
    level: list[tuple[int, ...]] = [(term,) for term in usable]
    for _ in range(1, degree):
        below, level = level, []
        for factors in below:
            last = factors[-1]
            others = usable if interactions else []
            again = [last] if factors.count(last) < highest[last] else []
            for term in again + [t for t in others if design.owner[t] > design.owner[last]]:
                level.append((*factors, term))
                yield Product(level[-1])


def bumps(design: Design, x: Floats, count: int, width: float) -> tuple[Basis, ...]:
    """Up to `count` for each number, closer together where its values are."""
    if count == 0:
        return ()
    made = (
        Bump(term, float(centre), float(width * gap))
        for term, centres in _quantiles(design, x, (np.arange(count) + 0.5) / count, spare=2)
        for centre, gap in zip(
            centres, np.gradient(centres) if centres[1:].size else [1], strict=True
        )
    )
    return _limited(made, f"Using {count} bumps a column", "Use fewer bumps")


def bends(design: Design, x: Floats, knots: int) -> tuple[Basis, ...]:
    """A natural cubic spline for each number, with up to `knots` knots at its quantiles."""
    if knots == 2:
        return ()
    edge = 0.25 / knots
    made = (
        Bend(term, knot, *places[-2:].tolist())
        for term, places in _quantiles(design, x, np.linspace(edge, 1 - edge, knots), spare=0)
        for knot in places[:-2].tolist()
    )
    return _limited(made, f"Using {knots} knots a column", "Use fewer knots")


def _quantiles(
    design: Design, x: Floats, shares: Floats, spare: int
) -> Iterator[tuple[int, Floats]]:
    """Each number's distinct quantiles, `spare` fewer at least than it has distinct values."""
    distinct = _distinct(design, x, len(shares) + spare)
    for term in np.flatnonzero(distinct > 2).tolist():
        places = np.unique(np.quantile(_values(design, x, term), shares, method="inverted_cdf"))
        yield term, places[: distinct[term] - spare]


def _distinct(design: Design, x: Floats, enough: int) -> Ints:
    """How many values each term has, counted up to `enough`."""
    early = np.sort(design.matrix(x[:200]), axis=0)
    counts = 1 + np.count_nonzero(early[1:] != early[:-1], axis=0)
    numbers = design.holds == VALUE
    if len(x) > len(early):
        for term in np.flatnonzero(numbers & (counts < enough)).tolist():
            counts[term] = len(np.unique(_values(design, x, term)))
    return np.where(numbers, np.minimum(counts, enough), np.where(design.mean < 1, 2, 1))


def _values(design: Design, x: Floats, term: int) -> Floats:
    """One number's term, without the rest of the matrix."""
    column = (x[:, design.owner[term]] - design.mean[term]) / design.scale[term]
    return np.where(np.isnan(column), 0.0, column)


def _limited(bases: Iterator[Basis], cause: str, remedy: str) -> tuple[Basis, ...]:
    made = tuple(islice(bases, MOST_ADDED_TERMS + 1))
    if len(made) > MOST_ADDED_TERMS:
        raise DataError(
            f"{cause} would add more than {MOST_ADDED_TERMS:,} terms, which is the limit. "
            f"{remedy} or start from a selection of fewer columns."
        )
    return made


def _placed(shape: str, term: int, place: float, design: Design) -> str:
    return f"{design.terms[term]}: {shape} at {design.mean[term] + place * design.scale[term]:.6g}"
