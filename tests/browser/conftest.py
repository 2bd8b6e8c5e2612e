import os
import shutil

import pytest

from tests.browser import driver


def require(program, reason):
    if not program:
        stop = pytest.fail if os.environ.get("REQUIRE_BROWSER") else pytest.skip
        stop(reason)
    return program


@pytest.fixture(scope="session")
def nginx():
    return require(shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin"), "needs nginx")


@pytest.fixture(scope="session")
def browser():
    require(driver.CHROMIUM, "needs Chromium on PATH, or its path in CHROMIUM")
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
