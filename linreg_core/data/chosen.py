"""The chosen target, features and weights, worked out for every row of a table."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_MAGNITUDE, MAX_ROWS, MAX_TERMS
from linreg_core.common.threads import on_two_cores
from linreg_core.common.words import count, rows_text
from linreg_core.data.column import Column, as_levels, as_numbers, find_column, kind_of
from linreg_core.data.design import Rows
from linreg_core.data.reading import require_settled
from linreg_core.model.arithmetic import Tree, columns_in, evaluated, readable
from linreg_core.model.features import Feature
from linreg_core.model.parsing import parse


class Chosen:
    """`values` has an array for each column in use and each piece of arithmetic, by its tree."""

    def __init__(
        self,
        frame: pd.DataFrame,
        target: str,
        features: Sequence[str],
        weights: str | None,
        sigma: str | None,
    ) -> None:
        _check_sizes(frame, features)
        if weights is not None and sigma is not None:
            raise InputError("Give either weights or standard deviations (sigma), not both.")
        self.frame, self.is_sigma = frame, sigma is not None
        names, weighting = dict.fromkeys(map(str, frame.columns)), sigma if self.is_sigma else weights
        trees = [parse(text, names) for text in features]
        self.target = parse(target, names)
        self.weighting = None if weighting is None else parse(weighting, names)
        _check_roles(target, self.target, features, trees)

        self.feature_columns = list(dict.fromkeys(name for tree in trees for name in columns_in(tree)))
        others = [self.target, *filter(None, [self.weighting])]
        used = dict.fromkeys([*self.feature_columns, *(name for tree in others for name in columns_in(tree))])
        require_settled(frame, used)
        read = {name: _read(frame, name) for name in used}
        self.columns = {name: column for name, (column, _) in read.items()}
        categories = {name for name, column in self.columns.items() if column.kind == "category"}
        for role, tree in zip(("target", "column of weights"), others, strict=False):
            for name in categories.intersection(columns_in(tree)):
                raise InputError(f'The {role} "{name}" holds text. Choose a column of numbers.')
        self.features = tuple(Feature.of(*each, categories) for each in zip(features, trees, strict=True))

        numbers = {name: values for name, (_, values) in read.items()}
        self.quantities = list(dict.fromkeys(tree for each in self.features for tree, _ in each.powers))
        needed: list[Tree] = list(dict.fromkeys([*used, *self.quantities, *others]))
        found = on_two_cores(lambda tree: _with_gaps(evaluated(tree, numbers)), needed, len(frame))
        self.values = {tree: values for tree, (values, _) in zip(needed, found, strict=True)}
        self._gaps = {tree: gap for tree, (_, gap) in zip(needed, found, strict=True) if gap is not None}
        self.notes: list[str] = []

    def complete_rows(self) -> Rows:
        """The rows that have every chosen value. The others are counted in `notes`."""
        total, gaps = len(self.frame), self._gaps
        lacking = {name: gap for name, gap in gaps.items() if isinstance(name, str) and gap.any()}
        is_dropped = np.any(list(lacking.values()), axis=0) if lacking else np.zeros(total, bool)
        if lacking:
            causes = ", ".join(f'{gap.sum():,} in "{name}"' for name, gap in lacking.items())
            dropped = count(int(is_dropped.sum()), "row")
            self.notes.append(f"Dropped {dropped} of {total:,} for missing or infinite values ({causes}).")
        for tree, gap in gaps.items():
            if (outside := gap & ~is_dropped).any():
                self._note_dropped(outside, f"outside the domain of {readable(tree)}")
                is_dropped |= outside
        rows = Rows([self.values[name] for name in self.feature_columns], self.values[self.target], None)
        if self.weighting is not None:
            given = self.values[self.weighting]
            if not self.is_sigma and (weightless := (given == 0) & ~is_dropped).any():
                self._note_dropped(weightless, "of weight 0")
                is_dropped |= weightless
            with np.errstate(all="ignore"):
                rows = replace(rows, weights=1 / (given * given) if self.is_sigma else given)
        if is_dropped.any():
            rows = rows.take(~is_dropped)
        if len(rows) < 2:
            cause = f"A fit needs at least 2 complete rows, and there are {len(rows)}."
            raise InputError(" ".join([cause, *self.notes]))
        return rows

    def at(self, tree: Tree, rows: Rows) -> Array:
        return self.values[tree] if rows.positions is None else self.values[tree][rows.positions]

    def check_weights(self, rows: Rows) -> None:
        if self.weighting is None:
            return
        given, name = self.at(self.weighting, rows), readable(self.weighting)
        if given.min() >= 1 / MAX_MAGNITUDE and given.max() <= MAX_MAGNITUDE:
            return
        is_wrong = given <= 0
        rule = "A standard deviation must be above 0" if self.is_sigma else "A weight cannot be negative"
        if not is_wrong.any():
            is_wrong = (given < 1 / MAX_MAGNITUDE) | (given > MAX_MAGNITUDE)
            rule = f"It must lie between {1 / MAX_MAGNITUDE:g} and {MAX_MAGNITUDE:g}"
        wrong = self.frame.index[rows.take(is_wrong).positions]
        raise InputError(
            f'"{name}" is {given[is_wrong][0]:g} in row {wrong[0]}. {rule}: correct or set aside '
            f"{rows_text(wrong)}."
        )

    def _note_dropped(self, mask: np.ndarray, cause: str) -> None:
        labels = self.frame.index[mask]
        self.notes.append(f"Dropped {count(len(labels), 'row')} {cause}: {rows_text(labels)}.")


def _check_sizes(frame: pd.DataFrame, features: Sequence[str]) -> None:
    if len(frame) > MAX_ROWS:
        raise InputError(f"The table has {len(frame):,} rows; the limit is {MAX_ROWS:,} rows.")
    if not features:
        raise InputError("Choose at least one feature.")
    if len(features) > MAX_TERMS:
        raise InputError(f"{len(features):,} features were chosen; the limit is {MAX_TERMS} model terms.")


def _check_roles(target: str, target_tree: Tree, features: Sequence[str], trees: list[Tree]) -> None:
    if target_tree in trees:
        raise InputError(f'"{target}" is the target, so it cannot also be a feature.')
    for at, text in enumerate(features):
        if trees[at] in trees[:at]:
            raise InputError(f'The feature "{text}" is chosen twice.')


def _with_gaps(values: Array) -> tuple[Array, np.ndarray | None]:
    """The values, and a mask of those that are not finite unless their sum shows that all are."""
    with np.errstate(all="ignore"):
        return values, None if np.isfinite(values.sum()) else ~np.isfinite(values)


def _read(frame: pd.DataFrame, name: str) -> tuple[Column, Array]:
    column = find_column(frame, name)
    kind = kind_of(column)
    if kind != "category":
        return Column(name, kind), as_numbers(column, kind)
    codes, levels = as_levels(column)
    return Column(name, kind, levels=tuple(levels)), codes
