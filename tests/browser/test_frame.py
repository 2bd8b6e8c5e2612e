"""What every page has around it."""

from playwright.sync_api import expect


def test_only_a_change_of_page_scrolls_to_the_top(app):
    main = app.open("embedded").page.get_by_test_id("stMain")
    app.page.get_by_text("How it works").click()
    app.settle()
    assert main.evaluate("main => main.scrollTop") > 0
    app.go("Projection")
    assert main.evaluate("main => main.scrollTop") == 0


def test_the_style_sheet_reaches_the_page(app):
    answer = app.open("embedded").page.locator("[class*=st-key-answer]").first
    expect(answer).not_to_have_css("background-color", "rgba(0, 0, 0, 0)")
    expect(answer).to_have_css("--fade", "1")
