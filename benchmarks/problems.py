"""Problems of other shapes than those in `planted`, from sources that can give any number of rows.

    frame, fresh, truth, options = draw("near_copies", seed=0, fresh_rows=10_000)

The target is "y", and `options` are for Dataset.
"""

import numpy as np
import pandas as pd

from benchmarks.planted import coin, correlated_normal, disguise

GROUP_ROWS = 20


def multiclass(rng, rows):
    """Four classes; some columns tell only one of them apart."""
    x = correlated_normal(rng, rows, 30, 0.4)
    pulls = [1.2 * x[:, 0] + x[:, 6], x[:, 12] - x[:, 0], 1.2 * x[:, 18], 0.8 * x[:, 24]]
    return x, (np.column_stack(pulls) + rng.gumbel(size=(rows, 4))).argmax(axis=1), range(0, 30, 6)


def imbalanced(rng, rows):
    """A class that one row in thirty has."""
    x = correlated_normal(rng, rows, 30, 0.3)
    return x, coin(rng, x[:, [0, 8, 16, 24]] @ [1.2, -1, 0.8, 0.7] - 4.7), [0, 8, 16, 24]


def heavy_tails(rng, rows):
    """Skewed columns, and errors with no finite variance."""
    x = np.exp(correlated_normal(rng, rows, 30, 0.3))
    y = x[:, 0] - 0.8 * x[:, 8] + 2 * np.log(x[:, 16]) + 0.6 * x[:, 24] + rng.standard_t(2, rows)
    return x, y, [0, 8, 16, 24]


def skewed_target(rng, rows):
    """Effects that multiply, as on prices."""
    x = correlated_normal(rng, rows, 30, 0.3)
    y = np.exp(x[:, ::6] @ [0.8, -0.6, 0.5, 0.4, -0.3] + 0.6 * rng.standard_normal(rows))
    return x, y, range(0, 30, 6)


def many_weak(rng, rows):
    """Twenty-five small effects among 100 columns."""
    x = correlated_normal(rng, rows, 100, 0.2)
    return x, x[:, ::4] @ np.resize([0.15, -0.15], 25) + rng.standard_normal(rows), range(0, 100, 4)


def near_copies(rng, rows):
    """Each useful column has two noisy copies, which correlate with it by 0.96."""
    x = rng.standard_normal((rows, 30))
    x[:, 4:12] = np.tile(x[:, :4], 2) + 0.3 * x[:, 4:12]
    y = 1.5 * x[:, 0] - x[:, 1] + x[:, 2] + 1.5 * np.abs(x[:, 3]) + rng.standard_normal(rows)
    return x, y, range(4)


def products(rng, rows):
    """Two pairs of columns, none of which matters alone."""
    x = rng.standard_normal((rows, 25))
    return x, x[:, 0] * x[:, 1] + x[:, 2] * np.sign(x[:, 3]) + rng.standard_normal(rows), range(4)


def lines_and_a_curve(rng, rows):
    """Strong and faint straight lines, which trees fit badly, and a U, which a line cannot."""
    x = correlated_normal(rng, rows, 40, 0.3)
    y = x[:, :30:5] @ [2, -2, 1.5, 1, -0.3, 0.25] + 0.4 * x[:, 35] ** 2
    return x, y + 1.2 * rng.standard_normal(rows), [*range(0, 30, 5), 35]


def ring(rng, rows):
    """A class that lies within a sphere."""
    x = rng.standard_normal((rows, 25))
    return x, coin(rng, 3.5 - 1.5 * (x[:, :3] ** 2).sum(axis=1)), range(3)


def few_rows(rng, rows):
    x = correlated_normal(rng, rows, 12, 0.3)
    return x, x[:, ::4] @ [1.5, -1, 0.8] + rng.standard_normal(rows), [0, 4, 8]


def groups(rng, rows):
    """Ten columns are the same throughout a group, as is much of the error."""
    group = np.arange(rows) // GROUP_ROWS
    x = rng.standard_normal((rows, 20))
    x[:, 10:] = rng.standard_normal((group[-1] + 1, 10))[group]
    shared = rng.standard_normal(group[-1] + 1)[group]
    y = x[:, 0] - 0.7 * x[:, 1] + 1.2 * x[:, 10] + shared + rng.standard_normal(rows)
    return x, y, [0, 1, 10]


def time(rng, rows):
    """Every column, and the error, drifts slowly."""
    drifting = correlated_normal(rng, 21, rows, 0.9).T
    x = drifting[:, :20]
    return x, x[:, :3] @ [1.5, -1, 0.8] + drifting[:, 20], range(3)


def no_signal(rng, rows):
    return rng.standard_normal((rows, 20)), rng.standard_normal(rows), []


SHAPES = {
    multiclass: 1000,
    imbalanced: 3000,
    heavy_tails: 1000,
    skewed_target: 1000,
    many_weak: 1000,
    near_copies: 1000,
    products: 1000,
    lines_and_a_curve: 1000,
    ring: 1000,
    few_rows: 80,
    groups: 1200,
    time: 1200,
    no_signal: 500,
}
NAMES = {shape.__name__: shape for shape in SHAPES}


def draw(name, seed, fresh_rows=0, rows=None) -> tuple[pd.DataFrame, pd.DataFrame, set[str], dict]:
    rng, shape = np.random.default_rng(seed), NAMES[name]
    rows = rows or SHAPES[shape]
    x, y, useful = shape(rng, rows + fresh_rows)
    frame, _, truth = disguise(rng, x, y, "", useful)
    options = {}
    if shape in (groups, time):
        frame[name] = frame.index // (GROUP_ROWS if shape is groups else 1)
        options[name] = name
    return frame[:rows], frame[rows:], truth, options
