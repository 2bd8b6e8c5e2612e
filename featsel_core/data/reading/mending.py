"""Rewrites what other programs leave in delimited text, so that a parser reads it as meant."""

import io
import re
from itertools import permutations

from featsel_core.data import limits
from featsel_core.data.reading.dialect import QUOTED, Dialect

_WRAPPED = re.compile(rb'^"((?:[^"\n]++|"")*+)"(?=\r?$)', re.MULTILINE)
_INNER_QUOTES = re.compile(r'[,;\t]""|""[,;\t]')
_PADDING_SHOWS_WITHIN = 1 << 16  # bytes


def without_trailing_marks(content: bytes, head: list[str], chosen: str | None) -> bytes:
    """A spreadsheet that expects another separator pads each row with it: `a,b,c;;;`."""
    lines = [line.rstrip("\r\n") for line in head if line.strip()]
    for mark, separator in permutations(",;\t", 2):
        if lines and chosen in (None, separator) and _is_padded(lines, mark, separator):
            return re.sub(rb"(?m)%b++(?=\r?$)" % mark.encode(), b"", content)
    return content


def _is_padded(lines: list[str], mark: str, separator: str) -> bool:
    """As against a table separated by `mark` whose last cells are empty."""
    ending = mark if lines[0].endswith(mark) else mark * 2  # one alone may be a part of the text
    if sum(line.endswith(ending) and separator in line for line in lines) * 2 <= len(lines):
        return False
    split = [line for line in lines if mark in line.rstrip(mark)]
    is_rare = len(split) * 2 < len(lines) and lines[0] not in split
    return is_rare and all(separator in line for line in split)


def unwrapped(content: bytes, head: list[str]) -> bytes:
    """That spreadsheet also saves each row as one cell, in quotes if the row holds any."""
    wrapped = [line for line in head if _WRAPPED.match(line.encode())]
    shows = len(wrapped) * 2 > len(head) or any(map(_INNER_QUOTES.search, wrapped))
    if not shows or not all(re.search("[,;\t]", line) for line in head[:2]):
        return content
    return _WRAPPED.sub(lambda row: row[1].replace(b'""', b'"'), content)


def single_spaced(content: bytes) -> bytes:
    spaced, most = io.BytesIO(), limits.COLUMNS.most
    spaced.writelines(b" ".join(line.split(None, most + 1)) + b"\n" for line in io.BytesIO(content))
    return spaced.getvalue()


def unpadded(content: bytes, dialect: Dialect) -> bytes:
    """Without spaces between a separator and an opening quote, which would hide the quote."""
    separator, quote = (re.escape(mark).encode() for mark in (dialect.separator, dialect.quote))
    padding = re.compile(rb"%b +(?=%b[^%b%b\r\n])" % (separator, quote, quote, separator))
    if not padding.search(content, endpos=_PADDING_SHOWS_WITHIN):
        return content
    return padding.sub(lambda found: found[0][:1], content)


def with_stray_quotes_as_text(content: bytes, head: list[str], dialect: Dialect) -> bytes:
    """Files separated by tabs or bars are often written with no quoting, so `"abc` is just text.

    A quote that starts a cell is stray if it is not closed at the end of one, or if it would
    join cells of lines that are whole rows as they stand. Such a cell is quoted properly.
    """
    if dialect.separator not in "\t|" or dialect.escape:
        return content
    separator, quote = dialect.separator.encode(), dialect.quote.encode()
    marks = {b"s": re.escape(separator), b"q": quote}
    marks[b"end"] = rb"%(q)b *(?![^%(s)b\r\n])" % marks
    unclosed_in_its_cell = re.compile(
        rb"%(q)b(?<![^%(s)b\n]%(q)b)(?!(?:[^%(q)b%(s)b\n]++|%(q)b{2})*+%(end)b)[^%(s)b\r\n]*"
        % marks
    )
    closed = re.compile(rb"%(q)b(?:[^%(q)b]++|%(q)b{2})*+%(end)b" % marks)
    in_a_row = max((QUOTED.sub("", line).count(dialect.separator) for line in head), default=0)

    def is_in_a_whole_row(at: int) -> bool:
        start, end = content.rfind(b"\n", 0, at) + 1, content.find(b"\n", at)
        return content.count(separator, start, end if end >= 0 else None) == in_a_row > 0

    pieces, copied, at = [], 0, 0
    while cell := unclosed_in_its_cell.search(content, at):
        quoted = closed.match(content, cell.start())
        if quoted and not all(map(is_in_a_whole_row, quoted.span())):
            at = quoted.end()
        else:
            pieces += [
                content[copied : cell.start()],
                quote,
                cell[0].replace(quote, quote * 2),
                quote,
            ]
            copied = at = cell.end()
    return b"".join([*pieces, content[copied:]])
