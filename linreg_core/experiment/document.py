"""An experiment as versioned JSON. Files and links hold this same document."""

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from linreg_core.common.stored import build, expect, fields_of, opened, parse, reading
from linreg_core.common.words import count, joined
from linreg_core.data.column import as_numbers, kind_of
from linreg_core.data.generator import Recipe
from linreg_core.data.reading import Table
from linreg_core.data.reading.values.times import as_times
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Points, Sample, Source, Upload, title_of

FORMAT, VERSION = "Linreg Lab experiment", 1

_KINDS: dict[str, type] = {"generated": Recipe, "sample": Sample, "points": Points, "absent": Absent}
_DTYPES = {"number": "float64", "date": "datetime64[us]", "time": "float64", "category": "str"}
_WHOLE_TABLE_CELLS = 1_000_000  # a larger table is saved without its unused columns
_MAX_CELLS = 4_000_000  # about what fits in a file that can be opened again


def to_document(experiment: Experiment, unused_columns: bool = True) -> dict[str, Any]:
    selection = experiment.selection
    rest = fields_of(
        experiment, selection=fields_of(selection, source=_write_source(experiment, unused_columns))
    )
    # The selection's fields stand at the top level, beside the experiment's others.
    return {"format": FORMAT, "version": VERSION, **rest.pop("selection"), **rest}


def to_json(experiment: Experiment, unused_columns: bool) -> bytes:
    return json.dumps(
        to_document(experiment, unused_columns), separators=(",", ":"), allow_nan=False
    ).encode()


def from_json(content: bytes) -> Experiment:
    return _built(parse(content, FORMAT, VERSION), read_source)


def from_document(document: Any, find_source: Callable[[Any], Source] | None = None) -> Experiment:
    """Of an experiment inside another document, which may keep its source elsewhere."""
    return _built(opened(document, FORMAT, VERSION), find_source or read_source)


def _built(document: dict[str, Any], find_source: Callable[[Any], Source]) -> Experiment:
    source = find_source(document.pop("source"))
    chosen = {name: document.pop(name) for name in document.keys() & Selection.__dataclass_fields__}
    selection = build(Selection, chosen, source=source)
    expect(len(selection.features) <= MAX_COLUMNS)
    return build(Experiment, document, selection=selection)


def save_experiment(experiment: Experiment) -> bytes:
    check_savable(experiment)
    # Hiding controls is for those who get a link. It would lock a file's own author out.
    content = to_json(experiment.hiding(()), unused_columns=True)
    if len(content) > MAX_FILE_BYTES:
        raise InputError(f"The experiment file would pass the limit of {MAX_FILE_BYTES // 2**20} MB.")
    return content


def check_savable(experiment: Experiment) -> None:
    source = experiment.selection.source
    if isinstance(source, Upload):
        used = experiment.columns(source.table.frame.columns)
        for name in used:
            if name in source.table.questions:
                raise InputError(
                    f'"{name}" can still be read in two ways. Answer its question on Data first.'
                )
        values = len(source.table.frame) * (0.5 + len(used))
        if values > _MAX_CELLS:
            raise InputError(
                f"This data is too large for an experiment file, whose limit is {MAX_FILE_BYTES // 2**20} "
                "MB. Send the link together with the data file instead."
            )


def omissions(experiment: Experiment) -> list[str]:
    """Sentences on the columns that an experiment file leaves out."""
    if not isinstance(source := experiment.selection.source, Upload):
        return []
    table, notes = source.table, []
    if table.questions:
        names = joined([f'"{name}"' for name in table.questions])
        notes.append(f"The experiment file leaves out {names}, whose reading is not settled.")
    if unused := table.frame.shape[1] - len(_saved_columns(experiment, table, True)) - len(table.questions):
        notes.append(
            f"The table is large, so the experiment file leaves out {count(unused, 'unused column')}."
        )
    return notes


def _saved_columns(experiment: Experiment, table: Table, unused_columns: bool) -> list[str]:
    is_whole = unused_columns and table.frame.size <= _WHOLE_TABLE_CELLS
    wanted = table.frame.columns if is_whole else experiment.columns(table.frame.columns)
    # An unsettled column stays out: opened without its question, it would be misread in silence.
    return [name for name in table.frame if name in wanted and name not in table.questions]


def open_experiment(content: bytes) -> Experiment:
    with reading("experiment file"):
        return from_json(content)


def _write_source(experiment: Experiment, unused_columns: bool) -> dict[str, Any]:
    source = experiment.selection.source
    if not isinstance(source, Upload):
        return {
            "kind": next(name for name, kind in _KINDS.items() if isinstance(source, kind)),
            **fields_of(source),
        }
    table = source.table
    names = _saved_columns(experiment, table, unused_columns)
    return {
        "kind": "table",
        "name": title_of(source),
        "pasted": source.pasted,
        "row_steps": np.diff(table.source_rows, prepend=0).tolist(),
        "columns": [_write_column(name, table.frame[name]) for name in names],
        **({"notes": notes} if unused_columns and (notes := omissions(experiment)) else {}),
    }


def _write_column(name: str, column: pd.Series) -> dict[str, Any]:
    kind = kind_of(column)
    is_numeric = _DTYPES[kind] == "float64"
    values = pd.Series(as_numbers(column, kind)) if is_numeric else column.astype("str")
    present = np.isfinite(values) if is_numeric else column.notna()
    return {"name": name, "type": kind, "values": values.astype(object).where(present, None).tolist()}


def _read_column(stored: dict[str, Any]) -> pd.Series:
    column = pd.Series(stored["values"], dtype=_DTYPES[stored["type"]])
    return pd.Series(as_times(column.to_numpy())) if stored["type"] == "time" else column


def read_source(fields: dict[str, Any]) -> Source:
    kind = fields.pop("kind")
    if kind != "table":
        source: Source = build(_KINDS[kind], fields)
        return source
    row_numbers, columns = np.cumsum(np.array(fields["row_steps"], np.int64)), fields["columns"]
    if len(row_numbers) > MAX_ROWS or len(columns) > MAX_COLUMNS:
        raise InputError(f"Its table passes the limit of {MAX_ROWS:,} rows or {MAX_COLUMNS:,} columns.")
    expect(all(isinstance(c["name"], str) and len(c["values"]) == len(row_numbers) for c in columns))
    frame = pd.DataFrame({c["name"]: _read_column(c) for c in columns})
    expect(isinstance(fields["name"], str) and 0 < len(frame.columns) == len(columns))
    notes = [str(note) for note in fields.get("notes", [])]
    return Upload(
        fields["name"],
        Table(frame, notes, source_rows=row_numbers, questions={}, read_names=tuple(frame.columns)),
        pasted=bool(fields["pasted"]),
    )
