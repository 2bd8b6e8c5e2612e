import gzip

import numpy as np
import pandas as pd
import pytest

import featsel_core as fs
from tests.reading.files import cells, read, said, zipped

ROWS = "1,2.5,red\n4,3.5,blue\n2,1.5,red\n7,0.5,blue\n"
PLAIN = "n,x,colour\n" + ROWS
EXPECTED = {"n": [1, 4, 2, 7], "x": [2.5, 3.5, 1.5, 0.5], "colour": ["red", "blue"] * 2}


@pytest.mark.parametrize(
    "text",
    [
        *(PLAIN.replace(",", separator) for separator in (",", ";", "\t", "|", "   ", ", ")),
        *(PLAIN.replace("\n", end) for end in ("\r\n", "\r", "\n\n", ",\n")),
        PLAIN.replace(",", ";").replace(".", ","),
        PLAIN.replace(",red", ', "red"'),
        PLAIN.rstrip(),
        "\ufeff" + PLAIN + "\x1a",
        "sep=,\n" + PLAIN,
        "Survey of 2024,,\n,,\nExported:,2024-01-31,\n" + PLAIN,
        "# made by, for, us\n" + PLAIN + "# the end\n",
        "Counts,Sizes,\n" + PLAIN,
        "n,x,colour\n(count),cm,\n" + ROWS,
        PLAIN + "Total,8,\n\nSource: our survey\n",
        PLAIN.replace("2,1.5", ",,\nSecond part,,\nn,x,colour\n2,1.5"),
        "# n x colour\n" + ROWS.replace(",", " "),
    ],
)
def test_the_same_table_however_it_is_saved(text):
    assert cells(read(text)) == EXPECTED


def test_packed_files_and_paths(tmp_path):
    path = tmp_path / "table.DATA"
    path.write_text(PLAIN)
    for source in (path, str(path), gzip.compress(PLAIN.encode()), zipped({"a.csv": PLAIN})):
        assert cells(fs.read_table(source)) == EXPECTED


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        *((name, ["Zürich", "北京"]) for name in ("utf-8", "utf-16", "utf-16-le", "utf-16-be")),
        ("cp1252", ["Montréal", "São Paulo"]),
        ("cp1251", ["Москва", "Казань"]),
        ("gbk", ["北京", "上海"]),
    ],
)
def test_encodings_are_recognised(encoding, words):
    text = "city,n\n" + "".join(f"{word},2\n" for word in words * 3)
    table = fs.read_table(text.encode(encoding))
    assert table.frame["city"].tolist()[-2:] == words
    assert any("a guess" in notice.message for notice in table.notices) == ("utf" not in encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_accents_however_late_they_show(encoding):
    text = "city,n\n" + "Rome,1\n" * 200_000 + "Montréal,2\n"
    assert fs.read_table(text.encode(encoding)).frame["city"].iloc[-1] == "Montréal"


def test_a_wrong_encoding_is_reported_by_line():
    table = fs.read_table("a,b\nx,1\né,2\n".encode("cp1252"), encoding="utf-8")
    assert "line 3" in said(table, "encoding")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("country,2019,2020\nA,1,2\nB,3,4\nC,4,1\n", ["country", "2019", "2020"]),
        ("0,1,2\n.5,.2,.1\n.3,.9,.2\n", ["0", "1", "2"]),
        ("10,30,20,y\n5,3,4,1\n7,1,2,0\n9,9,1,1\n", ["10", "30", "20", "y"]),
        ("a,a,,[x] <b> 中\n1,2,3,4\n", ["a", "a (2)", "Column 3", "[x] <b> 中"]),
        ("name,city\nAnn,Rome\nBob,Oslo\n", ["name", "city"]),
        ("yes,no\nno,no\nyes,yes\nno,yes\n", ["Column 1", "Column 2"]),
        ("1,2,3\n4,5,6\n7,8,9\n", ["Column 1", "Column 2", "Column 3"]),
        ('"a" "b"\n"1" 5.1 "x y"\n"2" 4.9 "z"\n', ["Column 1", "a", "b"]),
        (",In,,Out,\nk,a,b,a,b\nN,1,2,3,4\nS,5,3,7,8\n", ["k", "In a", "In b", "Out a", "Out b"]),
        ("id,Sales,\n,Q1,Q2\n1,2,3\n2,3,1\n", ["id", "Q1", "Q2"]),
    ],
)
def test_names(text, names):
    assert list(read(text).frame) == names


def test_a_word_in_the_first_row_of_data_does_not_move_the_header():
    assert cells(read("x,y\nabc,3\n1,2\n4,5\n6,7\n"))["y"] == [3, 2, 5, 7]


def test_ragged_lines_are_reported_by_their_number_in_the_file():
    table = read('Title\n\na,b,c\n1,"two\nlines",3\n4,x\n\n5,y,6,7\n8,z,9,\n' + "1,w,1\n" * 5)
    assert cells(table)["a"][:4] == [1, 4, 8, 1]
    assert cells(table)["c"][:4] == [3, None, 9, 1]
    short, long, surplus = (n.message for n in table.notices if n.kind == "ragged")
    assert ("row 6 " in short, "row 8 " in long, "row 9 " in surplus) == (True, True, True)
    assert "row 7 " in said(table, "empty_rows")


def test_a_quote_that_would_swallow_rows_is_refused():
    with pytest.raises(fs.DataError, match="line 3"):
        read('a,b\n1,x\n2,"y\n3,z\n4,"w"\n')
    assert cells(read('a,b\n1,5" disk\n2,"y"\n'))["b"] == ['5" disk', "y"]


def test_what_comes_late_in_a_long_file_is_not_missed():
    rows = 120_000
    table = read("code,x,y\n" + "12345,1.50,7\n" * rows + "01234,oops,8\n1,2\n")
    assert table.frame["code"].iloc[[0, -2]].tolist() == ["12345", "01234"]
    assert table.frame["x"].isna().sum() == 1
    assert table.originals["x"].iloc[[0, -2]].tolist() == ["1.50", "oops"]
    assert table.frame["y"].sum() == 7 * rows + 8
    assert f"row {rows + 3} " in said(table, "ragged")


def test_numbers_come_back_to_the_last_bit():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(300, 3)) * [1e-9, 1, 1e20])
    assert (read(frame.add_prefix("x").to_csv(index=False)).frame.to_numpy() == frame).all(
        axis=None
    )


def test_one_column_settles_what_another_leaves_open():
    table = read("a\tb\tc\td\n1.234\t1,5 €\t01/02/2024\t13/02/2024\n")
    assert cells(table)["a"] == [1234]
    assert cells(table)["c"] == [pd.Timestamp("2024-02-01")]
    assert (table.assumed.decimal, table.assumed.day_first) == (",", True)
    assert {notice.kind for notice in table.notices} == {"unit"}


def test_each_assumption_can_be_changed():
    text = "a;b\n1,234;01/02/2024\n2,345;03/04/2024\n"
    guessed = read(text)
    assert [notice.kind for notice in guessed.notices] == ["ambiguous_number", "ambiguous_date"]
    assert guessed.frame.iloc[0].tolist() == [1.234, pd.Timestamp("2024-02-01")]
    told = read(text, decimal=".", day_first=False)
    assert (told.frame.iloc[0].tolist(), told.notices) == ([1234, pd.Timestamp("2024-01-02")], [])
    assert len(read(text, header=False).frame) == 3
    assert list(read(text, first_row=2, header=True).frame) == ["1,234", "01/02/2024"]
    assert list(read("a:b\n1:2\n", separator=":").frame) == ["a", "b"]


def test_originals_differ_only_where_typing_lost_something():
    table = read("zip,x,ok,n\n01234,1.5,Yes,1\n12345,none yet,yes,2\n23456,2,Yes,3\n34567,3,No,4\n")
    assert table.originals["x"].tolist() == ["1.5", "none yet", "2", "3"]
    assert table.originals["ok"].tolist() == ["Yes", "yes", "Yes", "No"]
    assert table.frame["ok"].tolist() == ["Yes", "Yes", "Yes", "No"]
    assert table.originals[["zip", "n"]].equals(table.frame[["zip", "n"]])
    assert table.frame["zip"][0] == "01234"


def test_a_wide_table_does_not_repeat_one_notice_for_every_column():
    rows = [[f"c{j}" for j in range(50)], *([f"{i}%"] * 50 for i in range(4))]
    notices = read("\n".join(map(",".join, rows))).notices
    assert len(notices) < 10
    assert sum(len(notice.columns) for notice in notices) == 50


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b" \n\n", "empty"),
        (b"a,b,c\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "picture"),
        (b"%PDF-1.4\n1 0 obj\n", "PDF"),
        (b"<!DOCTYPE html><html>", "web page"),
        (b'[{"a": 1}]', "JSON"),
        (gzip.compress(PLAIN.encode())[:-12], "damaged"),
        (zipped({"train.csv": PLAIN, "test.csv": PLAIN}), "train.csv and test.csv"),
        (zipped({"[Content_Types].xml": "", "word/document.xml": ""}), "not a workbook"),
        (
            "\n".join("word " * (2 + n * 7 % 11) for n in range(20)).encode(),
            "not look like a table",
        ),
    ],
)
def test_refusals_name_the_file_and_the_cause(content, words):
    with pytest.raises(fs.DataError, match=f"^upload: .*{words}"):
        fs.read_table(content, name="upload")


@pytest.mark.parametrize(
    "options",
    [
        *({"first_row": row} for row in (0, 99)),
        *({"encoding": name} for name in ("klingon", "hex")),
        {"separator": "ab"},
        {"decimal": ";"},
        {"header": 0},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(fs.DataError):
        read(PLAIN, **options)


def test_a_missing_path_is_refused(tmp_path):
    with pytest.raises(fs.DataError, match=r"absent\.csv"):
        fs.read_table(tmp_path / "absent.csv")


@pytest.mark.parametrize("separator", ["\t", ";", "|"])
@pytest.mark.parametrize(
    ("cell", "value"), [("Jan 14, 2023", pd.Timestamp("2023-01-14")), ("2,50 Kč", 2.5)]
)
def test_a_comma_in_every_row_of_data_is_no_separator(separator, cell, value):
    rows = "".join(f"{row}.25{separator}{cell}\n" for row in range(20))
    assert cells(read(f"k{separator}v\n{rows}"))["v"] == [value] * 20


def test_rows_that_a_spreadsheet_saved_as_single_cells():
    table = read("id,name\r\n" + '"1,""Doe, Jo"""\r\n"2,""Roe, Al"""\r\n' * 2 + "3,Bo\r\n")
    assert cells(table) == {"id": [1, 2, 1, 2, 3], "name": ["Doe, Jo", "Roe, Al"] * 2 + ["Bo"]}
    assert cells(read('"name"\n"Doe, Jo"\n"Roe, Al"\n')) == {"name": ["Doe, Jo", "Roe, Al"]}


def test_quotes_escaped_with_a_backslash():
    assert cells(read("t,n\n" + '"a \\"b, c\\" d",1\n' * 4))["t"] == ['a "b, c" d'] * 4
    assert cells(read("t,n\n" + '"C:\\data\\",1\n' * 4))["t"] == ["C:\\data\\"] * 4


@pytest.mark.parametrize(
    ("encoding", "name", "cell"),
    [("cp1252", "price", "£{}"), ("cp1252", "µg/m³", "{}"), ("cp1250", "cena", "{} zł")],
)
def test_a_sign_is_read_in_the_chosen_code_page(encoding, name, cell):
    text = f"k,{name}\n" + "".join(f"A{row},{cell.format(row)}\n" for row in range(50))
    content = text.encode(encoding)
    assert "a guess" in said(fs.read_table(content), "encoding")
    assert fs.read_table(content, encoding=encoding).frame[name].tolist() == list(range(50))


@pytest.mark.parametrize(
    ("last", "rows"),
    [
        *((f"{name},,66,132", 12) for name in ("", "All", "Gesamtergebnis")),
        (",Mean,5.5,11", 12),
        ("Zed,Average,3,4", 13),
        ("Zed,Good,66,4", 13),
    ],
)
def test_a_total_is_known_by_its_sums_or_its_first_word(last, rows):
    body = "".join(f"N{row},Good,{row},{2 * row}\n" for row in range(12))
    assert len(read(f"name,rating,v,w\n{body}{last}\n").frame) == rows


def test_a_first_row_of_unknowns_is_data():
    body = "".join(f"N{row},{row},1,2\n" for row in range(30))
    assert cells(read(f"name,a,b,c\nBob,unknown,unknown,unknown\n{body}"))["name"][0] == "Bob"


def test_padded_decimals_beside_whole_numbers_are_thousands():
    assert cells(read("a;b\nx;950\ny;1.200\nz;12.500\n"))["b"] == [950, 1200, 12500]
    assert cells(read("a;b\nx;950\ny;1.205\nz;12.501\n"))["b"] == [950, 1.205, 12.501]


def test_eight_digits_are_a_date_only_if_all_of_them_are():
    table = read("day,amount\n20240131,20240131\n,20240199\n20240229,20240201\n")
    assert cells(table)["day"] == [pd.Timestamp("2024-01-31"), None, pd.Timestamp("2024-02-29")]
    assert cells(table)["amount"] == [20240131, 20240199, 20240201]
    assert table.originals["day"][0] == 20240131


@pytest.mark.parametrize("title", ["", "Survey, 2024\n\n"])
@pytest.mark.parametrize("spaces", [" ", "   "])
@pytest.mark.parametrize("copies", [1, 100])
def test_decimal_commas_between_spaces(title, spaces, copies):
    text = ("n,x,colour\n" + ROWS * copies).replace(",", spaces).replace(".", ",")
    assert cells(read(title + text)) == {name: kept * copies for name, kept in EXPECTED.items()}


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1,5 2,5\n3,25 4,5\n", [[1.5, 2.5], [3.25, 4.5]]),
        ("a b\n1 1,234.5\n2 12,000.25\n", [[1, 1234.5], [2, 12000.25]]),
        ("price\n1,5\n2,25\n", [[1.5], [2.25]]),
        ("room name,beds\nRoom 1,5\nRoom 2,3\n", [["Room 1", 5], ["Room 2", 3]]),
        ("1,5\n2,25\n", [[1, 5], [2, 25]]),
    ],
)
def test_a_comma_between_digits_is_judged_by_the_names(text, rows):
    assert read(text).frame.to_numpy().tolist() == rows


@pytest.mark.parametrize(
    ("separator", "padding"), [(",", ";;;"), (",", ";"), (",", "\t\t"), (";", ",,"), ("\t", ";;")]
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_rows_padded_with_another_separator(separator, padding, end):
    text = PLAIN.replace(",", separator).replace("\n", padding + end)
    assert cells(read(text)) == cells(read(text, separator=separator)) == EXPECTED


def test_padded_rows_that_were_split_or_wrapped():
    table = read('id,name;;\n"1,""Doe, Jo""";;\n2,Bo;;\n3,Al;;\n4,a; b;\n')
    assert cells(table) == {"id": [1, 2, 3, 4], "name": ["Doe, Jo", "Bo", "Al", "a; b"]}


def test_empty_last_cells_and_text_are_not_padding():
    assert cells(read("x, cm;note\n1,5;\n2,5;\n3,5;\n"))["x, cm"] == [1.5, 2.5, 3.5]
    assert cells(read("n,code\n1,x++;\n2,y--;\n3,z;\n"))["code"] == ["x++;", "y--;", "z;"]


@pytest.mark.parametrize("separator", ["\t", "|"])
@pytest.mark.parametrize(
    "odd", [('5"', '7"'), ('"abc', "x"), ('"abc', '5"'), ('"', '"'), ('"Up" he said', '"abc')]
)
@pytest.mark.parametrize("plain_rows", [0, 400])
def test_stray_quotes_between_tabs_are_text(separator, odd, plain_rows):
    texts = ["plain"] * plain_rows + [odd[0], "between", odd[1], "last"]
    rows = "".join(f"{n}{separator}{text}{separator}{n}\n" for n, text in enumerate(texts))
    table = read(separator.join("atb") + "\n" + rows)
    assert cells(table) == {"a": [*range(len(texts))], "t": texts, "b": [*range(len(texts))]}


@pytest.mark.parametrize("order", ["tab", "atb", "abt"])
def test_true_quotes_between_tabs_still_hold_a_cell_together(order):
    frame = pd.DataFrame({"a": range(4), "b": 1, "t": ["x\ty", 'x\n"y', '"z', "x\n\ny"]})
    table = read(frame[list(order)].to_csv(sep="\t", index=False))
    assert cells(table) == frame.to_dict("list")


@pytest.mark.parametrize("slip", ["Plus.", "\uff30\uff4c\uff55\uff53", "PLUS."])
def test_a_label_typed_another_way_is_joined_and_reported(slip):
    table = read(f"plan,n\nPlus,1\n{slip},2\nPlus,3\nm²,4\nm2,5\n")
    assert cells(table)["plan"] == ["Plus", "Plus", "Plus", "m²", "m2"]
    assert slip in said(table, "case_joined")
