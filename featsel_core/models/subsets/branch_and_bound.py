"""The exact best subset of every size for least squares, by branch and bound.

A node of the search is a subset, some of whose features are still free to be dropped. Dropping
never lowers the residual sum of squares, so a branch is cut once that sum shows that nothing in it
can beat the best subsets known (Furnival and Wilson, 1974). The weightiest features are branched
on first, which makes the largest branches the likeliest to be cut. Their price plays no part in
that order: a wide, useless category left till last would blunt every bound above it.

A second bound cuts most where columns are little correlated: dropping several terms adds at least
the sum of their squared slopes, each over its entry in any diagonal matrix that exceeds the inverse
Gram matrix. That matrix's largest eigenvalue gives one, and its absolute row sums another.
"""

from typing import NamedTuple

import numpy as np
from scipy.linalg import cho_factor, cho_solve

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import inlined, kernel
from featsel_core.models.linear.squares import LEAST_PENALTY
from featsel_core.models.subsets.criteria import EXACT_FIT
from featsel_core.work import report

MOST_FEATURES = 60  # a subset is the bits of one integer
_NODES_AT_ONCE = 20_000
_BETTER = 1 - 1e-9  # so that subsets equal but for rounding are not all visited


class TooManyNodes(Exception):
    """The bounds cut too little, as when many columns matter about equally."""


class _Tree(NamedTuple):
    """The nodes from the root down to the present one, by depth, and what has been found."""

    tableau: Floats  # the lower half of [[0, slopesᵀ], [slopes, inverse Gram]] of free terms
    top: Ints  # the row at which each depth's tableau starts, below the one before
    free: Ints  # the features that may be dropped, the weightiest first
    place: Ints  # by feature: where its terms start in the tableau
    harm: Floats  # by feature: how much dropping it adds to the sum of squares
    least_harm: Floats  # by feature: what it adds at least, whatever is dropped with it
    ceiling: Floats  # by row of the present tableau: the diagonal for the second bound
    mildest: Floats  # the least harms of the features already branched on, rising
    free_count: Ints
    waiting: Ints  # how many of them are yet to be branched on
    members: Ints
    squares: Floats
    weight: Floats  # the product of the members' factors
    widths: Ints
    factors: Floats
    dearest: Ints  # the features by falling factor
    best: Floats  # by size: the least squares times weight
    best_members: Ints


def best_subsets(
    scatter: Floats, outputs: int, widths: Ints, factors: Floats, most_nodes: float = np.inf
) -> list[Ints]:
    """For each size from 0, the features with the least residual sum of squares times `factors`.

    `scatter` holds the centred cross-products of [terms that always stay, the features' terms,
    outputs]. Feature j has `widths[j]` terms, and taking it multiplies the sum by `factors[j]`.
    Past `most_nodes`, each counted by its cost in terms and outputs, it raises TooManyNodes.
    """
    features, terms, side = len(widths), len(scatter) - outputs, outputs + widths.sum()
    if not features:
        return [np.arange(0)]
    scatter = scatter / (scatter.diagonal()[:terms].max() or 1.0)
    gram, pull = scatter[:terms, :terms], scatter[:terms, terms:]
    factor = cho_factor(gram + LEAST_PENALTY * np.eye(terms))
    slopes, inverse = cho_solve(factor, pull), cho_solve(factor, np.eye(terms))
    total, fixed = np.trace(scatter[terms:, terms:]) or 1.0, terms - widths.sum()
    # Units in which the inverse has an even diagonal and no eigenvalue above 1.
    inverse, units = inverse[fixed:, fixed:], np.sqrt(inverse.diagonal()[fixed:])
    units *= np.sqrt(np.linalg.eigvalsh(inverse / np.outer(units, units))[-1])
    # A tableau is worked out from its parent's, which has lost a feature at each depth above.
    top = np.cumsum([0, side, *(side - np.cumsum([0, *np.sort(widths)]))])
    tree = _Tree(
        tableau=np.zeros((top[-1], side)),
        top=top,
        free=np.tile(np.arange(features), (features + 1, 1)),
        place=np.tile(outputs + np.cumsum(widths) - widths, (features + 1, 1)),
        harm=np.zeros((features + 1, features)),
        least_harm=np.zeros((features + 1, features)),
        ceiling=np.zeros(side),
        mildest=np.zeros((features + 1, features)),
        free_count=np.full(features + 1, features),
        waiting=np.full(features + 1, -1),
        members=np.full(features + 1, 2**features - 1),
        squares=np.full(features + 1, total * (1 + EXACT_FIT) - np.vdot(slopes, pull)),
        weight=np.full(features + 1, factors.prod()),
        widths=widths,
        factors=factors,
        dearest=np.argsort(-factors),
        best=np.full(features + 1, np.inf),
        best_members=np.full(features + 1, 2**features - 1),
    )
    tree.tableau[outputs:side] = np.hstack([slopes[fixed:], inverse / units]) / units[:, None]
    depth, rounds, cost = 0, 0, widths.mean() * (1 + outputs / 60)
    while depth >= 0:
        if rounds * _NODES_AT_ONCE * cost > most_nodes:
            raise TooManyNodes
        depth, rounds = _search(tree, outputs, depth), rounds + 1
        report(rounds / (rounds + 20))  # how many nodes are left cannot be known
    return [np.flatnonzero(members >> np.arange(features) & 1) for members in tree.best_members]


@kernel
def _search(tree: _Tree, outputs: int, depth: int) -> int:
    """Visit some nodes, depth first. Returns the depth to go on from, or −1 at the end."""
    free, place, widths, factors = tree.free, tree.place, tree.widths, tree.factors
    free_count, waiting, mildest, best = tree.free_count, tree.waiting, tree.mildest, tree.best
    rows = np.empty(tree.tableau.shape[1], dtype=np.int64)
    for row in range(outputs):
        rows[row] = row
    for _ in range(_NODES_AT_ONCE):
        if waiting[depth] < 0:
            _open(tree, outputs, depth, rows)
        if waiting[depth] == 0:
            depth -= 1
            if depth < 0:
                break
            continue
        # The branch drops this feature, keeps those before it, and may drop those after it.
        waiting[depth] -= 1
        at = waiting[depth]
        dropped, later = free[depth, at], 0
        for position in range(at + 1, free_count[depth]):
            later |= 1 << free[depth, position]
        squares = tree.squares[depth] + tree.harm[depth, dropped]
        weight = tree.weight[depth] / factors[dropped]
        newest, slot = tree.least_harm[depth, free[depth, at + 1]], free_count[depth] - at - 2
        while slot and mildest[depth, slot - 1] > newest:
            mildest[depth, slot] = mildest[depth, slot - 1]
            slot -= 1
        mildest[depth, slot] = newest
        least = tree.squares[depth] + tree.least_harm[depth, dropped]
        lightest, further, hopeful = weight, 0, False
        for feature in tree.dearest:
            if later >> feature & 1:
                least, lightest = least + mildest[depth, further], lightest / factors[feature]
                further += 1
                size = len(widths) - depth - 1 - further
                if max(least, squares) * lightest < best[size] * _BETTER:
                    hopeful = True
                    break
        if not hopeful:
            continue
        kept = outputs
        for position in range(at + 1, free_count[depth]):
            feature = free[depth, position]
            free[depth + 1, position - at - 1], place[depth + 1, feature] = feature, kept
            for term in range(widths[feature]):
                rows[kept] = place[depth, feature] + term
                kept += 1
        terms = range(place[depth, dropped], place[depth, dropped] + widths[dropped])
        here, below = tree.tableau[tree.top[depth] :], tree.tableau[tree.top[depth + 1] :]
        _drop(here, below, outputs, rows, kept, terms)
        depth += 1
        free_count[depth], waiting[depth] = free_count[depth - 1] - at - 1, -1
        tree.members[depth] = tree.members[depth - 1] ^ (1 << dropped)
        tree.squares[depth], tree.weight[depth] = squares, weight
    return depth


@kernel
def _open(tree: _Tree, outputs: int, depth: int, rows: Ints) -> None:
    """Score each subset one feature smaller than the node, and sort the free features by harm."""
    free, harm, factors = tree.free, tree.harm, tree.factors
    squares, size = tree.squares[depth], len(factors) - depth - 1
    here, below = tree.tableau[tree.top[depth] :], tree.tableau[tree.top[depth + 1] :]
    end = outputs
    for position in range(tree.free_count[depth]):
        end += tree.widths[free[depth, position]]
    _lower_ceiling(here, outputs, end, tree.ceiling)
    for position in range(tree.free_count[depth]):
        feature = free[depth, position]
        start, least, rise = tree.place[depth, feature], 0.0, 0.0
        terms = range(start, start + tree.widths[feature])
        for term in terms:
            slopes = 0.0
            for output in range(outputs):
                slopes += here[term, output] ** 2
            least += slopes / tree.ceiling[term]
        if tree.widths[feature] == 1:
            rise = slopes / here[start, start]
        else:
            _drop(here, below, outputs, rows, outputs, terms)
            for output in range(outputs):
                rise += here[output, output] - below[output, output]
        harm[depth, feature], tree.least_harm[depth, feature] = rise, least
        value = (squares + rise) / factors[feature]
        if value * tree.weight[depth] < tree.best[size] * _BETTER:
            tree.best[size] = value * tree.weight[depth]
            tree.best_members[size] = tree.members[depth] ^ (1 << feature)
        while position:
            before = free[depth, position - 1]
            if squares + harm[depth, before] >= (squares + rise) * _BETTER:
                break
            free[depth, position] = before
            position -= 1
        free[depth, position] = feature
    tree.waiting[depth] = tree.free_count[depth] - 1


@inlined
def _lower_ceiling(here: Floats, outputs: int, end: int, ceiling: Floats) -> None:
    """The free terms' absolute row sums or, if those are higher on average, the eigenvalue: 1."""
    total = 0.0
    for a in range(outputs, end):
        own = 0.0
        for b in range(outputs, a):
            own += abs(here[a, b])
            ceiling[b] += abs(here[a, b])
        ceiling[a], total = own + here[a, a], total + 2 * own + here[a, a]
    if total > end - outputs:
        for a in range(outputs, end):
            ceiling[a] = 1.0


@kernel
def _drop(here: Floats, below: Floats, outputs: int, rows: Ints, kept: int, terms: range) -> None:
    """Fill the tableau `below` with the first `kept` of `rows`, once `terms` are dropped.

    Of the outputs' corner only the diagonal is ever read.
    """
    size = kept + len(terms)
    for at in range(len(terms)):
        rows[kept + at] = terms.start + at
    for a in range(size):
        if a < outputs:
            below[a, a] = here[a, a]
            continue
        for b in range(a + 1):
            below[a, b] = here[max(rows[a], rows[b]), min(rows[a], rows[b])]
    for last in range(size - 1, kept - 1, -1):
        for a in range(last):
            ratio = below[last, a] / below[last, last]
            if a < outputs:
                below[a, a] -= ratio * below[last, a]
                continue
            for b in range(a + 1):
                below[a, b] -= ratio * below[last, b]
