"""Several models side by side. Only those fitted to the same rows, target and loss are ranked together."""

import hashlib
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field

import numpy as np
import scipy

from linreg_core.analysis.inference import Inference
from linreg_core.analysis.tuning import training_loss
from linreg_core.analysis.validation import Validation, validating
from linreg_core.common.progress import Steps, as_part
from linreg_core.data.dataset import Dataset
from linreg_core.data.design import blocks
from linreg_core.model.model import Model
from linreg_core.training.exact import ExactFit
from linreg_core.training.factor import factor_of
from linreg_core.training.losses import Shape
from linreg_core.training.problem import Problem
from linreg_core.training.run import exact
from linreg_core.training.settings import Settings


@dataclass(frozen=True)
class FTest:
    against: int  # the position of the smaller model
    statistic: float
    p_value: float


@dataclass(eq=False)
class Standing:
    data: Dataset
    settings: Settings
    group: Hashable  # equal for models that can be compared
    model: Model
    training: float
    validation: Validation
    inference: Inference | None  # only least squares has it
    f_test: FTest | None = field(default=None)


def standings(
    entries: Sequence[tuple[Dataset, Settings]], folds: int | None, seed: int
) -> Steps[list[Standing]]:
    """`folds` of None is leave-one-out."""
    found: list[Standing] = []
    shapes: dict[Hashable, Shape] = {}  # a group is scored with its first model's δ
    for at, (data, settings) in enumerate(entries):
        group = _group(data, settings)
        shape = shapes.setdefault(group, Problem(data, settings).settings.shape)
        own_folds = min(folds or len(data.train), len(data.train))
        [validation] = yield from as_part(
            validating(data, [settings], own_folds, seed, shape), at, len(entries)
        )
        model, fit = exact(data, settings), ExactFit(factor_of(data, settings.intercept))
        inference = Inference(fit, data) if settings.aims_at_least_squares else None
        found.append(
            Standing(data, settings, group, model, training_loss(data, model, shape), validation, inference)
        )
    for larger in found:
        larger.f_test = _f_test(larger, found)
        yield 1.0
    return found


def _group(data: Dataset, settings: Settings) -> Hashable:
    """Rows go by their values, so the same target under another name is still the same."""
    rows, digest = data.train, hashlib.sha256()
    positions = np.arange(len(rows)) if rows.positions is None else rows.positions
    for part in (positions, rows.y, np.empty(0) if rows.weights is None else rows.weights):
        digest.update(np.ascontiguousarray(part).data)
    return digest.digest(), settings.loss, *settings.loss_arguments.values()


def _f_test(larger: Standing, others: list[Standing]) -> FTest | None:
    """Against the largest model that is nested in this one."""
    if larger.inference is None or not larger.inference.degrees_of_freedom:
        return None
    big, spare = larger.inference.exact, larger.inference.degrees_of_freedom
    fits = [
        (at, each.inference.exact, each.data)
        for at, each in enumerate(others)
        if each.inference and each.group == larger.group
    ]
    for at, small, data in sorted(fits, key=lambda fit: -len(fit[1].kept)):
        if (added := len(big.kept) - len(small.kept)) > 0 and _is_nested(small, data, big, larger.data):
            with np.errstate(all="ignore"):
                statistic = max(0.0, small.mean_squared_error / big.mean_squared_error - 1) * spare / added
            return FTest(at, float(statistic), float(scipy.special.fdtrc(added, spare, statistic)))
    return None


def _is_nested(small: ExactFit, small_data: Dataset, big: ExactFit, big_data: Dataset) -> bool:
    """Whether the larger model can make every term of the smaller, however either was written."""
    overlap = np.zeros((len(small.kept), len(big.kept)))
    for block in blocks(len(big_data.train), big.basis):
        own, other = (
            fit.orthonormal([column[block] for column in data.train.values])
            * data.train.roots(block)[:, None]
            for fit, data in ((small, small_data), (big, big_data))
        )
        overlap += own.T @ other
    return bool(len(small.kept) - np.sum(overlap**2) < 1e-9)
