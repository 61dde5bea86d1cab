"""An experiment's kept models and its current one, in tables."""

import numpy as np
import pandas as pd

from linreg_core.analysis.standings import Standing, standings
from linreg_core.analysis.validation import seconds_to_validate
from linreg_core.common.errors import InputError
from linreg_core.common.markup import Passage, Text, TextTable
from linreg_core.common.progress import Steps
from linreg_core.common.words import count, figure_text, number_text, p_text
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.studies import KeptModel
from linreg_core.figures.marks import shortened
from linreg_core.model.parsing import unquoted
from linreg_core.training.losses import LOSSES

LETTERS, UNKEPT = "ABCDEFGH", "Now"
_LONGEST_TERMS = 90


def models_of(experiment: Experiment) -> dict[str, KeptModel]:
    """By name."""
    current = experiment.as_kept()
    is_kept = any(map(current.is_same_model, experiment.kept))
    return dict(zip(LETTERS, experiment.kept, strict=False)) | ({} if is_kept else {UNKEPT: current})


def seconds_to_rank(experiment: Experiment, data: Dataset) -> float:
    folds = experiment.study.fold_count or len(data.train)
    return sum(seconds_to_validate(data, model.settings, folds) for model in models_of(experiment).values())


def ranking(experiment: Experiment, frame: pd.DataFrame) -> Steps[tuple[dict[str, Standing], Passage]]:
    """Models that can be compared share a table."""
    entries, passage = {}, Passage()
    for name, model in models_of(experiment).items():
        try:
            entries[name] = model.on(experiment.selection.source).dataset(frame), model.settings
        except InputError as error:
            passage.append(Text(f"Model {name} no longer applies. {error}", "warning"))
        yield 0.0
    results = yield from standings(list(entries.values()), experiment.study.fold_count, 0)
    found = dict(zip(entries, results, strict=True))
    groups = list(dict.fromkeys(each.group for each in results))
    for group in groups:
        members = {name: each for name, each in found.items() if each.group == group}
        passage += _table(members, list(found), is_one_of_many=len(groups) > 1)
    return found, passage


def _table(found: dict[str, Standing], all_names: list[str], is_one_of_many: bool) -> Passage:
    first = next(iter(found.values()))
    weighted = ", weighted" * (first.data.train.weights is not None)
    heading = Text(
        "by "
        f"{LOSSES[first.settings.loss].measure}{'. Not comparable with the other tables.' * is_one_of_many}",
        lead=f"{first.model.basis.target.name} on {count(len(first.data.train), 'training row')}{weighted},",
    )
    best, rows = min(found, key=lambda name: found[name].validation.mean), {}
    for name, each in found.items():
        inference, validation = each.inference, each.validation
        error = figure_text(validation.std_error, 2)
        star = "★ " * (name == best and len(found) > 1)
        rows[f"{name}: {_terms(each)}"] = {
            "Training loss": number_text(each.training),
            "Cross-validated": f"{star}{number_text(validation.mean)} ± {error}",
            "Adjusted R²": figure_text(inference.adjusted_r_squared if inference else np.nan),
            "AIC": figure_text(inference.aic if inference else np.nan, 6),
            "F test": _f_test(each, all_names),
        }
    notes = [
        Text(f"{name} leaves out {count(skipped, 'row')} that the other folds could not predict.", "note")
        for name, each in found.items()
        if (skipped := each.validation.skipped)
    ]
    return [heading, TextTable(pd.DataFrame.from_dict(rows, orient="index"), "short"), *notes]


def _f_test(standing: Standing, all_names: list[str]) -> str:
    if (test := standing.f_test) is None:
        return "–"
    p_value = f"p = {p_text(test.p_value)}".replace("= <", "<")
    return f"against {all_names[test.against]}: F = {figure_text(test.statistic, 5)}, {p_value}"


def _terms(standing: Standing) -> str:
    data, settings = standing.data, standing.settings
    terms = ", ".join(shortened(data, list(map(unquoted, data.features))))
    parts = [terms if len(terms) <= _LONGEST_TERMS else count(len(data.features), "feature")]
    parts += [f"degree {data.preparation.degree}"] * (data.preparation.degree > 1)
    parts += ["no intercept"] * (not settings.intercept)
    penalties = {"L1": settings.l1, "L2": settings.l2}
    return "; ".join(
        [*parts, *(f"{name} {number_text(value)}" for name, value in penalties.items() if value)]
    )
