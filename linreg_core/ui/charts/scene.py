"""The part of the player's fit chart that depends only on the data."""

import uuid
from dataclasses import replace

import numpy as np

from linreg_core.experiment.aside import Aside
from linreg_core.experiment.selection import Selection
from linreg_core.figures.marks import Chart, series
from linreg_core.figures.picture import Picture
from linreg_core.ui.widgets.components import pack

POINTS = ("cloud", "terms")


def zoom_key(selection: Selection, *more: object) -> str:
    """The same whichever rows are set aside, so that a click on a point keeps the zoom."""
    return str(hash((replace(selection, aside=Aside()), *more)))


def scene_of(picture: Picture, selection: Selection, name: str) -> Chart:
    """The browser draws a model by multiplying terms by its parameters. `name` is that of least squares."""
    basis = picture.exact.basis
    scene = picture.chart("fit", "Fit" if picture.along else "Predicted and actual")
    if picture.along:
        exact = picture.curves(picture.exact, "dash", name, "ink")
        scene["series"] = [*picture.references(selection.source), *exact]
    else:
        ends = np.array(scene["yAxis"]["range"])
        scene["series"] = [series(ends, ends, "ink", "dash", "perfect")]
    return scene | {
        "pointsId": uuid.uuid4().hex[:12],
        "key": zoom_key(selection, picture.intercept, picture.across, bool(picture.undone)),
        "terms": basis.matrix(picture.rows.values),
        "curves": [
            {"role": path.role, "grid": path.x, "terms": basis.matrix(path.values)}
            for path in picture.paths()
        ],
        "wayBack": picture.way_back(),
        "isLine": picture.along is not None and picture.is_straight and len(basis.terms) == 1,
        "canTransform": picture.can_transform,
    }


def packed_points(scene: Chart) -> bytes:
    """The bulk of a scene. As a message of its own, it is sent once and not with every run."""
    return pack({"kind": "points", "id": scene["pointsId"], **{name: scene[name] for name in POINTS}})
