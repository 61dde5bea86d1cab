"""Rough costs of a run, known before it starts. The constants are seconds, measured on a 2-core server."""

from linreg_core.training.compiled.batches import tiling, width_of
from linreg_core.training.compiled.memory import COLUMN_TILE
from linreg_core.training.problem import Problem


def seconds_needed(problem: Problem, side_by_side: int = 1) -> float:
    settings, row_count, width = problem.settings, len(problem.data.train), width_of(problem)
    # A loss on rows must also find its minimum, and read every row again for the loss of each epoch.
    minimum = 0 if settings.is_quadratic else row_count * width * (1e-8 + 3e-10 * width)
    if settings.batch_size is None and not settings.is_quadratic:
        return minimum + settings.epochs * side_by_side * (row_count + COLUMN_TILE) * (1e-9 + 2e-10 * width)
    if settings.batch_size is None:
        return settings.epochs * side_by_side * (2e-7 + 2e-8 * width + 5e-10 * width**2)
    height, tiles = tiling(settings.batch_size)
    an_epoch = tiles * problem.steps_an_epoch * side_by_side * width * (4e-9 + 1e-9 * height)
    an_epoch += 0 if settings.is_quadratic else side_by_side * row_count * (3e-9 + 1e-10 * width)
    return minimum + settings.epochs * (an_epoch + row_count * (3e-8 + 3e-9 * width) + 1e-5)


def bytes_needed(problem: Problem) -> int:
    """The history, a copy of it for the viewer, and the scaled rows for mini-batches or a loss on rows."""
    settings, row_count = problem.settings, len(problem.data.all_rows)
    history = settings.epochs * (10 * problem.size + (2 * problem.size + 30) * (not settings.is_quadratic))
    shuffled = row_count * (width_of(problem) + 3) * (settings.batch_size is not None)
    return 8 * (history + shuffled + row_count * (problem.size + 8) * (not settings.is_quadratic))
