"""Text whose cells are separated by commas, semicolons, tabs, bars or runs of spaces."""

import io
import re
from dataclasses import replace
from itertools import islice

from featsel_core.data import limits
from featsel_core.data.cells.column import Habits
from featsel_core.data.reading.assemble import assembled
from featsel_core.data.reading.layout import HEAD_ROWS, Row, find_layout
from featsel_core.data.reading.records import Dialect, lines_from, parsed, unpadded
from featsel_core.data.reading.table import SEPARATORS, Assumed, Table

_HEAD_BYTES, _LEAST_LINES = 200_000, 8
_SNIFFED_LINES, _SNIFFED_CHARACTERS = 12, 150
_QUOTED = re.compile(r'(?<![^,;\t| \n])"[^"]*+(?:""[^"]*+)*+"(?![^,;\t| \r\n])')
_ESCAPED_QUOTE = re.compile(r'\\"[^",;\t|\r\n]')
_WRAPPED = re.compile(rb'^"((?:[^"\n]++|"")*+)"(?=\r?$)', re.MULTILINE)


def read(content: bytes, given: Assumed) -> Table:
    content = _unwrapped(content, _head_lines(content, given.first_row or 1))
    dialect = _sniffed(_head_lines(content, given.first_row or 1), given.separator)
    if dialect.separator == " ":
        content = _single_spaced(content)
    content = unpadded(content, dialect)
    given = replace(given, separator=dialect.separator)
    layout = find_layout(_head(content, max((given.first_row or 1) - 1, 1), dialect), given)
    # A file separated by commas can hardly use them for decimals too, unless its cells show it.
    decimal = given.decimal or layout.decimal() or ("." if dialect.separator == "," else None)
    grid = parsed(content, layout.body[0].line, layout.names, dialect, decimal)
    return assembled(
        replace(grid, notices=layout.notices),
        Habits(decimal, given.day_first, continental=dialect.separator == ";"),
        replace(given, first_row=layout.first_row, header=layout.header),
    )


def _unwrapped(content: bytes, head: list[str]) -> bytes:
    """A spreadsheet that expects another separator saves each row as one cell, often quoted."""
    wrapped = [line for line in head if _WRAPPED.match(line.encode())]
    if len(wrapped) * 2 <= len(head) or not all(re.search("[,;\t]", line) for line in head[:2]):
        return content
    return _WRAPPED.sub(lambda row: row[1].replace(b'""', b'"'), content)


def _head_lines(content: bytes, first_line: int) -> list[str]:
    lines, size = list[str](), 0
    for line in islice(lines_from(content, first_line), HEAD_ROWS):
        lines.append(line.decode())
        size += len(line)
        if size > _HEAD_BYTES and len(lines) >= _LEAST_LINES:
            break
    return lines


def _head(content: bytes, first_line: int, dialect: Dialect) -> list[Row]:
    lines = _head_lines(content, first_line)
    limits.COLUMNS.check(max((line.count(dialect.separator) for line in lines), default=0))
    reader, rows, line = dialect.reader(lines), [], first_line
    for cells in reader:
        rows.append(Row(line, cells))
        line = first_line + reader.line_num
    return rows


def _sniffed(head: list[str], separator: str | None) -> Dialect:
    """CleverCSV's choice, shown the end of the head, which is below any titles."""
    from clevercsv import Detector

    text = "".join(head[-10 * _SNIFFED_LINES :])[-_HEAD_BYTES // 10 :].replace("\0", "")
    lines = [line for line in _QUOTED.sub('"x"', text).split("\n") if line.strip()]
    lines = [line[:_SNIFFED_CHARACTERS].strip(" \r") for line in lines[-_SNIFFED_LINES:]]
    offered = [separator] if separator else _separators(lines, head)
    if offered == [" "]:
        lines = [" ".join(line.split()) for line in lines]
    found = Detector().detect("\n".join(lines), delimiters=offered)
    quote = "'" if found and found.quotechar == "'" and '"x"' not in "".join(lines) else '"'
    separator = found.delimiter if found and found.delimiter in offered else offered[0]
    return Dialect(separator, quote, "\\" if any(map(_ESCAPED_QUOTE.search, head)) else None)


def _separators(lines: list[str], head: list[str]) -> list[str]:
    """Those worth offering. Any text has spaces: they count if they align or stand alone."""

    def usual(pattern: str) -> bool:
        return sum(bool(re.search(pattern, line)) for line in lines) * 3 > len(lines)

    marks = [mark for mark in SEPARATORS if mark != " " and usual(re.escape(mark))]
    # Decimals and dates can put a comma in every row of data, but then not among the names.
    reach = {mark: sum(mark in line for line in head) for mark in marks}
    marks = [mark for mark in marks if mark != "," or reach[mark] == max(reach.values())]
    aligned = usual(r"^[-\d.,]+ +[-\d.,]+  +[-\d]")
    return [" "] if aligned or (not marks and usual(" ")) else marks or [","]


def _single_spaced(content: bytes) -> bytes:
    spaced, most = io.BytesIO(), limits.COLUMNS.most
    spaced.writelines(b" ".join(line.split(None, most + 1)) + b"\n" for line in io.BytesIO(content))
    return spaced.getvalue()
