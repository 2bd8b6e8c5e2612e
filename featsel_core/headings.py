"""What the columns of results' tables are called on a page or in a report, and what they mean."""

from collections.abc import Mapping
from typing import NamedTuple, TypeAlias


class Heading(NamedTuple):
    title: str
    meaning: str = ""


Headings: TypeAlias = Mapping[str, Heading]

RANKING: Headings = {
    "score": Heading("Score", "What the method measures. Higher is better."),
    "rank": Heading("Rank", "1 is the best."),
    "selected": Heading("Kept"),
    "p": Heading("p-value", "How often an unrelated column would score this high by luck."),
    "log10_p": Heading("p-value, power of ten", "−3 is a p-value of 0.001. Lower is surer."),
    "near_constant": Heading("Nearly constant", "One value fills almost every row."),
    "measure": Heading(
        "Measure",
        "Pearson's r or Spearman's between two numbers, the correlation ratio between a number and "
        "a category, and Cramér's V between two categories.",
    ),
    "r": Heading("Signed r", "Above 0, the target rises with the column; below 0, it falls."),
    "F": Heading("F test", "The spread between groups over that within them. Luck gives about 1."),
    "adjusted": Heading("Above luck", "The score without what many levels earn by luck. It ranks."),
    "gaps_p": Heading("p-value of gaps", "Small if merely being empty goes with the target."),
    "df": Heading("By luck", "The degrees of freedom: about what an unrelated column scores."),
    "strength": Heading("Strength", "Cramér's V: 0 is unrelated, and 1 fixes the target."),
    "chance": Heading("Typical noise", "What an unrelated column like this one scores."),
    "noise_floor": Heading("Noise floor", "95% of unrelated columns score less than this."),
    "without_copies": Heading("Without copied rows", "The score with each row counted once."),
    "relevance": Heading("Relevance", "How closely it follows the target, from 0 to 1."),
    "redundancy": Heading("Redundancy", "How closely it follows earlier picks, from 0 to 1."),
    "most_like": Heading("Most like", "The earlier pick that it follows most closely."),
    "error_at_its_size": Heading("Error down to here", "The search's error at this many columns."),
    "wins": Heading("Wins", "The rounds in which it beat every shuffled copy."),
    "rounds": Heading("Rounds", "The rounds that it took part in."),
    "coefficient": Heading(
        "Coefficient", "The effect of one standard deviation more. Blank for several levels."
    ),
    "enters_at": Heading("Enters at λ", "The strongest penalty at which it is not zero."),
    "permutation": Heading("Permutation", "How much worse unseen rows fare when it is shuffled."),
    "standard_error": Heading("±", "The standard error of Permutation: how far luck moves it."),
    "impurity": Heading("Impurity", "Its share of what the splits do to separate the target."),
    "splits": Heading("Splits", "How many of the trees' questions are about it."),
    "weight": Heading("Weight", "How many of the trees' questions are about it."),
    "gain": Heading("Gain", "How much one split on it helps, on average."),
    "cover": Heading("Cover", "How much of the data one split on it sorts, on average."),
    "total_gain": Heading("Total gain", "How much all the splits on it help together."),
    "shap": Heading("SHAP", "How far it moves a prediction, on average."),
}

VERDICTS: Headings = {"evidence": Heading("Why")}

METHODS: Headings = {
    "family": Heading(
        "Family",
        "A filter scores columns without a model, a wrapper tries sets of them in one, and an "
        "embedded method reads off what one model uses.",
    ),
    "kept": Heading("Kept", "How many columns it keeps on all the rows."),
    "score": Heading("Honest", "Its score on rows that took no part in choosing."),
    "margin": Heading("±", "The margin of error, meant to hold 19 times in 20."),
    "flattering": Heading("Flattering", "Selecting on all rows, and only then validating."),
    "linear": Heading("Linear", "The honest score with a linear model."),
    "trees": Heading("Trees", "The honest score with a random forest."),
    "stability": Heading("Stability", "1 for the same picks in every rerun, and 0 for chance."),
    "note": Heading("Why it took no part"),
}

COEFFICIENTS: Headings = {
    "term": Heading("Term", "A column, one of its levels, or something made from it."),
    "coefficient": Heading("Coefficient", "The change in the prediction for one more unit."),
    "normal equation": Heading("Exact answer", "From the normal equation, where the walk heads."),
    "standard_error": Heading("Standard error", "How much it would vary between samples."),
    "low": Heading("95% from", "The lower end of the range that probably holds the true value."),
    "high": Heading("95% to", "The upper end of the range that probably holds the true value."),
    "t": Heading("t", "The coefficient divided by its standard error."),
    "p": Heading("p-value", "The chance of a coefficient this far from 0 if the true one were 0."),
    "standardised": Heading("Standardised", "The change for one standard deviation more."),
}

_MEASURES_OF_FIT = {
    "RMSE": "The typical miss, in the target's units. Lower is better.",
    "MAE": "The average miss, in the target's units. Lower is better.",
    "R²": "The share of the target's variation that is explained. 1 is perfect.",
    "correlation": "How closely the predictions rise and fall with the target. 1 is perfect.",
}
FIT: Headings = {
    name: Heading(name[0].upper() + name[1:], meaning)
    for measure, meaning in _MEASURES_OF_FIT.items()
    for name in (measure, f"held-out {measure}", f"training {measure}")
} | {
    "leverage": Heading("Leverage", "How unusual the row's columns are, from 0 to 1."),
    "residual": Heading("Miss", "In standard deviations. Beyond 3 is rare."),
    "cook": Heading("Cook's distance", "How far the fit would move without the row."),
}


def heading(name: str, headings: Headings) -> Heading:
    """A column with no entry goes by its own name."""
    return headings.get(name) or Heading(name[:1].upper() + name[1:].replace("_", " "))
