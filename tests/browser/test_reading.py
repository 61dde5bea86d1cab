"""Correcting how a file is read, by hand on the page."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.test_data import source, train
from tests.browser.test_keeping import add, reload
from tests.support.browser import download, final_equation, go, player, share, upload

LAPS = ("lap,lap time\n" + "".join(f"{lap},1:{20 + 2 * lap}.5\n" for lap in range(1, 13))).encode()
CODED = b"x,y\n1,3\n2,5\n3,77\n4,9\n5,11\n"


def pick(page, label, option):
    menu = page.get_by_role("combobox", name=re.compile(f"{label}$"))
    menu.click()
    page.get_by_role("option", name=option, exact=True).click()


def open_panel(page):
    page.get_by_text("Read it differently").click()
    expect(page.get_by_role("combobox", name="Header row")).to_be_visible()


def ticks(page, chart, axis):
    return page.locator(f"[data-chart={chart}] .{axis}tick text")


def test_an_answer_stays_visible_over_a_reload_and_can_be_taken_back(visit):
    page = visit("/data")
    add(page, "prices.csv", b"x\ty\n1\t1,200\n2\t2,400\n3\t3,600\n")
    for answer, said, equation in (("is 1200", "point", "y = 1200·x"), ("is 1.2", "comma", "y = 1.2·x")):
        page.get_by_role("button", name=answer).click()
        expect(page.get_by_text(f"“y”: the decimal mark is a {said}.")).to_be_visible()
        assert train(page).startswith(equation)
        go(page, "Data")
        reload(page)
        page.get_by_role("button", name="Take back").click()
        expect(page.get_by_role("alert")).to_contain_text("1,200")


def test_a_column_is_given_a_code_and_a_name_and_the_link_finds_it_again(visit):
    page = visit("/data")
    add(page, "coded.csv", CODED)
    open_panel(page)
    codes = page.get_by_role("combobox", name="Missing codes", exact=True)
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    page.wait_for_timeout(1500)  # the box drops what is typed while the panel is still opening
    codes.click()
    codes.press_sequentially("77", delay=50)
    expect(page.get_by_role("option", name="77")).to_be_visible()  # what Enter takes
    page.keyboard.press("Enter")
    expect(page.get_by_text("Read “77” as missing", exact=False)).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("textbox", name="Name").fill("hours")
    assert train(page) == "y = 2·hours + 1"  # pressed straight after typing

    reader = visit(share(page).inner_text())
    upload(reader, "coded.csv", CODED)
    expect(reader.get_by_text("Links leave out codes for missing values")).to_be_visible()


def test_a_refused_file_is_mended_in_its_panel_and_a_bad_correction_loses_nothing(visit):
    page = visit("/data")
    upload(page, "trees.csv", b"name,colour\nfir,green\nfir,blue\n")
    expect(page.get_by_role("alert")).to_contain_text("no column of numbers")
    page.get_by_role("button", name="Remove this file").click()
    expect(page.get_by_role("alert")).to_have_count(0)

    upload(page, "bars.txt", "x|y\n1|3\n2|5\n4|9\n".encode("utf-16-le"))
    expect(page.get_by_role("alert")).to_contain_text("bars.txt")
    pick(page, "Encoding", "UTF-16")
    expect(page.get_by_text("3 rows, 2 columns")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)

    open_panel(page)
    pick(page, "Separator", "Semicolon")
    expect(page.get_by_role("button", name="Keep the last reading")).to_be_visible()
    expect(page.get_by_text("3 rows, 2 columns")).to_be_visible()
    pick(page, "Separator", "Bar")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert train(page) == "y = 2·x + 1"


def test_pasted_rows_are_swapped_with_columns_and_keep_their_letters(visit):
    page = visit("/data")
    source(page, "Paste")
    page.get_by_label("Cells").fill("Δt\t1\t2\t4\nµ\t3\t5\t9\n")
    page.get_by_role("button", name="Use these cells").click()
    open_panel(page)
    page.get_by_text("Swap rows and columns").click()
    expect(page.get_by_text("3 rows, 2 columns")).to_be_visible()
    assert train(page) == "µ = 2·Δt + 1"


def test_times_are_seconds_in_the_model_and_times_on_axes_and_in_predictions(visit):
    page = visit("/data")
    add(page, "laps.csv", LAPS)
    assert train(page) == "lap time = 2·lap + 80.5"
    expect(ticks(page, "fit", "y")).to_have_text(["1:20", "1:25", "1:30", "1:35", "1:40", "1:45"])
    box = page.locator("[data-chart=fit] .nsewdrag").bounding_box()
    page.mouse.move(box["x"] + 0.4 * box["width"], box["y"] + 0.4 * box["height"])
    page.mouse.down()
    page.mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 0.6 * box["height"], steps=4)
    page.mouse.up()
    expect(ticks(page, "fit", "y").filter(has_text="1:33")).to_have_count(1)

    go(page, "Data")
    pick(page, "Target", "lap")
    train(page)
    go(page, "Evaluate")
    for typed, shown in (("1:40.5", "lap ≈ 10"), ("soon", "must hold times"), ("1:30.5", "lap ≈ 5")):
        page.get_by_role("textbox", name="lap time").fill(typed)
        page.keyboard.press("Enter")
        expect(page.get_by_text(shown)).to_be_visible()


def test_a_refused_prediction_file_takes_the_old_predictions_away_and_can_be_mended_or_removed(visit):
    page = visit("/data")
    add(page, "laps.csv", LAPS)
    train(page)
    go(page, "Evaluate")
    get = page.get_by_role("button", name="Download predictions")
    expect(page.get_by_text("lap time ≈")).to_be_visible()
    upload(page, "next.json", b'[{"lap": 13}, {"lap": 14}]')
    predicted = pd.read_csv(io.BytesIO(download(page, "Download predictions")))
    assert predicted.prediction.tolist() == ["1:46.5", "1:48.5"]

    upload(page, "paper.pdf", b"%PDF-1.7\n\x00\x01")
    error = page.get_by_role("alert").filter(has_text="PDF")
    expect(error).to_be_visible()
    expect(get).to_have_count(0)
    assert 0 < error.bounding_box()["y"] - page.get_by_test_id("stFileUploader").bounding_box()["y"] < 200
    page.get_by_role("button", name="Remove").click()
    expect(error).to_have_count(0)

    upload(page, "other.csv", b"round,fuel\n2,7\n3,6\n")
    expect(page.get_by_text('no column "lap"')).to_be_visible()
    open_panel(page)
    page.get_by_role("textbox", name="Name").fill("lap")
    page.keyboard.press("Enter")
    predicted = pd.read_csv(io.BytesIO(download(page, "Download predictions")))
    assert predicted.prediction.tolist() == ["1:24.5", "1:26.5"]


def test_long_headings_that_start_alike_differ_in_menus_and_on_axes(visit):
    question = "How much do you agree with each of the following statements about school?"
    rows = "".join(f"{at % 5 + 1},{(at + at // 3) % 5 + 1}\n" for at in range(20))
    page = visit("/data")
    add(page, "survey.csv", f"{question} [I like maths],{question} [I like art]\n{rows}".encode())
    pick(page, "Target", "How … [I like maths]")
    assert train(page).startswith("How … [I like maths] = ")
    expect(player(page).locator("[data-chart=fit] .xtitle")).to_have_text("How … [I like art]")
    assert "[I like art]" in final_equation(page)
