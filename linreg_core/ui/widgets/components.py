"""The bridge to the browser's drawing code in static/."""

import json
import struct
from collections.abc import Callable
from typing import Any

import numpy as np
import streamlit as st

from linreg_core.ui.server import internals
from linreg_core.ui.server.assets import FOLDER
from linreg_core.ui.state.screen import attempt

# Inline code travels with every message, so this only fetches the real code, which the browser caches.
_LOADER = f"""export default (component) => {{
const code = import(new URL("{FOLDER}/main.js", document.baseURI));
code.then((main) => main.render(component));
return () => code.then((main) => main.remove(component));
}}"""


def pack(payload: dict[str, Any]) -> bytes:
    """A JSON header, then its arrays as raw float64. JSON alone is slow and cannot hold NaN."""
    arrays: list[np.ndarray] = []
    offset = 0

    def reference(value: Any) -> Any:
        nonlocal offset
        if isinstance(value, np.generic):
            return value.item()
        arrays.append(np.ascontiguousarray(value, "<f8"))
        offset += value.size
        return {"$array": [offset - value.size, *value.shape]}

    header = json.dumps(payload, default=reference, allow_nan=False, separators=(",", ":")).encode()
    return b"".join([struct.pack("<I", len(header)), header, *(array.tobytes() for array in arrays)])


def mount(key: str, data: bytes, **handlers: Callable[[Any], object]) -> None:
    """Show a packed payload. Each handler is called with the value of the browser's event of that name."""

    def callback(name: str) -> Callable[[], None]:
        return lambda: attempt(handlers[name], internals.uninterrupted_state()[key][name])

    component = st.components.v2.component("linreg", js=_LOADER, isolate_styles=False)
    callbacks: dict[str, Any] = {f"on_{name}_change": callback(name) for name in handlers}
    component(key=key, data=data, **callbacks)


def copy_button(label: str, text: str, key: str = "") -> None:
    """Streamlit's own is hidden by `client.disableDataExport`, and fails on a plain http:// address."""
    mount(f"copy.{key or label}", pack({"kind": "copy", "label": label, "text": text}))
