import datetime
import decimal
import io

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import featsel_core as fs
from tests.reading.files import cells, ods, ods_row, read, said, xlsx

DAY = datetime.datetime(2024, 1, 31)


def test_a_sheet_with_a_title_typed_cells_and_a_total():
    rows = {
        1: ["Report"],
        3: ["zip", 2020, "day", "ok", "x"],
        4: ["01234", 1, DAY, True, 1.234],
        5: ["12345", 2, DAY, False, "2,5"],
        7: ["23456", 3, "31/01/2024", True, "n/a"],
        8: ["Total", 6],
    }
    table = fs.read_table(xlsx(Data=rows))
    assert cells(table) == {
        "zip": ["01234", "12345", "23456"],
        "2020": [1, 2, 3],
        "day": [DAY] * 3,
        "ok": ["TRUE", "FALSE", "TRUE"],
        "x": [1.234, 2.5, None],
    }
    assert table.assumed.first_row == 4
    assert "row 9 " in said(table, "total_row")
    assert fs.read_table(xlsx(Data=rows), first_row=4).frame.equals(table.frame)


def test_the_first_sheet_with_a_table_opens_and_any_can_be_chosen():
    book = xlsx(Empty=[], Cover=[["Our survey"], ["2024"]], A=[["a", "b"], [1, 2]], B=[["c"], [3]])
    table = fs.read_table(book)
    assert (table.sheets, table.assumed.sheet) == (("Empty", "Cover", "A", "B"), "A")
    assert cells(fs.read_table(book, sheet="B")) == {"c": [3]}
    for sheet in ("Empty", "Absent"):
        with pytest.raises(fs.DataError, match="Cover, A and B"):
            fs.read_table(book, sheet=sheet)


def test_ods_with_the_padding_that_libreoffice_writes():
    padding = ods_row(None, rows=1_048_000, columns=1024)
    table = fs.read_table(ods(ods_row("a", "b"), ods_row(1.5, "x", rows=2), padding))
    assert cells(table) == {"a": [1.5, 1.5], "b": ["x", "x"]}


def test_parquet_comes_in_the_types_of_the_other_formats():
    stored = {
        "n": [1, None],
        "price": [decimal.Decimal("1.25"), None],
        "day": [DAY.date(), None],
        "zip": pa.array(["01234", "12345"]).dictionary_encode(),
        "typed": ["1,5", "?"],
        "tags": [[1], []],
    }
    pq.write_table(pa.table(stored), file := io.BytesIO())
    table = fs.read_table(file.getvalue())
    assert cells(table) == {
        "n": [1, None],
        "price": [1.25, None],
        "day": [DAY, None],
        "zip": ["01234", "12345"],
        "typed": [1.5, None],
    }
    assert "tags" in said(table, "nested")


def test_parquet_from_pandas_leaves_out_an_unnamed_index():
    frame = pd.DataFrame({"x": [1.5, 2.5, 0.5], "s": ["a", None, "b"]}, index=[9, 3, 4])
    assert fs.read_table(frame.to_parquet()).frame.equals(frame.reset_index(drop=True))


ARFF = (
    "% remark\n@RELATION r\n@attribute 'a b' real\n@attribute code {1,2}\n@attribute s string\n"
    "@DATA\n"
)


def test_arff():
    table = read(ARFF + "1.5, 1, 'x, y'\n% remark\n?,2,'it\\'s'\n")
    assert cells(table) == {"a b": [1.5, None], "code": [1, 2], "s": ["x, y", "it's"]}
    assert table.frame["code"].dtype == "category"


def test_sparse_arff_is_refused_and_not_misread():
    with pytest.raises(fs.DataError, match="not zero"):
        read(ARFF + "{0 1.5, 2 x}\n")


def test_a_sheet_that_describes_the_data_is_passed_over():
    about = [[f"column {row}", "what it means"] for row in range(12)]
    rows = [["a", "b"], *([row, row % 3] for row in range(12))]
    assert fs.read_table(xlsx(ReadMe=about, Survey=rows)).assumed.sheet == "Survey"
