"""Rough costs of a run, known before it starts. The constants are seconds, measured on a 2-core server."""

from linreg_core.training.compiled.batches import padded_width, tiling
from linreg_core.training.problem import Problem


def seconds_needed(problem: Problem, side_by_side: int = 1) -> float:
    settings, row_count, width = problem.settings, len(problem.data.train), padded_width(problem.size)
    if settings.batch_size is None:
        return settings.epochs * side_by_side * (2e-7 + 2e-8 * width + 5e-10 * width**2)
    height, tiles = tiling(settings.batch_size)
    an_epoch = tiles * problem.steps_an_epoch * side_by_side * width * (4e-9 + 1e-9 * height)
    return settings.epochs * (an_epoch + row_count * (3e-8 + 3e-9 * width) + 1e-5)


def bytes_needed(problem: Problem) -> int:
    """The history, a copy of it for the viewer, and for mini-batches the scaled rows."""
    row_count = 0 if problem.settings.batch_size is None else len(problem.data.train)
    return 8 * (6 * problem.settings.epochs * problem.size + row_count * (padded_width(problem.size) + 3))
