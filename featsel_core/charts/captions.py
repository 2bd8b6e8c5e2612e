"""How to read a comparison's charts and tables, on the page and in the report alike."""

from featsel_core.compare.answer import Comparison
from featsel_core.compare.metrics import METRICS
from featsel_core.compare.nested import LEADING
from featsel_core.compare.panel import OwnColumns

IMPORTANCE = (
    "A bar is how much worse the predictions get when that column is scrambled. Columns with bars "
    "of about the same length could as well come in another order."
)
RERUNS = (
    "A rerun repeats the whole search with some rows set aside; a column that matters comes back."
)
EFFECT = (
    "This is what was seen in the rows, with other columns left as they came. It shows what goes "
    "with the target, which need not be its cause. A line through a dot is the range in which the "
    "true figure probably lies."
)
VERDICTS = (
    "Keep: predictions are worse without it. Redundant: it adds too little to a kept column that "
    "it overlaps, where 100% would be a copy. No evidence: nothing shows that it helps. Suspect: "
    "it may give the answer away."
)
SIZES = (
    "The lines add columns in the order of the recommendation. The honest one chooses them without "
    "the rows that score them; the flattering one has seen those rows. Each mark is a method's "
    "honest score at the size where it stopped."
)
RANKS = (
    "The consensus ranks columns by how many methods keep them, and then by average rank. It is "
    "blue where most methods agree to keep the column."
)


def scores(answer: Comparison) -> str:
    return (
        f"Scores are {answer.metric_title}. Honest and Flattering use the model that suits the "
        f"recommended columns, here {answer.findings.judge.title}. Stability is blank for a method "
        "that always keeps everything or nothing."
    )


def methods(answer: Comparison) -> list[str]:
    """What each method asks of a column."""
    return [
        f"{name}: {chosen.method.summary}"
        for name, chosen in answer.selections.items()
        if not isinstance(chosen.method, OwnColumns)
    ]


def shorter_lists(answer: Comparison) -> list[str]:
    """What the reader would get from a handful of columns, or from a list of their own."""
    rows = {
        name: answer.methods.loc[name]
        for name, chosen in answer.selections.items()
        if isinstance(chosen.method, OwnColumns)
    }
    if len(answer.recommended) > LEADING:
        rows[f"Stopping the search at {LEADING} columns"] = answer.curve.loc[LEADING]
    written = METRICS[answer.metric].written
    return [
        f"{name} gives {answer.metric_title} {written(row.score, row.margin)} "
        f"± {written(row.margin, row.margin)}."
        for name, row in rows.items()
    ]
