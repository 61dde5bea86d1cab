"""Mounts the player and acts on what the visitor does in it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from linreg_core.experiment.experiment import View
from linreg_core.model.model import line_through
from linreg_core.training.run import Run
from linreg_core.ui.charts import playback
from linreg_core.ui.charts.loss_curves import have_one_loss
from linreg_core.ui.charts.marks import Chart
from linreg_core.ui.charts.scene import scene_of
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.jobs import Watch
from linreg_core.ui.state.results import current_job, current_picture, current_race, run_in_use, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack


def _current_scene() -> Chart:
    selection, picture = workspace().experiment.selection, current_picture()
    return shared("scene", picture, lambda: scene_of(picture, selection))


def show_run(watch: Watch) -> None:
    view, scene = workspace().experiment.view, _current_scene()

    def describe(runs: list[Run], is_live: bool) -> dict[str, Any]:
        shown = runs[0] if is_live else run_in_use(watch)
        run_id = watch.job.id + "-early" * (shown is not runs[0])
        return playback.single(runs[0], shown, scene, view) | {"id": run_id}

    payload = _packed(watch, view, describe)
    mount(
        "player",
        payload,
        view=_change_view,
        start=_start_at_click,
        line=_fit_by_hand,
        resume=_resume,
        aside=take_clicks,
    )


def show_race(watch: Watch, label: Callable[[list[Run]], list[str]]) -> None:
    view, first = workspace().experiment.view, watch.runs[0]
    data_key = first.data.derived(("race key", first.settings.intercept), lambda: watch.job.id)
    scene = None if have_one_loss(watch.runs) else _current_scene()

    def describe(runs: list[Run], _: bool) -> dict[str, Any]:
        return playback.race(runs, label(runs), scene, view, data_key) | {"id": watch.job.id}

    def start(point: list[float]) -> None:
        _start_at_click(point, current_race())

    mount("race", _packed(watch, view, describe), view=_change_view, start=start, aside=take_clicks)


def _packed(watch: Watch, view: View, describe: Callable[[list[Run], bool], dict[str, Any]]) -> bytes:
    is_live, runs = not watch.is_over, watch.runs
    return shared(
        "playback", (*runs, is_live, view), lambda: pack(describe(runs, is_live) | {"live": is_live})
    )


def _change_view(view: dict[str, Any]) -> None:
    workspace().change_view(
        **{name: value for name, value in view.items() if name not in ("hidden", "by_hand")}
    )


def _start_at_click(point: list[float], watch: Watch | None = None) -> None:
    space = workspace()
    problem = (watch or current_job()).runs[0].problem
    axes = playback.landscape_axes(problem, space.experiment.view)
    weights = problem.objective.on_slice(axes, np.array(point[: len(axes)], float))
    space.change(start=problem.coordinates.as_start(weights))
    space.change_view(by_hand=False)


def _fit_by_hand(ends: list[list[float]]) -> None:
    workspace().change(start=line_through(*ends))
    workspace().change_view(by_hand=True)


def _resume(_: object) -> None:
    workspace().change_view(by_hand=False)
