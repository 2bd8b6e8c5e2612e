"""How much each feature matters to a linear model."""

import numpy as np
from scipy.special import xlogy

from featsel_core.arrays import Floats, Ints


def linear_importance(
    coefficients: Floats,
    owner: Ints,
    covariance: Floats,
    noise: float = 0.0,
) -> Floats:
    """The standard deviation of each feature's contribution to the prediction.

    For a lone standardised term that is its absolute coefficient. `coefficients` is a vector, or
    terms by outputs, whose variances add. `owner` gives each term's feature, as `Design.owner`
    does or any part of it; the result has an entry for each distinct owner, in rising order.
    `covariance` is that of each of the `pairs_within` these terms.

    `noise` is the variance that one term of pure noise would contribute (see `chance_variance`).
    A feature is charged for each term beyond its first, so that many levels earn nothing.
    """
    coefficients = coefficients if coefficients.ndim == 2 else coefficients[:, None]
    feature, (a, b) = np.unique(owner, return_inverse=True)[1], pairs_within(owner)
    products = np.einsum("ik,ik->i", coefficients[a], coefficients[b])
    variance = np.bincount(feature[a], covariance * products)
    terms = np.bincount(feature, covariance[a == b] > 1e-12)
    return beyond_chance(variance.astype(float), terms, noise)


def beyond_chance(variance: Floats, terms: Floats | Ints, noise: float | Floats) -> Floats:
    """The standard deviation that one term would need to be as surprising as these are.

    With c = (terms − 1) · noise, its square is v − c − c·log(v / c): the exponent of the
    chi-square tail. That is v for one term, and nears v as the signal grows.
    """
    chance = np.maximum(terms - 1, 0) * noise
    variance = np.maximum(variance, chance)
    excess = variance - chance - xlogy(chance, variance) + xlogy(chance, chance)
    return np.sqrt(np.maximum(excess, 0.0))


def chance_variance(y: Floats | Ints, predicted: Floats, penalty: float = 0.0) -> float:
    """The variance that a standardised term of noise would contribute to a fitted model.

    `predicted` is for the training rows: values, or rows by classes of probabilities. `penalty`
    is ridge's alpha, or a logistic model's 1 / C. Two classes are taken to have one coefficient
    a term, and more classes one each. From sums of squares it is RSS / (rows + penalty)².
    """
    if predicted.ndim == 1:
        return float(np.sum((y - predicted) ** 2) / (len(y) + penalty) ** 2)
    information = np.sum(predicted * (1 - predicted), axis=0)
    information = information[information > 0]
    if not len(information):
        return 0.0
    each = information / (information + penalty) ** 2
    classes = len(information)
    return float(each[0] if classes == 2 else each.sum() * ((classes - 1) / classes) ** 2)


def pairs_within(owner: Ints) -> tuple[Ints, Ints]:
    """Every pair of terms that share a feature, row by row; a wide table has no room for more."""
    first = owner.searchsorted(owner)
    sizes = owner.searchsorted(owner, side="right") - first
    a = np.arange(len(owner)).repeat(sizes)
    return a, np.arange(len(a)) - (sizes.cumsum() - sizes - first)[a]


def covariance_within(terms: Floats, owner: Ints) -> Floats:
    """The covariance of each of the `pairs_within` centred terms."""
    _, first, sizes = np.unique(owner, return_index=True, return_counts=True)
    products = np.einsum("ij,ij->j", terms, terms)[first].repeat(sizes**2)
    for start, size, end in np.column_stack([first, sizes, np.cumsum(sizes**2)])[sizes > 1]:
        block = terms[:, start : start + size]
        products[end - size**2 : end] = (block.T @ block).ravel()
    return products / len(terms)
