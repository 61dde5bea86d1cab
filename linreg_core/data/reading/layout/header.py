"""Which row names the columns, and where the data starts."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.layout.window import Profile, Window
from linreg_core.data.reading.values.kinds import BLANK, MISSING, NUMBER, TEXT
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
RULE = r"[-=:+_ ]{3,}"


@dataclass(frozen=True)
class Header:
    """Positions in the window."""

    at: int | None
    data_start: int


def find_header(window: Window, profile: Profile, after_gap: np.ndarray) -> Header:
    if not profile.typed.any():
        named = (2 * window.filled > profile.filled) & ~window.marked_as_comment
        at = int(np.argmax(named))
        return Header(at, at + 1)
    _mark_numeric_names(window, profile)
    values, misfits = profile.values(window), profile.misfits(window).sum(axis=1)
    comments = profile.comments(window)
    typical = profile.typical(window)
    starts = (typical & ~window.labelled(".*[:=]"), typical, values > 0)
    first = next((int(np.argmax(rows)) for rows in starts if rows.any()), len(values))
    used = int(profile.used.sum())
    is_wide = (2 * window.filled >= used) & ((window.filled > 1) | (window.widths >= used))
    may_name = is_wide & (misfits > 0) & (misfits >= values)
    candidates = np.flatnonzero((may_name & ~comments)[:first])
    commented = first > 0 and may_name[first - 1] and comments[first - 1] and window.filled[first - 1] == used
    if len(candidates):
        return header_at(window, profile, _best_names(window, profile, candidates, after_gap))
    if commented:
        return Header(first - 1, first)
    has_missing = (window.kinds == MISSING).any(axis=1)
    is_data = ((values > 0) | has_missing) & ~comments & (window.widths >= used)
    is_data &= (2 * window.filled > used) | (misfits == 0)
    while 0 < first < len(values) and is_data[first - 1] and not after_gap[first]:
        first -= 1
    return Header(None, first)


def header_at(window: Window, profile: Profile, at: int) -> Header:
    """The header at this position, with any rows of units or ruled lines below it."""
    values, misfits = profile.values(window), profile.misfits(window)
    start = at + 1
    while start < len(values):
        is_label = (profile.kinds == TEXT) & (window.kinds[start] >= TEXT)
        is_rule = all(re.fullmatch(RULE, cell) for cell in window.cells(start) if cell)
        is_units = misfits[start].any() and (_is_units(window, start) or not is_label.any())
        if values[start] or not (is_rule or is_units):
            break
        start += 1
    return Header(at, start)


def _is_units(window: Window, at: int) -> bool:
    cells = [cell for cell in window.cells(at) if cell]
    units = sum(bool(UNIT.fullmatch(cell)) for cell in cells if len(cell) < 40)
    return 2 * units >= len(cells) and (units > 1 or len(cells) == 1 or "(" in "".join(cells))


def _best_names(window: Window, profile: Profile, candidates: np.ndarray, after_gap: np.ndarray) -> int:
    """Of the rows that could name the columns, the nearest to the data, unless a higher one does better."""
    counted = np.flatnonzero(profile.used)
    counted = counted[1:] if len(counted) > 2 else counted  # the first column often has no name
    is_name, values = (window.kinds == TEXT) | profile.misfits(window), profile.values(window)
    is_detail = window.labelled(".*:.*")

    def distinct_names(at: int) -> int:
        cells = window.cells(at)
        return len({cells[position] for position in counted if is_name[at, position]})

    best = int(candidates[-1])
    for upper in candidates[-2::-1][:20].tolist():
        is_as_full = window.filled[upper] >= window.filled[best]
        is_weak = _is_units(window, best) or values[best] > values[upper]
        if after_gap[upper + 1 : best + 1].any() and not (is_weak and is_as_full):
            break
        if window.widths[upper] > max(window.widths[best], len(counted) + 1):  # a sentence with commas
            continue
        gain = distinct_names(upper) - distinct_names(best)
        # Two full rows of words: the second describes the first, or is data. In a table of two columns
        # of numbers the first is more often a detail such as "Station, Oslo".
        wins_tie = upper == best - 1 and (profile.used.sum() > 2 or profile.typed.sum() == 1)
        wins_tie = wins_tie and gain == 0 and not _is_units(window, upper)
        if gain > 0 or (is_as_full and not is_detail[upper] and (is_weak or wins_tie)):
            best = upper
    return best


def _mark_numeric_names(window: Window, profile: Profile) -> None:
    """Count the numbers in the first full row as text if they are names: years, or steps such as 0, 1, 2."""
    misfits = profile.misfits(window)
    is_full = 2 * window.filled > profile.filled
    rows = np.flatnonzero(is_full & (profile.values(window) > 0) & ~profile.comments(window))
    typical = np.flatnonzero(profile.typical(window))
    for at in rows[rows <= (typical[0] if len(typical) else 0)][-3:]:
        positions = np.flatnonzero((profile.kinds == NUMBER) & (window.kinds[at] == NUMBER))
        cells = [window.cells(at)[position] for position in positions[:12]]
        below = rows[rows > at][:50]
        has_other_values = profile.values(window)[at] > len(positions)
        if (
            has_other_values
            or not cells
            or not len(below)
            or not all(re.fullmatch(r"\d{1,9}", cell) for cell in cells)
        ):
            continue
        texts = pa.array(
            [cell for position in positions[:12] for cell in np.take(window.column(position), below)]
        )
        body = parse_numbers(texts).values(".").reshape(len(cells), -1)
        above = slice(0, at)
        is_named = (misfits[above].sum(axis=1) >= profile.typed.sum()) & (
            window.filled[above] >= profile.filled
        )
        has_corner = misfits[at].any() or window.kinds[at, np.argmax(profile.used)] == BLANK
        if _are_names(np.array(cells, float), body, has_corner, is_named[-1:].any()):
            window.kinds[at, positions] = TEXT
            return


def _is_year(numbers: np.ndarray) -> np.ndarray:
    return (numbers >= 1800) & (numbers <= 2100)


def _are_names(numbers: np.ndarray, body: np.ndarray, has_corner: bool, is_named_above: bool) -> bool:
    """Whether whole numbers name the columns below them. `body` has one row for each of those columns."""
    steps = np.diff(numbers)
    lowest, highest = np.fmin.reduce(body, axis=1), np.fmax.reduce(body, axis=1)
    with np.errstate(all="ignore"):
        reach = np.maximum(highest - lowest, 0.1 * numbers)
        is_outside = (numbers < lowest - reach) | (numbers > highest + reach)
        is_unlike = is_outside | (np.mean(body % 1 > 0, axis=1) > 0.5)
    is_series = len(numbers) >= 3 and bool((steps > 0).all() or (steps < 0).all())
    if _is_year(numbers).all():
        is_run = len(steps) > 0 and bool((abs(steps) <= 10).all() and steps.any())
        if is_named_above:
            return len(numbers) >= 3 and bool(is_outside.all())
        if _is_year(body).mean() < 0.5 and (is_series or is_run or is_unlike.all()):
            return True
        return bool(is_outside.all() or (has_corner and len(numbers) > 1))
    if is_named_above or not len(steps) or (steps != steps[0]).any() or steps[0] <= 0:
        return False
    if numbers[0] == 0 and steps[0] == 1 and (is_series or has_corner):  # as pandas names unnamed columns
        return bool(has_corner or is_unlike.all())
    return is_series and bool((has_corner and is_unlike.any()) or (is_outside.all() and body.shape[1] >= 5))
