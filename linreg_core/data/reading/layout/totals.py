"""Rows that summarise other rows. A label alone is not enough: "Total" is also the name of a company."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from linreg_core.data.reading.arrays import matches
from linreg_core.data.reading.values.columns import Column
from linreg_core.data.reading.wording import name_rows

TOTAL = r"(?i:(?:grand |sub-? ?)?total(?:s|e|es)?|sum(?:me|a)?|(?:ins)?gesamt(?:summe)?|合计|合計|итого)"
MEAN = r"(?i:average|avg|mean|mittelwert|moyenne|median)"
STATISTIC = r"(?i:(?:min|max)(?:imum)?|count|n|sd|std\.? ?(?:dev)?|standard deviation|overall|all) ?[:=.]?"
BARE_LABEL = rf"(?:{TOTAL}|{MEAN}) ?[:=.]?"
MEAN_LABEL = rf"(?:.* )?{MEAN}(?:[ :(.].*)?"
SUMMARY = rf"(?:.* )?(?:{TOTAL}|{MEAN})(?:[ :(.=].*)?|{STATISTIC}"
LAST_ROWS = 12
MOST_LABELS, MOST_ADDITIONS = 20_000, 10**7  # these keep the checks short in a long table


def follows_gap(rows: np.ndarray) -> np.ndarray:
    """Which rows come after an empty one. In a file with empty rows throughout, they set nothing apart."""
    gaps = np.diff(rows, prepend=rows[:1]) > 1
    return gaps if np.count_nonzero(gaps) <= max(2, 0.6 * len(rows)) else np.zeros_like(gaps)


@dataclass(frozen=True)
class Labels:
    """Masks of the rows by the words in them."""

    statistic: np.ndarray  # "Max" or "All", which are also names
    summary: np.ndarray  # "Total sales" or "Class average"
    bare: np.ndarray  # "Total" or "Mean" alone
    mean: np.ndarray
    misplaced: np.ndarray  # a bare label in place of a number or a date

    @classmethod
    def of(cls, columns: list[Column]) -> "Labels":
        masks = np.zeros((5, len(columns[0].cells)), bool)
        for column in columns:
            is_wordy = column.reading is None or not column.reading.valid.all()
            if is_wordy and (found := matches(column.cells, SUMMARY)).any():
                words = column.cells.filter(found)
                statistic, bare = matches(words, STATISTIC), matches(words, BARE_LABEL)
                misplaced = bare & (column.reading is not None)
                masks[:, found] |= [statistic, ~statistic, bare, matches(words, MEAN_LABEL), misplaced]
        if np.count_nonzero(masks[1]) > min(MOST_LABELS, max(6, masks.shape[1] / 3)):
            masks[:3, :-1] = False  # a category of the data
        masks[0, :-LAST_ROWS] = False
        return cls(*masks)


def find_totals(columns: list[Column], rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """A mask of the rows that are totals, subtotals or averages."""
    numbers = [column.values for column in columns if column.is_number]
    labels = Labels.of(columns)
    with np.errstate(all="ignore"):
        is_total = _labelled_totals(labels, numbers, rows)
        is_total[-1] |= _is_unlabelled_sum(columns, numbers)
    if is_total.all():
        is_total[:] = False
    if is_total.any():
        notes.append(f"Skipped {name_rows(rows[is_total])}: totals or averages of other rows.")
    if labels.summary[-1] and not is_total[-1] and np.count_nonzero(labels.summary) == 1:
        notes.append(f"Kept {name_rows(rows[-1:])} as data, although it is labelled like a total.")
    return is_total


def _labelled_totals(labels: Labels, numbers: list[np.ndarray], rows: np.ndarray) -> np.ndarray:
    """The labelled rows that add up, and those set apart below the data."""
    is_total, labelled = labels.misplaced.copy(), labels.summary | labels.statistic
    if not labelled.any():
        return is_total
    data_end = int(np.flatnonzero(np.r_[True, ~labelled])[-1])
    after_gap, longest_group = follows_gap(rows), MOST_ADDITIONS // np.count_nonzero(labelled)
    group_start = 0
    for at in np.flatnonzero(labelled).tolist():
        is_last = at >= max(data_end, len(rows) - LAST_ROWS)
        is_apart = after_gap[at] or (at > data_end and is_total[at - 1])
        is_total[at] |= is_last and (is_apart or (labels.bare[at] and not numbers))
        groups = [slice(group_start, at)] if at - group_start <= longest_group else []
        groups += [slice(0, at), slice(0, data_end)] if is_last else [slice(1, None)] * (at == 0)
        for group in groups if labels.summary[at] else []:
            checks = list(_compare(numbers, at, group, is_total, labels.mean[at]))
            agreed = [value for value, agrees, _ in checks if agrees]
            if is_last and labels.bare[at]:
                # Columns of rates do not add up, and a total may include rows that the table leaves out.
                is_total[at] |= bool(agreed) or (bool(checks) and all(dwarfs for *_, dwarfs in checks))
            elif agreed and 2 * len(agreed) >= len(checks):
                needed = 1 if labels.bare[at] else 2 if is_last and len(agreed) == len(checks) else 3
                is_total[at] |= _digits(agreed) >= needed
        group_start = at + 1 if is_total[at] else group_start
    return is_total


def _digits(values: list[float]) -> int:
    """The more digits that agree, the less likely it is chance. Lone digits agree all the time."""
    counts = [len(f"{abs(value):g}".replace(".", "").lstrip("0")) for value in values]
    return max(1, sum(count for count in counts if count > 1))


def _compare(
    numbers: list[np.ndarray], at: int, group: slice, left_out: np.ndarray, as_mean: bool
) -> Iterator[tuple[float, bool, bool]]:
    """Each number in a row, whether it is a group's sum or mean, and whether it dwarfs the group."""
    for values in numbers:
        value, others = values[at], values[group][~left_out[group]]
        others = others[~np.isnan(others)]
        if len(others) > 1 and not np.isnan(value) and others.any():
            rounding = 0.5001 * 10.0 ** -len(f"{value:.6f}".rstrip("0").split(".")[1])
            if as_mean:
                agrees = min(abs(value - others.mean()), abs(value - np.median(others))) <= rounding
            else:  # the rows may have been rounded after they were added up
                slack = min(2 * rounding * np.sqrt(len(others)), 0.01 * abs(value))
                agrees = abs(value - others.sum()) <= slack + 1e-9 * abs(value)
            yield value, agrees, value > max(others.sum() / 2, 2 * others.max(), 0)


def _is_unlabelled_sum(columns: list[Column], numbers: list[np.ndarray]) -> bool:
    """Whether each number in the last row is the sum of those above, in enough digits to rule out chance."""
    agreed = []
    for values in numbers:
        if not np.isnan(values[-1]):
            above = values[:-1].sum()
            if not np.isclose(values[-1], np.nansum(values[:-1]) if np.isnan(above) else above, 1e-9, 0):
                return False
            if values[-1] != 0 and np.count_nonzero(np.nan_to_num(values[:-1])) >= 3:
                agreed.append(values[-1])
    first = columns[0]
    if not first.cells[-1].is_valid or (first.reading is None and _digits(agreed) >= 4):
        return bool(agreed)
    return len(agreed) >= (2 if len(first.cells) > 6 else 3) and _digits(agreed) >= 4
