"""Runs on every rerun: opens the link, applies changes, shows the page and updates the address."""

import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.ui.panels.lessons import step_form
from linreg_core.ui.panels.shared import banners, obstacle, sharing
from linreg_core.ui.server import assets, internals, navigation
from linreg_core.ui.server.turnstile import page_turn
from linreg_core.ui.state import address, tab
from linreg_core.ui.state.screen import attempt, screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets import controls


def show_app() -> None:
    """A function, because Streamlit keeps this script's globals after the visitor has left."""
    controls.apply_changes()
    internals.refer_only_to_the_last_run(screen().sent)
    st.set_page_config("Linreg Lab", assets.image("icon.svg"), layout="wide")
    address.open_address()
    is_bare = navigation.is_bare()
    current = st.navigation(
        [navigation.page(name) for name in navigation.ICONS], position="hidden" if is_bare else "top"
    )
    screen().turn_to(current.title)
    _follow_action()
    if not st.context.is_embedded:
        st.logo(assets.image("logo.svg"), size="large")

    # After a server restart the browser asks for the page again only if some timer is running.
    st.fragment(lambda: None, run_every=86_400)()

    keeper = st.container(key="keeper_place")  # above the page, so that it stays in place from page to page
    if screen().broken_link:
        banners.show_broken_link()
    else:
        # Always there, so that a banner coming or going never moves the player and makes it mount again.
        with st.container(key="banners"):
            attempt(tab.read_kept_upload)
            address.write_address()
            banners.show_banners()
            if is_bare and screen().first_page != current.title and not workspace().desk.attempt:
                home = screen().first_page
                st.page_link(
                    navigation.page(home.lower()), label=f"Back to {home}", icon=":material/arrow_back:"
                )
        try:
            current.run()
        except InputError as error:
            obstacle.show_obstacle(error)
        if "buttons" not in workspace().experiment.view.hidden:
            desk, place = workspace().desk, "share_below" if st.context.is_embedded else "share"
            with st.container(horizontal=True, gap="xsmall", width="content", key=place):
                if desk.draft and not desk.attempt and desk.editing is None:
                    step_form.add_button("add_step")
                sharing.share_button()
    with keeper:
        tab.keep_in_tab()
        controls.stamp_edition()
    controls.forget_undrawn()
    if screen().pressed:
        screen().pressed.clear()
        screen().refusal = "Nothing was downloaded, because what the button offered had just changed."
        st.rerun()


def _follow_action() -> None:
    """A callback cannot turn the page itself."""
    if name := screen().next_page:
        screen().next_page = ""
        if name != screen().page.lower():
            st.switch_page(navigation.page(name))


with page_turn():
    show_app()
