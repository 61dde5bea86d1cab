"""Plain-word findings about a fit. Each needs both strong evidence and an effect large enough to matter."""

from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple

import numpy as np
import scipy

from linreg_core.analysis import remedies
from linreg_core.analysis.inference import Inference
from linreg_core.analysis.influence import Influence
from linreg_core.analysis.patterns import Gain, Patterns
from linreg_core.analysis.remedies import Remedy
from linreg_core.common.words import count, joined, number_text
from linreg_core.data.dataset import Dataset
from linreg_core.model.arithmetic import readable
from linreg_core.training.run import Run

# The chance of a false alarm that each test allows. Together they keep a data set's chance under 5%.
_EVIDENCE_OF_OUTLIER = 0.02
_EVIDENCE_OF_PATTERN = 0.005  # for curvature, and again for uneven spread
_EVIDENCE_OF_INTERACTION = 0.002
# Stricter, because its test ignores that any fit does somewhat better on the rows that it was fitted to.
_EVIDENCE_OF_OVERFITTING = 1e-4

# With fewer spare rows (rows less weights) a check misses a plain fault more than one time in five.
_SPARE_ROWS_NEEDED = {"outliers": 13, "influential rows": 13, "curvature": 22, "uneven spread": 75}
_SPARE_ROWS_FOR_INTERACTIONS = 25
_HELD_OUT_ROWS_NEEDED = 10
_SHARE_THAT_MATTERS = 0.03  # of the remaining error
_MOST_TRIED = 3  # features to reshape, and products to add, in the search for a remedy


class Finding(NamedTuple):
    kind: str  # such as "curvature" or "outlier"; docs/library.md lists them
    message: str
    remedy: Remedy | None = None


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
    elif np.sqrt(inference.exact.mean_squared_error) <= rounding:  # every row is on the fit
        diagnosis.cleared += ["curvature", "outliers"]
    else:
        results = _patterns(run, inference, influence) | _rows(run, inference, influence)
        for check, found in results.items():
            diagnosis.record(
                check, found, spare >= _SPARE_ROWS_NEEDED.get(check, _SPARE_ROWS_FOR_INTERACTIONS)
            )
    if any(a.isdisjoint(b) for a, b in combinations(set(basis.term_columns), 2)):
        diagnosis.record("collinearity between features", _collinearity(run.data, inference))
    _check_overfitting(run, diagnosis)
    return diagnosis


def _patterns(run: Run, inference: Inference, influence: Influence) -> dict[str, list[Finding]]:
    patterns = Patterns(run.data.train, inference, influence)
    if not patterns.axes:
        return {}
    found: dict[str, list[Finding]] = {"curvature": [], "uneven spread": []}
    threshold = _EVIDENCE_OF_PATTERN / len(patterns.axes)
    bends, products = patterns.bends(), patterns.products()
    bent = [axis.quantity for _, axis in bends if axis.quantity is not None][:_MOST_TRIED]
    additions = [remedies.add_product(run.data, *pair) for _, *pair in products[:_MOST_TRIED]]
    trials, explained = remedies.Trials(run.data, run.settings.intercept), Gain(0, 1, patterns.residuals)

    def report(kind: str, message: str, remedy: Remedy | None) -> None:
        found[kind].append(Finding(kind, f"{message} {remedy.advice}" if remedy else message, remedy))

    gain, axis = bends[0]
    is_bent = gain.chance < threshold and gain.share > _SHARE_THAT_MATTERS
    best = trials.for_curvature(bent, additions) if is_bent else None
    if products:
        joint, first, second = products[0]
        found["interactions"] = []
        if joint.chance < _EVIDENCE_OF_INTERACTION / len(products) and joint.share > _SHARE_THAT_MATTERS:
            explained = joint
            message = (
                f'The effect of "{readable(first)}" depends on "{readable(second)}": their product would '
                f"remove {joint.share:.0%} of the remaining error."
            )
            found["interactions"].append(Finding("interaction", message, additions[0]))
    if found.get("interactions") and best is additions[0]:  # the bend is that same fault
        del found["curvature"]
    elif is_bent:
        explained = gain
        message = (
            f"The residuals bend with {axis.name}: a curve would remove {gain.share:.0%} of the "
            "remaining error."
        )
        report("curvature", message, best)

    fans = [fan for fan in patterns.fans(explained.left) if fan[1] < threshold]
    ratio, _, axis = max(fans, key=lambda fan: fan[0], default=(1.0, 1.0, axis))
    if ratio > 1.5 and explained.share < 1 - 1e-4:
        errors = "errors" if run.data.train.weights is None else "weighted errors"
        message = (
            f"The {errors} are {ratio:.1f} times as wide at one end of {axis.name} as at the other. "
            "Intervals and p-values assume an even spread, so trust them less."
        )
        report("uneven spread", message, trials.for_uneven_spread(bent))
    return found


def _rows(run: Run, inference: Inference, influence: Influence) -> dict[str, list[Finding]]:
    row_count, fitted = len(influence.leverage), len(inference.exact.kept)
    labels = run.data.labels(run.data.train)
    # Bonferroni's test: every row is a try, so each gets an equal part of the chance allowed.
    limit = -scipy.special.stdtrit(inference.degrees_of_freedom - 1, _EVIDENCE_OF_OUTLIER / 2 / row_count)
    far = np.abs(influence.studentized) > limit
    high_leverage = min(0.95, 15 * fitted / row_count)
    # Higher powers give the ends of any data a leverage near 1, which says nothing about those rows.
    leverage, suspects = influence.leverage.copy(), np.flatnonzero(influence.leverage > high_leverage)
    leverage[suspects] = inference.leverage(
        run.data.train.take(suspects), inference.exact.without_higher_terms()
    )
    lonely = leverage > high_leverage
    pulling = (far & (influence.cooks_distance > 0.5)) | (lonely & (influence.cooks_distance > 1))
    influential = []

    def about(row: int, kind: str, message: str) -> Finding:
        # Without a row of leverage 1, some term would have nothing left to be fitted to.
        can_go = not np.isnan(influence.cooks_distance[row])
        return Finding(kind, message, remedies.set_aside(run.data, labels[row]) if can_go else None)

    if row_count >= 5 * fitted and leverage[row := int(leverage.argmax())] > 0.95:
        pulling[row] = far[row] = False
        message = (
            f"Row {labels[row]} stands alone (leverage {influence.leverage[row]:.2f}): the fit must pass "
            "through it whatever its value, and no other row can check it."
        )
        influential.append(about(row, "influential row", message))
    if pulling.any() and (far.any() or row_count >= 5 * fitted):
        row = int(np.where(pulling, influence.cooks_distance, 0).argmax())
        what, far[row] = "is an outlier that" if far[row] else "lies far from the others and", False
        message = (
            f"Row {labels[row]} {what} pulls the fit toward itself (Cook's distance "
            f"{number_text(influence.cooks_distance[row], 3)}). Check it, and compare the fit without it."
        )
        influential.append(about(row, "influential row", message))
    if far.any():
        row = int(np.where(far, np.abs(influence.studentized), 0).argmax())
        where = f"{count(int(far.sum()), 'row')}, most of all in " * int(far.sum() > 1)
        outlier = about(row, "outlier", f"Far more error than chance explains in {where}row {labels[row]}.")
        return {"outliers": [outlier]} | ({"influential rows": influential} if influential else {})
    # Finding either kind of odd row forbids an all-clear on the other.
    return {"influential rows": influential} if influential else {"outliers": [], "influential rows": []}


def _collinearity(data: Dataset, inference: Inference) -> list[Finding]:
    basis, inflation = inference.exact.basis, inference.exact.inflation_between_features()[1:]
    owners = [basis.features[term.feature] for term in basis.terms]
    names = list(dict.fromkeys(f'"{readable(owners[at].tree)}"' for at in np.flatnonzero(inflation > 10)))
    if not names:
        return []
    message = (
        f"The other features nearly determine {', '.join(names[:6])}{' and more' * (len(names) > 6)} "
        f"(variance inflation up to {number_text(np.nanmax(inflation))}). The separate coefficients are "
        "uncertain, though predictions for similar rows are not harmed."
    )
    worst = owners[int(np.nanargmax(inflation))].columns
    return [Finding("collinearity", message, remedies.leave_out(data, worst[0]) if len(worst) == 1 else None)]


def _check_overfitting(run: Run, diagnosis: Diagnosis) -> None:
    if run.data.test is None:
        return
    train, test, row_count, held_out = (
        run.mse[-1],
        float(run.problem.mse(run.weights[-1], held_out=True)),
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
        found = Finding("overfitting", message, remedies.lower_degree(run.data))
        diagnosis.record("overfitting", [found] * bool(is_evident), False)
