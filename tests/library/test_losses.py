"""Each loss and schedule, against linear programming, SciPy, scikit-learn and Keras."""

import runpy
import shutil
from dataclasses import replace

import keras
import numpy as np
import pandas as pd
import pytest
import scipy
import tensorflow as tf
from sklearn.linear_model import QuantileRegressor

import linreg_core as lr
from linreg_core.training import row_minimum
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.reference import train_plainly
from linreg_core.training.schedules import SCHEDULES
from linreg_core.training.timeline import timeline_of

ON_ROWS = ["absolute", "huber", "quantile"]
NAMES = ["x1", "x2", "x3"]


def table(rows=61, seed=0, **recipe):
    frame = lr.generate(rows, features=3, seed=seed, outliers=0.1, **recipe)
    return frame.assign(w=np.random.RandomState(seed).uniform(0.2, 3, rows))


def plain_loss(settings, errors):
    """Written as the textbooks do."""
    if settings.loss == "huber":
        return scipy.special.huber(settings.huber_delta, errors)
    pinball = np.maximum(settings.quantile * errors, (settings.quantile - 1) * errors)
    return {
        "squared": errors**2,
        "half_squared": errors**2 / 2,
        "absolute": abs(errors),
        "quantile": pinball,
    }[settings.loss]


def distance(run, model):
    """The largest difference of predictions, in the target's robust spreads."""
    frame, spread = run.data.frame, scipy.stats.median_abs_deviation(run.data.train.y, scale="normal")
    return np.abs(run.model.predict(frame) - model.predict(frame)).max() / spread


@pytest.mark.parametrize(
    ("sample", "settings", "line"),
    [
        ("anscombe3", {"loss": "absolute"}, [0.345, 4.01]),
        ("engel", {"loss": "quantile"}, [0.560179, 81.4823]),
        ("engel", {"loss": "quantile", "quantile": 0.9}, [0.686301, 67.3510]),
    ],
)
def test_known_lines(sample, settings, line):
    frame = lr.load_sample(sample)
    data = lr.Dataset(frame, frame.columns[1], frame.columns[0])
    best, run = lr.exact(data, lr.Settings(**settings)), lr.train(data, lr.Settings(**settings))
    assert [*best.coefficients, best.intercept] == pytest.approx(line, rel=1e-4)
    assert run.outcome.status == "converged" and distance(run, best) < 0.01


@pytest.mark.parametrize("seed", range(16))
def test_the_exact_quantile_fit_is_that_of_linear_programming(seed, monkeypatch):
    monkeypatch.setattr(row_minimum, "_FEW_ROWS", 100)  # so that the larger sets go by a sample
    frame, quantile, l1 = (
        table([41, 1_501][seed % 2], seed),
        [0.5, 0.1, 0.93][seed % 3],
        0.02 * (seed % 4 > 1),
    )
    weights, intercept = "w" if seed % 8 > 3 else None, seed % 5 > 0
    settings = lr.Settings(loss="quantile", quantile=quantile, l1=l1, scaling="none", intercept=intercept)
    ours = lr.exact(lr.Dataset(frame, "y", NAMES, weights=weights), settings)
    oracle = QuantileRegressor(quantile=quantile, alpha=l1, fit_intercept=intercept)
    oracle.fit(frame[NAMES], frame.y, frame.w / frame.w.mean() if weights else None)
    np.testing.assert_allclose(
        [ours.intercept, *ours.coefficients], [oracle.intercept_, *oracle.coef_], atol=1e-7
    )
    assert list(ours.coefficients == 0) == list(oracle.coef_ == 0)


@pytest.mark.parametrize("rows", [30, 20_000])
@pytest.mark.parametrize(("delta", "l2"), [(0.001, 0), (0.1, 0.3), (50, 0)])
def test_the_exact_huber_fit_has_no_gradient(rows, delta, l2):
    frame = table(rows)
    settings = lr.Settings(loss="huber", huber_delta=delta, l2=l2, scaling="none")
    model = lr.exact(lr.Dataset(frame, "y", NAMES, weights="w"), settings)
    pulls = np.clip(frame.y - model.predict(frame), -delta, delta) * frame.w / frame.w.sum()
    np.testing.assert_allclose(
        [pulls.sum(), *(pulls @ frame[NAMES] - l2 * model.coefficients)], 0, atol=1e-7 * delta
    )


@pytest.mark.parametrize("loss", ON_ROWS)
def test_choosing_a_loss_is_enough_even_with_a_typing_slip(loss):
    far = 0
    for seed in range(24):
        rows, noise = [15, 41, 501][seed % 3], [0.1, 0.001][seed % 4 > 1]
        frame = lr.generate(rows, features=1 + seed % 2, noise=noise, seed=seed)
        frame.loc[3, "y"] *= 1_000
        data = lr.Dataset(frame * 10.0 ** (seed - 12), "y", frame.columns[:-1])
        run = lr.train(data, lr.Settings(loss=loss))
        if distance(run, lr.exact(data, run.settings)) < 0.01:
            assert run.outcome.status == "converged"
        else:  # few rows can leave a nearly flat valley, and then the verdict must not claim the exact fit
            far += 1
            assert rows < 50 and "exact" not in run.outcome.message
        assert lr.train(data, lr.Settings(loss=loss, epochs=3)).outcome.status == "unfinished"
    assert far <= 1


@pytest.mark.parametrize("loss", LOSSES)
def test_the_loss_is_the_weighted_mean_in_the_datas_units(loss):
    data = lr.Dataset(frame := table(), "y", NAMES, test_share=0.3, weights="w")
    run = lr.train(data, lr.Settings(loss=loss, quantile=0.8, epochs=9))
    for rows, curve in ((data.train, run.loss), (data.test, run.test_loss)):
        part = frame.loc[data.labels(rows)]
        errors = [part.y - run.model_at(epoch).predict(part) for epoch in range(10)]
        np.testing.assert_allclose(
            curve, np.average(plain_loss(run.settings, np.array(errors)), 1, part.w), 1e-9
        )
    assert run.r_squared[-1] == pytest.approx(lr.evaluate(run).metrics.r_squared.iloc[0])


@pytest.mark.parametrize(("number", "name"), list(enumerate(OPTIMIZERS)))
@pytest.mark.parametrize("batch_size", [None, 7])
def test_the_fast_loop_takes_the_plain_loops_steps(number, name, batch_size):
    data = lr.Dataset(table(200 if batch_size is None else 30), "y", NAMES, weights="w")
    loss, schedule = ON_ROWS[number % 3], list(SCHEDULES)[number % 4]
    settings = lr.Settings(
        name, 0.02, 5, batch_size, l1=0.05, l2=0.2, loss=loss, quantile=0.3, schedule=schedule
    )
    np.testing.assert_allclose(lr.train(data, settings).weights, train_plainly(data, settings), 1e-9, 1e-12)


@pytest.mark.parametrize(
    ("loss", "theirs"),
    [
        ("absolute", keras.losses.MeanAbsoluteError),
        ("huber", lambda **more: keras.losses.Huber(0.25, **more)),
    ],
)
def test_unscaled_training_follows_keras(loss, theirs):
    frame, w = table(), tf.Variable([0.5, -1.0, 0.25, 2.0], dtype=tf.float64)
    settings = lr.Settings("momentum", 0.125, 12, None, "none", start=([0.5, -1, 0.25], 2), momentum=0.5)
    run = lr.train(
        lr.Dataset(frame, "y", NAMES),
        replace(settings, loss=loss, huber_delta=0.25, schedule="cosine", final_share=0.1),
    )
    optimizer, x = (
        keras.optimizers.SGD(keras.optimizers.schedules.CosineDecay(0.125, 12, 0.1), 0.5),
        frame[NAMES].assign(one=1.0),
    )
    for _ in range(12):
        with tf.GradientTape() as tape:
            value = theirs(dtype="float64")(
                frame[["y"]].to_numpy(), tf.linalg.matvec(x.to_numpy(), w)[:, None]
            )
        optimizer.apply([tape.gradient(value, w)], [w])
    np.testing.assert_allclose([*run.model.coefficients, run.model.intercept], w.numpy(), atol=1e-6)


@pytest.mark.parametrize("name", ["exponential", "cosine", "step"])
@pytest.mark.parametrize("batch_size", [None, 16])
def test_each_step_is_taken_at_the_rate_of_keras_schedule(name, batch_size):
    settings = lr.Settings("sgd", 0.002, 1_100, batch_size, schedule=name, final_share=0.01)
    run = lr.train(lr.Dataset(table(), "y", NAMES), settings)
    schedules = keras.optimizers.schedules
    theirs = {
        "exponential": schedules.ExponentialDecay(0.002, 1_100, 0.01),
        "cosine": schedules.CosineDecay(0.002, 1_100, 0.01),
        "step": schedules.PiecewiseConstantDecay([274, 549, 824], list(np.geomspace(0.002, 2e-5, 4))),
    }[name]
    epochs = [1, 2, 275, 276, 700, 1_024, 1_025, 1_100]
    expected = [float(theirs(epoch - 1)) for epoch in epochs]
    np.testing.assert_allclose(run.rates[epochs], expected, rtol=1e-5)
    np.testing.assert_allclose(-run.steps[epochs, 1] / run.gradients[epochs, 1], expected, rtol=1e-4)


def test_half_squared_at_twice_the_rate_retraces_squared():
    data = lr.Dataset(table(), "y", NAMES)
    whole, half = (
        lr.train(data, lr.Settings(learning_rate=rate, loss=loss))
        for rate, loss in ((0.05, "squared"), (0.1, "half_squared"))
    )
    np.testing.assert_array_equal(half.weights, whole.weights)
    np.testing.assert_allclose(half.loss, whole.loss / 2)
    assert half.problem.objective.stable_rate == pytest.approx(2) and lr.evaluate(half).is_least_squares


@pytest.mark.parametrize(
    ("settings", "reason", "advice"),
    [
        ({"loss": "absolute", "schedule": "constant"}, "oscillating", "never settles"),
        ({"loss": "absolute", "final_share": 0.5}, "oscillating", "fall further"),
        ({"loss": "huber", "learning_rate": 1e-4}, "descending", "ended before it arrived"),
        ({"batch_size": 4}, "batch noise", "decay"),
        ({"batch_size": 4, "schedule": "cosine", "final_share": 0.5}, "batch noise", "fall further"),
        ({"batch_size": 4, "schedule": "cosine", "epochs": 1}, "descending", "more epochs to tell"),
        ({"learning_rate": 1e-3, "schedule": "step"}, "descending", "ended before it arrived"),
    ],
)
def test_the_advice_fits_the_schedule_and_promises_no_epochs_past_its_end(settings, reason, advice):
    outcome = lr.train(lr.Dataset(lr.generate(), "y", "x"), lr.Settings(**settings)).outcome
    assert (outcome.status, outcome.reason) == ("unfinished", reason)
    assert advice in outcome.message and "would get there" not in outcome.message


def test_decay_quiets_batch_noise_and_can_rescue_a_rate_past_the_limit():
    data = lr.Dataset(lr.generate(), "y", "x")
    assert (
        lr.train(data, lr.Settings(batch_size=4, schedule="exponential", final_share=1e-4)).outcome.status
        == "converged"
    )
    outcomes = [
        lr.train(data, lr.Settings(learning_rate=1.1, schedule=name)).outcome.status
        for name in ("exponential", None)
    ]
    assert outcomes == ["converged", "diverged"]


def test_a_sweep_agrees_with_single_runs_and_a_race_of_losses_shares_its_start():
    data, settings = lr.Dataset(table(), "y", NAMES), lr.Settings(loss="huber", epochs=40)
    for row in lr.sweep(data, settings, ["adam"], [0.001, 0.1, 5]).itertuples():
        run = lr.train(data, replace(settings, optimizer="adam", learning_rate=row.learning_rate))
        assert row.loss == pytest.approx(run.loss[-1], rel=1e-6)
    starts = [
        run.model_at(0).coefficients for run in lr.race(data, [lr.Settings(loss=loss) for loss in LOSSES])
    ]
    np.testing.assert_allclose(starts, [starts[0]] * len(LOSSES))


def test_another_loss_gets_no_least_squares_intervals():
    evaluation = lr.evaluate(lr.train(lr.Dataset(frame := table(), "y", NAMES), lr.Settings(loss="huber")))
    assert evaluation.run.outcome.status == "converged" and "mean_low" not in evaluation.predict(frame)
    np.testing.assert_allclose(evaluation.coefficients.trained, evaluation.coefficients.minimum, rtol=1e-3)


@pytest.mark.parametrize(("number", "loss"), list(enumerate(LOSSES)))
def test_the_script_follows_the_loss_and_the_schedule(number, loss, tmp_path):
    optimizer, scaling = ["sgd", "adam", "proximal_sgd"][number % 3], ["decorrelate", "none"][number == 3]
    schedule = list(SCHEDULES)[1 + number % 3]
    settings = lr.Settings(
        optimizer, 0.03, 6, [None, 25][number % 2], scaling, loss=loss, quantile=0.7, schedule=schedule
    )
    run = lr.train(lr.Dataset(frame := table(), "y", NAMES, weights="w"), settings)
    (tmp_path / "script.zip").write_bytes(lr.export(run, "script"))
    shutil.unpack_archive(tmp_path / "script.zip", tmp_path)
    script = runpy.run_path(str(tmp_path / "train.py"))
    np.testing.assert_allclose(
        script["predict"](frame[NAMES].to_numpy()), run.model.predict(frame), atol=1e-5
    )


@pytest.mark.parametrize("loss", ["squared", "absolute"])
def test_single_steps_are_the_runs_own(loss):
    frame = lr.generate(10)
    run = lr.train(
        lr.Dataset(frame, "y", "x"), lr.Settings(epochs=30, batch_size=4, scaling="none", loss=loss)
    )
    timeline = timeline_of(run)
    np.testing.assert_array_equal(timeline.weights[timeline.epochs % 1 == 0], run.weights)
    for moment, batch in enumerate(timeline.batches[:7], start=1):
        (intercept, slope), rows = timeline.weights[moment - 1], frame.iloc[batch]
        errors = intercept + slope * rows.x - rows.y
        assert timeline.gradients[moment, 0] == pytest.approx(
            (2 * errors if loss == "squared" else np.sign(errors)).mean()
        )


def test_stopping_early_takes_the_best_held_out_epoch():
    data = lr.Dataset(lr.generate(24, slope=0.5, seed=8), "y", "x", 10, 0.4)
    run = lr.train(data, lr.Settings(learning_rate=0.02, start="zeros"))
    early = run.stopped_early()
    assert 0 < early.epochs == run.best_epoch < 200 and early.test_loss[-1] == pytest.approx(
        run.test_loss.min()
    )
    assert (
        early.model.equation() == run.model_at(run.best_epoch).equation()
        and early.outcome.status == "stopped"
    )


@pytest.mark.parametrize("loss", ON_ROWS)
@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"x": [1.0, 2], "y": [1.0, 3]}),
        pd.DataFrame({"x": [1.0, 1, 1], "y": [1.0, 3, 4]}),
        pd.DataFrame({"x": range(9), "y": [0.0] * 8 + [5]}),
        pd.DataFrame({"x": list("aabbbc"), "y": [1.0, 2, 4, 4, 9, 0]}),
        lr.generate(21) * 1e90,
        lr.generate(21) * 1e-90,
        lr.generate(21) + 1e9,
    ],
)
@pytest.mark.filterwarnings("error")
def test_degenerate_data_trains_and_never_beats_its_exact_fit(loss, frame):
    for more in ({}, {"intercept": False}, {"l1": 0.1, "l2": 0.1}, {"batch_size": 1}):
        run = lr.train(lr.Dataset(frame, "y", "x"), lr.Settings(loss=loss, **more))
        objective = run.problem.objective
        assert run.outcome.status != "diverged" and np.isfinite(run.loss).all()
        assert run.objective.min() / objective.scale >= objective.best * (1 - 1e-6) - 1e-6
