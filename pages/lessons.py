import streamlit as st

from linreg_core.experiment.history import Work
from linreg_core.experiment.lessons import LESSONS
from linreg_core.ui.server import navigation
from linreg_core.ui.state.workspace import workspace

st.caption("Each lesson opens a ready experiment. Your own data and settings stay one click away.")
lessons = list(LESSONS.items())
for first in range(0, len(lessons), 4):
    for number, column in zip(range(first, len(lessons)), st.columns(4, border=True), strict=False):
        key, lesson = lessons[number]
        with column:
            with st.container(height="stretch"):
                st.markdown(f"**{number + 1}\\. {lesson.title}**")
                st.markdown(lesson.question)
                st.caption(f"Try: {lesson.try_this}")
            with st.container(horizontal=True):
                if st.button("Open", key=f"lesson.{key}", type="primary"):
                    workspace().open(Work(lesson.experiment, key))
                    st.switch_page(navigation.page(lesson.page))
                st.popover("Explain", key=f"explain.{key}").markdown(lesson.explanation, width=420)
