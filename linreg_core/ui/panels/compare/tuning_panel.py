"""Compare's search for a degree, and for a penalty."""

from collections.abc import Callable
from dataclasses import replace

import streamlit as st

from linreg_core.analysis.comparison import affordable, good_rate
from linreg_core.analysis.tuning import Tuning, degrees_of, tuning_degree, tuning_penalty, with_penalty
from linreg_core.analysis.validation import seconds_to_validate
from linreg_core.common.words import count, number_text
from linreg_core.data.dataset import Dataset
from linreg_core.training.losses import LOSSES
from linreg_core.training.run import train
from linreg_core.ui.charts.tuning import degree_charts, penalty_charts
from linreg_core.ui.panels.shared import verdict
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_data, current_picture, shared
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import button

_COPIES = 3  # of the rows: a fold's, their terms, and one to factor


def show_degree(data: Dataset) -> None:
    experiment = workspace().experiment
    settings, degree, folds = experiment.settings, data.preparation.degree, _folds(data)
    # Taking a degree changes the data set, but not this answer.
    plain_data = shared(
        "first degree",
        experiment.selection.at_first_degree,
        lambda: data.but(degree=1),
        Effort("Preparing the data", _size(data)),
    )
    seconds = sum(
        seconds_to_validate(plain_data, settings, folds, degree=each)
        for each in degrees_of(plain_data, folds)
    )
    effort = Effort("Cross-validating each degree", _size(data), seconds)
    if not (
        found := result_of(
            "degrees",
            (plain_data, settings, folds),
            lambda: tuning_degree(plain_data, settings, folds, 0),
            effort,
        )
    ):
        return

    def take(at: int) -> None:
        workspace().prepare(degree=int(found.values[int(at)]))

    _show_choices(
        found,
        [f"degree {value:.0f}" for value in found.values],
        "Use",
        take,
        f" The model has degree {degree}.",
    )
    is_marked = not workspace().holds_back
    picture, measure = current_picture(), LOSSES[settings.loss].measure
    mount(
        "tuner",
        shared(
            "tuner",
            (found, picture, is_marked),
            lambda: degree_charts(found, picture, measure, degree, is_marked),
        ),
        take=take,
    )


def show_penalty(data: Dataset) -> None:
    experiment = workspace().experiment
    kind, folds = experiment.study.penalty, _folds(data)
    settings = with_penalty(experiment.settings, kind, 1)
    effort = Effort(
        "Cross-validating each penalty", _size(data), seconds_to_validate(data, settings, folds, 20)
    )
    if not (
        found := result_of(
            "penalties",
            (data, settings, folds),
            lambda: tuning_penalty(data, kind, settings, folds, 0),
            effort,
        )
    ):
        return

    def take(at: int) -> None:
        _train_with(kind, float(found.values[int(at)]))

    name, measure = f"{kind.upper()} penalty", LOSSES[settings.loss].measure
    _show_choices(
        found, [f"{kind.upper()} = {number_text(value)}" for value in found.values], "Train with", take
    )
    is_marked = not workspace().holds_back
    mount(
        "tuner",
        shared("tuner", (found, is_marked), lambda: penalty_charts(found, data, name, measure, is_marked)),
        take=take,
    )


def _folds(data: Dataset) -> int:
    return min(workspace().experiment.study.fold_count or len(data.train), len(data.train))


def _size(data: Dataset) -> int:
    return _COPIES * 8 * len(data.train) * (len(data.basis.columns) + 2)


def _show_choices(
    found: Tuning, names: list[str], verb: str, take: Callable[[int], None], more: str = ""
) -> None:
    if verdict.is_held_back("best choice is"):
        return
    best, simplest = found.best, found.simplest
    sentence = f"Rows left out are predicted best with **{names[best]}**"
    sentence += (
        "." if best == simplest else f", but **{names[simplest]}** is simpler and within one standard error."
    )
    if skipped := found.validations[best].skipped:
        more += f" Left out {count(skipped, 'row')} that the other folds could not predict."
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(sentence + more, width="stretch")
        for at in dict.fromkeys([best, simplest]):
            button(f"{verb} {names[at]}", take, at)


def _train_with(kind: str, strength: float) -> None:
    """With an optimizer that can rest on a penalty's minimum, at a rate and for long enough to get there."""
    space, data = workspace(), current_data()
    settings = replace(with_penalty(space.experiment.settings, kind, strength), optimizer="proximal_sgd")
    if settings.is_quadratic and settings.batch_size is None:
        settings = replace(settings, learning_rate=good_rate(data, affordable(data, settings, optimizers=1)))
        for epochs in (1_000, 10_000):
            if epochs > settings.epochs and train(data, settings).outcome.status != "converged":
                settings = replace(settings, epochs=epochs)
    space.experiment = replace(space.experiment, settings=settings)
    space.change_view(by_hand=False)
    screen().next_page = "train"
