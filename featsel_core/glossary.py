"""The terms that answers and charts cannot avoid, in plain words."""

import re

TERMS = {
    "Accuracy": "The share of rows whose class is predicted correctly.",
    "AIC": "A fit's error plus a charge for each column. Lower is better.",
    "AUC": "How often a row with the outcome is ranked above a row without it. "
    "0.5 is a coin toss and 1 is perfect.",
    "Average precision": "Of the rows ranked likeliest to have the outcome, the share that do, "
    "averaged over every cut. 1 is perfect.",
    "Balanced accuracy": "The accuracy within each class, averaged, so that rare classes count.",
    "BIC": "A fit's error plus a steep charge for each column. Lower is better.",
    "Boosted trees": "Small trees of yes-or-no questions, each correcting those before it.",
    "Classification": "Predicting a label, such as yes or no.",
    "Coefficient": "What a linear model multiplies a column by.",
    "Component": "A new axis that mixes all the columns. The first holds the most variation.",
    "Cross-validation": "Testing a model on each fold in turn, after fitting it to the others.",
    "F1": "From 0 to 1: high only if most rows with the outcome are found, with few false alarms.",
    "False discovery rate": "The share of the kept columns that may be there by luck. "
    "0.05 is one in twenty.",
    "Flattering": "Scored on rows that helped to choose the columns, and so too good.",
    "Fold": "One of the parts that the rows are split into, so that each can be a test.",
    "Held-out": "Kept away from a model while it learns, and so a fair test of it.",
    "Honest": "Scored on rows that took no part in choosing the columns or fitting the model.",
    "Impurity": "How mixed the target is among a tree's rows. Each split lowers it.",
    "Lasso": "A linear model whose penalty sets the weakest coefficients to exactly zero.",
    "Least squares": "The straight-line model whose squared misses add up to the least.",
    "Level": "One of a category's values.",
    "Linear model": "One that adds up a separate effect for each column.",
    "Log loss": "An error for predicted chances that is large for a confident mistake. "
    "Lower is better.",
    "Logistic": "The linear model for classes. It predicts the chance of each.",
    "MAE": "The average miss, in the target's units. Lower is better.",
    "Mean squared error": "The average of the squared misses. Lower is better.",
    "MIC": "The maximal information coefficient: from 0 to 1, how closely two columns follow any "
    "pattern.",
    "Mutual information": "How much knowing one column narrows down another. 0 is not at all.",
    "Nats": "The unit of information: 0.69 settles a coin toss.",
    "Out-of-bag": "The rows that a tree of a forest never saw.",
    "P-value": "How often luck alone would give a link this strong. Small means sure, not strong.",
    "Pearson's r": "From −1 to 1, how close two columns lie to one straight line.",
    "Permutation": "Shuffling a column, to see how much worse the predictions get without it.",
    "Random forest": "Hundreds of trees of yes-or-no questions, whose answers are averaged.",
    "Regression": "Predicting an amount, such as a price.",
    "Rerun": "The whole search done again, with some of the rows set aside.",
    "Resample": "A new table drawn at random from the rows, to see what luck can change.",
    "Ridge": "A linear model whose penalty shrinks every coefficient, but none to zero.",
    "RMSE": "The typical miss, in the target's units. Lower is better.",
    "R²": "The share of the target's variation that is explained. 0 is guessing and 1 is perfect.",
    "Seed": "The number that fixes every shuffle, so that the same table gives the same answer.",
    "Significant": "Too strong to put down to luck, which is not the same as large.",
    "Standard deviation": "How far a column's values typically lie from their average.",
    "Standard error": "How far a figure would typically move with another sample of rows. "
    "Figures within one of each other are too close to tell apart.",
    "Standardised": "With every column put on one scale, so that their effects can be compared.",
    "Target": "The column to be predicted.",
    "λ": "Lambda, the penalty: how strongly a model's coefficients are pulled towards zero.",
}

_BY_LOWER_CASE = {term.lower(): term for term in TERMS}
_ANY_TERM = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, _BY_LOWER_CASE))})s?(?!\w)")


def terms_in(text: str) -> dict[str, str]:
    """The meaning of each term that `text` uses, in the order of TERMS."""
    used = {_BY_LOWER_CASE[found] for found in _ANY_TERM.findall(text.lower())}
    return {term: meaning for term, meaning in TERMS.items() if term in used}
