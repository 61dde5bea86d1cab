"""Telling one column of values such as 1,70 or 70 kg from two columns."""

import re

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.values.kinds import DATE, TEXT, is_value, kinds_of

WHOLE_VALUE_SHARE = 0.8  # of the lines below the name, the share that must be values when left whole
MIN_SERIES_LENGTH = 3
PHRASE = r"[^\W\d_]{3,}(?: [^\W\d_]{2,})+"


def is_one_column(lines: list[str], separator: str) -> bool:
    """Whether lines that split evenly at a comma or at spaces are single values all the same."""
    lines = [line.strip() for line in lines]
    kinds = kinds_of(pa.array(lines, pa.string()))
    start = int(np.argmax(is_value(kinds)))
    values = [line for line, kind in zip(lines, kinds, strict=True) if is_value(kind)]
    if not values:
        return _is_one_column_of_words(lines, separator)
    if len(values) < WHOLE_VALUE_SHARE * np.count_nonzero(kinds[start:] >= TEXT):
        # Typed answers, such as "165" and "about 160 cm", have any number of words but no columns of numbers.
        is_free = not any(re.search(r"\d[ \t]+[-+.]?\d|  ", line) for line in lines[1:])
        word_counts = {len(line.split()) for line in lines[1:]}
        return separator != "," and is_free and 1 in word_counts and _is_phrase(lines[0]) and start == 1
    name = next((lines[at] for at in reversed(range(start)) if kinds[at] == TEXT), None)
    if separator == ",":
        has_one_name = name is not None and "," not in re.sub(r'\(.*?\)|^"[^"]*"$', "", name)
        return has_one_name and not _are_pairs(values)
    rows = [line.split() for line in values]
    if any("  " in line or "\t" in line for line in values):
        return False
    if kinds[start] == DATE:  # but the 10.55 in "2021-03-04 10.55" is more likely a number than a time
        return not all(re.fullmatch(r"\d+\.\d+", row[-1]) for row in rows)
    units = {row[-1] for row in rows if len(row) > 1}
    has_one_unit = len(units) == 1 and not re.search(r"^\d", min(units))
    if has_one_unit or name is None:
        return has_one_unit
    return (_is_phrase(name) or len(name.split()) != len(rows[0])) and not _are_pairs(values)


def _is_one_column_of_words(lines: list[str], separator: str) -> bool:
    """Such as "Oslo, Norway" under "Home town", or "Ann Lee" or "Room 101" under "Full name"."""
    name, *rows = lines
    if separator == ",":
        return "," not in name and not any(re.search(r"\d|,\S", row) for row in rows)
    has_one_start = len({row.split()[0] for row in rows}) == 1 and len(rows) > 1
    is_wordy = has_one_start or not any(re.search(r"\d", row) for row in rows)
    return is_wordy and _is_phrase(name) and not any("  " in line for line in lines)


def _is_phrase(name: str) -> bool:
    """Whether it is one name, as "Annual salary" is and "age income" or "Age Income" is not."""
    return bool(re.fullmatch(PHRASE, name)) and name == name.capitalize()


def _are_pairs(lines: list[str]) -> bool:
    """Whether lines such as 1,2 show that they are two whole numbers under a title."""
    pairs = [match.groups() for line in lines if (match := re.fullmatch(r"(\d{1,9})[, ](\d+)", line))]
    if len(pairs) < max(len(lines), MIN_SERIES_LENGTH) or any(re.match(r"0\d", last) for _, last in pairs):
        return False
    steps = np.diff([int(first) for first, _ in pairs])
    lengths = {len(last) for _, last in pairs}
    if (steps == steps[0]).all() and steps[0] > 0:
        return True
    # Decimals are padded with zeros to one length, or not at all.
    return len(lengths) > 1 and any(len(last) > 1 and last.endswith("0") for _, last in pairs)
