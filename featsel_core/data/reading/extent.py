"""Measures a sheet from its XML before it is loaded.

Loading sets memory aside for the whole rectangle that the filled cells span, so a file of a few
kilobytes with one far-away cell can ask for gigabytes.
"""

import re
from typing import IO
from xml.etree import ElementTree
from zipfile import ZipFile

from featsel_core.data import limits
from featsel_core.data.reading.unpack import ZIP, chunks, opened_zip
from featsel_core.messages import DataError

_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^<>]*+(?<!/)>(?=<[^/])')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_SMALL, _SPARSEST = 2_000_000, 100  # past this many cells, one in this many must be filled


def check_workbook(content: bytes) -> None:
    """An OpenDocument workbook is loaded whole, so all its sheets are measured at once."""
    if content.startswith(ZIP):
        with opened_zip(content) as archive:
            if "xl/workbook.bin" in archive.namelist():
                raise DataError("This is a binary workbook (xlsb). Save it as xlsx or CSV.")
            if "content.xml" in archive.namelist():
                _check_ods(archive.open("content.xml"))


def check_sheet(content: bytes, name: str) -> None:
    if content.startswith(ZIP):
        with opened_zip(content) as archive:
            if "xl/workbook.xml" in archive.namelist():
                _check_xlsx(archive.open(_member(archive, name)), name)


def _check(sheet: str, rows: int, columns: int, filled: int) -> None:
    if rows * columns > max(_SMALL, filled * _SPARSEST):
        raise DataError(
            f"Sheet {sheet} reaches to row {rows:,} and column {columns:,} but is almost empty. "
            "Delete the stray cells far from the table, or copy the table to a new workbook."
        )
    limits.check_shape(rows, columns)


def _member(archive: ZipFile, name: str) -> str:
    """Where the archive keeps the sheet of this name."""
    book, links = (
        ElementTree.fromstring(archive.read(member))
        for member in ("xl/workbook.xml", "xl/_rels/workbook.xml.rels")
    )
    targets = {link.get("Id"): link.get("Target", "") for link in links}
    sheets = {sheet.get("name"): sheet.attrib for sheet in book.iterfind(".//{*}sheet")}
    [link] = (value for key, value in sheets[name].items() if key.endswith("}id"))
    return "xl/" + targets[link].removeprefix("/").removeprefix("xl/")


def _check_xlsx(xml: IO[bytes], name: str) -> None:
    rows, columns, filled, overlap = 0, 0, 0, b""
    for chunk in chunks(xml):
        if cells := _FILLED_CELL.findall(overlap + chunk):
            letters, numbers = map(set, zip(*cells, strict=True))
            rows, columns = max(rows, *map(int, numbers)), max(columns, *map(_column, letters))
            filled += len(cells)
        overlap = chunk[-200:]  # a cell may straddle two chunks
    _check(name, rows, columns, filled)


def _column(letters: bytes) -> int:
    """A is 1, and AA is 27."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


def _check_ods(xml: IO[bytes]) -> None:
    row = column = rows = columns = filled = in_row = 0
    for _, element in ElementTree.iterparse(xml):
        kind = element.tag.removeprefix(_TABLE)
        if kind in ("table-cell", "covered-table-cell"):
            repeats = int(element.get(f"{_TABLE}number-columns-repeated", 1))
            column += repeats
            if len(element) or any(key.endswith("}value-type") for key in element.attrib):
                columns, in_row = max(columns, column), in_row + repeats
        elif kind == "table-row":
            repeats = int(element.get(f"{_TABLE}number-rows-repeated", 1))
            row += repeats
            if in_row:
                rows, filled = row, filled + in_row * repeats
            column = in_row = 0
            element.clear()
        elif kind == "table":
            _check(element.get(f"{_TABLE}name", ""), rows, columns, filled)
            row = rows = columns = filled = 0
