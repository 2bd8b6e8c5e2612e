"""What it costs to fit a model hundreds of times, and the sample that bounds that."""

from typing import Any

from featsel_core.data.dataset import Dataset
from featsel_core.data.design import term_count
from featsel_core.data.sampling import sampled
from featsel_core.messages import Notice
from featsel_core.models.learners import SQUARES, TREES
from featsel_core.models.scoring import output_count
from featsel_core.models.trees.forest import forest_seconds
from featsel_core.models.trees.groves import Settings
from featsel_core.options import option

MOST_ROWS = 20_000  # for trees, and for a linear model of ten classes or more
MOST_SCORES = 200_000  # rows times outputs, for a linear model that is fitted by iteration


def rows_for_search(name: str, data: Dataset, all_rows: bool) -> tuple[Dataset, list[Notice]]:
    """The rows on which to fit the model `name` hundreds of times: all, or a sample that says so.

    Least squares reads the rows once however often it is fitted, so it always has them all.
    """
    if all_rows or name in SQUARES:
        return data, []
    most = MOST_ROWS if name in TREES else max(MOST_SCORES // output_count(data), MOST_ROWS)
    return sampled(data, most)


def all_rows_option() -> Any:
    return option(False, "Use all rows", "Otherwise a slow search of a long table uses a sample.")


def fit_seconds(name: str, data: Dataset, features: float) -> float:
    """Roughly what one fit in a search costs one core, on that many of the features."""
    rows, outputs = len(data.y), output_count(data)
    if name == "forest":
        return forest_seconds(rows, features, len(data.classes), Settings.trees)
    if name == "xgboost":
        return 0.003 + 2.5e-7 * rows * outputs * (1 + features)
    width = term_count(data) / max(len(data.names), 1)
    passes = 3 * outputs**0.15 * width**0.45  # more, the more weights a step adds or drops
    return 7e-5 + 1.6e-10 * passes * rows * outputs * (25 + 2 * features * width)
