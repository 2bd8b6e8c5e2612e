"""Weka's ARFF: a list of attributes, then rows separated by commas."""

import re
from dataclasses import replace

from featsel_core.data.cells.column import Habits
from featsel_core.data.reading.assemble import assembled
from featsel_core.data.reading.dialect import Dialect
from featsel_core.data.reading.mending import unpadded
from featsel_core.data.reading.records import parsed
from featsel_core.data.reading.table import Assumed, Table
from featsel_core.messages import DataError

_RELATION = re.compile(rb"(?:\s|%[^\n]*+)*+@relation\b", re.IGNORECASE)
_DATA = re.compile(rb"^[ \t]*@data\b.*\n", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(
    r"""^[ \t]*@attribute\s+(?:'((?:[^'\\]|\\.)*)'|"([^"]*)"|([^\s{]+))\s*(\{?)""",
    re.IGNORECASE | re.MULTILINE,
)


def recognises(content: bytes) -> bool:
    return bool(_RELATION.match(content))


def read(content: bytes, given: Assumed) -> Table:
    data = _DATA.search(content)
    header = content[: data.end() if data else 0]
    attributes = _ATTRIBUTE.findall(header.decode())
    if not attributes:
        raise DataError("This ARFF file lacks its @attribute or @data lines. Download it again.")
    content = header + re.sub(rb"(?m)^[ \t]*%.*", b"", content[len(header) :])
    start = content[len(header) : len(header) + 100_000]
    if start.lstrip().startswith(b"{"):
        raise DataError("This ARFF file lists only the cells that are not zero. Save it as CSV.")
    separator = "," if b"," in start else "\t" if b"\t" in start else " "
    dialect = Dialect(separator, '"' if start.count(b'"') > start.count(b"'") else "'", "\\")
    names = ["".join(spellings).replace("\\'", "'") for *spellings, _ in attributes]
    grid = parsed(unpadded(content, dialect), header.count(b"\n") + 1, names, dialect, ".")
    table = assembled(grid, Habits(".", given.day_first), Assumed(encoding=given.encoding))
    # Codes that the file declares to be categories stay so, though they look like numbers.
    nominal = {name for name, (*_, brace) in zip(names, attributes, strict=True) if brace}
    coded = {name: "category" for name in table.frame.select_dtypes("number") if name in nominal}
    return replace(
        table, frame=table.frame.astype(coded), assumed=replace(table.assumed, decimal=None)
    )
