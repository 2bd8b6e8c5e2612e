"""Excel and OpenDocument workbooks."""

import io
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from featsel_core.data import limits
from featsel_core.data.cells.column import Habits
from featsel_core.data.cells.numbers import EXACT_BELOW
from featsel_core.data.reading import extent
from featsel_core.data.reading.assemble import assembled
from featsel_core.data.reading.grid import Cells, Grid
from featsel_core.data.reading.layout import HEAD_ROWS, Row, find_layout
from featsel_core.data.reading.table import Assumed, Table
from featsel_core.data.reading.unpack import ZIP
from featsel_core.messages import DataError, listed

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_HEAD_CELLS = 50_000
_ABOUT_THE_DATA = re.compile(
    r"(?i)read ?me|^about|^info\b|^notes?$|^cover$|^contents|metadata|codebook|dictionary|descript"
)


def recognises(content: bytes) -> bool:
    return content.startswith((ZIP, _OLD_OFFICE))


def read(content: bytes, given: Assumed) -> Table:
    try:
        extent.check_workbook(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [about for about in book.sheets_metadata if about.typ == SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda about: about.visible != SheetVisibleEnum.Visible)
        names = tuple(about.name for about in sheets)
        sheet = _chosen(content, book, names, given.sheet)
        rows = sheet.to_python(empty_as_none=True)
    except PasswordError as error:
        raise DataError("The workbook has a password. Save a copy without one.") from error
    except CalamineError as error:
        raise DataError(
            f"This is not a workbook that can be read ({error}). Save the table as CSV or xlsx."
        ) from error

    given = replace(given, sheet=sheet.name, encoding=None, separator=None)
    top = sheet.start[0] + 1 if sheet.start else 1
    skipped = max((given.first_row or 1) - 1 - top, 0)
    head = rows[skipped : skipped + min(HEAD_ROWS, 10 + _HEAD_CELLS // sheet.width)]
    layout = find_layout(
        [Row(line, list(map(_text, row))) for line, row in enumerate(head, top + skipped)], given
    )
    first_line = layout.body[0].line
    body = rows[first_line - top :]
    columns = [_cells(values) for values in zip(*body, strict=True)]
    table = assembled(
        Grid(layout.names, columns, first_line + np.arange(len(body)), layout.notices),
        Habits(given.decimal, given.day_first),
        replace(given, first_row=layout.first_row, header=layout.header),
    )
    return replace(table, sheets=names)


def _chosen(
    content: bytes, book: CalamineWorkbook, names: Sequence[str], wanted: str | None
) -> CalamineSheet:
    """The sheet asked for; else the first with a table, passing over a cover or a codebook."""
    if wanted is not None and wanted not in names:
        raise DataError(f"There is no sheet {wanted}. Choose from {listed(names, 20)}.")
    best = None
    likeliest_first = sorted(names, key=lambda name: bool(_ABOUT_THE_DATA.search(name)))
    for name in likeliest_first if wanted is None else [wanted]:
        extent.check_sheet(content, name)
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        limits.check_shape(sheet.height, sheet.width)
        if sheet.height >= 10 and sheet.width >= 2:
            return sheet
        if sheet.height * sheet.width > (best.height * best.width if best else 0):
            best = sheet
    if best is None:
        others = [name for name in names if name != wanted] if wanted else []
        remedy = f"Choose from {listed(others, 20)}." if others else "Choose another file."
        raise DataError(f"The {'sheet' if wanted else 'workbook'} is empty. {remedy}")
    return best


def _cells(values: Sequence[Any]) -> Cells:
    if set(map(type, values)) <= {float, int, type(None)}:
        numbers = np.array(values, dtype=float)
        if not (np.abs(numbers) >= EXACT_BELOW).any():
            return numbers
    return pa.chunked_array([[_unambiguous(value) or None for value in values]], pa.large_string())


def _text(value: object) -> str:
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, float):
        return repr(value).removesuffix(".0")
    return "" if value is None else str(value)


def _unambiguous(value: object) -> str:
    """As text, but a true 1.234 gets a zero, so that it is never taken for a thousand and more."""
    text = _text(value)
    return text + "0" if isinstance(value, float) and text[-4:-3] == "." else text
