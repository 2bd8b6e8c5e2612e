"""What reading a file gives, and the choices that a user can override."""

from dataclasses import dataclass

import pandas as pd

from featsel_core.messages import Notice, counted
from featsel_core.notebook import Parts, Shown

# Each maps the value that `read_table` takes to the words that a page shows for it.
ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western European (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "gb18030": "Simplified Chinese (GBK)",
    "big5hkscs": "Traditional Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Vertical bar", " ": "Spaces"}
DECIMALS = {".": "Point (1,234.5)", ",": "Comma (1.234,5)"}
EXTENSIONS = (
    *("csv", "tsv", "tab", "txt", "dat", "data", "psv", "prn", "train", "test", "arff"),
    *("xlsx", "xlsm", "xls", "ods", "parquet", "pq", "gz", "zip"),
)


@dataclass(frozen=True)
class Assumed:
    """How a file was read, as the keywords of `read_table`. None where one does not apply."""

    sheet: str | None = None
    encoding: str | None = None
    separator: str | None = None  # " " stands for any run of spaces
    first_row: int | None = None  # the line or sheet row where the table starts, counted from 1
    header: bool | None = None  # whether that row holds the names of the columns
    decimal: str | None = None  # settles 1.234, in a column that does not settle it by itself
    day_first: bool | None = None  # the same for 01/02/2024


@dataclass(frozen=True, eq=False, repr=False)
class Table(Shown):
    """A file as typed columns, with everything that was assumed or changed on the way."""

    frame: pd.DataFrame
    originals: pd.DataFrame  # for downloads: as written, in the columns where typing lost something
    notices: list[Notice]
    assumed: Assumed
    sheets: tuple[str, ...] = ()

    def shown(self) -> Parts:
        size = f"{counted(len(self.frame), 'row')} and {counted(self.frame.shape[1], 'column')}."
        return [size, *(notice.message for notice in self.notices), self.frame.head()]
