"""The experiment itself."""

from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pandas as pd

from linreg_core.analysis.comparison import check_race_size
from linreg_core.common.declared import declare, declared_as_in, validate
from linreg_core.common.limits import MAX_TERMS
from linreg_core.common.words import count
from linreg_core.data.dataset import Dataset, Preparation
from linreg_core.data.generator import Recipe
from linreg_core.data.overview import suggest_columns
from linreg_core.data.samples import sample_info
from linreg_core.experiment.sources import Points, Sample, Source, Upload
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
class Selection:
    """A source and what to predict from what."""

    source: Source = field(default_factory=Recipe)
    target: str = "y"
    features: tuple[str, ...] = ("x",)
    preparation: Preparation = field(default_factory=Preparation)

    @classmethod
    def of(cls, source: Source, earlier: "Selection | None" = None) -> "Selection":
        """The natural first choice of columns. An upload keeps an `earlier` choice that still applies."""
        match source:
            case Recipe():
                return cls(source, "y", tuple(source.feature_names))
            case Sample():
                return cls(source, sample_info(source.name).target, sample_info(source.name).features)
            case Points():
                return cls(source, source.y_name, (source.x_name,))
            case Upload():
                return cls._of_upload(source, earlier)
        return cls(source, "", ())

    @classmethod
    def _of_upload(cls, upload: Upload, earlier: "Selection | None") -> "Selection":
        names = list(upload.table.frame.columns)
        if earlier and earlier.features and {earlier.target, *earlier.features} <= set(names):
            return replace(earlier, source=upload)
        target, feature = suggest_columns(upload.table.frame, tuple(upload.table.questions))
        return cls(upload, target, (feature,))

    def read_again(self, upload: Upload) -> "Selection":
        """This choice on another reading of its file. A column that is renamed stays chosen."""
        assert isinstance(self.source, Upload)
        now = {read_name: name for name, read_name in upload.read_names.items()}
        renamed = {name: now.get(read_name, name) for name, read_name in self.source.read_names.items()}
        target, *features = (renamed.get(name, name) for name in (self.target, *self.features))
        return self.of(upload, replace(self, target=target, features=tuple(features)))

    @property
    def description(self) -> str:
        features = (
            ", ".join(self.features) if len(self.features) <= 3 else count(len(self.features), "feature")
        )
        return f"{self.target} from {features}"

    def dataset(self, frame: pd.DataFrame) -> Dataset:
        return Dataset(frame, self.target, self.features, **vars(self.preparation))


@dataclass(frozen=True)
class Racer:
    """What may differ between the runs of a race. The rest comes from the experiment's settings."""

    optimizer: str = declared_as_in(Settings, "optimizer")
    learning_rate: float = declared_as_in(Settings, "learning_rate")
    batch_size: int | None = declared_as_in(Settings, "batch_size")
    scaling: str = declared_as_in(Settings, "scaling")

    def __post_init__(self) -> None:
        validate(self)

    def apply(self, settings: Settings) -> Settings:
        return replace(settings, **asdict(self))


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

    def __post_init__(self) -> None:
        validate(self)


OPENING_RACE = (
    Racer("sgd", 0.03),
    Racer("momentum", 0.03),
    Racer("nesterov", 0.03),
    Racer("adagrad", 0.3),
    Racer("rmsprop", 0.03),
    Racer("adam", 0.1),
)


@dataclass(frozen=True)
class Experiment:
    selection: Selection = field(default_factory=Selection)
    settings: Settings = field(default_factory=Settings)
    race: tuple[Racer, ...] = OPENING_RACE
    view: View = field(default_factory=View)

    def __post_init__(self) -> None:
        check_race_size(len(self.race))
        if self.view.by_hand and isinstance(self.settings.start, str):  # the hand's line is gone
            object.__setattr__(self, "view", replace(self.view, by_hand=False))

    def with_settings(self, **changes: Any) -> "Experiment":
        return replace(self, settings=replace(self.settings, **changes))

    def with_selection(self, new: Selection) -> "Experiment":
        """A start set by hand belongs to the data and terms that it was set on."""
        old = self.selection
        is_same = (
            replace(new, preparation=old.preparation) == old
            and new.preparation.degree == old.preparation.degree
        )
        return replace(
            self, selection=new, settings=self.settings if is_same else without_hand_set_start(self.settings)
        )

    @property
    def racers(self) -> list[Settings]:
        return [racer.apply(self.settings) for racer in self.race]


def without_hand_set_start(settings: Settings) -> Settings:
    return settings if isinstance(settings.start, str) else replace(settings, start="random")
