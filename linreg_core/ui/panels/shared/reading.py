"""The panel that corrects how a file is read, beside its raw cells. Every file on every page uses it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.words import short_names
from linreg_core.data.column import kind_of
from linreg_core.data.reading import ONE_COLUMN, RawCells, Table, raw_cells
from linreg_core.data.reading.overrides import WHOLE_FILE
from linreg_core.experiment.corrections import (
    TYPES,
    Overrides,
    Refused,
    can_be_corrected,
    choices,
    chosen,
    code_text,
    corrected,
    typed_code,
)
from linreg_core.experiment.sources import Upload
from linreg_core.ui.state.intake import reading_effort
from linreg_core.ui.state.results import remember
from linreg_core.ui.widgets.controls import bound, button
from linreg_core.ui.widgets.text import plain

_RAW_ROWS, _VISIBLE_ROWS, _ROW_HEIGHT = 300, 9, 28
_CONTROL_WIDTH = 178
_SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar", " ": "Spaces", ONE_COLUMN: "None"}
_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "cp1252": "Western",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1257": "Baltic",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp874": "Thai",
    "cp932": "Shift-JIS",
    "gb18030": "GBK",
    "cp950": "Big5",
    "cp949": "Korean",
}


def show_reading(
    file: Upload | Refused, read: Callable[[Overrides], object], place: str, is_open: bool = False
) -> None:
    """`read` gets the overrides after each correction. `place` tells apart the panels of one page."""
    if not can_be_corrected(file):
        return
    # Refused cells have their panel beside other data, which "it" would seem to mean.
    is_in_box = isinstance(file, Refused) and file.pasted and file.replaces is None
    label = "Read the pasted cells differently" if is_in_box else "Read it differently"
    panel = st.expander(label, is_open, key=f"reading.{place}", on_change="rerun")
    if panel.open:
        with panel:
            _Form(file, read, place).show()
    for number, choice in enumerate(choices(file.overrides)):
        with st.container(horizontal=True, vertical_alignment="center", key=f"choice.{place}.{number}"):
            st.caption(plain(choice.text), width="content")
            key = f"take_back.{place}.{number}"
            button("Take back", read, choice.without, key=key, type="tertiary", icon=":material/undo:")


def show_refusal(refused: Refused, label: str, dismiss: Callable[[], object]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="refusal"):
        st.error(plain(refused.cause), icon=":material/error:")
        button(label, dismiss)


@dataclass
class _Form:
    file: Upload | Refused
    read: Callable[[Overrides], object]
    place: str

    def cells(self) -> RawCells | None:
        """The raw cells, split as the table was, if there are any."""
        content, table = self.file.content or b"", self.file.table
        given = self.file.overrides | {"encoding": "utf-8"} if self.file.pasted else self.file.overrides
        options: dict[str, Any] = {
            key: given.get(key, getattr(table, key, None)) for key in ("sheet", "separator", "encoding")
        } | {"transpose": given.get("transpose", False), "max_rows": _RAW_ROWS}

        def look() -> RawCells | None:
            try:
                return raw_cells(content, **options)
            except InputError:
                return None

        return remember(f"cells.{self.place}", (content, *options.values()), look, reading_effort(content))

    def show(self) -> None:
        raw, table = self.cells(), self.file.table
        view, controls = st.columns(2)
        if raw is None:
            view.caption("Read this way, the file has no cells to show.")
        else:
            height = 38 + _ROW_HEIGHT * min(len(raw.cells), _VISIBLE_ROWS)
            view.dataframe(raw.cells.rename(columns=str), height=height, row_height=_ROW_HEIGHT)
        with controls, st.container(horizontal=True, vertical_alignment="bottom", key=f"form.{self.place}"):
            self._file_controls(raw.sheets if raw else (), table)
        if table is not None:
            self._rows_to_keep(table)
            with st.container(horizontal=True, key=f"column_form.{self.place}"):
                self._column_controls(table)

    def _file_controls(self, sheets: tuple[str, ...], table: Table | None) -> None:
        if len(sheets) > 1:
            self._menu("Sheet to read", "sheet", {name: name for name in sheets}, table and table.sheet)
        rows = {0: "None"} | {row: f"Row {row}" for row in range(1, _RAW_ROWS + 1)}
        self._menu("Header row", "header_row", rows, table and table.header_row)
        if not sheets and (table is None or table.separator):
            self._menu("Separator", "separator", _SEPARATORS, table and table.separator)
        if not sheets and not self.file.pasted and (table is None or table.encoding):
            self._menu("Encoding", "encoding", _ENCODINGS, table and str(table.encoding).removesuffix("-sig"))
        self._menu("Decimal mark", "decimal", {".": "Point", ",": "Comma"})
        self._menu("Date order", "day_first", {True: "Day first", False: "Month first"})
        self._codes("Missing codes")
        is_swapped = bool(self.file.overrides.get("transpose"))
        self._control(st.toggle, "Swap rows and columns", "transpose", is_swapped, lambda on: on or None)

    def _rows_to_keep(self, table: Table) -> None:
        kept = list(self.file.overrides.get("keep_rows", ()))
        labels = {row: f"Row {row}" for row in kept}
        labels |= {row: f"Row {row} ({reason})" for row, reason in table.skipped.items()}
        if labels:
            options: dict[str, Any] = {
                "options": sorted(labels),
                "format_func": labels.get,
                "placeholder": "None",
            }
            label = "Skipped rows to keep"
            self._control(st.multiselect, label, "keep_rows", kept, lambda rows: rows or None, **options)

    def _column_controls(self, table: Table) -> None:
        names = dict(zip(table.read_names, table.frame.columns, strict=True))
        short = short_names(list(names.values()))
        # The choice goes by position, so that it outlasts a renaming.
        key = f"column.{self.place}"
        position = min(st.session_state.get(f"{key}.position", 0), len(names) - 1)
        bound(
            st.selectbox,
            "Column",
            key,
            position,
            partial(st.session_state.__setitem__, f"{key}.position"),
            options=range(len(names)),
            format_func=lambda at: short[table.frame.columns[at]],
            width=_CONTROL_WIDTH,
        )
        column = table.read_names[position]
        name = names[column]

        def new_name(typed: str) -> str | None:
            return None if typed.strip() in ("", column) else typed.strip()

        self._control(st.text_input, "Name", "names", name, new_name, column, width=_CONTROL_WIDTH)
        kind = None if name in table.questions else kind_of(table.frame[name]).replace("category", "text")
        self._menu("Type", "types", TYPES, kind, column)
        self._codes("Its missing codes", column)

    def _menu(
        self, label: str, key: str, labels: dict[Any, str], found: Any = None, column: str = WHOLE_FILE
    ) -> None:
        """`found` is what the reader used, which "Automatic" shows while nothing is chosen."""
        value = chosen(self.file.overrides, key, column)
        automatic = f"Auto: {labels[found]}" if value is None and found in labels else "Automatic"
        # No sheet can have an empty name. A link may have set a value that the menu does not list.
        labels = {"": automatic} | labels | ({} if value is None or value in labels else {value: str(value)})
        options = {"options": list(labels), "format_func": labels.get, "width": _CONTROL_WIDTH}
        shown = "" if value is None else value
        self._control(
            st.selectbox, label, key, shown, lambda new: None if new == "" else new, column, **options
        )

    def _codes(self, label: str, column: str = WHOLE_FILE) -> None:
        codes = [code_text(code) for code in chosen(self.file.overrides, "missing", column) or ()]
        options = {"options": codes, "accept_new_options": True, "placeholder": "Such as -999"}
        self._control(
            st.multiselect,
            label,
            "missing",
            codes,
            lambda new: [*map(typed_code, new)] or None,
            column,
            width=_CONTROL_WIDTH,
            **options,
        )

    def _control(
        self,
        widget: Callable[..., Any],
        label: str,
        key: str,
        shown: Any,
        as_override: Callable[[Any], Any],
        column: str = WHOLE_FILE,
        **options: Any,
    ) -> None:
        def apply(new: Any) -> None:
            self.read(corrected(self.file.overrides, key, as_override(new), column))

        # Each column has widgets of its own, so that a name still being typed cannot land on the next one.
        bound(widget, label, f"override.{self.place}.{key}{column and '.'}{column}", shown, apply, **options)
