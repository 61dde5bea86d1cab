"""Compare's table of kept models."""

from dataclasses import replace

import streamlit as st

from linreg_core.analysis.standings import Standing
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.ranking import LETTERS, UNKEPT, models_of, ranking, seconds_to_rank
from linreg_core.experiment.studies import MOST_KEPT, KeptModel
from linreg_core.figures.finished import kept_chart
from linreg_core.ui.charts import still
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_frame, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import show_passage


def show_kept(data: Dataset) -> None:
    experiment, frame = workspace().experiment, current_frame()
    models, folds, source = models_of(experiment), experiment.study.fold_count, experiment.selection.source
    seconds = seconds_to_rank(experiment, data)
    size = 16 * len(frame) * sum(2 + len(model.features) for model in models.values())
    result = result_of(
        "kept models",
        (source, *models.items(), folds),
        lambda: ranking(experiment, frame),
        Effort("Cross-validating", size, seconds, size // 2),
    )
    _show_buttons(experiment.as_kept(), UNKEPT not in models)
    if result is None:
        return
    found, tables = result
    show_passage(tables)
    if payload := shared(
        "kept chart", tuple(found.values()), lambda: _packed(found), Effort("Drawing", size)
    ):
        mount("kept", payload, aside=take_clicks)


def _packed(found: dict[str, Standing]) -> bytes | None:
    described = kept_chart(found)
    return still.packed(described) if described else None


def _show_buttons(current: KeptModel, is_kept: bool) -> None:
    kept = workspace().experiment.kept
    with st.container(horizontal=True, vertical_alignment="center"):
        is_full = len(kept) >= MOST_KEPT
        help = (
            f"The table holds {MOST_KEPT}. Remove one first."
            if is_full
            else "Then change the model on Data, and come back."
        )
        button(
            "Keep this model",
            _set_kept,
            (*kept, current),
            type="primary",
            icon=":material/bookmark_add:",
            disabled=is_kept or is_full,
            help=help,
        )
        for at, (letter, model) in enumerate(zip(LETTERS, kept, strict=False)):
            with st.container(horizontal=True, vertical_alignment="center", gap=None, width="content"):
                is_now = current.is_same_model(model)
                button(
                    f"{letter} is in use" if is_now else f"Return to {letter}",
                    _return_to,
                    model,
                    disabled=is_now,
                    key=f"return.{at}",
                )
                button(
                    f"Remove {letter}",
                    _set_kept,
                    kept[:at] + kept[at + 1 :],
                    type="tertiary",
                    icon=":material/close:",
                    key=f"icon.forget.{at}",
                )


def _set_kept(kept: tuple[KeptModel, ...]) -> None:
    space = workspace()
    space.experiment = replace(space.experiment, kept=kept)


def _return_to(model: KeptModel) -> None:
    space = workspace()
    space.experiment = replace(
        space.experiment, selection=model.on(space.work.source), settings=model.settings
    )
