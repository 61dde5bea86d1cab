"""Which row names the columns, and where the data starts."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.layout.window import Profile, Window
from linreg_core.data.reading.values.kinds import BLANK, MISSING, NUMBER, TEXT
from linreg_core.data.reading.values.notation import FOOTNOTE, RAISED
from linreg_core.data.reading.values.numerals import parse_numbers

UNIT = re.compile(
    r"""[(\[<].*[)\]>] | [-=:+_ ]+ | .{0,6}[%‰°$€£¥²³µμ^].{0,6} | \w{1,6}(/\w{1,6})+ | in\ \S+
    | [kcmnu]?(m[23]?|g|s|l|w|wh|j|v|a|n|pa|hz|mol|bar|cal) | [hmg](pa|w|wh|hz) | [hkcft]
    | in | ft | mi | lbs? | oz | sec | min | hrs? | yrs? | (second|minute|hour|day|week|month|year)s
    | met(er|re)s | (kilo)?grams | inches | deg(rees?)?\ ?[cf]? | pp[mb] | psi | mph | mpg | rpm | hp
    | pcs | units? | percent | usd | eur | gbp | sq\ ?ft | dollars | euros | thousands | millions
    | [dmy]{2,4}([-/.][dmy]{2,4})+ | str(ing)? | double | float\d* | int(eger|\d*) | numeric
    | cat(egorical)? | bool(ean)? | continuous | discrete""",
    re.IGNORECASE | re.VERBOSE,
)
RULE = r"[-=:+_ ]{3,}"  # a line drawn under the header
NO_UNIT = "-"
UNIT_LENGTH_LIMIT = 40  # a cell this long is not a unit
MAX_RIVAL_HEADERS = 20  # how many rows are weighed against the candidate nearest to the data

# Telling a header of numbers, such as 2019, 2020, 2021, from a row of data.
NUMERIC_NAME = r"\d{1,9}"
YEAR_MARK = rf"(?<=^\d{{4}})(?:{FOOTNOTE}|{RAISED})$"  # as in 2021*
MAX_NUMERIC_HEADERS = 3  # how many rows are tried, ending at the first that looks like data
COMPARED_COLUMN_COUNT, COMPARED_ROW_COUNT = 12, 50  # how much of the table such a row is compared with
FIRST_YEAR, LAST_YEAR = 1800, 2100
MAX_YEAR_STEP = 10  # columns of years are at most a decade apart
MIN_SERIES_LENGTH = 3  # any two different numbers rise or fall
MIN_MARGIN_SHARE = 0.1  # to stand out, a number must miss its column's range by this share of itself
MIN_RANGE_ROW_COUNT = 5  # fewer rows say too little about a column's range
MAJORITY = 0.5


@dataclass(frozen=True)
class Header:
    """Where the names and the data are, as indices into a window's rows."""

    at: int | None  # None if the table has no header
    data_start: int


def find_header(window: Window, profile: Profile, after_gap: np.ndarray) -> Header:
    """Find the first row of data, then look above it for a row with words over the columns of values."""
    if not profile.typed.any():  # in a table of text alone, take the first row that is mostly filled
        named = (2 * window.filled > profile.filled) & ~window.marked_as_comment
        at = int(np.argmax(named))
        return Header(at, at + 1)
    _mark_numeric_names(window, profile)
    value_counts, misfit_counts = profile.value_counts(window), profile.misfits(window).sum(axis=1)
    is_comment = profile.comments(window)
    used_count = int(profile.used.sum())

    # The data starts at the surest sign of it. A row such as "Latitude:, 59.9" only describes the file.
    is_typical = profile.typical(window)
    signs_of_data = (is_typical & ~window.labelled(".*[:=]"), is_typical, value_counts > 0)
    first = next((int(np.argmax(mask)) for mask in signs_of_data if mask.any()), len(value_counts))

    is_wide = (2 * window.filled >= used_count) & ((window.filled > 1) | (window.widths >= used_count))
    may_name = is_wide & (misfit_counts > 0) & (misfit_counts >= value_counts)
    candidates = np.flatnonzero((may_name & ~is_comment)[:first])
    if len(candidates):
        return header_at(window, profile, _best_names(window, profile, candidates, after_gap))
    above = first - 1
    if first > 0 and may_name[above] and is_comment[above] and window.filled[above] == used_count:
        return Header(above, first)  # a header written as a comment, such as "# x y"

    # There is no header, so the rows just above belong to the data if they merely lack some values.
    has_missing = (window.kinds == MISSING).any(axis=1)
    is_data = ((value_counts > 0) | has_missing) & ~is_comment & (window.widths >= used_count)
    is_data &= (2 * window.filled > used_count) | (misfit_counts == 0)
    while 0 < first < len(value_counts) and is_data[first - 1] and not after_gap[first]:
        first -= 1
    return Header(None, first)


def header_at(window: Window, profile: Profile, at: int) -> Header:
    """The header at this position, with any rows of units or ruled lines below it."""
    value_counts, misfits = profile.value_counts(window), profile.misfits(window)
    start = at + 1
    while start < len(value_counts):
        is_label = (profile.kinds == TEXT) & (window.kinds[start] >= TEXT)
        is_rule = all(re.fullmatch(RULE, cell) for cell in window.cells(start) if cell)
        is_rule = is_rule or (window.filled[start] > 1 and set(window.cells(start)) <= {"", NO_UNIT})
        describes = misfits[start].any() and (is_units(window, start) or not is_label.any())
        # Survey tools add rows that spell out each question. A row of data would repeat a word like "absent".
        cells = window.cells(start)
        words = {cells[position] for position in np.flatnonzero(misfits[start])}
        describes = describes or len(words) == profile.typed.sum() > 1
        if value_counts[start] or not (is_rule or describes):
            break
        start += 1
    return Header(at, start)


def is_units(window: Window, at: int) -> bool:
    cells = [cell for cell in window.cells(at) if cell]
    units = sum(bool(UNIT.fullmatch(cell)) for cell in cells if len(cell) < UNIT_LENGTH_LIMIT)
    return 2 * units >= len(cells) and (units > 1 or len(cells) == 1 or "(" in "".join(cells))


def _best_names(window: Window, profile: Profile, candidates: np.ndarray, after_gap: np.ndarray) -> int:
    """Of the rows that could name the columns, the nearest to the data, unless a higher one does better."""
    counted = np.flatnonzero(profile.used)
    counted = counted[1:] if len(counted) > 2 else counted  # the first column often has no name
    is_name = (window.kinds == TEXT) | profile.misfits(window)
    value_counts = profile.value_counts(window)
    is_detail = window.labelled(".*:.*")  # a fact about the file, such as "Station: Oslo"

    def distinct_names(at: int) -> int:
        cells = window.cells(at)
        return len({cells[position] for position in counted if is_name[at, position]})

    best = int(candidates[-1])
    for upper in candidates[-2::-1][:MAX_RIVAL_HEADERS].tolist():
        is_as_full = window.filled[upper] >= window.filled[best]
        is_weak = is_units(window, best) or value_counts[best] > value_counts[upper]
        if after_gap[upper + 1 : best + 1].any() and not (is_weak and is_as_full):
            break
        if window.widths[upper] > max(window.widths[best], len(counted) + 1):  # a sentence with commas
            continue
        gain = distinct_names(upper) - distinct_names(best)
        # Of two adjacent rows with as many names, the upper is the header: the lower describes it or is
        # data. The exception is a table of just two columns of numbers, where the upper row is more often
        # a fact about the file, such as "Station, Oslo".
        wins_tie = upper == best - 1 and (profile.used.sum() > 2 or profile.typed.sum() == 1)
        wins_tie = wins_tie and gain == 0 and not is_units(window, upper)
        if gain > 0 or (is_as_full and not is_detail[upper] and (is_weak or wins_tie)):
            best = upper
    return best


def _mark_numeric_names(window: Window, profile: Profile) -> None:
    """Count the numbers in the first full row as text if they are names: years, or steps such as 0, 1, 2."""
    misfits, value_counts = profile.misfits(window), profile.value_counts(window)
    is_full = 2 * window.filled > profile.filled
    valued = np.flatnonzero(is_full & (value_counts > 0) & ~profile.comments(window))
    typical = np.flatnonzero(profile.typical(window))
    first_typical = typical[0] if len(typical) else 0
    for at in valued[valued <= first_typical][-MAX_NUMERIC_HEADERS:]:
        number_columns = np.flatnonzero((profile.kinds == NUMBER) & (window.kinds[at] == NUMBER))
        compared = number_columns[:COMPARED_COLUMN_COUNT]
        cells = [re.sub(YEAR_MARK, "", window.cells(at)[position]) for position in compared]
        below = valued[valued > at][:COMPARED_ROW_COUNT]
        has_dates = value_counts[at] > len(number_columns)
        are_whole = bool(cells) and all(re.fullmatch(NUMERIC_NAME, cell) for cell in cells)
        if has_dates or not are_whole or not len(below):
            continue
        texts = pa.array([cell for position in compared for cell in np.take(window.column(position), below)])
        body = parse_numbers(texts).values(".").reshape(len(cells), -1)
        has_all_names = misfits[:at].sum(axis=1) >= profile.typed.sum()
        is_named_above = (has_all_names & (window.filled[:at] >= profile.filled))[-1:].any()
        has_corner = misfits[at].any() or window.kinds[at, np.argmax(profile.used)] == BLANK
        if _are_names(np.array(cells, float), body, has_corner, is_named_above):
            window.kinds[at, number_columns] = TEXT
            return


def _is_year(numbers: np.ndarray) -> np.ndarray:
    return (numbers >= FIRST_YEAR) & (numbers <= LAST_YEAR)


def _are_names(numbers: np.ndarray, body: np.ndarray, has_corner: bool, is_named_above: bool) -> bool:
    """Whether whole numbers name the columns below them.

    Args:
        numbers: The numbers in the row that may be a header.
        body: For each of them, the numbers below it.
        has_corner: Whether the row starts with a blank or has a word over values, as headers do.
        is_named_above: Whether the row just above already names every column.
    """
    steps = np.diff(numbers)
    lowest, highest = np.fmin.reduce(body, axis=1), np.fmax.reduce(body, axis=1)
    with np.errstate(all="ignore"):
        margin = np.maximum(highest - lowest, MIN_MARGIN_SHARE * numbers)
        is_outside = (numbers < lowest - margin) | (numbers > highest + margin)
        is_over_fractions = np.mean(body % 1 > 0, axis=1) > MAJORITY
    is_unlike = is_outside | is_over_fractions
    is_series = len(numbers) >= MIN_SERIES_LENGTH and bool((steps > 0).all() or (steps < 0).all())
    if _is_year(numbers).all():
        are_close = len(steps) > 0 and bool((abs(steps) <= MAX_YEAR_STEP).all() and steps.any())
        if is_named_above:
            return len(numbers) >= MIN_SERIES_LENGTH and bool(is_outside.all())
        if _is_year(body).mean() < MAJORITY and (is_series or are_close or is_unlike.all()):
            return True
        return bool(is_outside.all() or (has_corner and len(numbers) > 1))
    # Numbers other than years must rise in equal steps.
    if is_named_above or not len(steps) or (steps != steps[0]).any() or steps[0] <= 0:
        return False
    if numbers[0] == 0 and steps[0] == 1 and (is_series or has_corner):  # as pandas names unnamed columns
        return bool(has_corner or is_unlike.all())
    is_surely_outside = is_outside.all() and body.shape[1] >= MIN_RANGE_ROW_COUNT
    return is_series and bool((has_corner and is_unlike.any()) or is_surely_outside)
