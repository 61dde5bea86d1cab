import io
import re
import zipfile

import keras
import numpy as np
import openpyxl
import pandas as pd
import pytest
from playwright.sync_api import expect

import linreg_core as lr
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Sample
from linreg_core.formats import FORMATS
from tests.support.browser import PHONE, download, final_equation, go, link, player, retrain, upload

HOUSES = "Sales, 2021\nid;area;price\n1;50,5;161,5\n2;60;190\n3;72,5;227,5\n4;90;280\n".encode("cp1252")
ODD = ["**a**", "<b>x</b>", "$x$", ":smile: -> www.a.com [l](m)"]


def train(page):
    page.get_by_role("button", name="Train on this data").click()
    expect(page.get_by_role("button", name="Share")).to_be_visible()
    return final_equation(page)


def source(page, name):
    page.get_by_role("radio", name=name).click()


def test_from_a_file_to_a_model_that_predicts(visit, tmp_path):
    page = visit("/data")
    upload(page, "houses.csv", HOUSES)
    expect(page.get_by_text("4 rows, 3 columns")).to_be_visible()
    assert train(page) == "price = 3·area + 10"
    (tmp_path / "model.keras").write_bytes(download(page, "Download model"))
    assert keras.saving.load_model(tmp_path / "model.keras")(
        np.array([[100.0]])
    ).numpy().item() == pytest.approx(310)


def test_no_other_source_or_bad_file_destroys_an_upload(visit):
    page = visit("/data")
    upload(page, "houses.csv", HOUSES)
    expect(page.get_by_text("4 rows, 3 columns")).to_be_visible()
    upload(page, "paper.pdf", b"%PDF-1.7\n\x00\x01")
    expect(page.get_by_role("alert")).to_contain_text("PDF")
    source(page, "Samples")
    expect(page.get_by_text("Kristen Gorman")).to_be_visible()
    source(page, "My file")
    expect(page.get_by_text("4 rows, 3 columns")).to_be_visible()
    assert train(page) == "price = 3·area + 10"


def test_pasted_cells_with_an_ambiguous_column_ask_once(visit):
    page = visit("/data")
    source(page, "Paste")
    page.get_by_label("Cells").fill("x\ty\n1\t1,200\n2\t2,400\n3\t3,600\n")
    page.get_by_role("button", name="Use these cells").click()
    expect(page.get_by_role("alert")).to_contain_text("1,200")
    page.locator("[class*=st-key-answer] button", has_text="1200").click()
    expect(page.locator("[data-chart=scatter]")).to_be_visible()
    assert train(page).startswith("y = 1200·x")


@pytest.mark.parametrize("pause", [0, 150])
def test_cells_in_the_paste_box_are_trained_on_or_refused_but_never_dropped(visit, pause):
    page = visit("/data")
    source(page, "Paste")
    # On a slow computer the cells are sent a moment after the click that left the box.
    page.context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 1 if pause else 4})
    cells, button = page.get_by_label("Cells"), page.get_by_role("button", name="Train on this data")
    cells.fill("a\tb\n")
    button.click(delay=pause)
    expect(page.get_by_role("alert")).to_contain_text("no rows of data")
    expect(cells).to_have_value("a\tb\n")
    for slope, leave in ((3, button), (5, page.get_by_role("link", name="Train"))):
        cells.fill(f"a\tb\n2\t{2 * slope}\n5\t{5 * slope}\n6\t{6 * slope}\n")
        box = leave.bounding_box()
        page.mouse.click(box["x"] + 30, box["y"] + 15, delay=pause)
        assert final_equation(page) == f"b = {slope}·a + 0"
        go(page, "Data")


def test_the_sheet_picker_starts_on_a_table(visit):
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    for name, slope in (("North", 2), ("South", 5)):
        sheet = book.create_sheet(name)
        for row in [["x", "y"], *([x, slope * x + 1] for x in (3, 5, 9, 10))]:
            sheet.append(row)
    book.save(content := io.BytesIO())
    page = visit("/data")
    upload(page, "regions.xlsx", content.getvalue())
    expect(page.get_by_role("combobox", name="Sheet")).to_have_value("North")
    page.get_by_role("combobox", name="Sheet").click()
    page.get_by_role("option", name="South").click()
    expect(page.get_by_role("combobox", name="Sheet")).to_have_value("South")
    assert train(page) == "y = 5·x + 1"


def test_odd_names_show_literally_on_every_page(visit):
    frame = lr.generate(30, features=3).set_axis(ODD, axis=1)
    frame.iloc[[5, 9]] = np.diag([np.nan] * 4)[[0, 3]]  # so that a note names the columns
    page = visit("/data")
    upload(page, "*f*.csv", frame.to_csv(index=False).encode())
    expect(page.get_by_text("*f*.csv")).to_be_visible()
    page.get_by_role("combobox", name="Features").click()
    page.get_by_role("option", name="Select all").click()
    page.keyboard.press("Escape")
    for name, ready in (
        ("Train", ".lab-bars"),
        ("Evaluate", "[data-chart=qq]"),
        ("Export", ".lab-table"),
        ("Data", "[data-chart=scatter]"),
    ):
        go(page, name)
        expect(page.locator(ready).first).to_be_visible()
        main = page.get_by_test_id("stMain")
        for odd in ODD:
            expect(main).to_contain_text(re.compile("\u2060?".join(map(re.escape, odd))))
        assert (
            main.locator(
                ".katex, a[href*='a.com'], a[href=m], b:text-is('x'), strong:text-is('a'), em"
            ).count()
            == 0
        )
        expect(main).not_to_contain_text("😄")


def test_drawing_with_a_mouse(visit):
    page = visit("/data")
    source(page, "Draw")
    box = page.locator(".lab-editor .lab-stage").bounding_box()
    spots = [(box["x"] + x, box["y"] + y) for x, y in [(150, 400), (350, 300), (550, 200), (700, 125)]]
    for spot in spots:
        page.mouse.click(*spot)
    expect(page.get_by_text("4 drawn points")).to_be_visible()
    headline = page.locator(".lab-equation")
    expect(headline).to_contain_text("R² 1")
    straight = headline.inner_text()

    page.mouse.move(*spots[3])
    page.mouse.down()
    page.mouse.move(spots[3][0], spots[0][1], steps=4)
    retrain(page, page.mouse.up)
    assert headline.inner_text() != straight
    retrain(page, lambda: page.mouse.click(*spots[0]))
    expect(page.get_by_text("3 drawn points")).to_be_visible()
    for _ in range(2):
        retrain(page, page.get_by_role("button", name="Undo").click)
    assert headline.inner_text() == straight
    page.reload()
    expect(headline).to_have_text(straight)


def test_drawing_with_a_finger(visit):
    page = visit(link(Experiment(Selection.of(Points())), "/data"), PHONE)
    stage = page.locator(".lab-editor .lab-stage")
    for position in ({"x": 100, "y": 200}, {"x": 200, "y": 150}, {"x": 300, "y": 100}):
        stage.tap(position=position)
    expect(page.get_by_text("3 drawn points")).to_be_visible()
    box, touch = stage.bounding_box(), page.context.new_cdp_session(page)

    def drag():
        for kind, y in (("touchStart", 100), ("touchMove", 180), ("touchMove", 260)):
            touch.send(
                "Input.dispatchTouchEvent",
                {"type": kind, "touchPoints": [{"x": box["x"] + 300, "y": box["y"] + y}]},
            )
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    retrain(page, drag)
    expect(page.locator(".lab-equation")).to_contain_text("y = −")


def test_a_sample_opens_for_editing(visit):
    page = visit(link(Experiment(Selection.of(Sample("anscombe3"))), "/data"))
    page.get_by_role("button", name="Edit these points").click()
    expect(player(page)).to_contain_text("y = 0.4997·x + 3.002")


def test_evaluate_names_rows_and_predicts_for_a_table_and_a_saved_model(visit):
    page = visit(link(Experiment(Selection.of(Sample("anscombe3"))), "/evaluate"))
    expect(page.get_by_text("Row 3 is an outlier")).to_be_visible()
    plot = page.locator("[data-chart=residuals] .lab-plot")
    expect(plot.locator(".main-svg").first).to_be_visible()
    place = (
        "({ _fullLayout: { xaxis, yaxis } }) => ({ x: xaxis._offset + xaxis.l2p(9.499), y: yaxis._offset + "
        "yaxis.l2p(3.241) })"
    )
    plot.hover(position=plot.evaluate(place))
    expect(page.locator("[data-chart=residuals] .lab-tip")).to_contain_text("Row 3")

    upload(page, "new.csv", b"code,x\n007,10\n=1+1,\nb,99\n")
    table = pd.read_csv(io.BytesIO(download(page, "Download predictions")))
    assert list(table.code) == ["007", "'=1+1", "b"] and list(table.extrapolated) == [False, False, True]
    np.testing.assert_allclose(table.prediction, [8.0, np.nan, 52.475], atol=1e-3)
    assert table.prediction_low[0] < table.mean_low[0] < 8

    doubling = lr.least_squares(lr.Dataset(pd.DataFrame({"x": [0, 100], "z": [0, 200]}), "z", ["x"]))
    upload(page, "model.json", lr.export(doubling, "json"))
    expect(page.get_by_text("z ≈ 100")).to_be_visible()


def test_predictions_follow_the_files_decimal_mark_and_give_dates(visit):
    page = visit("/data")
    upload(page, "bloom.csv", b"height;day\n0,5;2024-04-01\n1,5;2024-04-11\n2,5;2024-04-21\n3,5;2024-05-01\n")
    expect(page.get_by_role("combobox", name="Target")).to_have_value("height")
    go(page, "Evaluate")
    expect(page.get_by_text("height ≈")).to_be_visible()
    upload(page, "new.csv", b"cost;day\n1,25;2024-04-03\n2,5;2024-04-20\n")
    content = download(page, "Download predictions")
    table = pd.read_csv(io.BytesIO(content), sep=";", decimal=",")
    assert b"." not in content and [*table.cost, *table.prediction] == pytest.approx([1.25, 2.5, 0.7, 2.4])

    go(page, "Data")
    page.get_by_role("combobox", name="Target").click()
    page.get_by_role("option", name="day").click()
    expect(page.get_by_text('"day" is a date')).to_be_visible()
    go(page, "Evaluate")
    expect(page.get_by_text("day ≈ 2024-04-16")).to_be_visible()
    upload(page, "heights.csv", b"n,height\n1,0.7\n2,2.4\n")
    expect(page.get_by_text("heights.csv: 2 rows")).to_be_visible()
    assert list(pd.read_csv(io.BytesIO(download(page, "Download predictions"))).prediction) == [
        "2024-04-03",
        "2024-04-20",
    ]


def test_timestamps_download_in_a_format_that_keeps_their_digits(visit):
    page = visit("/data")
    upload(
        page, "log.csv", ("t,y\n" + "".join(f"{1_700_000_000 + 7 * n},{n * n}\n" for n in range(9))).encode()
    )
    expect(page.get_by_text("9 rows, 2 columns")).to_be_visible()
    train(page)
    assert "saved_model.pb" in zipfile.ZipFile(io.BytesIO(download(page, "Download model"))).namelist()
    go(page, "Export")
    expect(page.get_by_role("alert")).to_contain_text("rounds its inputs")


def test_a_diverged_run_offers_its_history_and_log(visit):
    page = visit(link(Experiment(settings=lr.Settings(learning_rate=1.5, epochs=10)), "/export"))
    formats = page.get_by_test_id("stRadio")
    expect(formats.get_by_role("radio")).to_have_count(1)
    assert b"Diverged" in download(page, "Download report")
    page.get_by_text("Computation graph and TensorBoard log").click()
    assert zipfile.is_zipfile(io.BytesIO(download(page, "Download TensorBoard log")))
    assert pd.read_csv(io.BytesIO(download(page, "Download Training history"))).loss.is_monotonic_increasing


def test_every_format_downloads(visit):
    page = visit("/export")
    for each in (each for name, each in FORMATS.items() if name not in ("report", "tensorboard")):
        page.get_by_test_id("stRadio").get_by_text(each.label, exact=True).click()
        assert len(download(page, f"Download {each.label}")) > 20
        expect(page.locator("pre code")).not_to_be_empty()


def test_points_can_be_typed_in_a_table(visit):
    page = visit(link(Experiment(Selection.of(Points((1, 2), (1, 2)))), "/data"))
    page.get_by_text("Edit in a table").click()
    grid = page.locator(".st-key-points_table .dvn-scroller")
    page.wait_for_timeout(500)
    width = grid.bounding_box()["width"]

    def enter(x, row, text):
        # The grid loses an edit that is opened in the same instant as its cell is selected.
        page.wait_for_timeout(300)
        grid.click(position={"x": x, "y": 18 + 35 * row})
        page.wait_for_timeout(300)
        page.keyboard.press("Enter")
        expect(editor := page.locator(".gdg-input")).to_be_focused()
        editor.fill(text)
        page.keyboard.press("Enter")
        expect(editor).to_have_count(0)

    enter(width - 40, 2, "7")
    expect(player(page)).to_contain_text("y = 6·x − 5")
    grid.click(position={"x": 100, "y": 18 + 35 * 3})  # adds a blank row
    page.keyboard.press("Escape")
    expect(page.get_by_text("1 row with an empty cell")).to_be_visible()
    enter(width - 40, 2, "4")
    expect(player(page)).to_contain_text("y = 3·x − 2")
    enter(100, 3, "3")
    enter(width - 40, 3, "10")
    expect(player(page)).to_contain_text("y = 4.5·x − 4")
