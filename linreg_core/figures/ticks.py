"""Round places along an axis, and their labels."""

import math

import numpy as np

from linreg_core.common.words import number_text
from linreg_core.data.column import Column, as_dates
from linreg_core.figures.marks import Chart

_CLOCK_STEPS = (15, 30, 60, 120, 300, 600, 900, 1_800, 3_600, 7_200, 10_800, 21_600, 43_200, 86_400)


def ticks_of(axis: Chart, most: int) -> dict[float, str]:
    """At most about `most`. On a logarithmic axis, a place is the logarithm of its value."""
    low, high = axis["range"]
    ticks: dict[float, str]
    if "ticks" in axis:
        ticks = dict(enumerate(axis["ticks"]))
    elif axis.get("log"):
        ticks = _logarithmic(low, high, most)
    elif axis.get("date"):
        ticks = _dates(low, high, most)
    elif axis.get("time"):
        least, clock = (high - low) / most, Column("", "time", low, high)
        step = next((each for each in _CLOCK_STEPS if each >= least > 10), _round_step(least))
        ticks = {at: clock.write(at, 2) for at in _multiples(low, high, step)}
    else:
        step = max(_round_step((high - low) / most), axis.get("whole", 0))
        ticks = {at: number_text(at, 12) for at in _multiples(low, high, step)}
    return {float(at): text for at, text in ticks.items() if low <= at <= high}


def _round_step(least: float) -> float:
    decade = 10.0 ** math.floor(math.log10(least))
    return next(decade * each for each in (1, 2, 5, 10, 20) if decade * each >= least)


def _multiples(low: float, high: float, step: float) -> list[float]:
    return [step * times for times in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _logarithmic(low: float, high: float, most: int) -> dict[float, str]:
    if high - low < 0.8:
        values = _multiples(10**low, 10**high, _round_step((10**high - 10**low) / most))
    else:
        decades = _multiples(low - 1, high, max(1, _round_step((high - low) / most)))
        values = [
            digit * 10.0**decade for decade in decades for digit in ((1, 2, 5) if high - low < 3 else (1,))
        ]
    return {math.log10(value): number_text(value, 7) for value in values}


def _dates(low: float, high: float, most: int) -> dict[float, str]:
    """Whole years, months, days or minutes: the largest unit of which the axis spans a few."""
    unit = "Y" if high - low > 1_100 else "M" if high - low > 90 else "D" if high - low > 3 else "m"
    first, last = as_dates(np.array([low, high])).astype(f"datetime64[{unit}]").astype(np.int64).tolist()
    step = max(1, _round_step((last - first + 1) / (most if unit == "Y" else 4)))
    dates = np.array(_multiples(first, last, step), np.int64).astype(f"datetime64[{unit}]")
    days = dates.astype("datetime64[m]").astype(np.int64) / 1_440
    return {day: str(date).replace("T", " ") for day, date in zip(days, dates, strict=True)}
