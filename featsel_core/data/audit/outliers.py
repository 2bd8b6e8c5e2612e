"""A value so far from the rest of its column that it alone decides a straight line."""

import numpy as np

from featsel_core.arrays import Floats, sample
from featsel_core.data.audit.encoded import Encoded
from featsel_core.data.findings import Finding, Remedy
from featsel_core.data.ranges import ranges_of
from featsel_core.data.series import label
from featsel_core.data.target import Outcome
from featsel_core.messages import listed

_FAR = 10  # times the range of all the other values
_FEWEST_VALUES = 20


def outliers(table: Encoded, outcome: Outcome) -> list[Finding]:
    """Columns are screened by two samples of rows, of which a lone value can stretch only one."""
    rows = sample(len(table.y), 128)
    usual = np.fmin(_range(table.x[rows[::2]]), _range(table.x[rows[1::2]]))
    stretched = np.flatnonzero((table.level_counts == 0) & (_range(table.x) > _FAR * usual))
    columns = [(table.schema[j], table.x[:, j]) for j in stretched]
    if not table.classes and outcome.log_shift is None:
        columns.append((outcome.feature, table.y))
    found = {feature: far for feature, values in columns if (far := _far_value(values)) is not None}
    if not found:
        return []
    where = listed([f"{label(far)} in {feature.name}" for feature, far in found.items()], 3)
    message = (
        f"One value lies very far from all the others: {where}. It may be a slip of the keyboard, "
        "and it can hide the column's effect from correlation and the linear models."
    )
    codes = {feature.name: [*feature.codes, far] for feature, far in found.items()}
    remedy = Remedy("Treat it as missing", {"missing_codes": codes})
    return [Finding("outlier", tuple(codes), message, (remedy,))]


def _range(x: Floats) -> Floats:
    low, high, _ = ranges_of(x)
    return high - low


def _far_value(values: Floats) -> float | None:
    distinct = np.unique(values[~np.isnan(values)])
    if len(distinct) < _FEWEST_VALUES:
        return None
    for far, *others in (distinct[[0, 1, -1]], distinct[[-1, -2, 0]]):
        if abs(far - others[0]) > _FAR * np.ptp(others) and np.sum(values == far) <= 2:
            return float(far)
    return None
