"""A close look at some rows of a grid, against the pattern that the table's columns follow."""

import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa

from linreg_core.data.reading.arrays import matches, pick, trimmed
from linreg_core.data.reading.files.grid import Grid
from linreg_core.data.reading.values.kinds import BLANK, COMMENT, DATE, NUMBER, TEXT, is_value, kinds_of


class Window:
    """The cells of some rows of a grid, and the kind of each."""

    def __init__(self, grid: Grid, rows: np.ndarray) -> None:
        self.rows, self.widths = rows, grid.widths[rows]
        by_column = pa.chunked_array(
            [chunk for cells in grid.columns for chunk in pick(cells, rows).chunks], pa.string()
        )
        self._cells = trimmed(by_column.combine_chunks())
        self._index = np.arange(len(self._cells)).reshape(len(grid.columns), len(rows)).T
        self.kinds = kinds_of(self._cells)[self._index]
        self.filled = (self.kinds != BLANK).sum(axis=1)
        self.label_columns = np.argmax(self.kinds != BLANK, axis=1)

    def cells(self, at: int) -> list[str]:
        return [re.sub(r"\s+", " ", cell) for cell in self._cells.take(self._index[at]).to_pylist()]

    def column(self, position: int) -> list[str]:
        return self._cells.take(self._index[:, position]).to_pylist()

    def labelled(self, pattern: str) -> np.ndarray:
        """The rows whose first filled cell is text that matches the pattern."""
        at = np.arange(len(self.rows)), self.label_columns
        return (self.kinds[at] == TEXT) & matches(self._cells.take(self._index[at]), f"(?s:{pattern})")

    @cached_property
    def marked_as_comment(self) -> np.ndarray:
        return self.labelled(f"{COMMENT}.*")


@dataclass(frozen=True)
class Profile:
    """What a usual row of data looks like."""

    kinds: np.ndarray  # each column's usual kind; BLANK if it is unused
    filled: int

    @classmethod
    def of(cls, window: Window) -> "Profile":
        valued = is_value(window.kinds).any(axis=1)
        plain = ~window.marked_as_comment
        pools = (valued & plain, valued, plain, np.ones_like(plain))
        counts = np.bincount(window.filled[next(pool for pool in pools if pool.any())])
        filled = int(np.argmax(counts * np.arange(len(counts))))
        full = (window.filled >= 0.75 * filled) & (plain | valued)
        if (full & valued).any():
            full[: np.argmax(full & valued)] = False
        usual = window.kinds[full] if full.any() else window.kinds
        kinds = np.where((usual != BLANK).any(axis=0), TEXT, BLANK)
        for sample in (usual, usual[len(usual) // 2 :]):  # details above the table can outnumber its rows
            text, numbers, dates = ((sample == kind).sum(axis=0) for kind in (TEXT, NUMBER, DATE))
            typed = (numbers + dates > 0) & (numbers + dates >= text)
            kinds[typed] = np.where(dates > numbers, DATE, NUMBER)[typed]
        return cls(kinds, filled)

    @property
    def typed(self) -> np.ndarray:
        return is_value(self.kinds)

    @property
    def used(self) -> np.ndarray:
        return self.kinds != BLANK

    def values(self, window: Window) -> np.ndarray:
        """For each row, how many number and date columns hold what they should."""
        return (self.typed & (window.kinds == self.kinds)).sum(axis=1)

    def misfits(self, window: Window) -> np.ndarray:
        """For each cell, whether it is in a number or date column and holds something else."""
        return self.typed & (window.kinds >= TEXT) & (window.kinds != self.kinds)

    def comments(self, window: Window) -> np.ndarray:
        """The rows that are comments, unlike data labelled "#1" or "#ff0000"."""
        return window.marked_as_comment & (self.typed[window.label_columns] | (self.values(window) == 0))

    def typical(self, window: Window) -> np.ndarray:
        """The rows that are data beyond doubt."""
        is_full = window.filled >= 0.75 * self.filled
        return is_full & (self.values(window) > 0) & ~self.misfits(window).any(axis=1)
