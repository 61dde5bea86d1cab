"""`raw_cells`: the first rows of a file as it stands, to look at while correcting how it is read."""

from contextlib import closing, suppress
from itertools import chain, islice, zip_longest
from os import PathLike
from typing import NamedTuple

import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from linreg_core.data.reading.files.archives import unpacked
from linreg_core.data.reading.files.delimited import first_rows
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.files.json_records import is_json, read_json
from linreg_core.data.reading.files.signatures import format_of
from linreg_core.data.reading.files.source import decode, load
from linreg_core.data.reading.files.typed import read_parquet, read_stata
from linreg_core.data.reading.files.workbook import read_sheets
from linreg_core.data.reading.layout.locate import find_table
from linreg_core.data.reading.layout.sheets import choose_sheet
from linreg_core.data.reading.overrides import check_overrides

SHEET_CHOICE_ROW_COUNT = 1_000  # enough of each sheet to choose the one that `read_table` does


class RawCells(NamedTuple):
    """The first rows of a file.

    Attributes:
        cells: Text, with "" for an empty cell. Rows and columns are labelled by their numbers from 1.
        sheets: The names of a workbook's sheets. Empty for other files.
    """

    cells: pd.DataFrame
    sheets: tuple[str, ...]


def raw_cells(
    source: str | PathLike[str] | bytes,
    *,
    sheet: str | int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    transpose: bool = False,
    max_rows: int = 100,
) -> RawCells:
    """The first rows of a file as text, numbered as `header_row` and `keep_rows` count them.

    It also shows most files that `read_table` refuses: uneven, too large, or in another encoding.

    Args:
        source: The path of a file, or its bytes.
        sheet: A workbook's sheet, by name or by position from 0. By default, the one with the data.
        separator: The one character between cells; " " means runs of spaces.
        encoding: A Python encoding name. Bytes that do not fit it are shown as "�".
        transpose: Whether to swap rows and columns.
        max_rows: How many rows to give at most. There are at most 1,000 columns.

    Raises:
        InputError: The file has no cells to show, or an argument is invalid.
    """
    check_overrides({"sheet": sheet, "separator": separator, "encoding": encoding})
    check_overrides({"transpose": transpose, "max_rows": max_rows})
    max_rows = min(max_rows, MAX_ROWS)
    row_count = MAX_COLUMNS if transpose else max_rows
    data = unpacked(load(source, may_cut=True), [], first_bytes=MAX_FILE_BYTES)
    kind, sheets = format_of(data), ()
    if kind == "workbook":
        rows, names = _sheet_rows(data, sheet, transpose, max_rows)
        return RawCells(_as_frame(rows), names)
    if kind != "text":
        records = read_parquet(data, [], row_count) if kind == "Parquet" else read_stata(data, row_count)
        rows = _rows_of(records.grid(), row_count)
    else:
        text, rows = decode(data, encoding, [], is_lenient=True), []
        if is_json(text):
            with suppress(InputError):  # damaged JSON is shown as lines of text
                rows = _rows_of(read_json(text, row_count).grid(), row_count)
        rows = rows or first_rows(text, separator, row_count)
    if transpose:
        rows = list(map(list, islice(zip_longest(*rows, fillvalue=""), max_rows)))
    return RawCells(_as_frame(rows), sheets)


def _sheet_rows(
    data: memoryview, wanted: str | int | None, transpose: bool, max_rows: int
) -> tuple[list[list[str]], tuple[str, ...]]:
    names: list[str] = []
    with closing(
        read_sheets(data, wanted, transpose, max(max_rows, SHEET_CHOICE_ROW_COUNT), names)
    ) as sheets:
        if (sheet := next(sheets, None)) is None:
            return [], tuple(names)
        with suppress(InputError):  # if no sheet holds a table, show the first
            if wanted is None and (chosen := choose_sheet(chain([sheet], sheets), find_table)):
                sheet = chosen[0]
    return _rows_of(sheet.grid, max_rows), tuple(names)


def _rows_of(grid: Grid, row_count: int) -> list[list[str]]:
    return list(map(list, zip(*(cells[:row_count].to_pylist() for cells in grid.columns), strict=True)))


def _as_frame(rows: list[list[str]]) -> pd.DataFrame:
    width = min(max(map(len, rows), default=0), MAX_COLUMNS)
    cells = [row[:width] + [""] * (width - len(row)) for row in rows]
    return pd.DataFrame(cells, pd.RangeIndex(1, len(rows) + 1), pd.RangeIndex(1, width + 1), dtype="str")
