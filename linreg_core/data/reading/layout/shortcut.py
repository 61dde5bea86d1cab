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
from linreg_core.data.reading.arrays import in_parallel, joined, try_cast
from linreg_core.data.reading.files.delimited import read_grid
from linreg_core.data.reading.files.grid import BLOCK_BYTES
from linreg_core.data.reading.files.source import decode
from linreg_core.data.reading.layout.locate import Layout, find_table
from linreg_core.data.reading.values.columns import DATE_NAME

LARGE_BYTES, HEAD_BYTES, FEWEST_HEAD_ROWS = 2**20, 2**16, 50


def layout_of_floats(data: memoryview) -> Layout | None:
    """The table with columns of finite floats in place of text cells, if the file is of that kind."""
    if len(data) < LARGE_BYTES:
        return None
    lines = bytes(data[:HEAD_BYTES]).splitlines(keepends=True)[:-1][: 8 * FEWEST_HEAD_ROWS]
    head = _head_layout(lines) if len(lines) > FEWEST_HEAD_ROWS else None
    if head is None:
        return None
    start = sum(map(len, lines[: head.rows[0]]))
    end = len(data) - len(tail := bytes(data[-100:])) + len(tail.rstrip())
    try:
        table = pyarrow.csv.read_csv(
            pa.py_buffer(data[start:end]),
            pyarrow.csv.ReadOptions(column_names=list(head.cells), block_size=BLOCK_BYTES),
            pyarrow.csv.ParseOptions(ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(head.cells, pa.float64()), null_values=[]),
        )
    except pa.ArrowInvalid:
        return None
    columns = in_parallel(joined, table.columns)
    if len(table) > MAX_ROWS or not all(np.isfinite(column).all() for column in columns):
        return None
    rows = np.arange(head.rows[0], head.rows[0] + len(table))
    return replace(head, cells=dict(zip(head.cells, columns, strict=True)), rows=rows)


def _head_layout(lines: list[bytes]) -> Layout | None:
    """The layout of the first lines, if they end in an unbroken run of plain numbers."""
    notes: list[str] = []
    try:
        grid = read_grid(decode(memoryview(b"".join(lines)), None, notes), None)
        head = find_table(grid, None)
    except InputError:
        return None
    is_plain = (
        grid.separator == ","
        and len(head.cells) == grid.usual_width
        and FEWEST_HEAD_ROWS <= len(head.rows) == len(lines) - head.rows[0]
        and not any(re.search(DATE_NAME, name) for name in head.cells)
        and all(try_cast(cells, pa.float64()) is not None for cells in head.cells.values())
    )
    return replace(head, notes=notes + head.notes) if is_plain else None
