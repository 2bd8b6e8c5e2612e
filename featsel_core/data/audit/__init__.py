"""The audit: traps in a table that would make a ranking or a score mislead."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data import names
from featsel_core.data.audit.copies import Repeats
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.audit.leaks import leaks
from featsel_core.data.audit.outliers import outliers
from featsel_core.data.audit.redundancy import redundancy
from featsel_core.data.audit.structure import structure
from featsel_core.data.choices import Choices
from featsel_core.data.columns import Columns
from featsel_core.data.findings import Finding, Question, Remedy
from featsel_core.data.roles import Role
from featsel_core.data.series import label
from featsel_core.data.target import Outcome
from featsel_core.messages import Notice, counted, listed

_SKEWED = 1.5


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
        self._so_far = [*so_far, *_repeated_rows(repeats, choices)]
        with np.errstate(all="ignore"):  # a check that overflows on huge values finds nothing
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
        with np.errstate(all="ignore"):
            later = [*_rare_classes(table, choices), *_skew(table, choices), *redundancy(table)]
            later += outliers(table, self._outcome)
        return [*self.questions, *self._so_far, *later, *_fold_column(table, choices)]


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


def _repeated_rows(repeats: Repeats, choices: Choices) -> list[Finding]:
    if not repeats.count:
        return []
    rows = counted(repeats.count, "row repeats", "rows repeat") + " an earlier one"
    remedies: tuple[Remedy, ...] = ()
    if not repeats.copied:
        message = f"{rows}, as chance would have it with so few different values."
    elif choices.plan_column:
        message = f"{rows}. The folds follow {choices.plan_column} all the same."
    elif choices.split_copies:
        message = f"{rows}. A model may be tested on a copy of a row that it has learnt."
        remedies = (Remedy("Keep copies in one fold", {"split_copies": False}),)
    else:
        message = f"{rows}. Copies share a fold, so no model is tested on a row that it has learnt."
        remedies = (Remedy("Undo: let copies split", {"split_copies": True}),)
    return [Finding("duplicate_rows", (), message, remedies)]


def _rare_classes(table: Encoded, choices: Choices) -> list[Finding]:
    if not table.classes:
        return []
    counts = dict(zip(map(label, table.classes), np.bincount(table.y).tolist(), strict=True))
    rare = [name for name, count in counts.items() if count < table.plan.wanted]
    common = [name for name in counts if name not in rare]
    if not rare:
        return []
    sizes = [f"{name} ({counted(counts[name], 'row')})" for name in rare]
    message = (
        f"Some classes of {table.target} have too few rows to appear in every fold: "
        f"{listed(sizes)}. Little can be learnt about them."
    )
    drop = Remedy("Leave their rows out", {"segment": {table.target: common}})
    return [Finding("rare_class", (table.target,), message, (drop,) if len(common) > 1 else ())]


def _skew(table: Encoded, choices: Choices) -> list[Finding]:
    y = table.y
    if table.classes or choices.log_target or y.min() < 0 or len(y) < 30:
        return []

    def skewness(values: Floats) -> float:
        return float(np.mean(((values - values.mean()) / values.std()) ** 3))

    if not skewness(y) > max(_SKEWED, 2 * abs(skewness(np.log(y + (y.min() == 0))))):
        return []
    message = (
        f"{table.target} has a long tail of high values, so a few rows weigh heavily. With its "
        "logarithm, errors count in percent."
    )
    return [
        Finding("skewed", (table.target,), message, (Remedy("Use the log", {"log_target": True}),))
    ]


def _fold_column(table: Encoded, choices: Choices) -> list[Finding]:
    return [
        Finding(
            "fold_column",
            (name,),
            f"{name} is used as a feature, but its name suggests that it assigns rows to folds.",
            (Remedy("Take the folds from it", {"folds": name}),),
        )
        for name in table.names
        if not choices.plan_column and "fold" in name.casefold() and names.says_fold(name)
    ]
