"""Find out which columns of a table matter, and how far to trust that."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from featsel_core.compare import compare as compare
from featsel_core.data.dataset import Dataset as Dataset
from featsel_core.data.findings import DataWarning as DataWarning
from featsel_core.messages import DataError as DataError
from featsel_core.messages import Notice as Notice
from featsel_core.work import Cancelled as Cancelled

if TYPE_CHECKING:
    from featsel_core import regression as regression
    from featsel_core.charts import chart as chart
    from featsel_core.data.reading import read_table as read_table
    from featsel_core.embedded.threshold_curve import threshold_curve as threshold_curve
    from featsel_core.models.projections.lda import LDA as LDA
    from featsel_core.models.projections.pca import PCA as PCA
    from featsel_core.registry import *  # noqa: F403
    from featsel_core.selection import Method as Method
    from featsel_core.selection import Selection as Selection
    from featsel_core.selector import Selector as Selector

__version__ = "0.1.0"

# Loaded on first use, so that opening a table never waits for Numba or scikit-learn.
_HOMES = {
    "read_table": "data.reading",
    "Method": "selection",
    "Selection": "selection",
    "Selector": "selector",
    "chart": "charts",
    "PCA": "models.projections.pca",
    "LDA": "models.projections.lda",
    "threshold_curve": "embedded.threshold_curve",
}


def __dir__() -> list[str]:
    """For tab completion, which would otherwise miss every name that is loaded on first use."""
    methods = import_module(f"{__name__}.registry").METHODS
    loaded = ["compare", "Dataset", "DataWarning", "DataError", "Notice", "Cancelled"]
    return [*loaded, *_HOMES, *methods, "METHODS", "regression"]


def __getattr__(name: str) -> Any:
    if name == "regression":
        return import_module(f"{__name__}.regression")
    home = _HOMES.get(name, "registry" if name[:1].isupper() else None)
    if home and hasattr(module := import_module(f"{__name__}.{home}"), name):
        return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
