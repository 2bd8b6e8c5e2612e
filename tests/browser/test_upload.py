from playwright.sync_api import expect

from tests.dataset.tables import plain
from tests.tables import real_file

ONWARD = "Compare: find the columns that matter"


def csv(frame, name="table.csv"):
    return name, frame.to_csv(index=False).encode()


def test_a_file_and_one_click_give_the_answer_on_churn(app):
    app.open().upload(real_file("telco_churn.csv"))
    assert "7,043 rows and 19 columns to predict Churn" in app.answer
    expect(app.page.get_by_role("button", name=ONWARD)).to_be_in_viewport(ratio=1)
    app.click(ONWARD)
    assert "Keep" in app.answer
    assert "Contract" in app.text


def test_a_question_is_answered_once_even_across_a_reload(app):
    file = csv(plain(total=lambda frame: 2 * frame["y"]))
    app.open().upload(file).go("Filter")
    assert "Will you know total when you make a prediction?" in app.text
    assert not app.page.locator(".js-plotly-plot").count()
    assert app.click("No, leave it out").charts()

    app.page.reload()
    expect(app.page.get_by_text("Please upload table.csv again.")).to_be_visible()
    assert app.upload(file).charts()
    assert "3 columns · predicting y" in app.text


def test_columns_are_unticked_in_their_table_and_a_refusal_ticks_the_last_again(app):
    app.open().upload(csv(plain()))
    grid = app.page.locator("[class*=st-key-columns] .dvn-scroller")

    def untick(row):
        box = {"x": 42, "y": 35 * row + 52}
        grid.hover(position=box)  # the grid is a canvas, which finds a cell as the mouse moves
        app.settle()
        grid.click(position=box, delay=50)
        return app.settle(1000)

    untick(0)
    assert "You left out a and b." in untick(1).text
    assert "No column is left to predict y from." in untick(2).text
    assert "3 columns to predict y" in app.click("Undo").answer
    assert "You left out c." in untick(2).text


def test_a_link_fills_in_the_menus(app):
    app.open(settings={"data.folds": 7, "data.segment": '{"Age":{"min":30}}'}).click("Folds")
    expect(app.page.get_by_label("Number of folds")).to_have_value("7")
    app.page.keyboard.press("Escape")
    app.settle().page.get_by_test_id("stPopoverButton").filter(has_text="Rows").click()
    expect(app.page.get_by_role("spinbutton", name="From")).to_have_value("30")


def test_pasted_cells_open_and_a_picture_changes_nothing(app):
    app.open().click("Paste cells")
    app.page.get_by_role("textbox", name="Cells copied").fill(
        plain(30).to_csv(sep="\t", index=False)
    )
    assert "30 rows and 3 columns" in app.click("Use these cells").answer
    expect(app.page.get_by_role("button", name="Use these cells")).to_be_hidden()
    app.upload(("photo.png", b"\x89PNG\r\n\x1a\n" + bytes(range(256))))
    assert "photo.png cannot be used." in app.text
    assert "30 rows and 3 columns" in app.answer
