"""Best subset selection against brute force and the textbook's tables."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from benchmarks.tables import table
from featsel_core.models.subsets import branch_and_bound
from featsel_core.work import Cancelled
from featsel_core.wrappers import best_subset
from tests.tables import reference


def squares_left(x, y):
    return np.sum((y - x @ np.linalg.lstsq(x, y, rcond=1e-9)[0]) ** 2)


@pytest.mark.parametrize("seed", range(16))
def test_branch_and_bound_equals_brute_force(seed):
    rng = np.random.default_rng(seed)
    widths = rng.integers(1, 2 + 2 * (seed % 2), 9)
    fixed, outputs, terms = seed % 3, 1 + seed % 4 // 2, seed % 3 + widths.sum()
    x = rng.standard_normal((60, terms)) @ (
        np.eye(terms) + rng.normal(0, seed / 20, (terms, terms))
    )
    if seed % 5 == 0:
        x[:, -1], x[:, -3] = x[:, -4] - x[:, -5], 0.0
    y = x @ rng.normal(0, 0.2, (terms, outputs)) + rng.standard_normal((60, outputs))
    factors, owner = np.exp(0.04 * widths), np.repeat(np.arange(-1, 9), [fixed, *widths])

    def value(subset):
        return squares_left(x[:, np.isin(owner, [-1, *subset])], y) * factors[list(subset)].prod()

    rows = np.hstack([x, y])
    for size, subset in enumerate(
        branch_and_bound.best_subsets(rows.T @ rows, outputs, widths, factors)
    ):
        assert len(subset) == size
        assert value(subset) == pytest.approx(min(map(value, combinations(range(9), size))))


def test_hitters():
    result = fs.BestSubset(criterion="bic").run(fs.Dataset(reference("hitters.csv"), "Salary"))
    assert set(result.selected) == {"AtBat", "Hits", "Walks", "CRBI", "Division", "PutOuts"}
    shared = {"Hits", "Walks", "Division", "PutOuts"}
    assert set(result.keep(top=7).selected) == {*shared, "CAtBat", "CHits", "CHmRun"}
    assert set(result.details.forward_columns(7)) == {*shared, "AtBat", "CRBI", "CWalks"}
    assert [len(result.keep(top=k).selected) for k in range(20)] == list(range(20))


def test_credit_beside_forward_stepwise():
    result = fs.BestSubset().run(fs.Dataset(reference("credit.csv"), "Balance", exclude=["ID"]))
    assert set(result.keep(top=4).selected) == {"Income", "Limit", "Cards", "Student"}
    four = result.details.beside_forward().loc[4]
    assert (four["only in best"], four["only in forward"]) == ("Cards", "Rating")
    assert four["best R²"] > four["forward R²"]


def test_each_fold_makes_its_own_search():
    data = fs.Dataset(table(60, 7), "y")
    errors = []
    for train, test in data.plan.splits:
        x, y = data.x - data.x[train].mean(axis=0), data.y - data.y[train].mean()
        best = min(combinations(range(7), 4), key=lambda s: squares_left(x[train][:, s], y[train]))
        slopes = np.linalg.lstsq(x[train][:, best], y[train])[0]
        errors.append(np.mean((y[test] - x[test][:, best] @ slopes) ** 2))
    np.testing.assert_allclose(fs.BestSubset().run(data).details.curve.by_fold[4], errors)


def test_classes_are_searched_by_least_squares_on_their_indicators():
    data = fs.Dataset(table(200, 7, classes=3), "y")
    x, members = data.x - data.x.mean(axis=0), np.eye(3)[data.y]
    result = fs.BestSubset().run(data)
    for size in range(8):
        best = min(combinations(range(7), size), key=lambda s: squares_left(x[:, s], members))
        assert tuple(result.details.subset(size)) == best
    assert [notice.kind for notice in result.notices] == ["least_squares_on_classes"]


@pytest.mark.parametrize("columns", [80, 700])
def test_a_wide_table_is_narrowed_and_says_so(columns):
    frame = table(90, columns)
    data = fs.Dataset(frame.assign(y=frame["y"] + 9 * frame["x00007"] - 9 * frame["x00033"]), "y")
    result = fs.BestSubset().run(data)
    assert set(result.keep(top=2).selected) == {"x00007", "x00033"}
    assert [notice.kind for notice in result.notices] == ["narrowed"]
    with pytest.raises(fs.DataError, match="Stepwise"):
        fs.BestSubset(size=50).run(data)


def test_a_search_that_would_take_hours_can_be_cancelled():
    reports = []

    def progress(done):
        reports.append(done)
        if len(reports) > 30:
            raise Cancelled

    with pytest.raises(Cancelled):
        fs.BestSubset(widest=60, criterion="aic").run(
            fs.Dataset(table(400, 60, classes=10), "y"), progress
        )


def test_a_search_that_proves_slow_is_narrowed_unless_a_width_is_set(monkeypatch):
    x = np.random.default_rng(0).normal(size=(2000, 25))
    frame = pd.DataFrame(x[:, 1:]).add_prefix("x").assign(y=x.sum(axis=1))
    data = fs.Dataset(frame, "y")
    monkeypatch.setattr(best_subset, "MOST_NODES", 1)
    narrowed = fs.BestSubset(criterion="bic").run(data)
    assert [notice.kind for notice in narrowed.notices] == ["narrowed"]
    assert narrowed.details.sizes[-1] == best_subset.ALWAYS_EXACT
    assert len(fs.BestSubset(criterion="bic", widest=24).run(data).selected) == 24


@pytest.mark.parametrize("levels", [[40], [6, 6, 6, 6], [25, 12, 3]])
def test_useless_categories_do_not_blunt_the_bounds(monkeypatch, levels):
    monkeypatch.setattr(best_subset, "MOST_NODES", 1_000_000)
    frame, rng = table(1000, 32), np.random.default_rng(0)
    for name, count in zip(frame.columns[1::4], levels, strict=False):
        frame[name] = [f"level {level}" for level in rng.integers(count, size=1000)]
    result = fs.BestSubset(criterion="aic").run(fs.Dataset(frame, "y"))
    assert not result.notices and result.details.sizes[-1] == 32
