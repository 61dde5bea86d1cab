import random
import re
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import linreg_core as lr
from linreg_core.data.samples import SAMPLES

DEFAULT = lr.Dataset(lr.generate(), "y", ["x"])
NINE = lr.Dataset(lr.load_sample("nine"), "y", ["x"])
FIVES = lr.Dataset(pd.DataFrame({"x": np.arange(5.0, 41, 5), "y": np.arange(2.0, 17, 2)}), "y", ["x"])
LONGLEY = lr.Dataset(lr.load_sample("longley"), "employment", SAMPLES["longley"].features)


def best_loss(data):
    rows = data.train
    inputs = np.column_stack([np.ones(len(rows)), *(x - x.mean() for x in rows.values)])
    return np.linalg.lstsq(inputs, rows.y)[1][0] / len(rows)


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
    limit = lr.train(NINE, settings).problem.objective.stable_rate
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
        (lr.Settings(batch_size=4), "batch noise"),
        (lr.Settings("adam", epochs=30, batch_size=16), "batch noise"),
    ],
)
def test_only_descending_runs_are_helped_by_more_epochs(settings, reason):
    run, longer = lr.train(DEFAULT, settings), lr.train(DEFAULT, replace(settings, epochs=2_000))
    assert (run.outcome.status, run.outcome.reason) == ("unfinished", reason)
    now, later = (
        run.problem.objective.gap(run.weights[-5:]).mean(),
        longer.problem.objective.gap(longer.weights[-50:]).mean(),
    )
    assert (later < now / 10) == (reason == "descending")


def test_the_promised_number_of_epochs_is_enough_and_needed():
    message = lr.train(DEFAULT, lr.Settings("momentum", epochs=10)).outcome.message
    epochs = int(re.search(r"(\d+) epochs would get there", message)[1])
    assert lr.train(DEFAULT, lr.Settings("momentum", epochs=epochs)).outcome.status == "converged"
    assert lr.train(DEFAULT, lr.Settings("momentum", epochs=epochs - 1)).outcome.status == "unfinished"


def test_converged_means_within_a_millionth_of_the_best_loss():
    run = lr.train(DEFAULT)
    excess = run.loss / best_loss(DEFAULT) - 1
    assert excess[run.outcome.converged_at] <= 1e-6 < excess[run.outcome.converged_at - 1]


def test_where_the_best_loss_is_zero_converged_means_within_rounding():
    data = lr.Dataset(lr.generate(noise=0, intercept=0), "y", ["x"])
    assert "practically 0" in lr.train(data, lr.Settings(epochs=60)).outcome.message
    run = lr.train(data)
    assert "exact" in run.outcome.message and run.model.equation() == "y = 0.22·x + 0"


def fuel():
    draw = np.random.RandomState(0)
    miles = draw.uniform(50, 900, 40)
    frame = pd.DataFrame({"miles": miles, "km": (miles * 1.609344).round()})
    return lr.Dataset(frame.assign(litres=miles / 9 + draw.normal(0, 0.05, 40)), "litres", ["miles", "km"])


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        (LONGLEY, lr.Settings("momentum", epochs=5_000, scaling="standardize")),
        (LONGLEY, lr.Settings("momentum", epochs=9_000, scaling="standardize")),
        (fuel(), lr.Settings(scaling="standardize")),
        (lr.Dataset(lr.generate(noise=1e-5), "y", ["x"]), lr.Settings("momentum", epochs=150)),
    ],
)
def test_another_fit_is_not_passed_off_as_the_exact_one(data, settings):
    run = lr.train(data, settings)
    assert "exact" not in run.outcome.message
    assert lr.evaluate(run).is_least_squares == (run.loss[-1] <= best_loss(data) * (1 + 1e-6))


def test_a_converged_run_with_other_digits_names_them():
    run = lr.train(LONGLEY, lr.Settings("momentum", epochs=9_000, scaling="standardize"))
    ours, best = re.search(
        r"intercept is −(\S+), where the best fit has −(\S+)\.", run.outcome.message
    ).groups()
    assert run.model.equation().endswith(ours) and lr.least_squares(LONGLEY).equation().endswith(best)


def random_run(seed):
    choose = random.Random(seed)
    frame = lr.generate(
        choose.choice([12, 60]),
        noise=choose.choice([0, 1e-5, 0.1, 1]),
        features=choose.randint(1, 2),
        correlation=choose.choice([0, 0.99]),
        seed=seed,
    )
    data = lr.Dataset(frame + choose.choice([0, 2]), "y", frame.columns[:-1], choose.choice([1, 1, 3, 5]))
    settings = lr.Settings(
        choose.choice(["sgd", "sgd", "momentum", "nesterov", "adam", "proximal_sgd"]),
        choose.choice([0.001, 0.01, 0.1, 0.5, 1.5]),
        choose.choice([2, 10, 60, 300]),
        scaling=choose.choice(["decorrelate", "standardize", "none"]),
    )
    return lr.train(data, settings)


def test_every_claim_of_a_verdict_holds_on_random_runs():
    claims = Counter()
    for run in map(random_run, range(400)):
        message, best = run.outcome.message, lr.least_squares(run.data)
        lowest = np.mean((best.predict_values(run.data.train.values) - run.data.train.y) ** 2)

        def after(epochs, run=run):
            return lr.train(run.data, replace(run.settings, epochs=epochs)).outcome.status

        if run.outcome.status == "converged":
            assert ("exact" in message) == (run.model.equation() == best.equation())
            assert run.loss[-1] <= lowest * (1 + 1.001e-6) + 1e-22
            claims["converged"] += 1
        if found := re.search(r"is ([\d.e-]+)% above the best possible", message):
            assert float(found[1]) == pytest.approx(100 * (run.loss[-1] / lowest - 1), rel=0.051)
            claims["share"] += 1
        if found := re.search(r"is ([\d.e,]+) times the best possible", message):
            assert float(found[1].replace(",", "")) == pytest.approx(run.loss[-1] / lowest, rel=0.0051)
            claims["multiple"] += 1
        if (found := re.search(r"needs about ([\d,]+) epochs", message)) and len(found[1]) < 7:
            epochs = int(found[1].replace(",", ""))
            assert (after(int(0.9 * epochs)), after(int(1.01 * epochs))) == ("unfinished", "converged")
            claims["about"] += 1
        if found := re.search(r"needs more than ([\d,]+) epochs", message):
            assert after(int(found[1].replace(",", ""))) == "unfinished"
            claims["more"] += 1
        if found := re.search(r"best possible \(([\d.e,-]+)\)", message):
            assert float(found[1].replace(",", "")) == pytest.approx(lowest, rel=1e-3)
        if run.outcome.reason == "growing":
            assert run.loss[-1] <= run.loss[0]
    assert len(claims) == 5 and min(claims.values()) >= 10


def test_no_number_of_epochs_is_guessed_from_a_trend():
    data = lr.Dataset(lr.generate(), "y", ["x"], degree=10)
    run = lr.train(data, lr.Settings(learning_rate=0.001, scaling="none", start="zeros"))
    assert "over a million" in run.outcome.message


@pytest.mark.parametrize(
    "settings",
    [
        lr.Settings(learning_rate=1.5, epochs=10),
        lr.Settings(learning_rate=1.5, epochs=1),
        lr.Settings(learning_rate=1.001),
        lr.Settings(learning_rate=1.2, epochs=3, l1=0.01),
        lr.Settings(learning_rate=1.5, epochs=2, batch_size=250),
    ],
)
def test_growing_and_worse_than_the_start_is_diverged_however_few_the_epochs(settings):
    run = lr.train(DEFAULT, settings)
    assert run.outcome.status == "diverged" and run.loss[0] < run.loss[-1] < 1e6 * run.loss[0]
    with pytest.raises(lr.InputError, match="diverged"):
        lr.export(run, "json")


def test_an_unstable_run_that_is_still_below_its_start_is_unfinished():
    best = lr.least_squares(NINE)
    along_the_floor = ([best.coefficients["x"] - 0.15], best.intercept + 1)
    run = lr.train(NINE, lr.Settings(learning_rate=0.0252, epochs=5, scaling="none", start=along_the_floor))
    assert (run.outcome.status, run.outcome.reason) == ("unfinished", "growing") and run.loss[-1] < run.loss[
        0
    ]


def test_an_overshoot_or_noise_above_the_start_is_not_diverged():
    assert "overshot" in lr.train(DEFAULT, lr.Settings("adam", 10, 3)).outcome.message
    large = lr.Dataset(lr.generate(60_000), "y", ["x"])
    noisy = lr.train(large, lr.Settings(epochs=1, batch_size=4, start=lr.least_squares(large).as_start()))
    assert noisy.loss[-1] > noisy.loss[0] and noisy.outcome.reason == "batch noise"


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
