"""Numbers that stand for a missing value, such as -999."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, TypeAlias

import numpy as np

from featsel_core.arrays import Floats, Mask
from featsel_core.data.columns import Columns
from featsel_core.data.findings import Finding, Remedy
from featsel_core.data.series import label
from featsel_core.messages import counted, listed

_NINES = [99.0, 999.0, 9999.0, 99999.0, 999999.0, 9999999.0, 99.9, 999.9, 9999.9, 99.99, 999.99]
_ROUND = [-100.0, -200.0, -300.0, -500.0, -1000.0, -10000.0, -32768.0]
_LOW_CODES = np.array([0.0, -1.0, -9.0, -9.99, -88.0, -888.0, *_ROUND, *np.negative(_NINES)])
_HIGH_CODES = np.array([*_NINES, 65535.0])
_ROWS_SCREENED = 256

Verdict: TypeAlias = Literal["clear", "possible"]
Code: TypeAlias = tuple[Columns, int, float]


def blank_codes(tables: Sequence[Columns], given: Mapping[str, list[float]]) -> list[Finding]:
    """Make gaps of the `given` codes and, in other columns, of the clear ones.

    A code that is clear in one column is believed in every column where it is possible.
    """
    cells: dict[float, dict[str, int]] = defaultdict(dict)

    def blank(columns: Columns, j: int, code: float) -> None:
        coded = columns.values[:, j] == code
        columns.blank(j, coded)
        columns.codes[j] = (*columns.codes.get(j, ()), code)
        cells[code][columns.names[j]] = int(coded.sum())

    while True:  # a second code may hide behind the first
        found = [one for columns in tables for one in _suspected(columns, given)]
        clear = {code for (_, _, code), verdict in found if verdict == "clear"}
        if not clear:
            break
        for suspect, _ in found:
            if suspect[2] in clear:
                blank(*suspect)
    for columns in tables:
        for j in columns.positions(given):
            for code in given[columns.names[j]] if columns.numbers[j] else ():
                blank(columns, j, code)
    possible: dict[float, list[str]] = defaultdict(list)
    for (columns, j, code), _ in found:
        possible[code].append(columns.names[j])
    return [
        *(_made_gaps(code, counts) for code, counts in cells.items()),
        *(_may_be_gaps(code, names) for code, names in possible.items()),
    ]


def _suspected(columns: Columns, given: Mapping[str, object]) -> Iterator[tuple[Code, Verdict]]:
    for ends, codes in ((columns.low, _LOW_CODES), (columns.high, _HIGH_CODES)):
        candidates = np.flatnonzero(columns.numbers & (ends[:, None] == codes).any(axis=1))
        if not len(candidates):
            continue
        head = columns.values[:_ROWS_SCREENED].T[candidates]
        for j in candidates[_may_stand_apart(head, ends[candidates, None])].tolist():
            code = float(ends[j])
            if columns.names[j] not in given and (verdict := _judge(columns.filled(j), code)):
                yield (columns, j, code), verdict


def _may_stand_apart(head: Floats, codes: Floats) -> Mask:
    """A quick test on the first rows of many columns, which spares counts a closer look."""
    distance = np.where(head == codes, np.nan, np.abs(head - codes))
    near, far = np.fmin.reduce(distance, axis=1), np.fmax.reduce(distance, axis=1)
    return ~((near <= 1) | ((codes[:, 0] == 0) & (near < far / 10)))


def _judge(values: Floats, code: float) -> Verdict | None:
    """Whether the least or greatest value stands apart from the rest as only a code does."""
    rest = values[values != code]
    count = len(values) - len(rest)
    if len(rest) < 5 or (spread := np.ptp(rest)) == 0:
        return None
    distance = np.abs(rest - code).min()
    if code == 0:  # often real, so never clear
        apart = count > 2 and distance > rest.std() and rest.mean() > 3.75 * rest.std()
        return "possible" if apart and len(np.unique(rest)) > 10 else None
    distinct = np.unique(rest)
    if code > 0 and np.mean(np.floor(distinct) % 10 == 9) > 0.5:  # prices
        return None
    if count == 1 and abs(code) < 999:
        return "possible" if distance > 3 * spread else None
    if abs(code) >= 99 and distance > spread * (1 if count > 2 else 3):
        return "clear"
    nearest = distinct[:10] if code < 0 else distinct[-10:]
    if distance <= 5 * np.median(np.diff(nearest)) or count == 1:
        return None
    if code < 0 <= distinct[0]:
        return "possible" if code in _ROUND else "clear"
    return "possible" if distance > rest.std() else None


def _made_gaps(code: float, counts: Mapping[str, int]) -> Finding:
    return Finding(
        "missing_code",
        tuple(counts),
        f"{label(code)} is read as a code for missing in {listed(list(counts))}, "
        f"which makes {counted(sum(counts.values()), 'gap')}.",
        (Remedy("Undo: it is a real value", {"missing_codes": {name: [] for name in counts}}),),
    )


def _may_be_gaps(code: float, names: list[str]) -> Finding:
    return Finding(
        "possible_missing_code",
        tuple(names),
        f"{label(code)} lies far from the other values of {listed(names)}. It may be a code for "
        "missing, but is used as a real value.",
        (Remedy("Treat it as missing", {"missing_codes": {name: [code] for name in names}}),),
    )
