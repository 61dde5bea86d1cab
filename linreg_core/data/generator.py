"""Synthetic points around a known line."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.arrays import Array
from linreg_core.common.declared import MAX_SEED, declare, log_stops, validate
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_ROWS

_BIG = 1e9


@dataclass(frozen=True)
class Recipe:
    points: int = declare(
        500,
        "Points",
        "How many rows to make.",
        low=2,
        high=MAX_ROWS,
        stops=(2, 5, *map(int, log_stops(1, 6, (1, 2, 5)))),
    )
    slope: float = declare(
        0.22,
        "Slope",
        "How much y rises with x. Further features get −1/2, 1/3, … of it.",
        low=-_BIG,
        high=_BIG,
    )
    intercept: float = declare(0.78, "Intercept", "The true line's height at x = 0.", low=-_BIG, high=_BIG)
    noise: float = declare(0.1, "Noise", "Standard deviation of y around the true line.", low=0, high=_BIG)
    seed: int = declare(0, "Seed", "Another seed draws other points.", low=0, high=MAX_SEED)
    spread: float = declare(0.5, "Spread of x", "Standard deviation of each feature.", low=1e-9, high=_BIG)
    features: int = declare(1, "Features", "How many x columns to make.", low=1, high=20)
    correlation: float = declare(
        0.0,
        "Correlation",
        "How alike the features are. Near 1 they are hard to tell apart.",
        low=0,
        high=0.999,
        stops=(0, 0.3, 0.5, 0.7, 0.8, 0.9, 0.95, 0.99, 0.999),
    )
    outliers: float = declare(
        0.0,
        "Outliers",
        "The share of points thrown far from the line.",
        low=0,
        high=0.5,
        stops=(0, 0.002, 0.01, 0.02, 0.05, 0.1, 0.2),
    )
    curvature: float = declare(0.0, "Curvature", "Adds this much of x² to y.", low=-_BIG, high=_BIG)
    noise_growth: float = declare(
        0.0,
        "Noise growth",
        "Makes the noise grow with x, so that the points fan out.",
        low=0,
        high=1,
        stops=(0, 0.2, 0.4, 0.6, 0.8, 1),
    )

    def __post_init__(self) -> None:
        validate(self)

    @property
    def size(self) -> int:
        """The bytes of its table."""
        return 8 * self.points * (self.features + 1)

    @property
    def feature_names(self) -> list[str]:
        return ["x"] if self.features == 1 else [f"x{number + 1}" for number in range(self.features)]

    def true_y(self, columns: list[Array]) -> Array:
        """The noise-free target."""
        y = self.intercept + self.curvature * columns[0] ** 2
        for number, x in enumerate(columns):
            y += self.slope * (-1) ** number / (number + 1) * x
        return y

    def frame(self) -> pd.DataFrame:
        # NumPy promises never to change RandomState's stream, so a shared link keeps its points.
        random = np.random.RandomState(self.seed)
        first, noise = random.standard_normal((2, self.points))
        standard = [first]
        if self.features > 1:
            common = np.sqrt(self.correlation) * random.standard_normal(self.points)
            standard += [random.standard_normal(self.points) for _ in range(self.features - 1)]
            for x in standard:
                x *= np.sqrt(1 - self.correlation)
                x += common
        noise = noise * self.noise * np.exp(self.noise_growth * first)
        columns = [x * self.spread for x in standard]
        y = self.true_y(columns) + noise
        if self.outliers:
            thrown = random.permutation(self.points)[: max(1, round(self.outliers * self.points))]
            y[thrown] += (
                random.choice([-1, 1], len(thrown)) * random.uniform(4, 8, len(thrown)) * (y.std() or 1)
            )
        return pd.DataFrame({**dict(zip(self.feature_names, columns, strict=True)), "y": y}, copy=False)


def generate(
    points: int = Recipe.points,
    slope: float = Recipe.slope,
    intercept: float = Recipe.intercept,
    noise: float = Recipe.noise,
    seed: int = Recipe.seed,
    **more: Any,
) -> pd.DataFrame:
    """A table of points from y = slope·x + intercept + noise.

    Args:
        points: How many rows to make.
        slope: How much y rises with x.
        intercept: The true line's height at x = 0.
        noise: The standard deviation of y around the true line.
        seed: Another seed draws other points.
        **more: The other fields of `Recipe`, such as `features`, `outliers` and `curvature`.
    """
    if unknown := set(more) - set(Recipe.__dataclass_fields__):
        raise InputError(f"The generator has no setting named {', '.join(sorted(unknown))}.")
    return Recipe(points, slope, intercept, noise, seed, **more).frame()
