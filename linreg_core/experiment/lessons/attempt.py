"""One student's way through one lesson."""

import secrets
from dataclasses import dataclass, replace
from typing import Any

from linreg_core.common.limits import MAX_LESSON_TEXT, MAX_TITLE
from linreg_core.common.stored import expect
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.lesson import Lesson, Step, require_length
from linreg_core.experiment.sources import Absent

COVER = -1  # the place before the first step, where the name is asked for


@dataclass(frozen=True)
class Progress:
    """On one step."""

    answer: str = ""
    left: Experiment | None = None  # as it stood when the student went to another step
    answered_on: Experiment | None = None  # as it stood when they gave a number, or met the goal

    def __post_init__(self) -> None:
        require_length("An answer", MAX_LESSON_TEXT, self.answer)

    @property
    def experiment(self) -> Experiment | None:
        """The one that counts. None if the step was never opened."""
        return self.answered_on or self.left


@dataclass(frozen=True)
class Attempt:
    lesson: Lesson
    token: str  # tells a second download of one attempt from another student of the same name
    progress: tuple[Progress, ...]
    at: int = COVER  # a step's position; one past the last is the hand-in
    name: str = ""
    notes: str = ""
    is_preview: bool = False

    def __post_init__(self) -> None:
        expect(len(self.progress) == len(self.lesson.steps) and COVER <= self.at <= len(self.progress))
        require_length("A name", MAX_TITLE, self.name)
        require_length("Notes", MAX_LESSON_TEXT, self.notes)

    @classmethod
    def on(cls, lesson: Lesson, is_preview: bool = False) -> "Attempt":
        lesson.require_complete()
        return cls(lesson, secrets.token_hex(6), (Progress(),) * len(lesson.steps), is_preview=is_preview)

    @property
    def step(self) -> Step | None:
        return self.lesson.steps[self.at] if 0 <= self.at < len(self.progress) else None

    @property
    def has_work(self) -> bool:
        return bool(self.notes) or any(
            each.answer or each.answered_on or (each.left and self.is_changed(at, each.left))
            for at, each in enumerate(self.progress)
        )

    def opening(self, at: int) -> Experiment:
        return self.lesson.experiment_for(at, self.name)

    def with_progress(self, **changes: Any) -> "Attempt":
        """On the current step."""
        progress = list(self.progress)
        progress[self.at] = replace(progress[self.at], **changes)
        return replace(self, progress=tuple(progress))

    def is_changed(self, at: int, experiment: Experiment) -> bool:
        """Adding the file that a lesson left out is no change."""
        opening = self.opening(at)
        if isinstance(opening.selection.source, Absent):
            opening = replace(opening, selection=experiment.selection)
        return experiment != opening

    def holds_back(self, current: Experiment) -> bool:
        if not ((step := self.step) and step.holds_back):
            return False
        if step.question.takes_answer:
            return not self.progress[self.at].answer.strip()
        return not (self.progress[self.at].answered_on or self.is_changed(self.at, current))
