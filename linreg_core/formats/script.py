"""A script that repeats the run in plain TensorFlow. Column names appear only in its data file."""

import pandas as pd

from linreg_core.common.words import count
from linreg_core.formats.shared.files import to_csv, zipped
from linreg_core.model.expression import FUNCTIONS, Expression, stacked, translate
from linreg_core.training.coordinates import stretches
from linreg_core.training.losses import LOSSES
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.training.run import Run
from linreg_core.training.schedules import SCHEDULES
from linreg_core.training.settings import Settings

SNIPPET = """\
python -m zipfile -e training_script.zip .
python train.py
"""

_SCRIPT = '''\
"""Linear regression with {label}. Needs tensorflow and pandas, and {file} beside it."""

from pathlib import Path

{keras}import numpy as np
import pandas as pd
import tensorflow as tf

# The inputs, then the target. A category is 0/1 columns; a date is days since 1970-01-01; a time is seconds.
table = pd.read_{kind}(Path(__file__).with_name("{file}")).to_numpy(float){aside}
{columns}


def terms(rows):
    return {terms}


def mean(values):
    return np.average(values, axis=0, weights=row_weights)


{scaling}
X, y = (terms(inputs) - x_mean) @ transform, (target - y_mean) / y_spread

weights = tf.Variable({weights}, dtype=tf.float64)
bias = tf.Variable({bias}, dtype=tf.float64)
variables = {variables}
{optimizer}


@tf.function(reduce_retracing=True)
def step(X, y, row_weights):
    with tf.GradientTape() as tape:
        e = {errors}
        loss = tf.reduce_mean(row_weights * ({loss})){divisor}{penalty}
    gradients = tape.gradient(loss, variables)
    {update}


{loop}


def predict(rows):
    return ((terms(rows) - x_mean) @ transform @ weights.numpy() + bias.numpy()) * y_spread + y_mean


e = target - predict(inputs)
print("{measure}:", mean(np.asarray({loss})))
'''

_MAX_CSV_CELLS = 3_000_000  # more would take seconds to write
_EVEN = "inputs, target, row_weights = table[:, :-1], table[:, -1], np.ones(len(table))"
_WEIGHTED = """\
inputs, target = table[:, :-2], table[:, -2]
row_weights = table[:, -1] / table[:, -1].mean()  # the last column"""
_UNSCALED = "x_mean, y_mean, y_spread, transform = 0, 0, 1, np.eye(terms(inputs).shape[1])  # no scaling"
_CENTRED = "x_mean, y_mean = mean(terms(inputs)), mean(target)\n"
_UNCENTRED = "x_mean, y_mean = 0, 0  # centring would add an intercept\n"
_SPREAD = "y_spread = np.sqrt(mean((target - y_mean) ** 2))\n"
_TRANSFORMS = {
    "standardize": ("transform = np.diag(mean((terms(inputs) - x_mean) ** 2) ** -0.5)  # standardize"),
    "decorrelate": (
        'R = np.linalg.qr((terms(inputs) - x_mean) * np.sqrt(row_weights / len(target))[:, None], mode="r")\n'
        "transform = np.linalg.inv(R * np.sign(np.diag(R))[:, None])  # decorrelate"
    ),
}
_ROBUST = "y_mean, y_spread = {centre!r}, {unit!r}  # from medians instead, which no outlier can sway\n"
_FULL_BATCH = "for epoch in range({epochs}):\n{rate}    step(X, y, row_weights)"
_MINI_BATCH = """\
shuffler = np.random.RandomState([{seed}, 0])
for epoch in range({epochs}):
{rate}    order = shuffler.permutation(len(y))
    for first in range(0, len(y), {size}):
        batch = order[first : first + {size}]
        step(X[batch], y[batch], row_weights[batch])"""


def write(run: Run) -> bytes:
    basis, rows = run.model.basis, run.data.train
    weights = [] if rows.weights is None else [rows.weights]
    data = pd.DataFrame(dict(enumerate([*basis.inputs(rows.values), rows.y, *weights])), copy=False)
    data.columns = [*basis.input_names, basis.target.name, *["weight of the row"] * len(weights)]
    if data.size <= _MAX_CSV_CELLS:
        return zipped({"train.py": _source(run, "csv"), "data.csv": to_csv(data)})
    data.columns = [f"{position}: {name}" for position, name in enumerate(data.columns)]  # must be unique
    parquet = data.to_parquet(compression=None, use_dictionary=False, write_statistics=False)
    return zipped({"train.py": _source(run, "parquet"), "data.parquet": parquet})


def _source(run: Run, kind: str) -> str:
    settings, problem = run.settings, run.problem
    scaled = settings.scaling != "none"
    terms = run.model.expression.terms if scaled else [term.plain_expression for term in problem.basis.terms]
    scaling, target, loss = _UNSCALED, problem.coordinates.target, LOSSES[settings.loss]
    errors = "y - tf.linalg.matvec(X, weights) - bias"
    if scaled:
        method = "standardize" if settings.scaling == "standardize" else "decorrelate"
        spread = _ROBUST.format(**target._asdict()) if target else _SPREAD
        scaling = (_CENTRED if settings.intercept else _UNCENTRED) + spread + _TRANSFORMS[method]
        if settings.scaling == "stretch":
            lengths = stretches(problem.size)[problem.coordinates.is_penalised]
            scaling += f"\ntransform /= {lengths.tolist()}  # stretch"
    loop = _FULL_BATCH if settings.batch_size is None else _MINI_BATCH
    return _SCRIPT.format(
        label=settings.optimizer_label,
        kind=kind,
        aside=f"  # without {count(len(run.data.aside), 'row')} set aside" if run.data.aside else "",
        columns=_EVEN if run.data.train.weights is None else _WEIGHTED,
        file=f"data.{kind}",
        terms=_as_python([terms[column - 1] for column in problem.factor.kept if column]),
        scaling=scaling,
        weights=problem.start[problem.coordinates.is_penalised].tolist(),
        bias=float(problem.start[0]) if settings.intercept else 0.0,
        variables="[weights, bias]" if settings.intercept else "[weights]",
        errors=f"({errors}) * y_spread  # in the target's units" if target else errors,
        loss=loss.code.format(**settings.loss_arguments),
        divisor=f" / {float(problem.objective.unit)!r}  # so that its slope is about 1" if target else "",
        measure=loss.measure,
        loop=_schedule(settings)
        + loop.format(
            epochs=run.epochs, seed=settings.seed, size=settings.batch_size, rate=_set_rate(settings)
        ),
        **_optimizer(run),
    )


def _schedule(settings: Settings) -> str:
    reference = SCHEDULES[settings.schedule_used].reference
    arguments = {"rate": settings.learning_rate, "epochs": settings.epochs, "end": settings.final_share}
    return f"schedule = keras.optimizers.schedules.{reference.format(**arguments)}\n" * settings.decays


def _set_rate(settings: Settings) -> str:
    rate = "rate" if OPTIMIZERS[settings.optimizer].proximal else "optimizer.learning_rate"
    return f"    {rate}.assign(float(schedule(epoch)))\n" * settings.decays


def _as_python(terms: list[Expression]) -> str:
    """NumPy code for these columns, made from a matrix named `rows`."""

    def operation(step: str, *operands: str) -> str:
        if step in FUNCTIONS:
            return f"np.{step}({operands[0]})"
        return "(" + f" {step.replace('^', '**')} ".join(operands) + ")"

    def columns(positions: tuple[int, ...]) -> str:
        return f"rows[:, {list(positions)}]"

    stacks = [
        translate(stack, columns, lambda each: str(each.tolist()), operation) for stack in stacked(terms)
    ]
    return f"np.hstack([{', '.join(stacks)}])" if stacks else "rows[:, :0]"


def _optimizer(run: Run) -> dict[str, str]:
    settings = run.settings
    optimizer = OPTIMIZERS[settings.optimizer]
    if optimizer.proximal:
        setup = f"rate = tf.Variable({settings.learning_rate}, dtype=tf.float64)\n"
        setup += (
            f"penalties = np.array([[{settings.l1}, {settings.l2}], [0, 0]])  # L1 and L2; none on the bias\n"
        )
        setup += f"accumulators = [tf.Variable(tf.ones_like(w) * {optimizer.initial_v}) for w in variables]"
        update = "for w, g, v, (l1, l2) in zip(variables, gradients, accumulators, penalties):\n"
        update += f"        tf.raw_ops.{optimizer.reference}"
        return {
            "keras": "import keras\n" * settings.decays,
            "optimizer": setup,
            "penalty": "",
            "update": update,
        }
    penalty = f"\n        loss += {settings.l1} * tf.reduce_sum(tf.abs(weights))" * bool(settings.l1)
    penalty += f"\n        loss += {settings.l2} / 2 * tf.reduce_sum(weights**2)" * bool(settings.l2)
    reference = optimizer.reference.format(learning_rate=settings.learning_rate, **settings.extras)
    return {
        "keras": "import keras\n",
        "optimizer": f"optimizer = keras.optimizers.{reference}",
        "penalty": penalty,
        "update": "optimizer.apply(gradients, variables)",
    }
