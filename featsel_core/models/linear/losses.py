"""A linear model's loss, gradient and curvature, summed over the training rows.

Weights are outputs by terms: the intercept first, and then one for each of `columns`.
"""

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.kernel import kernel
from featsel_core.models.linear.rows import Rows

HALF_SQUARE, LOG_LOSS, SQUARED_HINGE, SQUARED_TUBE = range(4)
TUBE = 0.1  # the errors that cost an SVM nothing, in standard deviations of the target

CELLS_AT_ONCE = 32_768
_ROWS_AT_ONCE = 512  # few enough that they are still in the cache for the gradient
_MOST_CELLS = 500_000  # of the outputs' separate curvatures; with more, they share one
_EXP_SERIES = tuple(1 / np.cumprod([1.0, *range(1, 11)])[::-1])


def over(rows: Rows, columns: Ints, loss: int) -> tuple[Floats, Ints, Ints, Floats, int]:
    """The last arguments of `evaluate`."""
    return rows.terms.T, columns, rows.stretches(_ROWS_AT_ONCE), rows.y, loss


def curvature(
    rows: Rows, columns: Ints, loss: int, weights: Floats, coupled: bool = False
) -> Floats:
    """The second derivatives by the flat weights, as the square blocks down the diagonal.

    Each output has a block or, if those would be large, one serves them all. For the log loss of
    several classes, `coupled` gives the whole matrix as one block.
    """
    outputs, size = weights.shape
    shared = outputs * size**2 > _MOST_CELLS and not coupled
    own = np.zeros((1 if shared else outputs, size, size))
    whole = np.zeros((weights.size,) * 2 if coupled else 0)
    for terms, y in rows.pieces(columns, max(2 * CELLS_AT_ONCE // (len(own) * size), size)):
        slopes = weights @ terms
        to_slopes(loss, y, slopes)
        if coupled:
            spread = (slopes + (y == np.arange(outputs)[:, None]))[:, None] * terms
            own += spread @ terms.T
            spread = spread.reshape(weights.size, -1)
            whole -= spread @ spread.T
            continue
        if loss == LOG_LOSS:
            bends = np.abs(slopes) - slopes**2
        else:
            bends = np.ones_like(slopes) if loss == HALF_SQUARE else 2.0 * (slopes != 0)
        scaled = np.sqrt(bends.mean(axis=0, keepdims=True) if shared else bends)[:, None] * terms
        own += scaled @ scaled.mT
    if not coupled:
        return own
    whole.reshape(weights.shape * 2)[range(outputs), :, range(outputs)] += own
    return whole[None]


@kernel
def evaluate(
    weights: Floats,
    gradient: Floats,
    terms: Floats,
    columns: Ints,
    stretches: Ints,
    y: Floats,
    loss: int,
) -> float:
    """The loss at `weights`; it fills `gradient`. `terms` is terms by rows.

    Four columns are taken at once, which saves most of the loads and stores.
    """
    outputs, last, value = len(weights), len(columns) - 1, 0.0
    room, four = np.empty(outputs * _ROWS_AT_ONCE), np.empty(4)
    gradient.fill(0.0)
    for stretch in range(len(stretches)):
        start, end = stretches[stretch, 0], stretches[stretch, 1]
        rows = end - start
        scores = room[: outputs * rows].reshape(outputs, rows)
        for k in range(outputs):
            for i in range(rows):
                scores[k, i] = weights[k, 0]
        for j in range(0, len(columns), 4):
            a, b, c, d = _four(terms, columns, j, start, end)
            for k in range(outputs):
                for at in range(4):
                    four[at] = weights[k, 1 + j + at] if j + at <= last else 0.0
                wa, wb, wc, wd = four[0], four[1], four[2], four[3]
                if wa != 0 or wb != 0 or wc != 0 or wd != 0:
                    for i in range(rows):
                        scores[k, i] += wa * a[i] + wb * b[i] + wc * c[i] + wd * d[i]
        value += to_slopes(loss, y[start:end], scores)
        for k in range(outputs):
            total = 0.0
            for i in range(rows):
                total += scores[k, i]
            gradient[k, 0] += total
        for j in range(0, len(columns), 4):
            a, b, c, d = _four(terms, columns, j, start, end)
            for k in range(outputs):
                wa = wb = wc = wd = 0.0
                for i in range(rows):
                    wa += scores[k, i] * a[i]
                    wb += scores[k, i] * b[i]
                    wc += scores[k, i] * c[i]
                    wd += scores[k, i] * d[i]
                four[0], four[1], four[2], four[3] = wa, wb, wc, wd
                for at in range(min(4, len(columns) - j)):
                    gradient[k, 1 + j + at] += four[at]
    return value


@kernel
def _four(
    terms: Floats, columns: Ints, j: int, start: int, end: int
) -> tuple[Floats, Floats, Floats, Floats]:
    """A stretch of the four columns from the j-th; the last column stands in for any past it."""
    last = len(columns) - 1
    return (
        terms[columns[j], start:end],
        terms[columns[min(j + 1, last)], start:end],
        terms[columns[min(j + 2, last)], start:end],
        terms[columns[min(j + 3, last)], start:end],
    )


@kernel
def to_slopes(loss: int, y: Floats, scores: Floats) -> float:
    """Replace the scores (outputs by rows) with the loss's derivatives, and return the loss."""
    if loss == LOG_LOSS:
        return _log_loss(y, scores)
    outputs, value = len(scores), 0.0
    for k in range(outputs):
        if loss == SQUARED_HINGE:
            own = float(k + (outputs == 1))
            for i in range(len(y)):
                side = 1.0 if y[i] == own else -1.0
                short = max(1 - side * scores[k, i], 0.0)
                value += short * short
                scores[k, i] = -2 * side * short
        else:
            tube, slope = (TUBE, 2.0) if loss == SQUARED_TUBE else (0.0, 1.0)
            for i in range(len(y)):
                error = scores[k, i] - y[i]
                error -= min(max(error, -tube), tube)
                value += slope / 2 * error * error
                scores[k, i] = slope * error
    return value


@kernel
def _log_loss(y: Floats, scores: Floats) -> float:
    outputs, rows = scores.shape
    top, totals, value = np.empty(rows), np.empty(rows), 0.0
    if outputs == 1:
        for i in range(rows):
            score = scores[0, i]
            odds = _decay(abs(score))
            totals[i] = 1 + odds
            value += max(score, 0.0) - y[i] * score
            scores[0, i] = (1.0 if score > 0 else odds) / (1 + odds) - y[i]
    else:
        for i in range(rows):
            top[i], totals[i] = scores[int(y[i]), i], 0.0
            value -= top[i]
        for k in range(outputs):
            for i in range(rows):
                top[i] = max(top[i], scores[k, i])
        for k in range(outputs):
            for i in range(rows):
                scores[k, i] = _decay(top[i] - scores[k, i])
                totals[i] += scores[k, i]
        for i in range(rows):
            value += top[i]
            top[i] = 1 / totals[i]
        for k in range(outputs):
            for i in range(rows):
                scores[k, i] = scores[k, i] * top[i] - (1.0 if y[i] == k else 0.0)
    for start in range(0, rows, 64):  # one logarithm serves as many rows as cannot overflow
        some, product = totals[start : start + 64], 1.0
        for i in range(len(some)):
            product *= some[i]
        value += np.log(product)
    return value


@kernel
def _decay(x: float) -> float:
    """e⁻ˣ for x ≥ 0, to 13 digits down to e⁻⁵⁰. Unlike the library's, it vectorises."""
    small, power = min(x, 50.0) / -256, 0.0
    for coefficient in _EXP_SERIES:
        power = power * small + coefficient
    for _ in range(8):
        power *= power
    return power
