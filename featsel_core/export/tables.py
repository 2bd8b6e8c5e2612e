"""Tables as files, in which a cell or a name that looks like a formula stays text."""

import re
from io import BytesIO

import pandas as pd

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_575, 16_384

# What a spreadsheet would evaluate. A signed number, or a lone sign, is not a formula.
_FORMULA = re.compile(r"[\t\r ]*(?:=|[-+@](?![\d.,%\s]*(?:[eE][-+]?\d+)?$))")


def to_csv(frame: pd.DataFrame) -> bytes:
    """UTF-8 with the mark that Excel needs. CSV has no types, so a formula gets an apostrophe."""
    safe = frame.copy(deep=False)
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, _as_text(frame.iloc[:, position]))
        elif dtype.kind == "f":
            safe.isetitem(position, _whole_if_all_are(frame.iloc[:, position]))
    safe.columns = pd.Index(_as_text(pd.Series(frame.columns)))
    return safe.to_csv(index=False).encode("utf-8-sig")


def to_excel(frame: pd.DataFrame) -> bytes:
    content = BytesIO()
    options = {"strings_to_formulas": False, "strings_to_urls": False, "in_memory": True}
    as_text = {name: "str" for name, column in frame.items() if _beyond_excel(column)}
    with pd.ExcelWriter(content, engine="xlsxwriter", engine_kwargs={"options": options}) as writer:
        sheet = writer.book.add_worksheet("Sheet1")
        # XlsxWriter takes {=...} for an array formula whatever the options say.
        sheet.add_write_handler(
            str, lambda sheet, *cell: sheet.write_string(*cell) if cell[2] else None
        )
        frame.astype(as_text).to_excel(writer, index=False)
    return content.getvalue()


def fits_excel(rows: int, columns: int) -> bool:
    return rows <= EXCEL_ROWS and columns <= EXCEL_COLUMNS


def _beyond_excel(column: pd.Series) -> bool:
    """Excel has no time zones, no dates before 1900, and 15 digits to a number."""
    if column.dtype.kind == "M":
        return column.dt.tz is not None or bool((column.dt.year < 1900).any())
    return column.dtype.kind in "iu" and bool((column.abs() >= 10**15).any())


def _whole_if_all_are(column: pd.Series) -> pd.Series:
    """A gap turns whole numbers into floats, which would be written as 3.0."""
    whole = column.isna() | ((column == column.round()) & (column.abs() < 2**53))
    return column.astype("Int64") if whole.all() else column


def _as_text(column: pd.Series) -> pd.Series:
    text = column.astype("str").astype(object)
    formulas = [value for value in text.dropna().unique() if _FORMULA.match(value)]
    return text.replace({formula: f"'{formula}" for formula in formulas}) if formulas else column
