"""The pages."""

import copy
from functools import cache
from urllib.parse import urlencode

import streamlit as st

from linreg_core.ui.server.paths import PAGES
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace

ICONS = {
    "train": "play_circle",
    "data": "table",
    "compare": "sports_score",
    "evaluate": "fact_check",
    "resample": "stacked_line_chart",
    "export": "download",
    "lessons": "school",
}


def page(name: str) -> st.Page:
    return copy.copy(_page(name))  # Streamlit marks the one that may run, so visitors cannot share it


@cache
def _page(name: str) -> st.Page:
    """Making one looks its file up on disk."""
    icon = f":material/{ICONS[name]}:"
    return st.Page(
        PAGES / f"{name}.py", title=name.title(), icon=icon, url_path=name, default=name == "train"
    )


def address(name: str, query: dict[str, str]) -> str:
    """Of a page, as this visitor reaches the server."""
    root = (st.context.url or "").rstrip("/").removesuffix(f"/{screen().page.lower()}")
    return f"{root}/{name * (name != 'train')}?{urlencode(query)}"


def is_bare() -> bool:
    """Whether the menu of pages is hidden."""
    return bool(st.context.is_embedded) or "pages" in workspace().experiment.view.hidden
