"""Text cells as times of day and durations, both in seconds."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, as_mask, contains, contiguous, is_among, matches
from linreg_core.data.reading.questions import CATEGORIES, Doubt, reading_choice
from linreg_core.data.reading.wording import quoted

MINUTE, HOUR, DAY = 60, 3_600, 86_400
CLOCK = (
    r"(?P<sign>[-−+]?)(?:(?P<days>\d{1,5}) ?(?:days?|d),? )?(?P<first>\d{1,7}):(?P<next>[0-5]\d)"
    r"(?::(?P<last>[0-5]\d))?(?P<fraction>[.,]\d+)?[ \x{202f}]?(?P<suffix>[ap]\.?m\.?|h|hrs|uhr|min|z)?"
)
AMOUNT = r"\d{1,7}(?:[.,]\d+)?"
WITH_UNITS = (
    rf"(?:pt)?(?:(?P<hours>{AMOUNT}) ?h(?:rs?|ours?)?,? ?)?(?:(?P<minutes>{AMOUNT}) ?m(?:ins?|inutes?)?,? ?)?"
    rf"(?:(?P<seconds>{AMOUNT}) ?s(?:ecs?|econds?)?)?"
)
RESPELLINGS = {
    r"^(\d\d?)\.(\d\d)\.(\d\d)$": r"\1:\2:\3",
    r"^(\d\d?) ?([ap]\.?m\.?)$": r"\1:00\2",
    r"^(\d\d?)\.(\d\d) ?([ap]\.?m\.?)$": r"\1:\2\3",
    r"^(\d\d?) ?h ?(\d\d)$": r"\1:\2h",
}
ANY_TIME = "(?i:" + re.sub(r"\?P<\w+>", "?:", rf"{CLOCK}|{WITH_UNITS}|\d\d?h\d\d") + ")"

# What a column's name says about 12:30.
MINUTES_NAME = (
    r"(?i)(?<!h:m)m:ss|min:s"
    r"|(?<![a-z])(laps?|pace|splits?|min(ute)?s?|sec(ond)?s?|stopwatch|mile|\d+ ?k?m|\d+k)"
    r"(?![a-z])"
)
HOURS_NAME = (
    r"(?i)h:mm|of day|clock|uhrzeit|bedtime|(?<![a-z])(h|hours?|hrs?|heure|hora|sleep|wake|sunrise|sunset"
    r"|arrival|departure)(?![a-z])"
)
EARLIEST_START_HOUR, LAST_HOUR = 5, 23  # a stopwatch starts near 0, and a day's readings later
ROUND_MINUTES = 5
LONGEST_SPRINT = 2 * MINUTE  # beside times up to this, 58.3 is a time under a minute
EVENING = 18 * HOUR
MAX_SECONDS = 9e12  # what timedelta64 holds in microseconds


@dataclass
class Times:
    seconds: np.ndarray  # NaN where a cell is no time
    remarks: list[str] = field(default_factory=list)
    doubt: Doubt | None = None

    @property
    def valid(self) -> np.ndarray:
        return ~np.isnan(self.seconds)


@dataclass(frozen=True)
class Clock:
    """A column's cells in seconds, before the choice of hours or minutes for short ones such as 12:30."""

    seconds: np.ndarray  # with short cells read as minutes and seconds
    is_short: np.ndarray
    counts_minutes: bool  # some cell, such as 1:23.5, can only be minutes and seconds
    counts_hours: bool  # some cell, such as 9:30 pm, can only be hours and minutes
    bare: np.ndarray  # the cells that are plain numbers, and NaN for the others

    @classmethod
    def of(cls, cells: Cells) -> "Clock":
        encoded = contiguous(cells).dictionary_encode()  # times repeat, and matching is the slow part
        texts = pc.utf8_lower(encoded.dictionary)
        if not contains(texts, r"^\d+:").all():
            for spelling, usual in RESPELLINGS.items():
                texts = pc.replace_substring_regex(texts, spelling, usual)
        parts = pc.extract_regex(texts, f"^{CLOCK}$")
        suffix = pc.struct_field(parts, "suffix")
        first, following, fraction, days = (_part(parts, n) for n in ("first", "next", "fraction", "days"))
        am, pm = contains(suffix, "^a"), contains(suffix, "^p")
        first = np.where(am | pm, first % 12 + 12 * pm, first)
        has_two_parts = is_among(pc.struct_field(parts, "last"), [""])
        in_minutes = has_two_parts & (
            contains(pc.struct_field(parts, "fraction"), ".") | is_among(suffix, ["min"])
        )
        in_hours = has_two_parts & ~in_minutes & (contains(suffix, ".") | (days > 0))
        seconds = (MINUTE * first + following) * np.where(has_two_parts & ~in_hours, 1, MINUTE)
        seconds += DAY * days + _part(parts, "last") + fraction
        seconds *= np.where(contains(pc.struct_field(parts, "sign"), "[-−]"), -1, 1)
        bare = np.full(len(texts), np.nan)
        if (rest := np.isnan(seconds) & contains(texts, r"\d")).any():
            others = texts.filter(rest)
            units = pc.extract_regex(others, f"^{WITH_UNITS}$")
            seconds[rest] = (
                HOUR * _part(units, "hours") + MINUTE * _part(units, "minutes") + _part(units, "seconds")
            )
            bare[rest] = _part(pc.extract_regex(others, rf"^(?P<number>-?{AMOUNT})$"), "number")
        at = np.asarray(encoded.indices.fill_null(len(texts)))  # null cells get the entry appended below
        is_short = np.append(has_two_parts & ~in_minutes & ~in_hours, False)[at]
        return cls(
            np.append(seconds, np.nan)[at],
            is_short,
            in_minutes.any(),
            in_hours.any(),
            np.append(bare, np.nan)[at],
        )

    def read(self, in_hours: bool) -> np.ndarray:
        return np.where(self.is_short & in_hours, MINUTE * self.seconds, self.seconds)


def parse_times(cells: Cells, name: str, readings: Collection[str], is_asked_for: bool) -> Times:
    """The times among trimmed cells. Plain numbers count too if times are asked for."""
    clock = Clock.of(cells)
    in_hours = "h:mm" in readings if {"h:mm", "m:ss"} & {*readings} else _is_in_hours(clock, cells, name)
    times = Times(clock.read(bool(in_hours)))
    if clock.is_short.any():
        example = cells[int(np.argmax(clock.is_short))].as_py()
        times.remarks.append(
            f"Read {quoted(example)} as {'hours and minutes' if in_hours else 'minutes and seconds'}"
        )
        if in_hours is None:
            times.doubt = Doubt(
                f"{quoted(example)} could be hours and minutes, or minutes and seconds.",
                [
                    reading_choice("Hours and minutes", "h:mm"),
                    reading_choice("Minutes and seconds", "m:ss"),
                    CATEGORIES,
                ],
                settled_by="time",
            )
    _add_bare_numbers(times, clock.bare, is_asked_for)
    if times.doubt is None and "same day" not in readings:
        _pass_midnight(times, "past midnight" in readings)
    return times


def as_times(seconds: np.ndarray) -> np.ndarray:
    """Seconds as `timedelta64`, to the microsecond. NaT for NaN, and beyond 285,000 years."""
    return np.round(np.where(np.abs(seconds) < MAX_SECONDS, seconds, np.nan) * 1e6).astype("timedelta64[us]")


def time_text(seconds: float, decimals: int = 6, with_hours: bool = True) -> str:
    """Such as 9:05:00, 26:00:00 or, under an hour and without hours, 1:23.5."""
    whole, fraction = divmod(round(abs(seconds) * 10**decimals), 10**decimals)
    hours, minutes = divmod(whole // MINUTE, 60)
    text = f"{hours}:{minutes:02}" if hours or with_hours else str(minutes)
    text += f":{whole % MINUTE:02}" + f".{fraction:0{decimals}}".rstrip("0") * bool(fraction)
    return "-" + text if seconds < 0 and (whole or fraction) else text


def _part(parts: Cells, name: str) -> np.ndarray:
    """One group of a pattern as numbers: 0 where it is empty, NaN where the pattern did not match."""
    text = pc.replace_substring(pc.struct_field(parts, name), ",", ".")
    numbers = pc.if_else(pc.equal(text, ""), "0", text).cast(pa.float64())
    return np.where(as_mask(parts.is_valid()), np.asarray(numbers.fill_null(0)), np.nan)


def _is_in_hours(clock: Clock, cells: Cells, name: str) -> bool | None:
    """Whether 12:30 is hours and minutes. None if the column does not show it."""
    short, others = clock.seconds[clock.is_short], clock.seconds[~clock.is_short & ~np.isnan(clock.seconds)]
    if not len(short) or clock.counts_minutes != clock.counts_hours:
        return clock.counts_hours
    if len(others):  # choose the reading that is nearer to the cells with only one
        usual = np.median(np.abs(short))
        return bool(np.median(np.abs(others)) > usual * np.sqrt(MINUTE))
    in_hours, in_minutes = (bool(re.search(pattern, name)) for pattern in (HOURS_NAME, MINUTES_NAME))
    if in_hours != in_minutes:
        return in_hours
    first_parts = short // MINUTE
    if short.max() > (LAST_HOUR + 1) * MINUTE:
        return False
    is_regular = (short % ROUND_MINUTES == 0).all() or (len(short) > 2 and np.ptp(np.diff(short)) == 0)
    if is_regular and (first_parts.min() >= EARLIEST_START_HOUR or first_parts.max() == LAST_HOUR):
        return True
    is_padded = first_parts.min() >= EARLIEST_START_HOUR and matches(cells, r"0\d:\d\d").any()
    return True if is_padded else None


def _add_bare_numbers(times: Times, bare: np.ndarray, is_asked_for: bool) -> None:
    """Count plain numbers in the unit that brings them nearest to the column's times."""
    is_bare, known = ~np.isnan(bare), times.seconds[times.valid]
    if not is_bare.any():
        return
    unit = "seconds"
    units = {"seconds": 1, "minutes": MINUTE, "hours": HOUR}
    if len(known):
        ratio = (1 + np.median(np.abs(known))) / (1 + np.median(np.abs(bare[is_bare])))
        unit = min(units, key=lambda name: abs(np.log(ratio / units[name])))
    is_sprint = len(known) and MINUTE <= known.min() <= LONGEST_SPRINT and bare[is_bare].max() < MINUTE
    if is_asked_for or (is_sprint and unit == "seconds"):
        times.seconds[is_bare] = bare[is_bare] * units[unit]
        times.remarks.append(f"Read plain numbers as {unit}")


def _pass_midnight(times: Times, is_chosen: bool) -> None:
    """Times such as 23:50 and 0:10 lie a day apart or 20 minutes apart, which only the user knows."""
    known = np.unique(times.seconds[times.valid])
    if len(known) < 2 or known[0] < 0 or not EVENING <= known[-1] < DAY:
        return
    at = int(np.argmax(gaps := np.diff(known)))
    if gaps[at] <= DAY / 2:
        return
    early, late = time_text(known[0]), time_text(known[-1])
    if is_chosen:
        times.seconds[times.seconds <= known[at]] += DAY
        times.remarks.append("Counted on past midnight (1:00 is 25:00)")
    else:
        times.doubt = Doubt(
            f"{early} could come after {late}, past midnight, or before it on the same day.",
            [
                reading_choice(f"{early} is past midnight", "past midnight"),
                reading_choice(f"{early} is the same day", "same day"),
            ],
        )
