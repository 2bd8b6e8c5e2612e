import gzip
import io
import tracemalloc

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import featsel_core as fs
from tests.reading.files import ods, ods_row, xlsx, zipped


def parquet(**columns):
    pq.write_table(pa.table(columns), file := io.BytesIO())
    return file.getvalue()


def rows_of_ones(count):
    return b"a,b\n" + b"1,1\n" * count


def one_long_text(rows):
    return pa.DictionaryArray.from_arrays([0] * rows, ["x" * 100_000])


PAST_A_LIMIT = {
    "file": ("FILE_MB", 1, lambda: rows_of_ones(300_000)),
    "gzip": ("UNPACKED_MB", 5, lambda: gzip.compress(b"x" * 6 * 10**6)),
    "gzip in parts": ("UNPACKED_MB", 20, lambda: gzip.compress(b"x" * 10**6) * 100),
    "zip": ("UNPACKED_MB", 1, lambda: zipped({"a.csv": rows_of_ones(300_000)})),
    "xlsx": ("UNPACKED_MB", 1, lambda: zipped({"[Content_Types].xml": " " * 2 * 10**6})),
    "parquet text": ("UNPACKED_MB", 1000, lambda: parquet(a=one_long_text(20_000))),
    "columns": ("COLUMNS", 100_000, lambda: b"1," * 100_001 + b"1\n"),
    "cells": ("CELLS", 1000, lambda: rows_of_ones(501)),
    "gzip cells": ("CELLS", 10**6, lambda: gzip.compress(rows_of_ones(250_000)) * 100),
    "xlsx cells": ("CELLS", 5, lambda: xlsx(A=[["a", "b"], [1, 2], [3, 4]])),
    "ods cells": ("CELLS", 10**8, lambda: ods(ods_row(1, rows=10**6, columns=1000))),
    "parquet cells": ("CELLS", 10**6, lambda: parquet(a=pa.nulls(2 * 10**6, pa.int8()))),
}


@pytest.mark.parametrize("case", PAST_A_LIMIT)
def test_refused_without_the_memory_being_spent(case, monkeypatch):
    limit, most, make = PAST_A_LIMIT[case]
    content = make()
    fs.read_table(rows_of_ones(3))  # loads the libraries
    monkeypatch.setenv(f"FEATSEL_MAX_{limit}", str(most))
    tracemalloc.start()
    try:
        with pytest.raises(fs.DataError, match=f"{most:,} .*FEATSEL_MAX_{limit}"):
            fs.read_table(content)
        assert tracemalloc.get_traced_memory()[1] < 15e6
    finally:
        tracemalloc.stop()


def test_a_table_at_the_limits_opens(monkeypatch):
    monkeypatch.setenv("FEATSEL_MAX_CELLS", "1000")
    monkeypatch.setenv("FEATSEL_MAX_COLUMNS", "2")
    assert fs.read_table(rows_of_ones(500)).frame.shape == (500, 2)


def test_one_far_away_cell_is_named_and_spoils_only_its_sheet():
    book = xlsx(Far={0: ["a"], 999_999: [None] * 49 + [1]}, Near=[["a", "b"], [1, 2]])
    with pytest.raises(fs.DataError, match=r"Far reaches to row 1,000,000 and column 50"):
        fs.read_table(book, sheet="Far")
    assert fs.read_table(book, sheet="Near").frame.shape == (1, 2)
    far = ods(ods_row("a"), ods_row(None, rows=999_998), ods_row(*[None] * 49, 1))
    with pytest.raises(fs.DataError, match=r"row 1,000,000 and column 50"):
        fs.read_table(far)
