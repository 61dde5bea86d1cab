"""The step that a student is on, above whichever page is open."""

from typing import Any

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_LESSON_TEXT
from linreg_core.experiment.lessons.attempt import Attempt, Progress
from linreg_core.experiment.lessons.checking import Check, checking, prompt
from linreg_core.experiment.lessons.lesson import Step
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server import navigation
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state import taking
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, button
from linreg_core.ui.widgets.text import paragraphs, plain


def show_step(attempt: Attempt) -> None:
    step, at, last = attempt.step, attempt.at, len(attempt.progress)
    with st.container(gap="xxsmall", key="lesson"):
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key="lesson_bar"):
            place = f"step {at + 1} of {last}" if step else "hand-in" if at == last else "start"
            st.markdown(f"**{plain(attempt.lesson.shown_title)}** · {place}", width="stretch")
            if step:
                _show_tools(attempt, step)
            label = "End the preview" if attempt.is_preview else "Back to my work"
            button(
                label,
                taking.leave,
                type="tertiary",
                help=None if attempt.is_preview else "Your answers stay.",
            )
            with st.container(horizontal=True, gap="xsmall", width="content", wrap=False, key="lesson_moves"):
                if at > 0:
                    button(
                        "Previous", taking.go_to, at - 1, icon=":material/arrow_back:", key="previous_step"
                    )
                if step:
                    label = "Next" if at + 1 < last else "Finish"
                    button(label, taking.go_to, at + 1, icon=":material/arrow_forward:", type="primary")
        if step:
            with st.container(horizontal=True, gap="medium", key="lesson_text"):
                if step.instructions.strip():
                    st.container().markdown(paragraphs(step.instructions))
                if step.question.kind != "none":
                    with st.container(gap="xxsmall"):
                        _show_question(attempt, step)


def _show_tools(attempt: Attempt, step: Step) -> None:
    space = workspace()
    if screen().page.lower() != step.page:
        st.page_link(navigation.page(step.page), label=f"This step is on {step.page.title()}")
    if step.explanation.strip():
        help = "It opens once you have tried." if space.holds_back else None
        with st.popover(
            "Explain", type="tertiary", icon=":material/lightbulb:", disabled=space.holds_back, help=help
        ):
            if not space.holds_back:
                st.markdown(paragraphs(step.explanation), width=520)
    if attempt.is_changed(attempt.at, space.experiment):
        button("Reset this step", taking.reset_step, type="tertiary")


def _show_question(attempt: Attempt, step: Step) -> None:
    lesson, at, name, question = attempt.lesson, attempt.at, attempt.name, step.question
    progress, key = attempt.progress[at], f"answer.{attempt.token}.{at}"
    try:
        words = remember("prompt", (lesson, at, name), lambda: prompt(lesson, at, name))
    except InputError as error:
        words = str(error)
    st.markdown(("**Goal:** " if question.kind == "goal" else "") + paragraphs(words))
    box: dict[str, Any] = {"label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
        if question.kind == "text":
            box |= {"max_chars": MAX_LESSON_TEXT, "height": 68, "placeholder": "Your answer"}
            bound(st.text_area, "Your answer", key, progress.answer, taking.answer, **box)
        elif question.kind == "choice":
            box |= {"options": question.choices, "format_func": plain, "horizontal": True}
            chosen = progress.answer if progress.answer in question.choices else None
            bound(st.radio, "Your answer", key, chosen, taking.answer, **box)
        elif question.kind == "number":
            box |= {"max_chars": 40, "width": 130, "placeholder": "Your answer"}
            bound(st.text_input, "Your answer", key, progress.answer, taking.answer, **box)
            button("Check", taking.answer)
        elif not progress.answered_on:  # a goal is checked all the time, until it is met
            progress = Progress(left=workspace().experiment)
        check: Check | None = result_of(
            "check",
            (lesson, at, name, progress),
            lambda: checking(lesson, at, name, progress),
            Effort("Checking"),
        )
        if check and check.is_right and question.kind == "goal" and not progress.answered_on:
            taking.answer()
        if check and check.message and not (question.kind == "goal" and workspace().holds_back):
            mark = ":green[:material/check_circle:]" if check.is_right else ":orange[:material/cancel:]"
            st.markdown(f"{mark} {plain(check.message)}", width="content")
