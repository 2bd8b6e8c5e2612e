"""Turns columns of plain numbers into floats batch by batch, so their text is never all held.

This is only a short cut: a column with anything that needs judgement is left as text.
"""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from featsel_core.arrays import Floats, Mask
from featsel_core.data.cells.column import floats, is_gap, mask, matches
from featsel_core.data.cells.numbers import EXACT_BELOW
from featsel_core.data.reading.grid import Cells

Batches = Callable[[], Iterable[list[pa.Array]]]

_PLAIN = r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?"


def gathered(batches: Batches, width: int, most_rows: int, decimal: str | None) -> list[Cells]:
    """The columns of `batches()`, which is called again if a column turns to text part way."""
    texts: dict[int, list[pa.Array]] = {}
    plain, late, rows = np.arange(width), [], 0
    numbers, slots = np.empty((0, 0)), plain
    for batch in batches():
        size = len(batch[0])
        if len(plain):
            values, fine = _converted([batch[j] for j in plain.tolist()], decimal)
            if not rows:
                texts = {j: [] for j in plain[~fine].tolist()}
                numbers, slots = np.empty((fine.sum(), most_rows)), np.cumsum(fine) - 1
            else:
                late += plain[~fine].tolist()
            plain = plain[fine]
            numbers[slots[plain], rows : rows + size] = values if fine.all() else values[fine]
        for j, chunks in texts.items():
            chunks.append(batch[j])
        rows += size
    if late:
        texts |= {j: [] for j in late}
        for batch in batches():
            for j in late:
                texts[j].append(batch[j])
    return [
        pa.chunked_array(texts[j]) if j in texts else numbers[slots[j], :rows] for j in range(width)
    ]


def _converted(columns: list[pa.Array], decimal: str | None) -> tuple[Floats, Mask]:
    """A row of floats for each column, and whether the column is all plain numbers."""
    cells = pa.concat_arrays(columns)
    doubtful = np.zeros(len(cells), dtype=bool)
    if decimal != ".":  # a point may then mark thousands
        doubtful |= mask(pc.match_substring(cells, "."))
    if decimal == ",":
        cells = pc.replace_substring(cells, ",", ".")
    if (values := _floats_if_all(cells)) is None:
        cells = pc.ascii_trim_whitespace(cells)
        cells = pc.if_else(is_gap(cells), None, cells)
        values = _floats_if_all(cells)
    if values is None:
        plain = matches(cells, _PLAIN)
        doubtful |= ~plain & mask(cells.is_valid())
        values = floats(pc.if_else(plain, cells, None))
    size = np.abs(values)
    doubtful |= (size >= EXACT_BELOW) | (mask(pc.starts_with(cells, "0")) & (size >= 1))
    return values.reshape(len(columns), -1), ~doubtful.reshape(len(columns), -1).any(axis=1)


def _floats_if_all(cells: pa.Array) -> Floats | None:
    try:
        floats(cells.take(np.arange(0, len(cells), 101)))  # failing is slow, so fail on a few
        return floats(cells)
    except pa.ArrowInvalid:
        return None
