"""A fitted model in plain sentences."""

import numpy as np
import pandas as pd

from featsel_core.data.design import VALUE
from featsel_core.messages import counted, listed, number
from featsel_core.models.curve import Curve
from featsel_core.models.trees.nodes import LEAF
from featsel_core.models.trees.tree import Tree
from featsel_core.regression.linear import Linear
from featsel_core.regression.model import Model
from featsel_core.regression.trace import Trace


def effects(model: Model) -> pd.DataFrame:
    """Of a straight model: the standardised coefficients by position, the largest first.

    Where there are intervals, those clear of zero come first and each counts for its size less
    about three standard errors. A level that under 1% of the rows have follows the other terms.
    """
    rule = model.rule
    assert isinstance(rule, Linear)
    table = pd.DataFrame({"name": rule.design.terms, "effect": rule.weights[1:]})
    size = table["effect"].abs().to_numpy()
    rare = (rule.design.holds != VALUE) & (rule.design.mean < 0.01)
    order = np.lexsort((-size, rare, size == 0))
    if model.inference:
        found = model.inference.columns
        table["margin"] = margin = (found["high"] - found["low"])[1:] / 2 * rule.design.scale
        order = np.lexsort((1.5 * margin - size, rare, ~(size > margin)))
    return table.iloc[order].drop([term - 1 for term in rule.aliased])


def strongest_effect(model: Model) -> str:
    """Of a straight model."""
    rule = model.rule
    assert isinstance(rule, Linear)
    if not rule.weights[1:].any():
        return f"No column has any effect: it predicts {number(model.intercept)} for every row."
    top = effects(model).iloc[0]
    if abs(top["effect"]) <= top.get("margin", 0.0):
        return "No coefficient is clearly different from zero: every interval includes it."
    term = top.name
    design, value = rule.design, rule.coefficients[term + 1]
    feature = design.schema[design.owner[term]]
    change = f"{number(abs(value))} {'more' if value > 0 else 'less'} {model.outcome.title}"
    if design.holds[term] == VALUE:
        effect = f"one more unit of {feature.name} goes with {change}"
    elif feature.levels:
        reference = feature.levels[design.reference[design.owner[term]]]
        effect = f"{design.terms[term]} goes with {change} than {reference} does"
    else:
        effect = f"a gap in {feature.name} goes with {change}"
    if len(design.terms) == 1:
        return f"The line says that {effect}."
    return f"{'Clearest' if model.inference else 'Largest'} effect: {effect}, all else being equal."


def first_question(model: Model) -> str:
    """Of a tree."""
    tree = model.rule
    assert isinstance(tree, Tree)
    if tree.feature[0] == LEAF:
        return f"The tree found no split, and predicts {number(tree.value[0])} for every row."
    low, high = sorted(tree.value[tree.left[0] :][:2])
    return (
        f"It asks first about {model.schema[tree.feature[0]].name}, which parts rows that average "
        f"{number(low)} from rows that average {number(high)}. "
        f"It ends in {counted(int(np.sum(tree.feature == LEAF)), 'group')}."
    )


def chosen_setting(curve: Curve, in_use: float) -> str:
    """Where a setting stands on the curve of its error."""
    best, here = curve.best, int(np.argmin(np.abs(curve.settings - in_use)))
    measure = "The error on held-out rows" if curve.by_fold.shape[1] > 1 else curve.measure
    setting = curve.setting[0].lower() + curve.setting[1:]
    lowest = f"{measure} is lowest at {setting} = {number(curve.settings[best])}"
    if in_use == curve.settings[best]:
        return f"{lowest}."
    if not curve.settings.min() <= in_use <= curve.settings.max():
        return f"{lowest}; {number(in_use)} is beyond the range tried."
    if curve.mean[here] <= curve.mean[best] + curve.standard_error[best]:
        return f"{lowest}, and {number(in_use)} does about as well."
    fault = "too stiff to follow the data" if here < best else "free enough to follow the noise"
    return f"{lowest}; at {number(in_use)} the model is {fault}."


def shrinkage(trace: Trace, in_use: float) -> str:
    """What a setting leaves of the coefficients at the far end of a trace."""
    here = int(np.argmin(np.abs(trace.settings - in_use)))
    used, terms = np.count_nonzero(trace.weights[here]), len(trace.names)
    if not used:
        return "Here every coefficient is zero, so the model predicts the mean."
    size = f"{trace.lengths[here] / trace.lengths[-1]:.0%} of the size that they reach unchecked"
    if np.count_nonzero(trace.weights, axis=1)[1] == np.count_nonzero(trace.weights[-1]):
        return f"Here the coefficients are shrunk to {size}."
    return (
        f"Here {used:,} of {counted(terms, 'term')} are in, at {size}. "
        f"First to enter: {listed(trace.entered[:3])}."
    )
