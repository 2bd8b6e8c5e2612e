"""The audit: traps in a table that would make a ranking or a score mislead."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property

import numpy as np

from featsel_core import work
from featsel_core.data.audit.cautions import fold_column, rare_classes, repeated_rows, skew
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.audit.leaks import leaks
from featsel_core.data.audit.outliers import outliers
from featsel_core.data.audit.redundancy import redundancy
from featsel_core.data.audit.structure import structure
from featsel_core.data.choices import Choices
from featsel_core.data.columns import Columns
from featsel_core.data.copies import Repeats
from featsel_core.data.findings import Question, Remedy
from featsel_core.data.roles import Role
from featsel_core.data.target import Outcome
from featsel_core.messages import Notice, listed

_FEW_COLUMNS = 50  # BLAS starts no threads for so few, and holding it back would load SciPy


class Audit:
    """The questions are found at once, since they must be put before any score is shown.

    The notices that change no result wait until someone reads them.
    """

    def __init__(
        self,
        table: Encoded,
        outcome: Outcome,
        columns: Columns,
        roles: Sequence[Role],
        repeats: Repeats,
        choices: Choices,
        so_far: Sequence[Notice],
    ) -> None:
        self._table, self._outcome, self._choices = table, outcome, choices
        self._so_far = [*so_far, *repeated_rows(repeats, choices)]
        with _checking(table):
            found = leaks(table, outcome.restore(table.y))
            settled = choices.independent or choices.plan_column
            self.questions = [] if settled else structure(table, columns, roles)
        source = {feature.name: feature.source for feature in table.schema if feature.date}
        self.suspects: dict[str, str] = {}
        for leak in found:
            about = list(dict.fromkeys(source.get(name, name) for name in leak.columns))
            if not set(about) <= set(choices.known):
                self.suspects |= dict.fromkeys(leak.columns, leak.evidence)
                if all((q.kind, q.columns) != ("leak", tuple(about)) for q in self.questions):
                    self.questions.append(_leak_question(about, leak.evidence))

    @cached_property
    def notices(self) -> list[Notice]:
        table, choices = self._table, self._choices
        with _checking(table):
            later = [*rare_classes(table, choices), *skew(table, choices), *redundancy(table)]
            later += outliers(table, self._outcome)
        return [*self.questions, *self._so_far, *later, *fold_column(table, choices)]


@contextmanager
def _checking(table: Encoded) -> Iterator[None]:
    """Moves no progress bar, and lets a check that overflows on huge values find nothing."""
    budget = work.running() if len(table.names) > _FEW_COLUMNS else nullcontext()
    with np.errstate(all="ignore"), work.stage(0, 0), budget:
        yield


def _leak_question(columns: list[str], evidence: str) -> Question:
    it, them = ("it is", "it") if len(columns) == 1 else ("they are", "them")
    return Question(
        "leak",
        tuple(columns),
        f"{evidence} That is a leak unless {it} known at the time of a prediction, and a leak "
        "makes every score too good and every other column look useless.",
        (
            Remedy(f"No, leave {them} out", {"exclude": columns}),
            Remedy(f"Yes, keep {them}", {"known": columns}),
        ),
        asks=f"Will you know {listed(columns)} when you make a prediction?",
    )
