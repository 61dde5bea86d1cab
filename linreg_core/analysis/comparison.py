"""Many runs of one problem: races from a common start, and sweeps over the learning rate."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linreg_core.blas import one_thread
from linreg_core.data.dataset import Dataset
from linreg_core.declared import declarations, log_stops
from linreg_core.errors import InputError
from linreg_core.limits import MAX_RACERS
from linreg_core.training.batches import chunks
from linreg_core.training.cost import seconds_needed
from linreg_core.training.loop import descend
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.problem import TOLERANCE, Problem
from linreg_core.training.run import Run, pose, train
from linreg_core.training.settings import Settings

SWEEP_RATES = (
    *log_stops(-6, -3, (1, 2, 5))[:-1],
    *log_stops(-3, -1, (1, 2, 3, 5, 7))[:-1],
    *log_stops(-1, 1),
)
_RATE = declarations(Settings)["learning_rate"]
_SWEEP_SECONDS = 0.6
_SIDE_BY_SIDE = 32  # rates in one call; a fixed number, so that it compiles once


def check_race_size(runs: int) -> None:
    if not 1 <= runs <= MAX_RACERS:
        raise InputError(f"A race takes 1 to {MAX_RACERS} runs, not {runs}.")


def from_one_start(data: Dataset, entries: Sequence[Settings]) -> list[Settings]:
    """The entries, changed where needed so that all start from the first one's line."""
    check_race_size(len(entries))
    if len({entry.intercept for entry in entries}) > 1:
        raise InputError("Runs with and without an intercept cannot start from the same line.")
    first = pose(data, entries[0])[0]
    line = first.as_start(first.start)
    begins = (first.settings.scaling, first.settings.start, first.settings.seed)
    return [
        entry if (entry.scaling_used, entry.start, entry.seed) == begins else replace(entry, start=line)
        for entry in entries
    ]


def race(data: Dataset, entries: Sequence[Settings]) -> list[Run]:
    return [train(data, settings) for settings in from_one_start(data, entries)]


def sweep(
    data: Dataset,
    settings: Settings | None = None,
    optimizers: Iterable[str] = OPTIMIZERS,
    rates: Sequence[float] = SWEEP_RATES,
) -> pd.DataFrame:
    """A row for each optimizer and rate: loss (NaN if diverged), diverged, gap and converged_at."""
    settings = Settings() if settings is None else settings
    rates = [_RATE.check(rate) for rate in rates]
    parts: list[dict[str, np.ndarray]] = []
    for name in optimizers:
        problem = pose(data, replace(settings, optimizer=name))[0]
        for at in range(0, len(rates), _SIDE_BY_SIDE):
            parts.append(_try_rates(data, problem, np.array(rates[at : at + _SIDE_BY_SIDE])))
    if not parts:
        raise InputError("A sweep needs at least one optimizer and one learning rate.")
    return pd.DataFrame({column: np.concatenate([part[column] for part in parts]) for column in parts[0]})


def good_rate(data: Dataset, settings: Settings) -> float:
    """The swept rate that converges soonest or, if none does, that ends nearest the optimum."""
    problem = pose(data, settings)[0]
    rates = np.array(SWEEP_RATES)
    if (limit := problem.stable_rate) is not None:
        # Unscaled data may need rates far below the usual range, so sweep up to the known limit.
        shares = [*np.geomspace(1e-4, 0.2, 18), *np.linspace(0.25, 0.9, 14)]
        rates = np.array([_RATE.clamp(float(f"{limit * share:.2g}")) for share in shares])
    tried = pd.DataFrame(_try_rates(data, problem, rates)).query("not diverged")
    if tried.empty:
        raise InputError("Every learning rate tried diverges on this data. Turn scaling on.")
    return float(tried.sort_values(["converged_at", "gap"]).learning_rate.iloc[0])


def affordable(data: Dataset, settings: Settings, optimizers: int = len(OPTIMIZERS)) -> Settings:
    """`settings`, with full batches and then fewer epochs if a sweep would otherwise be slow."""

    def excess(candidate: Settings) -> float:
        return optimizers * seconds_needed(pose(data, candidate)[0], _SIDE_BY_SIDE) / _SWEEP_SECONDS

    if excess(settings) > 1:
        settings = replace(settings, batch_size=None)
    return replace(settings, epochs=max(1, int(settings.epochs / max(1, excess(settings)))))


def _try_rates(data: Dataset, problem: Problem, rates: np.ndarray) -> dict[str, np.ndarray]:
    used = len(rates)
    diverged, epoch = np.zeros(used, bool), 0
    last_outside = np.full(used, 0 if problem.gap(problem.start) > TOLERANCE else -1)
    highest = (problem.ceiling - problem.objective(problem.optimum)) / problem.variance
    feed = chunks(problem, data.train, problem.settings.epochs)
    with np.errstate(all="ignore"), one_thread():
        for _, log in descend(problem, feed, np.resize(rates, _SIDE_BY_SIDE).tolist()):
            if len(log):
                weights = log[:, 0, :used]
                gaps = problem.gap(weights.reshape(-1, problem.size)).reshape(-1, used)
                diverged |= ~(gaps <= highest).all(axis=0)
                numbers = np.arange(epoch + 1, epoch + len(log) + 1)[:, None]
                last_outside = np.maximum(last_outside, np.where(gaps <= TOLERANCE, -1, numbers).max(axis=0))
                epoch += len(log)
        loss = problem.design.loss(problem.vectors(weights[-1]))
    return {
        "optimizer": np.full(used, problem.settings.optimizer),
        "learning_rate": rates,
        "loss": np.where(diverged, np.nan, loss),
        "diverged": diverged,
        "gap": np.where(diverged, np.nan, gaps[-1]),
        "converged_at": np.where(diverged | (last_outside == epoch), np.nan, last_outside + 1),
    }
