"""The names of the months in the major European languages."""

from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells

LANGUAGES = "en en_GB de de_AT fr es it pt nl sv da nb fi pl cs sk hu ro el ru uk bg tr"
SHORT_NAME_LENGTH = 3
SPREADSHEET_NAMES = {"mrz": 3}  # German Excel's own abbreviation


def month_numbers(names: Cells) -> np.ndarray:
    """The month, from 1, that each lower-case word names, or 0."""
    known = _months()
    positions = pc.index_in(names, pa.array(list(known))).fill_null(len(known))
    return np.take([*known.values(), 0], positions)


@cache
def _months() -> dict[str, int]:
    from babel.dates import get_month_names

    months = dict(SPREADSHEET_NAMES)
    for language in LANGUAGES.split():
        for width in ("wide", "abbreviated"):
            for context in ("format", "stand-alone"):
                for number, name in get_month_names(width, context, language).items():
                    if len(name := name.lower().rstrip(".")) >= SHORT_NAME_LENGTH:
                        months.setdefault(name, number)
    return months
