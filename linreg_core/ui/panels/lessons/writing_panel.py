"""The draft as a whole: its title, the order of its steps, and how it reaches a class."""

from dataclasses import dataclass

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_TITLE
from linreg_core.data.generator import Recipe
from linreg_core.experiment.lessons.lesson import Lesson, Step
from linreg_core.experiment.sources import title_of
from linreg_core.ui.panels.shared import sharing
from linreg_core.ui.server import navigation
from linreg_core.ui.state import taking, writing
from linreg_core.ui.state.tab import current_snapshot
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, button, setting
from linreg_core.ui.widgets.text import plain

_SUMMARY_LENGTH = 110


@dataclass
class _Removed:
    """The latest step to be removed, while the draft is still as that left it."""

    before: tuple[Step, ...] = ()
    after: Lesson | None = None


def show_draft() -> None:
    lesson, drafts = writing.draft(), workspace().desk.drafts
    if not drafts:
        writing.change()  # from now on, every page offers to add a step
    steps, delivery = st.columns([3, 2], gap="large")
    with steps:
        box = {"max_chars": MAX_TITLE, "placeholder": lesson.shown_title}
        bound(
            st.text_input, "Title", "lesson_title", lesson.title, lambda new: writing.change(title=new), **box
        )
        for at, step in enumerate(lesson.steps):
            _show_step(at, step, len(lesson.steps))
        if own(_Removed).after is lesson:
            button(
                "Bring the removed step back", writing.arrange, own(_Removed).before, icon=":material/undo:"
            )
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.markdown(
                "Set up any page as students should find it, and press **Add as a step** there.",
                width="content",
            )
            st.page_link(navigation.page("train"), label="Go to Train", icon=":material/arrow_forward:")
        if any(isinstance(step.experiment.selection.source, Recipe) for step in lesson.steps):
            setting(lesson, "varies", writing.change)
        if lesson.steps:
            _show_actions(drafts)
        for at, other in enumerate(drafts[1:]):
            button(
                f"Other draft: {plain(other.shown_title)}",
                writing.write,
                other,
                key=f"draft.{at}",
                type="tertiary",
            )
    if lesson.steps:
        with delivery:
            try:
                lesson.require_complete()
                sharing.show_lesson(lesson)
            except InputError as error:
                st.warning(plain(error), icon=":material/edit_note:")


def _show_step(at: int, step: Step, total: int) -> None:
    words = " ".join((step.instructions or step.question.text).split()) or "No instructions yet"
    words = words if len(words) <= _SUMMARY_LENGTH else f"{words[:_SUMMARY_LENGTH]}…"
    details = [step.page.title(), title_of(step.experiment.selection.source)]
    details += {"none": [], "goal": ["a goal"]}.get(step.question.kind, ["a question"])
    with st.container(
        horizontal=True, vertical_alignment="center", gap="xsmall", border=True, key=f"draft_step-{at}"
    ):
        st.markdown(
            f"**{at + 1}\\.** {plain(words)}  \n:small[{plain(' · '.join(details))}]", width="stretch"
        )
        button("Edit", writing.edit_step, at, key=f"edit.{at}")
        for label, icon, to in (("up", "arrow_upward", at - 1), ("down", "arrow_downward", at + 1)):
            options = {"icon": f":material/{icon}:", "type": "tertiary", "disabled": not 0 <= to < total}
            button(f"Move step {at + 1} {label}", _move, at, to, key=f"icon.{label}.{at}", **options)
        button(
            f"Remove step {at + 1}",
            _remove,
            at,
            key=f"icon.remove.{at}",
            icon=":material/close:",
            type="tertiary",
        )


def _show_actions(drafts: tuple[Lesson, ...]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        button(
            "Preview",
            lambda: taking.start(writing.draft(), is_preview=True),
            type="primary",
            icon=":material/visibility:",
        )
        button("New lesson", writing.write, Lesson(), type="tertiary")
        with st.popover("Delete", type="tertiary", key=f"delete.{len(drafts)}"):
            button("Delete this draft for good", writing.delete)
    kept = "This tab keeps the draft until it is closed. Save the lesson file to keep it longer."
    st.caption(
        kept + " Some uploaded data is too large to outlast a reload." * bool(current_snapshot().too_large)
    )


def _move(at: int, to: int) -> None:
    steps = list(writing.draft().steps)
    steps.insert(to, steps.pop(at))
    writing.arrange(tuple(steps))


def _remove(at: int) -> None:
    removed, steps = own(_Removed), writing.draft().steps
    writing.arrange(steps[:at] + steps[at + 1 :])
    removed.before, removed.after = steps, writing.draft()
