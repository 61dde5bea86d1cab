"""A person's corrections to how a file is read: making one, taking one back, and saying which are in force.

They are the keyword arguments of `read_table`, in which a column goes by its name before any renaming.
"""

import math
from collections.abc import Callable, Collection
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from linreg_core.common.errors import InputError
from linreg_core.common.words import joined
from linreg_core.data.reading import BY_COLUMN, Table
from linreg_core.data.reading.files.archives import unpacked
from linreg_core.data.reading.files.signatures import SIGNATURE_BYTES, format_of
from linreg_core.data.reading.overrides import WHOLE_FILE, by_column
from linreg_core.experiment.sources import Upload

Overrides = dict[str, Any]
Reader = Callable[[Overrides], Upload]  # reads one file with the given overrides

TYPES = {"number": "Numbers", "date": "Dates", "time": "Times", "text": "Categories"}

_READING_WORDS = {
    "month-day": "Mar-05 is 5 March",
    "month-year": "Mar-05 is March 2005",
    "past years": "two-digit years are in the past",
    "future years": "two-digit years may be in the future",
    "dates as stored": "date cells are right as they are",
    "dates swapped": "date cells have day and month swapped",
    "h:mm": "times are hours and minutes",
    "m:ss": "times are minutes and seconds",
    "same day": "times are within one day",
    "past midnight": "times run past midnight",
    "magnitudes": "K, M and B are thousands, millions and billions",
    "units": "K, M and B are units",
    "match case": "upper and lower case differ",
    "ignore case": "upper and lower case are the same",
    "first number": "each cell is its first number",
}
_NAMED_COLUMNS = 3


@dataclass(frozen=True, eq=False)
class Refused:
    """A file that cannot be used as it was read. It is kept so that it can be read another way."""

    name: str
    content: bytes
    overrides: Overrides
    pasted: bool
    cause: str
    table: Table | None = None  # if it could be read, but not used
    replaces: Upload | None = None  # the reading in use, if this was to correct it


class Choice(NamedTuple):
    """Something said about one or more columns."""

    text: str
    without: Overrides  # the overrides once it is taken back


def can_be_corrected(file: Upload | Refused) -> bool:
    """No setting helps with a PDF, say, and a table from an experiment file has no cells to read again."""
    if isinstance(file, Upload) or file.table is not None or not file.content:
        return bool(file.content)
    with suppress(InputError):
        return bool(format_of(unpacked(memoryview(file.content), [], first_bytes=SIGNATURE_BYTES)))
    return False


def corrected(overrides: Overrides, key: str, value: Any, column: str = WHOLE_FILE) -> Overrides:
    """`overrides` with one of them set, for the file or for a column. None leaves it to the reader."""
    if key in ("sheet", "transpose"):  # row numbers and columns now mean others
        overrides = {
            kept: overrides[kept] for kept in ("sheet", "separator", "encoding") if kept in overrides
        }
    if key in BY_COLUMN:
        values = _present(by_column(overrides.get(key)) | {column: value})
        value = values if values.keys() - {WHOLE_FILE} else values.get(WHOLE_FILE)
    return _present(overrides | {key: value})


def chosen(overrides: Overrides, key: str, column: str = WHOLE_FILE) -> Any:
    return by_column(overrides.get(key)).get(column)


def read_what_applies(read: Reader, overrides: Overrides) -> Upload:
    """Another header row or separator gives other columns. What was said of lost ones is dropped."""
    try:
        return read(overrides)
    except InputError:
        if (general := _for_columns(overrides, ())) == overrides:
            raise
        upload = read(general)
        if (fitting := _for_columns(overrides, upload.table.read_names)) == overrides:
            raise
        return upload if fitting == general else read(fitting)


def choices(overrides: Overrides) -> list[Choice]:
    """All that has been said about single columns. Those of which the same was said stand together."""
    said: dict[tuple[str, str], list[str]] = {}
    for key in BY_COLUMN:
        for column, value in by_column(overrides.get(key)).items():
            if column != WHOLE_FILE:
                said.setdefault((key, _in_words(key, value)), []).append(column)
    found = []
    for (key, words), columns in said.items():
        without = overrides
        for column in columns:
            without = corrected(without, key, None, column)
        names = [f"“{column}”" for column in columns[:_NAMED_COLUMNS]]
        names += [f"{len(columns) - len(names):,} more"] * (len(columns) > len(names))
        found.append(Choice(f"{joined(names)}: {words}.", without))
    return found


def code_text(code: float | str) -> str:
    return code if isinstance(code, str) else f"{code:.15g}"


def typed_code(text: str) -> float | str:
    """As a number, -999 also finds -999.0 and -999,00. Text such as 007 must match as it stands."""
    with suppress(ValueError):
        if math.isfinite(number := float(text)) and code_text(number) == text:
            return number
    return text


def _in_words(key: str, value: Any) -> str:
    match key:
        case "decimal":
            return f"the decimal mark is a {'comma' if value == ',' else 'point'}"
        case "day_first":
            return f"dates start with the {'day' if value else 'month'}"
        case "missing":
            return (
                f"{joined([*map(code_text, value)], 'or')} means missing" if value else "every value is real"
            )
        case "types":
            return f"read as {TYPES[value].lower()}"
        case "names":
            return f"renamed “{value}”"
    return joined([_READING_WORDS.get(reading, reading) for reading in value])


def _for_columns(overrides: Overrides, columns: Collection[str]) -> Overrides:
    for key in BY_COLUMN:
        for column in by_column(overrides.get(key)).keys() - {WHOLE_FILE, *columns}:
            overrides = corrected(overrides, key, None, column)
    return overrides


def _present(values: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in values.items() if value is not None}
