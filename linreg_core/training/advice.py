"""The sentences of a verdict. Each claims only what the run, its trial or theory has shown."""

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import count, number_text, percent
from linreg_core.model.equation import Equation
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem
from linreg_core.training.trend import Reason, arrival

_ROUND_BOWL = 1.01  # steepest over flattest curvature, up to which one step can land on the optimum
_RAVINE = 100  # the same ratio, from which scaling is worth suggesting
_TOO_SOON = "It takes more epochs to tell how much of that is batch noise."
_ROUND_EPOCHS = np.outer(10.0 ** np.arange(1, 5), np.arange(11, 101)).ravel()  # 110, 120, … 1,000,000


def goal_name(problem: Problem) -> str:
    return "objective" if problem.settings.penalised else "loss"


def converged_message(problem: Problem, weights: Array, epoch: int) -> str:
    """Claims the exact fit only if the equation on screen is the exact fit's, digit for digit."""
    settings, equation = problem.settings, Equation(problem.basis)
    when = f"Converged at epoch {epoch:,}" if epoch else "Converged before the first step"
    reached, optimum = map(problem.coordinates.parameters, (weights, problem.objective.optimum))
    ours, best = equation.written(reached), equation.written(optimum)
    if ours != best:
        # The loss can be at its best while coefficients are not: along a ravine it hardly changes.
        errors = np.abs(equation.numbers(reached - optimum))
        at = max(np.flatnonzero(np.not_equal(ours, best)), key=lambda at: errors[at] * equation.reach[at])
        name = f"the coefficient of {equation.labels[at]}" if at else "the intercept"
        hint = " Set Scaling to Decorrelate to get there." if _in_ravine(problem) else ""
        return (
            f"{when}. {distance_message(problem, 0)}, but {name} is {ours[at]}, where the best fit has "
            f"{best[at]}.{hint}"
        )
    goal = "the best fit" + " under this penalty" * settings.penalised
    is_round = settings.batch_size is None and (problem.objective.elongation or np.inf) < _ROUND_BOWL
    if epoch == 1 and is_round and not settings.l1:
        return (
            f"Converged in one step, exactly on {goal}. The loss is a round bowl, so the gradient points "
            "straight at the bottom, and this learning rate covers the whole distance."
        )
    return f"{when}, and ends exactly on {goal}."


def distance_message(problem: Problem, gap: float) -> str:
    """How a model with this gap compares with the best possible one."""
    name = goal_name(problem)
    unit = problem.objective.scale * problem.objective.unit
    if gap <= problem.objective.tolerance:
        return f"The {name} is within {_margin(problem, unit)} of the best possible"
    if problem.objective.best <= problem.objective.rounding:
        value = number_text((gap + problem.objective.best) * unit, 3)
        return f"The {name} is {value}, and the best possible is practically 0"
    best = number_text(problem.objective.best * unit)
    return f"The {name} is {_excess(problem, gap)} the best possible ({best})"


def _margin(problem: Problem, unit: float) -> str:
    objective = problem.objective
    if not objective.shape.has_kink:
        return "a millionth" if objective.tolerance > objective.rounding else "rounding"
    is_share = objective.tolerance > objective.rounding
    return percent(objective.margin) if is_share else number_text(objective.rounding * unit, 1)


def _excess(problem: Problem, gap: float) -> str:
    ratio = gap / problem.objective.best
    return f"{number_text(100 * ratio, 2)}% above" if ratio < 1 else f"{number_text(1 + ratio, 3)} times"


def advice_for(problem: Problem, reason: Reason, weights: Array, gaps: Array, epochs: int) -> str:
    settings = problem.settings
    if reason == "growing":
        return f"It is unstable: with more epochs the loss would grow. {too_fast_message(problem)}"
    if reason == "batch noise":
        usual = float(gaps[(len(gaps) + 1) // 2 :].mean())
        level = (
            f", on average {_excess(problem, usual)} the best"
            if problem.objective.best > problem.objective.rounding
            else ""
        )
        return (
            f"That is batch noise: each batch pulls its own way, so the {goal_name(problem)} wanders{level}, "
            "and more epochs will not help. Let the rate decay with a schedule, lower it, or use larger "
            "batches."
        )
    if reason == "oscillating" and problem.objective.shape.has_kink:
        return (
            "It is oscillating around the best fit: this loss is as steep there as further out, so a "
            "constant rate never settles. Choose a schedule that lets the rate fall."
        )
    if reason == "oscillating":
        kink = settings.l1 and not OPTIMIZERS[settings.optimizer].proximal
        other = ", or use a proximal optimizer, which can rest on L1's zeros" if kink else ""
        return (
            "It is oscillating around the best fit, so more epochs will not help. Lower the learning "
            f"rate{other}."
        )
    if settings.batch_size is not None and len(gaps) < 4:
        return _TOO_SOON
    needed = _epochs_needed(problem, weights, gaps, epochs)
    if gaps[epochs] > gaps[0]:
        return f"It has overshot and is worse than at the start, but it would come back: {needed}."
    return f"It is still descending: {needed}. {_faster(problem)}".strip()


def advice_after_schedule(problem: Problem, reason: Reason, gaps: Array) -> str:
    """It gives no number of epochs, since another number would change every rate of the schedule."""
    if reason == "growing":
        return f"It is unstable even at the schedule's last rate. {too_fast_message(problem)}"
    if problem.settings.batch_size is not None and len(gaps) < 4:
        return _TOO_SOON
    if reason != "descending":
        cause = (
            "batch noise keeps it wandering"
            if reason == "batch noise"
            else "it oscillates around the best fit"
        )
        return f"The schedule ends on a rate at which {cause}. Let the rate fall further, or start it lower."
    if gaps[-1] > gaps[0] or (gaps.max() > 10 * gaps[0] and problem.can_run_away):
        return "The first rates threw it far off, and the schedule ended before it was back. Start lower."
    hint = " Decorrelating would help too." * (
        problem.settings.scaling != "decorrelate" and not problem.settings.penalised
    )
    return f"The schedule ended before it arrived. More epochs make the rate fall more slowly.{hint}"


def _epochs_needed(problem: Problem, weights: Array, gaps: Array, epochs: int) -> str:
    """Gives a number only where the trial has shown it or theory fixes it. A trend is not extrapolated."""
    if len(gaps) > epochs + 20 and gaps[-20:].max() <= problem.objective.tolerance:
        return f"{count(arrival(problem, gaps), 'epoch')} would get there"
    totals = _ROUND_EPOCHS[epochs < _ROUND_EPOCHS]
    if (later := problem.objective.gaps_after(weights, totals - epochs)) is not None:
        enough = totals[later <= problem.objective.tolerance]
        return f"it needs {f'about {enough[0]:,.0f}' if len(enough) else 'over a million'} epochs"
    if problem.settings.batch_size is None and (gaps[epochs:] > problem.objective.tolerance).all():
        return f"it needs more than {len(gaps) - 1:,} epochs"
    return "more epochs would bring it closer"


def _faster(problem: Problem) -> str:
    settings, limit = problem.settings, problem.objective.stable_rate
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
    return not problem.settings.penalised and (problem.objective.elongation or 1) > _RAVINE


def too_fast_message(problem: Problem) -> str:
    settings, limit = problem.settings, problem.objective.stable_rate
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
