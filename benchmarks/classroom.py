"""A class on one link: what it costs the server, and whether everyone is served."""

import asyncio
import contextlib
import time
from urllib.parse import urlencode

import psutil
from playwright.sync_api import TimeoutError as NoDownload
from playwright.sync_api import sync_playwright

import linreg_core as lr
from benchmarks.hall import student
from benchmarks.timing import peak_mb, report, wait_until_idle
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Racer
from linreg_core.experiment.links import to_query
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.training.optimizers import OPTIMIZERS
from tests.support.browser import LAPTOP, download, launch, player
from tests.support.network import Network
from tests.support.server import Server
from tests.support.visitor import Visitor


async def arrive(stack, port, experiment, page):
    visitor = await stack.enter_async_context(Visitor(port, urlencode(to_query(experiment))))
    visitor.page = page
    await visitor.rerun()
    while any(text.startswith("Training") for text in visitor.texts):
        await visitor.tick()
        await visitor.rerun()
    return visitor


def refused(visitors):
    return sum(bool(v.errors) or any("limit of" in text for text in v.texts) for v in visitors)


def scenario(work):
    with Server() as server, asyncio.Runner() as runner:
        process, stack = psutil.Process(server.process.pid), contextlib.AsyncExitStack()
        wait_until_idle(process)

        def measure(name, *tasks):
            results, began = [], time.monotonic()

            async def together():
                results.extend(await asyncio.gather(*tasks))

            peak = peak_mb(lambda: runner.run(together()), process)
            total = process.memory_info().rss / 2**20
            report(name, peak, f"MB more at peak, {total:,.0f} MB after, {time.monotonic() - began:.1f} s")
            return results

        work(lambda experiment, page: arrive(stack, server.port, experiment, page), measure)
        runner.run(stack.aclose())


def evaluate(come, measure):
    million, two_million = (Experiment(Selection.of(Recipe(size))) for size in (1_000_000, 2_000_000))
    visitors = measure("1 visitor on Evaluate, 1,000,000 points", come(million, "evaluate"))
    visitors += measure("  30 more", *(come(million, "evaluate") for _ in range(30)))
    visitors += measure(
        "30 on Evaluate, 2,000,000 points", *(come(two_million, "evaluate") for _ in range(30))
    )
    report("  refused", str(refused(visitors)))


def unshared(come, measure):
    async def bystander():
        await asyncio.sleep(2)
        began = time.monotonic()
        visitor = await come(Experiment(Selection.of(Sample("longley"))), "compare")
        report("  a bystander's first Compare on 16 rows", (time.monotonic() - began) * 1e3, "ms")
        return visitor

    own = [Experiment(Selection.of(Recipe(2_000_000)), lr.Settings(seed=seed)) for seed in range(30)]
    visitors = measure(
        "30 on Evaluate, 2,000,000 points, each their own run",
        *(come(e, "evaluate") for e in own),
        bystander(),
    )
    report("  refused", str(refused(visitors)))


def race(come, measure):
    racers = tuple(Racer(name, 0.01) for name in OPTIMIZERS)
    experiment = Experiment(Selection.of(Recipe(features=20)), lr.Settings(epochs=10_000), racers)
    visitors = measure(
        "30 on a race of 10 runs, 500 × 20, 10,000 epochs", *(come(experiment, "compare") for _ in range(30))
    )
    report("  refused", str(refused(visitors)))


def scripts(come, measure):
    async def fetch(visitor):
        await visitor.pick("Format", "Python script with your data")
        return await visitor.download("Download Python script with your data")

    experiment = Experiment(Selection.of(Recipe(1_000_000, features=20)))
    visitors = measure("10 on Export, 1,000,000 × 20", *(come(experiment, "export") for _ in range(10)))
    files = measure("  each downloads the script", *map(fetch, visitors))
    report("  arrived", str(sum(status == 200 and size > 1e8 for status, size in files)))


def presses(classmates, round_trip, count):
    """Download model in Chromium, while classmates move sliders."""

    def press(url):
        with sync_playwright() as playwright:
            page = launch(playwright).new_page(**LAPTOP, reduced_motion="reduce")
            page.goto(url)
            player(page).wait_for()
            arrived = 0
            for _ in range(count):
                with contextlib.suppress(NoDownload):
                    arrived += download(page, "Download model").startswith(b"PK")
                page.wait_for_timeout(500)
            return arrived

    async def everyone(port, url):
        log = {"open": [], "change": [], "errors": []}
        tasks = [
            asyncio.create_task(student(port, n, time.monotonic() + 300, log)) for n in range(classmates)
        ]
        await asyncio.sleep(6)
        arrived = await asyncio.to_thread(press, url)
        for task in tasks:
            task.cancel()
        return arrived

    with Server() as server, Network(server.port, round_trip) as network:
        arrived = asyncio.run(everyone(server.port, network.url))
    report(
        f"Download model, {classmates} classmates, {round_trip * 1e3:.0f} ms network",
        f"{arrived} of {count} arrived",
    )


def main():
    for work in (evaluate, unshared, race, scripts):
        scenario(work)
    presses(100, 0, 15)
    presses(30, 0.2, 30)
