"""Real files, from the upload to the downloads."""

import io

import pandas as pd
import pytest

import featsel_core as fs
from tests.tables import real_file

FIRST_METHODS = {"Filter": fs.Correlation, "Wrapper": fs.RFE, "Embedded": fs.Lasso}
PICTURE = b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4


def test_titanic_and_then_ames_on_every_page(app):
    app.open()
    for name, target in (("titanic_train.csv", "Survived"), ("ames_train.csv", "SalePrice")):
        app.go("Upload").upload(real_file(name)).choose("Target", target)
        written = pd.read_csv(real_file(name), keep_default_na=False, na_values=["", "NA"])
        data = fs.Dataset(fs.read_table(real_file(name)).frame, target)
        for page, method in FIRST_METHODS.items():
            expected = method().run(data)
            assert app.go(page).charts()
            assert expected.sentence in app.answer
            ranking = pd.read_csv(io.BytesIO(app.download("CSV", menu="Ranking")))
            assert ranking["column"][ranking["selected"]].tolist() == expected.selected
            kept = io.BytesIO(app.download("CSV", menu="Kept columns"))
            wanted = [column for column in written if column in {*expected.selected, target}]
            pd.testing.assert_frame_equal(
                pd.read_csv(kept, keep_default_na=False, na_values=["", "NA"]), written[wanted]
            )
        assert app.go("Regression lab").charts()
    assert "cannot be estimated" in app.text


def test_bad_input_gets_a_plain_message_and_the_loaded_data_stays(app):
    app.open(sample="iris")
    bad = {
        "empty.csv": b"",
        "photo.png": PICTURE,
        "one.csv": b"y\n" + b"1\n2\n" * 20,
        "constant.csv": b"a,y\n" + b"1,1\n" * 20,
    }
    for file in bad.items():
        message = app.upload(file).page.locator("[class*=st-key-problem]").first.inner_text()
        assert file[0] in message
    assert "Iris" in app.go("Filter").text


def test_a_test_file_is_scored_and_cut(app):
    frame = fs.read_table(real_file("titanic_train.csv")).frame
    train, test = (part.to_csv(index=False).encode() for part in (frame[:600], frame[600:]))
    app.open().upload(("train.csv", train)).go("Wrapper")
    kept = app.download("CSV", menu="Kept columns").splitlines()[0]
    app.page.get_by_text("separate test file").click()
    assert "291" in app.upload(("test.csv", test), key="test_file").text
    cut = app.download("CSV", menu="Test file, cut down").splitlines()
    assert (cut[0], len(cut)) == (kept, 292)


@pytest.mark.parametrize(("lesson", "method"), [("Shapes", "MIC"), ("Impurity", "Random forest")])
def test_a_lesson_answers_its_slider_and_opens_its_table_by_a_link(app, lesson, method):
    before = app.open("lessons", lesson=lesson).answer
    assert app.slide("", 5).answer != before
    shown = app.click("Open this table").answer
    assert shown.startswith(method)
    app.page.reload()
    app.charts()
    assert app.settle().answer == shown
    assert "Subscribers" not in app.text
