"""The Data page's left side: choosing a source, and each source's own controls."""

from dataclasses import replace
from typing import Any

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.data.generator import Recipe
from linreg_core.data.samples import SAMPLES
from linreg_core.experiment.experiment import Selection
from linreg_core.experiment.sources import Points, Sample, Source, Upload
from linreg_core.formats.shared.files import to_csv
from linreg_core.ui.panels.data import drawing
from linreg_core.ui.panels.shared import uploads
from linreg_core.ui.server.capacity import QUEUE
from linreg_core.ui.state.workspace import shelf_of, workspace
from linreg_core.ui.widgets.controls import bound, setting
from linreg_core.ui.widgets.text import plain, show_notes

_LABELS = {"file": "My file", "paste": "Paste", "generate": "Generate", "sample": "Samples", "draw": "Draw"}
_FRESH: dict[str, Source] = {"generate": Recipe(), "sample": Sample("penguins"), "draw": Points()}
_BASIC = ("points", "noise", "slope", "intercept", "seed")


def show_source() -> None:
    space = workspace()
    source = space.experiment.selection.source
    shelf = space.open_shelf
    shelves = [name for name in _LABELS if name != "file" or name in space.shelves]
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
        _paste_panel()
    if shelf != shelf_of(source):
        return
    match source:
        case Recipe():
            _generator_panel(source)
        case Sample():
            _sample_panel(source)
        case Points():
            drawing.show_panel(source)
        case Upload():
            _file_panel(source)


def _switch(shelf: str | None) -> None:
    space = workspace()
    if shelf in space.shelves:
        space.select(space.shelves[shelf])
    elif shelf in _FRESH:
        space.select(Selection.of(_FRESH[shelf]))
    space.is_pasting = shelf == "paste"


def _paste_panel() -> None:
    space = workspace()
    hint = "Copy cells in a spreadsheet, with their headings, and paste them here."
    bound(st.text_area, "Cells", "cells", space.pasted_text, _use_cells, placeholder=hint)
    st.button("Use these cells")  # the cells are sent on leaving the box, by this button or any other way
    if space.paste_refusal:
        st.error(plain(space.paste_refusal), icon=":material/error:")


def _use_cells(text: str) -> None:
    space, content = workspace(), text.encode()
    space.pasted_text, space.paste_refusal = text, None
    try:
        if text.strip():
            uploads.in_turn(content, lambda: uploads.use_upload("pasted cells", content, {}, pasted=True))
    except InputError as error:
        space.paste_refusal = str(error)


def _generator_panel(recipe: Recipe) -> None:
    def change(**changes: Any) -> None:
        selection = workspace().experiment.selection
        if isinstance(selection.source, Recipe):
            source = replace(selection.source, **changes)
            columns = Selection.of(source) if "features" in changes else selection
            workspace().select(replace(columns, source=source, preparation=selection.preparation))

    def show(names: list[str]) -> None:
        for first in range(0, len(names), 2):
            for column, name in zip(st.columns(2), names[first : first + 2], strict=False):
                with column:
                    setting(recipe, name, change)

    show(list(_BASIC))
    if (more := st.expander("More ways to shape the points", key="generator", on_change="rerun")).open:
        with more:
            show([name for name in declarations(Recipe) if name not in _BASIC])

    def points() -> bytes:
        with QUEUE.turn():
            return to_csv(recipe.frame())

    st.download_button(
        "Download the points", points, "points.csv", "text/csv", on_click="ignore", icon=":material/download:"
    )


def _sample_panel(sample: Sample) -> None:
    def choose(name: str) -> None:
        workspace().select(Selection.of(Sample(name)))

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


def _file_panel(upload: Upload) -> None:
    table = upload.table
    st.markdown(
        f"**{plain(upload.name)}**: {count(len(table.frame), 'row')}, {count(table.frame.shape[1], 'column')}"
    )
    if len(table.sheets) > 1:
        bound(
            st.selectbox,
            "Sheet",
            "sheet",
            table.sheet,
            lambda sheet: _read_again(sheet=sheet),
            options=table.sheets,
        )
    show_notes(table.notes)
    if (
        upload.content is None
        or not (panel := st.expander("Read it differently", key="reading", on_change="rerun")).open
    ):
        return
    with panel:
        choices: dict[str, tuple[str, dict[Any, str]]] = {
            "separator": (
                "Separator",
                {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces"},
            ),
            "decimal": ("Decimal mark", {".": "Point", ",": "Comma"}),
            "day_first": ("Dates", {True: "Day first", False: "Month first"}),
        }
        for name, (label, options) in choices.items():
            if name != "separator" or not table.sheets:
                _override(upload, name, label, options)
        _override(
            upload,
            "header_row",
            "Row with the column names",
            {0: "None", **{row: f"Row {row}" for row in range(1, 101)}},
        )
        types = upload.overrides.get("types", {})
        bound(
            st.multiselect,
            "Treat as categories",
            "categories",
            [name for name, kind in types.items() if kind == "text"],
            lambda names: _read_again(types=dict.fromkeys(names, "text")),
            options=list(table.frame.columns),
        )


def _override(upload: Upload, name: str, label: str, options: dict[Any, str]) -> None:
    chosen = upload.overrides.get(name)
    labels = {"auto": "Automatic", **options}
    value = "auto" if chosen is None or isinstance(chosen, dict) else chosen

    def change(new: Any) -> None:
        _read_again(**{name: None if new == "auto" else new})

    bound(
        st.selectbox, label, f"override.{name}", value, change, options=list(labels), format_func=labels.get
    )


def _read_again(**changes: Any) -> None:
    source = workspace().experiment.selection.source
    if not isinstance(source, Upload):
        raise InputError("That file is no longer the data in use.")
    # Answers about one sheet's columns say nothing about another's.
    overrides = changes if "sheet" in changes else source.overrides | changes
    uploads.read_again(source, {name: value for name, value in overrides.items() if value is not None})
