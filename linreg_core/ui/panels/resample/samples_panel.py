"""The Resample page: its few controls, and the pictures."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import streamlit as st

from linreg_core.analysis.resampling import (
    Bootstrap,
    NewSamples,
    Resamples,
    Sampler,
    Shuffle,
    resampling,
    seconds_to_resample,
)
from linreg_core.common.declared import MAX_SEED, declarations
from linreg_core.common.words import count, percent
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.experiment.studies import Study
from linreg_core.figures.marks import shortened
from linreg_core.model.basis import Basis
from linreg_core.training.run import exact
from linreg_core.ui.charts import samples
from linreg_core.ui.panels.resample.story import story_of
from linreg_core.ui.panels.shared import verdict
from linreg_core.ui.panels.shared.progress import result_of
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_picture, shared
from linreg_core.ui.state.visitor import own
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack
from linreg_core.ui.widgets.controls import bound, button, options_of, setting
from linreg_core.ui.widgets.text import plain, show_notes

_SAMPLE_COPIES = 4  # its rows, their terms, and the work of factoring those


@dataclass
class _Picked:
    """The sample whose points are on show."""

    number: int = 0  # from 1; 0 is the data itself
    among: str = ""


def show_samples(data: Dataset) -> None:
    space = workspace()
    experiment = space.experiment
    study, settings, source = experiment.study, experiment.settings, experiment.selection.source
    method = "bootstrap" if study.samples == "new" and not isinstance(source, Recipe) else study.samples
    names = _coefficient_names(data, data.basis_for(settings.intercept), method)
    at = study.coefficient if study.coefficient in names else next((each for each in names if each), 0)
    _show_controls(study, method, names, at)

    size = study.size or min(len(data.train), int(declarations(Study)["size"].high))
    sampler: Sampler = (Shuffle if method == "shuffle" else Bootstrap)(data, len(data.train), study.seed)
    if method == "new" and isinstance(source, Recipe):
        sampler = NewSamples(data, size, study.seed, source)
    key = (data, settings, method, sampler.size, study.seed, study.times)
    effort = Effort(
        "Fitting the samples",
        _SAMPLE_COPIES * 8 * sampler.at_once * sampler.size * (len(data.basis.terms) + 2),
        seconds_to_resample(sampler, settings, study.times),
    )
    if found := result_of("samples", key, lambda: resampling(sampler, settings, study.times), effort):
        _show_found(sampler, found, at, names[at], str(hash(key)))


def _coefficient_names(data: Dataset, basis: Basis, method: str) -> dict[int, str]:
    """By position. Shuffling says nothing about an intercept."""
    is_line = len(basis.terms) == 1 and basis.terms[0].degree == len(basis.terms[0].quantities)
    names = (
        ["slope"] if is_line else [f"coefficient of {name}" for name in shortened(data, basis.shown_names)]
    )
    return dict(enumerate(names, start=1)) | (
        {0: "intercept"} if basis.intercept and method != "shuffle" else {}
    )


def _show_controls(study: Study, method: str, names: dict[int, str], at: int) -> None:
    space = workspace()
    change, is_generated = space.change_study, isinstance(space.work.source, Recipe)
    with st.container(horizontal=True, vertical_alignment="bottom", gap="medium", key="study_controls"):
        methods = [
            name for name in declarations(Study)["samples"].choices or () if is_generated or name != "new"
        ]
        options_of(study, "samples", change, value=method, options=methods)
        options_of(study, "times", change)
        button("Again", lambda: change(seed=(study.seed + 1) % MAX_SEED), icon=":material/casino:")
        if method == "new":
            setting(study, "size", change, width=240)
        if len(names) > 1:
            menu = {"options": list(names), "format_func": names.get, "width": 220}
            bound(
                st.selectbox, "Histogram of", "coefficient", at, lambda new: change(coefficient=new), **menu
            )


def _show_found(sampler: Sampler, found: Resamples, at: int, name: str, identity: str) -> None:
    experiment, picked, picture = workspace().experiment, own(_Picked), current_picture()
    settings, level, times = experiment.settings, experiment.view.confidence, len(found.coefficients)
    if picked.among != identity:
        picked.number, picked.among = 0, identity
    number = picked.number

    def described() -> tuple[str, bytes]:
        story = story_of(sampler, settings, found, at, name, level)
        references = (
            picture.references(experiment.selection.source) if isinstance(sampler, NewSamples) else []
        )
        references = [line for line in references if line["role"] == "truth"]
        references = references or picture.curves(exact(sampler.data, settings), "dash", "your fit", "ink")
        payload = {
            "kind": "samples",
            "id": identity,
            "lines": samples.lines_of(
                picture, found, references, sampler.sample(number - 1) if number else None
            ),
            "histogram": samples.histogram_of(found.coefficients[:, at], name, story.marks),
            "intervals": None
            if story.intervals is None
            else samples.intervals_of(story.intervals, name, story.truth, percent(level)),
            "standsOut": np.resize(story.stands_out, times),
            "why": story.why,
            "picked": number - 1 if number else None,
        }
        return story.sentence, pack(payload)

    sentence, payload = shared(
        "sample charts", (found, picture, at, level, number), described, Effort("Drawing", 16 * sampler.size)
    )
    if not verdict.is_held_back("result is"):
        st.markdown(plain(sentence))
    mount(
        "samples",
        payload,
        pick=lambda place: setattr(picked, "number", 0 if place + 1 == number else int(place) + 1),
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if picture.along:
            menu = {
                "options": range(times + 1),
                "format_func": _sample_name,
                "width": 190,
                "help": "Or click a line.",
            }
            bound(
                st.selectbox,
                "Show the points of",
                "picked",
                number,
                partial(setattr, picked, "number"),
                **menu,
            )
        unusable = int((~found.is_usable).sum())
        notes = [
            f"Left out {count(unusable, 'sample')} with a constant column, a missing level or too few rows."
        ] * bool(unusable)
        show_notes([*notes, "These are exact fits, not training runs."])


def _sample_name(number: int) -> str:
    return f"Sample {number:,}" if number else "The data"
