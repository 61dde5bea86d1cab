"""The verdict on a run: what happened, why, and what to try."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from linreg_core.common.words import count, number_text
from linreg_core.data.features import Array
from linreg_core.model.model import Equation
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem

Status = Literal["converged", "unfinished", "diverged", "stopped"]
Reason = Literal["descending", "oscillating", "growing", "batch noise"]

_RAVINE = 100  # steepest over flattest curvature, from which scaling is worth suggesting
_ROUND_EPOCHS = np.outer(10.0 ** np.arange(1, 5), np.arange(11, 101)).ravel()  # 110, 120, … 1,000,000


@dataclass(frozen=True)
class Outcome:
    status: Status
    message: str
    reason: Reason | None = None  # why it is unfinished
    converged_at: int | None = None  # the epoch from which it stayed at the optimum


def trial_epochs(problem: Problem) -> int:
    """How far to train on past the end, to see whether more epochs would help. A few milliseconds' worth."""
    if problem.settings.batch_size is None:
        return 800
    return min(800, 50_000 // problem.design.rows)


def judge(problem: Problem, weights: Array, trial: Array, blew_up: bool) -> Outcome:
    """`weights` is the run's history and `trial` its continuation. `blew_up` covers both."""
    epochs, planned = len(weights) - 1, problem.settings.epochs
    if blew_up and not len(trial):
        crossed = problem.objective(weights[-1]) > problem.ceiling
        if crossed or epochs < planned:
            what = "grew more than a millionfold" if crossed else "overflowed"
            return Outcome(
                "diverged",
                f"Diverged at epoch {epochs + (not crossed):,}: the loss {what}. {_too_fast(problem)}",
            )
    path = np.concatenate([weights, trial])
    gaps = problem.gap(path)
    if gaps[epochs] <= problem.tolerance and epochs == planned:
        arrived = _arrival(problem, gaps[: epochs + 1])
        return Outcome("converged", _converged(problem, weights[-1], arrived), converged_at=arrived)
    reason = "growing" if blew_up else _reason(problem, path, gaps, epochs)
    if reason == "growing" and gaps[epochs] > max(gaps[0], problem.tolerance):
        return Outcome(
            "diverged",
            f"Diverged: after {count(epochs, 'epoch')} the {_goal(problem)} is above where it started, and "
            f"growing. {_too_fast(problem)}",
        )
    distance = _distance(problem, gaps[epochs])
    if epochs < planned:
        return Outcome("stopped", f"Stopped after {epochs:,} of {count(planned, 'epoch')}. {distance}.")
    advice = _advice(problem, reason, weights[-1], gaps, epochs)
    return Outcome("unfinished", f"Unfinished. {distance}. {advice}", reason)


def judge_by_hand(problem: Problem) -> Outcome:
    """The verdict on the start itself, while a person moves it."""
    distance = _distance(problem, float(problem.gap(problem.start)))
    return Outcome("stopped", f"This line is set by hand, with no training. {distance}.")


def _arrival(problem: Problem, gaps: Array) -> int:
    outside = np.flatnonzero(gaps > problem.tolerance)
    return int(outside[-1]) + 1 if len(outside) else 0


def _goal(problem: Problem) -> str:
    return "objective" if problem.settings.penalised else "loss"


def _converged(problem: Problem, weights: Array, epoch: int) -> str:
    """Claims the exact fit only if the equation on screen is the exact fit's, digit for digit."""
    settings, equation = problem.settings, Equation(problem.design.basis)
    when = f"Converged at epoch {epoch:,}" if epoch else "Converged before the first step"
    ours, best = (equation.written(problem.parameters(each)) for each in (weights, problem.optimum))
    if ours != best:
        # The loss can be at its best while coefficients are not: along a ravine it hardly changes.
        errors = np.abs(equation.numbers(problem.parameters(weights) - problem.parameters(problem.optimum)))
        at = max(np.flatnonzero(np.not_equal(ours, best)), key=lambda at: errors[at] * equation.reach[at])
        name = f"the coefficient of {equation.labels[at]}" if at else "the intercept"
        hint = " Set Scaling to Decorrelate to get there." if _in_ravine(problem) else ""
        return (
            f"{when}. {_distance(problem, 0)}, but {name} is {ours[at]}, where the best fit has "
            f"{best[at]}.{hint}"
        )
    goal = "the minimum of the penalised objective" if settings.penalised else "the exact least-squares fit"
    is_round = settings.batch_size is None and problem.curvatures[0] < 1.01 * problem.curvatures[-1]
    if epoch == 1 and is_round and not settings.l1:
        return (
            f"Converged in one step to {goal}. The loss is a round bowl, so the gradient points straight at "
            "the bottom, and this learning rate covers the whole distance."
        )
    return f"{when}, and ends on {goal}."


def _distance(problem: Problem, gap: float) -> str:
    """How a model with this gap compares with the best possible one."""
    name = _goal(problem)
    unit = problem.variance * (1.0 if problem.settings.penalised else problem.unit**2)
    if gap <= problem.tolerance:
        margin = "a millionth" if problem.tolerance > problem.rounding else "rounding"
        return f"The {name} is within {margin} of the best possible"
    if problem.best <= problem.rounding:
        value = number_text((gap + problem.best) * unit, 3)
        return f"The {name} is {value}, and the best possible is practically 0"
    return f"The {name} is {_excess(problem, gap)} the best possible ({number_text(problem.best * unit)})"


def _excess(problem: Problem, gap: float) -> str:
    ratio = gap / problem.best
    return f"{number_text(100 * ratio, 2)}% above" if ratio < 1 else f"{number_text(1 + ratio, 3)} times"


def _reason(problem: Problem, path: Array, gaps: Array, epochs: int) -> Reason:
    settings, limit = problem.settings, problem.stable_rate
    tail = max(2, (len(gaps) - epochs) // 2)
    # L1 can pin the steepest weights at zero, and so hold a rate that would otherwise be unstable.
    is_unchecked = not settings.l1 or gaps[-tail:].min() > gaps[max(0, epochs - 2)]
    if limit is not None and settings.learning_rate > limit * (1 + 1e-9) and is_unchecked:
        return "growing"
    if settings.batch_size is not None:
        return _reason_with_batches(problem, gaps, epochs)
    if limit is not None and settings.learning_rate < limit * (1 - 1e-9) and not settings.l1:
        return "descending"
    later, steps = gaps[-tail:], np.diff(path[-tail:], axis=0)
    falls = (np.diff(later) <= 0).all() and later[-1] < later[0] * (1 - 1e-9)
    # Along the floor of a ravine the loss can fall too slowly to measure, but the weights keep their course.
    creeps = np.linalg.norm(steps, axis=1).sum() <= 2 * np.linalg.norm(steps.sum(axis=0))
    return "descending" if later.max() < gaps[epochs] / 2 or falls or creeps else "oscillating"


def _reason_with_batches(problem: Problem, gaps: Array, epochs: int) -> Reason:
    if OPTIMIZERS[problem.settings.optimizer].slows_down:
        return "descending"
    # Noise alone lifts a run that began at the optimum, but not to many times the best loss.
    beyond_noise = 10 * max(gaps[0], problem.best)
    if len(gaps) < 4:
        return (
            "growing" if gaps[-1] > beyond_noise else "descending" if gaps[-1] <= gaps[0] else "batch noise"
        )
    # Compare where it stopped with where it was heading or, with no trial, with where it had been.
    span = max(1, min(epochs, len(gaps)) // 3)
    if len(gaps) - 1 > epochs + span:
        earlier, later = gaps[epochs + 1 - span : epochs + 1], gaps[(epochs + len(gaps)) // 2 :]
    else:
        earlier, later = gaps[-2 * span : -span], gaps[-span:]
    changes = np.diff(gaps[-max(4, len(gaps) // 2) :])
    if later.max() < earlier.min() / 2 or later.mean() < earlier.mean() / 4 or (changes < 0).all():
        return "descending"
    return "growing" if later.min() > max(10 * earlier.max(), beyond_noise) else "batch noise"


def _advice(problem: Problem, reason: Reason, weights: Array, gaps: Array, epochs: int) -> str:
    settings = problem.settings
    if reason == "growing":
        return f"It is unstable: with more epochs the loss would grow. {_too_fast(problem)}"
    if reason == "batch noise":
        usual = float(gaps[(len(gaps) + 1) // 2 :].mean())
        level = f", on average {_excess(problem, usual)} the best" if problem.best > problem.rounding else ""
        return (
            f"That is batch noise: each batch pulls its own way, so the {_goal(problem)} wanders{level}, "
            "and more epochs will not help. Lower the learning rate or use larger batches."
        )
    if reason == "oscillating":
        kink = settings.l1 and not OPTIMIZERS[settings.optimizer].proximal
        other = ", or use a proximal optimizer, which can rest on L1's zeros" if kink else ""
        return (
            "It is oscillating around the optimum, so more epochs will not help. Lower the learning "
            f"rate{other}."
        )
    if settings.batch_size is not None and len(gaps) < 4:
        return "It takes more epochs to tell how much of that is batch noise."
    needed = _epochs_needed(problem, weights, gaps, epochs)
    if gaps[epochs] > gaps[0]:
        return f"It has overshot and is worse than at the start, but it would come back: {needed}."
    return f"It is still descending: {needed}. {_faster(problem)}".strip()


def _epochs_needed(problem: Problem, weights: Array, gaps: Array, epochs: int) -> str:
    """Gives a number only where the trial has shown it or theory fixes it. A trend is not extrapolated."""
    if len(gaps) > epochs + 20 and gaps[-20:].max() <= problem.tolerance:
        return f"{count(_arrival(problem, gaps), 'epoch')} would get there"
    totals = _ROUND_EPOCHS[epochs < _ROUND_EPOCHS]
    if (later := problem.gaps_after(weights, totals - epochs)) is not None:
        enough = totals[later <= problem.tolerance]
        return f"it needs {f'about {enough[0]:,.0f}' if len(enough) else 'over a million'} epochs"
    if problem.settings.batch_size is None and (gaps[epochs:] > problem.tolerance).all():
        return f"it needs more than {len(gaps) - 1:,} epochs"
    return "more epochs would bring it closer"


def _faster(problem: Problem) -> str:
    settings, limit = problem.settings, problem.stable_rate
    if _in_ravine(problem):
        return "The loss is a narrow ravine; set Scaling to Decorrelate to make it a round bowl."
    if settings.batch_size is not None:
        return ""
    if limit is None or settings.learning_rate < limit / 4:
        return "A larger learning rate may be quicker."
    if settings.learning_rate > 0.9 * limit:
        return "It overshoots at every step, so a smaller learning rate would be quicker."
    return ""


def _in_ravine(problem: Problem) -> bool:
    return not problem.settings.penalised and problem.curvatures[0] > _RAVINE * problem.curvatures[-1]


def _too_fast(problem: Problem) -> str:
    settings, limit = problem.settings, problem.stable_rate
    scale = ", or turn scaling on" if settings.scaling == "none" else ""
    if limit is None:
        return f"Each step overshoots. Lower the learning rate{scale}."
    if settings.batch_size is not None:
        return (
            f"With all rows in a batch the largest stable learning rate is {number_text(limit, 3)}, and "
            f"small batches need less. Lower the rate{scale or ', or use larger batches'}."
        )
    return (
        f"Each step overshoots: the largest stable learning rate here is {number_text(limit, 3)}. Go below "
        f"it{scale}."
    )
