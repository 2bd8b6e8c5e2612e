import numpy as np
import pandas as pd
import pytest
import xgboost

import featsel_core as fs
from featsel_core.compare.corrections import LEARNING_RATE, fit_corrections
from featsel_core.models.learners import fit_linear

ROWS, DEPTH, ROUNDS = 600, 3, 12


def twisted(classes):
    """Few enough values that each has a bin, with gaps, and a category in an interaction."""
    rng = np.random.default_rng(classes)
    frame = pd.DataFrame(rng.integers(-9, 10, (ROWS, 3)).astype(float), columns=list("abc"))
    frame["d"] = rng.choice(list("pqrst"), ROWS)
    y = frame["a"] * frame["b"] / 20 + (frame["d"] == "r") * frame["c"] / 2 + rng.normal(size=ROWS)
    frame["b"] = frame["b"].mask(rng.random(ROWS) < 0.15)
    return fs.Dataset(frame.assign(y=pd.qcut(y, classes, labels=False) if classes else y), "y")


@pytest.mark.parametrize(
    ("classes", "objective"),
    [
        (0, {"objective": "reg:squarederror"}),
        (2, {"objective": "binary:logistic"}),
        (3, {"objective": "multi:softprob", "num_class": 3}),
    ],
)
def test_the_trees_are_those_of_xgboost(classes, objective):
    data = twisted(classes)
    linear = fit_linear(data)
    start = linear.predict(data.x)
    margins = np.log(start[:, 1] / start[:, 0] if classes == 2 else start) if classes else start
    matrix = xgboost.DMatrix(
        data.x, data.y, base_margin=margins, feature_types=list("qqqc"), enable_categorical=True
    )
    settings = {"max_depth": DEPTH, "eta": LEARNING_RATE, "max_cat_to_onehot": 10, "nthread": 1}
    theirs = xgboost.train(objective | settings, matrix, ROUNDS)

    stages = fit_corrections(data, linear, DEPTH, ROUNDS).stages(data.x, [4, ROUNDS])

    for rounds, ours in zip([4, ROUNDS], stages, strict=True):
        expected = theirs.predict(matrix, iteration_range=(0, rounds))
        np.testing.assert_allclose(ours[:, 1] if classes == 2 else ours, expected, atol=1e-4)
        assert np.abs(ours - start).max() > 0.1
