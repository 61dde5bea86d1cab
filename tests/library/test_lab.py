"""A calibration, as in D. Harvey, Analytical Chemistry 2.1, section 5.4."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import linreg_core as lr
from linreg_core.common.words import plus_minus

HARVEY = pd.DataFrame(
    {
        "x": np.arange(6) / 10,
        "y": [0, 12.36, 24.83, 35.91, 48.79, 60.42],
        "s": [0.02, 0.02, 0.07, 0.13, 0.22, 0.33],
    }
)


def evaluated(frame, target="y", features=("x",), **options):
    return lr.evaluate(lr.train(lr.Dataset(frame, target, features, **options)))


def test_the_calibration_with_and_without_its_standard_deviations():
    plain, weighted = evaluated(HARVEY), evaluated(HARVEY, sigma="s")
    assert list(plain.inference.table().loc["x"][:2]) == pytest.approx([120.7057, 0.9641], abs=5e-5)
    assert plain.results()["x"] == "120.7 ± 1.0" and plain.results(0.95)["x"] == "120.7 ± 2.7"
    assert plain.inference.chi_squared is None
    slope = weighted.inference.table().loc["x", ["estimate", "std_error", "std_error_from_sigma"]]
    assert list(slope) == pytest.approx([122.6411, 0.9359, 0.2017], abs=5e-5)
    assert weighted.inference.chi_squared == pytest.approx(86.09, abs=5e-3)


def test_a_concentration_from_three_readings():
    [found] = evaluated(HARVEY).find_x(np.mean([29.32, 29.16, 29.51]), repeats=3)
    assert plus_minus(found.x, found.std_error) == "0.2413 ± 0.0024" and not found.extrapolated
    assert [found.x - found.low, found.high - found.x] == pytest.approx([0.007, 0.007], abs=5e-4)


@pytest.mark.parametrize(
    ("features", "formula"), [(["x"], "x"), (["x", "x^2"], "x + I(x**2)"), (["log(x + 1)"], "np.log(x + 1)")]
)
def test_the_interval_of_x_ends_where_y_leaves_the_prediction_interval(features, formula):
    [found] = evaluated(HARVEY, features=features, sigma="s").find_x(40, level=0.9, weight=25)
    oracle = smf.wls(f"y ~ {formula}", HARVEY, weights=HARVEY.s**-2).fit()
    places = pd.DataFrame({"x": [found.low, found.x, found.high]})
    band = oracle.get_prediction(places, weights=25).summary_frame(0.1)
    assert [band.obs_ci_upper[0], band["mean"][1], band.obs_ci_lower[2]] == pytest.approx([40] * 3)


def test_a_curve_may_give_two_answers_or_none_and_a_flat_line_no_bounds():
    arch = evaluated(lr.load_sample("anscombe2"), degree=2)
    assert len(arch.find_x(9)) == 2 and not arch.find_x(20) and arch.find_x(0)[0].extrapolated
    [vague] = evaluated(lr.generate(12, slope=0.001)).find_x(0.78)
    assert (vague.low, vague.high) == (-np.inf, np.inf)
    [exact] = evaluated(HARVEY.assign(y=lambda f: 2 * f.x)).find_x(0.4)
    assert [exact.low, exact.x, exact.high] == pytest.approx([0.2] * 3)
    with pytest.raises(lr.InputError, match="one column"):
        evaluated(HARVEY, features=["x", "s"]).find_x(3)


@pytest.mark.parametrize(
    ("value", "margin", "text"),
    [
        (0.827, 0.119, "0.83 ± 0.12"),
        (0.827, 0.367, "0.8 ± 0.4"),
        (-0.02, 0.97, "0.0 ± 1.0"),
        (-5780.8, 305.8, "−5,780 ± 310"),
        (6.674e-11, 1.5e-13, "(6.674 ± 0.015)e-11"),
        (2.998e8, 4e5, "(2.998 ± 0.004)e8"),
        (2.0, 1e-16, "2 ± 0"),
        (2.0, np.nan, "2"),
    ],
)
def test_a_result_ends_where_its_margin_does(value, margin, text):
    assert plus_minus(value, margin) == text


@pytest.mark.parametrize(
    ("x", "y", "feature", "target", "units"),
    [
        ("c [mg/L]", "Signal (mV)", "{}", "{}", ["mV", "mV/(mg/L)"]),
        ("t / s", "d (m)", "{}^2", "{}", ["m", "m/s²"]),
        ("T (K)", "k (1/s)", "1/{}", "log({} + 1)", ["", "K"]),
        ("t (s)", "N", "{}", "log({} + 1)", ["", "per s"]),
        ("L (m)", "T (s)", "{}", "{}^2", ["s²", "s²/m"]),
        ("T (°C)", "p (kPa)", "{} + 273.15", "{}", ["kPa", ""]),
        ("x (2)", "price (estimated)", "{}", "{}", ["", ""]),
    ],
)
def test_units_come_from_the_headings(x, y, feature, target, units):
    frame = (HARVEY + 1).rename(columns={"x": x, "y": y})
    assert list(evaluated(frame, target.format(f"`{y}`"), [feature.format(f"`{x}`")]).units) == units
