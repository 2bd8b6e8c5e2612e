"""The controls that cut a ranking again without refitting."""

import math

from featsel_core.selection import DEFAULT_FDR, Selection
from featsel_core.wrappers.search import SearchPath
from featsel_ui import controls, settings

TITLES = {"top": "Top k", "threshold": "Threshold", "share": "Share", "fdr": "FDR"}
HELP = (
    "**Top k** keeps a number of columns, **Threshold** those that score above a value and "
    "**Share** a percentage of them. **FDR**, the false discovery rate, is offered where there are "
    "p-values: at 0.05, about one kept column in twenty is expected to be there by chance."
)


def cut(result: Selection) -> Selection:
    """The method's own cut until a control is moved."""
    key, tested = f"cut.{type(result.method).__name__}", result.ranking.log_p is not None
    searched = isinstance(result.details, SearchPath)  # its scores are only places in an order
    offered = {"top": True, "threshold": not searched, "share": True, "fdr": tested}
    ways = {way: title for way, title in TITLES.items() if offered[way]}
    usual = "fdr" if tested and result.ranking.kept is None else result.method.usual_cut
    way = controls.buttons("Cut by", key, ways, usual, help=HELP)
    value, default = _CONTROLS[way](result, f"{key}.{way}")
    if (way, value) == (usual, default):
        return result

    def undo() -> None:
        for setting in (key, *(f"{key}.{way}" for way in TITLES)):
            settings.put(setting, None)

    controls.back_button("Back to the method's own cut", undo)
    return result.keep(**{way: value})  # type: ignore[arg-type]  # "top" comes with a whole number


def _top(result: Selection, key: str) -> tuple[float, float]:
    kept = len(result.selected)
    return controls.count("Columns to keep", key, 0, len(result.table), kept), kept


def _share(result: Selection, key: str) -> tuple[float, float]:
    kept = 100 * len(result.selected) // len(result.table)
    return controls.slider("Share to keep", key, 0, 100, kept, format="%d%%") / 100, kept / 100


def _fdr(result: Selection, key: str) -> tuple[float, float]:
    rates = [0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5]
    return controls.stops("False discovery rate", key, rates, DEFAULT_FDR), DEFAULT_FDR


def _threshold(result: Selection, key: str) -> tuple[float, float]:
    scores = result.table["score"]
    positive = scores[(scores > 0) & (scores < math.inf)]
    values = [0.0]
    if len(positive):
        low, high = positive.min(), positive.max()
        step = 10.0 ** math.floor(math.log10(high / 20))
        if high > 50 * positive.median():  # raw variances, say, which span powers of ten
            values += controls.log_stops(max(low / 2, high / 1e12), 2 * high)
        else:
            values += [float(f"{step * i:.6g}") for i in range(int(high / step) + 2)]
    best_dropped = scores[~result.table["selected"]].max()
    default = min((v for v in values if not v < best_dropped), default=max(values))
    if default >= scores[result.table["selected"]].min():
        default = max((v for v in values if v < default), default=0.0)
    return controls.stops("Keep scores above", key, values, default), default


_CONTROLS = {"top": _top, "share": _share, "fdr": _fdr, "threshold": _threshold}
