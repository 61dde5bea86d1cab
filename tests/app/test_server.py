"""Starting and stopping the server, and running it as Streamlit Community Cloud does."""

import asyncio
import contextlib
import signal
import sys
import threading
from urllib.parse import parse_qsl, urlencode

import pytest

import linreg_core as lr
from linreg_core.data.generator import Recipe
from linreg_core.experiment.experiment import Experiment
from linreg_core.experiment.links import from_query, to_query
from linreg_core.experiment.selection import Selection
from linreg_core.ui.server import app, turnstile
from linreg_core.ui.server.navigation import ICONS
from tests.support.server import CLOUD, Server, private_mb
from tests.support.visitor import Visitor


@pytest.fixture(scope="module")
def cloud():
    with Server(CLOUD) as server:
        yield server
        assert "Traceback" not in server.log, server.log


def test_under_the_clouds_overrides_no_press_is_lost_in_a_flurry(cloud):
    async def press_and_fidget():
        async with Visitor(cloud.port) as visitor:
            await visitor.rerun()
            for presses in range(1, 31):
                await visitor.ask(visitor.click_on("New points"))
                for _ in range(3):
                    await visitor.ask()
                with contextlib.suppress(TimeoutError):
                    while True:
                        await asyncio.wait_for(visitor.read_page(), 0.15)
                await visitor.rerun()
                assert from_query(dict(parse_qsl(visitor.query))).selection.source.seed == presses
            assert not visitor.errors

    asyncio.run(press_and_fidget())


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's count of private memory")
def test_thirty_visitors_on_every_page_fit_in_600_mb(cloud):
    async def tour(number, all_there):
        experiment = Experiment(Selection(Recipe(seed=number)), lr.Settings(seed=number))
        async with Visitor(cloud.port, urlencode(to_query(experiment))) as visitor:
            for visitor.page in [*list(ICONS)[1:], ""]:
                await visitor.rerun()
            assert (await visitor.download("Download model"))[0] == 200 and not visitor.errors
            await all_there.wait()
            return private_mb(cloud)

    async def everyone():
        all_there = asyncio.Barrier(30)
        return await asyncio.gather(*(tour(number, all_there) for number in range(30)))

    assert 300 < max(asyncio.run(everyone())) < 600


def test_ctrl_c_during_training_ends_it_without_a_traceback():
    long = Experiment(Selection(Recipe(200_000)), lr.Settings("sgd", 0.001, 10_000, 1))

    async def interrupt(server):
        async with Visitor(server.port, urlencode(to_query(long))) as visitor:
            await visitor.rerun()
            await visitor.tick()
            assert any(text.startswith("Training") for text in visitor.texts)
            server.process.send_signal(signal.SIGINT)
            return await asyncio.to_thread(server.process.wait, 30)

    with Server([sys.executable, "-m", "linreg_core.ui.server.launcher", "--no-browser", "--port"]) as server:
        assert asyncio.run(interrupt(server)) == 0 and "Traceback" not in server.log, server.log


@pytest.mark.parametrize(
    ("host", "shown"),
    [("192.0.2.7", "192.0.2.7"), ("0.0.0.0", "localhost"), ("2001:db8::7", "[2001:db8::7]")],
)
def test_the_browser_is_sent_to_an_address_that_the_server_listens_on(monkeypatch, host, shown):
    options = {"server.address": host, "server.port": 8501, "server.baseUrlPath": "lab"}
    monkeypatch.setattr(app.st, "get_option", options.get)
    assert app._own_address() == f"http://{shown}:8501/lab"


def test_pages_take_turns_but_a_slow_one_lets_the_next_start(monkeypatch):
    monkeypatch.setattr(turnstile, "_LONGEST_SECONDS", 60)
    started = threading.Event()

    def next_page():
        with turnstile.page_turn():
            started.set()

    with turnstile.page_turn():
        threading.Thread(target=next_page).start()
        assert not started.wait(0.2)
        turnstile.step_aside()
        assert started.wait(10)
    monkeypatch.setattr(turnstile, "_LONGEST_SECONDS", 0.05)
    started.clear()
    with turnstile.page_turn():
        threading.Thread(target=next_page).start()
        assert started.wait(10)


def test_under_the_clouds_overrides_one_visitors_slow_pages_never_run_side_by_side():
    program = """import sys, time
from streamlit.web import cli
from linreg_core.ui.charts import player
player.show_run = lambda _: (print("in"), time.sleep(0.5), print("out"))
cli.main(sys.argv[1:])"""

    async def fidget(port):
        async with Visitor(port) as visitor:
            for _ in range(4):
                await visitor.ask()
                await asyncio.sleep(0.3)
            await visitor.read_page()

    with Server([sys.executable, "-c", program, *CLOUD[3:]]) as server:
        asyncio.run(fidget(server.port))
        assert server.log.count("in\nout\n") >= 2 and "in\nin\n" not in server.log
