"""Download buttons that build their file when clicked."""

from typing import Any

import streamlit as st

from linreg_core.export import FORMATS, export
from linreg_core.export.precision import float32_fault
from linreg_core.training.model import least_squares
from linreg_core.training.run import Run
from linreg_core.ui.workspace import workspace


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


def keras_caution(run: Run) -> list[str]:
    """Keras's `predict` rounds its inputs to float32, which no file can prevent."""
    intercept = run.settings.intercept
    if cause := workspace().remember(
        "float32", (run.data, intercept), lambda: float32_fault(least_squares(run.data, intercept))
    ):
        return [f'In Keras, call keras.config.set_floatx("float64") before predict(): {cause}.']
    return []
