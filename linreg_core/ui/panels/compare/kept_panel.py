"""Compare's table of kept models."""

from dataclasses import replace

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.standings import Standing, standings
from linreg_core.analysis.validation import seconds_to_validate
from linreg_core.common.errors import InputError
from linreg_core.common.progress import Steps
from linreg_core.common.words import count, number_text
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.studies import MOST_KEPT, KeptModel
from linreg_core.model.parsing import unquoted
from linreg_core.training.losses import LOSSES
from linreg_core.ui.charts import still
from linreg_core.ui.charts.marks import shortened
from linreg_core.ui.charts.tuning import kept_chart
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_frame, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain, show_notes, show_table

_LETTERS = "ABCDEFGH"
_LONGEST_TERMS = 90


def show_kept(data: Dataset) -> None:
    experiment, frame = workspace().experiment, current_frame()
    current, kept, source = experiment.as_kept(), experiment.kept, experiment.selection.source
    is_kept = any(map(current.is_same_model, kept))
    models = dict(zip(_LETTERS, kept, strict=False)) | ({} if is_kept else {"Now": current})
    folds = experiment.study.fold_count

    def work() -> Steps[tuple[dict[str, Standing], list[str]]]:
        entries, faults = {}, []
        for name, model in models.items():
            try:
                entries[name] = model.on(source).dataset(frame), model.settings
            except InputError as error:
                faults.append(f"Model {name} no longer applies. {error}")
            yield 0.0
        return dict(
            zip(entries, (yield from standings(list(entries.values()), folds, 0)), strict=True)
        ), faults

    seconds = sum(
        seconds_to_validate(data, model.settings, folds or len(data.train)) for model in models.values()
    )
    size = 16 * len(frame) * sum(2 + len(model.features) for model in models.values())
    result = result_of(
        "kept models",
        (source, *models.items(), folds),
        work,
        Effort("Cross-validating", size, seconds, size // 2),
    )
    _show_buttons(current, is_kept)
    if result is None:
        return
    found, faults = result
    for fault in faults:
        st.warning(plain(fault), icon=":material/warning:")
    groups = list(dict.fromkeys(each.group for each in found.values()))
    for group in groups:
        _show_group(
            {name: each for name, each in found.items() if each.group == group},
            list(found),
            is_one_of_many=len(groups) > 1,
        )
    if payload := shared(
        "kept chart", tuple(found.values()), lambda: _packed(found), Effort("Drawing", size)
    ):
        mount("kept", payload, aside=take_clicks)


def _packed(found: dict[str, Standing]) -> bytes | None:
    described = kept_chart(list(found.values()), list(found))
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
        for at, (letter, model) in enumerate(zip(_LETTERS, kept, strict=False)):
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
                    key=f"forget.{at}",
                )


def _show_group(found: dict[str, Standing], all_names: list[str], is_one_of_many: bool) -> None:
    first = next(iter(found.values()))
    weighted = ", weighted" * (first.data.train.weights is not None)
    about = f"{first.model.basis.target.name} on {count(len(first.data.train), 'training row')}{weighted}"
    st.markdown(
        f"**{plain(about)}**, by "
        f"{LOSSES[first.settings.loss].measure}{'. Not comparable with the other tables.' * is_one_of_many}"
    )
    best = min(found, key=lambda name: found[name].validation.mean)
    rows = {}
    for name, each in found.items():
        inference, test, validation = each.inference, each.f_test, each.validation
        p_value = (
            ""
            if test is None
            else "p < 0.0001"
            if test.p_value < 1e-4
            else f"p = {number_text(test.p_value, 2)}"
        )
        rows[f"{name}: {_terms(each)}"] = {
            "Training loss": number_text(each.training),
            "Cross-validated": "★ " * (name == best and len(found) > 1)
            + f"{number_text(validation.mean)} ± {_figure(validation.std_error, 2)}",
            "Adjusted R²": _figure(inference.adjusted_r_squared if inference else np.nan, 4),
            "AIC": _figure(inference.aic if inference else np.nan, 6),
            "F test": "–"
            if test is None
            else f"against {all_names[test.against]}: F = {_figure(test.statistic, 5)}, {p_value}",
        }
    show_table(pd.DataFrame.from_dict(rows, orient="index"), "short")
    show_notes(
        f"{name}: {count(each.validation.skipped, 'row')} left out, which the other folds could not predict."
        for name, each in found.items()
        if each.validation.skipped
    )


def _figure(value: float, digits: int) -> str:
    return number_text(value, digits) if np.isfinite(value) else "–"


def _terms(standing: Standing) -> str:
    data, settings = standing.data, standing.settings
    terms = ", ".join(shortened(data, list(map(unquoted, data.features))))
    parts = [terms if len(terms) <= _LONGEST_TERMS else count(len(data.features), "feature")]
    parts += [f"degree {data.preparation.degree}"] * (data.preparation.degree > 1) + ["no intercept"] * (
        not settings.intercept
    )
    parts += [
        f"{name} {number_text(value)}" for name, value in (("L1", settings.l1), ("L2", settings.l2)) if value
    ]
    return "; ".join(parts)


def _set_kept(kept: tuple[KeptModel, ...]) -> None:
    space = workspace()
    space.experiment = replace(space.experiment, kept=kept)


def _return_to(model: KeptModel) -> None:
    space = workspace()
    space.experiment = replace(
        space.experiment, selection=model.on(space.work.source), settings=model.settings
    )
