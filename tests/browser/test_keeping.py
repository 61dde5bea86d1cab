"""Nothing that a person brought or made is lost: by other data, a lesson, a reload or a broken connection."""

import io
import json
import re

import openpyxl
import pandas as pd
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Points, Sample
from tests.browser.test_data import source, train
from tests.browser.test_hosting import PAYROLL, PAYROLL_FIT, opened
from tests.support.browser import download, final_equation, go, link, player, retrain, share, upload
from tests.support.network import Network
from tests.support.server import Server

DOUBLES = b"a,b\n3,7\n5,11\n9,19\n"


def add(page, name, content):
    upload(page, name, content)
    expect(page.get_by_text(re.compile(f"^{re.escape(name)}: "))).to_be_visible()


def recent(page, title):
    return page.locator(".st-key-recent").get_by_role("button", name=title)


def reload(page):
    """Once the tab has stored what the server last said, as it has by the time that a person can react."""
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_timeout(300)
    page.reload()


def open_lesson(page, key):
    go(page, "Lessons")
    page.locator(f".st-key-lesson-{key}").get_by_role("button", name="Open").click()
    expect(page.get_by_role("button", name="Next")).to_be_visible()
    expect(page.locator(".lab-plot").first).to_be_visible()


def test_later_files_a_bad_one_and_a_reload_leave_each_file_one_click_away(visit):
    page = visit("/data")
    add(page, "payroll.csv", PAYROLL)
    add(page, "doubles.csv", DOUBLES)
    add(page, "short.csv", b"p,q\n1,2\n")
    expect(page.get_by_role("alert")).to_contain_text("at least 2")
    for title, equation in (("payroll.csv", PAYROLL_FIT), ("doubles.csv", "b = 2·a + 1")):
        recent(page, title).click()
        assert train(page) == equation
        reload(page)
        assert final_equation(page) == equation and isinstance(opened(page.url).selection.source, Absent)
        go(page, "Data")
    expect(recent(page, "short.csv")).to_be_visible()
    row = page.locator(".st-key-recent .stHorizontalBlock").filter(has_text="short.csv")
    expect(row.get_by_text("Remove")).to_have_css("opacity", "1")
    row.get_by_role("button", name="Remove").click()
    expect(recent(page, "short.csv")).to_have_count(0)
    expect(visit(page.url).locator(".st-key-recent")).to_have_count(0)


def test_a_drawing_a_lesson_and_the_way_back_outlast_a_reload(visit):
    page = visit(link(Experiment(Selection.of(Points((1, 2, 4), (3, 5, 9)))), "/data"))
    source(page, "Samples")
    page.get_by_role("button", name="Edit these points").click()
    expect(page.get_by_text("342 drawn points")).to_be_visible()
    recent(page, "3 drawn points").click()
    expect(player(page)).to_contain_text("y = 2·x + 1")
    open_lesson(page, "overfitting")
    reload(page)
    expect(page.get_by_text("ten powers of x")).to_be_visible()
    retrain(page, page.get_by_role("button", name="Back to my work").click)
    assert final_equation(page) == "y = 2·x + 1"


def test_lessons_leave_their_settings_behind(visit):
    page = visit(link(Experiment(settings=lr.Settings("adam")), "/data"))
    add(page, "payroll.csv", PAYROLL)
    open_lesson(page, "why-scale")
    go(page, "Data")
    source(page, "My file")
    expect(page.get_by_text("4 rows, 2 columns")).to_be_visible()
    open_lesson(page, "overfitting")
    go(page, "Data")
    add(page, "mine.csv", b"x,y\n1,2\n3,5\n4,9\n")
    now = opened(page.url)
    assert (now.settings, now.selection.preparation) == (lr.Settings("adam"), Selection().preparation)


def test_pasted_cells_stay_in_the_box_to_be_mended(visit):
    page = visit("/data")
    source(page, "Paste")
    for cells in ("a\tb\n3\t7\n5\t110\n9\t19", "a\tb\n3\t7\n5\t11\n9\t19"):
        page.get_by_label("Cells").fill(cells)
        equation = train(page)
        go(page, "Data")
        reload(page)
        expect(page.get_by_label("Cells")).to_have_value(cells)
    assert equation == "b = 2·a + 1"
    expect(recent(page, "pasted cells")).to_have_count(0)
    page.get_by_label("Cells").fill("c\td\n1\t1\n2\t5")
    page.get_by_role("button", name="Use these cells").click()
    expect(recent(page, "pasted cells")).to_contain_text("b from a")


def test_typed_points_stay_out_of_the_address_and_outlast_a_reload(visit):
    page = visit(link(Experiment(Selection.of(Points((1, 2), (1, 2)))), "/data"))
    page.get_by_text("Edit in a table").click()
    grid = page.locator(".st-key-points_table .dvn-scroller")
    page.wait_for_timeout(500)
    grid.dblclick(position={"x": grid.bounding_box()["width"] - 40, "y": 88})
    page.locator(".gdg-input").fill("7")
    page.keyboard.press("Enter")
    expect(player(page)).to_contain_text("y = 6·x − 5")
    assert opened(page.url).selection.source == Absent(edited=True)
    reload(page)
    expect(player(page)).to_contain_text("y = 6·x − 5")


def test_a_cut_connection_and_a_restart_keep_an_upload_and_a_download_says_what_went_wrong(visit):
    limits = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "1"}
    with Server(**limits) as server, Network(server.port, round_trip=0.2) as network:
        page = visit(network.url + "/data", allow_errors=True)
        add(page, "payroll.csv", PAYROLL)
        assert train(page) == PAYROLL_FIT

        def outage():
            network.cut()
            page.wait_for_timeout(7_000)  # long enough for the server to forget the session
            network.is_up = True

        for mishap in (outage, lambda: (server.stop(), server.start())):
            retrain(page, mishap)
            assert final_equation(page) == PAYROLL_FIT
            assert download(page, "Download model").startswith(b"PK")

        page.route("**/linreg-download/*", lambda route: route.abort())
        page.get_by_role("button", name="Download model").click()
        expect(page.locator(".st-key-download-model")).to_contain_text(
            "Not downloaded. The connection was lost"
        )
        page.goto("about:blank")


def test_every_download_arrives_on_a_slow_network_and_holds_what_was_just_typed(visit, server):
    with Network(server.port, round_trip=0.2) as network:
        page, classmate = visit(network.url + "/data"), visit()
        page.get_by_text("More ways to shape").click()
        for curvature in (1, 2, 3):
            page.get_by_role("spinbutton", name="Curvature").fill(str(curvature))
            with page.expect_download() as started:
                page.get_by_role("button", name="Download the points").click()
                for key in ("ArrowLeft", "ArrowRight") * 2:
                    classmate.get_by_role("slider", name="Epochs").press(key)
                    classmate.wait_for_timeout(220)
            pd.testing.assert_frame_equal(pd.read_csv(started.value.path()), lr.generate(curvature=curvature))
        page.goto("about:blank")


def workbook(south):
    book = openpyxl.Workbook()
    for name, slope in (("North", 2), ("South", south)):
        sheet = book.create_sheet(name)
        for row in [["x", "y"], *([x, slope * x + 1] for x in (3, 5, 9, 10))]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def test_a_link_fits_the_same_sheet_and_says_when_the_file_or_the_start_differs(visit):
    author = visit("/data")
    add(author, "regions.xlsx", workbook(5))
    author.get_by_role("combobox", name="Sheet").click()
    author.get_by_role("option", name="South").click()
    assert train(author) == "y = 5·x + 1"
    expect(author.get_by_role("link", name="regions.xlsx, sheet South")).to_be_visible()
    retrain(author, author.get_by_role("button", name="Fit by hand").click)

    student = visit(share(author).inner_text())
    upload(student, "other.xlsx", workbook(6))
    expect(student.get_by_text("other.xlsx differs from the data")).to_be_visible()
    go(student, "Data")
    add(student, "regions.xlsx", workbook(5))
    assert train(student) == "y = 5·x + 1"
    expect(student.get_by_text("differs from the data")).to_have_count(0)
    expect(student.get_by_text("set by hand is left out")).to_be_visible()


def test_a_file_too_large_to_keep_says_so_before_and_after_a_reload(visit):
    content = lr.generate(150_000).to_csv(index=False).encode()
    page = visit("/data")
    add(page, "large.csv", content)
    expect(page.get_by_text("large.csv is too large for this tab to keep")).to_be_visible()
    equation = train(page)
    reload(page)
    expect(page.get_by_text("large.csv was too large for this tab to keep")).to_be_visible()
    upload(page, "large.csv", content)
    assert final_equation(page) == equation
    expect(page.get_by_text("differs")).to_have_count(0)


def test_experiment_files_open_with_nothing_hidden_and_do_not_replace_each_other(visit):
    author = visit(link(Experiment(Selection.of(Sample("nine")), view=View(hidden=("epochs",)))))
    share(author)
    saved = download(author, "Save experiment file")
    assert json.loads(saved)["view"]["hidden"] == []
    page = visit("/data")
    upload(page, "nine.json", saved.replace(b'"hidden":[]', b'"hidden":["pages"]'))
    expect(page.get_by_text("A weak trend")).to_be_visible()
    upload(page, "engel.json", saved.replace(b'"nine"', b'"anscombe1"'))
    recent(page, "Nine points").click()
    go(page, "Train")
    expect(page.get_by_role("slider", name="Epochs")).to_be_visible()


def test_a_browser_that_stores_nothing_is_told_apart(visit):
    page = visit("/lessons")
    page.add_init_script(
        "Storage.prototype.setItem = () => { throw new DOMException('', 'QuotaExceededError') }"
    )
    page.reload()
    go(page, "Data")
    expect(page.get_by_text("lets the tab store nothing")).to_be_visible()
