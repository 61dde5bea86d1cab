"""Checks an answer or a goal by training the student's experiment again. Student and teacher share this."""

import hashlib
import re
from dataclasses import dataclass
from decimal import ROUND_UP, Context, Decimal, InvalidOperation

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.progress import Steps
from linreg_core.common.words import count, number_text
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.lessons.attempt import Progress
from linreg_core.experiment.lessons.lesson import Lesson, Question
from linreg_core.experiment.replay import data_of, replay
from linreg_core.experiment.sources import Absent
from linreg_core.figures.loss_curves import Measure
from linreg_core.training.problem import Problem
from linreg_core.training.run import Run

_NUMBER = re.compile(r"[+-]?[\d.,]*\d(?:e[+-]?\d{1,3})?(?![\d.,]*\d)", re.IGNORECASE)


@dataclass(frozen=True)
class Check:
    is_right: bool | None = None  # None where there is nothing to mark, or it cannot be worked out
    message: str = ""  # for the student, so it gives no answer away
    found: str = ""  # what their run gives


def checking(lesson: Lesson, at: int, name: str, progress: Progress) -> Steps[Check]:
    question, answer, experiment = lesson.steps[at].question, progress.answer.strip(), progress.experiment
    if question.kind == "choice" and answer and question.right_choice in question.choices:
        is_right = answer == question.right_choice.strip()
        return Check(is_right, "Right." if is_right else "Not that one.")
    if experiment is None or not (question.kind == "goal" or (question.kind == "number" and answer)):
        return Check()
    try:
        run = yield from replay(experiment)
        if question.kind == "number":
            return _check_number(question, answer, run, experiment.view.rmse)
        return _check_goal(lesson, at, name, experiment, run)
    except InputError as error:
        return Check(None, f"This cannot be checked. {error}")


def prompt(lesson: Lesson, at: int, name: str) -> str:
    """The question or the goal, as this student is given it."""
    question = lesson.steps[at].question
    if question.kind != "goal":
        return question.text * question.takes_answer
    words = "Converge"
    if question.goal != "converge":
        loss = "RMSE" if _shows_root(lesson.steps[at].experiment) else "loss"
        held_out = "held-out " * (question.goal == "held_out_loss")
        words = f"Get the {held_out}{loss} under {number_text(_limit(lesson, at, name), 10)}"
    return words + (f" within {count(question.epochs, 'epoch')}." if question.epochs else ".")


def rows_check(data: Dataset) -> str:
    """32 bits of a hash of the training rows' targets and weights. Countless tables share each."""
    rows = data.train
    values = np.append(rows.y, [] if rows.weights is None else rows.weights)
    return hashlib.sha256(values.data).hexdigest()[:8]


def _check_number(question: Question, answer: str, run: Run, as_rmse: bool) -> Check:
    if not (readings := _readings(answer)):
        return Check(False, "Type a number, such as 0.25.")
    if isinstance(true := _quantity(question.quantity, run, as_rmse), str):
        return Check(False, true, true.removeprefix("Your run ").rstrip("."))
    is_right = any(_is_near(each, true, question.tolerance / 100) for each in readings)
    return Check(is_right, "Right." if is_right else "That is not what your run gives.", number_text(true))


def _readings(answer: str) -> list[Decimal]:
    """What its first number can mean: in 1,250 the comma may be either mark."""
    typed, found = _NUMBER.findall(answer.replace("−", "-").replace("- ", "-")), []
    for text in typed[:1]:
        has_groups = re.fullmatch(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?", text)
        for reading in [text.replace(",", "."), *[text.replace(",", "")] * bool(has_groups)]:
            try:
                found.append(Decimal(reading).scaleb(-2 * answer.endswith("%")))
            except InvalidOperation:
                continue
    return found


def _is_near(given: Decimal, true: float, share: float) -> bool:
    _, digits, exponent = given.as_tuple()
    rounding = 0.5 * float(Decimal(1).scaleb(int(exponent))) if len(digits) > 1 else 0
    margin = max(share * abs(true), rounding) + 1e-12 * abs(true)
    return abs(float(given) - true) <= margin < np.inf


def _quantity(name: str, run: Run, as_rmse: bool) -> float | str:
    """Or the reason why the run has none."""
    if run.outcome.status == "diverged":
        return "Your run has diverged."
    if name == "converged_at":
        return "Your run has not converged." if run.outcome.converged_at is None else run.outcome.converged_at
    if name in ("loss", "held_out_loss"):
        losses = _losses(name, run, as_rmse)
        return losses if isinstance(losses, str) else float(losses[-1])
    if name == "r_squared":
        return float(run.r_squared[-1])
    return float(run.model.coefficients.iloc[0] if name == "slope" else run.model.intercept)


def _losses(name: str, run: Run, as_rmse: bool) -> Array | str:
    if name == "held_out_loss" and run.data.test is None:
        return "Your run holds no rows out."
    return Measure([run], as_rmse).of(run, run.weights, name == "held_out_loss")


def _check_goal(lesson: Lesson, at: int, name: str, experiment: Experiment, run: Run) -> Check:
    step, opening = lesson.steps[at], lesson.experiment_for(at, name)
    question, last = step.question, step.question.epochs or run.epochs
    wanted = step.rows_check if isinstance(opening.selection.source, Absent) else rows_check(data_of(opening))
    if foul := _foul(experiment, opening, wanted in ("", rows_check(run.data))):
        return Check(False, f"This run does not count: {foul}.", foul)
    if question.goal == "converge":
        if isinstance(arrived := _quantity("converged_at", run, False), str):
            return Check(False, f"Not yet. {arrived}", "not converged")
        is_met, found = arrived <= last, f"converged at epoch {arrived:,}"
    else:
        if isinstance(losses := _losses(question.goal, run, opening.view.rmse), str):
            return Check(False, f"Not yet. {losses}", "no rows held out")
        lowest = float(losses[: last + 1].min())
        is_met, found = lowest < _limit(lesson, at, name), f"reached {number_text(lowest, 5)}"
    return Check(is_met, f"{'Goal met' if is_met else 'Not yet'}: your run {found}.", found)


def _foul(experiment: Experiment, opening: Experiment, has_same_rows: bool) -> str:
    own, given = experiment.settings, opening.settings
    if not has_same_rows:
        return "its rows or its target are not the step's"
    if (own.loss, own.loss_arguments) != (given.loss, given.loss_arguments):
        return "its loss is not the step's"
    is_own_start = not isinstance(own.start, str) and own.start != given.start
    return "its start is set by hand" * (is_own_start and not opening.view.by_hand)


def _shows_root(experiment: Experiment) -> bool:
    return experiment.view.rmse and experiment.settings.loss == "squared"


def _limit(lesson: Lesson, at: int, name: str) -> float:
    """Other points have another lowest loss, so one limit for all would be out of some students' reach."""
    step, own = lesson.steps[at], lesson.experiment_for(at, name)
    limit = step.question.limit or 0.0
    if own == step.experiment:
        return limit

    def lowest(experiment: Experiment) -> float:
        objective = Problem(data := data_of(experiment), experiment.settings).objective
        loss = objective.loss(
            objective.optimum, step.question.goal == "held_out_loss" and data.test is not None
        )
        return float(loss) ** (0.5 if _shows_root(experiment) else 1)

    authors = lowest(step.experiment)
    scale = lowest(own) / authors if authors > 1e-9 * limit else 1
    return float(Context(4, ROUND_UP).create_decimal(limit * scale))
