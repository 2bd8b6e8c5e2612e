"""From bytes in any encoding to UTF-8 with plain line ends; a refusal if they are not text."""

import codecs
import io
import re

import chardet

from featsel_core.data.limits import MEGABYTE
from featsel_core.data.reading.table import ENCODINGS
from featsel_core.messages import DataError, Notice

_CANDIDATES = (*ENCODINGS, "ascii", "utf-8-sig", "utf-16-le", "utf-16-be", "utf-32")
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
    encoding, notices = (encoding, []) if encoding else _detected(content)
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


def _detected(content: bytes) -> tuple[str, list[Notice]]:
    seen = MEGABYTE if content.isascii() else len(content)  # the first accent may come late
    found = chardet.detect(
        content, max_bytes=seen, include_encodings=_CANDIDATES, compat_names=False
    )
    if (encoding := found["encoding"]) is None:
        kinds = (_KINDS.get(word) for word in (found["mime_type"] or "").split("/"))
        raise _not_a_table(next(filter(None, kinds), "a kind of file that cannot be read here"))
    if encoding == "ascii" or encoding.startswith("utf"):
        return "utf-8" if encoding in ("ascii", "utf-8-sig") else encoding, []
    message = (
        f"The text is read as {ENCODINGS[encoding]}, which is a guess. If letters or signs such "
        "as £ look wrong, choose another encoding, or save the file as UTF-8."
    )
    return encoding, [Notice("encoding", (), message)]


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
