"""Mounts the player and acts on what the visitor does in it."""

from collections.abc import Callable
from typing import Any

from linreg_core.figures.finished import least_squares_name
from linreg_core.figures.loss_curves import have_one_loss
from linreg_core.figures.marks import Chart
from linreg_core.model.model import line_through
from linreg_core.training.run import Run
from linreg_core.ui.charts import playback, previews
from linreg_core.ui.charts.landscape import Landscape
from linreg_core.ui.charts.scene import packed_points, scene_of
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.server.jobs import Watch
from linreg_core.ui.state.results import current_job, current_picture, current_race, run_in_use, shared
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack


def _mounted_scene() -> Chart:
    experiment, picture = workspace().experiment, current_picture()
    name = least_squares_name(experiment.settings)
    scene = shared("scene", (picture, name), lambda: scene_of(picture, experiment.selection, name))
    mount("points", shared("points", scene["pointsId"], lambda: packed_points(scene)))
    return scene


def show_run(watch: Watch) -> None:
    view, scene = workspace().experiment.view, _mounted_scene()
    is_live, focus = not watch.is_over, screen().focus if view.this_step else None
    whole, explains, holds_back = (
        watch.runs[0],
        not (workspace().work.is_touched or view.by_hand),
        workspace().holds_back,
    )
    shown = whole if is_live else run_in_use(watch)

    def packed() -> tuple[bytes, dict[str, Offer]]:
        """The offers last as long as they are kept here."""
        offers = {} if is_live or view.by_hand or view.early_stop else previews.offers(whole, view)
        own = {
            "id": watch.job.id + "-early" * (shown is not whole),
            "live": is_live,
            "explains": explains,
            "holdsBack": holds_back,
            "previews": {name: offer.address for name, offer in offers.items()},
        }
        return pack(playback.single(whole, shown, scene, view, focus) | own), offers

    payload, _ = shared(
        "playback", (whole, is_live, view, focus, explains, holds_back, scene["pointsId"]), packed
    )
    handlers: dict[str, Callable[[Any], None]] = {
        "start": _start_at_click,
        "line": _fit_by_hand,
        "resume": _resume,
        "focus": _focus_on,
    }
    mount("player", payload, view=_change_view, aside=take_clicks, **handlers)


def show_race(watch: Watch, label: Callable[[list[Run]], list[str]]) -> None:
    view, first = workspace().experiment.view, watch.runs[0]
    data_key = first.data.derived(("race key", first.settings.intercept), lambda: watch.job.id)
    scene = None if have_one_loss(watch.runs) else _mounted_scene()

    is_live, runs, holds_back = not watch.is_over, watch.runs, workspace().holds_back

    def packed() -> bytes:
        return pack(
            playback.race(runs, label(runs), scene, view, data_key)
            | {"id": watch.job.id, "live": is_live, "holdsBack": holds_back}
        )

    def start(point: list[float]) -> None:
        _start_at_click(point, current_race())

    payload = shared(
        "race playback", (*runs, is_live, view, holds_back, scene["pointsId"] if scene else ""), packed
    )
    mount("race", payload, view=_change_view, start=start, aside=take_clicks)


def _focus_on(epoch: float) -> None:
    screen().focus = float(epoch)


def _change_view(view: dict[str, Any]) -> None:
    workspace().change_view(
        **{name: value for name, value in view.items() if name not in ("hidden", "by_hand")}
    )


def _start_at_click(point: list[float], watch: Watch | None = None) -> None:
    space = workspace()
    problem = (watch or current_job()).runs[0].problem
    weights = Landscape(problem, space.experiment.view).weights_at(point)
    space.change(start=problem.coordinates.as_start(weights))
    space.change_view(by_hand=False)


def _fit_by_hand(ends: list[list[float]]) -> None:
    space, view = workspace(), workspace().experiment.view
    space.change(start=line_through(*ends))
    space.change_view(by_hand=True, reveals=view.reveals and view.by_hand)


def _resume(_: object) -> None:
    workspace().change_view(by_hand=False)
