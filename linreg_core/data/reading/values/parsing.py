"""Whether a column holds numbers, dates or times, and the doubts about cells that hold none of them.

Two rules keep measurements from being lost unasked. Text that mostly holds digits, or nearly all differs,
becomes categories only if the user says so. And a cell that holds a number is never just made missing.
"""

from collections.abc import Collection
from typing import TypeAlias

import numpy as np

from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.common.words import count
from linreg_core.data.reading.arrays import Cells, contains, spread_sample
from linreg_core.data.reading.questions import CATEGORIES, Choice, Doubt, reading_choice
from linreg_core.data.reading.values.date_spellings import are_dates
from linreg_core.data.reading.values.dates import Dates, parse_dates
from linreg_core.data.reading.values.decorations import first_numbers
from linreg_core.data.reading.values.notation import HOLDS_NUMBER
from linreg_core.data.reading.values.numerals import Numbers, parse_numbers
from linreg_core.data.reading.values.times import Times, parse_times
from linreg_core.data.reading.wording import MAX_LISTED, listed, name_rows, quoted

Reading: TypeAlias = Numbers | Dates | Times
KINDS = {Numbers: "number", Dates: "date", Times: "time"}

EXAMINED_CELLS = 10_000  # spread over a column of text, to see what it is like
DIFFERENT_SHARE = 0.8  # "nearly all differ": there are more different values than this for each cell
MIN_DIFFERENT = 3


def parse(
    cells: Cells, kind: str, name: str, readings: Collection[str], is_asked_for: bool = False
) -> Reading:
    """The cells as numbers, dates or times. More spellings count as a type that the caller asked for."""
    if kind == "number":
        return parse_numbers(cells, readings)
    if kind == "date":
        return parse_dates(cells, readings, is_asked_for)
    return parse_times(cells, name, readings, is_asked_for)


def likeliest_kind(filled: Cells, name: str, readings: Collection[str]) -> str | None:
    """The type that reads most of a sample of the cells, or None unless it reads more than half."""
    sample = spread_sample(filled)
    digit_count = contains(sample, HOLDS_NUMBER).sum()
    best, best_count = None, len(sample) / 2
    for kind in ("date", "number", "time"):  # a tie goes to the earlier: 5 Mar is not 5 of a unit
        if best_count < digit_count and (kind != "date" or are_dates(sample).any()):
            valid_count = parse(sample, kind, name, readings).valid.sum()
            best, best_count = (kind, valid_count) if valid_count > best_count else (best, best_count)
    return best


def stray_doubt(cells: Cells, reading: Reading, row_positions: np.ndarray) -> Doubt | None:
    """The doubt about cells that hold a number, but not one like the rest of the column."""
    strays = np.flatnonzero(~reading.valid)
    strays = (
        strays[contains(cells.take(strays), HOLDS_NUMBER)] if len(strays) > cells.null_count else strays[:0]
    )
    if not len(strays):
        return None
    kind, examples = KINDS[type(reading)], cells.take(strays[:MAX_LISTED]).unique()
    choices = [Choice(f"Read as {kind}s, with {count(len(strays), 'such cell')} missing", "types", kind)]
    if kind != "date":
        choices += _time_choice(cells, reading.valid.sum()) + _first_number_choice(examples) * (
            kind == "number"
        )
    return Doubt(
        f"{listed(map(quoted, examples.to_pylist()))} ({name_rows(row_positions[strays])}) cannot be read as "
        f"{kind}s like the other cells. Correct the file, or choose how to read the column.",
        [*choices, CATEGORIES],
    )


def text_doubt(cells: Cells, name: str) -> Doubt | None:
    """The doubt about text that may be measurements or names, and not categories."""
    sample = spread_sample(cells.drop_null(), EXAMINED_CELLS)
    distinct = sample.unique()
    has_digits = any(2 * contains(each, HOLDS_NUMBER).sum() > len(each) for each in (sample, distinct))
    if not has_digits and len(distinct) < max(MIN_DIFFERENT, DIFFERENT_SHARE * len(sample)):
        return None
    sample, choices = spread_sample(sample), []
    kinds = ("number", "date") if has_digits else ("date",)
    valid = {kind: parse(sample, kind, name, (), is_asked_for=True).valid for kind in kinds}
    for kind, is_valid in valid.items():
        if is_valid.any() and (kind == "number" or 2 * is_valid.sum() > len(sample)):
            lost = (
                ""
                if is_valid.all()
                else f", with cells such as {quoted(sample.filter(~is_valid)[0].as_py())} missing"
            )
            choices.append(Choice(f"Read as {kind}s{lost}", "types", kind))
    if has_digits:
        choices += _time_choice(sample, valid["number"].sum())
        choices += _first_number_choice(sample.filter(~valid["number"]))
    examples = listed(map(quoted, distinct[:MIN_DIFFERENT].to_pylist()))
    if has_digits:
        text = f"most values hold digits ({examples}), so they may be measurements and not categories."
    else:
        text = f"nearly all values differ ({examples}). If they are names, choose another column."
    limit = f", and the limit is {MAX_CATEGORIES} categories" if len(distinct) > MAX_CATEGORIES else ""
    return Doubt(
        f"{text} As categories, each gets a term of its own{limit}.",
        [*choices, CATEGORIES],
        settled_by="category",
    )


def _time_choice(cells: Cells, valid_count: int) -> list[Choice]:
    """Offer times if they account for more cells than `valid_count`, and not only as plain numbers."""
    if not contains(cells, r"\d(?::\d| ?(?i:h|min|s))").any():
        return []
    is_better = parse_times(cells, "", (), is_asked_for=True).valid.sum() > valid_count
    return [Choice("Read as times, plain numbers included", "types", "time")] * bool(is_better)


def _first_number_choice(cells: Cells) -> list[Choice]:
    pairs = zip(cells.to_pylist(), first_numbers(cells).to_pylist(), strict=True)
    labels = [
        f"Take each cell's first number: {quoted(cell)} is {number}" for cell, number in pairs if number
    ]
    return [reading_choice(label, "first number") for label in labels[:1]]
