"""The tree methods' own controls, views and downloads."""


def test_xgboost_is_ranked_by_another_measure_and_its_trees_are_drawn(app):
    app.open("embedded", sample="subscribers", embedded="XGBoost")
    assert "clearly worsens" in app.answer
    assert app.charts() == 1
    app.tab("Disagreements").choose("Rank by", "SHAP")
    assert "a convention" in app.answer
    assert app.charts() == 1
    app.tab("The trees")
    assert b"Contract is Monthly" in app.download("SVG")


def test_the_decision_tree_downloads_as_svg_and_pdf(app):
    app.open("embedded", sample="iris", embedded="DecisionTree").tab("The tree")
    assert "petal length (cm) ≤ 2.45" in app.download("SVG").decode()
    assert app.download("PDF").startswith(b"%PDF")


def test_boruta_opens_on_its_shadows(app):
    app.open("wrapper", sample="subscribers", wrapper="Boruta")
    assert app.charts() == 1
    assert "(best shadow)" in app.text
