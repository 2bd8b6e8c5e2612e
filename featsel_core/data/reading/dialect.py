"""How a text file separates and quotes its cells, going by its first lines."""

import csv
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from featsel_core.data.reading.table import SEPARATORS

csv.field_size_limit(2**31 - 1)  # by default a cell of free text can be too long for it

QUOTED = re.compile(r'(?<![^,;\t| \n])"[^"]*+(?:""[^"]*+)*+"(?![^,;\t| \r\n])')
_ESCAPED_QUOTE = re.compile(r'\\"[^",;\t|\r\n]')
_NUMBER_WITH_COMMAS = re.compile(
    r"(?<!\S)[-+−$€£]?(\d[\d.]*,\d+([eE][-+]?\d+)?|\d{1,3}(,\d{3})+(\.\d+)?)[%€]?(?!\S)"
)
_SAMPLE_LINES, _LINE_CHARACTERS, _SAMPLE_CHARACTERS = 12, 150, 20_000


@dataclass(frozen=True)
class Dialect:
    separator: str
    quote: str = '"'
    escape: str | None = None

    def reader(self, lines: Iterable[str], **options: Any) -> Any:
        return csv.reader(
            lines, delimiter=self.separator, quotechar=self.quote, escapechar=self.escape, **options
        )


def sniffed(head: list[str], separator: str | None) -> Dialect:
    """CleverCSV's choice, shown the end of the head, which is below any titles."""
    from clevercsv import Detector

    text = "".join(head[-10 * _SAMPLE_LINES :])[-_SAMPLE_CHARACTERS:].replace("\0", "")
    lines = [line for line in QUOTED.sub('"x"', text).split("\n") if line.strip()]
    lines = [line[:_LINE_CHARACTERS].strip(" \r") for line in lines[-_SAMPLE_LINES:]]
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
    if marks == [","] and _commas_are_in_numbers(head):
        if usual(" "):
            return [" "]
        if not re.search("^#|,", head[0]) and not usual(",.*,"):
            return [";"]  # one column under its name, from where decimals have commas
    aligned = usual(r"^[-\d.,]+ +[-\d.,]+  +[-\d]")
    return [" "] if aligned or (not marks and usual(" ")) else marks or [","]


def _commas_are_in_numbers(head: list[str]) -> bool:
    """Whether every comma from the names down is in a number that stands alone, as in "a 1,5"."""

    def has_no_other(line: str) -> bool:
        return "," not in _NUMBER_WITH_COMMAS.sub("", QUOTED.sub("x", line))

    lines = [line for line in head if line.strip()]
    table = list(takewhile(has_no_other, reversed(lines)))
    return len(table) == len(lines) or (len(table) * 2 > len(lines) and "," not in table[-1])
