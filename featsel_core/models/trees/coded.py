"""A Dataset as trees see it."""

from dataclasses import dataclass, replace

from featsel_core.arrays import Floats, Ints
from featsel_core.data.dataset import Dataset
from featsel_core.models.trees.bins import Bins, Codes, fit_bins


@dataclass(frozen=True, eq=False)
class Coded:
    """Codes, and class positions or a standardised target."""

    bins: Bins
    codes: Codes
    y: Floats
    classes: int  # 0 for regression
    centre: float
    scale: float

    @classmethod
    def of(cls, data: Dataset, most_bins: int = 255, rows: Ints | slice = slice(None)) -> "Coded":
        """All the rows, in bins that are learnt from `rows`."""
        bins = fit_bins(data, most_bins, rows)
        centre, scale = (0.0, 1.0) if data.classes else (data.y.mean(), data.y.std() or 1.0)
        y = (data.y - centre) / scale
        return cls(bins, bins.codes(data.x), y, len(data.classes), centre, scale)

    def only(self, columns: Ints) -> "Coded":
        return replace(self, bins=self.bins.only(columns), codes=self.codes[columns])

    def in_own_units(self, outputs: Floats) -> Floats:
        """Rows by outputs as a Predictor gives them."""
        return outputs if self.classes else self.centre + self.scale * outputs[:, 0]
