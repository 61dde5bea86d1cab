"""Notices when Streamlit changes under linreg_core/ui/server/internals.py."""

import gc
import inspect
import re
from pathlib import Path

import keras
import streamlit
from streamlit import config
from streamlit.proto.WidgetStates_pb2 import WidgetStates
from streamlit.runtime import app_session
from streamlit.runtime.scriptrunner import script_runner
from streamlit.runtime.scriptrunner_utils import script_requests

from linreg_core.ui.server import internals

STREAMLITS_CLEANING = script_runner._clean_problem_modules  # taken before any fixture replaces it


def test_a_rerun_no_longer_clears_keras(open_app, monkeypatch):
    cleared = []
    monkeypatch.setattr(keras.backend, "clear_session", lambda: cleared.append(True))
    monkeypatch.setattr(script_runner, "_clean_problem_modules", STREAMLITS_CLEANING)
    monkeypatch.setattr(gc, "freeze", lambda: None)
    monkeypatch.setattr(gc, "set_threshold", lambda _: None)
    open_app()
    assert cleared, "Streamlit has stopped doing this, so make_reruns_cheap can be simplified"
    cleared.clear()
    internals.make_reruns_cheap()
    open_app()
    assert not cleared


def test_the_option_that_stops_the_collection_is_still_read():
    assert 'get_option("runner.postScriptGC")' in inspect.getsource(script_runner)


def test_the_theme_is_read_once_until_the_options_are_parsed_again(monkeypatch):
    monkeypatch.setattr(config, "get_options_for_section", config.get_options_for_section)
    assert "config.get_options_for_section(" in inspect.getsource(app_session._populate_theme_msg)
    internals.read_the_theme_once()
    theme = config.get_options_for_section("theme")
    assert config.get_options_for_section("theme") is theme
    config._on_config_parsed.send()
    assert config.get_options_for_section("theme") is not theme


def test_the_front_page_takes_our_additions():
    assert re.search(
        "<head>.*<!-- a -->.*<body>.*<!-- b -->", internals.front_page("<!-- a -->", "<!-- b -->"), re.DOTALL
    )
    assert any(name.startswith("static/js/index.") for name in internals.scripts_and_styles())


def test_streamlit_looks_up_its_public_address_only_through_the_function_that_we_replace():
    users = [
        path
        for path in Path(streamlit.__file__).parent.rglob("*.py")
        if "get_external_ip" in path.read_text(encoding="utf-8")
    ]
    assert {path.name for path in users} == {"net_util.py", "bootstrap.py", "server_util.py"}
    assert not [path for path in users if "import get_external_ip" in path.read_text(encoding="utf-8")]


def test_a_waiting_edit_survives_a_request_for_another_page(monkeypatch):
    typed, other_page = WidgetStates(), WidgetStates()
    typed.widgets.add(id="cells", string_value="1 2")
    monkeypatch.setattr(script_requests, "_coalesce_widget_states", script_requests._coalesce_widget_states)
    internals.keep_last_edits()
    requests = script_requests.ScriptRequests()
    for states in (typed, other_page):
        requests.request_rerun(script_requests.RerunData(widget_states=states))
    assert requests.on_scriptrunner_ready().rerun_data.widget_states == typed
