"""Widgets that mirror the experiment, built from its declared settings."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, TypeVar

import streamlit as st

from linreg_core.common.declared import declarations
from linreg_core.common.words import number_text
from linreg_core.ui.server import internals
from linreg_core.ui.state.screen import attempt, screen

T = TypeVar("T")

_EDITION = "edition"


@dataclass
class _Binding:
    shown: Any
    wording: str
    apply: Callable[[Any], object]
    was_moved: bool = False
    is_drawn: bool = True  # in this rerun
    # Values that the browser may still hold, each with the edition that replaced it.
    replaced: list[tuple[Any, int]] = field(default_factory=list)


def bound(
    widget: Callable[..., Any],
    label: str,
    key: str,
    value: Any,
    apply: Callable[[Any], object],
    **options: Any,
) -> None:
    """Draw a widget that shows `value`. When the visitor changes it, `apply` gets the new value."""
    bindings = screen().bindings
    before, now = bindings.get(key), _Binding(value, _wording(value, options.get("format_func", str)), apply)
    # A moved widget is told its value too: its message may have crossed with an earlier one of ours.
    is_current = before and not before.was_moved and before.wording == now.wording
    if not is_current or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
    if before:
        now.replaced = before.replaced + [(before.shown, screen().edition + 1)] * (before.shown != value)
    bindings[key] = now
    # The value is also the default, which is all that the browser has whenever it builds the widget anew.
    widget(label, key=key, **_default(widget, value, options), **options)


def _wording(value: Any, write: Callable[[Any], Any]) -> str:
    return str([write(each) for each in value] if isinstance(value, list) else write(value))


def _default(widget: Callable[..., Any], value: Any, options: dict[str, Any]) -> dict[str, Any]:
    if widget in (st.selectbox, st.radio):
        return {"index": None if value is None else list(options["options"]).index(value)}
    return {"default" if widget in (st.multiselect, st.segmented_control, st.pills) else "value": value}


def apply_changes() -> None:
    """Comes before any call to Streamlit, each of which may give way to a newer rerun."""
    state = internals.uninterrupted_state()
    seen = int(state[_EDITION]) if _EDITION in state else screen().edition
    for key, binding in list(screen().bindings.items()):
        binding.replaced = [(old, edition) for old, edition in binding.replaced if edition > seen]
        if key in state and (value := state[key]) != binding.shown:
            binding.was_moved = True
            if all(value != old for old, _ in binding.replaced):
                attempt(binding.apply, value)
                binding.shown = value
        binding.is_drawn = False


def stamp_edition() -> None:
    """Comes after all widgets. This unseen one tells which edition of the page a later request came from.

    A request holds every widget's value. From an earlier edition, that would undo what has changed since.
    """
    st.session_state[_EDITION] = text = str(screen().edition + 1)
    st.text_input("Edition", text, key=_EDITION, label_visibility="collapsed")
    screen().edition += 1


def forget_undrawn() -> None:
    """A widget that has left the screen cannot be touched, whatever Streamlit still holds under its key."""
    screen().bindings = {key: binding for key, binding in screen().bindings.items() if binding.is_drawn}


def choose(label: str, key: str, choices: Mapping[str, T], **options: Any) -> T:
    """A menu for what to look at or work on, which is no part of the experiment. `choices` are by label."""
    chosen = screen().choices
    shown = chosen[key] if chosen.get(key) in choices else next(iter(choices))
    bound(st.selectbox, label, key, shown, partial(chosen.__setitem__, key), options=list(choices), **options)
    return choices[shown]


def button(label: str, action: Callable[..., object], *arguments: Any, **options: Any) -> bool:
    def press() -> None:
        apply_changes()  # Streamlit calls this before the script, and what was just typed must come first
        attempt(action, *arguments)

    return st.button(label, on_click=press, **options)


def setting(owner: Any, name: str, apply: Callable[..., object], **options: Any) -> None:
    """The widget for one declared field of `owner`. `apply` gets the change as a keyword argument."""
    declaration, value = declarations(owner)[name], options.pop("value", getattr(owner, name))
    options = {"help": declaration.help, "key": f"{type(owner).__name__}.{name}", **options}
    label, unset = declaration.label, declaration.unset

    def changed(new: Any) -> None:
        apply(**{name: None if new == unset else new})

    def typed(text: str) -> None:
        apply(**{name: declaration.read(text)})

    text, shown = "" if value is None else str(value).removesuffix(".0"), unset if value is None else value
    if declaration.choices is not None:
        choices = ({unset: unset} if unset else {}) | dict(options.pop("choices", declaration.choices))
        bound(
            st.selectbox,
            label,
            value=shown,
            apply=changed,
            options=list(choices),
            format_func=choices.get,
            **options,
        )
    elif declaration.stops is not None:
        stops = [*map(declaration.kind, notches(options.pop("stops", declaration.stops), value))]
        options |= {"options": stops + [unset] * bool(unset), "format_func": notch_text}
        with st.container(gap=None, width=options.pop("width", "stretch"), key=f"slider-{options['key']}"):
            bound(st.select_slider, label, value=shown, apply=changed, **options)
            box = {"width": 76, "label_visibility": "collapsed", "placeholder": "Type"}
            bound(st.text_input, f"Type the value of {label}", f"{options['key']}.typed", text, typed, **box)
    elif declaration.kind is bool:
        bound(st.toggle, label, value=value, apply=changed, **options)
    elif unset:
        bound(st.text_input, label, value=text, apply=typed, placeholder=unset, **options)
    else:
        options |= {
            "min_value": declaration.kind(declaration.low),
            "max_value": declaration.kind(declaration.high),
        }
        options |= {"step": 0.1, "format": "%g"} if declaration.kind is float else {}
        bound(st.number_input, label, value=value, apply=changed, **options)


def options_of(owner: Any, name: str, apply: Callable[..., object], **options: Any) -> None:
    """A row of buttons for a declared field with a few choices or stops."""
    declaration, value = declarations(owner)[name], options.pop("value", getattr(owner, name))
    write = options.pop("write", notch_text)
    choices: Mapping[Any, str] = declaration.choices or {
        each: write(each) for each in notches(declaration.stops or (), value)
    }
    options = {
        "options": list(choices),
        "format_func": choices.get,
        "required": True,
        "width": "content",
        **options,
    }
    key = options.pop("key", f"{type(owner).__name__}.{name}")
    bound(st.segmented_control, declaration.label, key, value, lambda new: apply(**{name: new}), **options)


def notches(stops: Iterable[float], value: float | None) -> list[float]:
    """A value from a link or a sweep may lie between a slider's stops, so it gets a notch of its own."""
    return sorted({stop for stop in (*stops, value) if stop is not None})


@lru_cache(1_000, typed=True)  # Streamlit asks for each notch several times in every rerun
def notch_text(value: float | str) -> str:
    return (
        value
        if isinstance(value, str)
        else f"{value:,}"
        if isinstance(value, int)
        else number_text(value, 15)
    )
