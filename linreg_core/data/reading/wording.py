"""Pieces of the sentences in notes and errors."""

from collections.abc import Iterable

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS

LISTED = 5


def quoted(text: str) -> str:
    return f"“{text if len(text) <= 60 else text[:59] + '…'}”"


def listed(items: Iterable[str], count: int | None = None) -> str:
    """ "a, b and c", cut short with "and 7 more" out of `count`."""
    words = list(items)
    hidden = (count or len(words)) - len(words[:LISTED])
    *others, last = words[:LISTED] + ([f"{hidden:,} more"] if hidden else [])
    return f"{', '.join(others)} and {last}" if others else last


def name_rows(rows: np.ndarray) -> str:
    """ "row 3", "rows 1 to 6" or "rows 2, 5 and 9", for grid positions, which count from 0."""
    if len(rows) > 2 and rows[-1] - rows[0] == len(rows) - 1:
        return f"rows {rows[0] + 1} to {rows[-1] + 1}"
    return ("row " if len(rows) == 1 else "rows ") + listed(map(str, rows[:LISTED] + 1), len(rows))


def too_many_rows() -> InputError:
    return InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def too_many_columns() -> InputError:
    return InputError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")
