"""Small public data sets. Links name them, so a released sample's key and values never change."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd

from linreg_core.common.errors import InputError
from linreg_core.data.reading import read_table


@dataclass(frozen=True)
class SampleInfo:
    title: str
    shows: str
    credit: str
    target: str = "y"
    features: tuple[str, ...] = ("x",)


_ANSCOMBE = "F. J. Anscombe, Graphs in Statistical Analysis, The American Statistician 27 (1973)."

SAMPLES = {
    "nine": SampleInfo(
        "Nine points",
        "A weak trend far from the origin, which makes unscaled training crawl along a ravine.",
        "A small teaching example that comes with Linreg Lab.",
    ),
    "anscombe1": SampleInfo(
        "Anscombe I", "The first of four sets that share one line and one R²: an ordinary scatter.", _ANSCOMBE
    ),
    "anscombe2": SampleInfo(
        "Anscombe II", "The same line as the other three, through a plain curve.", _ANSCOMBE
    ),
    "anscombe3": SampleInfo("Anscombe III", "The same line again, tilted by one outlier.", _ANSCOMBE),
    "anscombe4": SampleInfo("Anscombe IV", "The same line again, decided by one far point alone.", _ANSCOMBE),
    "penguins": SampleInfo(
        "Palmer penguins",
        "Body mass from flipper length, with species and sex as categories and a few missing values.",
        "Kristen Gorman and Palmer Station LTER, packaged by Allison Horst and Alison Hill. CC0.",
        "body_mass_g",
        ("flipper_length_mm",),
    ),
    "longley": SampleInfo(
        "Longley's economy",
        "Six US economic series so alike that careless arithmetic gets their coefficients wrong.",
        "J. W. Longley, Journal of the American Statistical Association 62 (1967). Public domain.",
        "employment",
        ("price index", "GNP", "unemployed", "armed forces", "population", "year"),
    ),
    "co2": SampleInfo(
        "Mauna Loa CO₂",
        "Weekly carbon dioxide from 1958 to 2001: a rise that bends upward, so degree 2 beats a line.",
        "C. D. Keeling and T. P. Whorf (2004), Carbon Dioxide Information Analysis Center. Public domain.",
        "CO₂ (ppm)",
        ("date",),
    ),
    "planets": SampleInfo(
        "The planets",
        "Distance from the Sun in millions of km, and the orbit's period in days: a curve that logs "
        "straighten.",
        "NASA's Planetary Fact Sheet, by David R. Williams. Public domain.",
        "period",
        ("distance",),
    ),
    "engel": SampleInfo(
        "Income and food spending",
        "235 Belgian households in 1857: the richer spend more on food, and differ more in how much.",
        "Ernst Engel (1857), as used by Koenker and Bassett (1982), in francs to two decimals. Public "
        "domain.",
        "food spending",
        ("income",),
    ),
}


def sample_info(name: str) -> SampleInfo:
    if not isinstance(name, str) or name not in SAMPLES:
        raise InputError(f"There is no sample named {name!r:.40}. Choose one of {', '.join(SAMPLES)}.")
    return SAMPLES[name]


def load_sample(name: str) -> pd.DataFrame:
    """A small public data set.

    Args:
        name: A key of `SAMPLES`, such as "penguins", "longley" or "anscombe3".
    """
    sample_info(name)
    return _read(name).copy(deep=False)


@cache
def _read(name: str) -> pd.DataFrame:
    return read_table(Path(__file__).with_name("sample_files") / f"{name}.csv").frame
