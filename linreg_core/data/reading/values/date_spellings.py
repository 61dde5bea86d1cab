"""The ways in which a date is written, as regular expressions for lower-case text."""

import re

import numpy as np
import pyarrow.compute as pc

from linreg_core.data.reading.arrays import Cells, contains, contiguous, matches
from linreg_core.data.reading.values.months import month_numbers

WORD = "[a-zà-țά-ώа-ї]"
MONTH = rf"(?P<name>{WORD}{{3,12}})\.?"  # any word: it is looked up afterwards
DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|er|º|\.)?"
YEAR, ANY_YEAR = r"(?P<year>[12]\d{3})", r"(?P<year>\d{4}|\d\d)"
WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
ANY_WEEKDAY = rf"(?:(?:{WORD}|-){{2,13}}\.?,? +)?"
TIME = (
    r"(?:(?:t|,? +| at )(?P<hour>\d\d?)[:.](?P<minute>\d\d)(?:[:.](?P<second>\d\d(?:\.\d+)?))?"
    r"[ \x{202f}]?(?P<half>[ap]m)? ?(?:z|utc|gmt|[a-z]{1,2}[sde]t)?"
    r"(?:(?P<zone_hours>[+-]\d\d?):?(?P<zone_minutes>\d\d)?)?)?"
)
# "first" and "next" are the day and the month in an order that the cell does not state.
NUMERIC_SPELLINGS = (
    rf"(?P<year>\d{{4}})[-/.年] ?(?P<month>\d\d?)[-/.月] ?(?P<day>\d\d?)日?{TIME}",
    rf"{WEEKDAY}(?P<first>\d\d?)[-/](?P<next>\d\d?)[-/]{ANY_YEAR}{TIME}",
    rf"{WEEKDAY}(?P<first>\d\d?)\. ?(?P<next>\d\d?)\. ?(?P<year>\d{{4}}){TIME}",
    rf"(?P<first>\d\d)\.(?P<next>\d\d)\.(?P<year>\d\d){TIME}",
    rf"{YEAR}(?:[-/m]|-m)(?P<month>0?[1-9]|1[0-2])",
    rf"(?P<month>0?[1-9]|1[0-2])[-/]{YEAR}",
    rf"{YEAR}[- ]?q(?P<quarter>[1-4])",
    rf"q(?P<quarter>[1-4])[-/ ]{YEAR}",
)
MONTH_AND_YEAR = rf"{MONTH}(?:[-/ ]| ?['’])(?P<year>\d\d)"
ENGLISH_MONTH = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
MONTH_AND_DAY = rf"{WEEKDAY}(?P<name>{ENGLISH_MONTH})\.?[-/ ]{DAY}{TIME}"  # other languages put the day first
DAY_AND_MONTH = rf"{WEEKDAY}{DAY}(?: de | of |[-/ ])?{MONTH}{TIME}"
NAMED_SPELLINGS = (
    rf"{ANY_WEEKDAY}{DAY}(?: de | of |[-/ ])?{MONTH}(?: de |[-/ ]|, )?{ANY_YEAR}(?: ?[гр]\.)?{TIME}",
    rf"{WEEKDAY}{MONTH}[-/ ]{DAY}(?:[-/ ]|, ?){ANY_YEAR}{TIME}",
    rf"{YEAR}\.?[-/ ]{MONTH}(?:[-/ ]{DAY}{TIME})?",
    rf"{MONTH}(?: de |[-/ ]|, )?{YEAR}",
    DAY_AND_MONTH,
    MONTH_AND_DAY,
    MONTH_AND_YEAR,
)
# 3/4 may be a score, and May a name. They are dates only in a column that the caller says holds dates.
LOOSE_SPELLINGS = (r"(?P<first>\d\d?)[-/.](?P<next>\d\d?)\.?", MONTH)
NUMERIC_DATE, NAMED_DATE = (
    re.sub(r"\?P<\w+>", "?:", "|".join(spellings)) for spellings in (NUMERIC_SPELLINGS, NAMED_SPELLINGS)
)
STORED_DATE = r"^(\d{4})-(\d\d)-(\d\d)"  # how a workbook's date cells arrive
TYPED_DATE = r"^\d\d?[-/.] ?\d\d?[-/.] ?\d\d"


def are_dates(cells: Cells) -> np.ndarray:
    """Which trimmed cells are spelled like dates."""
    cells = pc.utf8_lower(cells)
    found = matches(cells, NUMERIC_DATE)
    named = np.flatnonzero(~found & contains(cells, f"{WORD}{{3}}"))
    if len(named) and len(named := named[matches(cells.take(named), NAMED_DATE)]):
        for spelling in NAMED_SPELLINGS:
            found[named] |= date_parts(cells.take(named), spelling)[0]
    return found


def has_one_foreign_word(texts: Cells, spelling: str) -> bool:
    """Whether they may be labels like "Set 12", although "set" is September in Portuguese."""
    found, parts = date_parts(texts, spelling)
    return bool(
        found.any() and len(names := parts["name"].unique()) == 1 and not matches(names, ENGLISH_MONTH)[0]
    )


def date_parts(texts: Cells, spelling: str) -> tuple[np.ndarray, dict[str, Cells]]:
    """Which lower-case texts have this spelling, and the parts of those, by name."""
    found = matches(texts, spelling)
    if not found.any():
        return found, {}
    parts = contiguous(pc.extract_regex(texts.filter(found), f"^{spelling}$"))
    if "<name>" in spelling:
        found[found] = is_month = month_numbers(parts.field("name")) > 0
        parts = parts.filter(is_month)
    return found, {field.name: parts.field(field.name) for field in parts.type}
