"""Notices that need no search: repeated rows, rare classes, a long tail and a column of folds."""

import numpy as np

from featsel_core.arrays import Floats
from featsel_core.data import names
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.choices import Choices
from featsel_core.data.copies import Repeats
from featsel_core.data.findings import Finding, Remedy
from featsel_core.data.series import label
from featsel_core.messages import counted, listed

_SKEWED = 1.5


def repeated_rows(repeats: Repeats, choices: Choices) -> list[Finding]:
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


def rare_classes(table: Encoded, choices: Choices) -> list[Finding]:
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


def skew(table: Encoded, choices: Choices) -> list[Finding]:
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


def fold_column(table: Encoded, choices: Choices) -> list[Finding]:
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
