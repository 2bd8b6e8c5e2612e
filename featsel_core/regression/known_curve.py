"""A one-variable curve whose truth is known, and the bias-variance trade-off drawn from it."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.polynomial import legendre

from featsel_core.arrays import Floats
from featsel_core.data.dataset import Dataset
from featsel_core.options import Configured, option

LOW, HIGH = 0.0, 10.0
REPEATS = 200
HIGHEST_DEGREE = 15
SHAPES: dict[str, Callable[[Floats], Floats]] = {
    "wave": lambda x: 3 + 0.6 * x + 2 * np.sin(0.9 * x),
    "line": lambda x: 3 + 0.6 * x,
    "bend": lambda x: 3 + 0.25 * (x - 4) ** 2,
    "step": lambda x: 3 + 5.0 * (x > 5),
}


@dataclass(frozen=True, eq=False)
class TradeOff:
    """Polynomials of each degree from 0, fitted to many samples, and their error on new rows."""

    x: Floats
    truth: Floats
    fits: Floats  # degrees by samples by x
    noise: float  # its variance, which no model can remove

    @property
    def squared_bias(self) -> Floats:
        return np.mean((self.fits.mean(axis=1) - self.truth) ** 2, axis=1)

    @property
    def variance(self) -> Floats:
        return self.fits.var(axis=1).mean(axis=1)

    @property
    def total(self) -> Floats:
        return self.squared_bias + self.variance + self.noise

    @property
    def best(self) -> int:
        return int(np.argmax(self.total <= self.total.min() + 1e-12))

    def sentence(self, degree: int) -> str:
        parts = f"bias² {self.squared_bias[degree]:.2f}, variance {self.variance[degree]:.2f}"
        if degree == self.best:
            return f"Degree {degree} is the best trade: {parts}."
        fault = (
            "too stiff: even the average fit misses the truth"
            if degree < self.best
            else "too free: the fits disagree, as each chases its own noise"
        )
        return f"Degree {degree} is {fault} ({parts}). Degree {self.best} does best."


@dataclass(frozen=True, kw_only=True)
class KnownCurve(Configured):
    shape: str = option("wave", "Shape", choices={shape: shape.title() for shape in SHAPES})
    rows: int = option(60, "Rows", span=(15, 2000), limits=(10, 10_000_000), log=True)
    noise: float = option(
        0.8, "Noise", "The standard deviation of the scatter.", span=(0.0, 4.0), limits=(0.0, 1e6)
    )
    seed: int = option(
        1, "Sample number", "Each draws other rows.", span=(1, 20), limits=(0, 2**32)
    )

    def truth(self, x: Floats) -> Floats:
        return SHAPES[self.shape](x)

    def frame(self) -> pd.DataFrame:
        """More rows extend the sample, and more noise stretches the same scatter."""
        x = np.random.default_rng([self.seed, 0]).uniform(LOW, HIGH, self.rows)
        scatter = np.random.default_rng([self.seed, 1]).standard_normal(self.rows)
        return pd.DataFrame({"x": x, "y": self.truth(x) + self.noise * scatter})

    def dataset(self) -> Dataset:
        return Dataset(self.frame(), "y", task="regression", include=["x"], warn=False)

    def trade_off(self) -> TradeOff:
        """Each sample has the same evenly spaced x, and fresh noise."""
        rows, grid = np.linspace(-1, 1, self.rows), np.linspace(-1, 1, 150)
        x, shown = (np.interp(unit, [-1, 1], [LOW, HIGH]) for unit in (rows, grid))
        scatter = np.random.default_rng([self.seed, 2]).standard_normal((self.rows, REPEATS))
        samples = self.truth(x)[:, None] + self.noise * scatter
        degrees = range(min(HIGHEST_DEGREE, self.rows - 2) + 1)
        fits = [legendre.legval(grid, legendre.legfit(rows, samples, degree)) for degree in degrees]
        return TradeOff(shown, self.truth(shown), np.array(fits), self.noise**2)
