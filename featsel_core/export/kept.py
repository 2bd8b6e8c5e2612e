"""A result as the tables that users take away."""

from collections.abc import Sequence

import pandas as pd

from featsel_core.data.dataset import Dataset
from featsel_core.data.features import with_columns


def ranking(table: pd.DataFrame) -> pd.DataFrame:
    """A result's table of columns, best first, with their names as its first column."""
    return table.sort_values("rank").rename_axis("column").reset_index()


def verdicts(features: pd.DataFrame) -> pd.DataFrame:
    return ranking(features)[["column", "verdict", "evidence"]]


def filled(methods: pd.DataFrame) -> pd.DataFrame:
    """A comparison's table of methods, without the figures that none of them has."""
    return methods.replace({"note": {"": None}}).dropna(axis="columns", how="all").reset_index()


def cut_down(frame: pd.DataFrame, data: Dataset, kept: Sequence[str]) -> pd.DataFrame:
    """Every row of `frame`, with only the kept columns and the target, if it has one."""
    sources = data.source_columns(kept)
    frame = with_columns(frame, sources)
    wanted = set(sources)
    return frame[[name for name in frame.columns if name in wanted or has_target([name], data)]]


def has_target(columns: Sequence[str], data: Dataset) -> bool:
    return data.target.strip() in map(str.strip, columns)
