"""The principal axes of a centred matrix, from whichever of its two Gram matrices is smaller."""

import numpy as np

from featsel_core.arrays import Floats

_ROUNDING = 1e-12  # of the largest eigenvalue


def spectrum(gram: Floats) -> tuple[Floats, Floats]:
    """The eigenvalues that are more than rounding, largest first, and their vectors as columns."""
    values, vectors = np.linalg.eigh(gram)
    real = np.flatnonzero(values > _ROUNDING * values.max(initial=0.0))[::-1]
    return values[real], vectors[:, real]


def principal_axes(terms: Floats) -> tuple[Floats, Floats]:
    """The sum of squares along each axis, largest first, and the axes: terms by axes."""
    if terms.shape[1] <= len(terms):
        return spectrum(terms.T @ terms)
    squares, vectors = spectrum(terms @ terms.T)
    return squares, terms.T @ (vectors / np.sqrt(squares))
