"""The dashboard as others run it: from a wheel, behind nginx, and by links."""

import json
import subprocess
import sys
import zipfile

import psutil
import pytest
from playwright.sync_api import expect

import featsel_core as fs
from featsel_core.data.samples import SAMPLES
from featsel_ui.shell import PAGES
from tests.browser import driver
from tests.browser.driver import App, server

IRIS = SAMPLES["iris"].frame().to_csv(index=False).encode()


@pytest.mark.parametrize("page", [page for page in PAGES if page != "upload"])
def test_a_link_straight_to_a_page_works_on_a_fresh_server(browser, page):
    with server() as address:
        app = App(browser, address).open(page, sample="diabetes")
        assert app.charts()
        expect(app.page.get_by_test_id("stTopNavLink").first).to_contain_text("Upload")
        assert "not found" not in app.page.inner_text("body")
        app.page.context.close()


def test_it_listens_on_loopback_only(address):
    listening = [c.laddr.ip for c in psutil.Process(address.pid).net_connections() if not c.raddr]
    assert listening
    assert set(listening) <= {"127.0.0.1", "::1"}


def test_a_link_opens_on_the_same_picture_for_another_visitor(app, browser, address):
    app.open("embedded", sample="boston").choose("Method", fs.RandomForest.title)
    app.slide("Columns to keep", -2).go("Filter").go("Embedded")
    student = App(browser, address, driver.PHONE, "dark")
    student.page.goto(app.page.url)
    expect(student.page.locator("[class*=st-key-answer]").first).to_contain_text("the top")
    assert student.settle().answer == app.answer
    student.page.context.close()


def test_a_reload_asks_for_the_upload_and_applies_the_settings_again(app):
    app.open().upload(("flowers.csv", IRIS)).go("Wrapper").slide("Columns to keep", -1)
    before = app.answer
    app.page.reload()
    expect(app.page.get_by_text("Please upload flowers.csv again")).to_be_visible()
    assert "petal" not in app.settle().text
    assert app.upload(("flowers.csv", IRIS)).answer == before


def test_settings_saved_as_a_file_bring_back_the_page_and_its_answer(app):
    app.open("wrapper", sample="diabetes").slide("Columns to keep", 2)
    before, saved = app.answer, app.download("Save settings", menu="Share")
    assert json.loads(saved)["version"] == 1
    app.open().click("Share").upload(("settings.json", saved), key="settings_file")
    assert app.answer == before


def test_settings_of_format_version_1_open_whole(app):
    app.open().click("Share")
    app.upload(driver.ROOT / "tests/ui/settings-version-1.json", key="settings_file")
    assert "Stepwise keeps 3 of 12 columns: age, lstat and rm." in app.answer
    assert "damaged" not in app.text


def test_a_damaged_link_falls_back_to_defaults_and_says_so(app):
    default = app.open("wrapper", sample="iris").answer
    app.open("wrapper", {"sample": "iris", "wrapper": "Nope", "cut.RFE.top": "[3"})
    assert app.answer == default
    assert "damaged" in app.text


def test_the_command_from_a_wheel_opens_a_file_from_any_folder(browser, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=driver.ROOT, check=True, capture_output=True)
    installed = tmp_path / "site-packages"
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(installed)
    (tmp_path / "flowers.csv").write_bytes(IRIS)
    code = (
        "from featsel_ui import launcher as l; assert l.SITE.name == 'site'; "
        "l.warm_up.run = lambda: None; l.main()"  # or this copy would be compiled afresh
    )
    command = (sys.executable, "-c", code, "flowers.csv")
    with server(command, cwd=tmp_path, PYTHONPATH=str(installed)) as address:
        app = App(browser, address).open("filter")
        assert "flowers.csv" in app.text
        assert "petal" in app.answer
        assert b"<h1>Which columns predict species?" in app.download("Report")
        app.page.context.close()


@pytest.fixture
def behind_nginx(nginx, tmp_path):
    with server(base="lab") as address:
        port, inner = driver.free_port(), address.split(":")[2].split("/")[0]
        location = (driver.ROOT / "docs/nginx.conf").read_text().replace("8501", inner)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {} http { access_log off; "
            + "".join(f"{kind}_temp_path {kind}; " for kind in kinds)
            + f"server {{ listen 127.0.0.1:{port};\n{location} }} }}"
        )
        with subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as proxy:
            driver.wait_until_up(f"http://127.0.0.1:{port}/lab", proxy)
            yield f"http://127.0.0.1:{port}/lab"
            proxy.kill()


def test_behind_nginx_under_a_sub_path(browser, behind_nginx):
    app = App(browser, behind_nginx).open("wrapper", {"sample": "iris", "cut.RFE.top": 1})
    assert "keeps 1 of 4" in app.answer
    large = SAMPLES["breast_cancer"].frame().sample(12_000, replace=True, random_state=0)
    app.go("Upload").upload(("large.csv", large.to_csv(index=False).encode())).go("Filter")
    assert "12,000 rows" in app.text
    assert app.download("CSV", menu="Ranking").count(b"\n") == 31
    app.page.context.close()


def test_a_job_that_would_not_fit_is_refused_and_a_heavy_one_shows_its_place(browser):
    with server(FEATSEL_JOB_MEGABYTES="0.5", FEATSEL_JOBS="0") as address:
        app = App(browser, address).open("filter", sample="breast_cancer")
        assert "this server allows" in app.text
        app.page.goto(f"{address}/compare")
        expect(app.page.get_by_text("number 1 in the queue")).to_be_visible()
        assert "was cancelled" in app.click("Cancel").text
        app.page.context.close()
