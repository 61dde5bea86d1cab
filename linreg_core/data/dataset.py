"""A table, the chosen columns and a split: what the trainer is given."""

import threading
from collections.abc import Callable, Hashable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from linreg_core.common.arrays import Array
from linreg_core.common.declared import MAX_SEED, declare, validate
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.common.threads import on_two_cores
from linreg_core.common.words import count, joined, rows_text
from linreg_core.data.chosen import Chosen
from linreg_core.data.column import Column
from linreg_core.data.design import Rows
from linreg_core.model.arithmetic import Tree, columns_in, readable, typed
from linreg_core.model.basis import Basis
from linreg_core.model.parsing import unquoted
from linreg_core.model.transform import Transform

T = TypeVar("T")

TRAINING, HELD_OUT, SET_ASIDE = range(3)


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
    """The complete rows of the chosen columns, as numbers, split into `train`, `test` and `aside`.

    The target, each feature, `weights` and `sigma` are a column's exact name, or else arithmetic on columns
    such as "TV*Radio" or "log(`engine size`)".

    Args:
        frame: The table. Later edits to it do not reach the data set.
        target: What to predict: numbers, dates or times.
        features: What to predict it from: numbers, dates, times or text.
        degree: The highest power of each feature that is not already a product or a power, from 1 to 10.
        test_share: The share of complete rows that is held out of training, from 0 to 0.9.
        seed: Chooses which rows are held out.
        baselines: By category, the level that the others are compared with, if not the alphabet's first.
        weights: How much each row counts.
        sigma: In place of `weights`, each row's known standard deviation of the target as written.
        exclude: Labels of the frame's index, whose rows are set aside. The split stays as it was.

    Raises:
        InputError: A column is missing or unusable, arithmetic has a mistake, or too few rows are complete.
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        target: Hashable,
        features: Iterable[Hashable] | str,
        degree: int = 1,
        test_share: float = 0.0,
        seed: int = 0,
        *,
        baselines: Mapping[Any, Any] | None = None,
        weights: Hashable | None = None,
        sigma: Hashable | None = None,
        exclude: Iterable[Hashable] | None = None,
    ) -> None:
        if not isinstance(frame, pd.DataFrame):
            raise InputError(f"Expected a pandas DataFrame, such as table.frame, not {type(frame).__name__}.")
        if not isinstance(baselines, Mapping | None):
            raise InputError('Give baselines by column, such as {"origin": "USA"}.')
        self.preparation = Preparation(degree, test_share, seed)
        self.target = str(target)
        self.features = [features] if isinstance(features, str) else [str(name) for name in features]
        self.baselines = {str(name): str(level) for name, level in (baselines or {}).items()}
        self.weights, self.sigma = _as_name(weights, "weights"), _as_name(sigma, "sigma")
        # Holding a copy makes pandas copy on write, so the caller's later edits cannot reach our views.
        self.frame = frame.copy(deep=False)
        self.exclude = _known_labels(self.frame.index, exclude)

        chosen = Chosen(self.frame, self.target, self.features, self.weights, self.sigma)
        self.notes, self.target_tree, self.weighting_tree = chosen.notes, chosen.target, chosen.weighting
        self.columns = chosen.columns  # by name, each column in use: its kind, and a category's levels
        columns = self._split(chosen, [chosen.columns[name] for name in chosen.feature_columns])
        chosen.check_weights(self.all_rows)
        self.basis = self._describe(chosen, columns)
        if not self.basis.terms:
            raise InputError(f'"{self.features[0]}" is constant text, so it can predict nothing.')
        self.notes += self._weighting_notes
        self._derived: dict[Hashable, Any] = {}
        self._locks: dict[Hashable, threading.Lock] = {}

    @property
    def caveats(self) -> list[str]:
        """What a file of the model should say about its rows. It names none, since a label may be private."""
        aside = [f"Fitted with {count(len(self.aside), 'row')} set aside."] if self.aside else []
        return aside + self._weighting_notes

    @property
    def _weighting_notes(self) -> list[str]:
        weight = self.weights if self.sigma is None else f"1/σ², where σ is {self.sigma}"
        return [] if weight is None else [f"Each row is weighted by {unquoted(weight)}."]

    def basis_for(self, intercept: bool) -> Basis:
        return self.basis if intercept else self.basis.through_origin()

    def but(self, **changes: Any) -> "Dataset":
        """A data set with these arguments changed."""
        names = ("frame", "target", "features", "baselines", "weights", "sigma", "exclude")
        return Dataset(**{name: getattr(self, name) for name in names} | vars(self.preparation) | changes)

    def with_rows_back(self) -> "Dataset | None":
        """The same with no row set aside. None if there is none, or if those rows cannot be fitted."""

        def compute() -> Dataset | None:
            with suppress(InputError):
                return self.but(exclude=None)
            return None

        return self.derived("rows back", compute) if self.aside else None

    def derived(self, key: Hashable, compute: Callable[[], T]) -> T:
        """The result of `compute`, worked out once and kept with this data, whichever thread asks."""
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._derived:
                self._derived[key] = compute()
            return self._derived[key]

    def labels(self, rows: Rows) -> pd.Index:
        """The frame's index labels of `train`, `test` or a part of either."""
        return self.frame.index if rows.positions is None else self.frame.index[rows.positions]

    def _split(self, chosen: Chosen, columns: list[Column]) -> list[Column]:
        """Sort the complete rows into their parts. Returns the columns, with the levels that training has."""
        rows = chosen.complete_rows()
        is_test, is_aside = self._held_out(len(rows)), np.zeros(len(rows), bool)
        if len(self.exclude):
            is_aside = np.zeros(len(self.frame), bool)
            is_aside[self.frame.index.get_indexer_for(self.exclude)] = True
            is_aside = is_aside if rows.positions is None else is_aside[rows.positions]
        is_train, is_test = ~(is_test | is_aside), is_test & ~is_aside
        self.aside_note = ""
        if is_aside.any():
            labels = self.labels(rows)[is_aside]
            self.aside_note = f"Set aside {len(labels):,} of {count(len(rows), 'row')}: {rows_text(labels)}."
            self.notes.append(self.aside_note)
            if is_train.sum() < 2:
                raise InputError(
                    f"Setting aside {count(len(labels), 'row')} leaves fewer than 2 to train on."
                )
        self._check_baselines(columns)
        values = list(rows.values)
        for at, column in enumerate(columns):
            if column.kind == "category":
                columns[at], values[at] = self._learn_levels(
                    column, values[at].astype(int), is_train, is_test
                )
                is_test = is_test & ~np.isnan(values[at])
        self.complete = rows = replace(rows, values=values)
        # For each complete row. A held-out row that cannot be predicted counts as set aside.
        self.parts = np.where(
            is_train, np.int8(TRAINING), np.where(is_test, np.int8(HELD_OUT), np.int8(SET_ASIDE))
        )

        def part(mask: np.ndarray) -> Rows:
            if mask.all():
                return rows
            return rows.take(mask if np.count_nonzero(mask) > 0.99 * len(mask) else np.flatnonzero(mask))

        self.train = part(is_train)
        self.test, self.aside = (part(mask) if mask.any() else None for mask in (is_test, is_aside))
        self.all_rows = part(is_train | is_test) if self.test else self.train  # those in use
        return columns

    def _describe(self, chosen: Chosen, columns: list[Column]) -> Basis:
        """Everything that is learned from the data is learned from the training rows."""

        numbers = dict(zip(chosen.feature_columns, self.train.values, strict=True))

        def quantity(tree: Tree) -> Column:
            is_column = isinstance(tree, str)
            column = chosen.columns[typed(tree)] if is_column else Column(typed(tree), "number")
            values = numbers[column.name] if is_column else chosen.at(tree, self.train)
            return replace(column.describing(values), degree=self.preparation.degree)

        trees = dict.fromkeys([*(column.name for column in columns if not column.levels), *chosen.quantities])
        derived = dict(zip(trees, on_two_cores(quantity, trees, len(self.train)), strict=True))
        columns = [derived.pop(column.name, column) for column in columns]
        measured, transform = chosen.columns[columns_in(chosen.target)[0]], None
        is_plain = chosen.target == measured.name
        target = (measured if is_plain else Column(readable(chosen.target), "number")).describing(
            self.train.y
        )
        if target.low == target.high:
            raise InputError(
                f'The target "{self.target}" is constant: it is {target.write(target.low)} '
                "in every training row, so there is nothing to predict."
            )
        if not is_plain:
            values = chosen.at(measured.name, self.train)
            transform = Transform(
                chosen.target, replace(measured, low=float(values.min()), high=float(values.max()))
            )
            transform = transform if transform.is_invertible else None
        return Basis(tuple(columns), chosen.features, derived, target, transform=transform)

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

    def _check_baselines(self, columns: list[Column]) -> None:
        levels = {column.name: column.levels for column in columns if column.kind == "category"}
        for name, level in self.baselines.items():
            if name not in levels:
                raise InputError(f'"{name}" cannot have a baseline: it is not a category among the features.')
            if level not in levels[name]:
                known = ", ".join(levels[name][:MAX_CATEGORIES])
                raise InputError(f'"{name}" has no level "{level}" to be its baseline. It has {known}.')

    def _learn_levels(
        self, column: Column, codes: np.ndarray, is_train: np.ndarray, is_test: np.ndarray
    ) -> tuple[Column, Array]:
        """Keep the levels that occur in training rows, the baseline first. A row with another gets NaN."""
        levels = np.array(column.levels, object)
        if (different := np.count_nonzero(np.bincount(codes[is_train | is_test]))) > MAX_CATEGORIES:
            raise InputError(
                f'"{column.name}" is text with {different:,} different values; the limit is '
                f"{MAX_CATEGORIES} categories. It looks like a name or an ID, so leave it out."
            )
        learned = np.flatnonzero(np.bincount(codes[is_train]))
        learned = learned[np.argsort(levels[learned] != self.baselines.get(column.name), kind="stable")]
        positions = np.full(len(levels), np.nan)
        positions[learned] = np.arange(len(learned))
        values = positions[codes]
        if (lacks := is_test & np.isnan(values)).any():
            names = joined([f'"{level}"' for level in levels[np.unique(codes[lacks])]])
            self.notes.append(
                f'Left out {count(int(lacks.sum()), "held-out row")} whose "{column.name}" is unseen in '
                f"training, and so cannot be predicted: {names}."
            )
        return replace(column, levels=tuple(levels[learned])), values


def _as_name(given: Hashable | None, argument: str) -> str | None:
    if is_list_like(given):
        raise InputError(f"{argument} takes the name of a column, not its values. Put them in the table.")
    return None if given is None else str(given)


def _known_labels(index: pd.Index, given: Iterable[Hashable] | None) -> pd.Index:
    if given is None:
        return index[:0]
    if not is_list_like(given):
        raise InputError(f"exclude takes a list of row labels, such as [17, 42], not {given!r:.40}.")
    labels = pd.Index(given if isinstance(given, np.ndarray | pd.Index | pd.Series) else list(given))
    if labels.dtype == bool:
        raise InputError("exclude takes row labels, not a mask. Pass frame.index[mask].")
    found = index.get_indexer_for(labels)
    if (found < 0).any():
        unknown = labels[~labels.isin(index)]
        raise InputError(f"Cannot set aside {rows_text(unknown)}: the table has no such label.")
    return labels
