"""Where an experiment's data comes from. Each source has a `frame()` whose index numbers its rows."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_DRAWN_POINTS
from linreg_core.common.stored import added, expect
from linreg_core.common.words import count
from linreg_core.data.column import Column, Kind, as_dates, as_numbers, kind_of
from linreg_core.data.dataset import Dataset
from linreg_core.data.generator import Recipe
from linreg_core.data.reading import Table, read_table
from linreg_core.data.reading.values.times import as_times
from linreg_core.data.samples import load_sample, sample_info

_MAX_SECONDS = 100 * 365.25 * 86_400


@dataclass(frozen=True)
class Sample:
    name: str

    def __post_init__(self) -> None:
        sample_info(self.name)

    def frame(self) -> pd.DataFrame:
        return load_sample(self.name)


@dataclass(frozen=True)
class Points:
    """Drawn or edited by hand. `private` if they began as an upload, or any was typed."""

    x: tuple[float, ...] = ()
    y: tuple[float, ...] = ()
    x_name: str = "x"
    y_name: str = "y"
    x_is_date: bool = False  # x counts days since 1970-01-01
    private: bool = False
    x_is_time: bool = added(False)  # x counts seconds

    def __post_init__(self) -> None:
        if len(self.x) > MAX_DRAWN_POINTS:
            raise InputError(f"The limit for points edited by hand is {MAX_DRAWN_POINTS}.")
        points = np.array([self.x, self.y], float)
        named = isinstance(self.x_name, str) and isinstance(self.y_name, str) and self.x_name != self.y_name
        if points.ndim != 2 or not np.isfinite(points).all() or not named:
            raise InputError("Each point needs two finite numbers, under two different names.")
        if self.x_is_date and (np.abs(points[0]) > 700_000).any():
            raise InputError("A date lies outside the years 100 to 3800.")
        if self.x_is_time and (np.abs(points[0]) > _MAX_SECONDS).any():
            raise InputError("A time is longer than 100 years.")
        object.__setattr__(self, "x", tuple(points[0].tolist()))
        object.__setattr__(self, "y", tuple(points[1].tolist()))

    @property
    def x_kind(self) -> Kind:
        return "date" if self.x_is_date else "time" if self.x_is_time else "number"

    def frame(self) -> pd.DataFrame:
        x = np.array(self.x, float)
        typed = as_dates(x) if self.x_is_date else as_times(x) if self.x_is_time else x
        return pd.DataFrame({self.x_name: typed, self.y_name: np.array(self.y, float)})

    def with_table(self, frame: pd.DataFrame, private: bool) -> "Points":
        """These points replaced by the complete rows of an edited `frame()`."""
        complete = frame.dropna()
        x = Column(self.x_name, self.x_kind, min(self.x, default=0), max(self.x, default=0)).read(complete)
        y = as_numbers(complete[self.y_name], "number")
        return replace(self, x=tuple(x), y=tuple(y), private=private)


@dataclass(frozen=True, eq=False)
class Upload:
    """A file or pasted cells. `content` is kept so that it can be read again with other `overrides`."""

    name: str
    table: Table
    content: bytes | None = None
    overrides: dict[str, Any] = field(default_factory=dict)
    pasted: bool = False

    @classmethod
    def read(cls, name: str, content: bytes, overrides: dict[str, Any], pasted: bool = False) -> "Upload":
        known: dict[str, Any] = {"encoding": "utf-8"} if pasted else {}  # pasted cells arrive as text
        return cls(name, read_table(content, name=name, **overrides | known), content, overrides, pasted)

    @property
    def read_names(self) -> dict[str, str]:
        """By each column's name, the one that it had before any renaming."""
        return dict(zip(self.table.frame.columns, self.table.read_names, strict=True))

    def names_in(self, other: "Upload") -> dict[str, str]:
        """What each column is called in another reading of the same file."""
        now = {read_name: name for name, read_name in other.read_names.items()}
        return {name: now.get(read_name, name) for name, read_name in self.read_names.items()}

    def frame(self) -> pd.DataFrame:
        return self.table.frame.set_axis(self.table.source_rows)

    @cached_property
    def size(self) -> int:
        """Its bytes in memory."""
        return len(self.content or b"") + int(self.table.frame.memory_usage().sum())


@dataclass(frozen=True)
class Outline:
    """How to read a file again and know it, without any of its names or values. See `outline.py`.

    `ranks` and `column_readings` are for the columns in use, the target's first.
    """

    ranks: tuple[int, ...]  # among the headings in sorted order
    header_check: int
    fingerprint: str
    reading: dict[str, Any] = field(hash=False)
    column_readings: tuple[dict[str, Any], ...] = field(hash=False)
    # See `anonymous.py`. Without it, the first column is the target and the others are the features.
    model: dict[str, Any] | None = added(None, hash=False)


@dataclass(frozen=True)
class Absent:
    """Data that a link left out. `columns` holds the positions of the columns in use."""

    columns: tuple[int, ...] = ()
    width: int = 0
    too_large: bool = False  # left out for its size, not for privacy
    outline: Outline | None = added(None)
    edited: bool = added(False)  # it was points typed or edited by hand, and not a file as it stands
    start_left_out: bool = added(False)

    def __post_init__(self) -> None:
        ranks, readings = (
            (self.outline.ranks, self.outline.column_readings) if self.outline else (self.columns,) * 2
        )
        expect(len(ranks) == len(readings) == len(self.columns))
        expect(all(0 <= at < self.width for at in (*self.columns, *ranks)))

    @property
    def explanation(self) -> str:
        if self.too_large:
            return "This link's points were too many to fit in it. Open the saved experiment file."
        if self.edited:
            return (
                "This experiment was made with points that were typed or edited by hand, which links leave "
                "out. Open the saved experiment file."
            )
        return (
            "This experiment was made with an uploaded file or pasted cells, which links leave out. Add that "
            "file, or the saved experiment file, to go on with the same settings."
        )

    def frame(self) -> pd.DataFrame:
        raise InputError(self.explanation)


Source = Recipe | Sample | Points | Upload | Absent


def is_private(source: Source) -> bool:
    return isinstance(source, Upload) or (isinstance(source, Points) and bool(source.private))


def numbered_frame(source: Source) -> pd.DataFrame:
    """The source's table, indexed by the row numbers that a person would look for."""
    frame = source.frame()
    return frame if isinstance(source, Upload) else frame.set_axis(pd.RangeIndex(1, len(frame) + 1))


def title_of(source: Source) -> str:
    match source:
        case Recipe():
            return count(source.points, "generated point")
        case Sample():
            return sample_info(source.name).title
        case Points():
            return count(len(source.x), "edited point" if source.private else "drawn point")
        case Upload():
            return source.name + f", sheet {source.table.sheet}" * (len(source.table.sheets) > 1)
    return "A link without its data"


def can_edit(data: Dataset) -> bool:
    """Points have an x and a y, so nothing else may be in use."""
    x, y = data.basis.columns[0], data.basis.measured_target
    is_pair = list(data.columns) == [x.name, y.name] and x.kind != "category" and y.kind == "number"
    return is_pair and not len(data.exclude) and len(data.all_rows) <= MAX_DRAWN_POINTS


def as_points(source: Source, data: Dataset) -> Points:
    """A small one-feature data set, ready to be edited by hand."""
    x_name, y_name = data.columns
    frame = data.frame[[x_name, y_name]].replace([np.inf, -np.inf], np.nan)
    if isinstance(source, Recipe):  # seventeen random digits a value would not fit in a link
        frame = frame.apply(lambda column: column.round(3 - int(np.floor(np.log10(np.ptp(column) or 1)))))
    kind = kind_of(frame[x_name])
    empty = Points((), (), x_name, y_name, x_is_date=kind == "date", x_is_time=kind == "time")
    return empty.with_table(frame, is_private(source))
