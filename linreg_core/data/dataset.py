"""A table, the chosen columns and a split: what the trainer is given."""

import math
import threading
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.declared import MAX_SEED, declare, validate
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES, MAX_MAGNITUDE, MAX_ROWS, MAX_TERMS
from linreg_core.common.words import count, joined
from linreg_core.data.design import Rows
from linreg_core.data.features import Feature, as_levels, as_numbers, find_column, kind_of
from linreg_core.data.reading import require_settled
from linreg_core.model.terms import Basis

T = TypeVar("T")


@dataclass(frozen=True)
class Preparation:
    degree: int = declare(
        1, "Polynomial degree", "1 fits a straight line; higher degrees add x², x³ and so on.", low=1, high=10
    )
    test_share: float = declare(
        0.0,
        "Held-out share",
        "Rows kept out of training, to see how the model does on data it has not met.",
        low=0,
        high=0.9,
        stops=(0, 0.1, 0.2, 0.25, 0.3, 0.4, 0.5),
    )
    seed: int = declare(0, "Split seed", "Chooses which rows are held out.", low=0, high=MAX_SEED)

    def __post_init__(self) -> None:
        validate(self)


class Dataset:
    """The complete rows of the chosen columns, as numbers, split into `train` and `test`.

    Args:
        frame: The table. Later edits to it do not reach the data set.
        target: The name of the column to predict: numbers, dates or times.
        features: The names of the columns to predict it from: numbers, dates, times or text.
        degree: The highest power of each number, date or time, from 1 to 10.
        test_share: The share of complete rows that is held out of training, from 0 to 0.9.
        seed: Chooses which rows are held out.

    Raises:
        InputError: A column is missing or unusable, or too few rows are complete.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        target: Hashable,
        features: Iterable[Hashable] | str,
        degree: int = 1,
        test_share: float = 0.0,
        seed: int = 0,
    ) -> None:
        self.preparation = Preparation(degree, test_share, seed)
        self.target = str(target)
        self.features = [features] if isinstance(features, str) else [str(name) for name in features]
        _check_choice(frame, self.target, self.features)
        # Holding a copy makes pandas copy on write, so the caller's later edits cannot reach our views.
        self.frame = frame.copy(deep=False)
        self.notes: list[str] = []
        self.test: Rows | None

        read = [_read(self.frame, name) for name in (*self.features, self.target)]
        if read[-1][0].kind == "category":
            raise InputError(f'The target "{self.target}" holds text. Choose a column of numbers.')
        positions = self._complete_rows(read)
        *values, y = (x if positions is None else x[positions] for _, x in read)
        *columns, target_column = (column for column, _ in read)
        is_test = self._held_out(len(y))
        columns, rows, is_test = self._learn_levels(columns, Rows(values, y, positions), is_test)
        self.all_rows, self.train, self.test = rows, rows, None
        if is_test.any():
            self.train, self.test = rows.take(np.flatnonzero(~is_test)), rows.take(np.flatnonzero(is_test))

        described = list(map(_describe, columns, self.train.values))
        described_target = _describe(target_column, self.train.y)
        if described_target.low == described_target.high:
            raise InputError(
                f'The target "{self.target}" is constant: it is '
                f"{described_target.write(described_target.low)} "
                "in every training row, so there is nothing to predict."
            )
        degree = self.preparation.degree
        described = [f if f.kind == "category" else replace(f, degree=degree) for f in described]
        self.basis = _within_limit(Basis(tuple(described), described_target, intercept=True))
        if not self.basis.terms:
            raise InputError(f'"{self.features[0]}" is constant text, so it can predict nothing.')
        self._derived: dict[Hashable, Any] = {}
        self._lock = threading.Lock()

    def basis_for(self, intercept: bool) -> Basis:
        return self.basis if intercept else _within_limit(_through_origin(self.basis))

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, worked out once and kept with this data, whichever thread asks."""
        with self._lock:
            if key not in self._derived:
                self._derived[key] = compute()
            return self._derived[key]

    def labels(self, rows: Rows) -> pd.Index:
        """The frame's index labels of `train`, `test` or a part of either."""
        return self.frame.index if rows.positions is None else self.frame.index[rows.positions]

    def _complete_rows(self, read: list[tuple[Feature, Array]]) -> np.ndarray | None:
        """Positions of the rows that have every chosen value, or None if all do."""
        total = len(self.frame)
        with np.errstate(all="ignore"):
            gaps = {column.name: ~np.isfinite(x) for column, x in read if not np.isfinite(x.sum())}
        causes = ", ".join(f'{gap.sum():,} in "{name}"' for name, gap in gaps.items() if gap.any())
        positions = np.flatnonzero(~np.any(list(gaps.values()), axis=0)) if causes else None
        kept = total if positions is None else len(positions)
        if kept < 2:
            cause = f" Missing or infinite values: {causes}." if causes else ""
            raise InputError(f"A fit needs at least 2 complete rows, and there are {kept}.{cause}")
        if causes:
            dropped = count(total - kept, "row")
            self.notes.append(f"Dropped {dropped} of {total:,} for missing or infinite values ({causes}).")
        return positions

    def _held_out(self, row_count: int) -> np.ndarray:
        """A mask of the complete rows that are kept out of training."""
        share, is_test = self.preparation.test_share, np.zeros(row_count, bool)
        if share:
            held_out = max(1, round(share * row_count))
            if row_count - held_out < 2:
                raise InputError(
                    f"Holding out {share:.0%} of {row_count} rows leaves fewer than 2 to train on."
                )
            # NumPy promises never to change RandomState's stream, so a shared link keeps its split.
            is_test[np.random.RandomState(self.preparation.seed).permutation(row_count)[:held_out]] = True
        return is_test

    def _learn_levels(
        self, columns: list[Feature], rows: Rows, is_test: np.ndarray
    ) -> tuple[list[Feature], Rows, np.ndarray]:
        """Keep the levels that occur in training rows. A held-out row with another cannot be predicted."""
        columns, values, is_unseen = list(columns), list(rows.values), np.zeros(len(rows), bool)
        for at, column in enumerate(columns):
            if column.kind != "category":
                continue
            codes, levels = values[at].astype(int), np.array(column.levels, object)
            if (different := np.count_nonzero(np.bincount(codes))) > MAX_CATEGORIES:
                raise InputError(
                    f'"{column.name}" is text with {different:,} different values; the limit is '
                    f"{MAX_CATEGORIES} categories. It looks like a name or an ID, so leave it out."
                )
            is_learned = np.bincount(codes[~is_test], minlength=len(levels)) > 0
            columns[at] = replace(column, levels=tuple(levels[is_learned]))
            values[at] = (np.cumsum(is_learned) - 1.0)[codes]
            if (lacks := ~is_learned[codes]).any():
                is_unseen |= lacks
                names = joined([f'"{level}"' for level in levels[np.unique(codes[lacks])]])
                self.notes.append(
                    f'Left out {count(int(lacks.sum()), "held-out row")} whose "{column.name}" is unseen in '
                    f"training, and so cannot be predicted: {names}."
                )
        rows = replace(rows, values=values)
        if is_unseen.any():
            rows, is_test = rows.take(np.flatnonzero(~is_unseen)), is_test[~is_unseen]
        return columns, rows, is_test


def _check_choice(frame: pd.DataFrame, target: str, features: list[str]) -> None:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"Expected a pandas DataFrame, such as table.frame, not {type(frame).__name__}.")
    if len(frame) > MAX_ROWS:
        raise InputError(f"The table has {len(frame):,} rows; the limit is {MAX_ROWS:,} rows.")
    if not features:
        raise InputError("Choose at least one feature.")
    if len(features) > MAX_TERMS:
        raise InputError(f"{len(features):,} features were chosen; the limit is {MAX_TERMS} model terms.")
    if target in features:
        raise InputError(f'"{target}" is the target, so it cannot also be a feature.')
    for name in features:
        if features.count(name) > 1:
            raise InputError(f'The feature "{name}" is chosen twice.')
    require_settled(frame, [target, *features])


def _read(frame: pd.DataFrame, name: str) -> tuple[Feature, Array]:
    column = find_column(frame, name)
    kind = kind_of(column)
    if kind != "category":
        return Feature(name, kind), as_numbers(column, kind)
    codes, levels = as_levels(column)
    return Feature(name, kind, levels=tuple(levels)), codes


def _describe(column: Feature, values: Array) -> Feature:
    """Choose the centre and scale that keep a column's powers well conditioned."""
    if column.kind == "category":
        return column
    low, high = float(values.min()), float(values.max())
    if max(-low, high) > MAX_MAGNITUDE or 0 < high - low < 1 / MAX_MAGNITUDE:
        raise InputError(
            f'"{column.name}" runs from {low:.3g} to {high:.3g}. Values above {MAX_MAGNITUDE:g} in size, or '
            f"all within {1 / MAX_MAGNITUDE:g} of each other, cannot be squared safely. Change its unit."
        )
    if low == high:
        return replace(column, low=low, high=high, centre=low)
    # The mean, rounded so that (x − centre) reads well on screen.
    mean = float(values.mean())
    centre = round(mean, 1 - math.floor(math.log10(2 * min(mean - low, high - mean) or high - low))) + 0.0
    return _centred(replace(column, low=low, high=high), centre)


def _centred(column: Feature, centre: float) -> Feature:
    if column.kind == "category":
        return column
    reach = max(abs(column.low - centre), abs(column.high - centre))
    # Dividing by a power of two loses no digit.
    return replace(column, centre=centre, scale=2.0 ** math.frexp(reach)[1])


def _through_origin(basis: Basis) -> Basis:
    """Centring would smuggle an intercept in, and the first category has no intercept to stand for it."""
    first = next((feature for feature in basis.features if feature.kind == "category"), None)
    features = (replace(f, has_baseline=False) if f is first else _centred(f, 0.0) for f in basis.features)
    return Basis(tuple(features), _centred(basis.target, 0.0), intercept=False)


def _within_limit(basis: Basis) -> Basis:
    if len(basis.terms) > MAX_TERMS:
        raise InputError(
            f"These features make {len(basis.terms):,} model terms; the limit is {MAX_TERMS} terms. "
            "Choose fewer features or a lower degree."
        )
    return basis
