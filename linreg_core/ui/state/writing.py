"""What a teacher does to the lesson that they are writing."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.experiment.lessons.checking import rows_check
from linreg_core.experiment.lessons.lesson import Lesson, Step
from linreg_core.experiment.replay import data_of
from linreg_core.experiment.sources import is_private
from linreg_core.ui.state import taking
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace


def draft() -> Lesson:
    return workspace().desk.draft or Lesson()


def write(lesson: Lesson) -> None:
    """Make it the draft, and show it."""
    space = workspace()
    if space.desk.attempt:
        taking.leave()
    space.desk = space.desk.writing(lesson)
    screen().lessons_view, screen().next_page = "write", "lessons"


def change(**changes: Any) -> None:
    workspace().desk = workspace().desk.with_draft(replace(draft(), **changes))


def delete() -> None:
    desk = workspace().desk
    workspace().desk = replace(desk, drafts=desk.drafts[1:], editing=None)


def add_step(page: str) -> None:
    space = workspace()
    step = _from_screen(Step(space.experiment), page)
    taking.put_aside(space.experiment)
    change(steps=(*draft().steps, step))
    space.desk, screen().is_sharing = replace(space.desk, editing=len(draft().steps) - 1), False


def edit_step(at: int) -> None:
    """Its experiment opens with nothing hidden."""
    space, step = workspace(), draft().steps[at]
    taking.put_aside(space.experiment)
    space.borrow(step.experiment.hiding(()), draft().shown_title)
    space.desk, screen().next_page = replace(space.desk, editing=at), step.page


def close_step() -> None:
    workspace().desk = replace(workspace().desk, editing=None)


def change_step(at: int, **changes: Any) -> None:
    change(steps=draft().with_step(at, replace(draft().steps[at], **changes)).steps)


def change_question(at: int, **changes: Any) -> None:
    change_step(at, question=replace(draft().steps[at].question, **changes))


def retake_step(at: int, page: str) -> None:
    change(steps=draft().with_step(at, _from_screen(draft().steps[at], page)).steps)


def arrange(steps: tuple[Step, ...]) -> None:
    close_step()
    change(steps=steps)


def _from_screen(step: Step, page: str) -> Step:
    experiment, check = workspace().experiment, ""
    with suppress(InputError):
        check = rows_check(data_of(experiment)) if is_private(experiment.selection.source) else ""
    return replace(
        step, experiment=experiment.hiding(step.experiment.view.hidden), page=page, rows_check=check
    )
