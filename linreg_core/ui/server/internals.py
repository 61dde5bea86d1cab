"""Every use of Streamlit's private parts. tests/app/test_internals.py fails when one of them changes."""

import gc
import inspect
import math
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit import config, file_util, net_util, runtime
from streamlit.runtime.app_session import AppSession
from streamlit.runtime.scriptrunner import ScriptRunnerEvent, get_script_run_ctx, script_runner
from streamlit.runtime.scriptrunner_utils import script_requests
from streamlit.runtime.state import SafeSessionState, SessionState

_BURST_SECONDS = 0.06


def make_reruns_cheap() -> None:
    """After each rerun Streamlit collects garbage and calls Keras's `clear_session`, which collects again.

    With TensorFlow loaded that costs hundreds of milliseconds and drops TensorFlow's kernel cache.
    `runner.postScriptGC = false` stops the first collection and this stops the second. Freezing
    what start-up allocated keeps Python's own collections short.
    """
    script_runner._clean_problem_modules = lambda: None
    inspect.stack()  # the first rerun calls this, and the first call looks up every module's file
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)  # a rerun makes thousands of short-lived objects


def read_the_theme_once() -> None:
    """Streamlit searches all its options for each of the theme's six sections, in every rerun."""
    config.get_options_for_section = remembered = cache(config.get_options_for_section)
    config.on_config_parsed(remembered.cache_clear, force_connect=True)


def send_in_bursts() -> None:
    """A page's messages go to the server's loop together when it ends, or after a moment if it is slow.

    Streamlit wakes the loop for each one. That hands over Python's lock some fifty times a rerun, and a busy
    server then spends more time waiting for the lock than working.
    """
    hand_over = AppSession._call_soon_on_event_loop
    handle = AppSession._handle_scriptrunner_event_on_event_loop

    def on_event(session: Any, sender: Any, event: ScriptRunnerEvent, **details: Any) -> None:
        held: deque[Callable[[], None]] = vars(session).setdefault("held_events", deque())

        def release() -> None:
            if not held:
                return
            wake, session._message_enqueued_callback = session._message_enqueued_callback, None
            try:
                while held:
                    held.popleft()()
            finally:
                session._message_enqueued_callback = wake
                wake()

        held.append(partial(handle, session, sender, event, **details))
        if event not in (ScriptRunnerEvent.SCRIPT_STARTED, ScriptRunnerEvent.ENQUEUE_FORWARD_MSG):
            hand_over(session, release)
        elif len(held) == 1:
            hand_over(session, lambda: session._event_loop.call_later(_BURST_SECONDS, release))

    AppSession._on_scriptrunner_event = on_event  # type: ignore[method-assign, assignment]


def send_without_delay() -> None:
    """Streamlit's socket holds a small message back until the one before is acknowledged, which takes 40 ms.

    It is not handed to us, so it is found among all objects. Connections inherit the option from it.
    """
    for each in gc.get_objects():
        if type(each) is socket.socket and each.family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                each.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)


def stay_offline() -> None:
    """Streamlit asks an outside service for our public address, to print it and to check origins."""
    net_util.get_external_ip = lambda: None  # type: ignore[assignment]


def queue_reruns() -> None:
    """A visitor's requests run one after another, even on a host that sets `runner.fastReruns`.

    With that option a new request starts a second thread on the visitor's state, and discards any request
    that has not yet begun, with whatever press it carried.
    """

    def apply() -> None:
        config._set_option("runner.fastReruns", False, "Linreg Lab")

    apply()
    config.on_config_parsed(apply, force_connect=True)


def refer_only_to_the_last_run(last_hashes: set[str]) -> None:
    """Streamlit leaves out a large message that the browser says it has. `last_hashes` is kept up to date.

    The browser may drop an old one between saying so and getting the answer, which breaks the page. It never
    drops one of the latest run.
    """
    context: Any = get_script_run_ctx()
    context.cached_message_hashes &= last_hashes
    last_hashes.clear()

    def enqueue(message: Any) -> None:
        type(context).enqueue(context, message)
        if message.metadata.cacheable:
            last_hashes.add(message.hash)

    context.enqueue = enqueue


def keep_last_edits() -> None:
    """A request for another page omits the old page's widgets, and replaces a request that still waits.

    So on a busy server, what was typed just before a click on the menu would never arrive.
    """
    coalesce = script_requests._coalesce_widget_states

    def with_older_values(old_states: Any, new_states: Any) -> Any:
        merged: Any = coalesce(old_states, new_states)
        if old_states and new_states:
            present = {state.id for state in merged.widgets}
            merged.widgets.extend(state for state in old_states.widgets if state.id not in present)
        return merged

    script_requests._coalesce_widget_states = with_older_values


def keep_every_press() -> None:
    """A rerun that has just begun gives way to a newer request before taking its widgets' values.

    So on a busy server, a press that is quickly followed by anything else would be lost.
    """

    def take_values(state: Any, *arguments: Any, **options: Any) -> None:
        with state._lock:
            state._state.on_script_will_rerun(*arguments, **options)

    SafeSessionState.on_script_will_rerun = take_values  # type: ignore[method-assign, assignment]


def uninterrupted_state() -> SessionState:
    """`st.session_state` without its check for a newer rerun, which would end this one on the spot."""
    context = get_script_run_ctx()
    assert context is not None
    return context.session_state._state


def wait_for_every_visitor() -> None:
    """Streamlit keeps only 128 disconnected sessions, and a hall's Wi-Fi can drop more at once."""
    storage: Any = runtime.get_instance()._session_mgr._session_storage  # type: ignore[attr-defined]
    storage._cache = type(storage._cache)(
        maxsize=math.inf, ttl=st.get_option("server.disconnectedSessionTTL")
    )


def drop_expired_sessions() -> bool:
    """Streamlit drops an expired session only when another one disconnects, so a quiet server keeps it."""
    cache = runtime.get_instance()._session_mgr._session_storage._cache  # type: ignore[attr-defined]
    expired = cache.expire()
    for _, info in expired:
        # Streamlit's message loop still points at the last session that it served.
        info.session.shutdown()
        info.session._session_state = SessionState()
    return bool(expired)


def release_upload(file_id: str) -> None:
    """Streamlit keeps every upload until the session ends, whether we accepted it or not."""
    context = get_script_run_ctx()
    if context is not None:
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def front_page(head: str, body: str) -> str:
    """Streamlit's index.html with `head` and `body` added, and told where the server is.

    Left to guess, a link to /compare first tries /compare/_stcore/health and logs two errors.
    """
    html = Path(file_util.get_static_dir(), "index.html").read_text(encoding="utf-8")
    server = 'window.__streamlit ??= { BACKEND_BASE_URL: new URL(".", location).href }'
    return html.replace(
        "<title>Streamlit</title>", f"<title>Linreg Lab</title><script>{server}</script>{head}"
    ).replace("</body>", f"{body}</body>")


def scripts_and_styles() -> dict[str, Path]:
    """Streamlit's own, by their addresses."""
    folder = Path(file_util.get_static_dir())
    return {
        path.relative_to(folder).as_posix(): path
        for kind in ("js", "css")
        for path in folder.glob(f"static/{kind}/*.{kind}")
    }
