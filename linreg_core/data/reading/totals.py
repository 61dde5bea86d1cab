"""Rows that summarise other rows. A label alone is not enough: "Total" is also the name of a company."""

import numpy as np

from linreg_core.data.reading.arrays import as_mask, matches
from linreg_core.data.reading.columns import Column
from linreg_core.data.reading.wording import name_rows

TOTAL_WORD = (
    r"(?:(?:grand |sub-? ?)?total(?:s|e|es)?|sum(?:me|a)?|gesamt(?:summe)?|insgesamt|totaal|合计|合計|итого)"
)
STATISTIC = r"(?:average|avg|mean|mittelwert|moyenne|median|min(?:imum)?|max(?:imum)?|count|n|sd|std\.? ?(?:dev\.?)?|overall|all)"
BARE_SUMMARY = rf"(?i:(?:{TOTAL_WORD}|{STATISTIC}|standard deviation|total général) ?[:=.]?)"
SUMMARY = rf"(?i:{BARE_SUMMARY}|(?:.* )?(?:{TOTAL_WORD}|average|mean)(?:[ :(].*)?)"
MOST_CHECKED = 20_000


def follows_gap(rows: np.ndarray) -> np.ndarray:
    """Which rows come after an empty one. In a file with empty rows throughout, they set nothing apart."""
    gaps = np.diff(rows, prepend=rows[:1]) > 1
    return gaps if np.count_nonzero(gaps) <= max(2, 0.6 * len(rows)) else np.zeros_like(gaps)


def find_totals(columns: list[Column], rows: np.ndarray, notes: list[str]) -> np.ndarray:
    """A mask of the rows that are totals, subtotals or averages."""
    numbers = [column.values for column in columns if column.is_number]
    wordy = [column for column in columns if not column.is_number and column.reading is None]
    labelled, bare, misplaced = (np.zeros(len(rows), bool) for _ in range(3))
    for column in columns:
        if column.reading is None or not column.reading.valid.all():
            found = matches(column.cells, SUMMARY)
            labelled |= found
            if found.any():
                bare |= matches(column.cells, BARE_SUMMARY)
                misplaced |= found & (column.reading is not None)
    if np.count_nonzero(labelled) > min(MOST_CHECKED, max(6, len(rows) / 3)):
        labelled[:-1] = bare[:] = False  # a category of the data
    is_total = misplaced & labelled & bare
    last_data = np.flatnonzero(~labelled)[-1:].sum()
    group_start = 0
    with np.errstate(all="ignore"):
        for at in np.flatnonzero(labelled).tolist():
            is_last = at > last_data
            groups = (
                [slice(group_start, at)] if at - group_start <= 100 * MOST_CHECKED // labelled.sum() else []
            )
            if is_last and at >= len(rows) - 10:
                groups.append(slice(0, at))
            elif at == 0:
                groups.append(slice(1, None))
            is_apart = at > 0 and (is_total[at - 1] or follows_gap(rows[max(at - 20, 0) : at + 1])[-1])
            is_total[at] |= (is_last and bare[at] and (is_apart or not numbers)) or any(
                _summarises(numbers, at, group, is_total, may_be_mean=is_last and (bare[at] or misplaced[at]))
                for group in groups
            )
            group_start = at + 1 if is_total[at] else group_start
        if not labelled[-1]:
            has_no_label = any(as_mask(column.cells.is_null())[-1] for column in columns[:1] + wordy[:1])
            is_total[-1] = _is_unlabelled_sum(numbers, 1 if has_no_label else 2 if wordy else 3)
    if is_total.all():
        is_total[:] = False
    if is_total.any():
        notes.append(f"Skipped {name_rows(rows[is_total])}: totals or averages of other rows.")
    if len(rows) > 1 and bare[-1] and not is_total[-1] and np.count_nonzero(bare) == 1:
        notes.append(
            f"Kept {name_rows(rows[-1:])} as data: it is labelled like a total, but does not add up."
        )
    return is_total


def _summarises(
    numbers: list[np.ndarray], at: int, group: slice, left_out: np.ndarray, may_be_mean: bool
) -> bool:
    """Whether at least half of the numbers in a row are the sum, or else the mean, of a group of rows."""
    agreed = []
    for values in numbers:
        others = values[group][~left_out[group]]
        others = others[~np.isnan(others)]
        if len(others) > 1 and not np.isnan(value := values[at]) and value != 0:
            rounding = 0.5 * 10.0 ** -len(f"{value:.6f}".rstrip("0").split(".")[1])
            # The rows may have been rounded after they were added up.
            slack = min(rounding * np.sqrt(len(others)) * 2, 0.01 * abs(value)) + 1e-9 * abs(value)
            is_sum = abs(value - others.sum()) <= slack or (may_be_mean and value > 2 * np.abs(others).max())
            centres = np.array([others.mean(), np.median(others)])
            agreed.append(is_sum or (may_be_mean and (abs(value - centres) <= rounding * 1.001).any()))
    return any(agreed) and (may_be_mean or 2 * sum(agreed) >= len(agreed))


def _is_unlabelled_sum(numbers: list[np.ndarray], needed: int) -> bool:
    """Whether every number in the last row is the sum of those above, in enough columns to rule out chance."""
    agreed = 0
    for values in numbers:
        if not np.isnan(values[-1]):
            if not np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-9, atol=0):
                return False
            agreed += values[-1] != 0 and np.count_nonzero(np.nan_to_num(values[:-1])) >= 3
    return bool(agreed >= (min(needed, 2) if len(numbers) and len(numbers[0]) > 6 else needed))
