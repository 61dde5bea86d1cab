"""Runs on every rerun: opens the link, applies changes, shows the page and updates the address."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.ui.panels.shared import banners, obstacle
from linreg_core.ui.server import navigation
from linreg_core.ui.server.paths import STATIC
from linreg_core.ui.state import address
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets import controls
from linreg_core.ui.widgets.components import PAGE_STYLE


def show_app() -> None:
    """A function, because Streamlit keeps this script's globals after the visitor has left."""
    controls.apply_changes()
    st.set_page_config("Linreg Lab", str(STATIC / "icon.svg"), layout="wide")
    address.open_address()
    space = workspace()

    is_bare = st.context.is_embedded or "pages" in space.experiment.view.hidden
    current = st.navigation(
        [navigation.page(name) for name in navigation.ICONS], position="hidden" if is_bare else "top"
    )
    screen().turn_to(current.title)
    if not st.context.is_embedded:
        st.logo(str(STATIC / "logo.svg"), size="large")
    st.html(PAGE_STYLE)

    # After a server restart the browser asks for the page again only if some timer is running.
    st.fragment(lambda: None, run_every=86_400)()

    if screen().broken_link:
        banners.show_broken_link()
    else:
        address.write_address()
        # Always there, so that a banner coming or going never moves the player and makes it mount again.
        with st.container(key="banners"):
            banners.show_banners()
        try:
            current.run()
        except InputError as error:
            obstacle.show_obstacle(error)
    controls.forget_undrawn()


show_app()
