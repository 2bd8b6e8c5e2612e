import numpy as np
import pandas as pd

import featsel_core as fs


def dataset(frame, target="y", **options):
    return fs.Dataset(frame, target, task="regression", warn=False, **options)


def normal(rows, columns, seed=0):
    values = np.random.default_rng(seed).standard_normal((rows, columns))
    return pd.DataFrame(values, columns=[f"x{j:03d}" for j in range(columns)])


def planted(rows, columns, signal, noise=1.0, seed=0):
    frame = normal(rows, columns, seed)
    scatter = np.random.default_rng([seed, 1]).standard_normal(rows)
    return frame.assign(y=signal(frame.to_numpy()) + noise * scatter)


def houses(rows=80, seed=0):
    """Numbers, a category and gaps in both."""
    rng = np.random.default_rng(seed)
    area, age = rng.uniform(40, 200, rows).round(1), rng.uniform(0, 90, rows).round(1)
    town = rng.choice(np.array(["East", "North", "West", None]), rows)
    y = 50 + 0.01 * area**2 - 0.5 * age + 40 * (town == "West") + rng.normal(0, 8, rows)
    age[rng.random(rows) < 0.15] = np.nan
    return pd.DataFrame({"area": area, "age": age, "town": town, "y": y.round(2)})


def standardised(data):
    return (data.x - data.x.mean(axis=0)) / data.x.std(axis=0)
