"""A lesson is a title and its steps. All of its text is plain text."""

import hashlib
import unicodedata
from dataclasses import dataclass, field, replace

from linreg_core.common.declared import declare, validate
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_LESSON_TEXT, MAX_REPLAYED_CELLS, MAX_STEPS, MAX_TITLE
from linreg_core.common.stored import expect
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.replay import cells_of

STEP_PAGES = ("train", "data", "compare", "evaluate", "resample", "export")
MOST_CHOICES = 8


@dataclass(frozen=True)
class Question:
    """It keeps the fields of every kind, so that changing the kind and back loses nothing."""

    kind: str = declare(
        "none",
        "Question",
        "What the student gives.",
        choices={"none": "None", "text": "Free text", "choice": "Choice", "number": "Number", "goal": "Goal"},
    )
    text: str = ""
    choices: tuple[str, ...] = ()
    right_choice: str = ""  # none, for a poll
    quantity: str = declare(
        "slope",
        "Checked against their own",
        "Of the student's run on Train, as it stood when they answered.",
        choices={
            "slope": "Slope (first coefficient)",
            "intercept": "Intercept",
            "loss": "Loss",
            "held_out_loss": "Held-out loss",
            "r_squared": "R²",
            "converged_at": "Epochs to converge",
        },
    )
    tolerance: float = declare(
        2.0,
        "Within (%)",
        "A value that is rounded correctly to two digits or more is right too.",
        low=0,
        high=100,
    )
    goal: str = declare(
        "loss",
        "Goal",
        "It counts only on the step's own rows and loss, and not from a start that is set by hand.",
        choices={
            "loss": "Loss under",
            "held_out_loss": "Held-out loss under",
            "converge": "Converge",
        },
    )
    limit: float | None = declare(
        None,
        "Limit",
        "Where data differs by student, this is scaled by their lowest possible loss.",
        kind=float,
        low=0,
        high=1e100,
        unset="A number",
    )
    epochs: int | None = declare(
        None, "In epochs", "Later epochs do not count.", kind=int, low=1, high=10**6, unset="Any"
    )

    def __post_init__(self) -> None:
        validate(self)
        require_length("A question", MAX_LESSON_TEXT, self.text, self.right_choice, *self.choices)
        if len(self.choices) > MOST_CHOICES:
            raise InputError(f"The limit is {MOST_CHOICES} choices.")
        object.__setattr__(self, "choices", tuple(dict.fromkeys(self.choices)))

    @property
    def takes_answer(self) -> bool:
        return self.kind in ("text", "choice", "number")

    @property
    def is_about_a_run(self) -> bool:
        return self.kind in ("number", "goal")

    @property
    def is_marked(self) -> bool:
        return self.is_about_a_run or (self.kind == "choice" and self.right_choice in self.choices)

    @property
    def fault(self) -> str:
        """What keeps it from being asked."""
        if self.takes_answer and not self.text.strip():
            return "its question has no text"
        if self.kind == "choice" and len(self.choices) < 2:
            return "its question needs two choices or more"
        return "its goal needs a limit" * (self.kind == "goal" and self.goal != "converge" and not self.limit)


def choice(text: str, *choices: str, right: int) -> Question:
    return Question("choice", text, choices, choices[right])


@dataclass(frozen=True)
class Step:
    """The controls that it hides are in its experiment's view."""

    experiment: Experiment
    instructions: str = ""
    question: Question = field(default_factory=Question)
    explanation: str = ""
    page: str = "train"
    holds_back: bool = declare(
        False,
        "Hold back the answer until they have tried",
        "Hides the verdict, the best fit and the explanation until the student has answered or, where there "
        "is nothing to answer, has changed something.",
    )
    rows_check: str = ""  # of uploaded rows, so that a goal can be checked where the data was left out

    def __post_init__(self) -> None:
        validate(self)
        expect(self.page in STEP_PAGES)
        require_length("A step's text", MAX_LESSON_TEXT, self.instructions, self.explanation)


@dataclass(frozen=True)
class Lesson:
    title: str = ""
    steps: tuple[Step, ...] = ()
    varies: bool = declare(
        False, "Generated data differs by student", "The name that a student types chooses their points."
    )

    def __post_init__(self) -> None:
        validate(self)
        require_length("A title", MAX_TITLE, self.title)
        if len(self.steps) > MAX_STEPS:
            raise InputError(f"The limit is {MAX_STEPS} steps in a lesson.")

    @property
    def shown_title(self) -> str:
        return self.title.strip() or "Untitled lesson"

    @property
    def identity(self) -> tuple[object, ...]:
        """Mending the instructions, or leaving the data out, does not make it another lesson."""
        return self.title, self.varies, *((step.page, step.question) for step in self.steps)

    def require_complete(self) -> None:
        if not self.steps:
            raise InputError("The lesson has no steps yet.")
        for number, step in enumerate(self.steps, 1):
            if step.question.fault:
                raise InputError(f"Step {number} is not finished: {step.question.fault}.")
            if step.question.is_about_a_run and cells_of(step.experiment) > MAX_REPLAYED_CELLS:
                raise InputError(
                    f"Step {number} cannot be checked: its data passes {MAX_REPLAYED_CELLS:,} values."
                )

    def with_step(self, at: int, step: Step) -> "Lesson":
        return replace(self, steps=(*self.steps[:at], step, *self.steps[at + 1 :]))

    def experiment_for(self, at: int, name: str) -> Experiment:
        """A step's experiment as this student gets it."""
        experiment = self.steps[at].experiment
        if not (self.varies and isinstance(recipe := experiment.selection.source, Recipe)):
            return experiment
        # Part of the format: a stored hand-in is checked against the points that this gives.
        digest = hashlib.sha256(f"{recipe.seed} {name_key(name)}".encode(errors="replace")).digest()
        own = replace(recipe, seed=int.from_bytes(digest[:4], "big"))
        return replace(experiment, selection=replace(experiment.selection, source=own))


def name_key(name: str) -> str:
    """The same however the name's case and spaces are typed."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def require_length(what: str, most: int, *texts: str) -> None:
    if any(len(text) > most for text in texts):
        raise InputError(f"{what} may have at most {most:,} characters.")
