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
