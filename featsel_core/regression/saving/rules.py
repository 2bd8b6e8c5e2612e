"""The kinds of rule by which a model predicts, to their saved form and back, with every check."""

from typing import Any, TypeAlias

import numpy as np

from featsel_core.data.design import GAP, RARE, VALUE, Design
from featsel_core.data.features import Feature
from featsel_core.messages import DataError
from featsel_core.models.trees.nodes import LEAF
from featsel_core.models.trees.tree import Tree
from featsel_core.regression.bases import Basis, Bend, Bump, Product
from featsel_core.regression.linear import Linear
from featsel_core.regression.neighbourhood import Neighbourhood
from featsel_core.regression.saving import file_format as saved

Rule: TypeAlias = Linear | Neighbourhood | Tree

_HOLDS: dict[int, Any] = {VALUE: "value", GAP: "gap", RARE: "other levels"}
_CODES = {word: code for code, word in _HOLDS.items()}


def saved_rule(rule: Rule) -> saved.Rule:
    if isinstance(rule, Tree):
        return saved.Tree([_saved_node(rule, node) for node in range(len(rule.feature))])
    design = rule.design
    arrays = (design.owner, design.holds, design.mean, design.scale, design.reference[design.owner])
    terms = [
        saved.Term(column, _HOLDS.get(holds, holds), mean, scale, reference)
        for column, holds, mean, scale, reference in zip(*(a.tolist() for a in arrays), strict=True)
    ]
    if isinstance(rule, Neighbourhood):
        return saved.Local(terms, float(rule.k), np.column_stack([rule.z, rule.y]).tolist())
    bases = [_saved_basis(basis) for basis in rule.bases]
    return saved.Linear(terms, rule.weights.tolist(), bases, dict(rule.aliased))


def opened_rule(rule: saved.Rule, schema: tuple[Feature, ...]) -> Rule:
    if isinstance(rule, saved.Tree):
        return _tree(rule.nodes, schema)
    design, terms = _design(rule.terms, schema), len(rule.terms)
    if isinstance(rule, saved.Local):
        require(all(len(row) == terms + 1 for row in rule.rows), "its rows do not fit its terms")
        rows = np.array(rule.rows, order="F")
        return Neighbourhood(design, rows[:, :-1], rows[:, -1], rule.k)
    count = len(rule.weights)
    require(count == 1 + terms + len(rule.bases), "its weights do not fit its terms")
    tied = [term for alias, partners in rule.aliased.items() for term in (alias, *partners)]
    require(max(tied, default=0) < count, "it leaves out a term that it does not have")
    bases = tuple(_basis(basis, terms) for basis in rule.bases)
    made = {basis.factors for basis in bases if isinstance(basis, Product)}
    lower = {f[:i] + f[i + 1 :] for f in made if len(f) > 2 for i in range(len(f))}
    require(lower <= made, "a product lacks its lower powers")
    return Linear(design, np.array(rule.weights), bases, rule.aliased)


def _design(terms: list[saved.Term], schema: tuple[Feature, ...]) -> Design:
    owner = [term.column for term in terms]
    in_order = owner == sorted(owner) and set(owner) == set(range(len(schema)))
    require(in_order, "its terms do not fit its columns")
    reference = np.zeros(len(schema), dtype=np.int64)
    for term in terms:
        levels = len(schema[term.column].levels)
        allowed = ("other levels", *range(levels)) if levels else ("value", "gap")
        require(term.holds in allowed, "a term does not fit its column")
        reference[term.column] = term.reference
    holds = [_CODES.get(term.holds, term.holds) for term in terms]
    mean, scale = np.array([t.mean for t in terms]), np.array([t.scale for t in terms])
    return Design(
        schema, np.array(owner, np.int64), np.array(holds, np.int64), reference, mean, scale
    )


def _saved_basis(basis: Basis) -> saved.Product | saved.Bump | saved.Bend:
    if isinstance(basis, Product):
        return saved.Product(basis.factors)
    if isinstance(basis, Bump):
        return saved.Bump(basis.term, basis.centre, basis.width)
    return saved.Bend(basis.term, (basis.knot, basis.next_to_last, basis.last))


def _basis(basis: saved.Product | saved.Bump | saved.Bend, terms: int) -> Basis:
    used = basis.factors if isinstance(basis, saved.Product) else (basis.term,)
    require(max(used) < terms, "a basis function uses a term that it does not have")
    if isinstance(basis, saved.Product):
        return Product(tuple(sorted(basis.factors)))
    if isinstance(basis, saved.Bump):
        return Bump(basis.term, basis.centre, basis.width)
    require(basis.knots[0] < basis.knots[1] < basis.knots[2], "its knots are out of order")
    return Bend(basis.term, *basis.knots)


def _saved_node(tree: Tree, node: int) -> saved.Node:
    value, rows = float(tree.value[node]), float(tree.cover[node])
    if tree.feature[node] == LEAF:
        return saved.Node(value, rows)
    levels = tree.left_levels[node].tolist() if node in tree.left_levels else None
    column, left, at_most = (
        int(tree.feature[node]),
        int(tree.left[node]),
        float(tree.threshold[node]),
    )
    return saved.Node(
        value, rows, saved.Split(column, left, bool(tree.gaps_left[node]), at_most, levels)
    )


def _tree(nodes: list[saved.Node], schema: tuple[Feature, ...]) -> Tree:
    splits = {place: node.split for place, node in enumerate(nodes) if node.split}
    children = sorted(split.left + side for split in splits.values() for side in (0, 1))
    descends = all(place < split.left for place, split in splits.items())
    require(descends and children == list(range(1, len(nodes))), "its nodes do not form a tree")
    require(all(s.column < len(schema) for s in splits.values()), "a split has no column")
    tests = [node.split or saved.Split(LEAF, LEAF, False) for node in nodes]
    return Tree(
        feature=np.array([test.column for test in tests]),
        left=np.array([test.left for test in tests]),
        threshold=np.array([test.at_most for test in tests]),
        gaps_left=np.array([test.gaps_left for test in tests]),
        left_levels={n: np.array(s.levels) for n, s in splits.items() if s.levels is not None},
        value=np.array([node.value for node in nodes]),
        cover=np.array([node.rows for node in nodes]),
    )


def require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise damaged(otherwise)


def damaged(cause: str) -> DataError:
    return DataError(f"This model file is damaged: {cause}. Fit the model and save it again.")
