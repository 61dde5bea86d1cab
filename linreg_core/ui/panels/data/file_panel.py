"""An uploaded file: how it was read, and the controls that read it differently."""

from typing import Any

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import count
from linreg_core.experiment.sources import Upload
from linreg_core.ui.state.intake import read_again
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.controls import bound
from linreg_core.ui.widgets.text import plain, show_notes


def show_file(upload: Upload) -> None:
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
    read_again(source, {name: value for name, value in overrides.items() if value is not None})
