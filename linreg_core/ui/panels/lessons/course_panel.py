"""The built-in lessons, and any other that this tab has work on."""

import streamlit as st

from linreg_core.experiment.lessons.course import COURSE, LESSONS
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.experiment.lessons.pictures import picture_of
from linreg_core.ui.state import taking, writing
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def show_course() -> None:
    desk, built_in = workspace().desk, {lesson.identity for lesson in LESSONS.values()}
    for attempt in desk.attempts:
        if attempt.lesson.identity not in built_in and attempt is not desk.attempt:
            label = f"Go on with {plain(attempt.lesson.shown_title)}"
            button(
                label, taking.start, attempt.lesson, key=f"resume.{attempt.token}", icon=":material/school:"
            )
    for at, (part, lessons) in enumerate(COURSE.items()):
        st.subheader(part, anchor=False)
        with st.container(horizontal=True, key=f"cards-{at}"):
            for key, lesson in lessons.items():
                _show_card(key, lesson)


def _show_card(key: str, lesson: Lesson) -> None:
    with st.container(border=True, gap="xxsmall", height="stretch", key=f"lesson-{key}"):
        st.image(picture_of(key), width="stretch", alt="")
        st.markdown(f"**{list(LESSONS).index(key) + 1}\\. {plain(lesson.title)}**")
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            button(
                "Go on" if workspace().desk.attempt_at(lesson) else "Open",
                taking.start,
                lesson,
                key=f"open.{key}",
            )
            button("Copy and edit", writing.write, lesson, key=f"copy.{key}", type="tertiary")
