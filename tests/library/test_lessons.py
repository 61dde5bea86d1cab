"""Lesson files and links, the checks, hand-ins and the gradebook."""

import io
import json
import random
import re
import zipfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.common.progress import finished
from linreg_core.data.generator import Recipe
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.experiment import Experiment, View
from linreg_core.experiment.lessons import collection as collecting
from linreg_core.experiment.lessons.attempt import Attempt, Progress
from linreg_core.experiment.lessons.checking import checking, prompt, rows_check
from linreg_core.experiment.lessons.collection import Collection
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.files import lesson_in, lesson_query, open_lesson, save_lesson
from linreg_core.experiment.lessons.gradebook import class_chart, grading
from linreg_core.experiment.lessons.hand_in import read_hand_in, write_hand_in
from linreg_core.experiment.lessons.lesson import Lesson, Question, Step, choice
from linreg_core.experiment.replay import data_of
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Upload

STORED = Path(__file__).parents[1] / "stored"
SLOW = Experiment(settings=lr.Settings(learning_rate=0.01), view=View(hidden=("optimizer",)))
LESSON = Lesson(
    "Rates <b>",
    (
        Step(Experiment(), "Look.\nThen answer.", Question("number", "Slope?"), "Because.", holds_back=True),
        Step(SLOW, question=Question("goal", limit=0.0096, epochs=10)),
        Step(Experiment(), question=choice("Which?", "This", "That", right=1), page="evaluate"),
        Step(Experiment(), question=Question("text", "Why?")),
    ),
    varies=True,
)
PRIVATE = Selection(
    Upload.read("pay.csv", b"salary,age\n51234.5,30\n61000,41\n48000,25\n70500,52\n", {}), "salary", ("age",)
)


def attempt_of(name, lesson=LESSON, slope=None, rate=0.3, chosen="That"):
    attempt = replace(Attempt.on(lesson), name=name)
    first, second, third, _ = (attempt.opening(at) for at in range(4))
    slope = slope or f"{lr.least_squares(data_of(first)).coefficients['x']:.3f}"
    progress = (
        Progress(slope, answered_on=first),
        Progress(left=second.with_settings(learning_rate=rate)),
        Progress(chosen, third),
        Progress("=1+1, <script>"),
    )
    return replace(attempt, progress=progress)


def check(question, experiment, answer="", opening=None, **step):
    lesson = Lesson(steps=(Step(opening or Experiment(), question=question, **step),))
    return finished(checking(lesson, 0, "", Progress(answer, experiment)))


@pytest.mark.parametrize("lesson", [LESSON, *LESSONS.values()], ids=lambda each: each.title)
def test_a_file_and_a_link_give_the_lesson_back(lesson):
    assert open_lesson(save_lesson(lesson)) == lesson == lesson_in(lesson_query(lesson))


def test_version_1_files_links_and_hand_ins_still_open():
    lesson = open_lesson((STORED / "lesson-v1.json").read_bytes())
    assert lesson == lesson_in(json.loads((STORED / "lesson-link-v1.json").read_text()))
    assert lesson.identity == LESSON.identity and lesson.steps[1].experiment.view == SLOW.view
    attempt = read_hand_in((STORED / "hand-in-v1.html").read_bytes()).attempt
    checks = [finished(checking(lesson, at, attempt.name, each)) for at, each in enumerate(attempt.progress)]
    assert [each.is_right for each in checks] == [True, True, True, None]
    assert attempt.progress[0].experiment == lesson.experiment_for(0, "Student A")


def test_uploaded_data_goes_in_only_when_asked_for_and_then_once():
    lesson = Lesson("Pay", (Step(Experiment(PRIVATE)),) * 3)
    assert not re.search(rb"salary|51234|pay\.csv|\bage\b", save_lesson(lesson))
    assert isinstance(lesson_in(lesson_query(lesson)).steps[0].experiment.selection.source, Absent)
    whole = save_lesson(lesson, include_private=True)
    assert whole.count(b"51234.5") == 1
    first, _, last = (step.experiment.selection.source for step in open_lesson(whole).steps)
    assert first is last and first.frame().equals(PRIVATE.source.frame())


def test_a_lesson_that_is_too_long_for_a_link_still_has_a_file():
    letters = random.Random(0)
    lesson = Lesson(steps=tuple(Step(Experiment(), letters.randbytes(1_500).hex()) for _ in range(4)))
    assert lesson_query(lesson) is None and open_lesson(save_lesson(lesson)) == lesson


def test_any_damage_to_a_lesson_is_refused_by_name_or_harmless():
    content, choose, refused = save_lesson(LESSON), random.Random(0), 0
    for _ in range(400):
        at = choose.randrange(len(content))
        try:
            open_lesson(
                content[:at] + choose.choice([b"", b"9", b'"', b"-", b"null", b"[]"]) + content[at + 1 :]
            )
        except lr.InputError as error:
            refused += "lesson file cannot be opened" in str(error)
    assert refused > 300
    with pytest.raises(lr.InputError, match="newer"):
        open_lesson(content.replace(b'"version":1', b'"version":2', 1))
    with pytest.raises(lr.InputError, match="Step 1 is not finished: its goal needs a limit"):
        Attempt.on(Lesson(steps=(Step(Experiment(), question=Question("goal")),)))


def test_the_name_chooses_the_points_however_it_is_typed():
    one, same, other = (
        LESSON.experiment_for(0, name) for name in ("Student É", " student  e\u0301", "Student B")
    )
    assert one == same != other and LESSON.experiment_for(1, "Student É").selection == one.selection
    assert replace(LESSON, varies=False).experiment_for(0, "Student B") == Experiment()


@pytest.mark.parametrize(
    ("quantity", "right", "wrong"),
    [
        (
            "slope",
            ["0.212", "0,21", ".2120", "about 0.21 a unit", "2.12e-1", "21%"],
            ["0.22", "0.2", "−0.212", "0", "x", "1e999"],
        ),
        ("intercept", ["0.77"], ["0.212"]),
        ("loss", ["0.0095", "9.498e-3"], ["0.01", "0.097"]),
        ("r_squared", ["0.54", "54%"], ["54"]),
        ("converged_at", ["36", "epoch 36"], ["35", "200"]),
        ("held_out_loss", [], ["0.0095"]),
    ],
)
def test_a_number_is_checked_against_the_students_own_run(quantity, right, wrong):
    question = Question("number", "?", quantity=quantity)
    marks = [check(question, Experiment(), answer).is_right for answer in [*right, *wrong]]
    assert marks == [True] * len(right) + [False] * len(wrong)


def test_a_comma_may_group_thousands():
    steep = Experiment(Selection(Recipe(slope=1_250, noise=0)))
    assert [check(Question("number", "?"), steep, each).is_right for each in ("1,250", "1250", "1.250")] == [
        True,
        True,
        False,
    ]


def test_a_goal_cannot_be_met_by_changing_the_problem():
    goal, quick = (
        Question("goal", limit=0.0096, epochs=10),
        Experiment(settings=lr.Settings(learning_rate=0.3)),
    )
    assert check(goal, quick).is_right and check(goal, Experiment()).is_right is False
    for foul in (
        quick.with_selection(Selection(Recipe(noise=0))),
        quick.with_selection(Selection(aside=Aside((1, 2, 3)))),
        quick.with_selection(Selection(target="y/10")),
        quick.with_settings(loss="half_squared"),
        Experiment(settings=lr.Settings(start=([0.212], 0.7734))),
    ):
        assert "does not count" in check(goal, foul).message


def test_a_goal_is_checked_on_data_that_the_lesson_left_out():
    own, goal = Experiment(PRIVATE), Question("goal", goal="converge")
    step = {
        "opening": lesson_in(lesson_query(Lesson(steps=(Step(own),)))).steps[0].experiment,
        "rows_check": rows_check(data_of(own)),
    }
    assert check(goal, own, **step).is_right and check(goal, Experiment(), **step).is_right is False


def test_every_student_can_reach_a_goal_on_their_own_points():
    limits = set()
    for number in range(20):
        attempt = attempt_of(f"Student {number}")
        assert finished(checking(LESSON, 1, attempt.name, attempt.progress[1])).is_right
        limits.add(prompt(LESSON, 1, attempt.name))
    assert len(limits) > 15


def test_an_experiment_that_would_hold_up_the_class_is_not_run():
    for heavy in (
        Experiment(Selection(Recipe(1_000_000))),
        Experiment(Selection(Recipe(100_000)), lr.Settings(epochs=10_000, batch_size=1)),
    ):
        result = check(Question("number", "?"), heavy, "0.22")
        assert result.is_right is None and "limit" in result.message


def test_a_hand_in_says_when_it_holds_uploaded_data_and_carries_only_the_columns_in_use():
    upload = Upload.read("pay.csv", b"salary,age,secret\n5,30,a\n6,41,b\n4,25,c\n7,52,d\n", {})
    attempt = replace(
        attempt_of("Student A"), progress=(Progress("1", Experiment(replace(PRIVATE, source=upload))),) * 4
    )
    content = write_hand_in(attempt)
    assert b"holds uploaded or typed data, from pay.csv" in content and b"secret" not in content
    assert list(read_hand_in(content).attempt.progress[0].experiment.selection.source.frame()) == [
        "salary",
        "age",
    ]
    assert b"uploaded" not in write_hand_in(attempt_of("Student A"))


@pytest.fixture(scope="module")
def files():
    attempts = {
        "a.html": attempt_of("Student A"),
        "b.html": attempt_of("=Student B", slope="7", rate=0.01, chosen="This"),
        "other.html": attempt_of("Student C", replace(LESSON, title="Another")),
    }
    return {name: write_hand_in(attempt) for name, attempt in attempts.items()}


def zipped(files):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, each in files.items():
            archive.writestr(name, each)
    return content.getvalue()


def test_duplicates_other_lessons_and_damage_are_named_and_spoil_nothing(files):
    extra = {
        "copy/a (1).html": files["a.html"],
        "cut.html": files["b.html"][:700],
        "notes.txt": b"hello",
        "__MACOSX/._a.html": b"\0",
    }
    collection = Collection().with_files(
        [("class.zip", zipped(files | extra)), ("broken.zip", b"PK\3\4 and no more")]
    )
    lesson, other = collection.lessons([])
    assert (lesson, other.title, [each.file for each in collection.of(lesson)]) == (
        LESSON,
        "Another",
        ["b.html", "a.html"],
    )
    remarks = dict(each.split(": ", 1) for each in collection.remarks(lesson))
    causes = {
        "copy/a (1).html": "repeats a.html",
        "cut.html": "cut short",
        "notes.txt": "not a hand-in",
        "broken.zip": "damaged",
        "other.html": "another lesson",
    }
    assert remarks.keys() == causes.keys() and all(cause in remarks[name] for name, cause in causes.items())


def test_the_checks_are_worked_out_again_and_the_csv_keeps_text_as_text(files):
    flattered = files["b.html"].replace("✗".encode(), "✓".encode())
    collection = Collection().with_files([("a.html", files["a.html"]), ("b.html", flattered)])
    table = pd.read_csv(io.BytesIO(finished(grading(LESSON, collection.of(LESSON))).as_csv()))
    assert table[["Student", "Right", "Out of"]].to_numpy().tolist() == [
        ["'=Student B", 0, 3],
        ["Student A", 3, 3],
    ]
    assert set(table["Step 4 answer"]) == {"'=1+1, <script>"}


def test_a_student_cannot_ease_the_lesson_that_they_carry(files):
    easy = LESSON.with_step(1, replace(LESSON.steps[1], experiment=Experiment(Selection(Recipe(noise=0)))))
    collection = Collection().with_files([("c.html", write_hand_in(attempt_of("Student C", easy)))])
    [lesson] = collection.lessons([LESSON])
    assert "not the step's" in finished(grading(lesson, collection.of(lesson))).checks[0][1].found


def test_the_class_chart_has_a_line_for_each_student_and_no_name(files):
    received = Collection().with_files(files.items()).of(LESSON)
    chart = finished(class_chart(received, 0))
    x, y = (chart["series"][0][side].reshape(2, 3)[:, :2] for side in "xy")
    slopes = [
        lr.least_squares(data_of(each.hand_in.attempt.opening(0))).coefficients["x"] for each in received
    ]
    assert (y[:, 1] - y[:, 0]) / (x[:, 1] - x[:, 0]) == pytest.approx(slopes) and "Student" not in str(chart)
    assert "No hand-in has a line" in finished(class_chart(received, 3))


def test_the_limits_on_hand_ins_are_named(files, monkeypatch):
    monkeypatch.setattr(collecting, "MAX_HAND_INS", 2)
    collection = Collection().with_files(
        [*files.items(), ("many.zip", zipped({str(n): b"" for n in range(9)}))]
    )
    assert len(collection.received) == 2 and [each.split(": ")[0] for each in collection.faults] == [
        "other.html",
        "many.zip",
    ]
