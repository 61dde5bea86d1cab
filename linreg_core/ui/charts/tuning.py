"""The cross-validated loss against the degree or the penalty, beside what each candidate looks like."""

import numpy as np

from linreg_core.analysis.tuning import Tuning
from linreg_core.common.arrays import Array
from linreg_core.common.words import count, number_text
from linreg_core.data.dataset import Dataset
from linreg_core.figures.marks import MAX_GROUPS, Chart, chart, padded, series, shortened, span_of
from linreg_core.figures.picture import Picture
from linreg_core.training.factor import factor_of
from linreg_core.ui.widgets.components import pack

_HEADROOM = 30  # above the simplest candidate's loss. A high degree on few rows can be a millionfold worse.


def degree_charts(found: Tuning, picture: Picture, measure: str, current: int, is_marked: bool) -> bytes:
    across = {
        "title": "degree",
        "range": [0.6, len(found.values) + 0.4],
        "ticks": list(map(str, range(len(found.values) + 1))),
    }
    chooser = _losses(found, across, measure)
    chooser["series"].append(series(found.values, found.training, "points", "solid", "training"))
    detail = picture.chart("candidate", "Its fit") if picture.along else None
    overlays = [
        picture.curves(model, "solid", f"degree {at}", is_curved=True)
        for at, model in enumerate(found.models, 1)
    ]
    texts = [f"degree {at}" for at in range(1, len(found.values) + 1)]
    return _packed(found, chooser, detail, overlays, texts, min(current, len(texts)) - 1, is_marked)


def penalty_charts(found: Tuning, data: Dataset, name: str, measure: str, is_marked: bool) -> bytes:
    """A path is of a term's effect: its weight times its spread, so that all share the target's units."""
    basis, strengths = found.models[0].basis, found.values
    across = {
        "title": name,
        "log": True,
        "range": padded(np.log10(strengths[-1]), np.log10(strengths[0]), 0.02),
    }
    effects = (
        np.array([model.parameters for model in found.models])[:, 1:]
        * factor_of(data, basis.intercept).term_spreads[1:]
    )
    up = {"title": "effect of one standard deviation", "range": span_of(np.append(effects, 0))}
    detail, names = chart("paths", "Each term's path", across, up, None), shortened(data, basis.shown_names)
    strongest = list(np.argsort(-np.abs(effects).max(axis=0))[:MAX_GROUPS])
    for at, name in reversed(list(enumerate(names))):
        role, label = (f"group{sorted(strongest).index(at)}", name) if at in strongest else ("faint", "")
        detail["series"].insert(0, series(strengths, effects[:, at], role, "solid", label))
    overlays = [[series(np.full(2, strength), np.array(up["range"]), "ink", "dot")] for strength in strengths]
    texts = [
        f"{number_text(each)}, with {count(int(np.count_nonzero(row)), 'term')}"
        for each, row in zip(strengths, effects, strict=True)
    ]
    return _packed(
        found, _losses(found, across, measure), detail, overlays, texts, found.best * is_marked, is_marked
    )


def _losses(found: Tuning, across: Chart, measure: str) -> Chart:
    """One wild candidate would flatten the rest, so a wide range gets a logarithmic axis."""
    losses, errors, x = found.losses, found.errors, found.values
    reach = np.concatenate([losses + errors, np.maximum(losses - errors, losses / 2), found.training])
    reach = np.minimum(reach, _HEADROOM * max(losses[0], losses.min() + errors[found.best]))
    is_log = reach.min() > 0 and reach.max() > 30 * reach.min()
    up = {"title": measure, "log": bool(is_log), "range": span_of(np.log10(reach) if is_log else reach)}
    band: Array = np.concatenate([losses + errors, np.maximum(losses - errors, losses / 100)[::-1]])
    return chart("tuning", "Loss", across, up, None) | {
        "series": [
            series(np.concatenate([x, x[::-1]]), band, "outer", "band", "± one standard error"),
            series(x, losses, "model", "solid", "cross-validated"),
        ]
    }


def _packed(
    found: Tuning,
    chooser: Chart,
    detail: Chart | None,
    overlays: list[list[Chart]],
    texts: list[str],
    shown: int,
    is_marked: bool,
) -> bytes:
    marks = {found.simplest: "simplest within one standard error", found.best: "lowest"}
    candidates = [
        {"x": x, "y": loss, "text": text, "mark": marks.get(at, "") * is_marked, "overlay": overlay}
        for at, (x, loss, text, overlay) in enumerate(
            zip(found.values, found.losses, texts, overlays, strict=True)
        )
    ]
    return pack(
        {"kind": "tuner", "chooser": chooser, "detail": detail, "candidates": candidates, "shown": shown}
    )
