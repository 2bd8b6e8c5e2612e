"""Where the table starts, under any titles, and what its columns are called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from statistics import median

from featsel_core.data.cells.column import quoted
from featsel_core.data.cells.numbers import shown_decimal
from featsel_core.data.reading.likeness import Likeness, are_units
from featsel_core.data.reading.table import Assumed
from featsel_core.messages import DataError, Notice, counted

NO_ROWS = "The file has names of columns but no rows. Save it again with its rows."
HEAD_ROWS = 300  # how many rows a reader should offer
_SAMPLE_CELLS = 600
_RUN = 3  # this many rows of data together are the table, and not a part of its title


@dataclass(frozen=True)
class Row:
    line: int  # where it starts in the file, counted from 1
    cells: list[str]

    @cached_property
    def filled(self) -> int:
        return sum(map(bool, map(str.strip, self.cells)))

    @cached_property
    def length(self) -> int:
        """The number of cells, not counting empty ones at the end."""
        empty = takewhile(lambda cell: not cell.strip(), reversed(self.cells))
        return len(self.cells) - len(list(empty))

    def __str__(self) -> str:
        return quoted(" ".join(" ".join(self.cells[:20]).split()))


@dataclass(frozen=True)
class Layout:
    first_row: int
    header: bool
    names: list[str]  # as written, one for each column; all empty without a header
    body: list[Row]  # the rows of data among those offered
    notices: list[Notice]

    def decimal(self) -> str | None:
        """The decimal mark that the first rows use, where they leave no doubt."""
        rows = self.body[:: max(1, len(self.body) * len(self.names) // _SAMPLE_CELLS)]
        return shown_decimal([cell for row in rows for cell in row.cells[:_SAMPLE_CELLS]])


def find_layout(head: Sequence[Row], given: Assumed) -> Layout:
    """Lay out a file from its first rows, following `given` where it speaks."""
    rows = [row for row in head if row.length and row.line >= (given.first_row or 1)]
    if not rows and given.first_row:
        raise DataError(f"There is nothing from row {given.first_row:,} on. Set an earlier one.")
    if not rows:
        raise DataError("The file is empty. Save or download it again, with its rows.")
    shape = _Shape(rows, aligned=given.separator == " ")
    if given.first_row:
        start, header = 0, shape.holds_names(0)
    else:
        start, header = shape.start()
    top, notices = rows[start], []
    if start:
        message = (
            f"The table is taken to start at row {top.line:,}, under {counted(start, 'row')} of "
            f"other text ({rows[0]}). Set the first row if that is wrong."
        )
        notices.append(Notice("titles", (), message))
    if not (header if given.header is None else given.header):
        if given.header is None:
            message = "The first row looks like data, so the columns are named by their position."
            notices.append(Notice("no_header", (), message))
        return Layout(top.line, False, [""] * shape.width, rows[start:], notices)

    body = rows[start + 1 :]
    while len(body) > 1 and shape.describes_columns(body[0]):
        message = f"Row {body[0].line:,} describes the columns ({body[0]}) and is left out."
        notices.append(Notice("units_row", (), message))
        body = body[1:]
    if not body:
        raise DataError(NO_ROWS)
    names, unnamed = _fitted(top, body, shape.width)
    above = next((row for row in head if row.line == top.line - 1), None)
    return Layout(top.line, True, _under(above, names), body, notices + unnamed)


class _Shape:
    """What a row of this table is like, going by the later rows, which titles do not reach."""

    def __init__(self, rows: list[Row], aligned: bool) -> None:
        self.rows, self.aligned = rows, aligned
        later = rows[len(rows) // 2 :]
        lengths = Counter(len(row.cells) for row in later)
        self.width = max(lengths, key=lambda n: (lengths[n] * min(n, 3), n == len(rows[0].cells)))
        typical = [row for row in later if len(row.cells) == self.width]
        self.filled = median(row.filled for row in typical[:: len(typical) // 20 + 1])
        self.likeness = Likeness([row.cells for row in rows], [row.cells for row in typical])

    def start(self) -> tuple[int, bool]:
        """The position of the table's first row, and whether it holds names."""
        scores, run = self._scores_down_to_data()
        top = range(len(scores))
        if self.aligned:  # spaces cut prose into cells too, and the table is below all of it
            prose = [i for i in top if scores[i] > 0 and self._length(i) > self.width]
            top = top[max(prose, default=-1) + 1 :] or top
        full = [i for i in top if self._is_full(self.rows[i])]
        if not self.likeness.can_tell():
            return next(iter(full), 0), True
        if named := [i for i in full if scores[i] > 0 and (run or i <= full[0] + _RUN)]:
            best = max(named, key=lambda i: (scores[i], *self._looks_like_a_header(i), -i))
            return best + self._is_headings(best), True
        wide = (i for i in top if i in full or (scores[i] < 0 and self._length(i) == self.width))
        first = next(wide, 0)
        return first, self.holds_names(first)

    def holds_names(self, position: int) -> bool:
        cells, likeness = self.rows[position].cells, self.likeness
        return likeness.score(cells) > 0 or likeness.has_a_name(cells) or not likeness.can_tell()

    def describes_columns(self, row: Row) -> bool:
        """Whether a row under the names gives their units or types."""
        words = self.likeness.words_over_values(row.cells)
        return are_units(words) or (len(words) >= 3 and len(set(words)) > 1)

    def _is_headings(self, position: int) -> bool:
        """Whether a row spans groups of columns, which the next row names one by one."""
        row, *below = self.rows[position : position + 2]
        words = self.likeness.words_over_values(below[0].cells) if below else []
        if not words or are_units(words):
            return False
        pairs = zip(row.cells[1:], below[0].cells[1:], strict=False)
        return any(under.strip() and not over.strip() for over, under in pairs)

    def _scores_down_to_data(self) -> tuple[list[int], bool]:
        """Each row's score as far as the first run of data, and whether there is such a run."""
        scores, run = [], 0
        for row in self.rows:
            scores.append(self.likeness.score(row.cells))
            is_data = scores[-1] < 0 and len(row.cells) == self.width and self._is_full(row)
            run = run + 1 if is_data else 0
            if run == _RUN:
                break
        return scores, run > 0

    def _is_full(self, row: Row) -> bool:
        is_title = row.length == 1 and self.filled > 1
        return row.filled * 2 >= self.filled and not is_title

    def _length(self, position: int) -> int:
        cells = self.rows[position].cells
        return len(cells) - (cells[0] == "#")

    def _looks_like_a_header(self, position: int) -> tuple[bool, bool, int, bool]:
        """To choose between rows that score alike: no wider than the table, filled, set apart."""
        row = self.rows[position]
        set_apart = position > 0 and self.rows[position - 1].line < row.line - 1
        remark = row.cells[0].startswith("#") or row.cells[0].rstrip().endswith(":")
        return row.length <= self.width, not remark, row.filled, set_apart


def _fitted(header: Row, body: list[Row], width: int) -> tuple[list[str], list[Notice]]:
    """A name for each column, though the header be shorter or longer than the rows."""
    names = header.cells[: max(width, header.length)]
    if all(name.startswith(" ") for name in names[1:] if name):  # padding, not part of a name
        names = [name.strip(" ") for name in names]
    if names[0] == "#" and len(names) == width + 1:  # as NumPy writes a header
        return names[1:], []
    missing = width - len(names)
    if missing <= 0 or all(row.length <= len(names) for row in body):
        return names + [""] * missing, []
    labels = [row.cells[0] for row in body]
    row_labels = missing == 1 and len(set(labels)) == len(labels)  # as R writes a table
    row_labels &= all(label.isdigit() or not label[-1:].isdigit() for label in labels[:20])
    message = (
        f"Row {header.line:,} has {counted(len(names), 'name')} for {width:,} columns, so the "
        f"{'first' if row_labels else 'last'} is taken to have none. Check the preview."
    )
    names = ["", *names] if row_labels else names + [""] * missing
    return names, [Notice("short_header", (), message)]


def _under(above: Row | None, names: list[str]) -> list[str]:
    """Names that are empty or repeated, completed by a row of headings just above them."""
    if above is None or above.length < 2 or len(above.cells) != len(names):
        return names
    uses, heading, completed = Counter(names), "", []
    for over, name in zip(above.cells, names, strict=True):
        heading = over.strip() or heading
        if not name.strip():
            completed.append(over)
        else:
            completed.append(f"{heading} {name}" if heading and uses[name] > 1 else name)
    return completed
