"""Download buttons. A press is an ordinary rerun, so the file is of what was typed just before it."""

import re
from collections.abc import Callable
from typing import Any

import streamlit as st

from linreg_core.formats import FORMATS, export, usual_format
from linreg_core.training.run import Run
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.results import remember, shared
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import mount, pack

_SCRIPT_COPIES = 3  # the training rows as a table, as a file, and in its zip
_HISTORY_BYTES_A_VALUE = 60


def download_button(
    label: str, name: str, file_name: str, offer: Callable[[], Offer], **options: Any
) -> None:
    """`name` tells this button from the page's others. `offer` is called when it has been pressed."""
    shown, memo = screen(), workspace().memo
    with st.container(
        horizontal=True, vertical_alignment="center", width="content", gap=None, key=f"download-{name}"
    ):
        options = {"icon": ":material/download:", "key": f"press.{name}", **options}
        # The callback only notes the press, which then outlasts a rerun that a newer one cuts short.
        st.button(label, on_click=shown.pressed.add, args=(name,), **options)
        if name in shown.pressed:
            memo.forget(f"offer {name}")
        made = remember(f"offer {name}", file_name, offer if name in shown.pressed else lambda: None)
        shown.pressed.discard(name)
        mount(
            f"delivery.{name}",
            pack({"kind": "download", "address": made and made.address, "fileName": file_name}),
        )


def file_name(words: str, extension: str) -> str:
    """One that every system allows."""
    return "-".join(re.findall(r"\w+", words))[:80].strip("-") + f".{extension}"


def export_button(label: str, run: Run, format: str, name: str = "model", **options: Any) -> None:
    def offer() -> Offer:
        size = 0
        if format == "script":
            size = _SCRIPT_COPIES * 8 * len(run.data.train) * (len(run.model.basis.input_names) + 1)
        elif FORMATS[format].needs_run:
            size = _HISTORY_BYTES_A_VALUE * run.weights.size
        return Offer(lambda: export(run, format), (run, format), Effort(size=size))

    download_button(label, name, FORMATS[format].file_name, offer, **options)


def model_button(run: Run) -> None:
    format = shared("format", run, lambda: usual_format(run.model))
    export_button(
        "Download model",
        run,
        format,
        type="primary",
        help=f"{FORMATS[format].label}. Export has other formats.",
    )
