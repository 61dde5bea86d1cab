"""A lecture hall: many visitors at once, each changing something about every five seconds."""

import asyncio
import random
import time
from urllib.parse import urlencode

import numpy as np
import psutil

import linreg_core as lr
from benchmarks.timing import peak_mb, report, wait_until_idle
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import to_query
from linreg_core.experiment.selection import Selection
from linreg_core.formats.shared.files import to_csv
from tests.support.server import Server
from tests.support.visitor import Visitor

SECONDS = 40
PAGES = ("data", "compare", "evaluate", "resample", "export", "lessons")


async def student(port, number, deadline, log, roams=True):
    choose = random.Random(number)
    await asyncio.sleep(choose.uniform(0, 5))
    # So that no two runs are alike.
    query = urlencode(to_query(Experiment(settings=lr.Settings(seed=number))))
    async with Visitor(port, query) as visitor:
        log["open"].append(await visitor.rerun())
        while True:
            await asyncio.sleep(choose.uniform(3, 7))
            if time.monotonic() > deadline:
                break
            if visitor.page or choose.random() < 0.1 * roams:
                visitor.page = "" if visitor.page else choose.choice(PAGES)
                action = visitor.rerun()
            else:
                label = choose.choice(["Learning rate", "Learning rate", *["Epochs", "Optimizer"] * roams])
                action = (visitor.choose if label == "Optimizer" else visitor.slide)(label, choose.random())
            log["change"].append(await action)
        log["errors"] += visitor.errors


async def long_run(port, deadline, log):
    experiment = Experiment(Selection.of(Recipe(1_000_000, features=10)), lr.Settings("sgd", 1e-4, 2_000, 1))
    async with Visitor(port, urlencode(to_query(experiment))) as visitor:
        await visitor.rerun()
        while time.monotonic() < deadline:
            await visitor.tick()
        log["notes"] += [text for text in visitor.texts if text.startswith("Training")]
        log["errors"] += visitor.errors


async def uploader(port, content, deadline, log):
    async with Visitor(port) as visitor:
        visitor.page = "data"
        await visitor.rerun()
        for _ in range(3):
            await asyncio.sleep((deadline - time.monotonic()) / 5)
            await visitor.upload("large.csv", content)
        log["notes"] += [text for text in visitor.texts if "large" in text]
        log["errors"] += visitor.errors


def lecture(visitors, upload=None, roams=True):
    log = {"open": [], "change": [], "errors": [], "notes": []}

    async def everyone(port):
        deadline = time.monotonic() + SECONDS
        heavy = [long_run(port, deadline, log), uploader(port, upload, deadline, log)] if upload else []
        results = await asyncio.gather(
            *(student(port, n, deadline, log, roams) for n in range(visitors)), *heavy, return_exceptions=True
        )
        log["errors"] += [repr(result) for result in results if result]

    with Server() as server:
        process = psutil.Process(server.process.pid)
        wait_until_idle(process)
        idle, cpu = process.memory_info().rss / 2**20, sum(process.cpu_times()[:2])
        peak = idle + peak_mb(lambda: asyncio.run(everyone(server.port)), process)
        cores = (sum(process.cpu_times()[:2]) - cpu) / SECONDS
    median, p95 = np.percentile(log["open"] + log["change"], [50, 95]) * 1e3
    name = (
        f"{visitors} visitors" + ", a long run and uploads" * bool(upload) + ", moving the rate" * (not roams)
    )
    report(
        name,
        float(p95),
        f"ms p95, median {median:.0f};",
        *(f"{kind} p95 {np.percentile(log[kind], 95) * 1e3:.0f};" for kind in ("open", "change")),
    )
    report(
        "",
        f"{len(log['change']):,} changes, {len(log['errors'])} errors, {peak:,.0f} MB, {cores:.2f} cores",
        *log["notes"],
        *log["errors"][:2],
    )


def main():
    for visitors in (100, 200):
        lecture(visitors)
    lecture(300, roams=False)
    content = to_csv(lr.generate(1_200_000, features=10).round(5))
    lecture(100, content[: content.rindex(b"\n", 0, 100 * 10**6) + 1])
