"""A summary of a table's columns, and a first guess at what to predict from what."""

import re

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_CATEGORIES
from linreg_core.data.features import as_levels, as_numbers, kind_of

_ID_NAME = re.compile(
    r"(?i:(^|[\W_])(id|index|idx|row|no|nr|obs|serial|code|zip)\W*$|^#$|^unnamed|^id[\W_])|[a-z]I[Dd]$"
)
_TARGET_NAME = re.compile(
    r"(?i)(^|[\W_])(y|target|label|outcome|response|mpg)($|[\W_])|price|sales|charges|cost|salary|score|revenue|profit"
)
_TIME_NAME = re.compile(r"(?i)(^|[\W_])(year|month|day|date|time|hour)($|[\W_])")
_GUESS_ROWS = 20_000


def describe_columns(frame: pd.DataFrame, target: str) -> pd.DataFrame:
    """Each column's type, missing count and correlation with the target."""
    y = _numbers(frame[target])
    return pd.DataFrame(
        [
            (name, kind_of(column), column.isna().sum(), _correlation(_numbers(column), y))
            for name, column in frame.items()
        ],
        columns=["column", "type", "missing", "correlation"],
    ).set_index("column")


def suggest_columns(frame: pd.DataFrame, unsettled: tuple[str, ...] = ()) -> tuple[str, str]:
    """A target and a feature. Row numbers, IDs and `unsettled` columns come last."""
    head, spaced = frame[:_GUESS_ROWS], frame[:: 1 + len(frame) // _GUESS_ROWS]
    kinds = {name: "number" if name in unsettled else kind_of(column) for name, column in frame.items()}
    distinct = spaced.nunique()

    def merit(name: str) -> tuple[bool, ...]:
        return (
            distinct[name] > 1,
            not _is_identifier(name, head[name]),
            kinds[name] != "category",
            name not in unsettled,
        )

    def as_target(name: str) -> tuple[bool, ...]:
        measured = kinds[name] == "number" and not _TIME_NAME.search(name)
        return (
            *merit(name)[:3],
            measured,
            bool(_TARGET_NAME.search(name)),
            *merit(name)[3:],
            distinct[name] > min(20, len(spaced) / 3),
        )

    numeric = [name for name in frame if kinds[name] != "category"]
    if not numeric:
        raise InputError("The table has no column of numbers, so there is nothing to predict.")
    target = max(reversed(numeric), key=as_target)
    others = [name for name in frame if name != target]
    if not others:
        raise InputError(f'The table has only one column, "{target}". A fit needs a target and a feature.')
    y = _numbers(spaced[target])

    def as_feature(name: str) -> tuple[float, ...]:
        strength = np.nan_to_num(abs(_correlation(_numbers(spaced[name]), y)))
        usable = kinds[name] != "category" or len(as_levels(spaced[name])[1]) <= min(
            MAX_CATEGORIES, len(spaced) / 2
        )
        return (usable, *merit(name), strength * np.sqrt(spaced[name].notna().mean()))

    return target, max(others, key=as_feature)


def _is_identifier(name: str, column: pd.Series) -> bool:
    if kind_of(column) != "number":
        return bool(_ID_NAME.search(name))
    values = as_numbers(column.dropna(), "number")
    if _ID_NAME.search(name):
        return bool((values == np.round(values)).all())
    if len(values) < 3 or name.lower() in ("x", "t") or _TIME_NAME.search(name):
        return False
    return bool(values[0] in (0, 1) and (np.diff(values) == 1).all())


def _numbers(column: pd.Series) -> Array | None:
    kind = kind_of(column)
    return None if kind == "category" else as_numbers(column, kind)


def _correlation(x: Array | None, y: Array | None) -> float:
    if x is None or y is None:
        return np.nan
    both = np.isfinite(x) & np.isfinite(y)
    if both.sum() < 3:
        return np.nan
    if not both.all():
        x, y = x[both], y[both]
    with np.errstate(all="ignore"):
        x, y = x - x.mean(), y - y.mean()
        return float(x @ y / np.sqrt(x @ x) / np.sqrt(y @ y))
