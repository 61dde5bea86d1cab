from dataclasses import replace

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.analysis.comparison import affordable, unstable

NINE = lr.Dataset(lr.load_sample("nine"), "y", ["x"])


@pytest.mark.parametrize(
    "settings", [lr.Settings(epochs=60), lr.Settings(epochs=8, batch_size=4, l1=0.1), lr.Settings(epochs=3)]
)
def test_a_sweep_equals_separate_runs(settings):
    swept = lr.sweep(NINE, settings, ["nesterov", "adam", "proximal_sgd"])
    assert len(swept) == 3 * 32 and swept.diverged.any()
    for row in swept[::3].itertuples():
        run = lr.train(NINE, replace(settings, optimizer=row.optimizer, learning_rate=row.learning_rate))
        assert row.diverged == (run.outcome.status == "diverged")
        if not row.diverged:
            assert row.loss == pytest.approx(run.loss[-1], rel=1e-6)
            assert (None if np.isnan(row.converged_at) else row.converged_at) == run.outcome.converged_at


def test_a_good_rate_is_found_even_below_the_sliders_range():
    assert lr.good_rate(NINE, lr.Settings()) == 0.5
    far = lr.Dataset(lr.generate(spread=1e6), "y", ["x"])
    settings = lr.Settings(scaling="none", intercept=False)
    assert (
        lr.train(far, replace(settings, learning_rate=lr.good_rate(far, settings))).outcome.status
        == "converged"
    )


@pytest.mark.parametrize(
    "settings",
    [
        lr.Settings(learning_rate=0.001, epochs=2_000, batch_size=1),
        lr.Settings("momentum", 1e-4, 10_000, 2, "none"),
        lr.Settings("nesterov", 1e-4, 1, 1, "standardize"),
    ],
)
@pytest.mark.parametrize("degree", [1, 5])
def test_the_rate_that_the_page_offers_works_with_the_users_own_settings(settings, degree):
    data = lr.Dataset(lr.generate(), "y", ["x"], degree)
    offered = lr.good_rate(data, affordable(data, settings, optimizers=1))
    run = lr.train(data, replace(settings, learning_rate=offered))
    assert run.outcome.status != "diverged" and run.outcome.reason != "growing" and run.loss[-1] < run.loss[0]


def test_a_short_sweep_still_marks_the_rates_that_would_diverge():
    settings = lr.Settings(epochs=1, scaling="none", start=([-0.106], 3.31))  # on the ravine's floor
    swept = lr.sweep(NINE, settings, ["sgd"], [0.02, 0.026, 0.03])
    later = lr.sweep(NINE, replace(settings, epochs=2_000), ["sgd"], [0.02, 0.026, 0.03])
    assert list(unstable(NINE, settings, swept)) == list(later.diverged) != list(swept.diverged)


def test_a_race_has_one_start_across_scalings_and_seeds():
    entries = [
        lr.Settings(),
        lr.Settings(scaling="none", learning_rate=0.01),
        lr.Settings(start="ones", seed=3),
    ]
    assert [run.loss[0] for run in lr.race(NINE, entries)] == pytest.approx([lr.train(NINE).loss[0]] * 3)
    with pytest.raises(lr.InputError, match="1 to 10"):
        lr.race(NINE, entries * 4)


@pytest.mark.parametrize("settings", [lr.Settings(scaling="none"), lr.Settings(l1=0.4, l2=0.1)])
def test_contours_lie_at_their_height(settings):
    problem = lr.train(
        lr.Dataset(lr.generate(features=3, correlation=0.7), "y", ["x1", "x2", "x3"]), settings
    ).problem
    heights = np.array([0.05, 2.0])
    curves = problem.objective.on_slice([3, 1], problem.objective.contours([3, 1], heights, view_size=10))
    found = (
        problem.objective.value(curves) - problem.objective.value(problem.objective.optimum)
    ) / problem.objective.scale
    np.testing.assert_allclose(found, np.broadcast_to(heights[:, None], found.shape), rtol=2e-3)
