"""`read_table`: the steps from a file to a `Table`, in order."""

from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS
from linreg_core.data.reading.files.archives import unpacked
from linreg_core.data.reading.files.delimited import read_grid
from linreg_core.data.reading.files.grid import swapped_grid
from linreg_core.data.reading.files.json_records import is_json, read_json
from linreg_core.data.reading.files.signatures import format_of
from linreg_core.data.reading.files.source import decode, load
from linreg_core.data.reading.files.typed import Records, check_shape, read_parquet, read_stata
from linreg_core.data.reading.files.workbook import read_sheets
from linreg_core.data.reading.layout.locate import Layout, find_table
from linreg_core.data.reading.layout.names import named_columns
from linreg_core.data.reading.layout.sheets import choose_sheet
from linreg_core.data.reading.layout.shortcut import layout_of_floats
from linreg_core.data.reading.layout.skipped import Skipped
from linreg_core.data.reading.layout.totals import find_totals
from linreg_core.data.reading.overrides import check_overrides, column_overrides
from linreg_core.data.reading.questions import Question, attach_questions
from linreg_core.data.reading.values.codes import code_doubt, find_codes
from linreg_core.data.reading.values.columns import column_notes, read_columns
from linreg_core.data.reading.values.uncertainty import with_uncertainties
from linreg_core.data.reading.wording import quoted, too_many_columns


@dataclass(frozen=True, eq=False)
class Table:
    """A typed table, and how it was read.

    Attributes:
        frame: The data: numbers as `float64`, dates as `datetime64` without a zone, times of day and
            durations as `timedelta64`, text as `str`.
        notes: A sentence for each thing that was skipped or assumed.
        source_rows: For each row of `frame`, its row number in the file or sheet, from 1.
        questions: By their names in `frame`, the columns that cannot be used until a reading is chosen.
        sheets: The names of a workbook's sheets. Empty for text.
        sheet: The name of the sheet that was read. None for text.
        separator: The character between cells: " " for runs of spaces, `ONE_COLUMN` if lines were left
            whole. None unless the file is delimited text.
        decimal: The decimal mark that most columns use, "." or ",".
        encoding: The Python name of the text's encoding. None for a workbook, Parquet or Stata.
        header_row: The header's row number from 1, or 0 if there is none.
        read_names: The columns' names before renaming, in order. Overrides refer to columns by these.
        skipped: By row number, why a row that `keep_rows` could keep was skipped. At most 100 rows are
            listed for each reason.
    """

    frame: pd.DataFrame
    notes: list[str]
    source_rows: np.ndarray
    questions: dict[str, Question]
    sheets: tuple[str, ...] = ()
    sheet: str | None = None
    separator: str | None = None
    decimal: str = "."
    encoding: str | None = None
    header_row: int = 0
    read_names: tuple[str, ...] = ()
    skipped: dict[int, str] = field(default_factory=dict)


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
    readings: list[str] | dict[str, list[str]] | None = None,
    names: dict[str, str] | None = None,
    keep_rows: list[int] | None = None,
    transpose: bool = False,
) -> Table:
    """Read text, a workbook, JSON records, Parquet or Stata, also in gzip or zip, from a path or bytes.

    The content decides how the file is read, not its extension. The arguments after `name` override what
    would be worked out. `decimal`, `day_first`, `missing` and `readings` take one value for the whole file,
    or a dict by column name in which the key "" stands for the whole file. A column is always named as it
    was read, before `names` applies.

    Args:
        source: The path of a file, or its bytes.
        name: What errors call the file. By default, its path.
        sheet: A workbook's sheet, by name or by position from 0. By default, the first visible one that
            holds data, and is not a cover or a list of contents.
        separator: The one character between cells; " " means runs of spaces.
        decimal: "." or ",": the decimal mark in cells that could have either, such as 1,200.
        header_row: The header's row number from 1, or 0 for no header.
        encoding: A Python encoding name, such as "cp1250". By default it is detected among UTF-8, UTF-16,
            Windows-1252, Windows-1251, Shift-JIS, GBK and Windows-949.
        day_first: Whether a date such as 03/04/2021 starts with the day.
        missing: Numbers or words that mean missing, such as [-200, "absent"]. A column's list adds to the
            file's. An empty list says that numbers which look like such codes are real.
        types: By column name, "number", "date", "time" or "text".
        readings: Answers to other questions, such as ["m:ss"] for 12:30 or ["match case"] for AA and Aa.
            `linreg_core.data.reading.READINGS` lists them.
        names: By column name, a new name.
        keep_rows: The numbers, from 1, of rows to keep as data although they would be skipped.
        transpose: Whether to swap rows and columns first, for a file with one variable a row. Row numbers
            then count the file's columns.

    Returns:
        The table, with notes on what was skipped or assumed. A column that can be read in several ways does
        not raise an error: it gets an entry in `Table.questions`.

    Raises:
        InputError: The file cannot be opened, holds no table or exceeds a limit, or an argument is invalid
            or does not fit the file.
    """
    by_column = {"decimal": decimal, "day_first": day_first, "missing": missing, "types": types}
    by_column |= {"readings": readings, "names": names}
    check_overrides(by_column | {"name": name, "sheet": sheet, "separator": separator, "encoding": encoding})
    check_overrides({"header_row": header_row, "keep_rows": keep_rows, "transpose": transpose})
    find = partial(find_table, header_row=header_row, keep_rows=keep_rows or ())
    try:
        notes: list[str] = []
        data = unpacked(load(source), notes)
        kind = format_of(data)
        if kind == "workbook":
            with closing(read_sheets(data, sheet, transpose)) as sheets:
                if (found := choose_sheet(sheets, find)) is None:
                    raise InputError(f"The {'workbook' if sheet is None else 'sheet'} is empty.")
            chosen, layout = found
            if sheet is None and len(chosen.all_names) > 1:
                notes.append(
                    f"Read the sheet {quoted(chosen.name)}. If the data is elsewhere, set the sheet."
                )
            return replace(_typed(layout, by_column, None, notes), sheets=chosen.all_names, sheet=chosen.name)
        if sheet is not None:
            raise InputError(f"A sheet was given, but this is {kind}, which has no sheets.")
        used_encoding = None
        if kind == "text":
            guides = (separator, header_row, decimal, types, keep_rows or None, transpose or None)
            if all(guide is None for guide in guides) and (floats := layout_of_floats(data, encoding)):
                return replace(_typed(floats[0], by_column, ",", notes), encoding=floats[1])
            text = decode(data, encoding, notes)
            if not is_json(text):
                grid = read_grid(text, separator, transpose)
                return replace(_typed(find(grid), by_column, grid.separator, notes), encoding=text.encoding)
            records, used_encoding = read_json(text), text.encoding
        else:
            records = read_parquet(data, notes) if kind == "Parquet" else read_stata(data)
        if transpose:
            check_shape(len(records.columns), len(records.columns[0]) + 1)
            rows = zip(*(cells.to_pylist() for cells in records.grid().columns), strict=True)
            layout = find(swapped_grid(map(list, rows), None))
        else:
            layout = _layout_of(records, keep_rows or []) if header_row in (None, 1) else find(records.grid())
        return replace(_typed(layout, by_column, None, notes), encoding=used_encoding)
    except InputError as error:
        label = name or (str(source) if isinstance(source, str | PathLike) else None)
        if label is None:
            raise
        raise InputError(f"Cannot read {label}. {error}") from error


def _layout_of(records: Records, keep_rows: list[int]) -> Layout:
    """Records have their names as row 1, and nothing around them."""
    if not (row_count := len(records.columns[0])):
        raise InputError("There are no rows of data.")
    notes: list[str] = []
    names = [name.strip() or f"Column {position}" for position, name in enumerate(records.names, 1)]
    cells = named_columns(records.columns, names, notes)
    return Layout(cells, np.arange(1, row_count + 1), notes, 1, Skipped(keep_rows))


def _typed(layout: Layout, by_column: dict[str, Any], separator: str | None, notes: list[str]) -> Table:
    """Type the columns, drop the rows of totals, and gather the notes and questions."""
    row_positions, notes = layout.row_positions, notes + layout.notes
    cells = with_uncertainties(layout.cells, notes)
    if len(cells) > MAX_COLUMNS:
        raise too_many_columns()
    overrides = column_overrides(by_column, cells)
    columns = read_columns(cells, row_positions, overrides, separator)
    if (is_total := find_totals(columns, row_positions, layout.skipped, notes)).any():
        # Totals are found from typed values, but their labels may have swayed the types, so type again.
        row_positions = row_positions[~is_total]
        cells = {name: column.filter(~is_total) for name, column in cells.items()}
        columns = read_columns(cells, row_positions, overrides, separator)
    codes = find_codes({column.name: column.values for column in columns if column.is_number})
    for column in columns:
        if column.name in codes and not column.overrides.codes_settled:
            column.doubt = code_doubt(column.values, codes[column.name])
    questions = {each.name: each.doubt.question(each.name, each.read_name) for each in columns if each.doubt}
    frame = pd.DataFrame({column.name: column.values for column in columns}, copy=False)
    attach_questions(frame, questions)
    marks = [column.decimal for column in columns if column.decimal]
    # Semicolons are what a spreadsheet writes where the comma is the decimal mark.
    decimal = max(".,", key=marks.count) if marks or separator != ";" else ","
    return Table(
        frame,
        notes + column_notes(columns),
        row_positions + 1,
        questions,
        separator=separator,
        decimal=decimal,
        header_row=layout.header_row,
        read_names=tuple(cells),
        skipped=dict(sorted(layout.skipped.reasons.items())),
    )
