"""Numbers such as -999 that may stand for "missing"."""

import re

import numpy as np

from linreg_core.data.reading.questions import Answer, Question
from linreg_core.data.reading.wording import listed, quoted

NINES = r"9{3,}"
# Digits without the point: 99, 9998, 777, the ends of integer types.
USUAL_CODE = r"9+[789]|([78])\1+|3276[78]|65535|214748364[78]"
ROUND = r"[1-9]0*"


def find_codes(columns: dict[str, np.ndarray]) -> dict[str, list[float]]:
    """For each column that has any, the values that look like codes and lie far outside the others."""
    outliers = {name: _far_values(values) for name, values in columns.items()}
    repeated = {value for counts in outliers.values() for value, count in counts.items() if count > 1}
    found = {
        name: [value for value in counts if value in repeated or (value < 0 and _spelled(value, NINES))]
        for name, counts in outliers.items()
    }
    return {name: codes for name, codes in found.items() if codes}


def code_question(name: str, values: np.ndarray, codes: list[float]) -> Question:
    is_code = np.isin(values, codes)
    others = values[~is_code]
    shown = listed(f"{code:.15g}" for code in codes)
    verb = "is" if len(codes) == 1 else "are"
    missing = [int(code) if code.is_integer() and abs(code) < 1e15 else code for code in codes]
    return Question(
        f"Column {quoted(name)} has {shown} in {is_code.sum():,} of its rows, far from its other values "
        f"({np.nanmin(others):g} to {np.nanmax(others):g}). It could be a code for missing or a real value.",
        (
            Answer(f"{shown} {verb} missing", {"missing": {name: missing}}),
            Answer(f"{shown} {verb} real", {"missing": {name: []}}),
        ),
        doubtful=codes,
    )


def _spelled(value: float, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, f"{abs(value):.15g}".replace(".", "")))


def _looks_like_code(value: float) -> bool:
    is_round = value in (-1, -9) or (value <= -100 and _spelled(value, ROUND))
    is_price = 0 < value < 10  # as in 9.99
    return is_round or (_spelled(value, USUAL_CODE) and not is_price) or abs(value) >= 1e20


def _far_values(values: np.ndarray) -> dict[float, int]:
    """How often each suspicious value at either end of the column occurs."""
    ends = np.fmin.reduce(values), np.fmax.reduce(values)
    if not any(
        _looks_like_code(end) or (end % 1 == 0 and np.count_nonzero(values == end) > 1) for end in ends
    ):
        return {}
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    # A column may use several codes, so try setting aside up to three values at each end, the most first.
    for low, high in sorted(np.ndindex(4, 4), key=sum, reverse=True)[:-1]:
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
        return count > 1 and abs(value) >= 99 and value % 1 == 0 and len(others) >= 5 and gap > 20 * spread
    if value <= -99 and lowest >= 0 and _spelled(value, USUAL_CODE):
        return True
    if len(others) == 1 and not _spelled(value, USUAL_CODE):
        return False
    if gap <= 3 * spread / max(len(others) - 1, 1):  # just the next step of a scale, as in -100, 0, 100
        return False
    if value <= -9:
        return lowest >= 0 or gap > spread / 2
    return gap > (1 if value >= 9999 else 2) * spread
