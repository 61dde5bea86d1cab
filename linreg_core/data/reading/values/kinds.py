"""What a single cell looks like: blank, missing, text, a number or a date."""

import numpy as np

from linreg_core.data.reading.arrays import Cells, matches, trimmed
from linreg_core.data.reading.values.dates import ANY_DATE
from linreg_core.data.reading.values.numerals import ANY_NUMBER, PLAIN_NUMBER

BLANK, MISSING, TEXT, NUMBER, DATE = range(5)

COMMENT = r"(?:#|//|%\s|```)"
ERROR = r"#[a-z¡-я][a-z¡-я/0_ ]*[!?]|#n/[ad]|#nv|#na|#getting_data|err:\d+"
NO_VALUE = rf"[-–—−?*._…:]*|##+|NA|na|-?(?:NaN|nan|NAN)|NaT|\\N|(?i:n/[ad]|n\.[ad]\.?|<na>|null|{ERROR})"
# In a text column these can be values in their own right.
NO_NUMBER = r"(?i:na|nan|none|nil|missing|unknown|undefined|no data|nd|k\.a\.|[+-]?(?:inf|infinity|∞))"


def kinds_of(cells: Cells) -> np.ndarray:
    cells = trimmed(cells)
    kinds = np.full(len(cells), TEXT)
    remaining = np.arange(len(cells))
    patterns = (
        (NUMBER, PLAIN_NUMBER),
        (BLANK, ""),
        (MISSING, NO_VALUE),
        (DATE, ANY_DATE),
        (NUMBER, ANY_NUMBER),
    )
    for kind, pattern in patterns:
        if kind == DATE:  # the long patterns take milliseconds to compile, so spare them cells without digits
            remaining = remaining[matches(cells.take(remaining), r".*\d.*")]
        if len(remaining):
            found = matches(cells.take(remaining), pattern)
            kinds[remaining[found]] = kind
            remaining = remaining[~found]
    return kinds


def is_value(kinds: np.ndarray) -> np.ndarray:
    return kinds >= NUMBER
