"""From a file to a typed table."""

import io
from pathlib import Path

import pandas as pd

from featsel_core.data.reading.table import DECIMALS as DECIMALS
from featsel_core.data.reading.table import ENCODINGS as ENCODINGS
from featsel_core.data.reading.table import EXTENSIONS as EXTENSIONS
from featsel_core.data.reading.table import SEPARATORS as SEPARATORS
from featsel_core.data.reading.table import Assumed as Assumed
from featsel_core.data.reading.table import Table as Table
from featsel_core.messages import DataError


def read_table(
    source: str | Path | bytes,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    first_row: int | None = None,
    header: bool | None = None,
    decimal: str | None = None,
    day_first: bool | None = None,
) -> Table:
    content = source if isinstance(source, bytes) else Path(source).read_bytes()
    assumed = Assumed(
        None,
        encoding or "utf-8",
        separator or ",",
        first_row or 1,
        header is not False,
        decimal or ".",
    )
    try:
        frame = pd.read_csv(
            io.BytesIO(content),
            encoding=assumed.encoding,
            sep=assumed.separator,
            decimal=decimal or ".",
            skiprows=(first_row or 1) - 1,
            header=0 if assumed.header else None,
        ).rename(columns=str)
    except ValueError as error:
        raise DataError(f"The file could not be read: {error}") from error
    return Table(frame, frame, [], assumed)
