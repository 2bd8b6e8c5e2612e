"""How large a table may be. A host changes a limit by setting its environment variable."""

import os
from dataclasses import dataclass

from featsel_core.messages import DataError

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limit:
    variable: str
    default: int
    unit: str
    remedy: str

    @property
    def most(self) -> int:
        return int(os.environ.get(self.variable) or self.default)

    def check(self, amount: float) -> None:
        if amount > self.most:
            raise DataError(
                f"The table is past the limit of {self.most:,} {self.unit}. {self.remedy} "
                f"Whoever runs this program can raise the limit with {self.variable}."
            )


_LESS = "Keep a sample of the rows, or fewer columns."
FILE_MB = Limit("FEATSEL_MAX_FILE_MB", 200, "MB a file", _LESS)
UNPACKED_MB = Limit("FEATSEL_MAX_UNPACKED_MB", 1_000, "MB once unpacked", _LESS)
COLUMNS = Limit("FEATSEL_MAX_COLUMNS", 100_000, "columns", "Keep fewer columns.")
CELLS = Limit("FEATSEL_MAX_CELLS", 100_000_000, "cells", _LESS)


def check_shape(rows: int, columns: int) -> None:
    COLUMNS.check(columns)
    CELLS.check(rows * columns)
