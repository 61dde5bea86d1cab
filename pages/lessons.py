from functools import partial

import streamlit as st

from linreg_core.experiment.lessons.attempt import COVER
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.ui.panels.lessons import collecting_panel, course_panel, ends_panel, writing_panel
from linreg_core.ui.state import writing
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound

VIEWS = {"course": "Take a lesson", "write": "Write one", "collect": "Collect hand-ins"}

if (attempt := workspace().desk.attempt) and not attempt.step:
    (ends_panel.show_cover if attempt.at == COVER else ends_panel.show_hand_in)(attempt)
else:
    view = screen().lessons_view
    menu = {
        "options": list(VIEWS),
        "format_func": VIEWS.get,
        "required": True,
        "label_visibility": "collapsed",
    }
    bound(
        st.segmented_control,
        "Lessons",
        "lessons_view",
        view,
        partial(setattr, screen(), "lessons_view"),
        **menu,
    )
    if view != "write" and workspace().desk.draft == Lesson():  # a look at that view is no draft
        writing.delete()
    if view == "course":
        course_panel.show_course()
        collecting_panel.show_uploader("Or open a lesson file")
    elif view == "write":
        writing_panel.show_draft()
        collecting_panel.show_uploader("Edit a lesson file")
    else:
        collecting_panel.show_uploader("Hand-ins, or a zip of them")
        collecting_panel.show_results()
