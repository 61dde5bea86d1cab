"""The type and values of each column, settled by its own cells, then by the rest of the file."""

import re
import unicodedata
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.data.reading.arrays import Cells, as_mask, in_parallel, matches, trimmed, without
from linreg_core.data.reading.overrides import ColumnOverrides
from linreg_core.data.reading.questions import Question
from linreg_core.data.reading.values.dates import Dates, numbers_as_dates, parse_dates
from linreg_core.data.reading.values.kinds import DATE, NO_NUMBER, NO_VALUE, NUMBER, kinds_of
from linreg_core.data.reading.values.numerals import Numbers, parse_numbers, plain_numbers
from linreg_core.data.reading.wording import MAX_LISTED, listed, name_rows, quoted

STRAY_SHARE = 0.2  # a column with more words than this among its numbers is text
DATE_NAME = r"(?i)(?:^|[\W_])(?:date|datum|fecha)$"
# Spreadsheets store a date as a serial number of days. These ranges of numbers are read as such dates.
LIKELY_SERIALS = (25_569, 73_050)  # 1970 to 2099, in a column that is only named like a date
POSSIBLE_SERIALS = (1, 2_958_465)  # 1900 to 9999, in a column that the caller says holds dates
KIND_SAMPLE_CELLS = 200  # spread over a column, to see whether it is worth parsing in full
CATEGORY_CHECK_CELLS = 10_000  # free text shows too many different values within these first cells


@dataclass
class Column:
    name: str
    cells: Cells  # null where missing
    reading: Numbers | Dates | None  # None for text
    # A remark is a note without its ending. Columns with the same remark share a note: "... in “a” and “b”."
    remarks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # whole sentences about this column alone
    values: Any = None
    question: Question | None = None
    decimal: str | None = None  # the mark that its numbers are written with, if any of them shows it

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
    columns = in_parallel(lambda name: _survey(name, cells[name], overrides[name], separator), cells)
    file_votes: dict[type, set[Any]] = {Numbers: set(), Dates: set()}
    for column in columns:
        if column.reading:
            file_votes[type(column.reading)] |= column.reading.votes
    in_parallel(
        lambda column: _settle(column, row_positions, overrides[column.name], file_votes, separator), columns
    )
    return columns


def column_notes(columns: list[Column]) -> list[str]:
    names: dict[str, list[str]] = {}
    for column in columns:
        for remark in column.remarks:
            names.setdefault(remark, []).append(quoted(column.name))
    shared = [f"{remark} in {listed(where)}." for remark, where in names.items()]
    return shared + [note for column in columns for note in column.notes]


def _survey(name: str, cells: Cells, overrides: ColumnOverrides, separator: str | None) -> Column:
    """Find out whether the cells are numbers, dates or text, and what they imply for the file."""
    column, kind = Column(name, cells, None), overrides.kind
    may_be_plain = kind != "text" and overrides.decimal != ","
    if may_be_plain and not any(isinstance(code, str) for code in overrides.missing):
        column.reading = plain_numbers(cells, separator)
    if column.reading is None:
        column.cells = trimmed(cells)
        codes = [code.strip() if isinstance(code, str) else f"{code:.15g}" for code in overrides.missing]
        is_code = as_mask(pc.is_in(column.cells, pa.array(codes, pa.string())))
        _blank_out(column, is_code | matches(column.cells, NO_VALUE))
        if may_be_plain:
            column.reading = plain_numbers(column.cells, separator)
        if kind != "text" and column.reading is None:
            column.reading = _parse(column, kind)
    if isinstance(column.reading, Numbers) and (kind == "date" or (not kind and re.search(DATE_NAME, name))):
        serials = POSSIBLE_SERIALS if kind else LIKELY_SERIALS
        numbers = column.reading.values(None)
        column.reading = numbers_as_dates(column.cells, numbers, serials) or (
            None if kind else column.reading
        )
    has_cells = column.cells.null_count < len(cells)
    if not has_cells:
        column.remarks.append("Found no values")
    if kind in ("number", "date") and has_cells and not (column.reading and column.reading.valid.any()):
        raise InputError(f"Column {quoted(name)} cannot be read as {kind}s: none of its cells is one.")
    return column


def _blank_out(column: Column, is_missing: np.ndarray) -> None:
    spellings = [
        word for word in column.cells.filter(is_missing).unique()[: MAX_LISTED + 1].to_pylist() if word
    ]
    if spellings:
        column.remarks.append(_as_missing(spellings))
    column.cells = without(column.cells, is_missing)


def _as_missing(spellings: list[str]) -> str:
    return f"Read {listed(map(quoted, sorted(spellings)[:MAX_LISTED]))} as missing"


def _parse(column: Column, kind: str | None) -> Numbers | Dates | None:
    """The cells as numbers or dates, or None if too many are neither and the caller gave no type."""
    is_missing = matches(column.cells, NO_NUMBER)
    filled = column.cells.filter(~is_missing).drop_null()
    sampled = np.linspace(0, len(filled) - 1, min(len(filled), KIND_SAMPLE_CELLS), dtype=int)
    kinds = kinds_of(filled.take(sampled))
    number_count, date_count = np.sum(kinds == NUMBER), np.sum(kinds == DATE)
    if not kind and 2 * max(number_count, date_count) <= len(kinds):
        return None
    is_date = date_count > number_count and kind != "number"
    reading = parse_dates(column.cells) if is_date else parse_numbers(column.cells)
    valid_count = int(reading.valid.sum())
    stray_count = len(filled) - valid_count
    if kind or (valid_count and stray_count <= max(1, STRAY_SHARE * len(filled))):
        _blank_out(column, is_missing)
        return reading
    if valid_count:
        stray = column.cells.filter(~reading.valid & ~is_missing).drop_null()[0].as_py()
        what = "date" if is_date else "number"
        column.notes.append(
            f"Column {quoted(column.name)} is read as text: {stray_count:,} of its cells, such as "
            f"{quoted(stray)}, are not {what}s like the rest. Set its type to {what} to make those missing."
        )
    return None


def _settle(
    column: Column,
    row_positions: np.ndarray,
    overrides: ColumnOverrides,
    file_votes: dict[type, set[Any]],
    separator: str | None,
) -> None:
    """Give the column its values. One that can be read in two ways stays text, with a question."""
    reading = column.reading
    if reading is None:
        return _keep_as_text(column)
    choice: Any = overrides.decimal if isinstance(reading, Numbers) else overrides.day_first
    if choice is None and reading.ambiguous.any():
        position = int(np.argmax(reading.ambiguous))
        example = f"{quoted(column.cells[position].as_py())} ({name_rows(row_positions[[position]])})"
        votes = reading.votes or file_votes[type(reading)]
        choice = next(iter(votes)) if len(votes) == 1 else None
        # Fall back on the likelier mark if no cell votes, or if a comma-separated file has decimal points.
        if not reading.votes and (not votes or (separator == "," and "." in votes)):
            choice = reading.likely_choice(separator) or choice
        if choice is None:
            column.question = reading.question(column.name, position, example)
            return _keep_as_text(column)
        is_ordinary = choice == "." and "," not in example and separator == ","  # not worth a note
        if not reading.votes and not is_ordinary:
            why = ", as elsewhere in the file" if votes else ""
            column.notes.append(
                f"In column {quoted(column.name)}, read {example} with {reading.describe(choice)}{why}."
            )
    elif choice is None and isinstance(reading, Dates) and len(reading.votes) == 2:
        column.remarks.append("Read some dates with the day first and others with the month first")
    vote: Any = next(iter(reading.votes)) if len(reading.votes) == 1 else "."
    if vote != "." and choice in (None, vote):
        column.remarks.append(f"Read the values with {reading.describe(vote)}")
    column.remarks += reading.remarks
    if isinstance(reading, Numbers):
        column.decimal = choice or (vote if reading.votes else None)
    column.values = reading.values(choice)
    _note_strays(column, row_positions)
    codes = [code for code in overrides.missing if not isinstance(code, str)]
    if codes and column.is_number and (is_code := np.isin(column.values, np.array(codes, float))).any():
        column.remarks.append(_as_missing([f"{code:.15g}" for code in np.unique(column.values[is_code])]))
        column.values[is_code] = np.nan
    return None


def _note_strays(column: Column, row_positions: np.ndarray) -> None:
    """Make missing, and name, the cells that gave no finite value."""
    unread = ~np.isfinite(column.values)
    if np.count_nonzero(unread) > column.cells.null_count:
        column.values[unread] = None
        strays = np.flatnonzero(unread & as_mask(column.cells.is_valid()))
        examples = listed(map(quoted, column.cells.take(strays[:MAX_LISTED]).unique().to_pylist()))
        column.notes.append(
            f"In column {quoted(column.name)}, read {name_rows(row_positions[strays])} as missing: "
            f"not a {'number' if column.is_number else 'date'} ({examples})."
        )


def _keep_as_text(column: Column) -> None:
    cells = column.cells
    if not pc.all(pc.string_is_ascii(cells)).as_py():
        cells = pc.utf8_normalize(cells, "NFC")  # so that an accent typed in two ways is one category
    column.values = pd.array(cells, dtype="str")
    may_be_category = len(cells[:CATEGORY_CHECK_CELLS].unique()) <= MAX_CATEGORIES
    if may_be_category and len(distinct := cells.unique()) <= MAX_CATEGORIES:
        _note_near_twins(column, distinct.drop_null().to_pylist())


def _note_near_twins(column: Column, words: list[str]) -> None:
    """Point out the first two categories that differ as little as "Yes" and "yes." do."""
    seen: dict[str, str] = {}
    for word in words:
        twin = seen.setdefault(unicodedata.normalize("NFKC", word).casefold().rstrip("."), word)
        if twin != word:
            column.notes.append(
                f"In column {quoted(column.name)}, {quoted(twin)} and {quoted(word)} are kept apart."
            )
            return
