"""A selection's model with none of its table's names or values, for a link that leaves the data out.

A column goes by its place among those in use, a level by its rank in the alphabet, and an end of a range by
the number of values below it. With the same table, each can be found again.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.stored import build, fields_of, reading
from linreg_core.data.column import as_levels, as_numbers, kind_of
from linreg_core.experiment.aside import Aside, Filter
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Upload


def anonymous(selection: Selection, frame: pd.DataFrame, columns: list[str]) -> dict[str, Any] | None:
    """None if the model is plain: the first column from the others."""
    if selection == _plain(selection, columns):
        return None

    def ranks(name: str, levels: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(str(at) for at, level in enumerate(as_levels(frame[name])[1]) if level in levels)

    def count_below(name: str, bound: float, side: str) -> float:
        values = _numbers(frame[name])
        return int(np.count_nonzero(values < bound if side == "low" else values <= bound))

    hidden = _with_values(selection, columns, ranks, count_below).renamed(_placeholders(columns))
    fields = fields_of(hidden, source=None)
    return {name: value for name, value in fields.items() if name not in ("source", "preparation")}


def recognised(
    model: dict[str, Any] | None, earlier: Selection, upload: Upload, columns: list[str], is_same: bool
) -> Selection:
    """The inverse of `anonymous`. Rows, levels and ranges apply only to the author's own table."""
    plain, frame = _plain(replace(earlier, source=upload), columns), upload.table.frame
    if model is None:
        return plain

    def levels(name: str, ranks: tuple[str, ...]) -> tuple[str, ...]:
        known = as_levels(frame[name])[1]
        return tuple(known[int(rank)] for rank in ranks)

    def bound(name: str, below: float, side: str) -> float:
        values = np.sort(_numbers(frame[name]))
        return float(values[np.clip(int(below) - (side == "high"), 0, len(values) - 1)])

    with reading("link"):
        hidden = build(Selection, model, source=upload, preparation=earlier.preparation)
        named = hidden.renamed({placeholder: name for name, placeholder in _placeholders(columns).items()})
        return (
            _with_values(named, columns, levels, bound)
            if is_same
            else replace(named, baselines=(), aside=Aside())
        )


def _plain(selection: Selection, columns: list[str]) -> Selection:
    return Selection(selection.source, columns[0], tuple(columns[1:]), selection.preparation)


def _placeholders(columns: list[str]) -> dict[str, str]:
    return {name: f"c{at}" for at, name in enumerate(columns)}


def _numbers(cells: pd.Series) -> np.ndarray:
    values = np.empty(0) if (kind := kind_of(cells)) == "category" else as_numbers(cells, kind)
    return values[np.isfinite(values)]


def _with_values(
    selection: Selection,
    columns: list[str],
    levels: Callable[[str, tuple[str, ...]], tuple[str, ...]],
    bound: Callable[[str, float, str], float],
) -> Selection:
    """The selection with each level, and each end of a range, translated."""

    def translated(old: Filter) -> Filter:
        ends = {"low": old.low, "high": old.high}
        low, high = (None if end is None else bound(old.column, end, side) for side, end in ends.items())
        return Filter(old.column, low, high, old.levels and levels(old.column, old.levels))

    baselines = [(n, new) for n, level in selection.baselines if n in columns for new in levels(n, (level,))]
    aside = replace(selection.aside, filters=tuple(map(translated, selection.aside.filters)))
    return replace(selection, baselines=tuple(baselines), aside=aside)
