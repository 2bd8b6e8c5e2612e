"""A comparison from start to finish."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import pandas as pd

from featsel_core import work
from featsel_core.compare import MOST_ROWS, cost
from featsel_core.compare.answer import Comparison
from featsel_core.compare.findings import methods_table
from featsel_core.compare.metrics import METRICS, choose_metric
from featsel_core.compare.narrowing import screening_notices, some_rows
from featsel_core.compare.nested import Rounds
from featsel_core.compare.panel import Wanted, panel_of
from featsel_core.compare.remarks import remarks
from featsel_core.compare.scorer import Scorer, focus_position
from featsel_core.data.dataset import Dataset, require_dataset


def run(
    whole: Dataset,
    methods: Sequence[Wanted] | None,
    metric: str | None,
    focus: object,
    rows: int | None,
    partial: Callable[[pd.DataFrame], object] | None,
) -> Comparison:
    require_dataset(whole)
    metric, position = choose_metric(whole, metric), focus_position(whole, focus)
    data, notices = some_rows(whole, rows)
    panel = panel_of(data, methods)
    rounds = Rounds(data)
    scorer = Scorer(rounds.bench.held, METRICS[metric], position)
    stages = cost.stages(data, panel)

    with work.stage(*next(stages)):
        rounds.screen([name for member in panel.values() for name in member.columns_named])
    for name, member in panel.items():
        with work.stage(*next(stages)):
            rounds.enter(name, member)
        if partial:
            partial(methods_table(rounds.entries, scorer))
    with work.stage(*next(stages)):
        advice = rounds.advise()
    with work.stage(*next(stages)):
        findings = rounds.findings(advice)

    notices += [*screening_notices(data), *remarks(data, findings)]
    settings: dict[str, object] = {} if rows == MOST_ROWS else {"rows": rows}
    if methods is not None:
        settings["methods"] = [member.argument for member in panel.values()]
    return Comparison(
        whole,
        replace(findings, notices=notices),
        metric,
        whole.classes[position] if whole.classes else None,
        settings,
    )
