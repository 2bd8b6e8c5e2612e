"""Text whose cells are separated by commas, semicolons, tabs, bars or runs of spaces."""

from dataclasses import replace
from itertools import islice

from featsel_core.data import limits
from featsel_core.data.cells.column import Habits
from featsel_core.data.reading import mending
from featsel_core.data.reading.assemble import assembled
from featsel_core.data.reading.dialect import Dialect, sniffed
from featsel_core.data.reading.layout import HEAD_ROWS, Row, find_layout
from featsel_core.data.reading.records import lines_from, parsed
from featsel_core.data.reading.table import Assumed, Table

_HEAD_BYTES, _LEAST_LINES = 200_000, 8


def read(content: bytes, given: Assumed) -> Table:
    first_line = given.first_row or 1
    content, dialect = _mended(content, first_line, given.separator)
    given = replace(given, separator=dialect.separator)
    layout = find_layout(_head(content, max(first_line - 1, 1), dialect), given)
    # A file separated by commas can hardly use them for decimals too, unless its cells show it.
    decimal = given.decimal or layout.decimal() or ("." if dialect.separator == "," else None)
    grid = parsed(content, layout.body[0].line, layout.names, dialect, decimal)
    return assembled(
        replace(grid, notices=layout.notices),
        Habits(decimal, given.day_first, continental=dialect.separator == ";"),
        replace(given, first_row=layout.first_row, header=layout.header),
    )


def _mended(content: bytes, first_line: int, separator: str | None) -> tuple[bytes, Dialect]:
    """The text as a parser can take it, and its dialect."""
    content = mending.without_trailing_marks(content, _head_lines(content, first_line), separator)
    content = mending.unwrapped(content, _head_lines(content, first_line))
    head = _head_lines(content, first_line)
    dialect = sniffed(head, separator)
    if dialect.separator == " ":
        content = mending.single_spaced(content)
    content = mending.unpadded(content, dialect)
    return mending.with_stray_quotes_as_text(content, head, dialect), dialect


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
