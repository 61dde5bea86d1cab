"""The trainer against TensorFlow's own optimizers and scikit-learn's solvers."""

from dataclasses import replace

import keras
import numpy as np
import pytest
import tensorflow as tf
from sklearn.linear_model import ElasticNet, Ridge

import linreg_core as lr
from linreg_core.training.compiled import loop
from linreg_core.training.optimizers import OPTIMIZERS

FRAME = lr.generate(45, slope=1.5, features=3, correlation=0.5, spread=1.0, seed=4)
NAMES = ["x1", "x2", "x3"]
DATA = lr.Dataset(FRAME, "y", NAMES)
X, Y = FRAME[NAMES].to_numpy(), FRAME.y.to_numpy()
START = ([0.5, -1.0, 0.25], 2.0)

UNUSUAL = {"momentum": 0.5, "beta_1": 0.625, "beta_2": 0.875, "rho": 0.75}

KERAS = {
    "sgd": keras.optimizers.SGD,
    "momentum": lambda rate, momentum=0.9: keras.optimizers.SGD(rate, momentum),
    "nesterov": lambda rate, momentum=0.9: keras.optimizers.SGD(rate, momentum, nesterov=True),
    "adagrad": keras.optimizers.Adagrad,
    "adadelta": keras.optimizers.Adadelta,
    "rmsprop": keras.optimizers.RMSprop,
    "adam": keras.optimizers.Adam,
    "adamax": keras.optimizers.Adamax,
}


def tensorflow_path(settings, **extras):
    w, b = tf.Variable(START[0], dtype=tf.float64), tf.Variable([START[1]], dtype=tf.float64)
    accumulators = [tf.Variable(0.1 * tf.ones_like(v)) for v in (w, b)]
    optimizer = (
        KERAS[settings.optimizer](settings.learning_rate, **extras) if settings.optimizer in KERAS else None
    )
    shuffler, path = np.random.RandomState([settings.seed, 0]), []
    size = settings.batch_size or len(Y)
    for _ in range(settings.epochs):
        order = shuffler.permutation(len(Y))
        for rows in np.split(order, range(size, len(Y), size)):
            with tf.GradientTape() as tape:
                loss = tf.reduce_mean((tf.linalg.matvec(X[rows], w) + b - Y[rows]) ** 2)
                if optimizer:
                    loss += settings.l1 * tf.reduce_sum(tf.abs(w)) + settings.l2 / 2 * tf.reduce_sum(w**2)
            gradients = tape.gradient(loss, [w, b])
            if optimizer:
                optimizer.apply(gradients, [w, b])
                continue
            for v, g, accumulator, share in zip((w, b), gradients, accumulators, (1, 0), strict=True):
                rate, l1, l2 = np.array([settings.learning_rate, settings.l1 * share, settings.l2 * share])
                if settings.optimizer == "proximal_sgd":
                    tf.raw_ops.ResourceApplyProximalGradientDescent(
                        var=v.handle, alpha=rate, l1=l1, l2=l2, delta=g
                    )
                else:
                    tf.raw_ops.ResourceApplyProximalAdagrad(
                        var=v.handle, accum=accumulator.handle, lr=rate, l1=l1, l2=l2, grad=g
                    )
        path.append([*b.numpy(), *w.numpy()])
    return np.array(path)


def our_path(settings):
    run = lr.train(DATA, settings)
    models = map(run.model_at, range(1, settings.epochs + 1))
    return np.array([[model.intercept, *model.coefficients] for model in models])


@pytest.mark.parametrize("name", OPTIMIZERS)
@pytest.mark.parametrize("more", [{"epochs": 25}, {"epochs": 4, "batch_size": 7, "l1": 0.2, "l2": 0.3}])
def test_each_optimizer_follows_tensorflow_step_for_step(name, more):
    settings = lr.Settings(name, 0.03, scaling="none", start=START, **more)
    np.testing.assert_allclose(our_path(settings), tensorflow_path(settings), rtol=1e-5, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "extras"),
    [
        (name, {extra: UNUSUAL[extra] for extra in each.uses})
        for name, each in OPTIMIZERS.items()
        if each.uses
    ],
)
def test_extra_settings_reach_the_rule(name, extras):
    rate = 1.0 if name == "adadelta" else 0.03  # its first steps are so small that a wrong rule would pass
    settings = lr.Settings(name, rate, 40, scaling="none", start=START, **extras)
    moved, expected = (
        path - [START[1], *START[0]] for path in (our_path(settings), tensorflow_path(settings, **extras))
    )
    np.testing.assert_allclose(moved, expected, rtol=1e-5, atol=1e-9)


@pytest.mark.parametrize(
    ("rows", "size", "epochs"), [(40_000, 1, 2), (3_000, 700, 3), (90_000, 50_000, 2), (30, 9, 1_500)]
)
def test_batches_continue_across_calls(rows, size, epochs):
    frame = lr.generate(rows, features=4, seed=2)
    table, y = np.column_stack([np.ones(rows), frame.iloc[:, :4]]), frame.y.to_numpy()
    w, shuffler = np.zeros(5), np.random.RandomState([3, 0])
    for _ in range(epochs):
        for batch in np.split(shuffler.permutation(rows), range(size, rows, size)):
            w -= 0.01 * 2 * (table[batch] @ w - y[batch]) @ table[batch] / len(batch)
    settings = lr.Settings("sgd", 0.01, epochs, size, "none", start="zeros", seed=3)
    model = lr.train(lr.Dataset(frame, "y", frame.columns[:4]), settings).model
    np.testing.assert_allclose([model.intercept, *model.coefficients], w, rtol=1e-9)


@pytest.mark.parametrize(("l1", "l2"), [(0.3, 0.0), (0.05, 0.4), (0.0, 0.7), (9.0, 0.0)])
def test_penalties_reach_scikit_learns_minimum(l1, l2):
    run = lr.train(DATA, lr.Settings("proximal_sgd", epochs=2_000, l1=l1, l2=l2))
    oracle = ElasticNet((l1 + l2) / 2, l1_ratio=l1 / (l1 + l2), tol=1e-14) if l1 else Ridge(l2 * len(Y) / 2)
    oracle.fit((X - X.mean(0)) / X.std(0), (Y - Y.mean()) / Y.std())
    assert (run.outcome.status, run.settings.scaling) == ("converged", "standardize")
    assert any("standardize" in note for note in run.notes)
    np.testing.assert_allclose(run.model.coefficients, oracle.coef_ * Y.std() / X.std(0), atol=1e-9)
    np.testing.assert_allclose(run.problem.objective.optimum[1:], oracle.coef_, atol=1e-9)
    assert list(run.model.coefficients == 0) == list(oracle.coef_ == 0)
    assert run.model.predict(FRAME).mean() == pytest.approx(Y.mean())  # the intercept is not penalised


def test_a_seed_fixes_the_run():
    settings = lr.Settings(batch_size=4, epochs=5, seed=7)
    assert np.array_equal(lr.train(DATA, settings).loss, lr.train(DATA, settings).loss)
    assert not np.array_equal(lr.train(DATA, settings).loss, lr.train(DATA, replace(settings, seed=8)).loss)


def test_recorded_gradient_and_step_are_the_real_ones():
    run = lr.train(DATA, lr.Settings("adam", epochs=5, scaling="none", start=START))
    table = np.column_stack([np.ones(len(Y)), X])
    np.testing.assert_allclose(run.gradients[1:], 2 * (run.weights[:-1] @ table.T - Y) @ table / len(Y))
    np.testing.assert_allclose(run.steps[1:], np.diff(run.weights, axis=0))


def test_rows_rates_and_batch_sizes_reach_the_loop_in_few_shapes(monkeypatch):
    shapes, real = set(), loop._program

    def spy(*key):
        return lambda *tensors: shapes.add(tuple(tuple(t.shape) for t in tensors)) or real(*key)(*tensors)

    monkeypatch.setattr(loop, "_program", spy)
    for size in range(2, 300, 3):
        data = lr.Dataset(lr.generate(40 + size), "y", "x")
        lr.train(data, lr.Settings(learning_rate=1 / size, epochs=size, batch_size=size))
        lr.train(data, lr.Settings(learning_rate=1 / size, epochs=size))
    assert len(shapes) == 3
