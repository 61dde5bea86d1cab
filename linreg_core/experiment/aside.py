"""Which rows a person has set aside: by clicking them, or by a filter."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.words import joined
from linreg_core.data.column import Column, as_levels, as_numbers, find_column, kind_of

_NAMED_LEVELS = 4


@dataclass(frozen=True)
class Filter:
    """Keeps the rows with one of `levels`, or else from `low` to `high` (in days or seconds, if need be)."""

    column: str
    low: float | None = None
    high: float | None = None
    levels: tuple[str, ...] = ()

    @property
    def is_empty(self) -> bool:
        return self == Filter(self.column)

    def keeps(self, frame: pd.DataFrame) -> np.ndarray:
        """A row with no value is not kept."""
        cells = find_column(frame, self.column)
        if self.levels:
            codes, levels = as_levels(cells)
            return np.isin(codes, [at for at, level in enumerate(levels) if level in self.levels])
        if (kind := kind_of(cells)) == "category":
            raise InputError(f'"{self.column}" holds text, so it cannot be filtered by a range.')
        values = as_numbers(cells, kind)
        low, high = -np.inf if self.low is None else self.low, np.inf if self.high is None else self.high
        return (low <= values) & (values <= high)

    def describe(self, frame: pd.DataFrame) -> str:
        if self.levels:
            more = [f"{len(self.levels) - _NAMED_LEVELS} more"] * (len(self.levels) > _NAMED_LEVELS)
            return f"{self.column} is {joined([*self.levels[:_NAMED_LEVELS], *more], 'or')}"
        low, high = self.bounds_as_text(frame)
        span = f"from {low} to {high}" if low and high else f"at least {low}" if low else f"at most {high}"
        return f"{self.column} is {span}"

    def bounds_as_text(self, frame: pd.DataFrame) -> list[str]:
        """As they would be typed. An open end is empty."""
        bounds = [bound for bound in (self.low, self.high) if bound is not None] or [0]
        kind = kind_of(frame[self.column]) if self.column in frame else "number"
        column = Column(self.column, kind, min(bounds), max(bounds))
        return [
            "" if bound is None else column.write(bound, 12) if column.unit else f"{bound:.15g}"
            for bound in (self.low, self.high)
        ]


@dataclass(frozen=True)
class Aside:
    """A row goes by its number, which is its label in the source's numbered frame."""

    rows: tuple[int, ...] = ()
    filters: tuple[Filter, ...] = ()
    restored: tuple[int, ...] = ()  # brought back by a click, whatever the filters say

    def labels(self, frame: pd.DataFrame) -> pd.Index:
        if not (self.rows or self.filters):
            return frame.index[:0]
        is_aside = frame.index.isin(self.rows)
        for each in self.filters:
            is_aside |= ~each.keeps(frame)
        return frame.index[is_aside & ~frame.index.isin(self.restored)]

    def filter_note(self, frame: pd.DataFrame) -> str:
        filters = [each.describe(frame) for each in self.filters]
        return f"The filter keeps rows where {joined(filters)}." * bool(filters)

    def with_row(self, number: int, is_aside: bool, frame: pd.DataFrame) -> "Aside":
        rows, restored = set(self.rows) - {number}, set(self.restored) - {number}
        is_filtered = len(Aside(filters=self.filters).labels(frame[frame.index == number])) > 0
        if is_aside != is_filtered:
            (rows if is_aside else restored).add(number)
        return replace(self, rows=tuple(sorted(rows)), restored=tuple(sorted(restored)))

    def with_filter(self, new: Filter) -> "Aside":
        """It takes the place of any other on its column."""
        others = [each for each in self.filters if each.column != new.column]
        return Aside(self.rows, (*others, *[new] * (not new.is_empty)))

    def filter_on(self, column: str) -> Filter:
        return next((each for each in self.filters if each.column == column), Filter(column))
