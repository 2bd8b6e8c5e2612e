"""Whatever the bytes, the reader gives a sound table or a DataError."""

import gzip
import io
import zipfile

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import featsel_core as fs
from tests.reading.files import ods, ods_row, xlsx, zipped

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")
quick = settings(max_examples=200, derandomize=True, deadline=None, database=None)

PIECES = [*",;\t| \n\r\"'\\.-%$#(?\0é中", "1", "007", "2.5", "1,234", "1e999", "9" * 20, "a", "NA"]
PIECES += ["Total", "2024-02-30", "01/02/2024", "1 Jan 24 25:00", "٣", "²", "\x1c", "\u2028"]
CELLS = st.lists(st.sampled_from(PIECES), max_size=2).map("".join)
ROWS = st.lists(st.lists(CELLS, min_size=1, max_size=4), max_size=8)
OPTIONS = st.fixed_dictionaries(
    {},
    optional={
        "encoding": st.sampled_from(["utf-8", "utf-16", "gb18030"]),
        "separator": st.sampled_from(",; "),
        "first_row": st.integers(1, 4),
        "header": st.booleans(),
        "decimal": st.sampled_from(".,"),
        "day_first": st.booleans(),
    },
)
FRAME = pd.DataFrame({"a": [1.5, None], "b": ["x", "y"], "c": pd.to_datetime(["2024", "2025"])})
BOOKS = [xlsx(A=[["a", "b"], [1, "x"], [2.5, "y"]]), ods(ods_row("a", "b"), ods_row(1, "x"))]


def check(content, **options):
    try:
        table = fs.read_table(content, **options)
    except fs.DataError:
        return
    assert table.frame.size
    assert table.frame.columns.is_unique
    assert table.originals.shape == table.frame.shape


def damaged(content, data):
    changed = bytearray(content)
    places = st.integers(0, len(content) - 1)
    for place, byte in data.draw(st.lists(st.tuples(places, st.integers(0, 255)), max_size=3)):
        changed[place] = byte
    return bytes(changed)


@quick
@given(ROWS, st.sampled_from(",;\t "), OPTIONS)
def test_text(rows, separator, options):
    check("\n".join(map(separator.join, rows)).encode(), **options)


@quick
@given(ROWS)
def test_arff(rows):
    header = "@relation r\n@attribute a real\n@attribute b {1,2}\n@data\n"
    check((header + "\n".join(map(",".join, rows))).encode())


@quick
@given(
    st.lists(st.lists(CELLS | st.floats(-1e30, 1e30) | st.none(), max_size=4), max_size=6), OPTIONS
)
def test_sheets(rows, options):
    check(xlsx(A=rows), **options)


@quick
@given(
    st.sampled_from([b"", b"\xff\xfe", b"PAR1", b"PK\x03\x04", b"\xd0\xcf\x11\xe0"]), st.binary()
)
def test_bytes(start, rest):
    check(start + rest)


@quick
@given(
    st.sampled_from([FRAME.to_parquet(), gzip.compress(b"a,b\n1,2\n", mtime=0), *BOOKS]), st.data()
)
def test_damaged_files(content, data):
    check(damaged(content, data))


@quick
@given(st.sampled_from(BOOKS), st.data())
def test_damaged_parts_of_workbooks(book, data):
    with zipfile.ZipFile(io.BytesIO(book)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    name = data.draw(st.sampled_from(list(members)))
    check(zipped(members | {name: damaged(members[name], data)}))
