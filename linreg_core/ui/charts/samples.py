"""Many fits for the browser to gather one by one: their lines, a histogram and their intervals."""

import numpy as np

from linreg_core.analysis.resampling import Resamples
from linreg_core.common.arrays import Array
from linreg_core.data.design import Rows
from linreg_core.figures.marks import Chart, chart, padded, series, span_of, thin
from linreg_core.figures.picture import Picture

_GRID_POINTS = 40
_MOST_INTERVALS = 100
_MOST_POINTS = 2_000


def lines_of(
    picture: Picture, found: Resamples, references: list[Chart], sample: Rows | None
) -> Chart | None:
    """`sample` is the picked one, whose points take the place of the data's."""
    if picture.along is None:
        return None
    described = picture.chart("samples", "One line for each sample") | {"series": references}
    if sample is not None:
        described |= {
            "cloud": picture.cloud_of(sample.take(thin(_MOST_POINTS, sample.y))),
            "aside": [],
            "note": "",
        }
    paths = []
    for path in picture.paths():
        kept = np.unique(np.linspace(0, len(path.x) - 1, _GRID_POINTS).astype(int))
        heights = picture.on_y_axis(found.heights([column[kept] for column in path.values]))
        paths.append({"role": path.role, "x": path.x[kept], "heights": heights})
    return {"chart": described, "paths": paths}


def histogram_of(values: Array, name: str, marks: list[tuple[float, str, str]]) -> Chart:
    """`marks` are upright lines: place, colour and label. Far tails fall into the outermost bins."""
    known = values[~np.isnan(values)]
    ends = np.quantile(known, [0.005, 0.995] if len(known) > 500 else [0, 1]) if len(known) else np.zeros(2)
    low, high = padded(ends[0], ends[1], 0.05)
    edges = np.linspace(low, high, 1 + int(np.clip(2 * len(known) ** 0.4, 9, 30)))
    bins = np.where(np.isnan(values), np.nan, np.clip(np.searchsorted(edges, values) - 1, 0, len(edges) - 2))
    top = 1.15 * np.bincount(bins[~np.isnan(bins)].astype(int), minlength=1).max() or 1
    across = {"title": name, "range": span_of(np.array([low, high, *(place for place, _, _ in marks)]))}
    described = chart(
        "histogram", "Their spread", across, {"title": "samples", "range": [0, max(top, 4)]}, None
    )
    described["series"] = [
        series(np.full(2, place), np.array([0, max(top, 4)]), role, "dash", label)
        for place, role, label in marks
    ]
    return {"chart": described, "edges": edges, "bins": bins}


def intervals_of(ends: Array, name: str, truth: float, level: str) -> Chart:
    ends = ends[:_MOST_INTERVALS]
    across, up = (
        {"title": name, "range": span_of(np.append(ends, truth))},
        {"title": "sample", "range": [0, max(len(ends), 4) + 1]},
    )
    described = chart("intervals", f"Their {level} intervals", across, up, None)
    described["series"] = [series(np.full(2, truth), np.array(up["range"], float), "truth", "dash", "true")]
    return {"chart": described, "ends": ends}
