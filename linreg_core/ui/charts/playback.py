"""Runs -> what the player needs to replay them."""

from dataclasses import asdict
from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.declared import declarations
from linreg_core.experiment.experiment import View
from linreg_core.figures.loss_curves import Measure, have_one_loss
from linreg_core.figures.marks import Chart, padded, shortened
from linreg_core.model.equation import Equation
from linreg_core.training.run import Run
from linreg_core.training.timeline import Timeline, timeline_of
from linreg_core.ui.charts.landscape import Landscape
from linreg_core.ui.charts.scene import POINTS
from linreg_core.ui.charts.steps import MOST_WEIGHTS, steps_of

_MAX_NUMBERS = 90_000  # a history larger than this is sent with some epochs left out
_NEAR_FRAMES = 100
_SECONDS, _FIRST_BATCH_SECONDS = 4.0, 0.3
_VIEW_CONTROLS = {
    name: {"label": each.label, "help": each.help, "choices": each.choices}
    for name, each in declarations(View).items()
    if name not in ("hidden", "confidence", "rmse")
}


def single(whole: Run, run: Run, scene: Chart, view: View, focus: float | None) -> dict[str, Any]:
    """`run` is the `whole` run, or its part up to an early stop. All frames near epoch `focus` are sent."""
    problem, timeline = run.problem, timeline_of(run)
    size = (
        6
        + 2 * len(run.model.parameters)
        + problem.size
        + 9 * min(problem.size, MOST_WEIGHTS) * view.this_step
    )
    frames = _frames_sent(len(timeline.epochs) - 1, size)
    if focus is not None:
        near = np.searchsorted(timeline.epochs, focus) + np.arange(-_NEAR_FRAMES, _NEAR_FRAMES + 1)
        frames = np.union1d(frames, np.clip(near, 0, frames[-1]))
    epochs, weights = timeline.epochs[frames], timeline.weights[frames]
    parameters, equation = problem.coordinates.parameters(weights), Equation(problem.basis)
    has_test = run.data.test is not None and np.ptp(run.data.test.y) > 0
    model = {
        "parameters": parameters,
        "numbers": equation.numbers(parameters),
        "spreads": problem.factor.term_spreads,
        "rSquared": problem.r_squared(weights),
        "testRSquared": problem.r_squared(weights, held_out=True) if has_test else None,
        "names": shortened(problem.data, problem.coordinates.names),
        "weights": weights if run.settings.penalised else None,
        "objective": problem.objective.unit * problem.objective.value(weights)
        if run.settings.penalised
        else None,
        "rates": run.rates[np.ceil(epochs).astype(int)] if run.settings.decays else None,
        "marks": _marks(run),
    }
    measure, labels = Measure([run], view.rmse), [run.settings.optimizer_label]
    shared = _shared(
        [run], labels, epochs, [weights], measure, view, equation, _count_before(frames, timeline)
    )
    return shared | {
        "dataKey": scene["key"],
        "scene": _with_start_in_view(scene, run),
        "model": model,
        "moments": frames,
        "step": steps_of(run, timeline, frames) if view.this_step else None,
        "batches": _batches(run, timeline, frames),
        "earlyStop": measure.early_stop(whole, run, _frames_sent(whole.epochs, size))
        if whole.epochs
        else None,
    }


def race(
    runs: list[Run], labels: list[str], scene: Chart | None, view: View, data_key: str
) -> dict[str, Any]:
    """Different losses have different landscapes, so their runs are given a `scene` to meet on."""
    timelines = list(map(timeline_of, runs))
    moments = np.unique(np.concatenate([timeline.epochs for timeline in timelines]))
    sent = moments[_frames_sent(len(moments) - 1, (8 + runs[0].problem.size * bool(scene)) * len(runs))]
    epochs = np.union1d(sent, [run.epochs for run in runs])  # a run that ends early must end on a frame
    histories = [each.weights_at(epochs[epochs <= each.epochs[-1]]) for each in timelines]
    equation = Equation(runs[0].problem.basis)
    payload: dict[str, Any] = _shared(
        runs, labels, epochs, histories, Measure(runs, view.rmse), view, equation
    ) | {"dataKey": data_key}
    if scene:
        for track, run, weights in zip(payload["tracks"], runs, histories, strict=True):
            track["parameters"] = run.problem.coordinates.parameters(weights)
        payload["scene"] = _with_start_in_view(scene, runs[0])
    return payload


def _shared(
    runs: list[Run],
    labels: list[str],
    epochs: Array,
    histories: list[Array],
    measure: Measure,
    view: View,
    equation: Equation,
    single_steps: int = 0,
) -> dict[str, Any]:
    """`histories` holds each run's weights at `epochs`, of which the first are `single_steps`."""
    first = runs[0].problem
    landscape, in_first_terms = Landscape(first, view), []
    tracks: list[dict[str, Any]] = []
    for run, label, weights in zip(runs, labels, histories, strict=True):
        is_tested = run.data.test is not None and len(runs) == 1
        curves = {
            "loss": measure.of(run, weights),
            "testLoss": measure.of(run, weights, True) if is_tested else None,
        }
        if (run.settings.scaling, run.problem.coordinates.target) != (
            first.settings.scaling,
            first.coordinates.target,
        ):
            weights = first.coordinates.weights(run.problem.coordinates.parameters(weights))
        in_first_terms.append(weights)
        tracks.append({"label": label, **curves, "path": landscape.path(weights)})
    steady = [run.outcome.status != "diverged" for run in runs]
    in_view = [track for track, is_steady in zip(tracks, steady, strict=True) if is_steady] or tracks
    reached = [track[name] for track in in_view for name in ("loss", "testLoss") if track[name] is not None]
    writing = {
        "target": shortened(first.data, [first.basis.target.name])[0],
        "hasIntercept": equation.basis.intercept,
        "labels": shortened(first.data, equation.labels),
        "reach": equation.reach,
    }
    has_landscape = "landscape" not in view.hidden and have_one_loss(runs)
    return {
        "kind": "player",
        "writing": writing,
        "view": asdict(view),
        "viewControls": _VIEW_CONTROLS,
        "epochs": epochs,
        "lastEpoch": runs[0].settings.epochs if any(steady) else max(1, int(epochs[-1])),
        "times": _pace(runs, histories, epochs, single_steps),
        "tracks": tracks,
        "loss": measure.axis(reached, epochs, steady),
        "landscape": landscape.describe(in_first_terms, steady) if has_landscape else None,
    }


def _count_before(frames: np.ndarray, timeline: Timeline) -> int:
    """How many of the frames after the first are single steps."""
    return int(np.count_nonzero(frames[1:] <= len(timeline.batches)))


def _batches(run: Run, timeline: Timeline, frames: np.ndarray) -> Chart | None:
    if not timeline.batches:
        return None
    labels = run.data.labels(run.data.train).to_numpy()
    rows = [labels[timeline.batches[at - 1]] for at in frames[1 : 1 + _count_before(frames, timeline)]]
    return {"stepsAnEpoch": run.problem.steps_an_epoch, "rows": rows}


def _marks(run: Run) -> Chart:
    shape = run.settings.shape
    bend = None if run.settings.is_quadratic else shape.high / shape.curvature * (not shape.has_kink)
    return {"bend": bend, "above": 0.5 if bend is None else shape.high / (shape.high - shape.low)}


def _frames_sent(last: int, numbers_a_frame: int) -> np.ndarray:
    frames = max(200, _MAX_NUMBERS // numbers_a_frame)
    if last < frames:
        return np.arange(last + 1)
    stride = (2 * last // frames) | 1  # odd, so that a zigzag still shows both sides
    return np.unique([*range(frames // 2), *range(frames // 2, last, stride), last])


def _pace(runs: list[Run], histories: list[Array], epochs: Array, single_steps: int) -> Array:
    """When each frame is due, in seconds: slowly while the line moves, quickly through a flat tail."""
    span = np.diff(epochs).astype(float)
    descent, movement = np.zeros((2, len(span)))
    for run, weights in zip(runs, histories, strict=True):
        distance = np.sqrt(np.maximum(run.problem.objective.gap(weights), 0))
        moved = run.problem.objective.movement(np.diff(weights, axis=0))
        # Movement far outside the picture earns no more time than movement across it.
        moved = np.minimum(moved, 2 * max(distance[0], 1))
        descent[: len(moved)] += _shares(np.abs(np.diff(np.minimum.accumulate(distance))) ** 0.7)
        movement[: len(moved)] += _shares(moved**0.7)
    shares = 0.45 * _shares(descent) + 0.4 * _shares(movement) + 0.15 * _shares(span)
    # A single leap should not take the whole show.
    seconds = np.minimum(_SECONDS * _shares(shares), 1.2)
    # The first batches stay lit for long enough to be seen, and then ever more briefly.
    seconds[:single_steps] = np.maximum(
        seconds[:single_steps], _FIRST_BATCH_SECONDS * 0.9 ** np.arange(single_steps)
    )
    return np.concatenate([[0], np.cumsum(seconds)])


def _shares(amounts: Array) -> Array:
    return amounts / (amounts.sum() or 1)


def _with_start_in_view(scene: dict[str, Any], run: Run) -> dict[str, Any]:
    """Without its points, and with the predictions' axis widened for the starting line, at most threefold."""
    name = "yAxis" if scene["curves"] else "xAxis"
    low, high = scene[name]["range"]
    start = np.nanquantile(scene["terms"] @ run.problem.coordinates.parameters(run.weights[0]), [0.1, 0.9])
    if scene["wayBack"] is not None:
        start = np.sort(np.interp(start, *scene["wayBack"]))
    lowest, highest = np.clip(start, 2 * low - high, 2 * high - low)
    rest = {key: value for key, value in scene.items() if key not in POINTS}
    return rest | {name: scene[name] | {"range": padded(min(low, lowest), max(high, highest), 0.02)}}
