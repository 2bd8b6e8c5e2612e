"""From bytes in any encoding to UTF-8 with plain line ends; a refusal if they are not text."""

import codecs
import io
import re

import chardet

from featsel_core.data.limits import MEGABYTE
from featsel_core.data.reading.table import ENCODINGS
from featsel_core.messages import DataError, Notice

_CANDIDATES = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
# A lone £ or ° fits every code page about equally, and this one is by far the commonest.
_HEAD_START: dict[str | None, float] = {"cp1252": 0.01}
_SAMPLE_BYTES = 100_000
_MARKUP = {
    "a web page or XML": re.compile(rb"\s*<(!doctype|\?xml|html\b|table\b)", re.IGNORECASE),
    "JSON": re.compile(rb'\s*(\[\s*)?\{\s*"[^"\n]*"\s*:|\s*\[\s*\[[^\n]*\]\s*,\s*\['),
    "a formatted document": re.compile(rb"\{\\rtf"),
    "a Git LFS pointer to the data": re.compile(rb"version https://git-lfs"),
}
_KINDS = {"image": "a picture", "audio": "a sound", "video": "a video", "pdf": "a PDF"}
_UNREADABLE = "\N{REPLACEMENT CHARACTER}".encode()


def as_utf8(content: bytes, encoding: str | None) -> tuple[bytes, str, list[Notice]]:
    """The text as UTF-8, the encoding that it was in, and where that did not fit."""
    encoding, notices = encoding or _detected(content), []
    if encoding != "utf-8" or not content.isascii():
        content = _recoded(content, encoding).removeprefix(codecs.BOM_UTF8)
        if (at := content.find(_UNREADABLE)) >= 0:
            line = content.count(b"\n", 0, at) + 1
            message = (
                f"Some characters, the first on line {line:,}, are unreadable as {encoding} and "
                "show as �. Choose another encoding, or save the file as UTF-8."
            )
            notices.append(Notice("encoding", (), message))
    if b"\r" in content and re.search(rb"\r(?!\n)", content):
        content = content.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    for kind, start in _MARKUP.items():
        if start.match(content[:2000]):
            raise _not_a_table(kind)
    return content.removesuffix(b"\x1a"), encoding, notices  # DOS ends a file with Ctrl-Z


def _not_a_table(kind: str) -> DataError:
    return DataError(
        f"This is {kind}, not a table. Save the table as CSV, Excel or Parquet and try again."
    )


def _detected(content: bytes) -> str:
    guesses = chardet.detect_all(
        _sample(content), ignore_threshold=True, include_encodings=_CANDIDATES, compat_names=False
    )
    found = max(guesses, key=lambda one: one["confidence"] + _HEAD_START.get(one["encoding"], 0))
    if found["encoding"] is None:
        kinds = (_KINDS.get(word) for word in (found["mime_type"] or "").split("/"))
        kind = next(filter(None, kinds), "a kind of file that cannot be read here")
        raise _not_a_table(kind)
    return "utf-8" if found["encoding"] in ("ascii", "utf-8-sig") else found["encoding"]


def _sample(content: bytes) -> bytes:
    """The first line, and each cell beyond ASCII once: digits and repeats drown the evidence."""
    if b"\0" in content[:64]:
        return content[:_SAMPLE_BYTES]  # wide characters, which cannot be cut into cells yet
    beyond = None if content.isascii() else re.search(rb"[\x80-\xff]", content)
    start = max(beyond.start() - 100, 0) if beyond else len(content)
    cells = re.split(rb'[,;\t\r\n"]', content[start : start + _SAMPLE_BYTES])
    if len(cells) > 1 and start + _SAMPLE_BYTES < len(content):
        cells.pop()  # it may end in half a character
    first_line = content[:_SAMPLE_BYTES].partition(b"\n")[0]
    telling = dict.fromkeys(cell for cell in cells if not cell.isascii())
    return b"\n".join([first_line if len(first_line) < _SAMPLE_BYTES else b"", *telling])


def _recoded(content: bytes, encoding: str) -> bytes:
    try:
        stream = io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")
        recoded = io.BytesIO()
        while text := stream.read(MEGABYTE):
            recoded.write(text.encode(errors="replace"))
    except (LookupError, UnicodeError) as error:
        raise DataError(
            f"The file cannot be read as {encoding}. Choose another encoding."
        ) from error
    return recoded.getvalue()
