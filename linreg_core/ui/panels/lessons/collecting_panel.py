"""Taking in lesson files and hand-ins, and the class's results."""

import streamlit as st

from linreg_core.common.words import count
from linreg_core.experiment.lessons.attempt import Progress
from linreg_core.experiment.lessons.checking import Check
from linreg_core.experiment.lessons.collection import Collection
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.files import is_lesson, open_lesson
from linreg_core.experiment.lessons.gradebook import Gradebook, class_chart, grading
from linreg_core.experiment.lessons.hand_in import MARKS
from linreg_core.experiment.lessons.lesson import Question
from linreg_core.ui.charts import still
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.panels.shared.uploads import receive_files
from linreg_core.ui.server.capacity import BUDGET, Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state import taking
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack
from linreg_core.ui.widgets.controls import button, choose
from linreg_core.ui.widgets.downloads import download_button, file_name
from linreg_core.ui.widgets.text import plain

_SECONDS_A_STEP = 0.003
_TABLE = "Table by student"


def show_uploader(label: str) -> None:
    receive_files(
        label,
        "lesson_files",
        _take,
        accept_multiple_files=True,
        help="They stay in the server's memory only.",
    )


def _take(files: list[tuple[str, bytes]]) -> None:
    """A lesson file among hand-ins is the teacher's own copy, to check them against."""
    space = workspace()
    lessons = [open_lesson(content) for _, content in files if is_lesson(content)]
    others = [file for file in files if not is_lesson(file[1])]
    if not others and screen().lessons_view == "course":
        taking.start(lessons[0])
        return
    for lesson in lessons:
        space.desk = space.desk.writing(lesson)
    if others:
        collection = space.collection.with_files(others)
        space.collection = BUDGET.hold(collection, sum(each.size for each in collection.received))
        screen().lessons_view = "collect"


def show_results() -> None:
    space = workspace()
    collection = space.collection
    if not (lessons := collection.lessons([*space.desk.drafts, *LESSONS.values()])):
        _show_remarks(list(collection.faults))
        st.caption("They are checked again here, and kept until you reload or close this tab.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        titles = {
            f"{at}. " * (len(lessons) > 1)
            + f"{each.shown_title}: {count(len(collection.of(each)), 'hand-in')}": each
            for at, each in enumerate(lessons, 1)
        }
        lesson = choose("Lesson", "collected", titles, width=340)
        steps = {f"Everyone's lines, step {at + 1}": at for at in range(len(lesson.steps))}
        shown = choose("Show", "collected_view", {_TABLE: None, **steps}, width=240)
        buttons = st.container(horizontal=True, vertical_alignment="center", width="content")
    received = collection.of(lesson)
    effort = Effort("Checking the hand-ins", seconds=_SECONDS_A_STEP * len(received) * len(lesson.steps))
    if shown is not None:  # for a projector, so no name is on screen
        chart = result_of("class", (collection, lesson, shown), lambda: class_chart(received, shown), effort)
        if isinstance(chart, str):
            st.info(chart, icon=":material/info:")
        elif chart:
            mount("class", still.packed(chart), aside=lambda _: None)
    elif book := result_of("grades", (collection, lesson), lambda: grading(lesson, received), effort):
        with buttons:
            name = file_name(lesson.shown_title, "csv")
            download_button("Download CSV", "grades", name, lambda: Offer(book.as_csv, book, Effort()))
            button("Clear", setattr, space, "collection", Collection(), type="tertiary")
        _show_remarks(collection.remarks(lesson))
        mount("grades", _packed(book), open=lambda cell: _open(book, *cell))


def _show_remarks(remarks: list[str]) -> None:
    if remarks:
        with st.container(key="remarks"):
            st.warning("  \n".join(map(plain, remarks)), icon=":material/warning:")


def _packed(book: Gradebook) -> bytes:
    questions, rows = [step.question for step in book.lesson.steps], []
    for row, (each, checks) in enumerate(zip(book.received, book.checks, strict=True)):
        attempt = each.hand_in.attempt
        score = f"{book.score(row)} of {book.marked}" if book.marked else "–"
        rows.append(
            {
                "name": attempt.name,
                "score": score,
                "cells": list(map(_cell, questions, attempt.progress, checks)),
            }
        )
    headings = ["Goal" if each.kind == "goal" else each.text * each.takes_answer for each in questions]
    return pack({"kind": "grades", "questions": headings, "rows": rows})


def _cell(question: Question, progress: Progress, check: Check) -> dict[str, object]:
    answer = progress.answer.strip() * question.takes_answer
    note = f"Their run: {check.found}" if answer and check.found and not check.is_right else ""
    return {
        "text": f"{MARKS[check.is_right]} {answer or check.found}".strip() or "–",
        "note": check.message if check.is_right is None else note,
        "isRight": check.is_right,
        "opens": progress.experiment is not None,
    }


def _open(book: Gradebook, row: int, at: int) -> None:
    space, attempt = workspace(), book.received[row].hand_in.attempt
    if experiment := attempt.progress[at].experiment:
        taking.put_aside(space.experiment)
        space.borrow(experiment.hiding(()), f"{attempt.name}, step {at + 1}")
        screen().next_page = book.lesson.steps[at].page
