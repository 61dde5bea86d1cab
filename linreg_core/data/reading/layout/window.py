"""A close look at a few rows of a grid, and at how well each fits the table's usual row.

Finding every cell's kind is slow, so it is done only for a `Window` of rows, such as the first or the last.
Throughout this package, `at` is an index into the rows at hand, and a *value* is a number or a date.
"""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.arrays import matches, pick, trimmed
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.values.kinds import BLANK, COMMENT, DATE, NUMBER, TEXT, is_value, kinds_of

FULL_ROW_SHARE = 0.75  # a row is full if it fills this share of the cells that a usual row fills
SPACED_OUT_SHARE = 0.6  # a file is double-spaced if more of its rows than this follow an empty one


def follows_gap(row_positions: np.ndarray) -> np.ndarray:
    """Which rows come after an empty one. None does in a double-spaced file, where gaps mean nothing."""
    gaps = np.diff(row_positions, prepend=row_positions[:1]) > 1
    is_spaced_out = np.count_nonzero(gaps) > max(2, SPACED_OUT_SHARE * len(row_positions))
    return np.zeros_like(gaps) if is_spaced_out else gaps


class Window:
    """The cells of some rows of a grid, and the kind of each. A row's label is its first filled cell."""

    def __init__(self, grid: Grid, row_positions: np.ndarray) -> None:
        self.row_positions, self.widths = row_positions, grid.widths[row_positions]
        by_column = pa.chunked_array(
            [chunk for cells in grid.columns for chunk in pick(cells, row_positions).chunks], pa.string()
        )
        # All cells are in one array, so that each pattern runs once. `_index[at, column]` finds a cell.
        self._cells = trimmed(by_column.combine_chunks())
        self._index = np.arange(len(self._cells)).reshape(len(grid.columns), len(row_positions)).T
        self.kinds = kinds_of(self._cells)[self._index]
        self.filled = (self.kinds != BLANK).sum(axis=1)  # for each row, how many cells are not blank
        self.label_columns = np.argmax(self.kinds != BLANK, axis=1)

    def cells(self, at: int) -> list[str]:
        return [re.sub(r"\s+", " ", cell) for cell in self._cells.take(self._index[at]).to_pylist()]

    def column(self, position: int) -> list[str]:
        return self._cells.take(self._index[:, position]).to_pylist()

    def labelled(self, pattern: str) -> np.ndarray:
        """The rows whose first filled cell is text that matches the pattern."""
        labels = np.arange(len(self.row_positions)), self.label_columns
        return (self.kinds[labels] == TEXT) & matches(
            self._cells.take(self._index[labels]), f"(?s:{pattern})"
        )

    @cached_property
    def marked_as_comment(self) -> np.ndarray:
        return self.labelled(f"{COMMENT}.*")


@dataclass(frozen=True)
class Profile:
    """What a usual row of data looks like."""

    kinds: np.ndarray  # each column's usual kind; BLANK if it is unused
    filled: int  # how many of its cells are not blank

    @classmethod
    def of(cls, window: Window) -> "Profile":
        has_value = is_value(window.kinds).any(axis=1)
        not_comment = ~window.marked_as_comment
        # Learn from the rows most like data, and settle for others only if there are none.
        preferences = (has_value & not_comment, has_value, not_comment, np.ones_like(not_comment))
        row_counts = np.bincount(window.filled[next(mask for mask in preferences if mask.any())])
        filled = int(np.argmax(row_counts * np.arange(len(row_counts))))  # the one that holds most cells
        is_usual = (window.filled >= FULL_ROW_SHARE * filled) & (not_comment | has_value)
        if (is_usual & has_value).any():
            is_usual[: np.argmax(is_usual & has_value)] = False  # full rows above any value are headers
        usual = window.kinds[is_usual] if is_usual.any() else window.kinds
        kinds = np.where((usual != BLANK).any(axis=0), TEXT, BLANK)
        # The lower half gets a second look, because lines of text above a table can outnumber its rows.
        for sample in (usual, usual[len(usual) // 2 :]):
            text, numbers, dates = ((sample == kind).sum(axis=0) for kind in (TEXT, NUMBER, DATE))
            typed = (numbers + dates > 0) & (numbers + dates >= text)
            kinds[typed] = np.where(dates > numbers, DATE, NUMBER)[typed]
        return cls(kinds, filled)

    @property
    def typed(self) -> np.ndarray:
        """Which columns hold numbers or dates."""
        return is_value(self.kinds)

    @property
    def used(self) -> np.ndarray:
        return self.kinds != BLANK

    def value_counts(self, window: Window) -> np.ndarray:
        """For each row, how many number and date columns hold what they should."""
        return (self.typed & (window.kinds == self.kinds)).sum(axis=1)

    def misfits(self, window: Window) -> np.ndarray:
        """For each cell, whether it is in a number or date column and holds something else."""
        return self.typed & (window.kinds >= TEXT) & (window.kinds != self.kinds)

    def comments(self, window: Window) -> np.ndarray:
        """The rows that are comments, unlike data labelled "#1" or "#ff0000"."""
        return window.marked_as_comment & (
            self.typed[window.label_columns] | (self.value_counts(window) == 0)
        )

    def typical(self, window: Window) -> np.ndarray:
        """The rows that are data beyond doubt."""
        is_full = window.filled >= FULL_ROW_SHARE * self.filled
        return is_full & (self.value_counts(window) > 0) & ~self.misfits(window).any(axis=1)
