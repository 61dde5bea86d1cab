import numpy as np
import pandas as pd
import pytest
import scipy
import statsmodels.api as sm

import linreg_core as lr
from linreg_core.analysis import luck
from linreg_core.analysis.refitting import on_rows
from linreg_core.analysis.resampling import Bootstrap, NewSamples, Shuffle, resampling
from linreg_core.common.progress import finished
from linreg_core.data.generator import Recipe
from tests.library.test_terms import cars


def test_the_bootstrap_interval_is_scipys():
    frame = lr.generate(80, noise_growth=0.4)
    ours = lr.resample(lr.Dataset(frame, "y", "x"), 20_000)

    def slope(x, y, axis):
        x = x - x.mean(axis, keepdims=True)
        return (x * y).sum(axis) / (x * x).sum(axis)

    theirs = scipy.stats.bootstrap(
        (frame.x, frame.y), slope, n_resamples=20_000, paired=True, method="percentile", rng=0
    )
    assert list(ours) == ["intercept", "x"] and ours.x.std() == pytest.approx(theirs.standard_error, rel=0.03)
    np.testing.assert_allclose(
        luck.percentile_interval(ours.x, 0.95), theirs.confidence_interval, atol=0.1 * theirs.standard_error
    )


def test_shuffling_gives_the_p_value_of_a_t_test():
    data = lr.Dataset(frame := lr.generate(60, slope=0.04), "y", "x")
    is_extreme = luck.as_extreme(
        lr.resample(data, 10_000, "shuffle").x, lr.least_squares(data).coefficients.x, 0
    )
    assert luck.p_value(is_extreme) == pytest.approx(
        scipy.stats.linregress(frame.x, frame.y).pvalue, abs=0.015
    )


@pytest.mark.parametrize("kind", [Bootstrap, Shuffle])
@pytest.mark.parametrize("settings", [{}, {"intercept": False}, {"l1": 0.1}, {"loss": "quantile"}], ids=str)
def test_each_row_is_the_exact_fit_of_its_sample(kind, settings):
    data, settings = (
        lr.Dataset(cars(), "y", ["a", "log(b)", "g"], 2, 0.25, weights="w"),
        lr.Settings(**settings),
    )
    sampler = kind(data, len(data.train), 5)
    found = finished(resampling(sampler, settings, 120))
    for number in (0, 119):
        rows = sampler.sample(number)
        model = lr.exact(own := on_rows(data, rows), settings)
        np.testing.assert_allclose(
            found.coefficients[number], [model.intercept, *model.coefficients], 1e-6, 1e-9
        )
        assert set(rows.y) <= set(data.train.y)
        if settings.aims_at_least_squares:
            errors = lr.evaluate(lr.train(own, settings)).inference.table().std_error
            np.testing.assert_allclose(found.errors[number, not settings.intercept :], errors, 1e-6)


@pytest.mark.parametrize("intercept", [True, False])
def test_a_sample_too_large_to_share_a_batch_is_fitted_as_statsmodels_fits_it(intercept):
    data = lr.Dataset(lr.generate(30_000, features=2), "y", ["x1", "x2"])
    sampler = Bootstrap(data, len(data.train), 5)
    assert sampler.at_once == 1
    found, rows = finished(resampling(sampler, lr.Settings(intercept=intercept), 2)), sampler.sample(1)
    X = np.column_stack(rows.values)
    fit = sm.OLS(rows.y, sm.add_constant(X) if intercept else X).fit()
    np.testing.assert_allclose(found.coefficients[1, not intercept :], fit.params, 1e-9)
    np.testing.assert_allclose(found.errors[1, not intercept :], fit.bse, 1e-9)


def test_more_samples_begin_with_the_same_ones():
    data = lr.Dataset(lr.generate(), "y", "x")
    pd.testing.assert_frame_equal(lr.resample(data, 10, seed=4), lr.resample(data, 250, seed=4)[:10])
    assert not lr.resample(data, 10, seed=5).equals(lr.resample(data, 10, seed=4))


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_a_sample_with_a_constant_column_or_a_missing_level_is_counted(loss):
    lonely_x, lonely_level = (
        lr.load_sample("anscombe4"),
        lr.generate(11).assign(x=["a"] + ["b"] * 5 + ["c"] * 5),
    )
    for frame in (lonely_x, lonely_level):
        found = lr.resample(lr.Dataset(frame, "y", "x"), 200, settings=lr.Settings(loss=loss))
        assert (
            found.attrs["skipped"]
            == found.isna().all(axis=1).sum()
            == pytest.approx(200 * (10 / 11) ** 11, abs=20)
        )
        assert found.abs().max().max() < 30


@pytest.mark.parametrize(
    ("recipe", "missed"),
    [(Recipe(), 0.05), (Recipe(features=2, curvature=0.3), 0.05), (Recipe(noise_growth=0.8), 0.2)],
)
def test_intervals_miss_as_often_as_they_should_unless_the_spread_is_uneven(recipe, missed):
    data = lr.Dataset(recipe.frame(), "y", recipe.feature_names, degree=1 + bool(recipe.curvature))
    found = finished(resampling(NewSamples(data, 25, 0, recipe), lr.Settings(), 4_000))
    truth, (low, high) = (
        luck.true_coefficients(data, found.basis, recipe)[1],
        luck.intervals(found, 1, 0.95).T,
    )
    assert truth == pytest.approx(0.22) and np.mean((low > truth) | (high < truth)) == pytest.approx(
        missed, rel=0.25
    )


def test_a_line_through_a_curve_has_bias_and_a_high_degree_has_variance():
    recipe = Recipe(curvature=0.3)

    def parts(degree):
        data = lr.Dataset(recipe.frame(), "y", "x", degree)
        found = finished(resampling(NewSamples(data, 200, 0, recipe), lr.Settings(), 500))
        assert (luck.true_coefficients(data, found.basis, recipe) is None) == (degree == 1)
        return luck.bias_and_variance(data, recipe, found)

    (line_bias, _), (right_bias, right_variance), (_, high_variance) = map(parts, (1, 2, 6))
    assert line_bias == pytest.approx(0.09 * 2 * 0.5**4, rel=0.3) and right_bias < 1e-5
    assert right_variance == pytest.approx(3 * 0.01 / 200, rel=0.25) and high_variance > 2 * right_variance


@pytest.mark.parametrize(
    ("arguments", "said"),
    [({"times": 0}, "from 1 to"), ({"method": "new"}, "bootstrap"), ({"seed": -1}, "Seed")],
)
def test_bad_arguments_are_refused(arguments, said):
    with pytest.raises(lr.InputError, match=said):
        lr.resample(lr.Dataset(lr.generate(), "y", "x"), **arguments)
