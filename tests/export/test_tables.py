import csv
import io
import zipfile

import pandas as pd
import pytest

import featsel_core as fs
from featsel_core.export.kept import cut_down, ranking
from featsel_core.export.tables import to_csv, to_excel

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3+cmd|' /C calc'!A0", "@SUM(1)", "\t=1", "{=1+1}"]
PLAIN = ["-5", "+3.5", "-", "01234", "a=b", "http://example.org", "医疗"]


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
def test_csv_marks_formulas_as_text_and_leaves_the_rest(dtype):
    frame = pd.DataFrame({"=name": pd.Series(FORMULAS[:-1] + PLAIN, dtype=dtype), "n": -1.5})
    header, *rows = csv.reader(io.StringIO(to_csv(frame).decode("utf-8-sig")))
    assert header == ["'=name", "n"]
    assert [row[0] for row in rows] == [f"'{cell}" for cell in FORMULAS[:-1]] + PLAIN
    assert {row[1] for row in rows} == {"-1.5"}


def test_excel_holds_every_cell_as_typed_and_no_formula_or_link():
    cells = [cell for cell in FORMULAS + PLAIN if cell == cell.strip()]
    content = to_excel(pd.DataFrame({"=name": cells, "when": pd.Timestamp("2020", tz="UTC")}))
    sheet = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert "<f" not in sheet
    assert "hyperlink" not in sheet
    assert fs.read_table(content, header=True).originals["=name"].tolist() == cells


def test_the_kept_table_has_every_row_with_the_values_as_written():
    lines = [
        f"0{1234 + i % 3},{'low' if i == 4 else i * 7 % 31},{i % 5},{i % 2}" for i in range(60)
    ]
    text = "\n".join(["zip,dose,other,y", *lines, "01234,3,1,"])
    table = fs.read_table(text.encode(), name="t.csv")
    data = fs.Dataset(table.frame, "y")
    kept = to_csv(cut_down(table.originals, data, ["dose", "zip"])).decode("utf-8-sig")
    expected = [",".join(line.split(",")[i] for i in (0, 1, 3)) for line in text.splitlines()]
    assert kept.splitlines() == expected


def test_a_test_file_is_cut_without_a_target_and_refused_without_a_kept_column():
    frame = pd.DataFrame({"a": [1, 5, 2, 7] * 5, "b": [3, 1, 4, 1, 5] * 4, "y": [0, 1] * 10})
    data = fs.Dataset(frame, "y", warn=False)
    assert list(cut_down(frame[["b", "a"]], data, ["a"])) == ["a"]
    with pytest.raises(fs.DataError, match="lacks a"):
        cut_down(frame[["b"]], data, ["a"])
    assert ranking(fs.Variance().run(data).table)["column"].tolist() == ["a", "b"]


def test_excel_keeps_long_numbers_and_old_dates():
    frame = pd.DataFrame({"account": [2**60 + 1, 5], "born": pd.to_datetime(["1850-03-01"] * 2)})
    assert fs.read_table(to_excel(frame)).frame.to_numpy().tolist() == frame.to_numpy().tolist()
