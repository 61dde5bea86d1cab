"""The verdict on a run. `trend.py` finds out why it is unfinished, and `advice.py` puts it into words."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import count
from linreg_core.training.advice import (
    advice_after_schedule,
    advice_for,
    converged_message,
    distance_message,
    goal_name,
    too_fast_message,
)
from linreg_core.training.problem import Problem
from linreg_core.training.trend import Reason, arrival, reason_for

Status = Literal["converged", "unfinished", "diverged", "stopped"]

_TRIAL_EPOCHS, _TRIAL_ROWS = 800, 50_000


@dataclass(frozen=True)
class Outcome:
    """The verdict on a run.

    Attributes:
        status: "converged", "unfinished", "diverged" or "stopped".
        message: What happened and what to try, for a person to read.
        reason: Why it is unfinished: "descending", "oscillating", "growing" or "batch noise".
        converged_at: The epoch from which it stayed at the optimum.
    """

    status: Status
    message: str
    reason: Reason | None = None
    converged_at: int | None = None


def trial_epochs(problem: Problem) -> int:
    """How far to train on past the end, to see whether more epochs would help. A few milliseconds' worth."""
    if problem.settings.decays:
        return 0  # a schedule ends with the run, and more epochs would change every rate in it
    if not problem.reads_rows:
        return _TRIAL_EPOCHS
    return min(_TRIAL_EPOCHS, _TRIAL_ROWS // len(problem.data.train))


def judge(problem: Problem, weights: Array, trial: Array, blew_up: bool) -> Outcome:
    """`weights` is the run's history and `trial` its continuation. `blew_up` covers both."""
    epochs, planned = len(weights) - 1, problem.settings.epochs
    if blew_up and not len(trial):
        crossed = problem.objective.value(weights[-1]) > problem.ceiling
        if crossed or epochs < planned:
            what = "grew more than a millionfold" if crossed else "overflowed"
            return Outcome(
                "diverged",
                f"Diverged at epoch {epochs + (not crossed):,}: the loss {what}. {too_fast_message(problem)}",
            )
    path = np.concatenate([weights, trial])
    gaps = problem.objective.gap(path)
    if gaps[epochs] <= problem.objective.tolerance and epochs == planned:
        arrived = arrival(problem, gaps[: epochs + 1])
        return Outcome("converged", converged_message(problem, weights[-1], arrived), converged_at=arrived)
    reason = "growing" if blew_up else reason_for(problem, path, gaps, epochs)
    if reason == "growing" and gaps[epochs] > max(gaps[0], problem.objective.tolerance):
        return Outcome(
            "diverged",
            f"Diverged: after {count(epochs, 'epoch')} the {goal_name(problem)} is above where it started, "
            f"and growing. {too_fast_message(problem)}",
        )
    distance = distance_message(problem, gaps[epochs])
    if epochs < planned:
        return Outcome("stopped", f"Stopped after {epochs:,} of {count(planned, 'epoch')}. {distance}.")
    if problem.settings.decays:
        advice = advice_after_schedule(problem, reason, gaps)
    else:
        advice = advice_for(problem, reason, weights[-1], gaps, epochs)
    return Outcome("unfinished", f"Unfinished. {distance}. {advice}", reason)


def judge_by_hand(problem: Problem) -> Outcome:
    """The verdict on the start itself, while a person moves it."""
    distance = distance_message(problem, float(problem.objective.gap(problem.start)))
    return Outcome("stopped", f"This line is set by hand, with no training. {distance}.")


def judge_early_stop(problem: Problem, weights: Array, epoch: int) -> Outcome:
    distance = distance_message(problem, float(problem.objective.gap(weights)))
    return Outcome(
        "stopped",
        f"Stopped early at epoch {epoch:,}, where the held-out loss was lowest. That choice flatters the "
        f"held-out loss. {distance.replace('The ', 'The training ', 1)}.",
    )
