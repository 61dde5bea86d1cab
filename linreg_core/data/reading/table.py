"""`read_table`: the steps from a file to a `Table`, in order."""

from contextlib import closing
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.data.reading.files.delimited import read_grid
from linreg_core.data.reading.files.source import decode, is_workbook, load
from linreg_core.data.reading.files.workbook import Sheet, read_sheets
from linreg_core.data.reading.layout.locate import Layout, find_table
from linreg_core.data.reading.layout.shortcut import layout_of_floats
from linreg_core.data.reading.layout.totals import find_totals
from linreg_core.data.reading.overrides import check_overrides, column_overrides
from linreg_core.data.reading.questions import Question, attach_questions
from linreg_core.data.reading.values.codes import code_question, find_codes
from linreg_core.data.reading.values.columns import column_notes, read_columns
from linreg_core.data.reading.wording import quoted


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and how it was read.

    Attributes:
        frame: The data: numbers as `float64`, dates as `datetime64` without a zone, text as `str`.
        notes: A sentence for each thing that was skipped or assumed.
        source_rows: For each row of `frame`, its row number in the file or sheet, from 1.
        questions: By name, the columns that cannot be used until one of two readings is chosen.
        sheets: The names of a workbook's sheets. Empty for text.
        sheet: The name of the sheet that was read. None for text.
        separator: The character between cells. None for a workbook.
        decimal: The decimal mark that most columns use, "." or ",".
    """

    frame: pd.DataFrame
    notes: list[str]
    source_rows: np.ndarray
    questions: dict[str, Question]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    separator: str | None = None
    decimal: str = "."


def read_table(
    source: str | PathLike[str] | bytes,
    *,
    name: str | None = None,
    sheet: str | int | None = None,
    separator: str | None = None,
    decimal: str | dict[str, str] | None = None,
    header_row: int | None = None,
    encoding: str | None = None,
    day_first: bool | dict[str, bool] | None = None,
    missing: list[Any] | dict[str, list[Any]] | None = None,
    types: dict[str, str] | None = None,
) -> Table:
    """Read delimited text, aligned text or a workbook from a path or from bytes.

    The content decides how the file is read, not its extension. The arguments after `name` override what
    would be worked out. `decimal`, `day_first` and `missing` take one value for the whole file, or a dict by
    column name in which the key "" stands for the whole file.

    Args:
        source: The path of a file, or its bytes.
        name: What errors call the file. By default, its path.
        sheet: A workbook's sheet, by name or by position from 0. By default, the first visible one that
            holds a table.
        separator: The one character between cells; " " means runs of spaces.
        decimal: "." or ",": the decimal mark in cells that could have either, such as 1,200.
        header_row: The header's row number from 1, or 0 for no header.
        encoding: A Python encoding name, such as "cp1251". UTF-8, UTF-16 with a byte-order mark and
            Windows-1252 are recognised without it.
        day_first: Whether a date such as 03/04/2021 starts with the day.
        missing: Numbers or words that mean missing, such as [-200, "absent"]. A column's list adds to the
            file's. An empty list says that numbers which look like such codes are real.
        types: By column name, "number", "date" or "text".

    Returns:
        The table, with notes on what was skipped or assumed. A column that can be read in two ways does not
        raise an error: it gets an entry in `Table.questions`.

    Raises:
        InputError: The file cannot be opened, holds no table or exceeds a limit, or an argument is invalid
            or does not fit the file.
    """
    by_column = {"decimal": decimal, "day_first": day_first, "missing": missing, "types": types}
    check_overrides(by_column | {"name": name, "sheet": sheet, "separator": separator})
    check_overrides({"header_row": header_row, "encoding": encoding})
    try:
        data = load(source)
        notes: list[str] = []
        if is_workbook(data):
            chosen, layout = _choose_sheet(data, sheet, header_row)
            if sheet is None and len(chosen.all_names) > 1:
                notes.append(f"Read the sheet {quoted(chosen.name)}, the first that holds a table.")
            return replace(_typed(layout, by_column, None, notes), sheets=chosen.all_names, sheet=chosen.name)
        if sheet is not None:
            raise InputError("A sheet was given, but this is text, which has no sheets.")
        is_unguided = all(value is None for value in (separator, header_row, encoding, *by_column.values()))
        if is_unguided and (floats := layout_of_floats(data)):
            return _typed(floats, by_column, ",", notes)
        grid = read_grid(decode(data, encoding, notes), separator)
        return _typed(find_table(grid, header_row), by_column, grid.separator, notes)
    except InputError as error:
        label = name or (str(source) if isinstance(source, str | PathLike) else None)
        if label is None:
            raise
        raise InputError(f"Cannot read {label}. {error}") from error


def _choose_sheet(data: memoryview, wanted: str | int | None, header_row: int | None) -> tuple[Sheet, Layout]:
    """The first sheet with a table of some numbers, or else the one with the most cells."""
    fallbacks: list[tuple[Sheet, Layout]] = []
    errors: list[InputError] = []
    with closing(read_sheets(data, wanted)) as sheets:
        for sheet in sheets:
            try:
                layout = find_table(sheet.grid, header_row)
            except InputError as error:
                errors.append(error)
                continue
            if layout.looks_like_table:
                return sheet, layout
            fallbacks.append((sheet, layout))
    if not fallbacks:
        raise (
            errors[0] if errors else InputError(f"The {'workbook' if wanted is None else 'sheet'} is empty.")
        )
    return max(
        fallbacks,
        key=lambda found: (len(found[1].cells) > 1, len(found[1].cells) * len(found[1].row_positions)),
    )


def _typed(layout: Layout, by_column: dict[str, Any], separator: str | None, notes: list[str]) -> Table:
    """Type the columns, drop the rows of totals, and gather the notes and questions."""
    overrides = column_overrides(by_column, layout.cells)
    row_positions, notes = layout.row_positions, notes + layout.notes
    columns = read_columns(layout.cells, row_positions, overrides, separator)
    if (is_total := find_totals(columns, row_positions, notes)).any():
        # Totals are found from typed values, but their labels may have swayed the types, so type again.
        row_positions = row_positions[~is_total]
        cells = {name: column.filter(~is_total) for name, column in layout.cells.items()}
        columns = read_columns(cells, row_positions, overrides, separator)
    numbers = {column.name: column.values for column in columns if column.is_number}
    codes = find_codes(numbers)
    for column in columns:
        if column.name in codes and not overrides[column.name].codes_settled:
            column.question = code_question(column.name, column.values, codes[column.name])
    questions = {column.name: column.question for column in columns if column.question}
    frame = pd.DataFrame({column.name: column.values for column in columns}, copy=False)
    attach_questions(frame, questions)
    marks = [column.decimal for column in columns if column.decimal]
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    decimal = max(".,", key=marks.count) if marks or separator != ";" else ","
    row_numbers = row_positions + 1
    return Table(
        frame, notes + column_notes(columns), row_numbers, questions, separator=separator, decimal=decimal
    )
