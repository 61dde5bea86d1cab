"""The experiment itself."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from linreg_core.analysis.comparison import check_race_size
from linreg_core.common.declared import declarations, declare, declared_as_in, validate
from linreg_core.common.limits import MAX_TERMS
from linreg_core.common.stored import added, expect
from linreg_core.data.generator import Recipe
from linreg_core.experiment.selection import Names, Selection
from linreg_core.experiment.sources import Points, Source, Upload
from linreg_core.experiment.studies import MOST_KEPT, KeptModel, Study
from linreg_core.training.run import Run
from linreg_core.training.settings import Settings

HIDEABLE = {
    "optimizer": "Optimizer",
    "learning_rate": "Learning rate",
    "epochs": "Epochs",
    "more": "More settings",
    "tools": "Chart tools",
    "landscape": "Landscape",
    "buttons": "Download and Share",
    "pages": "Other pages",
}


@dataclass(frozen=True)
class Racer:
    """What may differ between the runs of a race. The rest comes from the experiment's settings."""

    optimizer: str = declared_as_in(Settings, "optimizer")
    learning_rate: float = declared_as_in(Settings, "learning_rate")
    batch_size: int | None = declared_as_in(Settings, "batch_size")
    scaling: str = declared_as_in(Settings, "scaling")
    loss: str | None = declare(
        None,
        "Loss",
        "What an error costs in this run.",
        kind=str,
        choices=declarations(Settings)["loss"].choices,
        unset="As on Train",
        absent=None,
    )

    def __post_init__(self) -> None:
        validate(self)

    def apply(self, settings: Settings) -> Settings:
        return replace(settings, **asdict(replace(self, loss=self.loss or settings.loss)))


@dataclass(frozen=True)
class View:
    """What the player shows."""

    log_loss: bool = declare(False, "Log loss", "Puts the loss on a logarithmic axis.")
    residuals: str = declare(
        "none",
        "Residuals",
        "Draws each point's error.",
        choices={"none": "Off", "lines": "Lines", "squares": "Squares"},
    )
    this_step: bool = declare(False, "This step", "Shows the update rule with this epoch's numbers.")
    across: int = declare(1, "Across", "Which weight runs across the landscape.", low=0, high=MAX_TERMS)
    up: int = declare(0, "Up", "Which weight runs up the landscape.", low=0, high=MAX_TERMS)
    hidden: tuple[str, ...] = declare((), "Hidden", "What a link leaves off the page.", choices=HIDEABLE)
    by_hand: bool = declare(False, "Fit by hand", "The start is the model, and nothing trains.", absent=False)
    reveals: bool = declare(
        False, "Show the best fit", "While fitting by hand, it is hidden until asked for.", absent=False
    )
    transformed: bool = declare(
        False, "Transformed axes", "Draws the columns as the model sees them, such as log(x).", absent=False
    )
    rmse: bool = declare(
        False, "Show as RMSE", "Shows the root of the loss, which is in the target's units.", absent=False
    )
    early_stop: bool = declare(
        False, "Stop early", "The model is that of the epoch with the lowest held-out loss.", absent=False
    )
    confidence: float = declare(
        0.95,
        "Confidence level",
        "How often an interval that is made this way holds the true value.",
        low=0.5,
        high=0.9999,
        stops=(0.68, 0.8, 0.9, 0.95, 0.99),
        absent=0.95,
    )

    def __post_init__(self) -> None:
        validate(self)

    def in_use(self, run: Run) -> Run:
        """A finished run or, if that is chosen, the run as it stood at its best held-out epoch."""
        return run.stopped_early() if self.early_stop and run.data.test is not None else run


# On a round bowl most optimizers take the same straight road, so this race is run in a ravine.
OPENING_RACE = tuple(
    Racer(optimizer, rate, scaling="stretch")
    for optimizer, rate in (
        ("sgd", 0.3),
        ("momentum", 0.1),
        ("nesterov", 0.07),
        ("adagrad", 1.0),
        ("adam", 0.1),
    )
)


@dataclass(frozen=True)
class Experiment:
    selection: Selection = field(default_factory=Selection)
    settings: Settings = field(default_factory=Settings)
    race: tuple[Racer, ...] = OPENING_RACE
    view: View = field(default_factory=View)
    study: Study = added(Study())
    kept: tuple[KeptModel, ...] = added(())

    def __post_init__(self) -> None:
        expect(len(self.kept) <= MOST_KEPT)
        check_race_size(len(self.race))
        if self.view.by_hand and isinstance(self.settings.start, str):  # the hand's line is gone
            object.__setattr__(self, "view", replace(self.view, by_hand=False))

    def with_settings(self, **changes: Any) -> "Experiment":
        return replace(self, settings=replace(self.settings, **changes))

    def hiding(self, controls: Iterable[str]) -> "Experiment":
        return replace(self, view=replace(self.view, hidden=tuple(controls)))

    def with_selection(self, new: Selection) -> "Experiment":
        """A start set by hand belongs to the data and terms that it was set on."""
        old = self.selection
        is_same = (
            replace(new, preparation=old.preparation, weights=old.weights, sigma=old.sigma) == old
            and new.preparation.degree == old.preparation.degree
        )
        settings = self.settings if is_same else without_hand_set_start(self.settings)
        return replace(self, selection=new, settings=settings, kept=self._kept_for(new.source))

    def _kept_for(self, new: Source) -> tuple[KeptModel, ...]:
        """Kept models follow changed points and a file that is read again, but not other data."""
        old = self.selection.source
        if new == old or (type(new) is type(old) and isinstance(new, Recipe | Points)):
            return self.kept
        if (
            isinstance(old, Upload)
            and isinstance(new, Upload)
            and old.content is not None
            and old.content == new.content
        ):
            return tuple(
                KeptModel.of(each.on(old).renamed(old.names_in(new)), each.settings) for each in self.kept
            )
        return ()

    def as_kept(self) -> KeptModel:
        return KeptModel.of(self.selection, without_hand_set_start(self.settings))

    def columns(self, names: Names) -> list[str]:
        """Those that the model or a kept one uses."""
        selections = [self.selection, *(each.on(self.selection.source) for each in self.kept)]
        return list(dict.fromkeys(name for each in selections for name in each.columns(names)))

    @property
    def hides_answer(self) -> bool:
        return self.view.by_hand and not self.view.reveals

    @property
    def racers(self) -> list[Settings]:
        return [racer.apply(self.settings) for racer in self.race]


def without_hand_set_start(settings: Settings) -> Settings:
    return settings if isinstance(settings.start, str) else replace(settings, start="random")
