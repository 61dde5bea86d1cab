"""The form for one step of the draft, above the page that the step is about."""

from functools import partial

import streamlit as st

from linreg_core.common.limits import MAX_LESSON_TEXT
from linreg_core.experiment.experiment import HIDEABLE
from linreg_core.experiment.lessons.lesson import STEP_PAGES, Question
from linreg_core.ui.server import navigation
from linreg_core.ui.state import writing
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, button, options_of, setting
from linreg_core.ui.widgets.text import plain


def add_button(key: str) -> None:
    if (page := screen().page.lower()) in STEP_PAGES:
        help = "Adds this page, as it is now, to the lesson that you are writing."
        button("Add as a step", writing.add_step, page, icon=":material/playlist_add:", help=help, key=key)


def show_form(at: int) -> None:
    lesson, page = writing.draft(), screen().page.lower()
    step, change = lesson.steps[at], partial(writing.change_step, at)

    def text(label: str, name: str, **options: object) -> None:
        box = {"max_chars": MAX_LESSON_TEXT, "height": 90, **options}
        bound(
            st.text_area,
            label,
            f"step.{at}.{name}",
            getattr(step, name),
            lambda new: change(**{name: new}),
            **box,
        )

    def hide(controls: list[str]) -> None:
        change(experiment=writing.draft().steps[at].experiment.hiding(controls))

    with st.container(border=True, gap="xsmall", key="step_form"):
        with st.container(horizontal=True, vertical_alignment="center"):
            st.markdown(
                f"**Step {at + 1}** of {plain(lesson.shown_title)}, on {step.page.title()}", width="stretch"
            )
            if (page, workspace().experiment.hiding(())) != (step.page, step.experiment.hiding(())):
                help = "Until then, the step starts as it did when you added it."
                button("Start the step from this page as it is now", writing.retake_step, at, page, help=help)
            st.page_link(navigation.page("lessons"), label="All steps")
            button("Done", writing.close_step, type="primary")
        words, asked, rest = st.columns(3, gap="medium")
        with words:
            text("Instructions", "instructions")
            text("Explanation", "explanation", placeholder="Optional. It is shown on request.")
        with asked:
            _show_question(at, step.question)
        with rest:
            menu = {
                "options": list(HIDEABLE),
                "format_func": HIDEABLE.get,
                "selection_mode": "multi",
                "wrap": True,
            }
            bound(
                st.pills,
                "Hide from students",
                f"step.{at}.hidden",
                list(step.experiment.view.hidden),
                hide,
                **menu,
            )
            setting(step, "holds_back", change, key=f"step.{at}.holds_back")
    screen().lessons_view = "write"


def _show_question(at: int, question: Question) -> None:
    change = partial(writing.change_question, at)

    def declared(*names: str) -> None:
        with st.container(horizontal=True, gap="xsmall"):
            for name in names:
                setting(
                    question,
                    name,
                    change,
                    key=f"step.{at}.{name}",
                    width=115 if name != names[0] else 165 if names[2:] else 240,
                )

    options_of(question, "kind", change, key=f"step.{at}.kind")
    if question.takes_answer:
        box = {
            "max_chars": MAX_LESSON_TEXT,
            "label_visibility": "collapsed",
            "placeholder": "What do you ask?",
        }
        bound(
            st.text_input,
            "What do you ask?",
            f"step.{at}.text",
            question.text,
            lambda new: change(text=new),
            **box,
        )
    if question.kind == "choice":

        def set_choices(lines: str) -> None:
            change(choices=tuple(filter(None, map(str.strip, lines.splitlines()))))

        with st.container(horizontal=True, gap="xsmall"):
            bound(
                st.text_area,
                "Choices, one a line",
                f"step.{at}.choices",
                "\n".join(question.choices),
                set_choices,
            )
            right = question.right_choice * (question.right_choice in question.choices)
            menu = {
                "options": ["", *question.choices],
                "format_func": lambda each: each or "None: a poll",
                "width": 150,
            }
            bound(
                st.selectbox,
                "Right choice",
                f"step.{at}.right",
                right,
                lambda new: change(right_choice=new),
                **menu,
            )
    elif question.kind == "number":
        declared("quantity", "tolerance")
    elif question.kind == "goal":
        declared("goal", *["limit"] * (question.goal != "converge"), "epochs")
