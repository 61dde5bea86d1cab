"""Peak memory on large data, and growth over many runs and exports."""

import gc
import itertools
import random

import psutil

import linreg_core as lr
from benchmarks.timing import peak_mb, report
from linreg_core.formats import FORMATS
from linreg_core.training.optimizers import OPTIMIZERS


def resident():
    gc.collect()
    return psutil.Process().memory_info().rss / 2**20


def growth(name, work, warm_up, count):
    for _ in range(warm_up):
        work()
    before = resident()
    for _ in range(count):
        work()
    after = resident()
    report(name, 100 * (after / before - 1), f"% growth, {before:,.0f} MB to {after:,.0f} MB")


def use(rows, settings):
    frame = lr.generate(rows, features=10)
    return lr.evaluate(lr.train(lr.Dataset(frame, "y", frame.columns[:-1]), settings)).findings


def main():
    batches = lr.Settings("sgd", 0.001, 2, 32)
    use(5_000, lr.Settings()), use(5_000, batches)
    for rows in (100_000, 1_000_000):
        for name, settings in (("full batch", lr.Settings()), ("batch size 32", batches)):
            gc.collect()
            peak = peak_mb(lambda r=rows, s=settings: use(r, s))
            report(
                f"Make, train and evaluate {rows:,} × 10, {name}",
                peak,
                f"MB, {peak / (rows * 88 / 2**20):.1f} times the data",
            )

    choose = random.Random(0)

    def run():
        data = lr.Dataset(lr.generate(choose.randint(5, 3_000), seed=choose.randrange(999)), "y", ["x"])
        size = choose.choice([None, round(2 ** choose.uniform(0, 11))])
        return lr.train(
            data, lr.Settings(choose.choice(list(OPTIMIZERS)), 0.01, choose.randint(1, 100), size)
        )

    growth("5,000 varied runs, after 500 to warm up", run, 500, 5_000)
    formats = itertools.cycle(FORMATS)
    growth("200 exports, after 20 to warm up", lambda: lr.export(run(), next(formats)), 20, 200)
