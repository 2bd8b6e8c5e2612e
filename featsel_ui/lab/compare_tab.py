"""Every model on the same folds."""

from featsel_core.charts.regression.errors import scores_chart
from featsel_core.headings import FIT
from featsel_core.regression import MODELS, Regressor
from featsel_core.regression.judging import judging_seconds
from featsel_core.regression.standings import Leaderboard, leaderboard
from featsel_ui import jobs, show
from featsel_ui.lab.bench import Bench

EXPLANATION = """
Every model meets the same folds. Whatever it tunes, such as λ, k or a degree, it tunes again inside
each fold's training rows, so the held-out scores come from rows that no step saw. A long grey line
between a model's two marks means that it fits its own rows far better than new ones.

**RMSE** is the root of the mean squared miss and **MAE** the mean miss, both in the target's units.
**R²** is the share of the target's variation that is explained. The **correlation** of predicted
with actual forgives a prediction that is always too high, or too spread out; R² does not. Two
models are too close to tell if their difference is within one standard error over the folds.
"""


def draw(bench: Bench, own: Regressor) -> None:
    """`own` joins the others if its settings are not the defaults."""
    entrants = list(dict.fromkeys([*(kind() for kind in MODELS.values()), own]))

    def work() -> Leaderboard:
        return leaderboard(bench.data, entrants, after=bench.after, so_far=jobs.publish)

    seconds = judging_seconds(entrants, bench.data, bench.after)
    if board := bench.job("Comparing the models", tuple(entrants), work, seconds, partial=_chart):
        show.answer(board.sentence, "The winner of many is partly lucky, so expect slightly worse.")
        _chart(board)
        show.table(board.table, FIT, height="content", alt="The scores of every model")
        show.downloads("Scores", board.table.reset_index, "model_scores")


def _chart(board: Leaderboard) -> None:
    show.chart(scores_chart(board.table, "Model"), "Each model's error")
