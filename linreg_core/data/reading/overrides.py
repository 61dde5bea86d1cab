"""The caller's corrections to how a file is read: checking them, and adding them up."""

import sys
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from linreg_core.common.errors import InputError
from linreg_core.data.reading.wording import quoted

# In a dict by column name, this key holds the value for the whole file. No column has an empty name.
WHOLE_FILE = ""

# The values of `readings`, in groups of which a column takes at most one.
READINGS = (
    ("month-day", "month-year"),  # Mar-05
    ("past years", "future years"),  # 14/03/52
    ("dates as stored", "dates swapped"),  # date cells among text dates
    ("h:mm", "m:ss"),  # 12:30
    ("same day", "past midnight"),  # 23:50 and 0:10
    ("magnitudes", "units"),  # 300K
    ("match case", "ignore case"),  # AA and Aa
    ("NA is a category", "NA is missing"),
    ("first number",),  # "about 5 hours"
)
_GROUP_OF = {reading: group for group in READINGS for reading in group}


def _is_whole_number(value: Any) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and value >= 0


def _is_separator(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 1 and value.isascii() and value not in '"\r\n\0'


def _is_code(code: Any) -> bool:
    if isinstance(code, str):
        return code.isprintable()
    return isinstance(code, int | float) and not isinstance(code, bool) and abs(code) <= sys.float_info.max


def _is_one_of(*choices: str) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, str) and value in choices


def _are_readings(value: Any) -> bool:
    is_known = isinstance(value, list | tuple) and all(map(_is_one_of(*_GROUP_OF), value))
    return is_known and len({_GROUP_OF[reading] for reading in value}) == len(value)


# For each argument of `read_table`: a test of its value, and how an error describes a valid one.
RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "name": (lambda value: isinstance(value, str), "text"),
    "sheet": (lambda value: isinstance(value, str) or _is_whole_number(value), "a name or a position from 0"),
    "separator": (_is_separator, 'one character, such as ";", or " " for runs of spaces'),
    "header_row": (_is_whole_number, "a row number from 1, or 0 for no header"),
    "encoding": (lambda value: isinstance(value, str), 'the name of an encoding, such as "cp1251"'),
    "decimal": (_is_one_of(".", ","), '"." or ","'),
    "day_first": (lambda value: isinstance(value, bool), "True or False"),
    "missing": (
        lambda value: isinstance(value, list | tuple) and all(map(_is_code, value)),
        "a list of numbers or words, such as [-999]",
    ),
    "types": (
        _is_one_of("number", "date", "time", "text"),
        '"number", "date", "time" or "text" for each column named',
    ),
    "readings": (
        _are_readings,
        f"a list with at most one of each of {', '.join(map(' or '.join, READINGS))}",
    ),
    "names": (
        lambda value: isinstance(value, str) and bool(value.strip()),
        "a new name for each column named",
    ),
    "keep_rows": (
        lambda value: isinstance(value, list | tuple) and all(_is_whole_number(row) and row for row in value),
        "a list of row numbers from 1",
    ),
    "transpose": (lambda value: isinstance(value, bool), "True or False"),
    "max_rows": (lambda value: _is_whole_number(value) and value > 0, "a whole number from 1"),
}
BY_COLUMN = ("decimal", "day_first", "missing", "types", "readings", "names")


@dataclass(frozen=True)
class ColumnOverrides:
    """What the caller has said about one column."""

    name: str  # its name in the table, after any renaming
    decimal: str | None
    day_first: bool | None
    kind: str | None
    missing: list[float | str]
    codes_settled: bool  # the caller has said which numbers mean missing, so no question is needed
    readings: list[str]


def check_overrides(overrides: dict[str, Any]) -> None:
    for key, given in overrides.items():
        is_valid, expected = RULES[key]
        if given is not None:
            for value in by_column(given).values() if key in BY_COLUMN else [given]:
                if not is_valid(value):
                    raise InputError(f"{key} must be {expected}, not {value!r}.")


def column_overrides(overrides: dict[str, Any], names: Collection[str]) -> dict[str, ColumnOverrides]:
    """Spread the overrides over the columns, refusing any that names a column the table lacks."""
    tables = {key: by_column(overrides[key]) for key in BY_COLUMN}
    for key, table in tables.items():
        for name in table:
            if name != WHOLE_FILE and name not in names:
                raise InputError(f"{key} names the column {name!r}, which is not in the table.")
    new_names = _new_names(tables["names"], names)

    def chosen(key: str, name: str) -> Any:
        return tables[key].get(name, tables[key].get(WHOLE_FILE))

    missing = tables["missing"]
    return {
        name: ColumnOverrides(
            name=new_names[name],
            decimal=chosen("decimal", name),
            day_first=chosen("day_first", name),
            kind=chosen("types", name),
            missing=[*missing.get(WHOLE_FILE, []), *missing.get(name, [])],
            codes_settled=name in missing or chosen("missing", name) in ([], ()),
            readings=_merge_readings(
                tables["readings"].get(WHOLE_FILE, []), tables["readings"].get(name, [])
            ),
        )
        for name in names
    }


def merge_overrides(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """Combine two sets of `read_table` arguments, so that answering one question keeps earlier answers.

    Args:
        old: The keyword arguments used so far.
        new: The ones to add, such as an `Answer`'s `overrides`. They replace those in `old`, except that a
            dict by column name replaces only the columns that it names, and a column's `readings` only
            their opposites.

    Returns:
        Keyword arguments for `read_table`. Neither `old` nor `new` is changed.
    """
    merged = old | new
    for key in BY_COLUMN:
        if isinstance(new.get(key), dict):
            merged[key] = by_column(old.get(key)) | new[key]
    if isinstance(new.get("readings"), dict):
        earlier = by_column(old.get("readings"))
        for name, readings in new["readings"].items():
            merged["readings"][name] = _merge_readings(earlier.get(name, []), readings)
    return merged


def _merge_readings(old: list[str], new: list[str]) -> list[str]:
    return list({_GROUP_OF.get(reading, reading): reading for reading in (*old, *new)}.values())


def _new_names(renamed: dict[str, str], names: Collection[str]) -> dict[str, str]:
    if WHOLE_FILE in renamed:
        raise InputError('names must be a dict by column name, such as {"Column 1": "time"}.')
    new_names = {name: renamed[name].strip() if name in renamed else name for name in names}
    name, times = Counter(new_names.values()).most_common(1)[0]
    if times > 1:
        raise InputError(f"{times} columns would be named {quoted(name)}. Give each a name of its own.")
    return new_names


def by_column(value: Any) -> dict[str, Any]:
    if value is None:
        return {}
    return value if isinstance(value, dict) else {WHOLE_FILE: value}
