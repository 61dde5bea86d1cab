"""Plain-word findings about a fit. Each needs both strong evidence and an effect large enough to matter."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy import special

from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.data.design import triangular
from linreg_core.data.features import Array
from linreg_core.training.run import Run
from linreg_core.words import count, figure

_EVIDENCE = 1e-4  # the chance of a false alarm that each check allows
_SAMPLE_CELLS = 600_000  # a pattern too faint to show in this much data is too faint to report


class Finding(NamedTuple):
    kind: str  # "curvature", "uneven spread", "influential row", "outlier", "collinearity" or "overfitting"
    message: str


def find(run: Run, inference: Inference, influence: Influence) -> list[Finding]:
    found = [*_overfitting(run), *_collinearity(inference)]
    basis = inference.design.basis
    rounding = 1e-9 * basis.spread + 1e-14 * max(-basis.target.low, basis.target.high)
    if inference.degrees_of_freedom >= 3 and inference.residual_sd > rounding:
        found = [*_patterns(run, inference, influence), *_rows(run, inference, influence), *found]
    return found


def _patterns(run: Run, inference: Inference, influence: Influence) -> Iterator[Finding]:
    basis, rows = inference.design.basis, len(influence.residuals)
    wanted = max(5_000, _SAMPLE_CELLS // (len(basis.terms) + 2))
    sample = slice(None) if rows <= wanted else np.random.RandomState(0).randint(rows, size=wanted)
    values = [column[sample] for column in run.data.train.values]
    residuals = influence.residuals[sample]
    axes = [
        (f'"{feature.name}"', (column - feature.centre) / feature.scale, feature.degree)
        for feature, column in zip(basis.features, values, strict=True)
        if feature.kind != "category" and feature.low < feature.high
    ]
    if len(basis.features) > 1 and np.ptp(fitted := influence.fitted[sample]):
        axes.append(("the fitted value", (fitted - fitted.mean()) / np.ptp(fitted), 1))
    if not axes:
        return
    threshold = _EVIDENCE / len(axes)
    spare = len(residuals) - len(inference.design.kept)
    explained = inference.orthonormal(values)
    if rows > wanted:
        explained = np.linalg.qr(explained)[0]

    bends = [(*_bend(explained, residuals, x, degree, spare), name) for name, x, degree in axes]
    share, chance, straightened, name = max(bends, key=lambda bend: bend[0])
    if chance < threshold and share > 0.03:
        residuals = straightened
        yield Finding(
            "curvature",
            f"The residuals bend with {name}: a curve would remove {share:.0%} of the remaining error. "
            "Try a higher polynomial degree.",
        )
    ratio, chance, name = max((*_fan(residuals, x), name) for name, x, _ in axes)
    if chance < threshold and ratio > 1.5:
        yield Finding(
            "uneven spread",
            f"The errors are {ratio:.1f} times as wide at one end of {name} as at the other. "
            "Intervals and p-values assume an even spread, so trust them less.",
        )


def _bend(
    explained: Array, residuals: Array, x: Array, degree: int, spare: int
) -> tuple[float, float, Array]:
    """An F test of x's next two powers: the share of error they remove, its p-value, and what is left."""
    power = x ** (degree + 1)
    powers = np.column_stack([power, power * x])
    new, sizes, _ = np.linalg.svd(powers - explained @ (explained.T @ powers), full_matrices=False)
    new = new[:, sizes > 1e-7 * np.linalg.norm(powers)]
    if not (added := new.shape[1]):
        return 0.0, 1.0, residuals
    removed = new @ (new.T @ residuals)
    share = min(1.0, float(removed @ removed / (residuals @ residuals)))
    return share, float(special.betaincc(added / 2, (spare - added) / 2, share)), residuals - removed


def _fan(residuals: Array, x: Array) -> tuple[float, float]:
    """The ratio of the residuals' typical size in the outer thirds of x, and its p-value."""
    low, high = np.quantile(x, [1 / 3, 2 / 3])
    ends = [np.abs(residuals[x <= low]), np.abs(residuals[x >= high])]
    narrow, wide = sorted(float(np.median(end)) for end in ends)
    if min(map(len, ends)) < 10 or not narrow:
        return 1.0, 1.0
    # The log of a median of n absolute normal errors has variance 1.36 / n. Medians ignore outliers.
    z = np.log(wide / narrow) / np.sqrt(sum(1.36 / len(end) for end in ends))
    return wide / narrow, float(2 * special.ndtr(-z))


def _rows(run: Run, inference: Inference, influence: Influence) -> Iterator[Finding]:
    rows, fitted = len(influence.leverage), len(inference.design.kept)
    labels = run.data.labels(run.data.train)
    limit = -special.stdtrit(inference.degrees_of_freedom - 1, _EVIDENCE / 2 / rows)
    far = np.abs(influence.studentized) > limit
    lonely = influence.leverage > min(0.95, 15 * fitted / rows)
    pulling = (far & (influence.cooks_distance > 0.5)) | (lonely & (influence.cooks_distance > 1))

    if rows >= 5 * fitted and influence.leverage[row := int(influence.leverage.argmax())] > 0.95:
        pulling[row] = far[row] = False
        yield Finding(
            "influential row",
            f"Row {labels[row]} stands alone (leverage {influence.leverage[row]:.2f}): the fit must pass "
            "through it whatever its value, and no other row can check it.",
        )
    if pulling.any():
        row = int(np.where(pulling, influence.cooks_distance, 0).argmax())
        far[row] = False
        yield Finding(
            "influential row",
            f"Row {labels[row]} is an outlier that pulls the fit toward itself (Cook's distance "
            f"{figure(influence.cooks_distance[row], 3)}). Check it, and compare the fit without it.",
        )
    if far.any():
        row = int(np.where(far, np.abs(influence.studentized), 0).argmax())
        yield Finding(
            "outlier",
            f"Far more error than chance explains in {count(int(far.sum()), 'row')}, "
            f"most of all in row {labels[row]}.",
        )


def _collinearity(inference: Inference) -> Iterator[Finding]:
    """Each feature against the other features. A feature's own powers are expected to be alike."""
    design = inference.design
    terms = design.basis.terms
    linear = [column for column in design.kept if column and terms[column - 1].power == 1]
    if len(linear) < 2 or inference.degrees_of_freedom < 10:
        return
    upper = triangular(design.factor[1:, linear])
    inflation = (np.linalg.norm(np.linalg.pinv(upper), axis=1) * np.linalg.norm(upper, axis=0)) ** 2
    names = [
        f'"{terms[column - 1].name}"'
        for column, value in zip(linear, inflation, strict=True)
        if value > 10 and design.basis.features[terms[column - 1].feature].kind != "category"
    ]
    if names:
        yield Finding(
            "collinearity",
            f"The other features nearly determine {', '.join(names[:6])}{' and more' * (len(names) > 6)} "
            f"(variance inflation up to {figure(inflation.max(), 3)}). Predictions are sound, but the "
            "separate coefficients are uncertain.",
        )


def _overfitting(run: Run) -> Iterator[Finding]:
    if run.test_loss is None or run.data.test is None or run.problem.size < 3:
        return
    train, test = run.loss[-1], run.test_loss[-1]
    rows = len(run.data.train)
    if test < 1e-12 * run.problem.design.variance() or rows > 30 * run.problem.size:
        return
    if test > 2 * train and special.fdtr(rows, len(run.data.test), train / test) < _EVIDENCE:
        yield Finding(
            "overfitting",
            f"The mean squared error is {figure(test, 3)} on held-out rows but {figure(train, 3)} on "
            "training rows: the model has learned noise. Use fewer terms, a penalty or more rows.",
        )
