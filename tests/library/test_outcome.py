import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr

DEFAULT = lr.Dataset(lr.generate(), "y", ["x"])
NINE = lr.Dataset(lr.load_sample("nine"), "y", ["x"])
FIVES = lr.Dataset(pd.DataFrame({"x": np.arange(5.0, 41, 5), "y": np.arange(2.0, 17, 2)}), "y", ["x"])


def test_divergence_stops_early_and_names_the_stable_rate():
    run = lr.train(FIVES, lr.Settings(learning_rate=0.01, scaling="none"))
    assert run.outcome.status == "diverged" and run.epochs < 10
    assert "0.00157" in run.outcome.message
    assert run.loss[-1] > 1e6 * run.loss[0] >= run.loss[-2]


def test_an_overflow_is_divergence_with_only_finite_losses():
    data = lr.Dataset(lr.generate(spread=1e9), "y", ["x"], degree=10)
    run = lr.train(data, lr.Settings(scaling="none", start="zeros"))
    assert run.outcome.status == "diverged" and np.isfinite(run.loss).all()


@pytest.mark.parametrize("name", ["sgd", "momentum", "nesterov", "proximal_sgd"])
@pytest.mark.parametrize("l2", [0, 5])
def test_the_stable_rate_is_the_real_edge(name, l2):
    settings = lr.Settings(name, epochs=10_000, scaling="none", l2=l2)
    limit = lr.train(NINE, settings).problem.stable_rate
    assert lr.train(NINE, replace(settings, learning_rate=0.99 * limit)).outcome.status == "converged"
    assert lr.train(NINE, replace(settings, learning_rate=1.01 * limit)).outcome.status == "diverged"


def test_a_flat_loss_far_from_the_optimum_is_not_converged():
    frame = pd.DataFrame({"year": np.arange(2000.0, 2020), "y": np.arange(20.0)})
    run = lr.train(lr.Dataset(frame, "y", ["year"]), lr.Settings(learning_rate=1e-7, scaling="none"))
    assert run.loss[-1] == pytest.approx(run.loss[-50], rel=1e-8)
    assert (run.outcome.status, run.outcome.reason) == ("unfinished", "descending")
    assert "Decorrelate" in run.outcome.message


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        (lr.Settings(epochs=5), "descending"),
        (lr.Settings("momentum", epochs=7), "descending"),
        (lr.Settings("adam", 0.001), "descending"),
        (lr.Settings(learning_rate=1e-4, epochs=5, batch_size=10), "descending"),
        (lr.Settings("adagrad", 0.5, epochs=20, batch_size=4), "descending"),
        (lr.Settings(learning_rate=1.0), "oscillating"),
        (lr.Settings("rmsprop"), "oscillating"),
        (lr.Settings(l1=2), "oscillating"),
        (lr.Settings(learning_rate=1.001), "growing"),
        (lr.Settings(batch_size=4), "batch noise"),
        (lr.Settings("adam", epochs=30, batch_size=16), "batch noise"),
    ],
)
def test_only_descending_runs_are_helped_by_more_epochs(settings, reason):
    run, longer = lr.train(DEFAULT, settings), lr.train(DEFAULT, replace(settings, epochs=2_000))
    assert (run.outcome.status, run.outcome.reason) == ("unfinished", reason)
    now, later = run.problem.gap(run.weights[-5:]).mean(), longer.problem.gap(longer.weights[-50:]).mean()
    assert (later < now / 10) == (reason == "descending")


def test_the_promised_number_of_epochs_is_enough_and_needed():
    message = lr.train(DEFAULT, lr.Settings("momentum", epochs=10)).outcome.message
    epochs = int(re.search(r"(\d+) epochs would get there", message)[1])
    assert lr.train(DEFAULT, lr.Settings("momentum", epochs=epochs)).outcome.status == "converged"
    assert lr.train(DEFAULT, lr.Settings("momentum", epochs=epochs - 1)).outcome.status == "unfinished"


def test_converged_means_within_a_millionth_of_the_variance():
    run = lr.train(DEFAULT)
    excess = (run.loss - run.loss[-1]) / DEFAULT.train.y.var()
    assert excess[run.outcome.converged_at] <= 1e-6 < excess[run.outcome.converged_at - 1]


def test_one_step_on_a_round_bowl_is_explained():
    assert "round bowl" in lr.train(NINE, lr.Settings(learning_rate=0.5)).outcome.message


def test_a_run_cut_short_is_stopped_and_is_the_start_of_the_full_run():
    settings = lr.Settings(learning_rate=1e-4, epochs=3_000)
    training = lr.Training(DEFAULT, settings)
    assert training.advance()
    part = training.run()
    assert part.outcome.status == "stopped" and 0 < part.epochs < 3_000
    np.testing.assert_array_equal(part.weights, lr.train(DEFAULT, settings).weights[: part.epochs + 1])


def test_the_opening_line_is_visibly_wrong():
    start = lr.train(DEFAULT).model_at(0)
    assert start.coefficients["x"] < 0 and abs(start.intercept - 0.78) > 0.2
