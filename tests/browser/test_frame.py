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


def test_a_chart_shows_at_once_is_drawn_once_and_still_follows_the_window(app):
    app.open("wrapper").charts()
    app.page.evaluate("""() => {
        const react = Plotly.react;
        window.drawings = new Set();  // Plotly works out `calcdata` anew for each
        window.hidden = false;
        Plotly.react = (chart, ...rest) => react(chart, ...rest).then(() => {
            drawings.add(chart.calcdata);
            hidden ||= !chart.checkVisibility({visibilityProperty: true});
        });
        const set = Element.prototype.setAttribute;
        window.layouts = 0;
        Element.prototype.setAttribute = function (name, value) {
            layouts += name == 'height' && this.matches('.main-svg:first-child');
            set.call(this, name, value);
        };
    }""")
    app.slide("Columns to keep", 1)
    assert app.page.evaluate("drawings.size") == 1
    app.go("Filter").go("Embedded").go("Projection")
    assert app.page.evaluate("[drawings.size, layouts, hidden]") == [4, 4, False]
    app.page.set_viewport_size({"width": 900, "height": 720})
    assert app.settle().page.locator(".main-svg").first.bounding_box()["width"] < 600


def test_a_chart_takes_the_colours_of_a_dark_page(app):
    app.page.emulate_media(color_scheme="dark")
    name = app.open("filter").page.locator(".ytick text").first
    expect(app.page.locator(".main-svg").first).to_have_css("background-color", "rgba(0, 0, 0, 0)")
    ink = app.page.get_by_test_id("stMain").evaluate("main => getComputedStyle(main).color")
    expect(name).to_have_css("fill", ink)
    expect(name).to_have_css("fill-opacity", "0.8")
