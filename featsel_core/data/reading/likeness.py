"""How much a row looks like the names of a table's columns, and how much like its data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from featsel_core.data.cells.column import GAPS_AMONG_VALUES
from featsel_core.data.cells.dates import is_date
from featsel_core.data.cells.numbers import CURRENCY, UNIT

_NUMBER = re.compile(
    rf"[-+−(]?({CURRENCY})? ?[-+−(]?[.,]?\d[\d.,'\s]*([eE][-+]?\d+)? ?({CURRENCY}|%)?[-)]?"
    r"|[-+]?(?i:inf(inity)?)"
)
_UNIT = re.compile(rf"[\[(].*[\])]|[-=_:]+|%|(?i:units?)|({CURRENCY}|{UNIT})(/\w+)?")
_DIGIT = re.compile(r"\d")

# What one cell says for its row being the names.
_MISFIT, _UNSEEN, _FIT = 3, 1, -2
_MOST_COLUMNS, _MOST_ROWS, _TOP_ROWS = 24, 12, 100


def is_value(cell: str) -> bool:
    return _kind(cell) != "word"


def are_units(words: Sequence[str]) -> bool:
    return sum(bool(_UNIT.fullmatch(word)) for word in words) * 2 >= len(words) > 0


def _kind(cell: str) -> str:
    if _NUMBER.fullmatch(cell):
        return "number"
    return "date" if is_date(cell) else "word"


@dataclass(frozen=True)
class _Column:
    position: int
    kind: str
    fractions: bool  # every value has a decimal mark
    digits: bool  # every value has a digit, as codes and times do
    uses: Counter[str]  # of each word

    def evidence(self, cell: str) -> int:
        if self.kind != "word":
            if _kind(cell) != self.kind:
                return _MISFIT
            return 0 if self.fractions and cell.isdigit() else _FIT
        if self.uses[cell.casefold()] > 1:
            return _FIT
        if self.digits and not _DIGIT.search(cell):
            return _MISFIT
        return _UNSEEN if len(self.uses) * 2 <= self.uses.total() else 0


class Likeness:
    """Judges rows by what the `typical` ones, which are surely data, hold in each column."""

    def __init__(self, rows: Sequence[Sequence[str]], typical: Sequence[Sequence[str]]) -> None:
        self._typical = typical[:: -(-len(typical) // _MOST_ROWS)]
        width, half = len(typical[0]), _MOST_COLUMNS // 2
        positions = sorted({*range(width)[:half], *range(width)[-half:]})
        self._rows = rows
        # Each row once, so that a repeated header does not pass for common labels.
        different = set(map(tuple, [*rows[:_TOP_ROWS], *self._typical]))
        self._columns = [
            column for position in positions if (column := self._column(position, different))
        ]

    def score(self, cells: Sequence[str]) -> int:
        """Above zero for names, below for data."""
        filled = self._filled(cells)
        numbered = self._counts_up(cells) and not any(map(self._counts_up, self._typical))
        evidence = [
            _MISFIT if numbered and column.kind == "number" else column.evidence(cell)
            for column, cell in filled
        ]
        # A heading repeated over a group of columns counts once.
        repeats = [False, *(one == other for (_, one), (_, other) in pairwise(filled))]
        return sum(e for e, again in zip(evidence, repeats, strict=False) if e < 0 or not again)

    def can_tell(self) -> bool:
        """False if every column is free text, where names look like any other row."""
        return any(column.evidence("\0") for column in self._columns)

    def has_a_name(self, cells: Sequence[str]) -> bool:
        """Whether a word stands over a column of values, and never comes again in it."""
        return any(
            column.kind != "word"
            and not _DIGIT.search(cell)
            and not is_value(cell)
            and sum(_cell(row, column.position) == cell for row in self._rows) == 1
            for column, cell in self._filled(cells)
        )

    def words_over_values(self, cells: Sequence[str]) -> list[str]:
        """What a row has over the numbers and dates, provided none of the row looks like data."""
        filled = self._filled(cells)
        words = [cell for column, cell in filled if column.kind != "word"]
        fits = any(map(is_value, words)) or any(column.evidence(c) < 0 for column, c in filled)
        return [] if fits else words

    def _filled(self, cells: Sequence[str]) -> list[tuple[_Column, str]]:
        found = ((column, _cell(cells, column.position)) for column in self._columns)
        return [(column, cell) for column, cell in found if cell not in GAPS_AMONG_VALUES]

    def _counts_up(self, cells: Sequence[str]) -> bool:
        """Whether its numbers could be names: years, 0 1 2 3, or the wavelengths of a spectrum."""
        found = [(c, cell) for c, cell in self._filled(cells) if c.kind == "number"]
        numbers = [float(cell) for _, cell in found if re.fullmatch(r"\d+(\.\d+)?", cell)]
        steps = {after - before for before, after in pairwise(numbers)}
        if not steps or (min(steps) <= 0 <= max(steps)):
            return False
        if len(numbers) >= 10 or all(1900 <= n <= 2100 and n.is_integer() for n in numbers):
            return True
        unlike_data = len(numbers) >= 5 or numbers[0] == 0 or any(c.fractions for c, _ in found)
        return len(numbers) >= 3 and steps == {1} and unlike_data

    def _column(self, position: int, rows: set[tuple[str, ...]]) -> _Column | None:
        cells = [_cell(row, position) for row in self._typical]
        cells = [cell for cell in cells if cell not in GAPS_AMONG_VALUES]
        if not cells:
            return None
        kind, count = Counter(map(_kind, cells)).most_common(1)[0]
        if count < 0.7 * len(cells):
            kind = "word"
        words = rows if kind == "word" else ()
        uses = Counter(_cell(row, position).casefold() for row in words)
        fractions = all("." in cell or "," in cell for cell in cells)
        return _Column(position, kind, fractions, all(map(_DIGIT.search, cells)), uses)


def _cell(cells: Sequence[str], position: int) -> str:
    return cells[position].strip() if position < len(cells) else ""
