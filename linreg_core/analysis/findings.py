"""Plain-word findings about a fit. Each needs both strong evidence and an effect large enough to matter."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import scipy

from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.common.arrays import Array
from linreg_core.common.words import count, joined, number_text
from linreg_core.training.run import Run

# The chance of a false alarm that each test allows. Together they keep a data set's chance under 5%.
_EVIDENCE_OF_OUTLIER = 0.02
_EVIDENCE_OF_PATTERN = 0.005  # for curvature, and again for uneven spread
# Stricter, because its test ignores that any fit does somewhat better on the rows that it was fitted to.
_EVIDENCE_OF_OVERFITTING = 1e-4
_SAMPLE_CELLS = 600_000  # a pattern too faint to show in this much data is too faint to report

# With fewer spare rows (rows less weights) a check misses a plain fault more than one time in five.
_SPARE_ROWS_NEEDED = {"outliers": 13, "influential rows": 13, "curvature": 22, "uneven spread": 75}
_HELD_OUT_ROWS_NEEDED = 10


class Finding(NamedTuple):
    kind: str  # "curvature", "uneven spread", "influential row", "outlier", "collinearity" or "overfitting"
    message: str


@dataclass
class Diagnosis:
    """What each check came to. One that does not apply, as collinearity to one feature, is in no list."""

    findings: list[Finding] = field(default_factory=list)
    cleared: list[str] = field(default_factory=list)
    undecided: list[str] = field(default_factory=list)  # found nothing, but had too few rows to tell

    @property
    def reassurance(self) -> str:
        return f"No clear sign of {joined(self.cleared, 'or')}." if self.cleared else ""

    @property
    def doubt(self) -> str:
        return f"Too few rows to tell about {joined(self.undecided, 'or')}." if self.undecided else ""

    def record(self, check: str, found: list[Finding], has_enough_rows: bool = True) -> None:
        self.findings += found
        if not found:
            (self.cleared if has_enough_rows else self.undecided).append(check)


def diagnose(run: Run, inference: Inference, influence: Influence) -> Diagnosis:
    diagnosis, basis, spare = Diagnosis(), inference.exact.basis, inference.degrees_of_freedom
    rounding = 1e-9 * basis.spread + 1e-14 * max(-basis.target.low, basis.target.high)
    if spare < 3:
        diagnosis.undecided += _SPARE_ROWS_NEEDED
    elif inference.residual_sd <= rounding:  # every row is on the fit, so the residuals are only rounding
        diagnosis.cleared += ["curvature", "outliers"]
    else:
        results = _patterns(run, inference, influence) | _rows(run, inference, influence)
        for check, found in results.items():
            diagnosis.record(check, found, spare >= _SPARE_ROWS_NEEDED[check])
    if len(basis.features) > 1:
        diagnosis.record("collinearity between features", _collinearity(inference))
    _check_overfitting(run, diagnosis)
    return diagnosis


def _patterns(run: Run, inference: Inference, influence: Influence) -> dict[str, list[Finding]]:
    basis, row_count = inference.exact.basis, len(influence.residuals)
    wanted = max(5_000, _SAMPLE_CELLS // (len(basis.terms) + 2))
    # Without repeats, which would pass for more evidence than there is.
    sample = (
        slice(None)
        if row_count <= wanted
        else np.random.default_rng(0).choice(row_count, wanted, replace=False)
    )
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
        return {}
    found: dict[str, list[Finding]] = {"curvature": [], "uneven spread": []}
    threshold = _EVIDENCE_OF_PATTERN / len(axes)
    spare = len(residuals) - len(inference.exact.kept)
    explained = inference.exact.orthonormal(values)
    if row_count > wanted:
        explained = np.linalg.qr(explained)[0]

    bends = [(*_bend(explained, residuals, x, degree, spare), name) for name, x, degree in axes]
    share, chance, straightened, name = max(bends, key=lambda bend: bend[0])
    if chance < threshold and share > 0.03:
        residuals = straightened
        message = (
            f"The residuals bend with {name}: a curve would remove {share:.0%} of the remaining error. "
            "Try a higher polynomial degree."
        )
        found["curvature"].append(Finding("curvature", message))
    # The fit leans toward a row of high leverage, which makes its residual look smaller than its error.
    sizes = np.abs(residuals) / np.sqrt(np.maximum(1 - influence.leverage[sample], 1e-6))
    fans = [(*_fan(sizes, x), name) for name, x, _ in axes]
    ratio, _, name = max((fan for fan in fans if fan[1] < threshold), default=(1.0, 1.0, ""))
    if ratio > 1.5 and share < 1 - 1e-4:
        message = (
            f"The errors are {ratio:.1f} times as wide at one end of {name} as at the other. "
            "Intervals and p-values assume an even spread, so trust them less."
        )
        found["uneven spread"].append(Finding("uneven spread", message))
    return found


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
    return share, float(scipy.special.betaincc(added / 2, (spare - added) / 2, share)), residuals - removed


def _fan(sizes: Array, x: Array) -> tuple[float, float]:
    """The ratio of the errors' typical size in the outer thirds of x, and its p-value."""
    low, high = np.quantile(x, [1 / 3, 2 / 3])
    # Square roots of the sizes are nearly normal, so a t test suits them and an outlier cannot sway it.
    ends = [np.sqrt(sizes[x <= low]), np.sqrt(sizes[x >= high if low < high else x > high])]
    counts = np.array(list(map(len, ends)))
    if counts.min() < 4:
        return 1.0, 1.0
    narrow, wide = sorted(float(end.mean()) for end in ends)
    variance = sum(end.var() * len(end) for end in ends) / (counts.sum() - 2) * (1 / counts).sum()
    if not (narrow and variance):
        return 1.0, 1.0
    return (wide / narrow) ** 2, float(
        2 * scipy.special.stdtr(counts.sum() - 2, (narrow - wide) / np.sqrt(variance))
    )


def _rows(run: Run, inference: Inference, influence: Influence) -> dict[str, list[Finding]]:
    row_count, fitted = len(influence.leverage), len(inference.exact.kept)
    labels = run.data.labels(run.data.train)
    # Bonferroni's test: every row is a try, so each gets an equal part of the chance allowed.
    limit = -scipy.special.stdtrit(inference.degrees_of_freedom - 1, _EVIDENCE_OF_OUTLIER / 2 / row_count)
    far = np.abs(influence.studentized) > limit
    high_leverage = min(0.95, 15 * fitted / row_count)
    # Higher powers give the ends of any data a leverage near 1, which says nothing about those rows.
    leverage, suspects = influence.leverage.copy(), np.flatnonzero(influence.leverage > high_leverage)
    leverage[suspects] = inference.exact.without_higher_powers().leverage(
        run.data.train.take(suspects).values
    )
    lonely = leverage > high_leverage
    pulling = (far & (influence.cooks_distance > 0.5)) | (lonely & (influence.cooks_distance > 1))
    influential = []

    if row_count >= 5 * fitted and leverage[row := int(leverage.argmax())] > 0.95:
        pulling[row] = far[row] = False
        message = (
            f"Row {labels[row]} stands alone (leverage {influence.leverage[row]:.2f}): the fit must pass "
            "through it whatever its value, and no other row can check it."
        )
        influential.append(Finding("influential row", message))
    if pulling.any() and (far.any() or row_count >= 5 * fitted):
        row = int(np.where(pulling, influence.cooks_distance, 0).argmax())
        what, far[row] = "is an outlier that" if far[row] else "lies far from the others and", False
        message = (
            f"Row {labels[row]} {what} pulls the fit toward itself (Cook's distance "
            f"{number_text(influence.cooks_distance[row], 3)}). Check it, and compare the fit without it."
        )
        influential.append(Finding("influential row", message))
    if far.any():
        row = int(np.where(far, np.abs(influence.studentized), 0).argmax())
        where = f"{count(int(far.sum()), 'row')}, most of all in " * int(far.sum() > 1)
        outlier = Finding("outlier", f"Far more error than chance explains in {where}row {labels[row]}.")
        return {"outliers": [outlier]} | ({"influential rows": influential} if influential else {})
    # Finding either kind of odd row forbids an all-clear on the other.
    return {"influential rows": influential} if influential else {"outliers": [], "influential rows": []}


def _collinearity(inference: Inference) -> list[Finding]:
    basis, inflation = inference.exact.basis, inference.exact.inflation_between_features()[1:]
    owners = [basis.features[term.feature] for term in basis.terms]
    names = list(dict.fromkeys(f'"{owners[at].name}"' for at in np.flatnonzero(inflation > 10)))
    if not names:
        return []
    message = (
        f"The other features nearly determine {', '.join(names[:6])}{' and more' * (len(names) > 6)} "
        f"(variance inflation up to {number_text(np.nanmax(inflation))}). The separate coefficients are "
        "uncertain, though predictions for similar rows are not harmed."
    )
    return [Finding("collinearity", message)]


def _check_overfitting(run: Run, diagnosis: Diagnosis) -> None:
    if run.test_loss is None or run.data.test is None:
        return
    train, test, row_count, held_out = (
        run.loss[-1],
        run.test_loss[-1],
        len(run.data.train),
        len(run.data.test),
    )
    if test <= 2 * train or test < 1e-12 * run.problem.factor.variance():
        diagnosis.record("overfitting", [], held_out >= _HELD_OUT_ROWS_NEEDED)
    # With a plain line or many rows a weight, odd held-out rows are a likelier cause than learned noise.
    elif run.problem.size >= 3 and row_count <= 30 * run.problem.size:
        message = (
            f"The mean squared error is {number_text(test, 3)} on held-out rows but {number_text(train, 3)} "
            "on training rows: the model has learned noise. Use fewer terms, a penalty or more rows."
        )
        is_evident = scipy.special.fdtr(row_count, held_out, train / test) < _EVIDENCE_OF_OVERFITTING
        diagnosis.record("overfitting", [Finding("overfitting", message)] if is_evident else [], False)
