"""Files and pasted cells, as people really save them, to a typed table.

bytes -> `Grid` of text cells (delimited, aligned, workbook) -> the table in it (layout) -> typed columns
(numbers, dates, columns) -> `Table`, with notes on what was assumed and questions on what was not.
"""

from linreg_core.data.reading.overrides import merge_overrides
from linreg_core.data.reading.questions import Answer, Question, require_settled
from linreg_core.data.reading.table import Table, read_table

__all__ = ["Answer", "Question", "Table", "merge_overrides", "read_table", "require_settled"]
