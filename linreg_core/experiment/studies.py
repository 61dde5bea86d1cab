"""What Compare's models and Resample are asked, and the models that a person has kept."""

from dataclasses import dataclass, fields

from linreg_core.common.declared import MAX_SEED, declare, validate
from linreg_core.common.limits import MAX_TERMS
from linreg_core.data.dataset import Preparation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.aside import Aside
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Source
from linreg_core.training.settings import Settings

MOST_KEPT = 8


@dataclass(frozen=True)
class Study:
    compared: str = declare(
        "optimizers", "Compare", "What is compared.", choices={"optimizers": "Optimizers", "models": "Models"}
    )
    question: str = declare(
        "kept",
        "Question",
        "Which models.",
        choices={"kept": "Kept models", "degree": "Degree", "penalty": "Penalty"},
    )
    folds: str = declare(
        "10",
        "Cross-validation",
        "The training rows are split into parts. Each part in turn is predicted by a fit to all the others.",
        choices={"5": "5 folds", "10": "10 folds", "each": "Leave one out"},
    )
    penalty: str = declare(
        "l1",
        "Penalty",
        "Lasso takes weak terms to zero; ridge shrinks them all.",
        choices={"l1": "Lasso", "l2": "Ridge"},
    )
    samples: str = declare(
        "new",
        "Samples from",
        "Where the samples come from.",
        choices={"new": "New samples", "bootstrap": "Bootstrap", "shuffle": "Shuffle y"},
    )
    times: int = declare(100, "Draw", "How many samples.", low=1, high=1_000, stops=(1, 10, 100, 1_000))
    size: int | None = declare(
        None,
        "Sample size",
        "The points in each new sample.",
        kind=int,
        low=3,
        high=100_000,
        stops=(5, 10, 20, 50, 100, 200, 500, 1_000, 2_000),
        unset="As the data",
    )
    coefficient: int = declare(1, "Coefficient", "The one whose histogram is drawn.", low=0, high=MAX_TERMS)
    seed: int = declare(0, "Seed", "Chooses the samples.", low=0, high=MAX_SEED)

    def __post_init__(self) -> None:
        validate(self)

    @property
    def fold_count(self) -> int | None:
        """None for leave-one-out."""
        return None if self.folds == "each" else int(self.folds)


@dataclass(frozen=True)
class KeptModel:
    """A `Selection` without its source, which is the experiment's, and with its settings."""

    target: str
    features: tuple[str, ...]
    preparation: Preparation
    baselines: tuple[tuple[str, str], ...]
    weights: str
    sigma: str
    aside: Aside
    settings: Settings

    @classmethod
    def of(cls, selection: Selection, settings: Settings) -> "KeptModel":
        return cls(**{name: getattr(selection, name) for name in _CHOICES}, settings=settings)

    def on(self, source: Source) -> Selection:
        return Selection(source, **{name: getattr(self, name) for name in _CHOICES})

    def is_same_model(self, other: "KeptModel") -> bool:
        """How a model is trained does not change what it is."""

        def essence(model: KeptModel) -> tuple[object, ...]:
            settings = model.settings
            penalty = (settings.l1, settings.l2, settings.scaling_used) if settings.penalised else ()
            return model.on(Recipe()), settings.loss, settings.loss_arguments, settings.intercept, penalty

        return essence(self) == essence(other)


_CHOICES = [each.name for each in fields(KeptModel) if each.name != "settings"]
