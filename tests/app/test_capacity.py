import asyncio
import gc
import sys
import threading
import time
import weakref

import numpy as np
import pytest

import linreg_core as lr
from linreg_core.analysis import evaluation
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment, Racer
from linreg_core.experiment.selection import Selection
from linreg_core.experiment.sources import Sample
from linreg_core.figures.marks import thin
from linreg_core.training.optimizers import OPTIMIZERS
from linreg_core.ui.panels.compare import sweep_panel
from linreg_core.ui.server import jobs
from linreg_core.ui.server.capacity import BUDGET, LONG_QUEUE, Budget, Effort, Queue, Result
from tests.support.server import Server
from tests.support.visitor import Visitor

DATA = lr.Dataset(lr.generate(50_000), "y", ["x"])
LONG = lr.Settings(learning_rate=0.001, epochs=5_000, batch_size=1)


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_heavy_work_goes_one_at_a_time_in_order():
    queue, order = Queue(), []

    def work(number):
        with queue.turn():
            order.append(number)

    with queue.turn():
        for number in range(5):
            threading.Thread(target=work, args=(number,)).start()
            wait_for(lambda number=number: len(queue) == number + 2)
        assert order == []
    wait_for(lambda: not len(queue))
    assert order == list(range(5))


def test_the_budget_refuses_past_its_limit_and_is_freed_with_its_owner(monkeypatch):
    monkeypatch.setenv("LINREG_MAX_DATA_MB", "10")
    budget = Budget()
    owner = budget.hold(np.empty(1), 10 * 2**20)
    with pytest.raises(lr.InputError, match="limit of 10 MB"):
        budget.require(2 * 2**20)
    budget.require(1_000)
    del owner
    assert budget.used == 0


def test_a_long_job_gives_the_same_run_as_the_library():
    settings = lr.Settings(learning_rate=0.001, epochs=100, batch_size=1)
    job = jobs.Job(DATA, [settings])
    assert not job.is_over
    wait_for(lambda: job.keep_going(1) or job.is_over)
    np.testing.assert_array_equal(job.runs[0].loss, lr.train(DATA, settings).loss)


def test_a_job_that_nobody_watches_pauses_and_is_freed(monkeypatch):
    monkeypatch.setattr(jobs, "_UNWATCHED_SECONDS", 0.3)
    job = jobs.Job(DATA, [LONG])
    wait_for(lambda watched=job: watched.keep_going(1) or watched.progress > 0)
    job._thread.join(30)
    assert not job._thread.is_alive() and not job.is_over and not len(job.queue)
    alive = weakref.ref(job)
    del job
    gc.collect()
    assert alive() is None


def test_one_visitors_stop_ends_a_shared_job_for_nobody_else():
    job = jobs.Job(DATA, [lr.Settings(learning_rate=0.001, epochs=300, batch_size=1)])
    first, second = jobs.Watch(job), jobs.Watch(job)
    wait_for(lambda: first.keep_going() or job.progress > 0)
    first.stop()
    wait_for(lambda: second.keep_going() or second.is_over)
    assert first.runs[0].outcome.status == "stopped" and first.runs[0].epochs < second.runs[0].epochs == 300


def test_a_class_on_one_link_shares_its_race_and_evaluation(open_app, monkeypatch):
    racers = tuple(Racer(name, 0.01) for name in OPTIMIZERS)
    experiment = Experiment(Selection.of(Recipe(features=3)), lr.Settings(epochs=2_000), racers)
    first = [open_app(experiment, page) for page in ("compare", "evaluate")]
    held = BUDGET.used
    for name in ("Training", "untrained"):
        monkeypatch.setattr(jobs, name, None)
    monkeypatch.setattr(sweep_panel, "sweep", None)
    monkeypatch.setattr(evaluation, "Inference", None)
    others = [open_app(experiment, page) for page in ("compare", "evaluate")]
    assert not [app.exception for app in first + others if app.exception] and BUDGET.used <= held


def test_light_work_does_not_wait_behind_heavy_work(open_app):
    with LONG_QUEUE.turn():
        for page in ("compare", "evaluate", "data"):
            app = open_app(Experiment(Selection.of(Sample("longley")), lr.Settings(batch_size=4)), page)
            assert not app.exception and not app.error


def test_working_memory_is_counted_while_it_is_needed(monkeypatch):
    before, result = BUDGET.used, Result()
    assert result.get(
        lambda: bytes(BUDGET.used - before), Effort(size=20_000_000)
    ) and BUDGET.used - before == len(result.value)
    monkeypatch.setenv("LINREG_MAX_DATA_MB", "30")
    with pytest.raises(lr.InputError, match="limit of 30 MB"):
        Result().get(bytes, Effort(size=20_000_000))


def test_stalled_uploads_and_many_dropped_connections_cost_the_others_nothing():
    async def scene(port):
        visitors = [await Visitor(port).__aenter__() for _ in range(135)]
        for visitor in visitors:
            visitor.page = "lessons"
            await visitor.rerun()
        stalled = [await visitor.begin_upload(50_000_000) for visitor in visitors[:5]]
        visitors[5].page = "data"
        await visitors[5].rerun()
        await visitors[5].upload("large.csv", lr.generate(200_000).to_csv(index=False).encode())
        assert any("200,000 rows" in text for text in visitors[5].texts)
        for connection in stalled:
            connection.close()
        for visitor in visitors:
            await visitor.socket.close()
        async with Visitor(port, resume=visitors[0].session) as back:
            await back.rerun()
            assert back.session == visitors[0].session

    with Server() as server:
        asyncio.run(scene(server.port))


def test_a_run_of_many_minutes_asks_first(open_app):
    settings = lr.Settings(epochs=10_000, batch_size=1)
    app = open_app(Experiment(Selection.of(Recipe(2_000_000)), settings))
    assert "would take about" in app.warning[0].value
    assert [button for button in app.button if button.label == "Start anyway"]
    assert not [thread for thread in threading.enumerate() if thread.name == "training"]


def test_a_link_cannot_ask_for_more_than_the_server_holds(open_app, monkeypatch):
    monkeypatch.setenv("LINREG_MAX_DATA_MB", "50")
    app = open_app(Experiment(Selection.of(Recipe(2_000_000, features=20))))
    assert "limit of 50 MB" in app.error[0].value


def test_thinning_keeps_the_extremes():
    x, y = np.random.RandomState(0).standard_cauchy((2, 100_000))
    kept = thin(2_000, x, y)
    assert len(kept) <= 2_000 and {x.argmin(), x.argmax(), y.argmin(), y.argmax()} <= set(kept)


def test_the_last_visitors_upload_is_freed_on_a_quiet_server():
    program = """
import sys, threading, time
from streamlit.web import cli
from linreg_core.ui.server.capacity import BUDGET
def report():
    while not time.sleep(0.2):
        print("holding", bool(BUDGET.used))
threading.Thread(target=report, daemon=True).start()
cli.main(["run", "app.py", "--server.headless=true", "--server.disconnectedSessionTTL=1", *sys.argv[1:]])"""

    async def come_and_go(port):
        async with Visitor(port) as visitor:
            visitor.page = "data"
            await visitor.rerun()
            await visitor.upload("mine.csv", lr.generate().to_csv(index=False).encode())
            for visitor.page in ("evaluate", "", "export"):
                await visitor.rerun()
            assert any("mine" in text for text in visitor.texts) and not visitor.errors

    with Server([sys.executable, "-c", program, "--server.port"]) as server:
        asyncio.run(come_and_go(server.port))
        wait_for(lambda: "holding True" in server.log and server.log.endswith("holding False\n"))
