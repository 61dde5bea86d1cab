"""Pieces of the sentences in notes and errors."""

from collections.abc import Iterable

import numpy as np

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_COLUMNS, MAX_ROWS
from linreg_core.common.words import joined

MAX_LISTED = 5  # a longer list ends in "and 7 more"
MAX_QUOTED_LENGTH = 60


def quoted(text: str) -> str:
    """A long text loses its middle, because survey headings often differ only at the end."""
    half = MAX_QUOTED_LENGTH // 2
    return f"“{text if len(text) <= MAX_QUOTED_LENGTH else text[:half] + '…' + text[1 - half :]}”"


def listed(items: Iterable[str], total: int | None = None) -> str:
    """Such as "a, b and c", cut short if long. Give `total` if `items` holds only the first few."""
    words = list(items)
    shown = words[:MAX_LISTED]
    hidden_count = (total or len(words)) - len(shown)
    return joined([*shown, f"{hidden_count:,} more"] if hidden_count else shown)


def name_rows(positions: np.ndarray) -> str:
    """Such as "row 3", "rows 1 to 6" or "rows 2, 5 and 9". Position 0 in the grid is row 1."""
    if len(positions) > 2 and positions[-1] - positions[0] == len(positions) - 1:
        return f"rows {positions[0] + 1} to {positions[-1] + 1}"
    row_numbers = positions[:MAX_LISTED] + 1
    return ("row " if len(positions) == 1 else "rows ") + listed(map(str, row_numbers), len(positions))


def too_many_rows() -> InputError:
    return InputError(f"The table has more than {MAX_ROWS:,} rows, which is the limit.")


def too_many_columns() -> InputError:
    return InputError(f"The table has more than {MAX_COLUMNS:,} columns, which is the limit.")


def too_large_unpacked(what: str, limit: int) -> InputError:
    return InputError(f"The {what} is larger than {limit // 2**20} MB unpacked, which is the limit.")
