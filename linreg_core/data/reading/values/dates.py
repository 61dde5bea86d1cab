"""Text cells as dates, in their usual spellings."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contains, contiguous, matches, try_cast
from linreg_core.data.reading.questions import Choice, Doubt, reading_choice
from linreg_core.data.reading.values.date_spellings import (
    DAY_AND_MONTH,
    LOOSE_SPELLINGS,
    MONTH_AND_DAY,
    MONTH_AND_YEAR,
    NAMED_SPELLINGS,
    NUMERIC_SPELLINGS,
    STORED_DATE,
    TYPED_DATE,
    date_parts,
    has_one_foreign_word,
)
from linreg_core.data.reading.values.months import month_numbers
from linreg_core.data.reading.wording import quoted

COMPACT = r"((?:19|20)\d\d)(0[1-9]|1[0-2])([0-3]\d)"
SERIAL_ORIGIN = np.datetime64("1899-12-30", "us")  # spreadsheets store a date as the days since then
NO_DATE = np.datetime64("NaT", "us")
CENTURY_PIVOT = 69  # two-digit years from here on are 19xx and the rest 20xx, as in POSIX
SOME_YEAR, SOME_LEAP_YEAR = 2001, 2000  # for dates without a year
HALF_YEAR = np.timedelta64(183, "D")
MONTH_NAMES = "January February March April May June July August September October November December"


@dataclass
class Dates:
    """The dates in a column, before the choice of day or month first for cells such as 03/04/2021."""

    day_first: np.ndarray  # each cell's date when read that way, or NaT
    month_first: np.ndarray
    remarks: list[str]
    doubt: Doubt | None = None

    def __post_init__(self) -> None:
        as_day, as_month = ~np.isnat(self.day_first), ~np.isnat(self.month_first)
        self.valid = as_day | as_month
        # A cell such as 13/04/2021 can be read in only one order, so it votes for that order.
        only = {True: as_day & ~as_month, False: as_month & ~as_day}
        self.votes = {order for order, cells in only.items() if cells.any()}
        self.ambiguous = as_day & as_month & (self.day_first != self.month_first)

    def values(self, day_first: bool | None) -> np.ndarray:
        if day_first is None:
            return np.where(np.isnat(self.day_first), self.month_first, self.day_first)
        return (self.day_first if day_first else self.month_first).copy()

    def likely_choice(self, separator: str | None) -> None:
        """Unlike a decimal mark, neither order is likely enough to assume."""
        return

    def describe(self, day_first: bool) -> str:
        return f"the {'day' if day_first else 'month'} first"

    def doubt_at(self, position: int, where: str) -> Doubt:
        one, other = (_spelled(dates[position]) for dates in (self.day_first, self.month_first))
        return Doubt(
            f"{where} could be {one} (day first) or {other} (month first).",
            [
                Choice(f"Day first: {one}", "day_first", True),
                Choice(f"Month first: {other}", "day_first", False),
            ],
            doubtful=r"(?:^|[^\d/.-])\d\d?[-/.] ?\d\d?(?:\.?$|[-/.] ?\d\d)",
        )


def parse_dates(cells: Cells, readings: Collection[str] = (), is_asked_for: bool = False) -> Dates:
    """The dates among trimmed cells."""
    if (iso := try_cast(cells, pa.timestamp("us"))) is not None:
        dates = iso.to_numpy(zero_copy_only=False)
        return Dates(dates, dates, [])
    encoded = contiguous(cells).dictionary_encode()  # dates repeat, and matching is the slow part
    texts, calendar = pc.utf8_lower(encoded.dictionary), _Calendar(readings)
    texts = calendar.unswapped(texts)
    spellings = [*NUMERIC_SPELLINGS, *NAMED_SPELLINGS, *LOOSE_SPELLINGS * is_asked_for]
    if not is_asked_for:
        labels = [each for each in (DAY_AND_MONTH, MONTH_AND_YEAR) if has_one_foreign_word(texts, each)]
        spellings = [spelling for spelling in spellings if spelling not in labels]
    if MONTH_AND_YEAR in spellings and calendar.has_month_and_year(texts, encoded.dictionary):
        spellings.insert(0, MONTH_AND_YEAR)
    at = np.asarray(encoded.indices.fill_null(len(texts)))
    day_first, month_first = calendar.read(texts, spellings)[:, at]
    if calendar.lacks_years and not calendar.has_years:
        day_first, month_first = _past_new_year(day_first), _past_new_year(month_first)
    elif calendar.lacks_years:  # beside full dates, a made-up year would be a wrong one
        day_first[calendar.is_yearless[at]] = month_first[calendar.is_yearless[at]] = NO_DATE
    return Dates(day_first, month_first, sorted(calendar.remarks), calendar.doubt)


def numbers_as_dates(cells: Cells, numbers: np.ndarray, serial_range: tuple[int, int]) -> Dates | None:
    """Dates written as 20210403, or as the day counts that spreadsheets store."""
    if not np.isfinite(numbers).any():
        return None
    if matches(cells, COMPACT).sum() == np.isfinite(numbers).sum():
        return parse_dates(pc.replace_substring_regex(cells, COMPACT, r"\1-\2-\3"))
    if serial_range[0] <= np.nanmin(numbers) and np.nanmax(numbers) <= serial_range[1]:
        dates = SERIAL_ORIGIN + np.round(numbers * 86_400).astype("timedelta64[s]")
        return Dates(dates, dates, ["Read the numbers as spreadsheet dates (44197 is 1 January 2021)"])
    return None


class _Calendar:
    """Turns a column's different texts into dates, and gathers what that assumed or left in doubt."""

    def __init__(self, readings: Collection[str]) -> None:
        self.readings = readings
        self.remarks: set[str] = set()
        self.doubt: Doubt | None = None
        self.has_years = self.lacks_years = False

    def unswapped(self, texts: Cells) -> Cells:
        """A spreadsheet set to the other date order stores 3/4/2021 swapped, and leaves 13/4/2021 as text."""
        if not contains(texts, TYPED_DATE).any() or "dates as stored" in self.readings:
            return texts
        swapped = pc.replace_substring_regex(texts, STORED_DATE, r"\1-\3-\2")
        if "dates swapped" in self.readings:
            self.remarks.add("Swapped the day and month of date cells")
            return swapped
        changed = as_mask(pc.not_equal(texts, swapped))
        if changed.any() and contains(swapped.filter(changed), r"^\d{4}-(?:0[1-9]|1[0-2])").all():
            stored, other = (each.filter(changed)[0].as_py()[:10] for each in (texts, swapped))
            self.doubt = Doubt(
                "some dates are date cells and others text. A spreadsheet may have swapped the day and month "
                f"of the date cells, so {stored} could be {other}.",
                [
                    reading_choice(f"{stored} is right", "dates as stored"),
                    reading_choice(f"{stored} is {other}", "dates swapped"),
                ],
            )
        return texts

    def has_month_and_year(self, texts: Cells, originals: Cells) -> bool:
        """Whether Mar-05 is March 2005."""
        found, parts = date_parts(texts, MONTH_AND_YEAR)
        if not found.any() or {"month-day", "month-year"} & {*self.readings}:
            return "month-year" in self.readings
        as_days = _calendar(np.array(SOME_LEAP_YEAR), month_numbers(parts["name"]), _numbers(parts["year"]))
        may_be_day = date_parts(texts, MONTH_AND_DAY)[0]
        if np.isnat(as_days).any() or not may_be_day[found].all():
            return True
        if not (may_be_day & ~found).any():  # one Mar-5 shows that they are days
            example = originals.filter(found)[0].as_py()
            day, month, _ = _spelled(as_days[0]).split()
            year = f"{month} {2000 + int(day)}"
            self.doubt = self.doubt or Doubt(
                f"{quoted(example)} could be {day} {month} or {year}.",
                [
                    reading_choice(f"{example} is {day} {month}", "month-day"),
                    reading_choice(f"{example} is {year}", "month-year"),
                ],
            )
        return False

    def read(self, texts: Cells, spellings: list[str]) -> np.ndarray:
        """Each text's date with the day first, and with the month first. A last entry is for null cells."""
        dates = np.full((2, len(texts) + 1), NO_DATE)
        self.is_yearless = np.zeros(len(texts) + 1, bool)
        remaining = np.arange(len(texts))
        for spelling in spellings:
            if len(remaining):
                found, parts = date_parts(texts.take(remaining), spelling)
                if found.any():
                    dates[:, remaining[found]] = self._assemble(parts, int(found.sum()))
                    self.is_yearless[remaining[found]] = "year" not in parts
                    remaining = remaining[~found]
        return dates

    def _assemble(self, parts: dict[str, Cells], size: int) -> list[np.ndarray]:
        def number(name: str, default: float = 0) -> np.ndarray:
            return _numbers(parts[name], default) if name in parts else np.full(size, default, float)

        hour, minute, second = number("hour"), number("minute"), number("second")
        seconds = np.where((hour <= 24) & (minute < 60) & (second < 61), 60 * minute + second, np.nan)
        if "half" in parts:
            am, pm = (as_mask(pc.equal(parts["half"], half)) for half in ("am", "pm"))
            hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
            offset = number("zone_hours") + np.copysign(number("zone_minutes") / 60, number("zone_hours"))
            if offset.any():
                hour = hour - offset
                self.remarks.add("Converted the times to UTC")
        time = np.round((3600 * hour + seconds) * 1e6).astype("timedelta64[us]")
        if "first" in parts:
            orders = [(number("next"), number("first")), (number("first"), number("next"))]
        else:
            month = 3 * number("quarter") - 2 if "quarter" in parts else number("month")
            orders = [(month_numbers(parts["name"]) if "name" in parts else month, number("day", 1))] * 2
        if "year" in parts:
            self.has_years = True
            year = self._full_years(parts["year"], orders)
        else:
            self.lacks_years = True
            has_leap_day = any(((month == 2) & (day == 29)).any() for month, day in orders)
            year = np.full(size, SOME_LEAP_YEAR if has_leap_day else SOME_YEAR)
            self.remarks.add(f"Counted dates without a year from {year[0]}")
        return [_calendar(year, month, day) + time for month, day in orders]

    def _full_years(self, texts: Cells, orders: list[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
        year, short = _numbers(texts), np.asarray(pc.utf8_length(texts)) == 2
        if not short.any():
            return year
        year = year + short * np.where(year < CENTURY_PIVOT, 2000, 1900)
        earliest = np.fmin(*(_calendar(year, month, day) for month, day in orders))
        is_future = short & (earliest > np.datetime64("today") + 1)  # it is tomorrow in some time zones
        if "past years" in self.readings:
            year = year - 100 * is_future
        elif is_future.any() and "future years" not in self.readings:
            late = int(year[is_future].max())
            digits = f"{late % 100:02}"
            self.doubt = self.doubt or Doubt(
                f"the year {digits} could be {late - 100} or {late}, which is in the future.",
                [
                    reading_choice(f"{digits} is {late - 100}", "past years"),
                    reading_choice(f"{digits} is {late}", "future years"),
                ],
            )
        self.remarks.add(f"Read two-digit years as {year[short].min():.0f} to {year[short].max():.0f}")
        return year


def _numbers(texts: Cells, default: float = 0) -> np.ndarray:
    return np.asarray(pc.if_else(pc.equal(texts, ""), str(default), texts).cast(pa.float64()))


def _past_new_year(dates: np.ndarray) -> np.ndarray:
    """Dates without a year that run in order, such as 30 Dec and then 2 Jan, go on into the next year."""
    known = np.flatnonzero(~np.isnat(dates))
    steps = np.diff(dates[known])
    for direction in (1, -1):  # oldest first, then newest first
        is_new_year = direction * steps < -HALF_YEAR
        is_in_order = (direction * steps >= np.timedelta64(0)) | is_new_year
        if is_new_year.any() and is_in_order.all() and 2 * is_new_year.sum() < len(steps):
            years = direction * np.cumsum(np.r_[0, is_new_year])
            months = dates[known].astype("datetime64[M]")
            dates[known] = (
                months + (12 * (years - years.min())).astype("timedelta64[M]") + (dates[known] - months)
            )
            break
    return dates


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = (12 * (year - 1970) + month - 1).astype(int).astype("datetime64[M]")
    dates = months + (day - 1).astype(int).astype("timedelta64[D]")
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    return np.where(exists, dates, NO_DATE)


def _spelled(date: np.datetime64) -> str:
    year, month, day = map(int, str(date.astype("datetime64[D]")).split("-"))
    return f"{day} {MONTH_NAMES.split()[month - 1]} {year}"
