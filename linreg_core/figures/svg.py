"""A chart's description as SVG, for where no script runs. Its colours are the variables of `PALETTE`."""

from dataclasses import dataclass
from html import escape
from pathlib import Path

import numpy as np

from linreg_core.common.arrays import Array
from linreg_core.data.dataset import HELD_OUT, SET_ASIDE, TRAINING
from linreg_core.figures.marks import Chart
from linreg_core.figures.ticks import ticks_of

PALETTE = Path(__file__).with_name("palette.css").read_text(encoding="utf-8")

_WIDTH, _HEIGHT, _LETTER = 440, 300, 7.2  # pixels; the last is about a character's width
_FAR = 1e6  # pixels. Viewers drop a shape that reaches much further.
_STROKES = {
    "solid": 'stroke-width="2.2"',
    "dash": 'stroke-width="1.4" stroke-dasharray="7 5"',
    "dot": 'stroke-width="1.8" stroke-dasharray="2 3"',
}


@dataclass(frozen=True)
class _Area:
    """Inside the axes. Pixels count from its top left corner."""

    chart: Chart
    width: float
    height: float

    def shares(self, name: str, values: Array) -> Array:
        low, high = self.chart[name]["range"]
        with np.errstate(all="ignore"):
            linear = np.log10(np.maximum(values, 1e-300)) if self.chart[name].get("log") else values
            return (linear - low) / (high - low)

    def pixels(self, x: Array, y: Array) -> tuple[Array, Array]:
        left, top = self.width * self.shares("xAxis", x), self.height * (1 - self.shares("yAxis", y))
        return np.clip(left, -_FAR, _FAR), np.clip(top, -_FAR, _FAR)


def figure_html(chart: Chart) -> str:
    """With its title, legend, axes and note."""
    legend = "".join(
        f'<span><svg width="20" height="10">{_swatch(role, shape)}</svg> {escape(label)}</span>'
        for label, role, shape in _legend(chart)
    )
    caption = f"<figcaption><strong>{escape(chart['title'])}</strong>{legend}</figcaption>"
    return f'<figure class="lab">{caption}{_plot(chart)}<small>{escape(chart["note"])}</small></figure>'


def thumbnail(chart: Chart) -> str:
    """A whole SVG file of the marks alone, for a light or a dark ground."""
    area = _Area(chart, 300, 130)
    head = '<svg xmlns="http://www.w3.org/2000/svg" class="lab" viewBox="0 0 300 130">'
    return f"{head}<style>{PALETTE} .lab {{ --ink: gray; }}</style>{_marks(area)}</svg>"


def _plot(chart: Chart) -> str:
    across, up = chart["xAxis"], chart["yAxis"]
    y_ticks = ticks_of(up, 7)
    margin = 30 + _LETTER * max(map(len, y_ticks.values()), default=0)
    area = _Area(chart, _WIDTH - margin - 16, _HEIGHT - 48)
    longest = max(map(len, ticks_of(across, 8).values()), default=1)
    x_ticks = ticks_of(across, int(np.clip(area.width / (_LETTER * longest + 16), 2, 8)))
    grid, labels = "", ""
    for place, text in x_ticks.items():
        left = np.interp(place, across["range"], [0, area.width])
        grid += f"M{left:.1f} 0v{area.height}"
        labels += f'<text x="{left:.1f}" y="{area.height + 16}">{escape(text)}</text>'
    for place, text in y_ticks.items():
        top = np.interp(place, up["range"], [area.height, 0])
        grid += f"M0 {top:.1f}h{area.width:.1f}"
        labels += f'<text x="-5" y="{top + 4:.1f}" text-anchor="end">{escape(text)}</text>'
    size = f'width="{area.width:.1f}" height="{area.height}"'
    return (
        f'<svg viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" font-size="13" text-anchor="middle" '
        f'aria-label="{escape(up["title"])} against {escape(across["title"])}">'
        f'<g transform="translate({margin:.1f} 6)"><path d="{grid}" stroke="var(--grid)"/>{labels}'
        f'<text x="{area.width / 2:.1f}" y="{area.height + 36}">{escape(across["title"])}</text>'
        f'<text transform="rotate(-90)" x="{-area.height / 2}" '
        f'y="{14 - margin:.1f}">{escape(up["title"])}</text><svg {size}>{_marks(area)}</svg><rect {size} '
        'fill="none" stroke="var(--faint)"/></g></svg>'
    )


def _marks(area: _Area) -> str:
    lines = (
        _line(*area.pixels(each["x"], each["y"]), each["role"], each["shape"])
        for each in area.chart["series"]
    )
    return _cloud(area) + "".join(lines)


def _line(left: Array, top: Array, role: str, shape: str) -> str:
    """It breaks at a missing value."""
    is_known = ~np.isnan(left + top)
    commands = np.where(np.append(False, is_known[:-1]), "L", "M")[is_known]
    path = "".join(map("{}{:.1f} {:.1f}".format, commands, left[is_known], top[is_known]))
    if shape == "band":
        return f'<path d="{path}" fill="var(--{role})"/>'
    return f'<path d="{path}" fill="none" stroke="var(--{role})" stroke-linejoin="round" {_STROKES[shape]}/>'


def _cloud(area: _Area) -> str:
    if not (cloud := area.chart["cloud"]):
        return ""
    x, y, errors = cloud["x"], cloud["y"], cloud.get("errors")
    left, top = area.pixels(x, y)
    radii = np.broadcast_to(cloud.get("sizes", 1), len(y)) * (
        3.6 if len(y) < 60 else 2.2 if len(y) < 1_200 else 1.2
    )
    roles, shapes = _styles(cloud)
    drawn = ""
    for role, shape in dict.fromkeys(zip(roles, shapes, strict=True)):
        own = (roles == role) & (shapes == shape) & ~np.isnan(left + top)
        marks = "".join(map(_point, [shape] * own.sum(), left[own], top[own], radii[own]))
        if errors is not None:
            lowest, highest = (area.pixels(x[own], y[own] + sign * errors[own])[1] for sign in (-1, 1))
            bar = "M{0:.1f} {1:.1f}m-3 0h6m-3 0V{2:.1f}m-3 0h6".format
            marks += f'<path d="{"".join(map(bar, left[own], lowest, highest))}" stroke="var(--{role})"/>'
        drawn += f'<g {_paint(role, shape)} fill-opacity="{0.9 if len(y) < 60 else 0.55}">{marks}</g>'
    return drawn


def _styles(cloud: Chart) -> tuple[np.ndarray, np.ndarray]:
    """Each point's role and shape, so that colour is not the only difference."""
    parts = cloud["parts"]
    roles = np.where(parts == HELD_OUT, "test", "points")
    if "groups" in cloud:
        roles = np.array([f"group{group:.0f}" for group in cloud["groups"]])
    shapes = np.select([parts == SET_ASIDE, parts == TRAINING], ["hollow", "points"], "square")
    return np.where(parts == SET_ASIDE, "aside", roles), shapes


def _point(shape: str, left: float, top: float, radius: float) -> str:
    if shape == "square":
        side = f"{2 * radius:.1f}"
        return f'<path d="M{left - radius:.1f} {top - radius:.1f}h{side}v{side}h-{side}z"/>'
    return f'<circle cx="{left:.1f}" cy="{top:.1f}" r="{radius:.1f}"/>'


def _paint(role: str, shape: str) -> str:
    return f'fill="none" stroke="var(--{role})"' if shape == "hollow" else f'fill="var(--{role})"'


def _swatch(role: str, shape: str) -> str:
    if shape in _STROKES:
        return _line(np.array([0.0, 20]), np.full(2, 5.0), role, shape)
    return f"<g {_paint(role, shape)}>{_point('square' if shape == 'band' else shape, 10, 5, 4)}</g>"


def _legend(chart: Chart) -> list[tuple[str, str, str]]:
    cloud, entries = chart["cloud"] or {}, []
    for group, name in enumerate(cloud.get("groupNames", [])):
        entries += [(name, f"group{group}", "points")] * bool((cloud["groups"] == group).any())
    if cloud and (cloud["parts"] == HELD_OUT).any():
        held_out = ("held out", "ink" if entries else "test", "square")
        entries = [*(entries or [("training", "points", "points")]), held_out]
    entries += [(each["label"], each["role"], each["shape"]) for each in chart["series"] if each["label"]]
    styles = [("aside", "hollow"), ("faint", "solid")]
    return entries + [(label, *style) for label, style in zip(chart["aside"], styles, strict=False)]
