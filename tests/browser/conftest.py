import os

import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    if not driver.CHROMIUM:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop("needs Chromium on PATH, or its path in CHROMIUM")
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def address(browser):
    with driver.server(STREAMLIT_CLIENT_SHOW_ERROR_DETAILS="full") as address:
        yield address


@pytest.fixture
def app(browser, address):
    """A new visitor."""
    app = driver.App(browser, address)
    yield app
    app.page.context.close()
