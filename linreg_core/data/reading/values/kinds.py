"""What a single cell looks like: blank, missing, text, a number (a time is one too) or a date."""

import numpy as np

from linreg_core.data.reading.arrays import Cells, matches, trimmed
from linreg_core.data.reading.values.date_spellings import are_dates
from linreg_core.data.reading.values.notation import ANY_NUMBER, PLAIN_NUMBER
from linreg_core.data.reading.values.times import ANY_TIME

# The order matters: from TEXT on a cell has content, and from NUMBER on it is a value.
BLANK, MISSING, TEXT, NUMBER, DATE = range(5)

COMMENT = r"(?:#|//|%\s|```)"
# A spreadsheet's error values, such as #DIV/0!, in several languages.
ERROR = r"#[a-z¡-я][a-z¡-я/0_ ]*[!?]|#n/[ad]|#nv|#na|#getting_data|err:\d+"
# Spellings of missing in any column.
NO_VALUE = (
    rf"[-–—−?*._…:]*|: [a-z]{{1,3}}|##+|NA|na|-?(?:NaN|nan|NAN)|NaT|\\N"
    rf"|(?i:n/[ad]|n\.[ad]\.?|<na>|null|{ERROR})"
)
# Spellings of missing only among numbers or dates: in a text column, "none" can be a category.
NO_NUMBER = (
    r"(?i:na|nan|none|nil|missing|unknown|undefined|no data|nd|k\.a\.|\[[a-z]\]|[+-]?(?:inf|infinity|∞))"
)


def kinds_of(cells: Cells) -> np.ndarray:
    """The kind of each cell: that of the first pattern it matches, or else TEXT."""
    cells = trimmed(cells)
    kinds = np.full(len(cells), TEXT)
    remaining = np.arange(len(cells))
    patterns = (
        (NUMBER, PLAIN_NUMBER),
        (BLANK, ""),
        (MISSING, NO_VALUE),
        (DATE, None),
        (NUMBER, f"{ANY_NUMBER}|{ANY_TIME}"),
    )
    for kind, pattern in patterns:
        if kind == DATE:
            # The last two patterns need a digit and are slow to compile, so skip them if no cell has one.
            remaining = remaining[matches(cells.take(remaining), r".*\d.*")]
        if len(remaining):
            rest = cells.take(remaining)
            found = are_dates(rest) if pattern is None else matches(rest, pattern)
            kinds[remaining[found]] = kind
            remaining = remaining[~found]
    return kinds


def is_value(kinds: np.ndarray) -> np.ndarray:
    return kinds >= NUMBER
