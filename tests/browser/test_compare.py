def test_compare_answers_and_can_be_read_another_way(app):
    app.open("compare", sample="subscribers")
    assert app.answer.startswith("Keep these")
    assert "Contract" in app.answer
    assert app.charts() == 2
    assert "Left = Yes" in app.text

    app.choose("Score", "Log loss").choose("Class of interest", "No")
    assert "Expect log loss" in app.answer
    assert "Left = No" in app.text

    app.page.get_by_text("How the methods compare").click()
    for title in ("Score against size", "Ranks and picks"):
        assert app.settle().tab(title).charts() == 3
