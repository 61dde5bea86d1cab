"""What `st.App` is given: the shell, the routes, the warm-up and the last resort for errors."""

import asyncio
import gc
import importlib
import pkgutil
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow
import streamlit as st
from starlette.middleware import Middleware

from linreg_core import Dataset, Settings, generate, sweep, train
from linreg_core.common.blas import one_thread
from linreg_core.experiment.lessons.course import LESSONS
from linreg_core.experiment.lessons.pictures import picture_of
from linreg_core.training.compiled.loop import share_programs
from linreg_core.ui import panels
from linreg_core.ui.server import assets, delivery, internals
from linreg_core.ui.server.capacity import release_freed_memory, share_heaps
from linreg_core.ui.server.front_page import FrontPage

SHELL = Path(__file__).with_name("shell.py")


def options() -> dict[str, Any]:
    internals.stay_offline()
    share_heaps()
    return {
        "routes": [assets.ROUTE, delivery.ROUTE],
        "middleware": [Middleware(FrontPage)],
        "lifespan": _lifespan,
        "on_script_error": _apologise,
    }


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    """The server answers nothing, its health check included, until this yields."""
    one_thread()
    share_programs()
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # Arrow's own allocator keeps what it has used
    await asyncio.gather(asyncio.to_thread(_warm_up), asyncio.to_thread(_load_pages))
    internals.send_without_delay()
    internals.make_reruns_cheap()
    internals.read_the_theme_once()
    internals.send_in_bursts()
    internals.queue_reruns()
    internals.keep_last_edits()
    internals.keep_every_press()
    internals.wait_for_every_visitor()
    if not st.get_option("server.headless"):
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, _own_address())
    cleaner = asyncio.create_task(_clean_up())
    warming = asyncio.create_task(asyncio.to_thread(_warm_up_the_rest))
    yield
    cleaner.cancel()
    await warming


def _own_address() -> str:
    """A server that listens on one network address does not answer at localhost."""
    host = st.get_option("server.address") or "localhost"
    host = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{host}:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"


def _warm_up() -> None:
    train(Dataset(generate(), "y", "x"), Settings(epochs=1))


def _load_pages() -> None:
    assets.compress_the_largest()
    for module in pkgutil.walk_packages(panels.__path__, f"{panels.__name__}."):
        importlib.import_module(module.name)


def _warm_up_the_rest() -> None:
    """Compile what else the opening data can ask for, while the first visitor's browser loads the page."""
    data = Dataset(generate(), "y", "x")
    sweep(data, optimizers=["sgd"])
    for settings in (Settings(loss="absolute"), *(Settings(batch_size=size) for size in (1, 8, 32))):
        train(data, replace(settings, epochs=1))
    for key in LESSONS:
        picture_of(key)
    release_freed_memory()


async def _clean_up() -> None:
    while True:
        await asyncio.sleep(5)
        if internals.drop_expired_sessions():
            gc.collect()  # a session is full of reference cycles
            release_freed_memory()


def _apologise(_: Exception) -> bool:
    """Streamlit has already logged the traceback."""
    st.error(
        "Something went wrong on our side, and it has been logged. Your data and settings are still here: "
        "change a setting or open another page to go on."
    )
    return True
