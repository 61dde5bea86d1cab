"""What a student does in a lesson. Whichever experiment is on screen is their work on the current step."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.history import Work
from linreg_core.experiment.lessons.attempt import COVER, Attempt
from linreg_core.experiment.lessons.lesson import Lesson
from linreg_core.ui.state.intake import with_known_file
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace


def start(lesson: Lesson, is_preview: bool = False) -> None:
    """Or go on with it, if this tab has work on it."""
    space, fresh = workspace(), Attempt.on(lesson, is_preview)
    put_aside(space.experiment)
    earlier = None if is_preview else space.desk.attempt_at(lesson)
    attempt = replace(earlier, lesson=lesson) if earlier else fresh
    space.desk = space.desk.taking(attempt)
    _open(attempt.at if earlier or lesson.varies else 0)


def start_again() -> None:
    space = workspace()
    if attempt := space.desk.attempt:
        space.desk = replace(space.desk, attempts=space.desk.attempts[1:], is_taking=False)
        start(attempt.lesson, attempt.is_preview)


def go_to(at: int) -> None:
    if attempt := workspace().desk.attempt:
        if attempt.at == COVER and not attempt.name.strip():
            raise InputError("Type your name first. It chooses your points.")
        _keep(workspace().experiment)
        _open(at)


def change(**changes: Any) -> None:
    space = workspace()
    if attempt := space.desk.attempt:
        space.desk = space.desk.taking(replace(attempt, **changes))


def answer(text: str | None = None) -> None:
    """Without `text`, the answer stays, and is now about the experiment on screen."""
    if (attempt := workspace().desk.attempt) and attempt.step:
        text = attempt.progress[attempt.at].answer if text is None else text
        run = workspace().experiment if attempt.step.question.is_about_a_run else None
        change(progress=attempt.with_progress(answer=text, answered_on=run).progress)


def reset_step() -> None:
    """The answer stays."""
    if (attempt := workspace().desk.attempt) and attempt.step:
        change(progress=attempt.with_progress(left=None).progress)
        workspace().work.is_touched &= not workspace().work.lesson
        _open(attempt.at)


def leave() -> None:
    space, attempt = workspace(), workspace().desk.attempt
    put_aside(space.experiment)
    space.open(space.history.own or Work())
    if attempt and attempt.is_preview:
        screen().lessons_view, screen().next_page = "write", "lessons"


def put_aside(current: Experiment) -> None:
    """End the lesson that is being taken, if any, and keep the work on it."""
    _keep(current)
    workspace().desk = workspace().desk.left()


def _keep(current: Experiment) -> None:
    space = workspace()
    if (attempt := space.desk.attempt) and attempt.step:
        change(progress=attempt.with_progress(left=current).progress)
        space.work.is_touched &= not space.work.lesson  # the attempt has it, so Recent work need not


def _open(at: int) -> None:
    space = workspace()
    change(at=at)
    attempt = space.desk.attempts[0]
    if attempt.step:
        experiment = attempt.progress[at].left or attempt.opening(at)
        with suppress(InputError):
            experiment = with_known_file(experiment)
        space.borrow(experiment, attempt.lesson.shown_title)
    screen().next_page = attempt.step.page if attempt.step else "lessons"
