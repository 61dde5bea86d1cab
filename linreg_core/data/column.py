"""How a column of the user's table becomes numbers."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
import pandas as pd
import pyarrow as pa

from linreg_core.common.arrays import Array
from linreg_core.common.errors import InputError
from linreg_core.common.limits import MAX_MAGNITUDE
from linreg_core.common.words import number_text
from linreg_core.data.reading.values.categories import answer_of
from linreg_core.data.reading.values.times import HOUR, MINUTE, Clock, time_text

Kind = Literal["number", "date", "time", "category"]

_NUMERIC = {"floating", "integer", "mixed-integer-float", "decimal", "boolean", "empty"}
_DATED = {"datetime64", "datetime", "date"}
_TIMED = {"timedelta64", "timedelta", "time"}
_MAX_TIME_DECIMALS = 6
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896  # 0001-01-01 and 9999-12-31


def find_column(frame: pd.DataFrame, name: str) -> pd.Series:
    positions = [position for position, label in enumerate(frame.columns) if str(label) == name]
    if len(positions) > 1:
        raise InputError(f'The table has {len(positions)} columns named "{name}". Rename all but one.')
    if not positions:
        known = ", ".join(f'"{label}"' for label in frame.columns[:12])
        more = " and more" if len(frame.columns) > 12 else ""
        raise InputError(f'The table has no column "{name}". It has {known or "no columns"}{more}.')
    return frame.iloc[:, positions[0]]


def kind_of(column: pd.Series) -> Kind:
    inferred = pd.api.types.infer_dtype(column)
    if inferred in _TIMED:
        return "time"
    return "number" if inferred in _NUMERIC else "date" if inferred in _DATED else "category"


def as_numbers(column: pd.Series, kind: Kind) -> Array:
    """Floats, with NaN where a value is missing. Dates count days since 1970-01-01, and times seconds."""
    if column.dtype == np.float64:
        return column.to_numpy()
    if kind == "time" and kind_of(column) not in ("number", "date"):
        return _seconds(column)
    if kind_of(column) == "time":
        raise ValueError("it holds times")
    if kind == "date" and kind_of(column) != "number":
        moments = pd.to_datetime(column, format="ISO8601", utc=True).dt.tz_localize(None)
        return (moments.to_numpy("datetime64[us]") - np.datetime64(0, "us")) / np.timedelta64(1, "D")
    if kind_of(column) == "date":
        raise ValueError("it holds dates")
    return pd.to_numeric(column).to_numpy(np.float64, na_value=np.nan)


def _seconds(column: pd.Series, usual: float = 0.0) -> Array:
    """Times, or text such as 1:23.5. 12:30 is hours or minutes, whichever is nearer to `usual` seconds."""
    if pd.api.types.infer_dtype(column).startswith("timedelta"):
        return (pd.to_timedelta(column) / pd.Timedelta(seconds=1)).to_numpy(np.float64, na_value=np.nan)
    texts = column.astype("str").str.strip()
    clock = Clock.of(pa.array(texts, pa.string(), from_pandas=True))
    in_hours = clock.is_short & (np.abs(clock.seconds) * np.sqrt(MINUTE) < usual)
    seconds = np.where(np.isnan(clock.bare), clock.seconds * np.where(in_hours, MINUTE, 1), clock.bare)
    if (unread := np.isnan(seconds) & (texts.fillna("") != "").to_numpy()).any():
        raise ValueError(f'"{texts[unread].iloc[0]}" is not one')
    return seconds


def as_dates(days: Array, unit: str = "ms") -> np.ndarray:
    """The inverse of `as_numbers`, to the nearest NumPy time `unit`. NaT outside the years 1 to 9999."""
    ticks = np.round(days * (np.timedelta64(1, "D") / np.timedelta64(1, unit)))  # type: ignore[call-overload]
    is_date = (days >= _FIRST_DAY) & (days <= _LAST_DAY)
    return np.where(is_date, ticks, np.nan).astype(f"datetime64[{unit}]")


def with_times_as_text(frame: pd.DataFrame) -> pd.DataFrame:
    """A table to show. Streamlit would write a column of times as "a minute" or "9 hours"."""
    shown = frame.copy(deep=False)
    for name, column in frame.select_dtypes("timedelta").items():
        seconds = as_numbers(column, "time")
        with_hours = bool((np.abs(seconds) >= HOUR).any())
        texts = [None if math.isnan(each) else time_text(each, 6, with_hours) for each in seconds.tolist()]
        shown[name] = pd.array(texts, "str")
    return shown


def as_levels(column: pd.Series) -> tuple[Array, list[str]]:
    """Each row's position among the column's sorted values as text (NaN if missing), and those values."""
    codes, values = pd.factorize(column)
    # A reader that finds only "1" and "2" in a column of categories takes them for 1.0 and 2.0.
    texts = [str(int(v)) if isinstance(v, float) and v.is_integer() else str(v) for v in values.tolist()]
    levels = sorted(set(texts))
    position = {level: index for index, level in enumerate(levels)}
    return np.array([*(position[text] for text in texts), np.nan])[codes], levels


@dataclass(frozen=True)
class Column:
    """One column as a model sees it. `low` and `high` are its range over the training rows."""

    name: str
    kind: Kind
    low: float = 0.0
    high: float = 1.0
    centre: float = 0.0
    scale: float = 1.0
    degree: int = 1  # its highest power, where it is a feature by itself
    levels: tuple[str, ...] = ()  # the first is the baseline

    def input_name(self, level: int | None) -> str:
        return self.name if level is None else f"{self.name} = {self.levels[level]}"

    def centred_on(self, centre: float) -> "Column":
        if self.kind == "category":
            return self
        reach = max(abs(self.low - centre), abs(self.high - centre))
        # Dividing by a power of two loses no digit.
        return replace(self, centre=centre, scale=2.0 ** math.frexp(reach)[1])

    def describing(self, values: Array) -> "Column":
        """With these values' range, and the centre and scale that keep their powers well conditioned."""
        if self.kind == "category":
            return self
        low, high = float(values.min()), float(values.max())
        if max(-low, high) > MAX_MAGNITUDE or 0 < high - low < 1 / MAX_MAGNITUDE:
            raise InputError(
                f'"{self.name}" runs from {low:.3g} to {high:.3g}. Values above {MAX_MAGNITUDE:g} in size, '
                "or "
                f"all within {1 / MAX_MAGNITUDE:g} of each other, cannot be squared safely. Change its unit."
            )
        if low == high:
            return replace(self, low=low, high=high, centre=low)
        # The mean, rounded so that (x − centre) reads well on screen.
        mean = float(values.mean())
        digits = 1 - math.floor(math.log10(2 * min(mean - low, high - mean) or high - low))
        return replace(self, low=low, high=high).centred_on(round(mean, digits) + 0.0)

    @property
    def has_whole_days(self) -> bool:
        """Whether it holds dates with no time of day."""
        return self.kind == "date" and not (self.low % 1 or self.high % 1)

    @property
    def unit(self) -> str | None:
        """What a model counts a date or a time in."""
        return {"date": "day", "time": "second"}.get(self.kind)

    def dates(self, days: Array) -> np.ndarray:
        """Values of a date column as dates, with times of day if the column has them."""
        return as_dates(days, "D" if self.has_whole_days else "s")

    def times(self, seconds: Array) -> list[str | None]:
        """Values of a time column as text, such as 9:05:00 or 1:23.5. None where one is not finite."""
        return [self.write(value) if math.isfinite(value) else None for value in seconds.tolist()]

    def write(self, value: float, digits: int = 4) -> str:
        """One value of this column, for a sentence."""
        if self.kind == "time" and math.isfinite(value):
            # The digits are counted on the column's range, since 9:00:00 is no more precise than 0:00:00.
            whole_digits = math.floor(math.log10(self.high - self.low or 1)) + 1
            decimals = min(max(digits - whole_digits, 0), _MAX_TIME_DECIMALS)
            return time_text(value, decimals, with_hours=max(-self.low, self.high) >= HOUR)
        if self.kind != "date":
            return number_text(value, digits)
        date = self.dates(np.array([value]))[0]
        return (
            f"{number_text(value, digits)} days from 1970" if np.isnat(date) else str(date).replace("T", " ")
        )

    def write_amount(self, amount: float, digits: int = 4) -> str:
        """A difference between two values of this column."""
        number = number_text(amount, digits)
        return f"{number} {self.unit}{'s' * (number != '1')}" if self.unit else number

    def read(self, frame: pd.DataFrame) -> Array:
        """One float for each row: the number, day, second or level's position. NaN if missing."""
        column = find_column(frame, self.name)
        if self.kind != "category":
            try:
                if self.kind == "time" and kind_of(column) == "category":
                    return _seconds(column, usual=(abs(self.low) + abs(self.high)) / 2 * (self.high >= HOUR))
                return as_numbers(column, self.kind)
            except (ValueError, TypeError) as error:
                wanted = {"date": "dates such as 2021-03-04", "time": "times such as 1:23:45"}.get(
                    self.kind, "numbers"
                )
                cause = str(error).splitlines()[0][:80].rstrip(".")
                raise InputError(f'"{self.name}" must hold {wanted}: {cause}.') from None
        codes, levels = as_levels(column)
        positions = list(map(self.position_of, levels))
        for level, position in zip(levels, positions, strict=True):
            if position is None:
                raise InputError(
                    f'"{self.name}" holds "{level}", a category that the model has not seen. '
                    f"It knows {', '.join(self.levels)}."
                )
        known = np.array([*positions, np.nan])
        return known[np.nan_to_num(codes, nan=-1).astype(int)]

    def position_of(self, text: str) -> int | None:
        """Which level the text is, in its own spelling or another such as "YES" for "Yes"."""
        if text in self.levels:
            return self.levels.index(text)
        return self._positions_by_answer.get(answer_of(text))

    @cached_property
    def _positions_by_answer(self) -> dict[str, int]:
        answers = list(map(answer_of, self.levels))
        return {answer: at for at, answer in enumerate(answers) if answers.count(answer) == 1}
