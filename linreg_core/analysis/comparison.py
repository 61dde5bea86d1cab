"""Many runs of one problem: races from a common start, and sweeps over the learning rate."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.blas import one_thread
from linreg_core.common.declared import declarations, log_stops
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_RACERS
from linreg_core.data.dataset import Dataset
from linreg_core.training.compiled.batches import chunks
from linreg_core.training.compiled.cost import seconds_needed
from linreg_core.training.compiled.loop import descend
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import Problem
from linreg_core.training.run import Run, train
from linreg_core.training.settings import Settings

SWEEP_RATES = (
    *log_stops(-6, -3, (1, 2, 5))[:-1],
    *log_stops(-3, -1, (1, 2, 3, 5, 7))[:-1],
    *log_stops(-1, 1),
)
_RATE = declarations(Settings)["learning_rate"]
_SWEEP_SECONDS = 0.6
SIDE_BY_SIDE = 32  # rates in one call; a fixed number, so that it compiles once


def check_race_size(runs: int) -> None:
    if not 1 <= runs <= MAX_RACERS:
        raise InputError(f"A race takes 1 to {MAX_RACERS} runs, not {runs}.")


def from_one_start(data: Dataset, entries: Sequence[Settings]) -> list[Settings]:
    """The entries, changed where needed so that all start from the first one's line."""
    check_race_size(len(entries))
    if len({entry.intercept for entry in entries}) > 1:
        raise InputError("Runs with and without an intercept cannot start from the same line.")
    first = Problem(data, entries[0])
    line = first.coordinates.as_start(first.start)

    def beginning(entry: Settings) -> tuple[object, ...]:
        # Which chooses the target's scale.
        loss = None if entry.is_quadratic else (entry.loss, entry.quantile)
        return entry.scaling_used, entry.start, entry.seed, loss

    return [
        entry if beginning(entry) == beginning(entries[0]) else replace(entry, start=line)
        for entry in entries
    ]


def distinct(data: Dataset, entries: Sequence[Settings]) -> list[Settings]:
    """Without those that repeat an earlier run on this data, as standardizing one term does decorrelating."""
    found: dict[Hashable, Settings] = {}
    for entry in entries:
        problem = Problem(data, entry)
        used, is_one_term = problem.settings, problem.size - entry.intercept == 1
        scaling = "decorrelate" if is_one_term and used.scaling == "standardize" else used.scaling
        optimizer = "sgd" if used.optimizer == "proximal_sgd" and not used.penalised else used.optimizer
        found.setdefault(replace(used, scaling=scaling, optimizer=optimizer), entry)
    return list(found.values())


def histories(problem: Problem, rates: Sequence[float]) -> Iterator[Array]:
    """For each rate, the weights at every epoch, up to the one at which it has diverged beyond doubt."""
    for at in range(0, len(rates), SIDE_BY_SIDE):
        some = rates[at : at + SIDE_BY_SIDE]
        feed = chunks(problem, problem.settings.epochs, SIDE_BY_SIDE)
        logs = [log[:, 0] for _, log in descend(problem, feed, np.resize(some, SIDE_BY_SIDE).tolist())]
        for weights in np.concatenate(logs).transpose(1, 0, 2)[: len(some)]:
            with np.errstate(all="ignore"):
                values = problem.objective.value(weights)
            yield np.vstack([problem.start, weights[: problem.epochs_to_keep(values)]])


def race(data: Dataset, entries: Sequence[Settings]) -> list[Run]:
    """Train several runs from one starting line, which is the first entry's.

    Args:
        data: The rows and columns to fit.
        entries: The settings of 1 to 10 runs, all with an intercept or all without.
    """
    return [train(data, settings) for settings in from_one_start(data, entries)]


def sweep(
    data: Dataset,
    settings: Settings | None = None,
    optimizers: Iterable[str] = OPTIMIZERS,
    rates: Sequence[float] = SWEEP_RATES,
) -> pd.DataFrame:
    """Train every optimizer at every learning rate.

    Args:
        data: The rows and columns to fit.
        settings: Everything but the optimizer and the rate.
        optimizers: The names of those to try.
        rates: The learning rates to try.

    Returns:
        A row for each pair, with its final `loss` (NaN if it `diverged`), its `gap` above the minimum as a
        share of the loss of errors as large as the target's spread, and `converged_at`.
    """
    settings = Settings() if settings is None else settings
    rates = [_RATE.check(rate) for rate in rates]
    parts: list[dict[str, np.ndarray]] = []
    for name in optimizers:
        problem = Problem(data, replace(settings, optimizer=name))
        for at in range(0, len(rates), SIDE_BY_SIDE):
            parts.append(_try_rates(data, problem, np.array(rates[at : at + SIDE_BY_SIDE]))[0])
    if not parts:
        raise InputError("A sweep needs at least one optimizer and one learning rate.")
    return pd.DataFrame({column: np.concatenate([part[column] for part in parts]) for column in parts[0]})


def unstable(data: Dataset, settings: Settings, swept: pd.DataFrame) -> pd.Series:
    """Which rows of a sweep diverged, or are past the stable limit and so would with more epochs."""
    if settings.decays:  # then a rate may start past the limit and yet end well
        return swept.diverged
    problems = {name: Problem(data, replace(settings, optimizer=name)) for name in swept.optimizer.unique()}
    limits = swept.optimizer.map(
        {name: each.objective.stable_rate or np.inf for name, each in problems.items()}
    )
    return swept.diverged | ((swept.learning_rate > limits * (1 + 1e-9)) & swept.converged_at.isna())


def good_rate(data: Dataset, settings: Settings) -> float:
    """The stable rate that converges soonest with these settings or, if none does, that gets nearest.

    Args:
        data: The rows and columns to fit.
        settings: Everything but the rate.

    Raises:
        InputError: Every rate that was tried diverges.
    """
    problem = Problem(data, settings)
    rates = _candidates(problem)
    results, late_gaps = _try_rates(data, problem, rates)
    ranked = pd.DataFrame(results).assign(late=late_gaps).query("not diverged")
    for rate in ranked.sort_values(["converged_at", "late"]).learning_rate.tolist():
        # A few lucky epochs can hide that small batches are unstable, which the verdict looks ahead for.
        if settings.batch_size is None or train(data, replace(settings, learning_rate=rate)).is_stable:
            return float(rate)
    remedy = "Turn scaling on" if problem.settings.scaling == "none" else "Use larger batches"
    raise InputError(f"Every learning rate tried diverges on this data. {remedy}.")


def _candidates(problem: Problem) -> np.ndarray:
    """Unscaled data may need rates far below the usual range, so a known limit sets the range."""
    if (limit := problem.objective.stable_rate) is None:
        return np.array(SWEEP_RATES)
    if problem.settings.batch_size is None:
        shares = [*np.geomspace(1e-4, 0.2, 18), *np.linspace(0.25, 0.9, 14)]
    else:
        shares = [*np.geomspace(1e-7, 0.9, SIDE_BY_SIDE)]
    return np.array([_RATE.clamp(float(f"{limit * share:.2g}")) for share in shares])


def sweep_seconds(data: Dataset, settings: Settings, optimizers: int = len(OPTIMIZERS)) -> float:
    return optimizers * seconds_needed(Problem(data, settings), SIDE_BY_SIDE)


def affordable(data: Dataset, settings: Settings, optimizers: int = len(OPTIMIZERS)) -> Settings:
    """`settings`, with fewer epochs if a sweep would be slow. The rest decides which rates are stable."""
    excess = sweep_seconds(data, settings, optimizers) / _SWEEP_SECONDS
    return replace(settings, epochs=max(1, int(settings.epochs / max(1, excess))))


def _try_rates(
    data: Dataset, problem: Problem, rates: np.ndarray
) -> tuple[dict[str, np.ndarray], np.ndarray]:
    """A sweep's columns, and each rate's mean gap near the end, which evens out batch noise."""
    settings, used, first_gap = problem.settings, len(rates), problem.objective.gap(problem.start)
    diverged, epoch = np.zeros(used, bool), 0
    last_outside = np.full(used, 0 if first_gap > problem.objective.tolerance else -1)
    highest = problem.ceiling / problem.objective.scale - problem.objective.best
    late_epochs = 1 if settings.batch_size is None else max(1, settings.epochs // 4)
    late_gaps = np.zeros(used)
    feed = chunks(problem, settings.epochs, SIDE_BY_SIDE)
    with np.errstate(all="ignore"), one_thread():
        for _, log in descend(problem, feed, np.resize(rates, SIDE_BY_SIDE).tolist()):
            if len(log):
                weights = log[:, 0, :used]
                gaps = problem.objective.gap(weights.reshape(-1, problem.size)).reshape(-1, used)
                diverged |= ~(gaps <= highest).all(axis=0)
                numbers = np.arange(epoch + 1, epoch + len(log) + 1)
                outside = np.where(gaps <= problem.objective.tolerance, -1, numbers[:, None])
                last_outside = np.maximum(last_outside, outside.max(axis=0))
                late_gaps += gaps[numbers > settings.epochs - late_epochs].sum(axis=0) / late_epochs
                epoch += len(log)
        loss = problem.objective.loss(weights[-1])
    if problem.can_run_away and not OPTIMIZERS[settings.optimizer].has_bounded_steps:
        # Whether a run that ends above its start is growing or would come back is for the verdict to say.
        for at in np.flatnonzero(~diverged & (gaps[-1] > max(first_gap, problem.objective.tolerance))):
            diverged[at] = not train(data, replace(settings, learning_rate=rates[at])).is_stable
    columns = {
        "optimizer": np.full(used, settings.optimizer),
        "learning_rate": rates,
        "loss": np.where(diverged, np.nan, loss),
        "diverged": diverged,
        "gap": np.where(diverged, np.nan, gaps[-1]),
        "converged_at": np.where(diverged | (last_outside == epoch), np.nan, last_outside + 1),
    }
    return columns, late_gaps
