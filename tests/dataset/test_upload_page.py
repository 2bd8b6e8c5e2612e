import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from featsel_core.data.dataset import Dataset
from featsel_core.lessons import LESSONS
from featsel_ui import loaded
from featsel_ui.upload.columns import edited
from tests.dataset.tables import plain, quiet

APP = str(Path(__file__).parents[2] / "app.py")
ROWS = np.arange(200)
TABLE = plain(id=ROWS, same=1, site=[f"s{row % 8}" for row in ROWS])[
    ["id", "a", "b", "c", "same", "site", "y"]
]


def visit(link=None, page=None):
    app = AppTest.from_file(APP, default_timeout=120)
    app.query_params.update(link or {})
    return checked((app.switch_page(f"pages/{page}.py") if page else app).run())


def checked(app):
    assert not app.exception
    return app


def upload(app, content=TABLE, name="table.csv"):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    (box,) = [box for box in app.file_uploader if box.key.startswith("table")]
    return checked(box.set_value((name, content, "text/csv")).run())


def widget(widgets, label):
    return next(one for one in widgets if one.label == label)


def choose(app, kind, label, value):
    return checked(widget(getattr(app, kind), label).set_value(value).run())


def click(app, label):
    return checked(widget(app.button, label).click().run())


def menu(app, title):
    app.session_state[f"menu.{title}"] = True
    return checked(app.run())


def text(app):
    return "\n".join(one.value for one in app.text)


def link(app):
    return {key: got if isinstance(got, str) else got[0] for key, got in app.query_params.items()}


def test_a_sample_is_one_click_and_the_link_holds_it():
    app = visit()
    assert "“Subscribers” has 1,000 rows and 10 columns to predict Left" in text(app)
    choose(app, "pills", "Or try a sample", "boston")
    assert link(app) == {"sample": "boston"}
    assert "racist assumption" in text(app)


@pytest.mark.parametrize(
    "content", [b"", b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR" + bytes(range(256)), TABLE[["y"]]]
)
def test_a_bad_file_gets_a_message_and_the_table_stays(content):
    app = upload(upload(visit()), content, "bad.csv")
    assert "bad.csv cannot be used." in text(app)
    assert "table.csv has 200 rows and 4 columns to predict y" in text(app)
    assert link(app) == {"file": "table.csv", "data.target": "y"}


def test_a_refused_target_gets_a_message_and_the_old_one_stays():
    app = choose(upload(visit()), "selectbox", "Target", "same")
    assert "same has the same value in every row" in text(app)
    assert widget(app.selectbox, "Target").value == "y"


def test_a_new_target_drops_what_was_said_of_the_old_one():
    app = choose(visit(), "selectbox", "Target", "Monthly fee")
    choose(app, "toggle", "Use its log", True)
    assert link(app) == {"data.target": "Monthly fee", "data.log_target": "true"}
    assert link(choose(app, "selectbox", "Target", "Left")) == {}


def test_pasted_cells_become_the_table():
    app = visit()
    app.text_area(key="pasted").set_value(TABLE.to_csv(sep="\t", index=False))
    assert "200 rows and 4 columns" in text(click(app, "Use these cells"))


def test_an_assumption_of_the_reader_can_be_changed_and_undone():
    app = choose(upload(visit()), "number_input", "The table starts on row", 12)
    assert link(app)["read.first_row"] == "12"
    assert "has 190 rows" in text(app)
    assert "has 200 rows" in text(click(app, "Undo my changes"))


def test_a_refused_file_can_be_read_another_way():
    app = choose(upload(visit()), "selectbox", "Separator", "|")
    assert "table.csv cannot be used" in text(app)
    assert "read.separator" not in link(app)
    choose(app, "selectbox", "Separator", ",")
    assert link(app)["read.separator"] == ","
    assert not [button for button in app.button if button.label == "Give up on it"]


def test_folds_and_a_segment_are_chosen_in_two_steps():
    app = choose(
        menu(menu(upload(visit()), "Rows"), "Folds"), "radio", "Rows go into folds", "groups"
    )
    choose(app, "selectbox", "The column that they follow", "site")
    choose(app, "selectbox", "Keep rows by", "site")
    choose(app, "multiselect", "Values to keep", ["s1", "s2", "s3", "s4"])
    choose(app, "selectbox", "Keep rows by", "id")
    choose(app, "number_input", "To", 99.0)
    assert link(app)["data.groups"] == "site"
    assert "51 rows and 3 columns" in text(app)
    choose(app, "radio", "Rows go into folds", "shuffled")
    assert "200 rows and 4 columns" in text(click(app, "Use all rows"))


def test_a_segment_can_be_a_range_of_dates():
    app = upload(visit(), TABLE.assign(day=pd.date_range("2020", periods=200)))
    menu(app, "Rows")
    choose(app, "selectbox", "Keep rows by", "day")
    choose(app, "date_input", "To", pd.Timestamp("2020-01-31").date())
    assert "has 31 rows" in text(app)


def test_a_question_comes_before_any_score_and_its_answer_can_be_undone():
    app = upload(visit(), TABLE.assign(total=2 * TABLE["y"]))
    checked(app.switch_page("pages/filter.py").run())
    assert "Will you know total when you make a prediction?" in text(app)
    assert not app.dataframe
    click(app, "No, leave it out")
    assert "4 columns · predicting y" in text(app)
    checked(app.switch_page("pages/upload.py").run())
    assert "Will you know total" in text(click(app, "Undo"))


@pytest.mark.parametrize("name", ["table.csv", "table (1).csv"])
@pytest.mark.parametrize("page", [None, "filter"])
def test_after_a_reload_the_file_is_asked_for_and_the_choices_apply_again(page, name):
    before = click(choose(upload(visit()), "selectbox", "Target", "a"), "Use anyway")
    app = visit(link(before), page)
    assert "Please upload table.csv again." in text(app)
    assert link(app) == link(before)
    upload(app, name=name)
    assert link(app) == link(before) | {"file": name}
    assert "5 columns" in text(app)


def test_another_table_starts_afresh():
    app = visit({"file": "old.csv", "data.target": "price", "data.exclude": '["a"]'})
    assert link(upload(app)) == {"file": "table.csv", "data.target": "y"}


@pytest.mark.parametrize(
    "damage",
    [
        {"data.target": "[1]"},
        {"data.exclude": '["nobody"]'},
        {"data.segment": '{"Age":[[1]]}'},
        {"data.segment": '{"Age":{"min":"old"}}'},
        {"data.folds": "1e99"},
        {"data.folds": "9" * 30},
        {"data.log_target": "true"},
        {"data.missing_codes": '{"Age":[' + "9" * 400 + "]}"},
        {"sample": "{}"},
        {"sample": "host"},
        {"sample": "Shapes(noise=-5)"},
    ],
)
def test_a_damaged_link_falls_back_and_says_so(damage):
    app = visit(damage)
    assert "default" in text(app)
    assert "1,000 rows and 10 columns" in text(app)
    assert link(app) == {}


def test_loaded_settings_for_another_file_apply_to_the_upload():
    app = upload(visit())
    saved = {"format": "feature-selection-lab/settings", "version": 1, "page": "upload"}
    saved["settings"] = {"file": "other.csv", "data.target": "b", "read.decimal": "."}
    file = ("settings.json", json.dumps(saved).encode(), "application/json")
    checked(app.file_uploader(key="settings_file").set_value(file).run())
    assert "table.csv has 200 rows and 4 columns to predict b" in text(app)
    assert link(app) == saved["settings"] | {"file": "table.csv"}


def test_a_link_to_a_lessons_table_opens_it():
    app = visit({"sample": "Shapes(noise=0.3)"})
    assert LESSONS["Shapes"].title in text(app)
    assert widget(app.pills, "Or try a sample").value is None
    assert link(app) == {"sample": "Shapes(noise=0.3)"}


def test_a_hosts_table_is_the_default_sample(tmp_path, monkeypatch):
    TABLE.to_csv(tmp_path / "ours.csv", index=False)
    monkeypatch.setenv("FEATSEL_TABLE", str(tmp_path / "ours.csv"))
    monkeypatch.setenv("FEATSEL_TARGET", "a")
    app = visit()
    assert "ours.csv has 200 rows and 4 columns to predict a" in text(app)
    assert link(app) == {}


def test_among_very_many_columns_one_is_found_by_name():
    wide = pd.DataFrame(np.random.default_rng(0).random((30, 300))).add_prefix("gene ")
    app = upload(visit(), wide)
    assert "Showing 200 of 299 columns." in text(app)
    choose(app, "text_input", "Find a column", "GENE 250")
    assert app.dataframe[0].value["Column"].tolist() == ["gene 250"]


def test_a_rerun_reads_and_builds_nothing(monkeypatch):
    app = click(upload(visit()), "Use anyway")
    monkeypatch.delattr(loaded, "read_table")
    monkeypatch.delattr(Dataset, "_build")
    monkeypatch.delattr("featsel_ui.upload.columns.profiles")
    assert "5 columns" in text(checked(app.run()))


@pytest.mark.parametrize(
    ("edits", "kind", "used"),
    [
        ([True], "number", True),
        ([True, False], "identifier", False),
        (["category"], "category", True),
        (["category", False], "category", False),
        (["category", "number"], "number", True),
        (["number", "identifier"], "identifier", False),
    ],
)
def test_edits_to_the_table_of_columns_set_the_role(edits, kind, used):
    role = quiet(TABLE, **edited({}, [("id", edit) for edit in edits])).roles["id"]
    assert (role.kind, role.used) == (kind, used)
