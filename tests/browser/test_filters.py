import featsel_core as fs
from tests.tables import real_file

FILTERS = [kind.title for kind in fs.METHODS.values() if kind.family == "filter"]


def test_mic_gets_its_p_values_and_noise_floor_after_its_first_chart(app):
    app.open("filter", sample="iris").choose("Method", "MIC")
    assert "false discovery rate of 0.05" in app.answer
    assert "95% of unrelated columns stay under the noise floor" in app.text
    assert app.tab("P-values").charts() == 1


def test_every_tab_draws_its_picture(app):
    app.open().upload(real_file("titanic_train.csv")).go("Filter")
    for method in FILTERS:
        assert f"{method} keeps" in app.choose("Method", method).answer
        for title in app.page.get_by_role("tab").all_inner_texts():
            assert app.tab(title).charts() == 1, (method, title)


def test_all_rows_are_offered_only_once_a_sample_is_taken(app):
    app.open("filter", filter="ReliefF").page.get_by_text("Settings", exact=True).click()
    assert "Neighbours" in app.settle().text
    assert "Use all rows" not in app.text
    rows = "".join(f"{row % 97},{row % 89},{row * 7 % 101}\n" for row in range(5001))
    app.go("Upload").upload(("long.csv", f"a,b,y\n{rows}".encode())).go("Filter")
    assert "random sample" in app.text
    app.page.get_by_test_id("stCheckbox").get_by_text("Use all rows").click()
    assert "random sample" not in app.settle().text
    assert "Use all rows" in app.text
