"""The type and values of each column, settled by its own cells, then by the rest of the file."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.data.reading.arrays import (
    Cells,
    as_mask,
    contains,
    in_parallel,
    is_among,
    matches,
    number_texts,
    spread_sample,
    trimmed,
    without,
)
from linreg_core.data.reading.overrides import ColumnOverrides
from linreg_core.data.reading.questions import Doubt
from linreg_core.data.reading.values.categories import may_hold_na, merge_spellings, na_doubt
from linreg_core.data.reading.values.dates import Dates, numbers_as_dates
from linreg_core.data.reading.values.decorations import first_numbers
from linreg_core.data.reading.values.kinds import NO_NUMBER, NO_VALUE
from linreg_core.data.reading.values.notation import HOLDS_NUMBER
from linreg_core.data.reading.values.numerals import Numbers, plain_numbers
from linreg_core.data.reading.values.parsing import (
    KINDS,
    Reading,
    likeliest_kind,
    parse,
    stray_doubt,
    text_doubt,
)
from linreg_core.data.reading.values.times import Times, as_times
from linreg_core.data.reading.wording import MAX_LISTED, listed, name_rows, quoted

STRAY_SHARE = 0.2  # more words than this among numbers are not made missing unasked
DATE_NAME = r"(?i)(?:^|[\W_])(?:date|datum|fecha)$"
# Spreadsheets store a date as a serial number of days. These ranges of numbers are read as such dates.
LIKELY_SERIALS = (25_569, 73_050)  # 1970 to 2099, in a column that is only named like a date
POSSIBLE_SERIALS = (1, 2_958_465)  # 1900 to 9999, in a column that the caller says holds dates


@dataclass
class Column:
    read_name: str  # its name in the file, by which overrides refer to it
    overrides: ColumnOverrides
    cells: Cells  # null where missing
    reading: Reading | None = None  # None for text
    # A remark is a note without its ending. Columns with the same remark share a note: "... in “a” and “b”."
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # each continues "In column “a”, "
    values: Any = None
    doubt: Doubt | None = None
    decimal: str | None = None  # the mark that its numbers are written with, if any of them shows it

    @property
    def name(self) -> str:
        return self.overrides.name

    @property
    def is_number(self) -> bool:
        return self.values.dtype == np.float64


def read_columns(
    cells: dict[str, Cells],
    row_positions: np.ndarray,
    overrides: dict[str, ColumnOverrides],
    separator: str | None,
) -> list[Column]:
    """Type each column, in two passes so that one column can settle a doubt in another.

    A cell that can be read in only one way, such as 0,5 or 13/04/2021, votes for its decimal mark or its
    order of day and month. The first pass gathers the votes, and the second applies them.
    """
    columns = [Column(name, overrides[name], cells[name]) for name in cells]
    in_parallel(lambda column: _survey(column, row_positions, separator), columns)
    file_votes: dict[type, set[Any]] = {Numbers: set(), Dates: set()}
    for column in columns:
        if isinstance(column.reading, Numbers | Dates):
            file_votes[type(column.reading)] |= column.reading.votes
    in_parallel(lambda column: _settle(column, row_positions, file_votes, separator), columns)
    return columns


def column_notes(columns: list[Column]) -> list[str]:
    names: dict[str, list[str]] = {}
    for column in columns:
        for remark in column.remarks:
            names.setdefault(remark, []).append(quoted(column.name))
    shared = [f"{remark} in {listed(where)}." for remark, where in names.items()]
    return shared + [
        f"In column {quoted(column.name)}, {note}" for column in columns for note in column.notes
    ]


def _survey(column: Column, row_positions: np.ndarray, separator: str | None) -> None:
    """Find out whether the cells are numbers, dates, times or text, and what they imply for the file."""
    overrides, kind = column.overrides, column.overrides.kind
    may_be_date = kind == "date" or (not kind and bool(re.search(DATE_NAME, column.read_name)))
    may_be_plain = kind not in ("text", "time") and overrides.decimal != ","
    has_word_codes = any(isinstance(code, str) for code in overrides.missing)
    if column.cells.type != pa.string() and (may_be_date or has_word_codes or not may_be_plain):
        column.cells = number_texts(column.cells)
    if may_be_plain and not has_word_codes:
        column.reading = plain_numbers(column.cells, separator)
    if column.reading is None:
        _blank_out_codes(column)
        if may_be_plain:
            column.reading = plain_numbers(column.cells, separator)
        if kind != "text" and column.reading is None:
            _parse(column, row_positions)
    if may_be_date and isinstance(column.reading, Numbers) and not column.doubt:
        serials = POSSIBLE_SERIALS if kind else LIKELY_SERIALS
        dates = numbers_as_dates(column.cells, column.reading.values(None), serials)
        column.reading = dates or (None if kind else column.reading)
    has_cells = column.cells.null_count < len(column.cells)
    if not has_cells:
        column.remarks.append("Found no values")
    elif kind not in (None, "text") and not (column.reading and column.reading.valid.any()):
        raise InputError(
            f"Column {quoted(column.name)} cannot be read as {kind}s: none of its cells is one. "
            "Set another type."
        )


def _blank_out_codes(column: Column) -> None:
    """Trim the cells, and make missing those that say so."""
    overrides, cells = column.overrides, trimmed(column.cells)
    column.cells = cells
    codes = [code.strip() if isinstance(code, str) else f"{code:.15g}" for code in overrides.missing]
    is_missing = matches(cells, NO_VALUE)
    if is_missing.any() and "NA is missing" not in overrides.readings and "NA" not in codes:
        is_na, is_kept = is_among(cells, ["NA"]), "NA is a category" in overrides.readings
        if is_na.any() and (is_kept or may_hold_na(without(cells, is_missing))):
            is_missing &= ~is_na
            is_settled = is_kept or (overrides.codes_settled and not codes)
            column.doubt = None if is_settled else na_doubt()
    _blank_out(column, is_missing | is_among(cells, codes) if codes else is_missing)


def _blank_out(column: Column, is_missing: np.ndarray) -> None:
    spellings = [
        word for word in column.cells.filter(is_missing).unique()[: MAX_LISTED + 1].to_pylist() if word
    ]
    if spellings:
        column.remarks.append(_as_missing(spellings))
    column.cells = without(column.cells, is_missing)


def _as_missing(spellings: list[str]) -> str:
    return f"Read {listed(map(quoted, sorted(spellings)[:MAX_LISTED]))} as missing"


def _parse(column: Column, row_positions: np.ndarray) -> None:
    """Read the cells as numbers, dates or times, unless too many are words and the caller gave no type."""
    given, readings = column.overrides.kind, column.overrides.readings
    if "first number" in readings and given in (None, "number"):
        column.cells, given = pc.coalesce(first_numbers(column.cells), column.cells), "number"
        column.remarks.append("Took the first number of each cell")
    is_missing = matches(column.cells, NO_NUMBER)
    filled = column.cells.filter(~is_missing).drop_null()
    kind = given or likeliest_kind(filled, column.read_name, readings)
    if (
        given == "date"
        and not parse(spread_sample(filled), given, column.read_name, readings, is_asked_for=True).valid.any()
    ):
        kind = "number"  # these become dates later, as a spreadsheet's day counts
    if kind is None:
        return
    reading = parse(column.cells, kind, column.read_name, readings, is_asked_for=bool(given))
    if not given:
        others = column.cells.filter(~reading.valid & ~is_missing).drop_null()
        if len(others) - contains(others, HOLDS_NUMBER).sum() > max(1, STRAY_SHARE * len(filled)):
            return
    _blank_out(column, is_missing)
    column.reading, column.doubt = reading, reading.doubt
    if not given and not column.doubt:
        column.doubt = stray_doubt(column.cells, reading, row_positions)


def _settle(
    column: Column, row_positions: np.ndarray, file_votes: dict[type, set[Any]], separator: str | None
) -> None:
    """Give the column its values. One that is in doubt stays text."""
    reading, choice = column.reading, None
    if isinstance(reading, Numbers | Dates) and not column.doubt:
        choice = _choose(column, reading, row_positions, file_votes[type(reading)], separator)
    if reading is None or column.doubt:
        return _keep_as_text(column)
    column.remarks += reading.remarks
    column.values = as_times(reading.seconds) if isinstance(reading, Times) else reading.values(choice)
    _note_strays(column, KINDS[type(reading)], row_positions)
    codes = [code for code in column.overrides.missing if not isinstance(code, str)]
    if codes and column.is_number and (is_code := np.isin(column.values, np.array(codes, float))).any():
        column.remarks.append(_as_missing([f"{code:.15g}" for code in np.unique(column.values[is_code])]))
        column.values[is_code] = np.nan
    return None


def _choose(
    column: Column,
    reading: Numbers | Dates,
    row_positions: np.ndarray,
    file_votes: set[Any],
    separator: str | None,
) -> Any:
    """The decimal mark or the order of day and month. If nothing settles it, the column gets a doubt."""
    choice: Any = column.overrides.decimal if isinstance(reading, Numbers) else column.overrides.day_first
    if choice is None and reading.ambiguous.any():
        position = int(np.argmax(reading.ambiguous))
        example = f"{quoted(column.cells[position].as_py())} ({name_rows(row_positions[[position]])})"
        votes = reading.votes or file_votes
        choice = next(iter(votes)) if len(votes) == 1 else None
        # Fall back on the likelier mark if no cell votes, or if a comma-separated file has decimal points.
        if not reading.votes and (not votes or (separator == "," and "." in votes)):
            choice = reading.likely_choice(separator) or choice
        if choice is None:
            column.doubt = reading.doubt_at(position, example)
            return None
        is_ordinary = choice == "." and "," not in example and separator == ","  # not worth a note
        if not reading.votes and not is_ordinary:
            why = ", as elsewhere in the file" if votes else ""
            column.notes.append(f"read {example} with {reading.describe(choice)}{why}.")
    elif choice is None and isinstance(reading, Dates) and len(reading.votes) == 2:
        column.remarks.append("Read some dates with the day first and others with the month first")
    vote: Any = next(iter(reading.votes)) if len(reading.votes) == 1 else "."
    if vote != "." and choice in (None, vote):
        column.remarks.append(f"Read the values with {reading.describe(vote)}")
    if isinstance(reading, Numbers):
        column.decimal = choice or (vote if reading.votes else None)
    elif choice is not None and not column.overrides.kind:
        # A date order that the caller gave may not fit every cell.
        chosen = reading.values(choice)
        column.doubt = stray_doubt(column.cells, Dates(chosen, chosen, []), row_positions)
    return choice


def _note_strays(column: Column, kind: str, row_positions: np.ndarray) -> None:
    """Make missing, and name, the cells that gave no finite value."""
    unread = ~np.isfinite(column.values)
    if np.count_nonzero(unread) > column.cells.null_count:
        column.values[unread] = None
        strays = np.flatnonzero(unread & as_mask(column.cells.is_valid()))
        examples = listed(map(quoted, column.cells.take(strays[:MAX_LISTED]).unique().to_pylist()))
        column.notes.append(f"read {name_rows(row_positions[strays])} as missing: not a {kind} ({examples}).")


def _keep_as_text(column: Column) -> None:
    cells = column.cells
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFC")  # so that an accent typed in two ways is one category
    if column.reading is None:
        cells, note, case_doubt = merge_spellings(cells, column.overrides.readings)
        column.notes += [note] if note else []
        if not column.doubt and not column.overrides.kind:
            column.doubt = text_doubt(cells, column.read_name)
        column.doubt = column.doubt or case_doubt
    column.values = pd.array(cells, dtype="str")
