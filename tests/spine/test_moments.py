import numpy as np
import pytest

from featsel_core.data.folds import FoldPlan
from featsel_core.models.linear.moments import fold_moments


@pytest.mark.parametrize("kind", ["shuffled", "time"])
def test_fold_moments_match_the_rows_even_far_from_zero(kind):
    rows = np.random.default_rng(0).normal(size=(203, 4)) + 1e8
    plan = FoldPlan(kind, np.arange(203))
    moments = fold_moments(rows[:, :3], rows[:, 3], plan)
    assert len(moments.folds) == 5
    for (train, test), (trained, held_out) in zip(plan.splits, moments.folds, strict=True):
        assert trained.scatter == pytest.approx(np.cov(rows[train].T) * (len(train) - 1), abs=1e-4)
        centred = rows[test] - rows[train].mean(axis=0)
        products = held_out.seen_from(trained) * held_out.count
        assert products == pytest.approx(centred.T @ centred, abs=1e-4)
