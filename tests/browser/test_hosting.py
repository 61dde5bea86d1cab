"""Links, privacy, restarts and proxies."""

import json
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from urllib.parse import parse_qsl, urlsplit

import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import from_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Sample, Upload
from tests.support.browser import LAPTOP, download, final_equation, go, link, player, retrain, share, upload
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


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    """The address of two replicas behind the documented nginx configuration, and its access log."""
    if not (nginx := shutil.which("nginx")):
        pytest.skip("needs nginx on PATH")
    port, folder = free_port(), tmp_path_factory.mktemp("nginx")
    with Server(base="lab") as one, Server(base="lab") as two:
        site = re.search(
            r"```nginx\n(.*?)```", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"), re.DOTALL
        )[1]
        site = site.replace("8501", str(one.port)).replace("8502", str(two.port))
        site = site.replace("listen 80", f"listen 127.0.0.1:{port}").replace("lab.example.org", "127.0.0.1")
        default_site = f"server {{ listen 127.0.0.1:{port} default_server; server_name _; return 418; }}"
        folders = "".join(
            f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        )
        log = "log_format seen '$upstream_addr $uri'; access_log access.log seen;"
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid pid; events {{}} http "
            f"{{ {folders} {log} {default_site} {site} }}"
        )
        proxy = subprocess.Popen([nginx, "-p", folder, "-c", "nginx.conf", "-e", "error.log"])
        try:
            wait_until_up(f"http://127.0.0.1:{port}/lab/_stcore/health", proxy)
            yield f"http://127.0.0.1:{port}/lab", folder / "access.log"
        finally:
            proxy.terminate()
            proxy.wait()


def test_two_replicas_behind_nginx_under_a_sub_path(visit, proxied):
    public, log = proxied
    for _ in range(16):
        page = with_payroll(visit(f"{public}/data"))
        assert zipfile.is_zipfile(BytesIO(download(page, "Download model")))
        page.goto("about:blank")
        if len(uploads := set(re.findall(r"(\S+) /lab/_stcore/upload_file", log.read_text()))) == 2:
            break
    assert len(uploads) == 2
    page = visit(public + link(SLOW))
    equation, url = final_equation(page), share(page).inner_text()
    page.goto(url)
    assert url.startswith(f"{public}/?v=1") and final_equation(page) == equation
    page.goto("about:blank")


@pytest.fixture
def course_site(tmp_path):
    """Makes a page that frames an address. To a browser, localhost is another site than 127.0.0.1."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()

        def framing(address, host="localhost"):
            (tmp_path / "index.html").write_text(
                f'<iframe src="{address}&embed=true" width="1200" height="720"></iframe>'
            )
            return f"http://{host}:{site.server_port}/"

        yield framing
        site.shutdown()


@pytest.mark.parametrize("is_proxied", [False, True])
def test_a_frame_on_another_site_downloads_and_leads_to_a_tab_that_can_upload(
    browser, server, request, course_site, is_proxied
):
    public = request.getfixturevalue("proxied")[0] if is_proxied else server.url
    private = Experiment(
        Selection.of(Upload.read("payroll.csv", PAYROLL, {})), lr.Settings("adam", epochs=1_000)
    )
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.goto(course_site(public + link(SLOW)))
        frame = page.frame_locator("iframe")
        for _ in range(5):  # each reaches a replica at random
            with page.expect_download():
                frame.get_by_role("button", name="Download model").click()
        page.goto(course_site(public + link(private)) + "?again")
        with context.expect_page() as opened_tab:
            frame.get_by_role("link", name="Add a file in a new tab").click()
        upload(tab := opened_tab.value, "payroll.csv", PAYROLL)
        assert final_equation(tab) == PAYROLL_FIT and opened(tab.url).settings == private.settings


def test_a_frame_on_the_same_site_uploads_in_place(browser, server, course_site):
    with browser.new_context(**LAPTOP) as context:
        page = context.new_page()
        page.goto(course_site(server.url + link(Experiment(), "/data"), host="127.0.0.1"))
        upload(frame := page.frame_locator("iframe"), "payroll.csv", PAYROLL)
        expect(frame.get_by_text("4 rows, 2 columns")).to_be_visible()


def test_the_page_says_that_it_is_opening_and_comes_compressed(browser, server):
    with browser.new_context(**LAPTOP) as context:
        page, held = context.new_page(), []
        page.route("**/static/js/index.*", lambda route: held.append(route), times=1)
        page.goto(server.url, wait_until="commit")
        expect(page.get_by_text("Opening Linreg Lab")).to_be_visible()
        held[0].continue_()
        player(page).wait_for()
        expect(page.get_by_text("Opening Linreg Lab")).to_be_hidden()
        sizes = page.evaluate("performance.getEntriesByType('resource').map(each => each.encodedBodySize)")
        assert 2_000_000 < sum(sizes) < 2_900_000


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
