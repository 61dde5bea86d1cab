"""The server. Start it with `streamlit run app.py`."""

import streamlit as st

from linreg_core.ui.server.app import SHELL, options

app = st.App(SHELL, **options())
