"""Mounts the player and acts on what the visitor does in it."""

from typing import Any

import numpy as np

from linreg_core.model.model import line_through
from linreg_core.ui.charts import playback
from linreg_core.ui.charts.scene import scene_of
from linreg_core.ui.server.jobs import Job
from linreg_core.ui.state.results import current_data, current_job, current_race, remember
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack


def _current_scene() -> dict[str, Any]:
    space = workspace()
    data, intercept = current_data(), space.experiment.settings.intercept
    return remember(
        "scene", (data, intercept), lambda: scene_of(data, intercept, space.experiment.selection.source)
    )


def show_run(job: Job) -> None:
    view, is_live, run = workspace().experiment.view, not job.is_over, job.runs[0]
    payload = playback.single(run, _current_scene(), view) | {"id": job.id, "live": is_live}
    mount(
        "player", pack(payload), view=_change_view, start=_start_at_click, line=_fit_by_hand, resume=_resume
    )


def show_race(job: Job, labels: list[str]) -> None:
    view, is_live, runs = workspace().experiment.view, not job.is_over, job.runs
    data_key = remember("race_key", (runs[0].data, runs[0].settings.intercept), lambda: job.id)
    payload = playback.race(runs, labels, view, data_key) | {"id": job.id, "live": is_live}
    mount(
        "race",
        pack(payload),
        view=_change_view,
        start=lambda point: _start_at_click(point, current_race()),
    )


def _change_view(view: dict[str, Any]) -> None:
    workspace().change_view(
        **{name: value for name, value in view.items() if name not in ("hidden", "by_hand")}
    )


def _start_at_click(point: list[float], job: Job | None = None) -> None:
    space = workspace()
    problem = (job or current_job()).runs[0].problem
    axes = playback.landscape_axes(problem, space.experiment.view)
    weights = problem.objective.on_slice(axes, np.array(point[: len(axes)], float))
    space.change(start=problem.coordinates.as_start(weights))
    space.change_view(by_hand=False)


def _fit_by_hand(ends: list[list[float]]) -> None:
    workspace().change(start=line_through(*ends))
    workspace().change_view(by_hand=True)


def _resume(_: object) -> None:
    workspace().change_view(by_hand=False)
