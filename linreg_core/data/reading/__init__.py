"""Files and pasted cells, as people really save them, to a typed table.

`read_table` works in three steps, with a folder for each: `files` turns bytes into a grid of text cells,
`layout` finds the table in that grid, and `values` types its columns. What had to be assumed becomes a note
on the `Table`, and what the file cannot settle becomes a `Question`.
"""

from linreg_core.data.reading.files.delimited import ONE_COLUMN
from linreg_core.data.reading.overrides import BY_COLUMN, READINGS, merge_overrides
from linreg_core.data.reading.questions import Answer, Question, require_settled
from linreg_core.data.reading.raw import RawCells, raw_cells
from linreg_core.data.reading.table import Table, read_table

__all__ = [
    "BY_COLUMN",
    "ONE_COLUMN",
    "READINGS",
    "Answer",
    "Question",
    "RawCells",
    "Table",
    "merge_overrides",
    "raw_cells",
    "read_table",
    "require_settled",
]
