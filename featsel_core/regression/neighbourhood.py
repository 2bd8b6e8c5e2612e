"""The arithmetic of locally weighted regression: a weighted line for each point, many at once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from featsel_core.arrays import Floats, Ints
from featsel_core.data.design import Design
from featsel_core.work import parallel

# With a small k a line through next to no rows can point anywhere. Its prediction then stays within
# REACH local standard deviations of the local mean, and becomes the nearest row's as k falls to 0.
REACH = 10.0
_NARROW = 1e-7  # the rows' local variance along the slope, as a share of all rows', where it does
_JITTER = 1e-10  # of a term's variance, added so that every local system can be solved
_LEAST_WEIGHT = 1e-100  # anything less would square to a denormal number, and those are slow
_POINTS_AT_ONCE = 96


@dataclass(frozen=True, eq=False)
class Neighbourhood:
    """The rows themselves, as `design` gives them, and the bandwidth."""

    design: Design
    z: Floats
    y: Floats
    k: float

    def predict(self, x: Floats) -> Floats:
        return self.sweep(self.design.matrix(x), 1)[0]

    def sweep(self, points: Floats, count: int) -> Floats:
        """Predictions at k, k/√2, k/2 and so on: each one's weights are the last one's squared."""

        def of_block(block: Floats) -> Floats:
            weights = self.weights(block)
            sums = np.empty((count, len(block), len(self._products)))
            for step in range(count):
                if step:
                    np.maximum(np.square(weights, out=weights), _LEAST_WEIGHT, out=weights)
                np.matmul(weights, self._products.T, out=sums[step])
            centre, level, slopes, reach = self._lines(sums)
            rise = np.sum((block - centre) * slopes, axis=-1)
            return level + np.clip(rise, -reach, reach)

        blocks = np.array_split(points, len(points) // _POINTS_AT_ONCE + 1)
        return np.concatenate(parallel(of_block, blocks), axis=1)

    def weights(self, points: Floats) -> Floats:
        """Points by rows: exp(−d²/2k²), scaled so that the nearest row has weight 1."""
        exponent = points @ self.z.T
        exponent -= self._half_squares
        exponent -= exponent.max(axis=1, keepdims=True)
        exponent /= self.k**2
        return np.exp(np.maximum(exponent, np.log(_LEAST_WEIGHT), out=exponent), out=exponent)

    def slopes(self, points: Floats) -> Floats:
        """Points by terms: the slopes of each point's own line."""
        return self._lines(self.weights(points) @ self._products.T)[2]

    def _lines(self, sums: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """From weighted sums of `_products`: the mean terms and target, slopes and reach."""
        terms = self.z.shape[1]
        moments = (sums / sums[..., :1])[..., self._pairs]
        mean = moments[..., 0, 1:]
        covariance = moments[..., 1:, 1:] - mean[..., :, None] * mean[..., None, :]
        system = covariance[..., :terms, :terms] + np.diag(_JITTER * self._sizes)
        slopes = np.linalg.solve(system, covariance[..., :terms, terms:])[..., 0].astype(float)
        spread = np.sqrt(np.maximum(covariance[..., terms, terms], 0.0))
        explained = np.sum(slopes * covariance[..., :terms, terms], axis=-1)
        reach = np.where(explained > _NARROW * (slopes**2 @ self._sizes), np.inf, REACH * spread)
        return mean[..., :terms], mean[..., terms] + self.y.mean(), slopes, reach

    @cached_property
    def _products(self) -> Floats:
        """Each pair of [1, terms, target] multiplied: pairs by rows."""
        columns = np.vstack([np.ones(len(self.y)), self.z.T, self.y - self.y.mean()])
        return np.vstack([column * columns[j:] for j, column in enumerate(columns)])

    @cached_property
    def _pairs(self) -> Ints:
        """Where each pair is among `_products`."""
        pairs = np.zeros((self.z.shape[1] + 2,) * 2, dtype=np.int64)
        pairs[np.triu_indices(len(pairs))] = np.arange(len(self._products))
        return np.maximum(pairs, pairs.T)

    @cached_property
    def _half_squares(self) -> Floats:
        return 0.5 * np.sum(self.z**2, axis=1)

    @cached_property
    def _sizes(self) -> Floats:
        size = np.mean(self.z**2, axis=0)
        return np.where(size > 0, size, 1.0)
