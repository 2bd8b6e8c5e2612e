"""From a path or an upload to the bytes of one file, within the limits."""

import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO, Any
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile, ZipFile

import numpy as np

from featsel_core.data.limits import CELLS, FILE_MB, MEGABYTE, UNPACKED_MB
from featsel_core.messages import DataError, listed

ZIP = b"PK\x03\x04"
_GZIP = b"\x1f\x8b"
_OFFICE_MEMBERS = {"[Content_Types].xml", "content.xml"}
_BROKEN = (
    *(BadZipFile, lzma.LZMAError, zlib.error, ParseError),
    *(EOFError, LookupError, OSError, RuntimeError, ValueError),
)


def unpacked(source: str | PathLike[str] | bytes) -> bytes:
    """The file's bytes; or those of the file inside, if it is gzipped or alone in a zip."""
    content = _loaded(source)
    if content.startswith(_GZIP):
        return _inflated(lambda: gzip.GzipFile(fileobj=io.BytesIO(content)))
    if content.startswith(ZIP):
        with opened_zip(content) as archive:
            names = archive.namelist()
            if _OFFICE_MEMBERS.isdisjoint(names):
                member = _only_file(names)
                return _inflated(lambda: archive.open(member))
    return content


@contextmanager
def opened_zip(content: bytes) -> Iterator[ZipFile]:
    """A zip whose stated size is within the limit. Python reads no more of a member than that."""
    with _refusing_damage(), ZipFile(io.BytesIO(content)) as archive:
        UNPACKED_MB.check(sum(member.file_size for member in archive.infolist()) / MEGABYTE)
        yield archive


def chunks(stream: IO[bytes]) -> Iterator[bytes]:
    while chunk := stream.read(MEGABYTE):
        yield chunk


def count_byte(content: bytes | memoryview, byte: bytes) -> int:
    """As `content.count(byte)`, several times faster."""
    view = np.frombuffer(content, np.uint8)
    starts = range(0, len(view), MEGABYTE)
    return sum(int(np.count_nonzero(view[at : at + MEGABYTE] == ord(byte))) for at in starts)


def _loaded(source: str | PathLike[str] | bytes) -> bytes:
    if isinstance(source, bytes | bytearray | memoryview):
        FILE_MB.check(len(source) / MEGABYTE)
        return bytes(source)
    if not isinstance(source, str | PathLike):
        raise DataError(f"Give a path or the file's bytes, not a {type(source).__name__}.")
    path = Path(source).expanduser()
    try:
        FILE_MB.check(path.stat().st_size / MEGABYTE)
        return path.read_bytes()
    except OSError as error:
        raise DataError(f"Could not open {source}: {error.strerror}. Check the path.") from error


def _only_file(names: list[str]) -> str:
    files = [name for name in names if not name.endswith("/") and "__MACOSX" not in name]
    if len(files) != 1:
        held = listed(files, 3) or "nothing"
        raise DataError(f"This zip holds {held}. Unpack it and choose one table.")
    return files[0]


def _inflated(open_stream: Callable[[], Any]) -> bytes:
    """Measured first without being kept, since a small file can unpack to any size."""
    size, cells, separator = 0, 0, b""
    with _refusing_damage():
        with open_stream() as stream:
            for chunk in chunks(stream):
                separator = separator or max(b",", b";", b"\t", key=chunk.count)
                size += len(chunk)
                cells += count_byte(chunk, separator) + count_byte(chunk, b"\n")
                UNPACKED_MB.check(size / MEGABYTE)
                CELLS.check(cells)
        with open_stream() as stream:
            return stream.read(size)


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except DataError:
        raise
    except _BROKEN as error:
        raise DataError(
            "The file is damaged, cut short or locked with a password. Download or save it again."
        ) from error
