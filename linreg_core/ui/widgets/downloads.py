"""Download buttons that build their file when clicked."""

from typing import Any

import streamlit as st

from linreg_core.formats import FORMATS, export, usual_format
from linreg_core.training.run import Run
from linreg_core.ui.state.results import remember


def download_button(label: str, run: Run, format: str, **options: Any) -> None:
    # The callable sees no session state, so it closes over the run that is on screen.
    st.download_button(
        label,
        lambda: export(run, format),
        FORMATS[format].file_name,
        "application/octet-stream",
        on_click="ignore",
        icon=":material/download:",
        key=f"download.{format}",
        **options,
    )


def model_button(run: Run) -> None:
    format = remember("format", run, lambda: usual_format(run.model))
    help = f"{FORMATS[format].label}. Export has other formats."
    download_button("Download model", run, format, type="primary", help=help)
