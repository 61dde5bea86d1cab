"""What to change about a model that has a finding. Each candidate is fitted, and the best one is offered."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from linreg_core.analysis.inference import Inference
from linreg_core.common.errors import InputError
from linreg_core.data.dataset import Dataset
from linreg_core.model.arithmetic import Tree, readable, step, substituted, typed
from linreg_core.model.features import Feature
from linreg_core.training.exact import ExactFit
from linreg_core.training.factor import factor_of

_SAMPLE_ROWS = 3_000  # enough to rank the candidates, at the same cost for any data
_CLEAR_GAIN = 6  # in BIC, the usual mark of strong evidence
_HIGHEST_POWER = 6


@dataclass(frozen=True, eq=False)
class Remedy:
    """`changes` are arguments of `Dataset`, so `data.but(**remedy.changes)` applies it."""

    label: str
    changes: dict[str, Any]

    @property
    def advice(self) -> str:
        return f"Of the changes tried, this helps most: {self.label[0].lower()}{self.label[1:]}."


def set_aside(data: Dataset, label: Any) -> Remedy:
    return Remedy(f"Set row {label} aside", {"exclude": [*data.exclude, label]})


def add_product(data: Dataset, first: Tree, second: Tree) -> Remedy:
    text = typed(step("*", first, second))
    return Remedy(f"Add {readable(first)} × {readable(second)}", {"features": [*data.features, text]})


def leave_out(data: Dataset, name: str) -> Remedy | None:
    kept = [each.text for each in data.basis.features if name not in each.columns]
    baselines = {column: level for column, level in data.baselines.items() if column != name}
    return Remedy(f"Leave out {name}", {"features": kept, "baselines": baselines}) if kept else None


def lower_degree(data: Dataset) -> Remedy | None:
    degree = data.preparation.degree // 2
    return Remedy(f"Lower the degree to {degree}", {"degree": degree}) if degree else None


class Trials:
    """Fits candidates on one sample of the training rows, and compares them by BIC."""

    def __init__(self, data: Dataset, intercept: bool) -> None:
        self.data, self.intercept = data, intercept

    def for_curvature(self, bent: Sequence[Tree], products: Sequence[Remedy]) -> Remedy | None:
        """`bent` are the quantities that the residuals bend with most, and `products` the likeliest ones."""
        reshaped = [remedy for quantity in bent for remedy in self._reshapings(quantity)]
        return self._best([*reshaped, *products, *self._logs(bent)])

    def for_uneven_spread(self, bent: Sequence[Tree]) -> Remedy | None:
        return self._best(list(self._logs(bent)))

    def _reshapings(self, quantity: Tree) -> Iterator[Remedy]:
        data, name = self.data, readable(quantity)
        terms = [term for term in data.basis.terms if len(term.factors) == len(term.quantities) == 1]
        present = {term.degree for term in terms if term.factors[0][0].tree == quantity}
        lacking = [power for power in range(1, _HIGHEST_POWER + 1) if power not in present]
        for powers in (lacking[:1], lacking[:2]) if lacking else ():
            trees = [step("^", quantity, float(power)) if power > 1 else quantity for power in powers]
            label = f"Add {' and '.join(map(readable, trees))}"
            yield Remedy(label, {"features": [*data.features, *map(typed, trees)]})
        if self._is_positive(quantity):
            for words, tree in (
                ("log", step("log", quantity)),
                ("square root", step("sqrt", quantity)),
                ("reciprocal", step("/", 1.0, quantity)),
            ):
                yield Remedy(f"Take the {words} of {name}", {"features": self._with({quantity: tree})})

    def _logs(self, bent: Sequence[Tree]) -> Iterator[Remedy]:
        """The target's log, alone or with a feature's. Weights were stated for the target as it is."""
        data, target = self.data, self.data.basis.target
        if data.train.weights is not None or data.target_tree != target.name:
            return
        if target.kind == "date" or data.all_rows.y.min() <= 0:
            return
        logged = {"target": typed(step("log", target.name))}
        yield Remedy(f"Take the log of {target.name}", logged)
        for quantity in filter(self._is_positive, bent):
            features = self._with({quantity: step("log", quantity)})
            yield Remedy(f"Take the logs of {target.name} and {quantity}", logged | {"features": features})

    def _is_positive(self, quantity: Tree) -> bool:
        """Whether it is a plain column whose log loses no row."""
        for column, values in zip(self.data.basis.columns, self.data.all_rows.values, strict=True):
            if column.name == quantity:
                return column.kind != "date" and values.min() > 0
        return False

    def _with(self, changes: dict[Tree, Tree]) -> list[str]:
        def changed(feature: Feature) -> str:
            tree = substituted(feature.tree, changes)
            return feature.text if tree == feature.tree else typed(tree)

        return list(map(changed, self.data.basis.features))

    def _best(self, candidates: list[Remedy]) -> Remedy | None:
        if not candidates:
            return None
        scores = [self._score(candidate.changes) for candidate in candidates]
        return candidates[int(np.argmin(scores))] if min(scores) < self._score({}) - _CLEAR_GAIN else None

    @cached_property
    def _sample(self) -> dict[str, Any]:
        data, rows = self.data, self.data.train
        chosen = np.random.default_rng(0).choice(len(rows), min(len(rows), _SAMPLE_ROWS), replace=False)
        frame = data.frame.iloc[rows.take(chosen).positions]
        return {"frame": frame, "test_share": 0.0, "exclude": None, "baselines": None}

    def _score(self, changes: dict[str, Any]) -> float:
        with suppress(InputError):
            tried = self.data.but(**changes | self._sample)
            exact = ExactFit(factor_of(tried, self.intercept))
            # Taking the target's log shrinks each error by 1/y. Undoing that makes the likelihoods
            # comparable.
            stretch = 2 * tried.train.y.sum() if "target" in changes else 0.0
            # Exact fits differ only by rounding, so the one with the fewest terms should win.
            floor = np.log(max(1.0, 1e-20 * exact.target_variance / (exact.mean_squared_error or 1e-300)))
            score = Inference(exact, tried).bic + stretch + len(tried.train) * floor
            return np.inf if np.isnan(score) else score
        return np.inf
