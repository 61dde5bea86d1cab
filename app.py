"""The server. Start it with `streamlit run app.py`."""

import streamlit as st

from linreg_core.ui import server

app = st.App(server.SHELL, **server.options())
