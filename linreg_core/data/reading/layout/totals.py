"""Rows that summarise other rows. A label alone is not enough: "Total" is also the name of a company."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.arrays import matches
from linreg_core.data.reading.layout.skipped import Skipped
from linreg_core.data.reading.layout.window import follows_gap
from linreg_core.data.reading.values.columns import Column
from linreg_core.data.reading.wording import name_rows

TOTAL = r"(?i:(?:grand |sub-? ?)?total(?:s|e|es)?|sum(?:me|a)?|(?:ins)?gesamt(?:summe)?|合计|合計|итого)"
MEAN = r"(?i:average|avg|mean|mittelwert|moyenne|median)"
STATISTIC = r"(?i:(?:min|max)(?:imum)?|count|n|sd|std\.? ?(?:dev)?|standard deviation|overall|all) ?[:=.]?"
BARE_LABEL = rf"(?:{TOTAL}|{MEAN}) ?[:=.]?"
MEAN_LABEL = rf"(?:.* )?{MEAN}(?:[ :(.].*)?"
SUMMARY = rf"(?:.* )?(?:{TOTAL}|{MEAN})(?:[ :(.=].*)?|{STATISTIC}"
FOOT_ROW_COUNT = 12  # the foot of a table: the last rows, where a block of summaries is expected
# A label is a category of the data if it is on more than a few rows, and on more than one row in three.
FEW_LABELS, CATEGORY_ONE_IN = 6, 3
MAX_LABELS, MAX_ADDITIONS = 20_000, 10**7  # these keep the checks short in a long table

# How closely a number must match the sum or mean of other rows.
MAX_DECIMALS = 6
HALF_LAST_DIGIT = 0.5001  # the most that rounding changes a number, and a little for binary fractions
MAX_ROUNDING_SHARE = 0.01  # rounding never excuses a sum that is off by more than this share
FLOAT_TOLERANCE = 1e-9
# A number dwarfs a group if it exceeds both this share of their sum and this multiple of their largest.
DWARFING_SUM_SHARE, DWARFING_FACTOR = 0.5, 2

# How many digits must match to rule out chance. The less the label says, the more it takes.
BARE_LABEL_DIGITS = 1  # "Total"
FOOT_LABEL_DIGITS = 2  # "Total sales" at the foot, with every column matching
OTHER_LABEL_DIGITS = 3
UNLABELLED_DIGITS = 4
MIN_UNLABELLED_TERMS = 3  # one number is too often the sum of two others


class Check(NamedTuple):
    """One number of a labelled row, compared with its column in a group of other rows."""

    value: float
    agrees: bool  # it is their sum, or their mean
    dwarfs: bool


@dataclass(frozen=True)
class Labels:
    """Masks of the rows by the words in them."""

    statistic: np.ndarray  # "Max" or "All", which are also names
    summary: np.ndarray  # "Total sales" or "Class average"
    bare: np.ndarray  # "Total" or "Mean" alone
    mean: np.ndarray  # "Average" or "Median", where a sum is not expected
    misplaced: np.ndarray  # a bare label in place of a number or a date

    @classmethod
    def of(cls, columns: list[Column]) -> "Labels":
        row_count = len(columns[0].cells)
        masks = np.zeros((len(fields(cls)), row_count), bool)
        for column in columns:
            is_wordy = column.reading is None or not column.reading.valid.all()
            if (
                is_wordy
                and column.cells.type == pa.string()
                and (found := matches(column.cells, SUMMARY)).any()
            ):
                words = column.cells.filter(found)
                statistic, bare = matches(words, STATISTIC), matches(words, BARE_LABEL)
                misplaced = bare & (column.reading is not None)
                masks[:, found] |= [statistic, ~statistic, bare, matches(words, MEAN_LABEL), misplaced]
        labels = cls(*masks)
        if np.count_nonzero(labels.summary) > min(MAX_LABELS, max(FEW_LABELS, row_count / CATEGORY_ONE_IN)):
            for mask in (labels.statistic, labels.summary, labels.bare):
                mask[:-1] = False  # the label is a category, so only the last row may still be a total
        labels.statistic[:-FOOT_ROW_COUNT] = False
        return labels


def find_totals(
    columns: list[Column], row_positions: np.ndarray, skipped: Skipped, notes: list[str]
) -> np.ndarray:
    """A mask of the rows that are totals, subtotals or averages."""
    numbers = [column.values for column in columns if column.is_number]
    labels = Labels.of(columns)
    with np.errstate(all="ignore"):
        is_total = _labelled_totals(labels, numbers, row_positions)
        sums = _last_row_sums(numbers)
    is_total[-1] |= _is_set_apart(columns[0], sums)
    if is_total.all():
        is_total[:] = False
    is_total[is_total] = ~skipped.is_kept(row_positions[is_total])
    skipped.add(row_positions[is_total], "a total or average", notes, ": totals or averages of other rows")
    if len(sums) > 1 and not is_total[-1]:
        notes.append(
            f"Kept {name_rows(row_positions[-1:])} as data, although it is the sum of the rows above."
        )
    elif labels.summary[-1] and not is_total[-1] and np.count_nonzero(labels.summary) == 1:
        notes.append(f"Kept {name_rows(row_positions[-1:])} as data, although it is labelled like a total.")
    return is_total


def _labelled_totals(labels: Labels, numbers: list[np.ndarray], row_positions: np.ndarray) -> np.ndarray:
    """The labelled rows that add up, and those set apart below the data."""
    is_total, labelled = labels.misplaced.copy(), labels.summary | labels.statistic
    if not labelled.any():
        return is_total
    data_end = int(np.flatnonzero(np.r_[True, ~labelled])[-1])  # just past the last unlabelled row
    after_gap, longest_group = follows_gap(row_positions), MAX_ADDITIONS // np.count_nonzero(labelled)
    group_start = 0
    for at in np.flatnonzero(labelled).tolist():
        is_at_foot = at >= max(data_end, len(row_positions) - FOOT_ROW_COUNT)
        is_apart = after_gap[at] or (at > data_end and is_total[at - 1])
        is_total[at] |= is_at_foot and (is_apart or (labels.bare[at] and not numbers))
        if labels.summary[at]:
            # The row may sum up those since the last total, the whole table above, or the whole table below.
            groups = [slice(group_start, at)] if at - group_start <= longest_group else []
            if is_at_foot:
                groups += [slice(0, at), slice(0, data_end)]
            elif at == 0:
                groups.append(slice(1, None))
            for group in groups:
                checks = list(_compare(numbers, at, group, is_total, labels.mean[at]))
                is_total[at] |= _is_convincing(checks, labels.bare[at], is_at_foot)
        group_start = at + 1 if is_total[at] else group_start
    return is_total


def _is_convincing(checks: list[Check], is_bare: bool, is_at_foot: bool) -> bool:
    """Whether a labelled row's numbers show it to be a total, given its label and its place."""
    agreed = [check.value for check in checks if check.agrees]
    if is_at_foot and is_bare:
        # Little proof is asked here: columns of rates do not add up, and a total may include rows that the
        # table leaves out.
        return bool(agreed) or (bool(checks) and all(check.dwarfs for check in checks))
    if not agreed or 2 * len(agreed) < len(checks):
        return False
    if is_bare:
        return _digits(agreed) >= BARE_LABEL_DIGITS
    all_agree = len(agreed) == len(checks)
    return _digits(agreed) >= (FOOT_LABEL_DIGITS if is_at_foot and all_agree else OTHER_LABEL_DIGITS)


def _digits(values: list[float]) -> int:
    """How many digits the values have in all. Those of one digit add nothing: they often agree by chance."""
    counts = [len(f"{abs(value):g}".replace(".", "").lstrip("0")) for value in values]
    return max(1, sum(count for count in counts if count > 1))


def _compare(
    numbers: list[np.ndarray], at: int, group: slice, left_out: np.ndarray, as_mean: bool
) -> Iterator[Check]:
    """Check each number of one row against a group of rows, without those in the mask `left_out`."""
    for values in numbers:
        value, others = values[at], values[group][~left_out[group]]
        others = others[~np.isnan(others)]
        if len(others) > 1 and not np.isnan(value) and others.any():
            decimal_count = len(f"{value:.{MAX_DECIMALS}f}".rstrip("0").split(".")[1])
            rounding = HALF_LAST_DIGIT * 10.0**-decimal_count
            if as_mean:
                agrees = min(abs(value - others.mean()), abs(value - np.median(others))) <= rounding
            else:
                # Each row may have been rounded after the sum was taken. Such errors grow as a square root.
                slack = min(2 * rounding * np.sqrt(len(others)), MAX_ROUNDING_SHARE * abs(value))
                agrees = abs(value - others.sum()) <= slack + FLOAT_TOLERANCE * abs(value)
            dwarfs = value > max(DWARFING_SUM_SHARE * others.sum(), DWARFING_FACTOR * others.max(), 0)
            yield Check(value, agrees, dwarfs)


def _last_row_sums(numbers: list[np.ndarray]) -> list[float]:
    """The numbers of the last row, if each is the sum of those above it."""
    agreed = []
    for values in numbers:
        if not np.isnan(values[-1]):
            above = values[:-1].sum()
            above = np.nansum(values[:-1]) if np.isnan(above) else above  # the slower sum only if needed
            if not np.isclose(values[-1], above, rtol=FLOAT_TOLERANCE, atol=0):
                return []
            if values[-1] != 0 and np.count_nonzero(np.nan_to_num(values[:-1])) >= MIN_UNLABELLED_TERMS:
                agreed.append(values[-1])
    return agreed


def _is_set_apart(first: Column, sums: list[float]) -> bool:
    """Whether a last row that adds up also starts unlike data: with an empty cell, or an unknown label."""
    if not first.cells[-1].is_valid:
        return bool(sums)
    # Round numbers often add up by chance, so their zeros do not count.
    significant = [float(f"{abs(value):g}".partition("e")[0].replace(".", "").strip("0")) for value in sums]
    return first.reading is None and _digits(significant) >= UNLABELLED_DIGITS
