"""What a report says about a run. `formats/report.py` turns it into a page."""

from dataclasses import dataclass, field

import pandas as pd

from linreg_core.analysis import account
from linreg_core.analysis.evaluation import evaluate
from linreg_core.common.declared import declarations
from linreg_core.common.markup import Passage, Text, TextTable
from linreg_core.common.words import count, joined, number_text, rows_text
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.sources import Source
from linreg_core.figures.diagnostics import bands, diagnostics
from linreg_core.figures.finished import fit_chart, loss_chart
from linreg_core.figures.marks import Chart
from linreg_core.figures.picture import Picture
from linreg_core.model.arithmetic import readable
from linreg_core.model.model import Model
from linreg_core.model.parsing import unquoted
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings

_MOST_ROWS_NAMED = 200


@dataclass(frozen=True)
class Section:
    """A list among the `parts` is a row of charts, and a model stands for its equation."""

    title: str
    parts: list[Text | TextTable | Model | list[Chart]]


@dataclass(frozen=True)
class Context:
    """What a page knows about a run, and the run itself does not."""

    source: Source | None = None
    about_data: Passage = field(default_factory=list)
    level: float = 0.95
    transformed: bool = False
    as_rmse: bool = False


def sections_of(run: Run, context: Context) -> list[Section]:
    verdict = Text(run.outcome.message, "good" if run.outcome.status == "converged" else "warning")
    loss, settings = loss_chart([run], context.as_rmse), Section("Settings", [_settings(run)])
    data = Section("Data", [*context.about_data, _rows(run.data), *(Text(note) for note in run.notes)])
    if run.outcome.status == "diverged":
        return [Section("Result", [verdict, [loss]]), data, settings]
    evaluation, picture = evaluate(run), Picture(run.data, run.settings.intercept, context.transformed)
    checks = diagnostics(evaluation, "")[:2]
    band = bands(evaluation, picture, context.level)
    findings = [*map(account.worry, evaluation.findings), *account.other_checks(evaluation)]
    certainty = [*account.disclaimer(evaluation), *account.certainty(evaluation, context.level)]
    return [
        Section("Result", [run.model, [fit_chart(run, picture, context.source), loss], verdict]),
        data,
        settings,
        Section(account.SCORES, [*account.scores(evaluation)]),
        Section(account.WORRIES, [*findings, checks]),
        Section(account.MEANING, [*account.meaning(evaluation)]),
        Section(account.CERTAINTY, [*certainty, *([[band]] if band else [])]),
    ]


def facts(by_name: dict[str, str]) -> TextTable:
    return TextTable(pd.DataFrame({"": by_name}), "facts")


def _rows(data: Dataset) -> TextTable:
    parts = [f"{len(data.train):,} for training"]
    parts += [f"{len(data.test):,} held out (seed {data.preparation.seed})"] if data.test else []
    parts += [f"{len(data.aside):,} set aside"] if data.aside else []
    parts += [f"{dropped:,} dropped"] if (dropped := len(data.frame) - len(data.complete)) else []
    known = {
        "Target": readable(data.target_tree),
        "Features": ", ".join(map(unquoted, data.features)),
        **({"Degree": str(data.preparation.degree)} if data.preparation.degree > 1 else {}),
        "Rows": f"{count(len(data.frame), 'row')}: {joined(parts)}",
    }
    if data.aside:
        known["Set aside"] = rows_text(data.labels(data.aside), _MOST_ROWS_NAMED)
    return facts(known)


def _settings(run: Run) -> TextTable:
    """Those that had any effect, as they were used."""
    settings, known = run.settings, {}
    unused = Settings.optional() - set(settings.in_use) | {
        name for name in ("l1", "l2") if not getattr(settings, name)
    }
    values = vars(settings) | settings.extras | {"schedule": settings.schedule_used}
    for name, declared in declarations(Settings).items():
        if name in unused:
            continue
        if (value := values[name]) is None or isinstance(value, tuple):
            known[declared.label] = declared.unset or "Set by hand"
        elif isinstance(value, bool | str):
            known[declared.label] = (declared.choices or {}).get(str(value), "Yes" if value else "No")
        else:
            known[declared.label] = number_text(value, 10)
    return facts(known)
