"""The Data page's chart: the curve over its points or, with several features, any pair and their summary."""

from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.analysis.summary import MOST_SUMMARISED, drawable, summarise
from linreg_core.common.words import short_names
from linreg_core.data.column import Column
from linreg_core.data.dataset import Dataset
from linreg_core.figures.finished import least_squares_name
from linreg_core.model.arithmetic import Tree, readable
from linreg_core.ui.charts import still
from linreg_core.ui.panels.shared.aside import take_clicks
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.state.results import current_picture, shared
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount
from linreg_core.ui.widgets.controls import choose, setting
from linreg_core.ui.widgets.text import show_table


def show_choices() -> None:
    if current_picture().can_transform:
        setting(workspace().experiment.view, "transformed", workspace().change_view, width="content")


def show_picture(data: Dataset) -> None:
    picture, selection = current_picture(), workspace().experiment.selection
    if picture.along:
        name = least_squares_name(workspace().experiment.settings)
        mount(
            "scatter",
            shared("scatter", (picture, name), lambda: still.packed(still.fitted(picture, selection, name))),
            aside=take_clicks,
        )
        return
    trees = drawable(data)
    labels = list(zip(_names(trees), trees, strict=True))
    options: dict[str, Any] = {"width": 210, "label_visibility": "collapsed"}
    with st.container(horizontal=True, vertical_alignment="center"):
        up = choose("Up", "up", dict(labels), **options)
        st.markdown("against", width="content")
        across = choose("Across", "across", dict([*labels[1:], labels[0]]), **options)
    effort = Effort("Choosing the points to draw", 48 * len(data.complete))
    payload = shared(
        "scatter", (data, across, up), lambda: still.packed(still.pair(data, across, up)), effort
    )
    mount("scatter", payload, aside=take_clicks)
    if len(trees) > 2:
        _show_summary(data, len(trees))


def _names(trees: list[Tree], limit: int = 40) -> list[str]:
    short = short_names(list(map(readable, trees)), limit)
    return [short[readable(tree)] for tree in trees]


def _show_summary(data: Dataset, count: int) -> None:
    effort = Effort("Summarising the features", 8 * len(data.all_rows) * min(count, MOST_SUMMARISED))
    trees, figures, correlations = shared("summary", data, lambda: summarise(data), effort)
    cells = []
    for tree, (mean, spread, low, high) in zip(trees, figures.to_numpy().tolist(), strict=True):
        kind = data.columns[tree].kind if isinstance(tree, str) else "number"
        column = Column("", kind, low, high)
        cells.append([column.write(mean), column.write_amount(spread), column.write(low), column.write(high)])
    numbers = [str(at) for at in range(1, len(trees) + 1)]
    index = [f"{number}. {name}" for number, name in zip(numbers, _names(trees), strict=True)]
    table = pd.DataFrame(cells, index, ["Mean", "Std. dev.", "Min", "Max"])
    grid = pd.DataFrame(correlations, index, numbers)
    written = grid.map(lambda r: "–" if np.isnan(r) else f"{round(r, 2) + 0.0:.2f}".replace("-", "−"))
    show_table(pd.concat([table, written], axis=1), "grid", shades=grid)
    more = f" The first {MOST_SUMMARISED} are shown." * (len(trees) == MOST_SUMMARISED < count)
    st.caption(
        f"The {len(data.all_rows):,} rows in use, unweighted. The numbered columns are correlations.{more}"
    )
