import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.data.design import design_matrix
from featsel_core.models.linear.importance import (
    chance_variance,
    covariance_within,
    linear_importance,
)


def fitted(seed, effect):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame({name: rng.standard_normal(400) for name in "abc"})
    codes = rng.integers(40, size=400)
    y = frame["a"] + effect * np.sin(codes) + rng.standard_normal(400)
    frame = frame.assign(many=[f"level {code}" for code in codes], y=y)
    data = fs.Dataset(frame, "y", categorical=["many"])
    design, terms = design_matrix(data)
    coefficients = np.linalg.lstsq(terms, data.y, rcond=None)[0]
    noise = chance_variance(data.y, data.y.mean() + terms @ coefficients)
    return design.owner, terms, coefficients, noise


def test_it_is_the_standard_deviation_of_each_contribution():
    owner, terms, coefficients, _ = fitted(0, 1.0)
    expected = [np.std(terms[:, owner == j] @ coefficients[owner == j]) for j in range(4)]
    covariance = covariance_within(terms, owner)
    assert linear_importance(coefficients, owner, covariance) == pytest.approx(expected)
    assert expected[:3] == pytest.approx(np.abs(coefficients[:3]))


def test_many_levels_of_noise_earn_nothing_and_real_ones_keep_their_worth():
    def importance(seed, effect):
        owner, terms, coefficients, noise = fitted(seed, effect)
        return linear_importance(coefficients, owner, covariance_within(terms, owner), noise)

    of_noise = np.array([importance(seed, 0.0) for seed in range(30)])
    assert np.mean(of_noise[:, 3] > of_noise[:, 1]) < 0.6
    assert importance(0, 3.0)[3] == pytest.approx(3 / np.sqrt(2), rel=0.1)
