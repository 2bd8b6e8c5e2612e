"""Seeded tables for timing. The target is always "y"."""

import numpy as np
import pandas as pd

from benchmarks.planted import correlated_normal


def table(rows, columns, classes=0, categories=0.0, gaps=0.0, seed=1) -> pd.DataFrame:
    """Correlated normal columns and a sparse linear target, cut into `classes` if there are any.

    `categories` is the share of columns turned into six text levels, `gaps` that of blank cells.
    """
    rng = np.random.default_rng(seed)
    x = correlated_normal(rng, rows, columns, 0.5)
    useful = np.linspace(0, columns - 1, min(8, columns // 2)).astype(int)
    y = x[:, useful] @ np.resize([1.5, -1.2, 1, -0.8, 0.7, -0.6, 0.5, 0.4], len(useful))
    y += 1.5 * rng.standard_normal(rows)
    if classes:
        y = np.searchsorted(np.quantile(y, np.arange(1, classes) / classes), y)
    frame = pd.DataFrame(x, columns=[f"x{j:05d}" for j in range(columns)])
    for name in frame.columns[: round(categories * columns)]:
        frame[name] = pd.qcut(frame[name], 6, labels=list("dbfaec")).astype("str")
    if gaps:
        frame = frame.mask(rng.random(frame.shape) < gaps)
    return frame.assign(y=y)
