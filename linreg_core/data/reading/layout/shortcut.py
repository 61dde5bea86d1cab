"""A faster way through a large comma-separated file that holds nothing but numbers below its header.

The first rows take the usual way, which finds the header. The rest is parsed straight to floats, with no
text cells in between. Anything unexpected sends the whole file the usual way.
"""

import re
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.csv

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_ROWS
from linreg_core.data.reading.arrays import contiguous, in_parallel, try_cast
from linreg_core.data.reading.files.delimited import read_grid
from linreg_core.data.reading.files.grid import BLOCK_BYTES
from linreg_core.data.reading.files.json_records import is_json
from linreg_core.data.reading.files.source import decode
from linreg_core.data.reading.layout.locate import Layout, find_table
from linreg_core.data.reading.values.columns import DATE_NAME

LARGE_BYTES = 2**20  # a smaller file is quick enough the usual way
# The head is the part that takes the usual way. It must have enough rows to show what the rest is like.
HEAD_BYTES, MAX_HEAD_LINES, MIN_HEAD_ROW_COUNT = 2**16, 400, 50
TAIL_BYTES = 100  # searched for blank lines at the end of the file


def layout_of_floats(data: memoryview, encoding: str | None) -> tuple[Layout, str] | None:
    """The table with finite floats in place of text cells, and its encoding, if the file is of that kind."""
    if len(data) < LARGE_BYTES:
        return None
    lines = bytes(data[:HEAD_BYTES]).splitlines(keepends=True)[:-1][:MAX_HEAD_LINES]
    found = _head_layout(lines, encoding) if len(lines) > MIN_HEAD_ROW_COUNT else None
    if found is None:
        return None
    head, encoding = found
    start = sum(map(len, lines[: head.row_positions[0]]))
    end = len(data) - len(tail := bytes(data[-TAIL_BYTES:])) + len(tail.rstrip())
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data[start:end]),
            pyarrow.csv.ReadOptions(column_names=list(head.cells), block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(head.cells, pa.float64()), null_values=[]),
        )
    except pa.ArrowInvalid:
        return None
    columns = in_parallel(contiguous, table.columns)
    if len(table) > MAX_ROWS or not all(np.isfinite(column).all() for column in columns):
        return None
    row_positions = np.arange(head.row_positions[0], head.row_positions[0] + len(table))
    return replace(
        head, cells=dict(zip(head.cells, columns, strict=True)), row_positions=row_positions
    ), encoding


def _head_layout(lines: list[bytes], encoding: str | None) -> tuple[Layout, str] | None:
    """The layout of the first lines, if they end in an unbroken run of plain numbers."""
    notes: list[str] = []
    try:
        text = decode(memoryview(b"".join(lines)), encoding, notes)
        grid = read_grid(text, None)
        head = find_table(grid, None)
    except InputError:
        return None
    is_plain = (
        grid.separator == ","
        and not is_json(text)
        and len(head.cells) == grid.usual_width
        and MIN_HEAD_ROW_COUNT <= len(head.row_positions) == len(lines) - head.row_positions[0]
        and not any(re.search(DATE_NAME, name) for name in head.cells)
        and all(try_cast(cells, pa.float64()) is not None for cells in head.cells.values())
    )
    return (replace(head, notes=notes + head.notes), text.encoding) if is_plain else None
