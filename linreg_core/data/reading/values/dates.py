"""Text cells as dates, in their usual spellings."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contiguous, matches, try_cast
from linreg_core.data.reading.questions import Answer, Question
from linreg_core.data.reading.wording import quoted

MONTHS = (  # English, then German, French and Spanish
    "january jan januar janvier janv enero ene",
    "february feb februar février févr febrero",
    "march mar märz mär mrz mars marzo",
    "april apr avril avr abril abr",
    "may mai mayo",
    "june jun juni juin junio",
    "july jul juli juillet juil julio",
    "august aug août agosto ago",
    "september sep sept septembre septiembre",
    "october oct oktober okt octobre octubre",
    "november nov novembre noviembre",
    "december dec dezember dez décembre déc diciembre dic",
)
MONTH_NUMBERS = {name: number for number, names in enumerate(MONTHS, 1) for name in names.split()}
MONTH = rf"(?P<name>{'|'.join(MONTH_NUMBERS)})\.?"
DAY, YEAR, ANY_YEAR = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?", r"(?P<year>[12]\d{3})", r"(?P<year>\d{4}|\d\d)"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r" ?(?P<half>[ap]m)? ?(?:z|utc|gmt)?(?:(?P<zone_hours>[+-]\d\d):?(?P<zone_minutes>\d\d)?)?)?"
)
# "first" and "next" are the day and the month in an order that the cell does not state.
SPELLINGS = (
    rf"(?P<year>\d{{4}})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?{TIME}",
    rf"{WEEKDAY}(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{ANY_YEAR}{TIME}",
    rf"{WEEKDAY}(?P<first>\d\d?)\. ?(?P<next>\d\d?)\. ?(?P<year>\d{{4}}){TIME}",
    rf"(?P<first>\d\d)\.(?P<next>\d\d)\.(?P<year>\d\d){TIME}",
    rf"{WEEKDAY}{DAY}(?: de |[-/ ])?{MONTH}(?: de |[-/ ]|, )?{ANY_YEAR}{TIME}",
    rf"{WEEKDAY}{MONTH}[-/ ]{DAY}(?:[-/ ]|, ?){ANY_YEAR}{TIME}",
    rf"{YEAR}[-/ ]{MONTH}(?:[-/ ]{DAY}{TIME})?",
    rf"{MONTH}(?:[-/ ]|, ){YEAR}",
    rf"{MONTH}-(?P<year>\d\d)",
    rf"{YEAR}[-/m](?P<month>0?[1-9]|1[0-2])",
    rf"(?P<month>0?[1-9]|1[0-2])[-/]{YEAR}",
    rf"{YEAR}[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]{YEAR}",
)
ANY_DATE = "(?i:" + re.sub(r"\?P<\w+>", "?:", "|".join(SPELLINGS)) + ")"
COMPACT = r"(?P<year>(?:19|20)\d\d)(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)"
SERIAL_ORIGIN = np.datetime64("1899-12-30", "us")  # spreadsheets store a date as the days since then
NO_DATE = np.datetime64("NaT", "us")
CENTURY_PIVOT = 69  # two-digit years from here on are 19xx and the rest 20xx, as in POSIX


@dataclass
class Dates:
    """The dates in a column, before the choice of day or month first for cells such as 03/04/2021."""

    day_first: np.ndarray  # each cell's date when read that way, or NaT
    month_first: np.ndarray
    remarks: list[str]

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

    def question(self, name: str, position: int, where: str) -> Question:
        one, other = (_spelled(dates[position]) for dates in (self.day_first, self.month_first))
        return Question(
            f"In column {quoted(name)}, {where} could be {one} (day first) or {other} (month first).",
            (
                Answer(f"Day first: {one}", {"day_first": {name: True}}),
                Answer(f"Month first: {other}", {"day_first": {name: False}}),
            ),
            doubtful=r"(?:^|\D)\d\d?[-/.] ?\d\d?[-/.] ?\d{4}|(?:^|\D)\d\d?[-/.]\d\d?[-/.]\d\d(?:\D|$)",
        )


def parse_dates(cells: Cells, spellings: tuple[str, ...] = SPELLINGS) -> Dates:
    """The dates among trimmed cells."""
    if (iso := try_cast(cells, pa.timestamp("us"))) is not None:
        dates = iso.to_numpy(zero_copy_only=False)
        return Dates(dates, dates, [])
    encoded = contiguous(cells).dictionary_encode()  # dates repeat, and matching is the slow part
    distinct = pc.utf8_lower(encoded.dictionary)
    readings = np.full((2, len(distinct) + 1), NO_DATE)  # the last entry is for null cells
    remaining, remarks = np.arange(len(distinct)), set[str]()
    for spelling in spellings:
        if len(remaining) and (found := matches(distinct.take(remaining), spelling)).any():
            parts = pc.extract_regex(distinct.take(remaining[found]), f"^{spelling}$")
            readings[:, remaining[found]] = _assemble(parts, remarks)
            remaining = remaining[~found]
    day_first, month_first = readings[:, np.asarray(encoded.indices.fill_null(len(distinct)))]
    return Dates(day_first, month_first, sorted(remarks))


def numbers_as_dates(cells: Cells, numbers: np.ndarray, serial_range: tuple[int, int]) -> Dates | None:
    """Dates written as 20210403, or as the day counts that spreadsheets store."""
    if np.isnan(numbers).all():
        return None
    if matches(cells, COMPACT).sum() == np.isfinite(numbers).sum():
        return parse_dates(cells, (COMPACT,))
    if serial_range[0] <= np.nanmin(numbers) and np.nanmax(numbers) <= serial_range[1]:
        dates = SERIAL_ORIGIN + np.round(numbers * 86_400).astype("timedelta64[s]")
        return Dates(dates, dates, ["Read the numbers as spreadsheet dates (44197 is 1 January 2021)"])
    return None


def _assemble(parts: pa.StructArray, remarks: set[str]) -> list[np.ndarray]:
    """The dates that the matched parts make with the day first, and with the month first."""
    texts = {field.name: parts.field(field.name) for field in parts.type}

    def number(name: str, default: float = 0) -> np.ndarray:
        if name not in texts:
            return np.full(len(parts), default, float)
        return np.asarray(pc.if_else(pc.equal(texts[name], ""), str(default), texts[name]).cast(pa.float64()))

    year = number("year")
    if (short := np.asarray(pc.utf8_length(texts["year"])) == 2).any():
        year = year + short * np.where(year < CENTURY_PIVOT, 2000, 1900)
        remarks.add(f"Took the last two digits of each date as a year from {1900 + CENTURY_PIVOT} to 2068")
    hour, minute, second = number("hour"), number("minute"), number("second")
    seconds = np.where((hour <= 24) & (minute < 60) & (second < 61), 60 * minute + second, np.nan)
    if "half" in texts:
        am, pm = (as_mask(pc.equal(texts["half"], half)) for half in ("am", "pm"))
        hour = np.where(am | pm, hour % 12 + 12 * pm, hour)
        offset = number("zone_hours") + np.copysign(number("zone_minutes") / 60, number("zone_hours"))
        if offset.any():
            hour = hour - offset
            remarks.add("Converted the times to UTC")
    time = np.round((3600 * hour + seconds) * 1e6).astype("timedelta64[us]")
    if "first" in texts:
        first, following = number("first"), number("next")
        return [_calendar(year, following, first) + time, _calendar(year, first, following) + time]
    month = 3 * number("quarter") - 2 if "quarter" in texts else number("month")
    if "name" in texts:
        month = np.take(
            list(MONTH_NUMBERS.values()), pc.index_in(texts["name"], pa.array(list(MONTH_NUMBERS)))
        )
    return [_calendar(year, month, number("day", 1)) + time] * 2


def _calendar(year: np.ndarray, month: np.ndarray, day: np.ndarray) -> np.ndarray:
    months = (12 * (year - 1970) + month - 1).astype(int).astype("datetime64[M]")
    dates = months + (day - 1).astype(int).astype("timedelta64[D]")
    exists = (year >= 1) & (month >= 1) & (month <= 12) & (dates.astype("datetime64[M]") == months)
    return np.where(exists, dates, NO_DATE)


def _spelled(date: np.datetime64) -> str:
    year, month, day = map(int, str(date.astype("datetime64[D]")).split("-"))
    return f"{day} {MONTHS[month - 1].split()[0].title()} {year}"
