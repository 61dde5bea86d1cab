"""What every chart is made of: axes, lines and a cloud of points, as the browser's payloads.d.ts has them."""

from typing import Any

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.common.words import count, short_names
from linreg_core.data.column import Column, Kind
from linreg_core.data.dataset import SET_ASIDE, Dataset

Chart = dict[str, Any]

MAX_GROUPS = 12  # palette.css has a colour for each
_FEW_ASIDE = 200


def thin(limit: int, *columns: Array) -> np.ndarray:
    """Positions of about `limit` rows to draw: a random sample, and each column's extremes."""
    row_count = len(columns[0])
    if row_count <= limit:
        return np.arange(row_count)
    ends = max(1, limit // 500)  # many more would draw a false rim around the cloud
    chosen = [np.random.default_rng(0).choice(row_count, limit - 2 * ends * len(columns), replace=False)]
    for column in columns:
        order = np.argpartition(np.nan_to_num(column), [ends, row_count - ends - 1])
        chosen += [order[:ends], order[-ends:]]
    return np.unique(np.concatenate(chosen))


def drawn_rows(data: Dataset, limit: int, *columns: Array) -> np.ndarray:
    """As `thin`, of the complete rows. A few set aside are all drawn, so that each can be clicked."""
    shown = thin(limit, *columns)
    is_few = data.aside is not None and len(data.aside) <= _FEW_ASIDE
    return np.union1d(shown, np.flatnonzero(data.parts == SET_ASIDE)) if is_few else shown


def thinning_note(shown: int, row_count: int) -> str:
    return f"Showing {shown:,} of {row_count:,} points, extremes included. The fit uses all." * (
        shown < row_count
    )


def padded(low: float, high: float, share: float = 0.06) -> list[float]:
    margin = share * (high - low) or share * abs(low) or 1.0
    return [float(low - margin), float(high + margin)]


def scale_of(kind: Kind) -> dict[str, bool]:
    return {"date": kind == "date", "time": kind == "time"}


def column_names(data: Dataset) -> dict[str, str]:
    return short_names([str(label) for label in data.frame.columns])


def axis(data: Dataset, column: Column, values: Array, role: str = "") -> Chart:
    """One that reaches all `values`. `role` is a word to go before the column's name, such as "predicted"."""
    title = f"{role} {shortened(data, [column.name])[0]}".strip()
    return {"title": title, **scale_of(column.kind), "range": span_of(values)}


def span_of(values: Array) -> list[float]:
    finite = values[np.isfinite(values)]
    return padded(finite.min(), finite.max()) if len(finite) else [0, 1]


def shortened(data: Dataset, texts: list[str]) -> list[str]:
    """Terms or arithmetic, with each long heading as the axes write it."""
    short = column_names(data)
    for name in sorted(data.columns, key=len, reverse=True):
        if short[name] != name:
            texts = [text.replace(name, short[name]) for text in texts]
    return texts


def series(x: Array, y: Array, role: str, shape: str, label: str = "") -> Chart:
    return {"x": x, "y": y, "role": role, "shape": shape, "label": label}


def cloud(data: Dataset, shown: np.ndarray, y: Array) -> Chart:
    """The points of the complete rows at these positions, still without their x."""
    rows = data.complete.take(shown)
    points = {"y": y, "rowLabels": data.labels(rows).to_numpy(), "parts": data.parts[shown]}
    if data.weights is not None and rows.weights is not None:
        points["sizes"] = np.sqrt(np.clip(rows.weights / data.train.mean_weight, 0.25, 6))
    return points


def aside_legend(data: Dataset, has_line: bool = False) -> list[str]:
    """What the grey points are and, if there is a grey line, what that is."""
    if data.aside is None:
        return []
    line = f"least squares with {'them' if len(data.aside) > 1 else 'it'}"
    return [f"{count(len(data.aside), 'row')} set aside", *[line] * has_line]


def group_colours(data: Dataset, category: Column, codes: Array) -> Chart:
    """Levels keep their colours whichever is the baseline, and whichever are set aside."""
    names = data.columns[category.name].levels
    names = names if len(names) <= MAX_GROUPS else tuple(sorted(category.levels))
    colours = np.array([*map(names.index, category.levels), np.nan])
    short = short_names(names, 24)
    groups = colours[np.nan_to_num(codes, nan=-1).astype(int)]
    return {"groups": groups, "groupNames": [short[name] for name in names]}


def chart(name: str, title: str, across: Chart, up: Chart, points: Chart | None, note: str = "") -> Chart:
    """A zoom lasts as long as `key` does."""
    axes = {"xAxis": across, "yAxis": up, "key": str((across, up))}
    return {"name": name, "title": title, **axes, "cloud": points, "series": [], "note": note, "aside": []}
