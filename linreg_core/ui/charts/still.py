"""Charts that do not move, as plain descriptions for static/plots/still.js."""

import numpy as np

from linreg_core.analysis.summary import values_for
from linreg_core.data.column import Column
from linreg_core.data.dataset import Dataset
from linreg_core.experiment.selection import Selection
from linreg_core.figures.marks import (
    MAX_GROUPS,
    Chart,
    aside_legend,
    axis,
    chart,
    cloud,
    drawn_rows,
    group_colours,
    thinning_note,
)
from linreg_core.figures.picture import Picture
from linreg_core.model.arithmetic import Tree, readable
from linreg_core.ui.charts.scene import zoom_key
from linreg_core.ui.widgets.components import pack

_MAX_POINTS = 3_000


def packed(*charts: Chart) -> bytes:
    return pack({"kind": "still", "charts": charts})


def fitted(picture: Picture, selection: Selection, name: str) -> Chart:
    """The least-squares curve over the points."""
    lines = [*picture.references(selection.source), *picture.curves(picture.exact, "solid", name)]
    key = zoom_key(selection, picture.across, bool(picture.undone))
    return picture.chart("scatter") | {"series": lines, "key": key}


def pair(data: Dataset, across: Tree, up: Tree) -> Chart:
    """Any feature or the target against another, coloured by the first category."""
    rows = data.complete
    x, y = (values_for(data, rows, tree) for tree in (across, up))
    shown = drawn_rows(data, _MAX_POINTS, x, y)
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, (2, len(shown)))
    axes, places = [], []
    for tree, values, nudges in zip((across, up), (x[shown], y[shown]), jitter, strict=True):
        column = data.basis.by_name.get(tree) or data.columns.get(tree) if isinstance(tree, str) else None
        axes.append(axis(data, column or Column(readable(tree), "number"), values))
        if column and column.levels:
            axes[-1] |= {"ticks": column.levels, "range": [-0.5, len(column.levels) - 0.5]}
        places.append(values + nudges if column and column.levels else values)
    points = cloud(data, shown, places[1]) | {"x": places[0]}
    if up == data.target_tree and data.sigma is not None and rows.weights is not None:
        points["errors"] = np.nan_to_num(rows.weights[shown] ** -0.5, posinf=0)
    for column, codes in zip(data.basis.columns, rows.values, strict=True):
        if (
            0 < len(column.levels) <= MAX_GROUPS
            and "groups" not in points
            and column.name not in (across, up)
        ):
            points |= group_colours(data, column, codes[shown])
    return chart("scatter", "", axes[0], axes[1], points, thinning_note(len(shown), len(rows))) | {
        "aside": aside_legend(data)
    }
