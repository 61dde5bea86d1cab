"""Widgets that mirror the experiment, built from its declared settings."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from linreg_core.declared import declarations
from linreg_core.ui.workspace import workspace
from linreg_core.words import figure


@dataclass
class _Binding:
    shown: Any
    wording: str
    apply: Callable[[Any], object]
    was_moved: bool = False


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    """Draw a widget that shows `value`. When the visitor changes it, `apply` gets the new value."""
    bindings = workspace().bindings
    before, now = bindings.get(key), _Binding(value, options.get("format_func", str)(value), apply)
    # A moved widget is told its value too: its message may have crossed with an earlier one of ours.
    is_current = before and not before.was_moved and before.wording == now.wording
    if not is_current or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    bindings[key] = now
    widget(label, key=key, **options)


def apply_changes() -> None:
    """Unlike an `on_change` callback, this cannot lose a change when a newer rerun interrupts it."""
    space = workspace()
    for key, binding in list(space.bindings.items()):
        value = st.session_state.get(key, binding.shown)
        if value != binding.shown:
            space.attempt(binding.apply, value)
            binding.shown, binding.was_moved = value, True


def button(label: str, action: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    return st.button(label, on_click=workspace().attempt, args=(action, *arguments), **options)


def setting(owner: Any, name: str, apply: Callable[..., object], **options: Any) -> None:
    """The widget for one declared field of `owner`. `apply` gets the change as a keyword argument."""
    declaration, value = declarations(owner)[name], options.pop("value", getattr(owner, name))
    widget: Callable[..., Any] = st.number_input
    options = {"help": declaration.help, "key": f"{type(owner).__name__}.{name}", **options}
    if declaration.choices is not None:
        widget, choices = st.selectbox, options.pop("choices", declaration.choices)
        options |= {"options": list(choices), "format_func": choices.get}
    elif declaration.stops is not None:
        # A value from a link or a sweep may lie between the notches, so it gets one of its own.
        notches = (*options.pop("stops", declaration.stops), value)
        stops = sorted({declaration.kind(stop) for stop in notches if stop is not None})
        widget, value = st.select_slider, declaration.unset if value is None else value
        options |= {"options": stops + [declaration.unset] * bool(declaration.unset), "format_func": _notch}
    elif declaration.kind is bool:
        widget = st.toggle
    else:
        options |= {
            "min_value": declaration.kind(declaration.low),
            "max_value": declaration.kind(declaration.high),
        }
        options |= {"step": 0.1, "format": "%g"} if declaration.kind is float else {}

    def changed(new: Any) -> None:
        apply(**{name: None if new == declaration.unset else new})

    bound(widget, options.pop("label", declaration.label), value=value, apply=changed, **options)


def _notch(value: float | str) -> str:
    return value if isinstance(value, str) else f"{value:,}" if isinstance(value, int) else figure(value, 15)
