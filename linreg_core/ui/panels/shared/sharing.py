"""The Share dialog."""

from dataclasses import replace
from urllib.parse import urlencode, urlsplit

import segno
import streamlit as st

from linreg_core.common.errors import InputError
from linreg_core.experiment.document import check_savable, omissions, save_experiment
from linreg_core.experiment.experiment import HIDEABLE, Experiment
from linreg_core.experiment.links import fits_in_link, to_query
from linreg_core.experiment.sources import Upload, is_private
from linreg_core.ui.server.capacity import Effort
from linreg_core.ui.server.delivery import Offer
from linreg_core.ui.state.results import remember
from linreg_core.ui.state.screen import screen
from linreg_core.ui.state.workspace import workspace
from linreg_core.ui.widgets.components import copy_button
from linreg_core.ui.widgets.controls import button
from linreg_core.ui.widgets.downloads import download_button
from linreg_core.ui.widgets.text import plain, show_notes

_SAVING_COPIES = 3  # the values as Python objects, as text and as bytes
_QR_CHARACTERS = 1_500  # a denser code cannot be read off a projector


def share_button(path: str) -> None:
    """`path` is the page's own part of the address."""
    button("Share", _set_sharing, True, icon=":material/share:")
    # A dialog lasts for one run of the page, and a long training job runs the page again and again.
    if screen().is_sharing:
        _share_dialog(path)


def _set_sharing(is_sharing: bool = False) -> None:
    screen().is_sharing = is_sharing


@st.dialog("Share this experiment", width="large", on_dismiss=_set_sharing)
def _share_dialog(path: str) -> None:
    experiment = workspace().experiment
    details, picture = st.columns([3, 2], gap="medium")
    with details:
        link_place = st.container()
        include = _ask_about_data(experiment)
        hidden = st.pills(
            "Hide from whoever opens the link",
            list(HIDEABLE),
            selection_mode="multi",
            wrap=True,
            default=experiment.view.hidden,
            format_func=HIDEABLE.__getitem__,
        )
        embed = st.checkbox(
            "For embedding in a course page", help="Leaves out the header. Use it as an iframe's src."
        )
        shared = replace(experiment, view=replace(experiment.view, hidden=tuple(hidden)))
        _offer_file(shared)

    address = (st.context.url or "").rstrip("/") + ("" if path else "/")
    link = f"{address}?{urlencode(to_query(shared, include) | ({'embed': 'true'} if embed else {}))}"
    with link_place:
        st.code(link, language=None, wrap_lines=True, height=140 if len(link) > 300 else "content")
        copy_button("Copy link", link)
        if urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1"):
            st.caption(
                plain(
                    "This address works only on this computer. To let a class on your network in, start the "
                    "app with “linreg-lab --host 0.0.0.0”, and share from this computer's network address."
                )
            )
    if len(link) <= _QR_CHARACTERS:
        code = remember("qr", link, lambda: segno.make_qr(link).svg_data_uri(scale=8, light="#fff", border=3))
        picture.image(code, width="stretch", alt="QR code of the link")
    else:
        picture.caption("This link is too long for a QR code that a phone could read.")


def _ask_about_data(experiment: Experiment) -> bool:
    fits = fits_in_link(experiment)
    if not fits:
        st.info(
            "The data is too large for a link, so the link holds only the settings. Send the experiment "
            "file too."
        )
    elif is_private(experiment.selection.source):
        include = st.checkbox("Put my data in the link")
        st.caption(
            "Anyone with the link can read the chosen columns, their names and the file's name."
            if include
            else "The link holds the settings and how the data was read, but none of its names or values."
            + " Kept models stay out too." * bool(experiment.kept)
        )
        return include
    return False


def _offer_file(experiment: Experiment) -> None:
    try:
        check_savable(experiment)
    except InputError as error:
        st.caption(plain(error))
        return
    source = experiment.selection.source
    effort = Effort(size=_SAVING_COPIES * source.size if isinstance(source, Upload) else 0)
    download_button(
        "Save experiment file",
        "experiment",
        "experiment.json",
        lambda: Offer(lambda: save_experiment(experiment), object(), effort),
        icon=":material/save:",
        help="The settings and the data in one file, with nothing hidden. Open it on the Data page.",
    )
    show_notes(omissions(experiment))
