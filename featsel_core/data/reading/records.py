"""Parses the rows of delimited text, accounting for every line that does not fit."""

import csv
import io
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from itertools import islice

import numpy as np
import pyarrow as pa
import pyarrow.csv

from featsel_core import work
from featsel_core.arrays import Ints
from featsel_core.data import limits
from featsel_core.data.reading.dialect import Dialect
from featsel_core.data.reading.grid import Grid, Oddity
from featsel_core.data.reading.layout import NO_ROWS
from featsel_core.data.reading.plain import gathered
from featsel_core.data.reading.unpack import count_byte
from featsel_core.messages import DataError, listed

_BLOCK_BYTES = 1 << 19
_BLOCK_BYTES_A_COLUMN = 500  # each block has a cost for each column, so wide tables get big ones


def lines_from(content: bytes, line: int) -> io.BytesIO:
    """A stream that stands at the start of a line, counted from 1."""
    stream = io.BytesIO(content)
    for _ in islice(stream, min(line - 1, len(content))):
        pass
    return stream


def parsed(
    content: bytes, first_line: int, names: list[str], dialect: Dialect, decimal: str | None
) -> Grid:
    """The rows of `content` from `first_line` on, in the file's order."""
    start = lines_from(content, first_line).tell()
    body = memoryview(content)[start:]
    if not body:
        raise DataError(NO_ROWS)
    line_count = count_byte(body, b"\n") + (not content.endswith(b"\n"))
    limits.check_shape(line_count, len(names))
    parser = _Parser(
        body, len(names), dialect, quotes=content.find(dialect.quote.encode(), start) >= 0
    )
    try:
        columns = gathered(parser.batches, len(names), line_count, decimal)
    except pa.ArrowInvalid as error:
        _starts(content, first_line, dialect)
        raise DataError("A row is too long to read. Check the separator, or shorten it.") from error

    records = parser.regular + len(parser.ragged)
    one_line_each = records == line_count
    lines = (
        first_line + np.arange(records) if one_line_each else _starts(content, first_line, dialect)
    )
    if len(lines) != records:
        raise DataError("The file's quotation marks do not pair up. Save it again as CSV.")
    ragged = {int(lines[record]): oddity for record, (_, oddity) in parser.ragged.items()}
    if not ragged:
        return Grid(names, columns, lines)
    _refuse_disorder(ragged, records, dialect)
    mended = [record for record, (cells, _) in parser.ragged.items() if cells]
    lines = np.concatenate([np.delete(lines, list(parser.ragged)), lines[mended]])
    order = np.argsort(lines)
    return Grid(names, [column.take(order) for column in columns], lines[order], ragged=ragged)


class _Parser:
    """Gives the regular rows in batches of text, and then the ragged ones that could be mended."""

    def __init__(self, body: memoryview, width: int, dialect: Dialect, quotes: bool) -> None:
        self._body, self._width, self._dialect, self._quotes = body, width, dialect, quotes
        self.regular = 0
        self.ragged: dict[int, tuple[list[str], Oddity]] = {}  # by record, counted from 0

    def batches(self) -> Iterator[list[pa.Array]]:
        self.regular = 0
        block = max(_BLOCK_BYTES, _BLOCK_BYTES_A_COLUMN * self._width)
        for count, batch in enumerate(_ahead(self._open(block))):
            work.report(min(count * block / len(self._body), 1.0))
            self.regular += batch.num_rows
            if batch.num_rows:
                yield batch.columns
        if mended := [cells for cells, _ in self.ragged.values() if cells]:
            columns = zip(*mended, strict=True)
            yield [
                pa.array([cell or None for cell in cells], pa.large_string()) for cells in columns
            ]

    def _open(self, block: int) -> Iterator[pa.RecordBatch]:
        names, dialect = list(map(str, range(self._width))), self._dialect
        return pa.csv.open_csv(
            pa.BufferReader(self._body),
            # With threads, Arrow does not know the number of a ragged row.
            pa.csv.ReadOptions(use_threads=False, block_size=block, column_names=names),
            pa.csv.ParseOptions(
                delimiter=dialect.separator,
                quote_char=dialect.quote,
                escape_char=dialect.escape or False,
                newlines_in_values=self._quotes or bool(dialect.escape),
                ignore_empty_lines=False,
                invalid_row_handler=self._set_aside,
            ),
            pa.csv.ConvertOptions(
                check_utf8=False,
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )

    def _set_aside(self, row: pa.csv.InvalidRow) -> str:
        cells: list[str] = next(self._dialect.reader(io.StringIO(row.text)), [])
        self.ragged[row.number - 1] = _mended(cells, self._width)
        return "skip"


def _mended(cells: list[str], width: int) -> tuple[list[str], Oddity]:
    """A ragged row at the table's width; no cells if there is no telling which are surplus."""
    if len(cells) < width:
        return cells + [""] * (width - len(cells)), Oddity.SHORT
    if not "".join(cells[width:]).strip():
        return cells[:width], Oddity.SURPLUS
    filled = [cell for cell in cells if cell.strip()]
    return (filled, Oddity.SURPLUS) if len(filled) == width else ([], Oddity.LONG)


def _refuse_disorder(ragged: dict[int, Oddity], records: int, dialect: Dialect) -> None:
    """Rows often leave off their last cells, but between spaces nothing shows which are missing."""
    lost = {Oddity.LONG, Oddity.SHORT} if dialect.separator == " " else {Oddity.LONG}
    lines = [line for line, oddity in ragged.items() if oddity in lost]
    if len(lines) > max(records / 4, 2):
        raise DataError(
            f"This does not look like a table: lines {listed(lines)} have another number of cells "
            "than the rest. Check the separator and the first row, or save it again as CSV."
        )


def _starts(content: bytes, first_line: int, dialect: Dialect) -> Ints:
    """The line on which each row starts. Refuses a stray quote that swallows the rows after it."""
    reader = dialect.reader(map(bytes.decode, lines_from(content, first_line)), strict=True)
    starts = [0]
    while True:
        try:
            if next(reader, None) is None:
                return first_line + np.array(starts[:-1], dtype=np.int64)
        except csv.Error as error:
            if reader.line_num > starts[-1] + 1:
                raise DataError(
                    f"A quotation mark on line {first_line + starts[-1]} is never closed, so the "
                    "rows after it would be lost. Close or remove it."
                ) from error
        starts.append(reader.line_num)


def _ahead(batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Parses the next batch on a second core while the caller converts this one."""
    if work.threads() == 1:
        yield from batches
        return
    with ThreadPoolExecutor(1) as pool:
        coming = pool.submit(next, batches, None)
        while (batch := coming.result()) is not None:
            coming = pool.submit(next, batches, None)
            yield batch
