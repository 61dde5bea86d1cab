"""The `linreg-lab` command."""

import argparse
import contextlib
import tomllib
from collections.abc import Iterator
from typing import Any

import streamlit as st

from linreg_core.ui.server import app
from linreg_core.ui.server.paths import CONFIG


def main() -> None:
    parser = argparse.ArgumentParser(prog="linreg-lab", description="Run the Linreg Lab app.")
    parser.add_argument("--port", type=int, help="port to listen on (default: 8501, or the next free one)")
    parser.add_argument("--host", help="address to listen on (default: 127.0.0.1; 0.0.0.0 lets others in)")
    parser.add_argument("--base-path", help="serve under this path, such as lab, behind a proxy")
    parser.add_argument("--no-browser", action="store_const", const=True, help="do not open a browser")
    arguments = parser.parse_args()
    if arguments.port is not None and not 0 <= arguments.port <= 65_535:
        parser.error("--port must be from 0 to 65535")
    chosen = {
        "server.port": arguments.port,
        "server.address": arguments.host,
        "server.baseUrlPath": arguments.base_path,
        "server.headless": arguments.no_browser,
    }
    config = dict(_flatten(tomllib.loads(CONFIG.read_text(encoding="utf-8"))))
    config |= {name: value for name, value in chosen.items() if value is not None}
    with contextlib.suppress(KeyboardInterrupt):  # Ctrl-C is how it is meant to end
        st.App(app.SHELL, **app.options()).run(config=config)


def _flatten(table: dict[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{name}.")
        else:
            yield prefix + name, value


if __name__ == "__main__":
    main()
