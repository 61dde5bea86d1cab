"""What comes before a lesson's first step, and after its last."""

from functools import partial

import streamlit as st

from linreg_core.common.limits import MAX_LESSON_TEXT, MAX_TITLE
from linreg_core.common.progress import Steps
from linreg_core.common.words import count, joined
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.attempt import Attempt
from linreg_core.experiment.lessons.checking import checking
from linreg_core.experiment.lessons.hand_in import write_hand_in
from linreg_core.experiment.replay import seconds_to_replay
from linreg_core.experiment.reporting import privacy_note
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state import taking, writing
from linreg_core.ui.widgets.controls import bound, button
from linreg_core.ui.widgets.downloads import download_button, file_name
from linreg_core.ui.widgets.text import plain, show_passage

_SECONDS_A_STEP = 0.05


def show_cover(attempt: Attempt) -> None:
    with st.container(width=520):
        _ask_name(attempt)
        st.caption("Your name chooses your own points, so it cannot be changed once you have begun.")
        button("Begin", taking.go_to, 0, type="primary")


def show_hand_in(attempt: Attempt) -> None:
    lesson = attempt.lesson
    with st.container(width=640):
        key = (lesson, attempt.progress, attempt.name * lesson.varies)
        if open_steps := result_of("open steps", key, lambda: _open_steps(attempt), Effort("Checking")):
            st.warning(
                f"Still open: step{'s' * bool(open_steps[1:])} {joined(open_steps)}.",
                icon=":material/pending:",
            )
        _ask_name(attempt, disabled=lesson.varies)
        notes = {"max_chars": MAX_LESSON_TEXT, "placeholder": "Anything that you want to add"}
        bound(
            st.text_area,
            "Notes",
            f"notes.{attempt.token}",
            attempt.notes,
            lambda new: taking.change(notes=new),
            **notes,
        )
        show_passage(
            [*privacy_note(each.experiment.selection.source for each in attempt.progress if each.experiment)]
        )
        effort = Effort(
            seconds=sum(_seconds_for(each.experiment) for each in attempt.progress if each.experiment)
        )
        download_button(
            "Download hand-in",
            "hand-in",
            file_name(f"{lesson.shown_title} {attempt.name}", "html"),
            lambda: Offer(partial(write_hand_in, attempt), object(), effort),
            type="primary",
        )
        st.caption(
            plain(
                f"It is one file, with your answers and a report on {count(len(lesson.steps), 'step')}. "
                "Nothing is sent from here: give the file to your teacher."
            )
        )
        with st.container(horizontal=True):
            with st.popover("Start again", type="tertiary"):
                button("Delete my answers and start again", taking.start_again)
            if not attempt.is_preview:
                button("Copy and edit this lesson", writing.write, lesson, type="tertiary")


def _seconds_for(experiment: Experiment) -> float:
    return _SECONDS_A_STEP * (1 + len(experiment.kept)) + 2 * seconds_to_replay(experiment)


def _open_steps(attempt: Attempt) -> Steps[list[str]]:
    """The numbers of those with no answer, or with a goal that is not met."""
    numbers = []
    for at, (step, progress) in enumerate(zip(attempt.lesson.steps, attempt.progress, strict=True)):
        is_open = step.question.takes_answer and not progress.answer.strip()
        if step.question.kind == "goal":
            is_open = not (yield from checking(attempt.lesson, at, attempt.name, progress)).is_right
        numbers += [str(at + 1)] * is_open
    return numbers


def _ask_name(attempt: Attempt, disabled: bool = False) -> None:
    box = {"max_chars": MAX_TITLE, "disabled": disabled, "autocomplete": "name"}
    bound(
        st.text_input,
        "Your name",
        f"name.{attempt.token}",
        attempt.name,
        lambda new: taking.change(name=new),
        **box,
    )
