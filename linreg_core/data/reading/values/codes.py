"""Numbers such as -999 that may stand for "missing"."""

import re

import numpy as np

from linreg_core.data.reading.questions import Choice, Doubt
from linreg_core.data.reading.wording import listed

NINES = r"9{3,}"
# Matched against a number's digits alone: 99, 9998, 777, and the limits of 16- and 32-bit integers.
USUAL_CODE = r"9+[789]|([78])\1+|3276[78]|65535|214748364[78]"
ROUND = r"[1-9]0*"
SMALL_CODES = (-1, -9)
ROUND_CODE_CEILING = -100  # round numbers from here down, such as -200, are used as codes
PRICE_CEILING = 10  # nines below this, as in 9.99, are a price
FILL_VALUE_SIZE = 1e20  # scientific formats fill gaps with values at least this large
EXACT_INTEGER_SIZE = 1e15  # a float below this holds a whole number exactly
MAX_CODES_PER_END = 3  # surveys use several, such as 97, 98 and 99

# How far a value must lie from the column's other values. "Spread" is the range of those others.
MIN_CODE_SIZE = 99  # smaller numbers are too often real to be suspected on little evidence
UNUSUAL_CODE_SPREADS = 20  # for a repeated whole number that is not spelled like a code
UNUSUAL_CODE_MIN_OTHERS = 5  # fewer different values than this give no reliable spread
SCALE_STEPS = 3  # a value within this many average steps just continues a scale, as in -100, 0, 100
NEGATIVE_CODE_CEILING, NEGATIVE_CODE_SPREADS = -9, 0.5
LONG_CODE_FLOOR, LONG_CODE_SPREADS = 9999, 1
SHORT_CODE_SPREADS = 2


def find_codes(columns: dict[str, np.ndarray]) -> dict[str, list[float]]:
    """For each column that has any, the values that look like codes and lie far outside the others."""
    outliers = {name: _far_values(values) for name, values in columns.items()}
    repeated = {value for counts in outliers.values() for value, count in counts.items() if count > 1}
    # A value seen once may be an outlier. It is suspected if some column repeats it, or if it is like -999.
    found = {
        name: [value for value in counts if value in repeated or (value < 0 and _spelled(value, NINES))]
        for name, counts in outliers.items()
    }
    return {name: codes for name, codes in found.items() if codes}


def code_doubt(values: np.ndarray, codes: list[float]) -> Doubt:
    is_code = np.isin(values, codes)
    others = values[~is_code]
    shown = listed(f"{code:.15g}" for code in codes)
    verb = "is" if len(codes) == 1 else "are"
    missing = [int(code) if code.is_integer() and abs(code) < EXACT_INTEGER_SIZE else code for code in codes]
    return Doubt(
        f"{is_code.sum():,} of the rows hold {shown}, far from the other values ({np.nanmin(others):g} to "
        f"{np.nanmax(others):g}). It could be a code for missing or a real value.",
        [
            Choice(f"{shown} {verb} missing", "missing", missing),
            Choice(f"{shown} {verb} real", "missing", []),
        ],
        doubtful=codes,
    )


def _spelled(value: float, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, f"{abs(value):.15g}".replace(".", "")))


def _looks_like_code(value: float) -> bool:
    is_round = value in SMALL_CODES or (value <= ROUND_CODE_CEILING and _spelled(value, ROUND))
    is_price = 0 < value < PRICE_CEILING
    return is_round or (_spelled(value, USUAL_CODE) and not is_price) or abs(value) >= FILL_VALUE_SIZE


def _far_values(values: np.ndarray) -> dict[float, int]:
    """How often each suspicious value at either end of the column occurs."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    # Sorting a column is slow, so first see whether its smallest or largest value could be a code.
    if not any(
        _looks_like_code(end) or (end % 1 == 0 and np.count_nonzero(values == end) > 1) for end in ends
    ):
        return {}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    # One code can hide another, so try setting aside the `low` smallest and `high` largest, the most first.
    choices = np.ndindex(MAX_CODES_PER_END + 1, MAX_CODES_PER_END + 1)
    for low, high in sorted(choices, key=sum, reverse=True)[:-1]:
        if len(distinct) - low - high >= (1 if low + high == 1 else 2):
            others = distinct[low : len(distinct) - high]
            outer = [*range(low), *range(len(distinct) - high, len(distinct))]
            if all(_is_far(distinct[at], counts[at], others) for at in outer):
                return {float(distinct[at]): int(counts[at]) for at in outer}
    return {}


def _is_far(value: float, count: int, others: np.ndarray) -> bool:
    """Whether the value is suspiciously far from the sorted, distinct others."""
    value, lowest, highest = float(value), float(others[0]), float(others[-1])
    gap = max(lowest - value, value - highest)
    spread = highest - lowest or abs(highest) or 1
    if not _looks_like_code(value):
        could_be_code = count > 1 and abs(value) >= MIN_CODE_SIZE and value % 1 == 0
        return (
            could_be_code and len(others) >= UNUSUAL_CODE_MIN_OTHERS and gap > UNUSUAL_CODE_SPREADS * spread
        )
    if value <= -MIN_CODE_SIZE and lowest >= 0 and _spelled(value, USUAL_CODE):
        return True
    if len(others) == 1 and not _spelled(value, USUAL_CODE):
        return False
    if gap <= SCALE_STEPS * spread / max(len(others) - 1, 1):
        return False
    if value <= NEGATIVE_CODE_CEILING:
        return lowest >= 0 or gap > NEGATIVE_CODE_SPREADS * spread
    return gap > (LONG_CODE_SPREADS if value >= LONG_CODE_FLOOR else SHORT_CODE_SPREADS) * spread
