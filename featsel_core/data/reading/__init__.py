"""From a file to a typed table.

The bytes are unpacked and recognised by their content, whatever the file is called. Text, ARFF
and workbooks each give a `Grid` of cells, from which stray rows go and whose columns are typed.
"""

from dataclasses import replace
from os import PathLike

from featsel_core.data.reading import arff, delimited, parquet, workbook
from featsel_core.data.reading.table import DECIMALS as DECIMALS
from featsel_core.data.reading.table import ENCODINGS as ENCODINGS
from featsel_core.data.reading.table import EXTENSIONS as EXTENSIONS
from featsel_core.data.reading.table import SEPARATORS as SEPARATORS
from featsel_core.data.reading.table import Assumed as Assumed
from featsel_core.data.reading.table import Table as Table
from featsel_core.data.reading.text import as_utf8
from featsel_core.data.reading.unpack import unpacked
from featsel_core.messages import DataError


def read_table(
    source: str | PathLike[str] | bytes,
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
    """Read delimited text, a workbook, Parquet or ARFF from a path or from bytes.

    Whatever is not given is worked out, and `Table.assumed` says how; `Assumed` explains the
    options. `name` is what a refusal calls the file. Every refusal is a DataError.
    """
    given = Assumed(sheet, encoding, separator, first_row, header, decimal, day_first)
    try:
        _check(given)
        content = unpacked(source)
        if parquet.recognises(content):
            return parquet.read(content, given)
        if workbook.recognises(content):
            return workbook.read(content, given)
        content, encoding, notices = as_utf8(content, encoding)
        reader = arff if arff.recognises(content) else delimited
        table = reader.read(content, replace(given, sheet=None, encoding=encoding))
    except DataError as refusal:
        if name is None:
            raise
        raise DataError(f"{name}: {refusal}") from refusal
    return replace(table, notices=notices + table.notices)


def _check(given: Assumed) -> None:
    separator = given.separator
    if separator is not None and (len(separator.encode()) != 1 or separator in '"\r\n\0'):
        raise DataError(f"{separator!r} cannot separate cells. Give one character, such as ';'.")
    if given.first_row is not None and given.first_row < 1:
        raise DataError("Rows are counted from 1. Give a first row of 1 or more.")
    if given.header is not None and not isinstance(given.header, bool):
        raise DataError("header is True or False. Give the row that holds the names as first_row.")
    if given.decimal is not None and given.decimal not in DECIMALS:
        raise DataError(f"{given.decimal!r} is not a decimal mark. Give a point or a comma.")
