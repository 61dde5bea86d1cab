"""A lesson is written, shared, answered by two students and collected."""

import io
import re

import pandas as pd
from playwright.sync_api import expect

from linreg_core.experiment.lessons.files import open_lesson
from tests.browser.test_access import AXE, faults
from tests.browser.test_studies import pick
from tests.support.browser import PHONE, download, final_equation, go, player, retrain, share, upload

WORDS = "Look *closely* at ![this](http://127.0.0.1:1/x.png) <img src=y> :red[line]."
CELLS = b"dose,response\n1,2.1\n2,3.9\n3,6.2\n4,7.8\n"


def press(page, name):
    page.get_by_role("button", name=re.compile(f"^(\\w+ icon |[a-z_]+ )?{name}$")).filter(
        visible=True
    ).last.click()


def add_step(page, instructions, kind, question=""):
    press(page, "Add as a step")
    page.get_by_label("Instructions").fill(instructions)
    pick(page, kind)
    if question:
        page.get_by_label("What do you ask?").fill(question)


def write(teacher):
    go(teacher, "Lessons")
    pick(teacher, "Write one")
    teacher.get_by_label("Title").fill("Rates")
    teacher.get_by_role("link", name="Go to Train").click()
    add_step(teacher, WORDS, "Number", "What is your slope?")
    teacher.get_by_label("Explanation").fill("It is near 0.22.")
    teacher.get_by_text("Hold back the answer").click()
    press(teacher, "Done")
    go(teacher, "Evaluate")
    expect(teacher.get_by_text("How good is the fit?")).to_be_visible()
    add_step(teacher, "Read the findings.", "Choice", "Any worries?")
    teacher.get_by_label("Choices, one a line").fill("Many\nNone at all")
    teacher.get_by_label("Instructions").click()
    expect(teacher.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    teacher.get_by_role("combobox", name="Right choice").click()
    teacher.get_by_role("option", name="None at all").click()
    press(teacher, "Done")
    go(teacher, "Train")
    teacher.get_by_label("Type the value of Learning rate").fill("0.01")
    add_step(teacher, "Speed it up.", "Goal")
    teacher.get_by_label("Limit", exact=True).fill("0.0096")
    teacher.get_by_label("In epochs", exact=True).fill("10")
    teacher.get_by_role("button", name="Optimizer", exact=True).click()
    teacher.get_by_role("link", name="All steps").click()
    teacher.get_by_role("button", name="Move step 3 up").click()
    teacher.get_by_text("Generated data differs by student").click()
    expect(teacher.get_by_text(re.compile(r"2\. Speed it up"))).to_be_visible()
    teacher.wait_for_timeout(500)
    teacher.reload()
    pick(teacher, "Write one")
    lesson = open_lesson(download(teacher, "Save lesson file"))
    assert [step.question.kind for step in lesson.steps] == ["number", "goal", "choice"] and lesson.varies
    assert lesson.steps[1].experiment.settings.learning_rate == 0.01
    return teacher.locator("code").inner_text()


def answer(student, name, is_careful):
    student.get_by_label("Your name").fill(name)
    press(student, "Begin")
    expect(student.locator(".st-key-lesson")).to_contain_text(
        re.compile(r"\*closely\* at !\[this\].*<img src=y> :red\[line\]")
    )
    expect(student.get_by_text("The verdict is held back")).to_be_visible()
    expect(student.get_by_text("best fit")).to_have_count(0)
    equation = final_equation(student)
    student.get_by_label("Your answer").fill(re.search(r"= ([\d.]+)", equation)[1] if is_careful else "5")
    press(student, "Check")
    expect(student.get_by_text("Right." if is_careful else "not what your run gives")).to_be_visible()
    expect(student.get_by_text("Converged at epoch")).to_be_visible()
    press(student, "Next")
    expect(student.get_by_text("Not yet")).to_be_visible()
    expect(student.get_by_role("combobox", name="Optimizer")).to_have_count(0)
    if is_careful:
        student.get_by_label("Type the value of Learning rate").fill("0.3")
        student.keyboard.press("Enter")
        expect(student.get_by_text("Goal met")).to_be_visible()
        student.wait_for_timeout(500)
        student.reload()
        expect(student.get_by_text("Goal met")).to_be_visible()
    press(student, "Next")
    student.get_by_text("None at all").click()
    press(student, "Finish")
    student.get_by_label("Notes").fill(f"Notes of {name}")
    content = download(student, "Download hand-in")
    assert f"Notes of {name}".encode() in content
    return equation, {"name": f"{name}.html", "mimeType": "text/html", "buffer": content}


def test_a_lesson_is_written_shared_answered_and_collected(visit):
    teacher = visit(reduced_motion="reduce")
    address = write(teacher)
    first_line, first = answer(visit(address, PHONE, reduced_motion="reduce"), "Student A", is_careful=True)
    second_line, second = answer(visit(address, reduced_motion="reduce"), "Student B", is_careful=False)
    assert first_line != second_line

    pick(teacher, "Collect hand-ins")
    expect(teacher.get_by_text("Hand-ins, or a zip of them")).to_be_visible()
    damaged = second | {"name": "cut.html", "buffer": second["buffer"][:600]}
    teacher.locator("input[type=file]").set_input_files(
        [first, second, damaged, first | {"name": "again.html"}]
    )
    expect(teacher.get_by_role("row", name="Student A")).to_contain_text("3 of 3")
    expect(teacher.get_by_role("row", name="Student B")).to_contain_text("1 of 3")
    expect(teacher.locator(".st-key-remarks")).to_contain_text(
        re.compile("cut.html.*cut short.*again.html.*repeats", re.DOTALL)
    )
    assert list(pd.read_csv(io.BytesIO(download(teacher, "Download CSV"))).Right) == [3, 1]
    assert not AXE.exists() or faults(teacher) == []
    teacher.get_by_role("row", name="Student B").get_by_role("button").first.click()
    assert final_equation(teacher) == second_line
    teacher.get_by_role("link", name="Back to Lessons").click()
    teacher.get_by_role("combobox", name="Show").click()
    teacher.get_by_role("option", name="Everyone's lines, step 1").click()
    expect(teacher.locator("[data-chart=class]")).to_contain_text("2 of 2 hand-ins")
    expect(teacher.get_by_text(re.compile("Student [AB]"))).to_have_count(0)


def test_a_lesson_without_its_data_asks_for_the_file_once(visit):
    teacher = visit("/data")
    upload(teacher, "doses.csv", CELLS)
    expect(teacher.get_by_text("4 rows, 2 columns")).to_be_visible()
    go(teacher, "Train")
    player(teacher).wait_for()
    share(teacher)
    add_step(teacher, "First", "None")
    press(teacher, "Done")
    add_step(teacher, "Second", "Number", "Slope?")
    teacher.get_by_role("link", name="All steps").click()
    expect(teacher.get_by_text("Students are asked for the same file")).to_be_visible()
    teacher.wait_for_timeout(500)
    teacher.reload()
    pick(teacher, "Write one")
    assert b"dose" not in download(teacher, "Save lesson file")

    student = visit(teacher.locator("code").inner_text())
    expect(student.get_by_text("Add that file")).to_be_visible()
    upload(student, "mine.csv", CELLS)
    assert final_equation(student) == "response = 1.94·dose + 0.15"
    press(student, "Next")
    student.get_by_label("Your answer").fill("1.94")
    press(student, "Previous")
    expect(student.get_by_text("step 1 of 2")).to_be_visible()
    student.wait_for_timeout(500)
    student.reload()
    press(student, "Next")
    expect(student.get_by_text("Right.")).to_be_visible()

    teacher.get_by_text("Put my data in the lesson").click()
    whole = visit("/data")
    upload(whole, "doses.lesson.json", download(teacher, "Save lesson file"))
    assert final_equation(whole) == "response = 1.94·dose + 0.15"


def test_a_built_in_lesson_is_shared_whole_and_its_link_keeps_earlier_answers(visit):
    teacher = visit("/lessons")
    teacher.locator(".st-key-lesson-first-fit").get_by_role("button", name="Open").click()
    player(teacher).wait_for()
    address = share(teacher).inner_text()
    expect(teacher.get_by_role("img", name="QR code")).to_be_visible()
    student = visit(address)
    student.get_by_label("Your answer").fill("0.212")
    retrain(student, lambda: press(student, "Next"))
    student.wait_for_timeout(500)
    student.goto(address)
    expect(student.get_by_text("step 2 of 2")).to_be_visible()
    press(student, "Previous")
    expect(student.get_by_label("Your answer")).to_have_value("0.212")


def test_a_copy_is_edited_and_previewed_and_the_earlier_draft_stays(visit):
    page = visit("/lessons")
    for key in ("logs", "decay"):
        pick(page, "Take a lesson")
        page.locator(f".st-key-lesson-{key}").get_by_role("button", name="Copy and edit").click()
        expect(page.get_by_label("Title")).to_be_visible()
    expect(page.get_by_role("button", name="Other draft: Straighten")).to_be_visible()
    page.get_by_role("button", name="Remove step 1").click()
    press(page, "Bring the removed step back")
    expect(page.get_by_role("button", name="Remove step 2")).to_be_visible()
    press(page, "Edit")
    page.get_by_label("Type the value of Epochs").fill("77")
    page.get_by_label("Instructions").fill("Changed")
    press(page, "Start the step from this page as it is now")
    page.get_by_role("link", name="All steps").click()
    press(page, "Preview")
    press(page, "Next")
    expect(page.locator(".st-key-lesson")).to_contain_text("Changed")
    expect(page.get_by_role("slider", name="Epochs")).to_have_attribute("aria-valuetext", "77")
    press(page, "End the preview")
    expect(page.get_by_label("Title")).to_have_value("Decay against batch noise")
