"""Training beside the usual ways of doing the same work."""

import keras
import numpy as np
import statsmodels.api as sm
import tensorflow as tf
from sklearn.linear_model import HuberRegressor, LinearRegression, SGDRegressor

import linreg_core as lr
from benchmarks.timing import median_ms, once, report
from linreg_core.analysis.comparison import SWEEP_RATES
from linreg_core.training.optimizers import OPTIMIZERS


def problem(rows, features):
    frame = lr.generate(rows, features=features, seed=rows)
    names = list(frame.columns[:-1])
    return frame, names, np.ascontiguousarray(frame[names]), frame.y.to_numpy()


def numpy_loop(X, y, epochs, rate=0.1):
    w, b, losses = np.zeros(X.shape[1]), 0.0, []
    for _ in range(epochs):
        residuals = X @ w + b - y
        losses.append(residuals @ residuals / len(y))
        w -= rate * 2 / len(y) * (residuals @ X)
        b -= rate * 2 / len(y) * residuals.sum()


def numpy_batches(X, y, epochs, size, rate=0.001):
    w, b, random = np.zeros(X.shape[1]), 0.0, np.random.default_rng(0)
    for _ in range(epochs):
        order = random.permutation(len(y))
        shuffled, targets = X[order], y[order]
        for first in range(0, len(y), size):
            rows = shuffled[first : first + size]
            residuals = rows @ w + b - targets[first : first + size]
            w -= rate * 2 / len(rows) * (residuals @ rows)
            b -= rate * 2 / len(rows) * residuals.sum()


def numpy_sweep(X, y):
    """As many runs as the sweep, each with the cheapest rule, so this flatters NumPy."""
    with np.errstate(all="ignore"):
        for _ in OPTIMIZERS:
            for rate in SWEEP_RATES:
                numpy_loop(X, y, 200, rate)


def keras_fit(X, y, epochs, size):
    model = keras.Sequential([keras.Input(X.shape[1:]), keras.layers.Dense(1)])
    model.compile(keras.optimizers.SGD(0.001), "mse")
    model.fit(X[: 2 * size], y[: 2 * size], batch_size=size, verbose=0)
    return once(lambda: model.fit(X, y, batch_size=size, epochs=epochs, verbose=0))


def session_loop(X, y, epochs):
    v1 = tf.compat.v1
    with tf.Graph().as_default(), v1.Session() as session:
        w, b = tf.Variable(np.zeros(X.shape[1])), tf.Variable(0.0, dtype=tf.float64)
        loss = tf.reduce_mean((tf.linalg.matvec(X, w) + b - y) ** 2)
        step = v1.train.GradientDescentOptimizer(0.1).minimize(loss)
        session.run(v1.global_variables_initializer())
        return median_ms(lambda: [session.run([step, loss]) for _ in range(epochs)], 3)


def compare(name, ours, peers):
    report(name, ours, "ms")
    for peer, theirs in peers.items():
        report(f"  {peer}", theirs, f"ms  {theirs / ours:,.1f} times ours")


def derived_terms(frame):
    """The peer is handed the finished matrix, in the memory order that suits it best."""
    frame = frame.assign(w=np.random.default_rng(0).uniform(0.5, 2, len(frame)))
    features = ["x1", "x2", "x3", "x4", "x1*x2", "x3^2", "log(x5)", "sqrt(x6)", "1/(x7 + 273.15)", "x8*x9"]
    X = np.asfortranarray(np.column_stack([frame.eval(text.replace("^", "**")) for text in features]))
    y, weights = frame.y.to_numpy(), frame.w.to_numpy()
    ours = median_ms(lambda: lr.train(lr.Dataset(frame, "y", features, weights="w")).model)
    peers = {"LinearRegression": median_ms(lambda: LinearRegression().fit(X, y, weights))}
    compare("The same with six derived terms and weights", ours, peers)


def other_losses():
    frame = lr.generate(50_000, features=8, outliers=0.02)
    names, X, y = frame.columns[:-1], frame.to_numpy()[:, :-1], frame.y.to_numpy()
    for loss, quantile in (("absolute", 0.5), ("quantile", 0.9), ("huber", 0.5)):
        settings = lr.Settings(loss=loss, quantile=quantile)
        ours = median_ms(lambda s=settings: lr.train(lr.Dataset(frame, "y", names), s).outcome)
        if loss == "huber":
            peers = {"HuberRegressor": median_ms(lambda: HuberRegressor().fit(X, y))}
        else:
            peers = {"QuantReg": median_ms(lambda q=quantile: sm.QuantReg(y, sm.add_constant(X)).fit(q))}
        compare(f"Dataset + train, {loss} loss, 50,000 × 8", ours, peers)


def main():
    frame, names, X, y = problem(500, 1)
    data = lr.Dataset(frame, "y", names)
    report("The first train() of a process", once(lambda: lr.train(data)), "ms")
    report(
        "First use of an optimizer, slowest",
        max(once(lambda n=n: lr.train(data, lr.Settings(n))) for n in OPTIMIZERS),
        "ms",
    )
    sizes = [
        once(lambda s=s: lr.train(data, lr.Settings("adam", batch_size=s))) for s in (1, 5, 20, 100, 300)
    ]
    report("First use of a batch size, slowest", max(sizes), "ms")
    report("First use of a row count", once(lambda: lr.train(lr.Dataset(frame[:377], "y", names))), "ms")

    ours = median_ms(lambda: lr.train(data, lr.Settings(epochs=1_000)).loss, 51)
    peers = {
        "NumPy loop": median_ms(lambda: numpy_loop(X, y, 1_000), 51),
        "Session.run loop": session_loop(X, y, 1_000),
    }
    compare("train, 500 × 1, 1,000 epochs", ours, peers | {"Keras fit": keras_fit(X, y, 1_000, 500)})
    compare(
        "sweep, 10 optimizers × 32 rates × 200 epochs",
        median_ms(lambda: lr.sweep(data)),
        {"NumPy loop": median_ms(lambda: numpy_sweep(X, y), 3)},
    )

    frame, names, X, y = problem(1_000_000, 10)
    ours = median_ms(lambda: lr.train(lr.Dataset(frame, "y", names)).model)
    peers = {
        "LinearRegression": median_ms(lambda: LinearRegression().fit(X, y)),
        "NumPy loop": median_ms(lambda: numpy_loop(X, y, 200)),
    }
    compare("Dataset + train, 1,000,000 × 10, 200 epochs", ours, peers)

    derived_terms(frame + 5)
    other_losses()

    frame, names, X, y = problem(100_000, 10)
    data = lr.Dataset(frame, "y", names)

    def batches(size):
        return median_ms(lambda: lr.train(data, lr.Settings("sgd", 0.001, 5, size)).loss, 15)

    regressor = SGDRegressor(penalty=None, max_iter=5, tol=None, learning_rate="constant", eta0=0.002)
    compare(
        "train, batch size 1, 100,000 × 10, 5 epochs",
        batches(1),
        {
            "SGDRegressor, same rule": median_ms(lambda: regressor.fit(X, y), 15),
            "SGDRegressor, its defaults": median_ms(lambda: SGDRegressor(max_iter=5, tol=None).fit(X, y), 15),
        },
    )
    peers = {"NumPy loop": median_ms(lambda: numpy_batches(X, y, 5, 32)), "Keras fit": keras_fit(X, y, 5, 32)}
    compare("train, batch size 32, same data", batches(32), peers)
    for size in (200, 2_000):
        compare(
            f"train, batch size {size:,}, same data",
            batches(size),
            {"NumPy loop": median_ms(lambda s=size: numpy_batches(X, y, 5, s))},
        )
