"""The report of an experiment: its run's, with where the data came from, the kept models and the notes."""

from collections.abc import Iterable

from linreg_core.analysis.report import Context, Section, facts, sections_of
from linreg_core.common.declared import declarations
from linreg_core.common.markup import Passage, Text
from linreg_core.common.progress import finished
from linreg_core.common.words import joined, number_text
from linreg_core.data.generator import Recipe
from linreg_core.data.samples import sample_info
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.ranking import ranking
from linreg_core.experiment.sources import Sample, Source, Upload, is_private, title_of
from linreg_core.experiment.studies import Study
from linreg_core.figures.finished import kept_chart
from linreg_core.formats.report import TITLE, page
from linreg_core.training.run import Run


def write_report(experiment: Experiment, run: Run, notes: str) -> bytes:
    heading = Section("", [*privacy_note([experiment.selection.source])])
    result, *rest = sections_for(experiment, run)
    title = f"{TITLE}: {experiment.selection.description}"
    return page(title, [heading, result, *notes_section(notes), *rest])


def privacy_note(sources: Iterable[Source]) -> list[Text]:
    names = list(dict.fromkeys(title_of(source) for source in sources if is_private(source)))
    return [Text(f"This file holds uploaded or typed data, from {joined(names)}.", "info")] * bool(names)


def notes_section(notes: str) -> list[Section]:
    return [Section("Notes", [Text(notes.strip())])] * bool(notes.strip())


def sections_for(experiment: Experiment, run: Run) -> list[Section]:
    view, selection = experiment.view, experiment.selection
    filters = selection.aside.filter_note(run.data.frame)
    about = [*_about(selection.source), *[Text(filters)] * bool(filters)]
    sections = sections_of(
        run, Context(selection.source, about, view.confidence, view.transformed, view.rmse)
    )
    if experiment.kept:
        found, tables = finished(ranking(experiment, run.data.frame))
        folds = (declarations(Study)["folds"].choices or {})[experiment.study.folds]
        method, chart = Text(f"Exact fits. Cross-validation: {folds.lower()}.", "note"), kept_chart(found)
        sections.append(Section("Kept models", [*tables, method, *([[chart]] if chart else [])]))
    return sections


def _about(source: Source) -> Passage:
    known = {"Source": title_of(source)}
    if isinstance(source, Recipe):
        used = {each.label: getattr(source, name) for name, each in declarations(Recipe).items()}
        known["Recipe"] = ", ".join(
            f"{label.lower()} {number_text(value, 10)}"
            for label, value in used.items()
            if value or label == "Seed"
        )
    elif isinstance(source, Sample):
        known["Credit"] = sample_info(source.name).credit
    elif isinstance(source, Upload) and source.table.notes:
        known["Reading"] = " ".join(source.table.notes)
    return [facts(known)]
