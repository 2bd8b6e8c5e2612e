"""A frozen selection, scored on a separate table."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from featsel_core import work
from featsel_core.arrays import Floats
from featsel_core.compare import MOST_ROWS
from featsel_core.compare.bench import Bench
from featsel_core.compare.held_out import HeldOut
from featsel_core.compare.judges import TITLES
from featsel_core.compare.metrics import METRICS, choose_metric
from featsel_core.compare.narrowing import some_rows
from featsel_core.compare.scorer import Scorer, focus_position
from featsel_core.data.copies import repeats
from featsel_core.data.dataset import Dataset
from featsel_core.data.features import encode
from featsel_core.data.rows import in_segment
from featsel_core.data.series import named
from featsel_core.messages import DataError, counted, listed
from featsel_core.models.scoring import guess

FEW_KNOWN = 0.05  # a smaller share of rows that the model has met hardly moves its score


@dataclass(frozen=True)
class HoldoutScore:
    metric: str
    model: str  # "linear", "boosted" or "forest"
    rows: int
    score: float
    margin: float
    score_of_all: float  # NaN if the table lacks some of the other columns
    baseline: float
    sentence: str


def score_on(
    data: Dataset,
    columns: Sequence[str],
    test_frame: pd.DataFrame,
    metric: str | None = None,
    model: str | None = None,
    focus: object = None,
) -> HoldoutScore:
    """Fit to `columns` of `data`, and score the rows of `test_frame` that have the target.

    `model` is "linear", "boosted" or "forest"; by default, cross-validation on `data` chooses.
    """
    metric, frame = choose_metric(data, metric), named(test_frame)
    if model is not None and model not in TITLES:
        raise DataError(f"There is no model {model!r}. The choices are {listed(list(TITLES))}.")
    frame, held = _with_target(data, frame)
    scorer = Scorer(held, METRICS[metric], focus_position(data, focus))
    bench = Bench(some_rows(data, MOST_ROWS)[0])

    def predict(names: list[str]) -> tuple[str, Floats]:
        train = data.only(names)
        x, judge = encode(frame, train.schema), bench.best_judge(names, model)
        return judge.kind, judge.predict(train, x)

    complete = all(source in frame for source in data.source_columns(data.names))
    with work.running():
        (kind, predicted), *others = work.parallel(
            predict, [list(columns), *([data.names] if complete else [])]
        )
    score, margin = scorer.score(predicted), scorer.margin(predicted)
    everything = scorer.score(others[0][1]) if complete else np.nan
    baseline = scorer.score(held.guessed)

    def written(value: float) -> str:
        return METRICS[metric].written(value, margin)

    beside = f"all {len(data.names):,} give {written(everything)}, and " if complete else ""
    sentence = (
        f"On {counted(len(frame), 'new row')}, the {counted(len(columns), 'kept column')} "
        f"{'gives' if len(columns) == 1 else 'give'} {METRICS[metric].title} {written(score)} "
        f"± {written(margin)}; {beside}guessing gives {written(baseline)}."
    )
    if complete and (known := _rows_met_before(data, frame, held)):
        sentence += (
            f" But {known:,} of those rows are in the first table too, so the score flatters. "
            "Test on rows that it does not hold."
        )
    return HoldoutScore(metric, kind, len(frame), score, margin, everything, baseline, sentence)


def _rows_met_before(data: Dataset, frame: pd.DataFrame, held: HeldOut) -> int:
    """How many of the rows repeat one of `data`, or 0 if its own rows repeat about as often."""
    rows, x = len(data.y), np.vstack([data.x, encode(frame, data.schema)])
    original = repeats(x, np.append(data.y, held.y)).original
    own, known = original[:rows], original[rows:] < rows
    usual = np.mean(np.bincount(own)[own] > 1)
    luck = 3 * np.sqrt(usual * (1 - usual) / len(known))
    return int(known.sum()) if known.mean() > usual + max(luck, FEW_KNOWN) else 0


def _with_target(data: Dataset, frame: pd.DataFrame) -> tuple[pd.DataFrame, HeldOut]:
    """The rows that can be scored. Those of one group count as one piece of evidence."""
    y = data.outcome.encode(frame)
    usable = ~np.isnan(y) & in_segment(frame, data.options.get("segment", {}))
    if not usable.any():
        raise DataError(
            f"No row of this table has a value of {data.target} that can be scored. "
            "It must be written as in the first table."
        )
    frame, y, groups = frame[usable], y[usable], data.options.get("groups")
    cluster = np.arange(len(y))
    if groups in frame:
        cluster = pd.factorize(frame[groups], use_na_sentinel=False)[0]
    fold = np.zeros(len(y), dtype=np.int64)
    return frame, HeldOut(y.astype(data.y.dtype), guess(data, len(y)), fold, cluster)
