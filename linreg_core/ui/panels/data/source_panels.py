"""The Data page's left side: choosing a source, and each source's own controls."""

from dataclasses import replace
from typing import Any

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.data.generator import Recipe
from linreg_core.data.samples import SAMPLES
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, Sample, Source, Upload
from linreg_core.formats.shared.files import to_csv
from linreg_core.ui.panels.data import drawing, file_panel, paste_box
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound, setting
from linreg_core.ui.widgets.downloads import download_button
from linreg_core.ui.widgets.text import plain

_LABELS = {"file": "My file", "paste": "Paste", "generate": "Generate", "sample": "Samples", "draw": "Draw"}
_FRESH: dict[str, Source] = {"generate": Recipe(), "sample": Sample("penguins"), "draw": Points()}
_CSV_COPIES = 5  # as text a number takes over twice its bytes, and the text is copied once
_BASIC = ("points", "noise", "slope", "intercept", "seed")


def show_source() -> None:
    space = workspace()
    source = space.experiment.selection.source
    shelf = space.open_shelf
    shelves = [name for name in _LABELS if name != "file" or space.history.on_shelf(name)]
    bound(
        st.segmented_control,
        "Source",
        "source",
        shelf if shelf in shelves else None,
        _switch,
        options=shelves,
        format_func=_LABELS.get,
        required=True,
        width="stretch",
        label_visibility="collapsed",
    )
    if shelf == "paste":
        paste_box.show_box()
    if shelf != space.work.shelf:
        return
    match source:
        case Recipe():
            _generator_panel(source)
        case Sample():
            _sample_panel(source)
        case Points():
            drawing.show_panel(source)
        case Upload():
            file_panel.show_file(source)


def _switch(shelf: str | None) -> None:
    space = workspace()
    if earlier := space.history.on_shelf(shelf or ""):
        space.open(earlier)
    elif shelf in _FRESH:
        space.bring(Selection.of(_FRESH[shelf]))
    space.is_pasting = shelf == "paste"


def _generator_panel(recipe: Recipe) -> None:
    def change(**changes: Any) -> None:
        selection = workspace().experiment.selection
        if isinstance(selection.source, Recipe):
            source = replace(selection.source, **changes)
            changed = Selection.of(source) if "features" in changes else selection.with_source(source)
            workspace().select(replace(changed, preparation=selection.preparation))

    def show(names: list[str]) -> None:
        for first in range(0, len(names), 2):
            for column, name in zip(st.columns(2), names[first : first + 2], strict=False):
                with column:
                    setting(recipe, name, change)

    show(list(_BASIC))
    if (more := st.expander("More ways to shape the points", key="generator", on_change="rerun")).open:
        with more:
            show([name for name in declarations(Recipe) if name not in _BASIC])

    def offer() -> Offer:
        return Offer(lambda: to_csv(recipe.frame()), recipe, Effort(size=_CSV_COPIES * recipe.size))

    download_button("Download the points", "points", "points.csv", offer)


def _sample_panel(sample: Sample) -> None:
    def choose(name: str) -> None:
        workspace().vary(Selection.of(Sample(name)))

    bound(
        st.selectbox,
        "Sample",
        "sample",
        sample.name,
        choose,
        options=list(SAMPLES),
        format_func=lambda name: SAMPLES[name].title,
    )
    st.markdown(plain(SAMPLES[sample.name].shows))
    st.caption(plain(SAMPLES[sample.name].credit))
