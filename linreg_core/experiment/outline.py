"""Reading a file again as a link's author read it, although the link holds none of its names or values."""

import hashlib
import json
import weakref
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.data.column import as_levels, as_numbers, kind_of
from linreg_core.data.reading.overrides import WHOLE_FILE, merge_overrides
from linreg_core.experiment.anonymous import anonymous
from linreg_core.experiment.corrections import Reader, chosen
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Absent, Outline, Upload

# Overrides whose values are fixed choices or positions. Any other could quote the file, and so stays out.
_FOR_THE_FILE = ("separator", "header_row", "encoding", "decimal", "day_first", "transpose", "keep_rows")
_FOR_A_COLUMN = ("decimal", "day_first", "types", "readings")

_KNOWN = {*_FOR_THE_FILE, *_FOR_A_COLUMN, "sheet", "missing"}

_column_digests: weakref.WeakKeyDictionary[Upload, dict[str, bytes]] = weakref.WeakKeyDictionary()
_models: weakref.WeakKeyDictionary[Upload, tuple[Selection, dict[str, Any] | None]] = (
    weakref.WeakKeyDictionary()
)


def in_outline(selection: Selection) -> Absent:
    """What may stand for an upload and its chosen columns in public."""
    upload = selection.source
    assert isinstance(upload, Upload)
    # New names are the author's words, and stay out. Columns go by the names that the file gives them.
    read_names, columns = upload.read_names, selection.columns(upload.table.frame.columns)
    if not set(columns) <= read_names.keys():
        return Absent(width=len(read_names))
    names, used = list(read_names.values()), [read_names[name] for name in columns]
    overrides = upload.overrides
    reading = {
        key: overrides[key] for key in _FOR_THE_FILE if isinstance(overrides.get(key), str | int | list)
    }
    if upload.table.sheets:
        reading["sheet"] = upload.table.sheets.index(upload.table.sheet)
    outline = Outline(
        ranks=tuple(sorted(names).index(name) for name in used),
        header_check=_header_check(names),
        fingerprint=_fingerprint(upload, columns),
        reading=reading,
        column_readings=tuple(_column_reading(overrides, name) for name in used),
        model=_model(selection, upload, columns),
    )
    return Absent(tuple(map(names.index, used)), len(names), outline=outline)


class Match(NamedTuple):
    upload: Upload
    columns: list[str]  # those in use, or none if they cannot be found
    is_same: bool  # the chosen columns have the author's names and values


def match(absent: Absent, read: Reader) -> Match:
    """Read a file with the choices that `absent` records, as far as they apply to it."""
    outline = absent.outline
    upload = _read_if_possible(read, outline.reading if outline else {}) or read({})
    columns = _find_columns(absent, list(upload.table.frame.columns))
    if not (outline and columns):
        return Match(upload, columns, is_same=False)
    # Which values are codes for "missing" is asked only once a column's type is settled, so that comes last.
    for choices in (_typing_choices, _code_choices):
        overrides = upload.overrides
        for name, reading in zip(columns, outline.column_readings, strict=True):
            overrides = merge_overrides(overrides, choices(upload, name, reading))
        if overrides != upload.overrides:
            upload = _read_if_possible(read, overrides) or upload
    return Match(upload, columns, _fingerprint(upload, columns) == outline.fingerprint)


def _model(selection: Selection, upload: Upload, columns: list[str]) -> dict[str, Any] | None:
    """Remembered, since each move of a slider writes the address again, and ranks are slow to find."""
    key = replace(selection, source=Absent())  # holding the upload would keep it alive
    if _models.get(upload, [None])[0] != key:
        _models[upload] = key, anonymous(selection, upload.table.frame, columns)
    return _models[upload][1]


def _read_if_possible(read: Reader, overrides: dict[str, Any]) -> Upload | None:
    with suppress(InputError):
        return read({key: value for key, value in overrides.items() if key in _KNOWN})
    return None


def _find_columns(absent: Absent, names: list[str]) -> list[str]:
    """With the same headings in any order, the columns are found by rank; with others, by position."""
    if absent.width != len(names):
        return []
    if absent.outline and absent.outline.header_check == _header_check(names):
        return [sorted(names)[rank] for rank in absent.outline.ranks]
    return [names[position] for position in absent.columns]


def _column_reading(overrides: dict[str, Any], name: str) -> dict[str, Any]:
    by_column = {key: value for key, value in overrides.items() if isinstance(value, dict)}
    reading = {
        key: by_column[key].get(name, by_column[key].get("")) for key in _FOR_A_COLUMN if key in by_column
    }
    codes = [chosen(overrides, "missing", column) for column in (name, WHOLE_FILE)]
    if codes != [None, None]:  # the codes are values of the file, so only the answer goes
        reading["has_codes"] = any(codes)
    return {key: value for key, value in reading.items() if value is not None}


def _typing_choices(_: Upload, name: str, reading: dict[str, Any]) -> dict[str, Any]:
    return {key: {name: reading[key]} for key in _FOR_A_COLUMN if key in reading}


def _code_choices(upload: Upload, name: str, reading: dict[str, Any]) -> dict[str, Any]:
    question = upload.table.questions.get(name)
    for answer in question.answers if question else ():
        codes = answer.overrides.get("missing", {}).get(name)
        if codes is not None and bool(codes) is reading.get("has_codes"):
            return answer.overrides
    return {}


def _header_check(names: list[str]) -> int:
    """One byte: enough to notice other headings, and far too little to guess them from."""
    return hashlib.sha256(json.dumps(sorted(names)).encode()).digest()[0]


def _fingerprint(upload: Upload, columns: list[str]) -> str:
    """32 bits of a hash of names and values together. Countless tables share each, so it gives none away."""
    digests, read_names = _column_digests.setdefault(upload, {}), upload.read_names
    for name in set(columns) - digests.keys():
        column = upload.table.frame[name]
        kind = kind_of(column)
        values, levels = as_levels(column) if kind == "category" else (as_numbers(column, kind), [])
        digest = hashlib.sha256(json.dumps([read_names[name], kind, levels]).encode())
        # One form of missing.
        digest.update(np.where(np.isfinite(values), values + 0.0, np.inf).astype("<f8").data)
        digests[name] = digest.digest()
    return hashlib.sha256(b"".join(digests[name] for name in columns)).hexdigest()[:8]
