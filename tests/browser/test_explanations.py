"""Streamlit reads a formula over several lines only if each $$ has a line to itself."""

import re

from tests.browser import driver


def test_every_formula_is_typeset(browser):
    with driver.server((*driver.STREAMLIT[:-1], "tests/browser/explanations_app.py")) as address:
        app = driver.App(browser, address).open()
        app.page.locator(".katex").first.wait_for()
        assert app.settle().page.locator(".katex-error").all_inner_texts() == []
        assert re.findall(r".*(?:\$|\*\*|\\[a-z]).*", app.text) == []
        app.page.context.close()
