"""One tab's lessons: those being written, and those being taken."""

from dataclasses import dataclass, replace

from linreg_core.common.errors import InputError
from linreg_core.common.stored import expect
from linreg_core.experiment.lessons.attempt import Attempt
from linreg_core.experiment.lessons.lesson import Lesson

MOST_DRAFTS, MOST_ATTEMPTS = 8, 24


@dataclass(frozen=True)
class Desk:
    """The first draft is the one being written, and the first attempt the latest."""

    drafts: tuple[Lesson, ...] = ()
    attempts: tuple[Attempt, ...] = ()
    is_taking: bool = False
    editing: int | None = None  # the step of the draft whose form is open

    def __post_init__(self) -> None:
        expect(self.attempts or not self.is_taking)
        expect(self.editing is None or 0 <= self.editing < len(self.drafts[0].steps))

    @property
    def attempt(self) -> Attempt | None:
        return self.attempts[0] if self.is_taking else None

    @property
    def draft(self) -> Lesson | None:
        return self.drafts[0] if self.drafts else None

    def attempt_at(self, lesson: Lesson) -> Attempt | None:
        real = (each for each in self.attempts if not each.is_preview)
        return next((each for each in real if each.lesson.identity == lesson.identity), None)

    def taking(self, attempt: Attempt) -> "Desk":
        others = tuple(each for each in self.left().attempts if each.token != attempt.token)
        if len(others) >= MOST_ATTEMPTS:
            raise InputError(f"This tab holds your work on {MOST_ATTEMPTS} lessons. Open more in a new tab.")
        return replace(self, attempts=(attempt, *others), is_taking=True, editing=None)

    def left(self) -> "Desk":
        """Only real work is kept."""
        kept = tuple(each for each in self.attempts if each.has_work and not each.is_preview)
        return replace(self, attempts=kept, is_taking=False)

    def writing(self, lesson: Lesson) -> "Desk":
        """`lesson` becomes the draft, and the others stay."""
        others = tuple(each for each in self.drafts if each not in (lesson, Lesson()))
        if len(others) >= MOST_DRAFTS:
            raise InputError(f"This tab holds {MOST_DRAFTS} drafts. Save one as a file, and delete it here.")
        return replace(self.left(), drafts=(lesson, *others), editing=None)

    def with_draft(self, lesson: Lesson) -> "Desk":
        return replace(self, drafts=(lesson, *self.drafts[1:]))
