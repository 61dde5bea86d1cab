"""Rows that summarise other rows. A label alone is not enough: "Total" is also the name of a company."""

from collections.abc import Iterator

import numpy as np

from linreg_core.data.reading.arrays import matches
from linreg_core.data.reading.columns import Column
from linreg_core.data.reading.wording import name_rows

TOTAL = r"(?i:(?:grand |sub-? ?)?total(?:s|e|es)?|sum(?:me|a)?|(?:ins)?gesamt(?:summe)?|合计|合計|итого)"
MEAN = r"(?i:average|avg|mean|mittelwert|moyenne|median)"
STATISTIC = r"(?i:min(?:imum)?|max(?:imum)?|count|n|sd|std\.? ?(?:dev)?|standard deviation|overall|all)"
BARE_LABEL = rf"(?:{TOTAL}|{MEAN}) ?[:=.]?"
MEAN_LABEL = rf"(?:.* )?{MEAN}(?:[ :(.].*)?"
SUMMARY = rf"(?:.* )?(?:{TOTAL}|{MEAN})(?:[ :(.=].*)?|{STATISTIC} ?[:=.]?"
LAST_ROWS = 12
MOST_LABELS, MOST_ADDITIONS = 20_000, 10**7  # these keep the checks short in a long table


def follows_gap(rows: np.ndarray) -> np.ndarray:
    """Which rows come after an empty one. In a file with empty rows throughout, they set nothing apart."""
    gaps = np.diff(rows, prepend=rows[:1]) > 1
    return gaps if np.count_nonzero(gaps) <= max(2, 0.6 * len(rows)) else np.zeros_like(gaps)


def find_totals(columns: list[Column], rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """A mask of the rows that are totals, subtotals or averages."""
    numbers = [column.values for column in columns if column.is_number]
    labelled, bare, is_mean, is_total = np.zeros((4, len(rows)), bool)
    for column in columns:
        is_wordy = column.reading is None or not column.reading.valid.all()
        if is_wordy and (found := matches(column.cells, SUMMARY)).any():
            statistics = matches(column.cells, rf"{STATISTIC} ?[:=.]?")
            # Words such as "All" and "N" mark a summary only in a short block at the end.
            labelled |= found & ~statistics if statistics[:-LAST_ROWS].any() else found
            bare |= (found := matches(column.cells, BARE_LABEL))
            is_mean |= matches(column.cells, MEAN_LABEL)
            is_total |= found & (column.reading is not None)  # in place of a number or a date
    if np.count_nonzero(labelled) > min(MOST_LABELS, max(6, len(rows) / 3)):
        labelled[:-1] = bare[:-1] = False  # a category of the data
    with np.errstate(all="ignore"):
        if labelled.any():
            _mark_labelled(is_total, numbers, rows, labelled, bare, is_mean)
        if not labelled[-1]:
            is_total[-1] = _is_unlabelled_sum(columns, numbers)
    if is_total.all():
        is_total[:] = False
    if is_total.any():
        notes.append(f"Skipped {name_rows(rows[is_total])}: totals or averages of other rows.")
    if bare[-1] and not is_total[-1] and np.count_nonzero(bare) == 1:
        notes.append(f"Kept {name_rows(rows[-1:])} as data: it is labelled like a total but does not add up.")
    return is_total


def _mark_labelled(
    is_total: np.ndarray,
    numbers: list[np.ndarray],
    rows: np.ndarray,
    labelled: np.ndarray,
    bare: np.ndarray,
    is_mean: np.ndarray,
) -> None:
    """Add to `is_total` the labelled rows that add up, and those set apart below the data."""
    data_end = int(np.flatnonzero(np.r_[True, ~labelled])[-1])
    after_gap, longest_group = follows_gap(rows), MOST_ADDITIONS // np.count_nonzero(labelled)
    group_start = 0
    for at in np.flatnonzero(labelled).tolist():
        is_last = at >= max(data_end, len(rows) - LAST_ROWS)
        groups = [slice(group_start, at)] if at - group_start <= longest_group else []
        groups += [slice(0, at), slice(0, data_end)] if is_last else [slice(1, None)] * (at == 0)
        is_apart = after_gap[at] or (at > data_end and is_total[at - 1])
        is_total[at] |= is_last and (is_apart or (bare[at] and not numbers))
        for group in groups:
            checks = list(_compare(numbers, at, group, is_total, is_mean[at]))
            agreed, is_plain_label = sum(agrees for agrees, _ in checks), is_last and bare[at]
            # Columns of rates do not add up, and a total may include rows that the table leaves out.
            needed = 1 if is_plain_label else len(checks) // 2 + 1 if is_mean[at] else len(checks) / 2
            is_total[at] |= agreed >= max(needed, 1)
            is_total[at] |= is_plain_label and bool(checks) and all(dwarfs for _, dwarfs in checks)
        group_start = at + 1 if is_total[at] else group_start


def _compare(
    numbers: list[np.ndarray], at: int, group: slice, left_out: np.ndarray, as_mean: bool
) -> Iterator[tuple[bool, bool]]:
    """For each number in a row: whether it is a group's sum or mean, and whether it dwarfs the group."""
    for values in numbers:
        value, others = values[at], values[group][~left_out[group]]
        others = others[~np.isnan(others)]
        if len(others) > 1 and not np.isnan(value) and value != 0:
            rounding = 0.5001 * 10.0 ** -len(f"{value:.6f}".rstrip("0").split(".")[1])
            if as_mean:
                agrees = min(abs(value - others.mean()), abs(value - np.median(others))) <= rounding
            else:  # the rows may have been rounded after they were added up
                slack = min(2 * rounding * np.sqrt(len(others)), 0.01 * abs(value))
                agrees = abs(value - others.sum()) <= slack + 1e-9 * abs(value)
            yield agrees, value > max(others.sum() / 2, 2 * others.max(), 0)


def _is_unlabelled_sum(columns: list[Column], numbers: list[np.ndarray]) -> bool:
    """Whether each number in the last row is the sum of those above, in enough columns to rule out chance."""
    agreed = digits = 0
    for values in numbers:
        if not np.isnan(values[-1]):
            above = values[:-1].sum()
            if not np.isclose(values[-1], np.nansum(values[:-1]) if np.isnan(above) else above, 1e-9, 0):
                return False
            if values[-1] != 0 and np.count_nonzero(np.nan_to_num(values[:-1])) >= 3:
                agreed += 1
                digits += len(f"{abs(values[-1]):g}".replace(".", "").lstrip("0"))
    first = columns[0]
    if not first.cells[-1].is_valid or (first.reading is None and digits >= 4):
        return agreed >= 1
    return agreed >= (2 if len(first.cells) > 6 else 3)
