"""What `st.App` is given: the shell, the routes, the warm-up and the last resort for errors."""

import asyncio
import gc
import importlib
import pkgutil
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import pyarrow
import streamlit as st
from starlette.middleware import Middleware
from starlette.responses import HTMLResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from linreg_core import Dataset, Settings, generate, sweep, train
from linreg_core.common.blas import one_thread
from linreg_core.training.compiled.loop import share_programs
from linreg_core.ui import panels
from linreg_core.ui.server import assets, delivery, internals, navigation
from linreg_core.ui.server.capacity import release_freed_memory

SHELL = Path(__file__).with_name("shell.py")


def options() -> dict[str, Any]:
    internals.stay_offline()
    return {
        "routes": [assets.ROUTE, delivery.ROUTE],
        "middleware": [Middleware(_ServeFrontPage)],
        "lifespan": _lifespan,
        "on_script_error": _apologise,
    }


@asynccontextmanager
async def _lifespan(_: st.App) -> AsyncIterator[None]:
    """The server answers nothing, its health check included, until this yields."""
    one_thread()
    share_programs()
    pyarrow.set_memory_pool(pyarrow.system_memory_pool())  # Arrow's own allocator keeps what it has used
    await asyncio.gather(
        asyncio.to_thread(_warm_up), asyncio.to_thread(_warm_up_losses), asyncio.to_thread(assets.contents)
    )
    internals.make_reruns_cheap()
    internals.keep_last_edits()
    internals.wait_for_every_visitor()
    if not st.get_option("server.headless"):
        address = f"http://localhost:{st.get_option('server.port')}/{st.get_option('server.baseUrlPath')}"
        asyncio.get_running_loop().run_in_executor(None, webbrowser.open, address)
    cleaner = asyncio.create_task(_clean_up())
    yield
    cleaner.cancel()


def _warm_up() -> None:
    """Compile what the opening data can ask for, and import what the pages will."""
    data = Dataset(generate(), "y", "x")
    for batch_size in (None, 1, 8, 32):
        train(data, Settings(epochs=1, batch_size=batch_size))
    sweep(data, optimizers=["sgd"])
    for module in pkgutil.walk_packages(panels.__path__, f"{panels.__name__}."):
        importlib.import_module(module.name)


def _warm_up_losses() -> None:
    """One program serves all of them."""
    train(Dataset(generate(), "y", "x"), Settings(loss="absolute", epochs=1))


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


class _ServeFrontPage:
    """Each page's HTML, changed to fetch the charts' code while Streamlit's own is still loading."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        base = PurePosixPath("/", st.get_option("server.baseUrlPath"))
        self.paths = {f"{base}/".replace("//", "/"), *(str(base / name) for name in navigation.ICONS)}
        self.html = internals.front_page(
            f'<script type="module" async src="./{assets.FOLDER}/main.js"></script>'
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_page = scope["type"] == "http" and scope["method"] == "GET" and scope["path"] in self.paths
        app = HTMLResponse(self.html, headers={"Cache-Control": "no-cache"}) if is_page else self.app
        await app(scope, receive, send)
