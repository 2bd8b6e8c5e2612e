"""A table's cells before its columns are typed."""

from collections.abc import Collection
from dataclasses import dataclass, field
from enum import Enum
from typing import TypeAlias

import pyarrow as pa

from featsel_core.arrays import Floats, Ints
from featsel_core.messages import Notice, listed

# Plain numbers are floats already, with NaN for a gap. All else is text, with null for a blank.
Cells: TypeAlias = Floats | pa.ChunkedArray


class Oddity(Enum):
    """What can be odd about a row: the kind of notice, and what it says."""

    SHORT = "ragged", "Too few cells, so the last columns are gaps and the rest may be shifted"
    LONG = "ragged", "Left out for having too many cells; put text that holds a separator in quotes"
    SURPLUS = "ragged", "Read without a surplus empty cell"
    EMPTY = "empty_rows", "Left out for being empty"
    HEADER = "stray_rows", "Left out for repeating the header"
    NOTE = "stray_rows", "Left out as a title or a note"
    TOTAL = "total_row", "Left out as a total of the other rows"

    def notices(self, lines: Collection[int]) -> list[Notice]:
        if not len(lines):
            return []
        kind, message = self.value
        rows = f"{'row' if len(lines) == 1 else 'rows'} {listed(sorted(lines), 10)}"
        return [Notice(kind, (), f"{message}: {rows} of the file.")]


@dataclass(frozen=True)
class Grid:
    names: list[str]  # as written
    columns: list[Cells]
    lines: Ints  # where each row starts in the file, counted from 1
    notices: list[Notice] = field(default_factory=list)
    ragged: dict[int, Oddity] = field(default_factory=dict)  # by line
