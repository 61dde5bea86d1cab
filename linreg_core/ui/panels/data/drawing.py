"""Points edited by hand, on the chart or in a table."""

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_DRAWN_POINTS
from linreg_core.common.words import count, number_text
from linreg_core.data.column import with_times_as_text
from linreg_core.data.dataset import SET_ASIDE, TRAINING
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Points, as_points
from linreg_core.figures.marks import Chart, chart, padded, scale_of
from linreg_core.figures.picture import Picture
from linreg_core.model.equation import Equation
from linreg_core.ui.panels.shared import progress
from linreg_core.ui.state.results import current_data, current_frame, current_job, remember
from linreg_core.ui.state.screen import attempt, screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.text import plain


def open_for_editing() -> None:
    space = workspace()
    selection = space.experiment.selection
    space.vary(replace(selection, source=as_points(selection.source, current_data())))


def show_panel(points: Points) -> None:
    space = workspace()
    st.markdown("Click to add a point, and drag to move it. Click a point to remove it.")
    with st.container(horizontal=True):
        button("Undo", space.undo_drawing, icon=":material/undo:", disabled=not space.work.undo)
        button("Clear", _clear, icon=":material/delete:", disabled=not points.x)
    if (panel := st.expander("Edit in a table", key="points_table", on_change="rerun")).open:
        with panel:
            _show_table(points)


@dataclass
class _Sheet:
    """Streamlit's editor holds changes to the frame that it was given, so that frame must stay as it is."""

    given: pd.DataFrame
    edited: pd.DataFrame
    points: Points  # the complete rows of `edited`
    key: str = field(default_factory=lambda: f"points.{uuid.uuid4().hex}")


def _show_table(points: Points) -> None:
    space, sheet = workspace(), st.session_state.get("points_sheet")
    if sheet is None or sheet.points != points or sheet.key not in st.session_state:
        shown = with_times_as_text(points.frame())
        sheet = st.session_state.points_sheet = _Sheet(shown, shown.copy(), points)
    edited = st.data_editor(sheet.given, num_rows="dynamic", hide_index=True, key=sheet.key, height=280)
    if not edited.equals(sheet.edited):  # what is typed or pasted here is as private as any paste
        attempt(lambda: _set(points.with_table(edited, private=True)))
        sheet.edited, sheet.points = edited, space.experiment.selection.source
        st.rerun()
    if incomplete := int(edited.isna().any(axis=1).sum()):
        st.caption(f"Left out for now: {count(incomplete, 'row')} with an empty cell.")


def show_canvas(points: Points) -> None:
    aside = workspace().experiment.selection.aside.labels(current_frame())
    parts = np.where(current_frame().index.isin(aside), SET_ASIDE, TRAINING)
    axes = _canvas(points)
    scene = chart("fit", "Fit", *axes, {"x": np.array(points.x), "y": np.array(points.y), "parts": parts})
    payload: dict[str, Any] = {
        "kind": "editor",
        "scene": scene,
        "limit": MAX_DRAWN_POINTS,
        "edit": screen().last_edit,
        "id": "",
        "epoch": 0,
    }
    try:
        watch = current_job()
    except InputError as error:
        watch, payload["headline"] = None, ["Click to add points." if len(points.x) < 2 else str(error)]
    if watch is not None:
        run = watch.runs[0]
        picture = Picture(run.data, run.settings.intercept, transformed=False, reach=axes[0]["range"])
        if picture.axes_names == (points.x_name, points.y_name):
            scene["series"] = picture.curves(run.model, "solid", "model")
            if not run.settings.is_quadratic:
                scene["series"] += picture.curves(picture.exact, "dash", "least squares", "ink")
        headline = [
            *Equation(run.model.basis).pieces(run.model.parameters),
            f"\u2003R² {number_text(round(run.r_squared[-1], 6), 3)}",
        ]
        payload |= {"headline": headline, "id": watch.job.id, "epoch": run.epochs}
    mount("editor", pack(payload), points=_take_points)
    if watch is not None and not watch.is_over:
        progress.show_progress(watch)
    elif watch is not None and watch.runs[0].outcome.status != "converged":
        st.caption(plain(watch.runs[0].outcome.message))


def _canvas(points: Points) -> tuple[Chart, Chart]:
    """Axes that hold still while the points are edited, and are chosen again only if one falls outside."""
    space = workspace()

    def choose() -> tuple[Chart, Chart]:
        ranges = [
            _range_for(values, is_drawn=not points.private and points.x_name == "x")
            for values in (points.x, points.y)
        ]
        across = {"title": points.x_name, **scale_of(points.x_kind), "range": ranges[0]}
        return across, {"title": points.y_name, "range": ranges[1]}

    names = (points.x_name, points.y_name, points.x_kind)
    canvas = remember("canvas", names, choose)
    sides = zip((points.x, points.y), (each["range"] for each in canvas), strict=True)
    if any(not low <= value <= high for values, (low, high) in sides for value in values):
        space.memo.forget("canvas")
    return remember("canvas", names, choose)


def _range_for(values: tuple[float, ...], is_drawn: bool) -> list[float]:
    """Points that were drawn on the blank canvas get it back, as after a reload."""
    low, high = min(values, default=0), max(values, default=10)
    was_blank = not values or (is_drawn and low >= 0 and high <= 10 and high > 2.5)
    return [0, 10] if was_blank else padded(low, high, 0.25)


def _take_points(event: dict[str, Any]) -> None:
    space = workspace()
    source, screen().last_edit = space.experiment.selection.source, event["edit"]
    if isinstance(source, Points):
        _set(replace(source, x=tuple(event["x"]), y=tuple(event["y"])))


def _clear() -> None:
    workspace().select(Selection.of(Points()))
    workspace().memo.forget("canvas")


def _set(points: Points) -> None:
    workspace().select(workspace().experiment.selection.with_source(points))
