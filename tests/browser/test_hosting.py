"""Links, privacy, restarts and proxies."""

import json
import re
import shutil
import subprocess
import sys
import zipfile
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import from_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Sample
from tests.support.browser import download, final_equation, go, link, player, retrain, share, upload
from tests.support.server import ROOT, Server, free_port, wait_until_up

PAYROLL = b"years,salary\n2,31415\n3,32415\n7,36415\n9,38415\n"
PAYROLL_FIT = "salary = 1000·years + 29,415"
SLOW = Experiment(Selection.of(Sample("engel")), lr.Settings("adam", 0.01, 20, 16, seed=5))


def with_payroll(page):
    upload(page, "payroll.csv", PAYROLL)
    expect(page.get_by_text("4 rows, 2 columns")).to_be_visible()
    go(page, "Train")
    assert final_equation(page) == PAYROLL_FIT
    return page


def opened(url):
    return from_query(dict(parse_qsl(urlsplit(url).query)))


def test_a_link_and_a_reload_reproduce_the_experiment(visit):
    page = visit(link(SLOW))
    history = page.evaluate("history.length")
    retrain(page, lambda: page.get_by_role("slider", name="Epochs").press("ArrowLeft"))
    equation, url = final_equation(page), share(page).inner_text()
    expect(page.get_by_role("img", name="QR code")).to_be_visible()
    assert final_equation(visit(url)) == equation
    assert page.evaluate("history.length") == history
    page.reload()
    assert final_equation(page) == equation
    go(page, "Compare")
    expect(page.get_by_text("Race different")).to_be_visible()
    assert urlsplit(share(page).inner_text()).path == "/compare"


def test_copy_works_without_the_clipboard_interface_that_plain_http_lacks(visit):
    page = visit()
    page.evaluate("delete Navigator.prototype.clipboard")
    url = share(page).inner_text()
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_text("Copied")).to_be_visible()
    page.keyboard.press("Escape")
    go(page, "Data")
    page.get_by_role("radio", name="Paste").click()
    page.get_by_label("Cells").press("ControlOrMeta+v")
    expect(page.get_by_label("Cells")).to_have_value(url)


def test_a_teacher_hides_controls_and_embeds(visit):
    page = visit()
    code = share(page)
    plain = code.inner_text()
    page.get_by_role("dialog").get_by_role("button", name="Optimizer").click()
    expect(code).not_to_have_text(plain)
    page.get_by_text("For embedding").click()
    expect(code).to_contain_text("embed=true")
    student = visit(code.inner_text())
    retrain(student, lambda: student.get_by_role("slider", name="Epochs").press("ArrowLeft"))
    expect(student.get_by_role("combobox", name="Optimizer")).to_have_count(0)
    expect(student.get_by_role("link", name="Lessons")).to_have_count(0)
    assert "embed=true" in student.url


def test_a_broken_link_says_so_and_shows_no_other_data(visit):
    page = visit(link(SLOW)[:-9])
    expect(page.get_by_text("cut short")).to_be_visible()
    expect(player(page)).to_have_count(0)
    page.get_by_role("button", name="Start afresh").click()
    expect(player(page)).to_be_visible()


def test_an_upload_stays_with_its_visitor(visit, server):
    owner = with_payroll(visit("/data"))
    code = share(owner)
    private_link = code.inner_text()
    assert all(isinstance(opened(url).selection.source, Absent) for url in (owner.url, private_link))
    saved = download(owner, "Save experiment file")

    stranger = visit(private_link)
    expect(stranger.get_by_text("Add that file")).to_be_visible()
    expect(player(stranger)).to_have_count(0)
    assert "salary" not in stranger.content()
    stranger.get_by_role("button", name="Use generated points").click()
    assert final_equation(stranger).startswith("y = ")

    owner.get_by_text("Put my data in the link").click()
    expect(code).not_to_have_text(private_link)
    assert final_equation(visit(code.inner_text())) == PAYROLL_FIT
    assert isinstance(opened(owner.url).selection.source, Absent)
    owner.keyboard.press("Escape")
    for page, target in ((owner, "salary"), (stranger, "y")):
        archive = zipfile.ZipFile(BytesIO(download(page, "Download model")))
        assert json.loads(archive.read("columns.json"))["output"] == target

    other_tab = visit(owner.url)
    expect(other_tab.get_by_text("Add that file")).to_be_visible()
    upload(other_tab, "experiment.json", saved)
    assert final_equation(other_tab) == PAYROLL_FIT
    assert not re.search("payroll|salary|31415", server.log)
    assert not [path for path in server.temporary.rglob("*") if path.is_file()]


def test_a_restart_recovers_the_experiment_and_a_departure_frees_the_upload(visit):
    limits = {"LINREG_MAX_DATA_MB": "12", "STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with Server(**limits) as server:
        page = visit(server.url + link(SLOW), allow_errors=True)
        retrain(page, lambda: page.get_by_role("slider", name="Epochs").press("ArrowLeft"))
        equation = final_equation(page)
        server.stop()
        retrain(page, server.start)
        assert final_equation(page) == equation

        large = lr.generate(110_000).to_csv(index=False).encode()
        first, second = visit(server.url + "/data"), visit(server.url + "/data")
        upload(first, "first.csv", large)
        expect(first.get_by_text("110,000 rows, 2 columns")).to_be_visible()
        upload(second, "second.csv", large)
        expect(second.get_by_text("limit of 12 MB")).to_be_visible()
        first.goto("about:blank")
        second.wait_for_timeout(8_000)
        upload(second, "second.csv", large)
        expect(second.get_by_text("110,000 rows, 2 columns")).to_be_visible()
        second.goto("about:blank")


def test_two_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    if not (nginx := shutil.which("nginx")):
        pytest.skip("needs nginx on PATH")
    port = free_port()
    with Server(base="lab") as one, Server(base="lab") as two:
        site = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.DOTALL
        )[1]
        site = (
            site.replace("8501", str(one.port))
            .replace("8502", str(two.port))
            .replace("listen 80", f"listen 127.0.0.1:{port}")
        )
        folders = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        log = "log_format seen '$upstream_addr $uri'; access_log access.log seen;"
        (tmp_path / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http {{ {folders} {log} {site} }}"
        )
        proxy = subprocess.Popen([nginx, "-p", tmp_path, "-c", "nginx.conf", "-e", "error.log"])
        try:
            public = f"http://127.0.0.1:{port}/lab"
            wait_until_up(f"{public}/_stcore/health", proxy)
            for _ in range(16):
                page = with_payroll(visit(f"{public}/data"))
                assert zipfile.is_zipfile(BytesIO(download(page, "Download model")))
                page.goto("about:blank")
                uploads = set(
                    re.findall(r"(\S+) /lab/_stcore/upload_file", (tmp_path / "access.log").read_text())
                )
                if len(uploads) == 2:
                    break
            assert len(uploads) == 2
            page = visit(public + link(SLOW))
            equation, url = final_equation(page), share(page).inner_text()
            page.goto(url)
            assert url.startswith(f"{public}/?v=1") and final_equation(page) == equation
            page.goto("about:blank")
        finally:
            proxy.terminate()
            proxy.wait()


def test_a_dropped_connection_keeps_even_an_upload(visit):
    page = with_payroll(visit("/data"))
    page.evaluate(
        "() => { const send = WebSocket.prototype.send; WebSocket.prototype.send = function () { "
        "WebSocket.prototype.send = send; this.close(); window.dropped = true } }"
    )
    page.get_by_role("checkbox", name="Log loss").click()
    page.wait_for_function("window.dropped")
    page.wait_for_timeout(1_000)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")
    retrain(page, lambda: page.get_by_role("slider", name="Epochs").press("ArrowRight"))
    assert final_equation(page) == PAYROLL_FIT


def test_an_unexpected_error_is_logged_and_not_shown(visit):
    broken = (
        "from linreg_core.ui.server import launcher; from linreg_core.ui.charts import player; "
        "player.show_run = lambda job: 1 / 0; launcher.main()"
    )
    with Server([sys.executable, "-c", broken, "--no-browser", "--port"]) as server:
        page = visit(server.url)
        expect(page.get_by_text("Something went wrong")).to_be_visible()
        assert "ZeroDivisionError" in server.log and "ZeroDivisionError" not in page.content()
        page.goto("about:blank")
