"""The maximal information coefficient, with what chance scores and simulated p-values."""

from dataclasses import dataclass, replace

import numpy as np

from featsel_core import work
from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.data.sampling import sampled
from featsel_core.filters.dependence import withheld, without_copies
from featsel_core.filters.measures.grids import most_cells
from featsel_core.filters.measures.mic_axes import Axis, mic_of_axes
from featsel_core.filters.measures.p_values import simulated_log_p
from featsel_core.options import option
from featsel_core.selection import Method, Ranking, Selection

MOST_ROWS = 10_000
SHUFFLES = (100, 4000)  # the fewest and the most behind a p-value; more where they are cheap
SHUFFLING_SECONDS = 3.0  # by the cost formula, never by the clock, so that answers repeat
FLOOR = 0.95  # the noise floor is the score that this share of shuffles stay under


@dataclass(frozen=True, eq=False)
class Scores:
    """Each feature's MIC. Features that score alike by chance share one simulation."""

    mic: Floats
    stand_in: Ints  # the feature whose shuffles serve for it; -1 for a constant

    @property
    def kinds(self) -> int:
        return len(np.unique(self.stand_in))


@dataclass(frozen=True, kw_only=True)
class MIC(Method):
    title = "MIC"
    family = "filter"
    summary = "Is there a grid on the scatter plot in which the column pins the target down?"
    explanation = r"""
The **maximal information coefficient** (Reshef and others, 2011) lays grids over the scatter plot
and takes the one with the most mutual information $I$, scaled to run from 0 to 1:

$$\text{MIC} = \max_{ab\,\le\,n^\alpha} \frac{I(\text{best grid of } a \times b)}{\ln\min(a,b)}$$

A line, a wave and a parabola all score 1 when free of noise. For two numbers the score equals
minepy's. A category's levels are put in the order that the data suggest. A number with gaps scores
the larger of its gaps' MIC and its values' MIC times the share of rows that are filled.

**Pure noise does not score 0**: about 0.18 at 600 rows, and less for a column with few values. So
columns are ranked by how far they rise above their own **chance** score. The **p-value** and the
**noise floor**, which 95% of unrelated columns stay under, come from shuffling the target.

**Default cut.** A false discovery rate of 0.05 once there are p-values; before that, the top ten.

**Pitfalls.** Correlation finds a weak straight line with far fewer rows. MIC misses columns that
matter only together, and keeps columns that repeat each other.
"""

    alpha: float = option(
        0.6,
        "Grid size (α)",
        "Grids have up to (rows to the power α) cells. Larger sees finer shapes, and more noise.",
        span=(0.3, 0.8),
        limits=(0.01, 1),
    )
    c: float = option(
        15.0,
        "Search depth (c)",
        "How many places are tried for each cut. Lower is faster and slightly less exact.",
        span=(1.0, 30.0),
        limits=(0.01, 1000),
    )
    all_rows: bool = option(False, "Use all rows", f"Else a sample is used past {MOST_ROWS:,}.")
    p_values: bool = False  # no control: a page asks for them once its first chart is up

    def rank(self, data: Dataset) -> Ranking:
        share = replace(self, p_values=False).seconds(data) / self.seconds(data)
        data, notices = sampled(data, self._row_count(data))
        distinct, copies = without_copies(data)
        with work.stage(0, 0.8 * share):
            found = work.each(self._scores, [data, distinct] if copies else [data])
        mic, judged = found[0].mic, found[-1]
        chance, count = np.zeros(len(mic)), 5 if len(distinct.y) < 2000 else 2
        with work.stage(0.8 * share, share):
            for j, shuffled in self._shuffled(distinct, judged, count).items():
                chance[judged.stand_in == j] = shuffled.mean()
        ranking = Ranking(
            measure="Maximal information coefficient",
            score=mic,
            order_by=np.round((judged.mic - chance) / np.maximum(1 - chance, 1e-9), 12),
            columns={"chance": chance} | ({"without_copies": judged.mic} if copies else {}),
            details=judged,
            notices=notices + copies,
        )
        with work.stage(share, 1):
            return self._tested(ranking, distinct) if self.p_values else ranking

    def with_p_values(
        self, result: Selection, data: Dataset, progress: work.Progress | None = None
    ) -> Selection:
        """What `MIC(p_values=True)` gives, from this method's `result` without scoring again."""
        if self.p_values:
            return result
        with work.running(progress):
            distinct = without_copies(sampled(data, self._row_count(data))[0])[0]
            ranking = self._tested(result.ranking, distinct)
            return Selection.of(replace(self, p_values=True), data, ranking)

    def _tested(self, ranking: Ranking, data: Dataset) -> Ranking:
        if not data.plan.independent:
            return replace(ranking, notices=[*ranking.notices, withheld(data)])
        scores: Scores = ranking.details
        count = self._shuffles(len(data.y), scores.kinds)
        log_p, floor = np.zeros((2, len(scores.mic)))
        for j, shuffled in self._shuffled(data, scores, count).items():
            alike = scores.stand_in == j
            log_p[alike] = simulated_log_p(scores.mic[alike], shuffled)
            floor[alike] = np.quantile(shuffled, FLOOR)
        return replace(ranking, log_p=log_p, columns={**ranking.columns, "noise_floor": floor})

    def _scores(self, data: Dataset) -> Scores:
        target, varying = self._target(data), np.flatnonzero(data.varies).tolist()

        def score(j: int) -> tuple[float, tuple[int, ...], tuple[int, float]]:
            column = self._axis(data, j)
            return mic_of_axes(column, target, self.alpha, self.c), *column.likeness()

        found = dict(
            zip(varying, work.spread(score, varying, self._cost(len(data.y))), strict=True)
        )
        luckiest = {found[j][1]: j for j in sorted(varying, key=lambda j: found[j][2])}
        scores = Scores(np.zeros(len(data.names)), np.full(len(data.names), -1))
        for j, (mic, kind, _) in found.items():
            scores.mic[j], scores.stand_in[j] = mic, luckiest[kind]
        return scores

    def _shuffled(self, data: Dataset, scores: Scores, count: int) -> dict[int, Floats]:
        """For each stand-in, its scores against `count` shuffles of the target."""
        target = self._target(data)
        axes = {j: self._axis(data, j) for j in np.unique(scores.stand_in).tolist() if j >= 0}

        def score(task: tuple[int, int]) -> float:
            order = data.rng("shuffle", data.names[task[0]], task[1]).permutation(len(data.y))
            return mic_of_axes(axes[task[0]], target.take(order), self.alpha, self.c)

        tasks = [(j, turn) for j in axes for turn in range(count)]
        found = work.spread(score, tasks, self._cost(len(data.y)))
        return dict(zip(axes, np.reshape(found, (-1, count)), strict=True))

    def _axis(self, data: Dataset, j: int) -> Axis:
        return Axis.of(data.x[:, j], data.level_counts[j], self.alpha)

    def _target(self, data: Dataset) -> Axis:
        return Axis.of(data.y, len(data.classes), self.alpha)

    def _row_count(self, data: Dataset) -> int:
        return len(data.y) if self.all_rows else min(len(data.y), MOST_ROWS)

    def _shuffles(self, rows: int, kinds: int) -> int:
        return int(np.clip(SHUFFLING_SECONDS / (max(kinds, 1) * self._cost(rows)), *SHUFFLES))

    def _cost(self, rows: int) -> float:
        """The seconds that two numbers without ties take, the cores sharing such pairs."""
        cells = most_cells(rows, self.alpha)
        return 8e-5 + 3e-9 * rows * cells + (self.c * cells) ** 2 * (5e-10 + 8e-12 * cells)

    def seconds(self, data: Dataset) -> float:
        kinds = min(len(data.names), 3 + int(np.count_nonzero(data.level_counts)) // 2)  # a guess
        testing = self.seconds_for_p_values(data, kinds) if self.p_values else 0
        return 1e-3 + (len(data.names) + 3 * kinds) * self._seconds_each(data) + testing

    def seconds_for_p_values(self, data: Dataset, kinds: int) -> float:
        """`kinds` is that of a result's `details`."""
        shuffles = self._shuffles(self._row_count(data), kinds) if data.plan.independent else 0
        return kinds * shuffles * self._seconds_each(data)

    def _seconds_each(self, data: Dataset) -> float:
        """Classes and categories leave fewer places to cut."""
        categories = np.count_nonzero(data.level_counts) / max(len(data.names), 1)
        lighter = (0.45 if data.classes else 1) * (1 - 0.7 * categories)
        return lighter * self._cost(self._row_count(data))
