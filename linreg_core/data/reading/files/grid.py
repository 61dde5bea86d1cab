"""Delimited text to a rectangle of text cells, with every row of the file in its place."""

import csv
import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_FILE_BYTES, MAX_ROWS
from linreg_core.data.reading.arrays import as_mask, matches
from linreg_core.data.reading.files.source import Text
from linreg_core.data.reading.wording import name_rows, too_many_columns, too_many_rows

# Each cell takes at least a byte, so a file within the size limit exceeds this only when many short rows
# would be padded to the width of the table.
MAX_CELLS = MAX_FILE_BYTES
# A loose early check, with room for titles and blank lines. MAX_ROWS is applied once those are gone.
MAX_LINES = 2 * MAX_ROWS
# One overlong row adds columns to every row. This bounds the cells added; the rest of it shares one cell.
SPARE_CELLS = 2_000_000
BLOCK_BYTES = 2**21  # Arrow parses this much at a time, so it is also the longest row that can be read


@dataclass(frozen=True)
class Grid:
    """Every cell of a file or sheet as text, by column. Position 0 in a column is row 1."""

    columns: list[pa.ChunkedArray]
    widths: np.ndarray  # the number of cells that each row came with
    usual_width: int
    separator: str | None  # None for a sheet, " " for runs of spaces
    keeps_places: bool = True  # False if a short row does not show which of its cells it lacks


def split_cells(text: Text, separator: str, width: int) -> Grid:
    """Split text whose usual row has `width` cells."""
    if width > MAX_COLUMNS + 1:  # a separator may end each row
        raise too_many_columns()
    if text.line_count > MAX_LINES:
        raise too_many_rows()
    if text.line_count * width > MAX_CELLS:
        raise InputError(
            f"The file has {text.line_count:,} lines and {width:,} columns, mostly empty: too many."
        )
    odd_rows: dict[int, str] = {}  # by position, the text of each row that has another width
    try:
        try:
            table = _read(text, separator, width, None)
        except pa.ArrowInvalid:
            table = _read(text, separator, width, odd_rows)
        grid = Grid(table.columns, np.full(len(table), width, np.int32), width, separator)
        if odd_rows:
            grid = _with_odd_rows(grid, odd_rows, separator)
    except (pa.ArrowInvalid, csv.Error) as error:
        raise _cannot_split() from error
    return grid


def text_rows(text: Text, separator: str, has_quoting: bool = True) -> Iterator[list[str]]:
    """The rows one at a time: slower than `split_cells`, but for rows of any length."""
    lines = io.TextIOWrapper(pa.BufferReader(pa.py_buffer(text.data)), "utf-8", newline="")
    quoting = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, quoting=quoting)  # type: ignore[arg-type]


def swapped_grid(rows: Iterable[list[str]], separator: str | None) -> Grid:
    """A grid with each row that is not empty as a column."""
    columns: list[pa.Array] = []
    length = 0
    try:
        for row in rows:
            if any(row):
                columns.append(pa.array(row, pa.string()))
                length = max(length, len(row))
            if len(columns) > MAX_COLUMNS:
                raise InputError(
                    f"With rows and columns swapped, the table has more than {MAX_COLUMNS:,} columns, which "
                    "is the limit."
                )
            if length > MAX_LINES or length * len(columns) > MAX_CELLS:
                raise too_many_rows()
    except csv.Error as error:
        raise _cannot_split() from error
    padded = [pa.chunked_array([cells, pa.repeat("", length - len(cells))]) for cells in columns]
    return Grid(padded, np.full(length, len(columns), np.int32), len(columns), separator)


def _cannot_split() -> InputError:
    return InputError(
        "The text cannot be split into cells: a row is far too long, or a quotation mark is never closed."
    )


def check_quotes(grid: Grid, text: Text) -> None:
    """Refuse a stray quotation mark, which swallows the rows after it into one cell."""
    has_final_break = bytes(text.data[-1:]) in b"\r\n"
    if not text.has_quotes or len(grid.widths) == text.line_count - has_final_break:
        return  # no cell spans two lines
    separator = f"\\x{ord(grid.separator or ','):02x}"
    cell = rf'(?:"(?:[^"]|"")*" *|[^"{separator}\r\n][^{separator}\r\n]*)?'
    whole_text = pa.array([bytes(text.data)], pa.binary())
    is_well_quoted = matches(whole_text, rf"{cell}(?:[{separator}\r\n]{cell})*")[0]
    if not is_well_quoted:
        swallowed = r"[\r\n]"
    else:
        # Lone quotation marks that mean "ditto" pair up like real ones. The cell between two of them holds
        # the end of one row and the start of a later one, so it begins or ends with a separator.
        swallowed = rf"^(?:{separator}.*)?[\r\n](?s:.*){separator}$|^{separator}(?s:.*)[\r\n]$"
    found = np.any([as_mask(pc.match_substring_regex(cells, swallowed)) for cells in grid.columns], axis=0)
    if found.any():
        raise InputError(
            f"A quotation mark is not closed in its cell, so rows run together from "
            f"{name_rows(np.flatnonzero(found)[:1])}. Remove the mark or close it."
        )


def _read(text: Text, separator: str, width: int, odd_rows: dict[int, str] | None) -> pa.Table:
    """Read the rows of the usual width. Others go into `odd_rows`; without it they are an error."""

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        assert odd_rows is not None
        odd_rows[row.number - 1] = row.text
        return "skip"

    names = [str(position) for position in range(width)]
    return pyarrow.csv.read_csv(
        pa.py_buffer(text.data),
        # Arrow numbers the odd rows only when it reads on one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=odd_rows is None, block_size=BLOCK_BYTES),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=text.has_quotes,
            ignore_empty_lines=False,
            invalid_row_handler=None if odd_rows is None else set_aside,
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
    )


def _with_odd_rows(grid: Grid, odd_rows: dict[int, str], separator: str) -> Grid:
    """The grid with the rows of other widths put back in their places, padded with empty cells."""
    rows = [next(csv.reader([line], delimiter=separator), []) for line in odd_rows.values()]
    usual_count, row_count = len(grid.widths), len(grid.widths) + len(rows)
    is_odd = np.zeros(row_count, bool)
    is_odd[list(odd_rows)] = True
    # The odd rows are appended to each column, and `order` takes every row back to its position.
    order = np.where(is_odd, usual_count + np.cumsum(is_odd), np.cumsum(~is_odd)) - 1
    widths = np.concatenate([grid.widths, [len(row) for row in rows]])
    width = min(widths.max(), grid.usual_width + 1 + min(SPARE_CELLS // row_count, MAX_COLUMNS))
    for row in rows:
        if len(row) > width:
            row[width - 1 :] = [" ".join(row[width - 1 :])]
    columns = []
    for position in range(max(width, grid.usual_width)):
        usual = grid.columns[position].chunks if position < grid.usual_width else [pa.repeat("", usual_count)]
        odd = pa.array([row[position] if position < len(row) else "" for row in rows], pa.string())
        columns.append(pa.chunked_array([*usual, odd]).take(order))
    return Grid(columns, widths[order], grid.usual_width, separator)
