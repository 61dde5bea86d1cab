"""Every library feature, on each kind of data at two sizes ten times apart."""

import numpy as np
import pandas as pd

import linreg_core as lr
from benchmarks.timing import median_ms, report
from linreg_core.analysis.comparison import affordable
from linreg_core.formats import FORMATS
from linreg_core.training.factor import factor_of
from linreg_core.training.optimizers import OPTIMIZERS


def with_categories(rows):
    random = np.random.default_rng(0)
    shop = pd.Series(random.integers(40, size=rows)).map("shop {}".format).astype("str")
    day = pd.Timestamp("2015-01-01") + pd.to_timedelta(random.integers(3_000, size=rows), "D")
    return lr.generate(rows).assign(shop=shop, day=day)


KINDS = {
    "1 feature": (lr.generate, 1, 500),
    "10 features": (lambda rows: lr.generate(rows, features=10), 1, 200_000),
    "degree 10": (lr.generate, 10, 200_000),
    "200 terms": (lambda rows: lr.generate(rows, features=20), 10, 10_000),
    "40 categories and a date": (with_categories, 1, 50_000),
}


def timings(frame, degree):
    def prepare():
        data = lr.Dataset(frame, "y", frame.columns.drop("y"), degree)
        factor_of(data)
        return data

    def evaluate():
        evaluation = lr.evaluate(run)
        return evaluation.metrics, evaluation.findings, evaluation.inference.table()

    def export(format):
        try:
            lr.export(run, format)
        except lr.InputError:  # timed all the same: a refusal should be quick too
            return

    data = prepare()
    run = lr.train(data)
    work = {
        "prepare": prepare,
        **{
            f"{name}, 10,000 epochs": lambda n=name: lr.train(data, lr.Settings(n, epochs=10_000)).loss
            for name in OPTIMIZERS
        },
        **{
            f"batch size {size}, 2 epochs": lambda s=size: lr.train(data, lr.Settings("sgd", 1e-5, 2, s))
            for size in (1, 32)
        },
        "sweep, as the page runs it": lambda: lr.sweep(data, affordable(data, lr.Settings())),
        "evaluate": evaluate,
        "predict": lambda: run.model.predict(frame),
        **{f"export {format}": lambda f=format: export(f) for format in FORMATS},
    }
    return {name: median_ms(job, 3) for name, job in work.items()}


def main():
    for kind, (make, degree, rows) in KINDS.items():
        small, large = (timings(make(size), degree) for size in (rows, 10 * rows))
        report(f"\n{kind}, in ms", f"{rows:>11,}", f"{10 * rows:>10,} rows")
        for name in small:
            report(f"  {name}", small[name], large[name])
